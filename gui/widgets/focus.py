"""Keyboard focus: the tab order, and the ring that marks the focused widget."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QFrame, QLayout, QScrollArea, QSplitter, QWidget


class FocusRing(QFrame):
    """An outline around a custom-painted widget, shown while the Tab key has put the focus there."""

    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        owner.installEventFilter(self)

    def eventFilter(self, owner: QObject, event: QEvent) -> bool:
        if isinstance(owner, QWidget) and event.type() == QEvent.Type.Resize:
            self.setGeometry(owner.rect())
        elif isinstance(event, QFocusEvent):
            tabbed = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
            self.setVisible(event.gotFocus() and tabbed)
        return False


def order_as_laid_out(root: QWidget) -> None:
    """Set the tab order under `root` to follow the layout, in place of Qt's order of creation."""
    for first, second in pairwise(_tab_stops(root)):
        QWidget.setTabOrder(first, second)


def _tab_stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for each in _parts_of(part):
            yield from _tab_stops(each)
    elif part is None or part.isHidden() or part.isWindow():
        return
    elif isinstance(part, QScrollArea):
        yield from _tab_stops(part.widget())
    elif isinstance(part, QSplitter):
        for place in range(part.count()):
            yield from _tab_stops(part.handle(place))
            yield from _tab_stops(part.widget(place))
    elif part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    else:
        for inner in [part.layout()] if part.layout() else part.children():
            yield from _tab_stops(inner if isinstance(inner, QWidget | QLayout) else None)


def _parts_of(layout: QLayout) -> list[QWidget | QLayout]:
    """A layout's widgets and inner layouts, in order.

    It avoids `itemAt`. PySide keeps its wrapper of an item after Qt has deleted the item, and then corrupts
    memory when a widget that has come to lie at the same address is deleted.
    """
    owner = layout.parentWidget()
    nearby = [*layout.children(), *(owner.children() if owner else ())]
    places = {layout.indexOf(each): each for each in nearby if isinstance(each, QWidget | QLayout)}
    return [places[place] for place in sorted(places) if place >= 0]
