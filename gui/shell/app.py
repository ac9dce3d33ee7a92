"""Sets up the process, and opens the main window."""

import gc
import os
import sys
import time
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from gui import pages
from gui.base import preferences
from gui.shell.memory import TabSweeper, manage_memory
from gui.shell.window import MainWindow

_windows: list[MainWindow] = []
_USED_LATER = (
    *("threadpoolctl", "gui.shell.welcome", "gui.shell.assignments.menu", "gui.shell.importing"),
    *("gui.shell.files.predicting", "core.views.exercises.practice"),
)
"""The modules that the window needs after its first paint, beside its pages."""


class _EventPump:
    """An import hook that finds nothing, but lets the window answer between one module and the next.

    A worker cannot do the importing, as PySide sets up its types on first use, with no lock.
    """

    _due = 0.0

    def find_spec(self, *_: object) -> None:
        if time.monotonic() > self._due:
            self._due = time.monotonic() + 0.01
            gc.freeze()  # collection need never walk the modules
            QApplication.processEvents()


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
        _import_the_rest()
        if window.isVisible():  # it may have been closed meanwhile
            _furnish(window)

    # A window that opens hidden or minimised is never painted, and must not wait for that.
    timer = QTimer(window, singleShot=True, interval=500)
    timer.timeout.connect(finish)
    timer.start()
    window.home.painted.connect(lambda: timer.isActive() and timer.start(0))
    return application.exec()


def _import_the_rest() -> None:
    sys.meta_path.insert(0, pump := _EventPump())
    try:
        for name in _USED_LATER:
            import_module(name)
        for page in iter_modules(pages.__path__, f"{pages.__name__}."):
            import_module(page.name)
    finally:
        sys.meta_path.remove(pump)
    gc.freeze()  # before the tabs are made, as a frozen one is never freed
    QApplication.processEvents()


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
    threadpool_limits(1)  # for a BLAS that was loaded before `_prepare_process`


@cache
def _prepare_process() -> None:
    # Pure-Python work on a worker would otherwise hold the interpreter for 5 ms at every call into Qt.
    sys.setswitchinterval(0.0005)
    # On few cores, a second BLAS thread lengthens the window's stalls for little gain. NumPy and SciPy each
    # bring a BLAS, which reads these when it is loaded.
    os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
    # Qt has the few icons that its dialogs need. A search of the desktop's themes would stall the window.
    QIcon.setThemeSearchPaths([":/icons"])
    manage_memory()


def _to_banner(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Shows an exception that a slot raised, which Qt would only print."""
    if isinstance(error, KeyboardInterrupt):
        QApplication.closeAllWindows()
    elif _windows:
        _windows[-1].banner.complain(error)
    else:
        sys.__excepthook__(kind, error, trace)
