"""Sets up the process, and opens the main window."""

import gc
import sys
from functools import cache
from importlib import import_module
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from gui.base import preferences
from gui.shell.memory import TabSweeper, manage_memory
from gui.shell.window import MainWindow

_windows: list[MainWindow] = []


class FinderOpens(QObject):
    """Opens the files that macOS sends as events, where other systems pass them as arguments."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.open_when_ready(event.file())
        return isinstance(event, QFileOpenEvent)


def open_window() -> MainWindow:
    window = _show_home()
    _furnish(window)
    return window


def run(path: str | None) -> int:
    """Run the application and return its exit code. Home is painted before the models are imported."""
    application = QApplication.instance() or QApplication(sys.argv[:1])
    application.setApplicationName("Perceptory")
    window = _show_home()
    sys.excepthook = _to_banner
    if sys.platform == "darwin":
        application.installEventFilter(FinderOpens(window))

    if path:
        window.open_when_ready(path)

    def finish() -> None:
        import_module("gui.shell.welcome")
        # Collection need not walk the modules. This comes before the tabs, as a frozen one is never freed.
        gc.freeze()
        _furnish(window)

    # A window that opens hidden or minimised is never painted, and must not wait for that.
    timer = QTimer(window, singleShot=True, interval=500)
    timer.timeout.connect(finish)
    timer.start()
    window.home.painted.connect(lambda: timer.isActive() and timer.start(0))
    return application.exec()


def _show_home() -> MainWindow:
    _prepare_process()
    preferences.apply()
    window = MainWindow()
    TabSweeper(window)
    _windows.append(window)
    window.destroyed.connect(lambda: _windows.remove(window))
    window.show()
    return window


def _furnish(window: MainWindow) -> None:
    from threadpoolctl import threadpool_limits

    window.furnish()
    # On few cores, a second BLAS thread lengthens the window's stalls for little gain.
    threadpool_limits(1)


@cache
def _prepare_process() -> None:
    # Pure-Python work on a worker would otherwise hold the interpreter for 5 ms at every call into Qt.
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
