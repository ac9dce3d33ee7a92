"""Garbage collection on the GUI thread, and the return of closed tabs' memory to the system."""

import gc
from typing import cast
from weakref import WeakSet

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget

from core.base.memory import GLIBC
from gui.shell.workspace import Workspace

_M_ARENA_MAX = -8
_FIRST_SWEEP, _SLOWEST_SWEEP, _RETURN_DELAY = 500, 60_000, 20  # milliseconds


def manage_memory() -> None:
    """Sets up the allocator and the garbage collector. Call it once in a process."""
    if GLIBC:
        # Each worker would otherwise get a heap of its own, and keep the most that it ever needed.
        GLIBC.mallopt(_M_ARENA_MAX, 1)
    # Collection on a worker would free Qt objects there, which crashes.
    gc.disable()
    timer = QTimer(QApplication.instance(), interval=1000)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    """Run the garbage collections that are due by the collector's own thresholds, on the GUI thread."""
    for generation, (count, threshold) in enumerate(zip(gc.get_count(), (700, 5, 5), strict=True)):
        if count <= threshold:
            break
        gc.collect(generation)


class TabSweeper(QTimer):
    """Frees closed tabs. They are full of reference cycles, which an idle window would never collect."""

    def __init__(self, window: Workspace) -> None:
        super().__init__(window, singleShot=True)
        self._window, self._closed = window, WeakSet[QWidget]()
        self.timeout.connect(self._sweep)
        window.tab_closed.connect(self._add)

    def _add(self, tab: QWidget) -> None:
        self._closed.add(tab)
        self.start(_FIRST_SWEEP)

    def _sweep(self) -> None:
        gc.collect()
        QTimer.singleShot(_RETURN_DELAY, self, self._return_memory)
        if self._closed:  # work that was under way still holds one
            self.start(min(2 * self.interval(), _SLOWEST_SWEEP))

    def _return_memory(self) -> None:
        # Qt's style sheet cache keeps a kilobyte for each deleted viewport or popup. This empties it.
        self._window.style().unpolish(cast(QApplication, QApplication.instance()))
        if GLIBC:
            GLIBC.malloc_trim(0)  # glibc otherwise keeps every free page that lies below one in use
