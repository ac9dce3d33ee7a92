"""Under the editor: the training texts that are nearest in meaning to the one being tried."""

from PySide6.QtWidgets import QWidget

from core.data.dataset import Dataset
from core.views.text.meanings import NEAREST, NearText
from gui.base import theme
from gui.state.controller import Controller
from gui.widgets.controls import saved_as
from gui.widgets.layout import column
from gui.widgets.table import Cell, TableView

_ROW = 22  # pixels


class NearestTexts(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._dataset: Dataset | None = None
        self._texts: tuple[NearText, ...] = ()
        self.table = TableView("Nearest training texts", _ROW)
        saved_as(self.table, "")
        self.table.row_activated.connect(self._try)
        self.setLayout(column(self.table))
        self.hide()

    def show_texts(self, texts: tuple[NearText, ...], dataset: Dataset | None) -> None:
        self._texts, self._dataset, colour = texts, dataset, self._controller.legend.colour
        rows: list[list[Cell | str]] = [
            [near.text, Cell(near.label, colour=colour(near.label), bold=True), f"{near.similarity:.2f}"]
            for near in texts
        ]
        tips = (
            "The training texts that are closest in meaning. Click one to try it.",
            "Its label.",
            "The cosine between the two texts’ meaning vectors, which is 1 for the same text.",
        )
        self.table.show_rows(
            ["nearest training texts", "class", "similarity"], rows, numeric=[2], header_tips=tips
        )
        header = self.table.horizontalHeader().sizeHint().height()
        self.table.setFixedHeight(header + NEAREST * theme.pixels(_ROW) + 2 * self.table.frameWidth())
        self.setVisible(bool(texts))

    def _try(self, rank: int) -> None:
        if self._dataset is not None:
            self._controller.open_item(self._dataset, self._texts[rank].row)
