"""A real window outside pytest, which remembers nothing."""

import atexit
import os
import shutil
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.driver import Driver
from gui.shell.launch import unhook_imports


class Waiter:
    """The part of pytest-qt's bot that `Driver` needs. It waits in a real event loop."""

    def wait(self, milliseconds):
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def waitUntil(self, condition, timeout=60_000):
        deadline = time.monotonic() + timeout / 1000
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError("the window never settled")
            self.wait(2)


def seated(width=1440, height=900, keep_tabs=False):
    home = os.environ["XDG_DATA_HOME"] = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, home)
    if not QApplication.instance():
        QApplication([])
    unhook_imports()
    user = Driver(Waiter(), keep_tabs)
    user.window.resize(width, height)
    return user


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
