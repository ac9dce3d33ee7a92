"""Labels, buttons and cards in which users' text stays text, and every control has an accessible name."""

import html
from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListView,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from gui import theme

GAP = 12
"""Between cards."""
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""With a stretch factor, if in a pair. None is empty space that stretches."""
Box = TypeVar("Box", bound=QBoxLayout)


def side_width(page_width: int) -> int:
    """Of the cards at the right, so that the page's and the strip's line up."""
    return max(round(page_width * 0.31), min(theme.pixels(310), round(page_width * 0.36)))


def tooltip(text: str) -> str:
    """Qt would otherwise guess that some text is markup."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """For a button, a menu or a tab, where a lone & would vanish and a tab would start a shortcut."""
    short = " ".join(text.split())
    return (short if len(short) <= 60 else short[:59] + "…").replace("&", "&&")


def name(widget: QWidget, accessible: str, tip: str = "") -> None:
    widget.setAccessibleName(accessible)
    widget.setToolTip(tooltip(tip))


def restyle(widget: QWidget, key: str, value: object) -> None:
    """Changes a property that the style sheet selects on."""
    if widget.property(key) != value:
        widget.setProperty(key, value)
        for each in (widget, *widget.findChildren(QLabel)):
            each.style().unpolish(each)
            each.style().polish(each)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Roles: heading, muted, strong, large, warning, and empty for what an empty page says."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap or role == "empty")
    made.setProperty("role", role)
    if made.wordWrap():
        made.setMinimumWidth(40)  # or one long word would widen its card
    return made


class Elided(QLabel):
    """One line that gives way with an ellipsis, and is whole in its tooltip."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(tooltip(text) if len(text) > 12 else "")

    def minimumSizeHint(self) -> QSize:
        return QSize(min(24, super().sizeHint().width()), self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area, text = self.contentsRect(), " ".join(self.text().split("\n"))
        with QPainter(self) as painter:
            shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width() + 1)
            painter.drawText(area, self.alignment(), shown)


def button(
    text: str, action: Callable[[], object] | None = None, tip: str = "", role: str = ""
) -> QPushButton:
    """Roles: primary, flat."""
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
            self.addItems([title for _, title in options])
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 500))
        keys = [key for key, _ in options]
        self.setCurrentIndex(keys.index(current) if current in keys else 0)
        self._filling = False

    def key(self) -> object:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def _moved(self) -> None:
        if not self._filling:
            self.chosen.emit(self.key())


class Segments(QWidget):
    """A row of buttons of which one is on. `chosen` is for the user's choices only."""

    chosen = Signal(str)

    def __init__(self, tips: dict[str, str], role: str = "") -> None:
        super().__init__()
        self.buttons = {title: button(title, tip=tip, role=role) for title, tip in tips.items()}
        group = QButtonGroup(self)
        for title, each in self.buttons.items():
            each.setCheckable(True)
            each.clicked.connect(lambda _=False, title=title: self.chosen.emit(title))
            group.addButton(each)
        self.setLayout(row(*self.buttons.values(), spacing=4))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.select(next(iter(tips)))

    def select(self, title: str) -> None:
        """Tab stops at the button that is on, and the arrow keys reach the others."""
        self.buttons[title].setChecked(True)
        for each in self.buttons.values():
            each.setFocusPolicy(Qt.FocusPolicy.StrongFocus if each.isChecked() else Qt.FocusPolicy.ClickFocus)

    def current(self) -> str:
        return next(title for title, each in self.buttons.items() if each.isChecked())


def fill(box: Box, parts: Sequence[Part], spacing: int) -> Box:
    box.setSpacing(spacing)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box


def row(*parts: Part, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    box = fill(QHBoxLayout(), parts, spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    return box


def column(*parts: Part, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    box = fill(QVBoxLayout(), parts, spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    return box


def empty(layout: QLayout) -> None:
    """Deletes all that a layout holds."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            empty(inner)


def scrolling(layout: QLayout) -> QScrollArea:
    """For what may be taller than its place."""
    content = QWidget()
    content.setObjectName("scrolled")
    content.setLayout(layout)
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


class Card(QFrame):
    """A heading, which shares the `header` row with any controls added to it, above a column of parts."""

    def __init__(self, title: str = "", *parts: Part, spacing: int = 8) -> None:
        super().__init__()
        self.heading = Elided(title.upper(), "heading")
        self.header = row((self.heading, 1))
        self.body = column(*([self.header] if title else []), *parts, spacing=spacing)
        self.body.setContentsMargins(14, 12, 14, 12)
        self.setLayout(self.body)
        self.setAccessibleName(title)


def ink(widget: QWidget, colour: str) -> None:
    """Colours a label's text; the style sheet would override a palette."""
    if (sheet := f"QLabel {{ color: {colour}; }}") != widget.styleSheet():
        widget.setStyleSheet(sheet)
