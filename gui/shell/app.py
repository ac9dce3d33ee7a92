"""What the window needs of its process."""

import gc
import sys
from functools import cache
from types import TracebackType

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from gui.base import preferences
from gui.shell.memory import TabSweeper, manage_memory
from gui.shell.window import Window

_windows: list[Window] = []


class FinderOpens(QObject):
    """A Mac sends a double-clicked file as an event, where other systems give it as an argument."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.files.open(event.file())
        return isinstance(event, QFileOpenEvent)


def open_window() -> Window:
    _prepare_process()
    preferences.apply()
    window = Window()
    TabSweeper(window)
    _windows.append(window)
    window.destroyed.connect(lambda: _windows.remove(window))
    window.show()
    return window


def run(path: str | None) -> int:
    application = QApplication.instance() or QApplication(sys.argv[:1])
    application.setApplicationName("Perceptory")
    # Collection need not walk the modules. This comes before the window, as a frozen tab is never freed.
    gc.freeze()
    window = open_window()
    sys.excepthook = _to_banner
    if sys.platform == "darwin":
        application.installEventFilter(FinderOpens(window))
    if path:
        window.files.open(path)
    return application.exec()


@cache
def _prepare_process() -> None:
    from threadpoolctl import threadpool_limits

    # On few cores, a second BLAS thread lengthens the window's stalls for little gain.
    threadpool_limits(1)
    # Pure-Python work on a lane would otherwise hold the interpreter for 5 ms at every call into Qt.
    sys.setswitchinterval(0.0005)
    manage_memory()


def _to_banner(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Shows an exception that a slot raised, which Qt would only print."""
    if isinstance(error, KeyboardInterrupt):
        QApplication.closeAllWindows()
    elif _windows:
        _windows[-1].banner.complain(error)
    else:
        sys.__excepthook__(kind, error, trace)
