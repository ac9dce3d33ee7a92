"""The Tab key follows the layout. Qt's own order is that of creation, and pages and settings come late."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget


def order_as_laid_out(root: QWidget) -> None:
    for first, second in pairwise(_stops(root)):
        QWidget.setTabOrder(first, second)


def _stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _stops(item.widget() or item.layout())
    elif part is None or part.isHidden() or part.isWindow():
        return
    elif isinstance(part, QScrollArea):
        yield from _stops(part.widget())
    elif part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    else:
        for inner in [part.layout()] if part.layout() else part.children():
            yield from _stops(inner if isinstance(inner, QWidget | QLayout) else None)
