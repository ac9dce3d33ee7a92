"""Buttons and choices, each with an accessible name."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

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
from gui.widgets.labels import literal, name
from gui.widgets.layout import row
from gui.widgets.wheel import WheelGuard

SAVED_AS = "savedAs"


def saved_as(control: QWidget, key: str) -> None:
    """Gives a switch, list or table the key under which a lesson's stop saves it. With "", it is not saved.

    Teachers' files hold this key and those of the control's options, so a change needs a migration.
    """
    control.setProperty(SAVED_AS, key)


def button(
    text: str, action: Callable[[], object] | None = None, tip: str = "", role: str = ""
) -> QPushButton:
    """Make a push button that calls `action`. Its `role` is "primary", "flat" or empty."""
    made = QPushButton(literal(text), autoDefault=False)
    made.setProperty("role", role)
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    name(made, text, tip)
    if action:
        made.clicked.connect(lambda: action())
    return made


def menu_button(text: str, fill: Callable[[QMenu], object], tip: str = "", role: str = "") -> QPushButton:
    """Make a button that opens a menu, whose actions `fill` adds each time that it opens."""
    made = button(text, tip=tip, role=role)
    made.setProperty("menu", True)
    menu = QMenu(made)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    made.setMenu(menu)
    return made


class Choice(QComboBox):
    """A combo box of keys with titles. `chosen` fires only when the user chooses."""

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
        """Set the (key, title) options and select `current`, or else keep the present choice if offered."""
        current, self._filling = self.key() if current is None else current, True
        if list(options) != self._options:
            self._options = list(options)
            self.clear()
            self.addItems([isolated(title) for _, title in options])
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 500))
        keys = self.offered()
        self.setCurrentIndex(keys.index(current) if current in keys else 0)
        self._filling = False

    def offered(self) -> list[object]:
        return [key for key, _ in self._options]

    def key(self) -> object:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def _moved(self) -> None:
        if not self._filling:
            self.chosen.emit(self.key())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a page must not change what passes under the pointer


class Slider(QSlider):
    """A horizontal slider that ignores the mouse wheel unless it has the focus."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        WheelGuard(self)


class Option(NamedTuple):
    title: str
    tip: str


class Segments(QWidget):
    """A segmented control: a row of keyed buttons, of which one is on. `chosen` fires only for the user.

    Where there is no room for the row, the buttons that are off fold into a menu.
    """

    chosen = Signal(str)

    def __init__(self, options: Mapping[str, Option], role: str = "") -> None:
        super().__init__()
        self.buttons: dict[str, QPushButton] = {}
        self._options: list[tuple[str, Option]] = []
        self._offered: Collection[str] = ()
        self._tucked: Collection[str] = ()
        self._role, self._group, self._row = role, QButtonGroup(self), row(spacing=4)
        self._more = menu_button("", self._list, "The other choices.", role)
        self._more.setAccessibleName("Other choices")
        self._more.setFixedWidth(30)
        self._row.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._row.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._row.addWidget(self._more)
        self._more.hide()
        self._group.buttonToggled.connect(self._fold)
        self.set(options)

    def set(self, options: Mapping[str, Option]) -> None:
        """Offers these options, in this order. The one that is on stays on, if it is among them."""
        if list(options.items()) == self._options:
            return
        self._options = list(options.items())
        for key, (title, tip) in options.items():
            if key not in self.buttons:
                made = self.buttons[key] = button("", role=self._role)
                made.setCheckable(True)
                made.clicked.connect(lambda _=False, key=key: self.chosen.emit(key))
                self._group.addButton(made)
            made = self.buttons[key] = self.buttons.pop(key)
            made.setText(literal(title))
            name(made, title, tip)
            self._row.addWidget(made)
        self._row.addWidget(self._more)
        self.offer(options)
        self.updateGeometry()
        if options:
            self.select(self.current() if self.current() in options else next(iter(options)))

    def select(self, key: str) -> None:
        """Turn on the button for `key`, or none for "", and make it the one that the Tab key stops at."""
        self._group.setExclusive(False)
        for own, each in self.buttons.items():
            each.setChecked(own == key)
            each.setFocusPolicy(Qt.FocusPolicy.StrongFocus if key in (own, "") else Qt.FocusPolicy.ClickFocus)
        self._group.setExclusive(True)

    def offer(self, keys: Collection[str]) -> None:
        """Show only the buttons with these keys."""
        if set(keys) != self._offered:
            self._offered = set(keys)
            self.updateGeometry()
            self._fold()

    def tuck(self, keys: Collection[str]) -> None:
        """Hide the buttons with these keys unless they are on. A lesson's stop can still choose them."""
        self._tucked = keys
        self.updateGeometry()
        self._fold()

    def _listed(self) -> list[str]:
        return [key for key in self.offered() if key not in self._tucked or self.buttons[key].isChecked()]

    def offered(self) -> list[str]:
        return [key for key in self.buttons if key in self._offered]

    def current(self) -> str:
        return next((key for key, each in self.buttons.items() if each.isChecked()), "")

    def _sizes(self) -> list[QSize]:
        return [self.buttons[key].sizeHint() for key in self._listed()] or [QSize(0, 0)]

    def sizeHint(self) -> QSize:
        sizes = self._sizes()
        return QSize(sum(size.width() + 4 for size in sizes) - 4, sizes[0].height()).expandedTo(QSize(0, 0))

    def minimumSizeHint(self) -> QSize:
        whole, widest = self.sizeHint(), max(size.width() for size in self._sizes())
        return whole.boundedTo(QSize(widest + 34, whole.height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fold()

    def _fold(self) -> None:
        listed = self._listed()
        tight = self.isVisible() and self.width() < self.sizeHint().width()
        room = (
            self.width()
            - 30
            - sum(each.sizeHint().width() + 4 for each in self.buttons.values() if each.isChecked())
            if tight
            else 0
        )
        for key, each in self.buttons.items():
            if tight and key in listed and not each.isChecked():
                room -= each.sizeHint().width() + 4
            each.setVisible(key in listed and (room >= 0 or each.isChecked()))
        self._more.setVisible(tight)

    def showEvent(self, event: QShowEvent) -> None:
        self._fold()

    def _list(self, menu: QMenu) -> None:
        for key in self._listed():
            if (each := self.buttons[key]).isHidden():
                menu.addAction(each.text(), each.click)
