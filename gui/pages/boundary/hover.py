"""The card that previews the item under the pointer."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel, QWidget

from core.data.dataset import Dataset
from gui.base import theme
from gui.widgets.items import thumbnail
from gui.widgets.labels import Elided, label
from gui.widgets.layout import Card, row


class HoverCard(Card):
    def __init__(self, view: QWidget) -> None:
        self.title, self.picture, self.text = Elided(role="strong"), QLabel(), label(role="muted", wrap=True)
        super().__init__("", self.title, row(self.picture, self.text), spacing=2)
        self._view = view
        self.setParent(view)
        self.setObjectName("hover")
        self.body.setContentsMargins(9, 6, 9, 6)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def show_item(self, dataset: Dataset, item: int, validation: bool, at: QPoint) -> None:
        items, pictured = dataset.items, dataset.items.is_pictured
        self.title.setText(
            f"{dataset.classes[dataset.labels[item]]} · {'validation' if validation else 'train'}"
        )
        side = 160 if items.kind == "photo" else 72
        if picture := thumbnail(items, item, theme.pixels(side)):
            self.picture.setPixmap(picture)
        self.text.setText(items.summary(item))
        self.picture.setVisible(pictured)
        self.text.setVisible(not pictured)
        width = theme.pixels(max(side, 110) if pictured or dataset.noun == "point" else 230) + 20
        self.body.activate()
        self.resize(width, max(self.heightForWidth(width), self.minimumSizeHint().height()))
        x = at.x() + 14 if at.x() + 14 + width < self._view.width() else at.x() - 14 - width
        self.move(x, max(min(at.y() + 10, self._view.height() - self.height()), 0))
        self.show()
