"""Rows, columns, stacks and cards."""

from collections.abc import Sequence
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from gui.base import theme
from gui.widgets.filling import fill_window, offer_filling
from gui.widgets.labels import Elided

GAP = 12
"""The spacing between cards, in pixels."""
UNBOUNDED = 2**24 - 1
"""The maximum size of a widget that has none."""
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""An entry of a row or column: a widget or layout, one with a stretch factor, or None for a spacer."""
Box = TypeVar("Box", bound=QBoxLayout)
W = TypeVar("W", bound=QWidget)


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


def holder(layout: QLayout) -> QWidget:
    """A plain widget that holds a layout, so that its parts can be placed or hidden as one."""
    made = QWidget()
    made.setLayout(layout)
    return made


def size_dialog(dialog: QWidget, width: int, height: int) -> None:
    """Give a dialog this size at normal text, but never more than most of the screen."""
    wanted = QSize(theme.pixels(width), theme.pixels(height))
    dialog.resize(wanted.boundedTo(dialog.screen().availableSize() * 0.9))


class Stack(QStackedWidget):
    """A stack that shows one view at a time, and keeps a view's place while that fills the window."""

    def __init__(self, *views: QWidget) -> None:
        super().__init__()
        self._views: list[QWidget] = []
        self.currentChanged.connect(self.updateGeometry)
        for view in views:
            self.add(view)

    def add(self, view: W) -> W:
        """Add a view and return it. A page adds each view on first use, so that it opens quickly."""
        self._views.append(view)
        self.addWidget(holder(row(view)))
        return view

    @property
    def view(self) -> QWidget:
        return self._views[self.currentIndex()]

    def show_view(self, view: QWidget) -> None:
        self.setCurrentIndex(self._views.index(view))

    def minimumSizeHint(self) -> QSize:
        """The minimum size of the visible view alone."""
        return shown.minimumSizeHint() if (shown := self.currentWidget()) else QSize()


def empty(layout: QLayout) -> None:
    """Remove and delete every widget in a layout, including those of nested layouts."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            empty(inner)


def scrolling(layout: QLayout) -> QScrollArea:
    """Wrap a layout in a scroll area."""
    content = holder(layout)
    content.setObjectName("scrolled")
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


class Card(QFrame):
    """A framed panel with a heading above a column of parts. Controls can join the heading in `header`."""

    def __init__(self, title: str = "", *parts: Part, spacing: int = 8) -> None:
        super().__init__()
        self.heading = Elided(title.upper(), "heading", hint="Double-click to fill the window.")
        self.header = row((self.heading, 1))
        self.body = column(*([self.header] if title else []), *parts, spacing=spacing)
        self.body.setContentsMargins(14, 12, 14, 12)
        self.setLayout(self.body)
        if not title:
            self.heading.setParent(self)  # or it would outlive the card
            self.heading.hide()
        self.setAccessibleName(title)
        offer_filling(self)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.childAt(event.position()) in (None, self.heading):
            fill_window(self)
