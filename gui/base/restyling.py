"""Applies the style sheet to widgets again, a few at a time, since all at once would stall the window."""

import time
from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

_TURN = 0.01  # seconds of restyling in one turn of the event loop


class Restyler(QTimer):
    """Restyles the widgets in sight at once, paints them next, and then restyles the hidden thousands."""

    finished = Signal()

    def __init__(self) -> None:
        super().__init__(interval=5)
        self._waiting: Iterator[QWidget] = iter(())
        self._unpainted: list[QWidget] = []
        self.timeout.connect(self._restyle_some)

    def restyle(self, windows: Sequence[QWidget]) -> None:
        self._unpainted += windows
        for window in windows:
            window.setUpdatesEnabled(False)
        for widget in _descend(windows, QWidget.isVisible):
            _restyle(widget)
        self._waiting = _descend(windows, lambda _: True)
        self.start()

    def _restyle_some(self) -> None:
        if self._unpainted:
            for window in filter(isValid, self._unpainted):
                window.setUpdatesEnabled(True)
            self._unpainted = []
            return
        deadline = time.monotonic() + _TURN
        for widget in self._waiting:
            _restyle(widget)
            if time.monotonic() > deadline:
                return
        self.stop()
        self.finished.emit()


def _descend(widgets: Sequence[QWidget], wanted: Callable[[QWidget], bool]) -> Iterator[QWidget]:
    """Yield each wanted widget and then its wanted children, skipping any that are deleted meanwhile."""
    stack = list(widgets)
    while stack:
        if isValid(widget := stack.pop()) and wanted(widget):
            stack += [child for child in widget.children() if isinstance(child, QWidget)]
            yield widget


def _restyle(widget: QWidget) -> None:
    if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):  # any other is styled when first shown
        widget.style().polish(widget)
        QApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))
