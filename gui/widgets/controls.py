"""Buttons and choices, each with an accessible name."""

from collections.abc import Callable, Collection, Mapping, Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QLayout,
    QListView,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSlider,
    QWidget,
)

from core.base.bidi import isolated
from gui.base import theme
from gui.widgets.labels import literal, name
from gui.widgets.layout import row
from gui.widgets.wheel import WheelGuard


def button(
    text: str, action: Callable[[], object] | None = None, tip: str = "", role: str = ""
) -> QPushButton:
    """The role is primary, flat or empty."""
    made = QPushButton(literal(text), autoDefault=False)
    made.setProperty("role", role)
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    name(made, text, tip)
    if action:
        made.clicked.connect(lambda: action())
    return made


def menu_button(text: str, fill: Callable[[QMenu], object], tip: str = "", role: str = "") -> QPushButton:
    """`fill` adds the menu's actions each time that it opens."""
    made = button(text, tip=tip, role=role)
    made.setProperty("menu", True)
    menu = QMenu(made)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    made.setMenu(menu)
    return made


class Choice(QComboBox):
    """A combo box of keys with titles. `chosen` is for the user's choices only."""

    chosen = Signal(object)

    def __init__(self, accessible: str, tip: str = "", characters: int = 8) -> None:
        super().__init__(minimumContentsLength=characters, maxVisibleItems=20)
        self.setView(QListView())
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        name(self, accessible, tip)
        self._options: list[tuple[object, str]] = []
        self._filling = False
        self.currentIndexChanged.connect(self._moved)

    def offer(self, options: Sequence[tuple[object, str]], current: object = None) -> None:
        """With no `current`, the present choice stays if it is still offered."""
        current, self._filling = self.key() if current is None else current, True
        if list(options) != self._options:
            self._options = list(options)
            self.clear()
            self.addItems([isolated(title) for _, title in options])
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 500))
        keys = [key for key, _ in options]
        self.setCurrentIndex(keys.index(current) if current in keys else 0)
        self._filling = False

    def key(self) -> object:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def _moved(self) -> None:
        if not self._filling:
            self.chosen.emit(self.key())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a page must not change what passes under the pointer


class Slider(QSlider):
    """The wheel moves it only while it has the focus, so that scrolling past it changes nothing."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        WheelGuard(self)


class Segments(QWidget):
    """A row of buttons of which one is on. `chosen` is for the user's choices only.

    Where large text leaves no room for the row, the buttons that are off fold into a menu.
    """

    chosen = Signal(str)

    def __init__(self, tips: Mapping[str, str], role: str = "") -> None:
        super().__init__()
        self.buttons: dict[str, QPushButton] = {}
        self._offered: Collection[str] = ()
        self._role, self._group, self._row = role, QButtonGroup(self), row(spacing=4)
        self._more = menu_button("", self._list, "The other choices.", role)
        self._more.setAccessibleName("More")
        self._more.setFixedWidth(30)
        self._row.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._row.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._row.addWidget(self._more)
        self._more.hide()
        self._group.buttonToggled.connect(self._fold)
        self.set(tips)

    def set(self, tips: Mapping[str, str]) -> None:
        """Offers these titles, in this order. The one that is on stays on, if it is among them."""
        if list(tips) == self.offered():
            return
        for title, tip in tips.items():
            if title not in self.buttons:
                made = self.buttons[title] = button(title, tip=tip, role=self._role)
                made.setCheckable(True)
                made.clicked.connect(lambda _=False, title=title: self.chosen.emit(title))
                self._group.addButton(made)
            self.buttons[title] = self.buttons.pop(title)
            self._row.addWidget(self.buttons[title])
        self._row.addWidget(self._more)
        self.offer(tips)
        if tips:
            self.select(self.current() if self.current() in tips else next(iter(tips)))

    def select(self, title: str) -> None:
        """Tab stops at the button that is on, and the arrow keys reach the others. With "", none is on."""
        self._group.setExclusive(False)
        for own, each in self.buttons.items():
            each.setChecked(own == title)
            each.setFocusPolicy(
                Qt.FocusPolicy.StrongFocus if title in (own, "") else Qt.FocusPolicy.ClickFocus
            )
        self._group.setExclusive(True)

    def offer(self, titles: Collection[str]) -> None:
        """The other buttons are hidden."""
        if set(titles) != self._offered:
            self._offered = set(titles)
            self.updateGeometry()
            self._fold()

    def offered(self) -> list[str]:
        return [title for title in self.buttons if title in self._offered]

    def current(self) -> str:
        return next((title for title, each in self.buttons.items() if each.isChecked()), "")

    def _sizes(self) -> list[QSize]:
        return [self.buttons[title].sizeHint() for title in self.offered()] or [QSize(0, 0)]

    def sizeHint(self) -> QSize:
        sizes = self._sizes()
        return QSize(sum(size.width() + 4 for size in sizes) - 4, sizes[0].height()).expandedTo(QSize(0, 0))

    def minimumSizeHint(self) -> QSize:
        whole, widest = self.sizeHint(), max(size.width() for size in self._sizes())
        return whole.boundedTo(QSize(widest + 34, whole.height())) if theme.scale > 1 else whole

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fold()

    def _fold(self) -> None:
        tight = theme.scale > 1 and self.isVisible() and self.width() < self.sizeHint().width()
        room = (
            self.width()
            - 30
            - sum(each.sizeHint().width() + 4 for each in self.buttons.values() if each.isChecked())
            if tight
            else 0
        )
        for title, each in self.buttons.items():
            if tight and title in self._offered and not each.isChecked():
                room -= each.sizeHint().width() + 4
            each.setVisible(title in self._offered and (room >= 0 or each.isChecked()))
        self._more.setVisible(tight)

    def showEvent(self, event: QShowEvent) -> None:
        self._fold()

    def _list(self, menu: QMenu) -> None:
        for title in self.offered():
            if self.buttons[title].isHidden():
                menu.addAction(literal(title), self.buttons[title].click)
