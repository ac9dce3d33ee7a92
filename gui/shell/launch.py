"""Starts Qt, or says what it lacks. Left to itself, Qt aborts."""

import builtins
import gc
import os
import sys

from core.base.errors import InputError

_LIBRARIES = """Qt needs some system libraries. On Debian or Ubuntu, install them with:
  sudo apt install libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 \\
    libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"""
_COMMANDS = "The commands work without a window: see perceptory --help."


def launch(path: str | None) -> int:
    gc.disable()  # imports leave next to no garbage, and the window collects on a timer of its own
    try:
        _start_qt()
    except InputError as error:
        print(error, file=sys.stderr)
        return 1
    unhook_imports()
    from gui.shell import app

    return app.run(path)


def _start_qt() -> None:
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, displays)):
        raise InputError(
            f"Perceptory found no display for its window. Run it on a desktop, or over ssh -X.\n{_COMMANDS}"
        )
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(f"Perceptory could not load Qt: {error}\n{_LIBRARIES}\n{_COMMANDS}") from error
    said: list[str] = []

    def listen(level: QtMsgType, context: object, message: str) -> None:
        if level != QtMsgType.QtFatalMsg:
            said.append(message)
            return
        no_display = any("could not connect to display" in line for line in said)
        advice = "Check that DISPLAY names a running desktop." if no_display else _LIBRARIES
        print(
            "Perceptory could not open its window.", *said[:1], advice, _COMMANDS, sep="\n", file=sys.stderr
        )
        os._exit(1)  # Qt aborts as soon as this returns

    qInstallMessageHandler(listen)
    QApplication(sys.argv[:1])
    qInstallMessageHandler(None)


def unhook_imports() -> None:
    """Remove PySide's import hook, which reads the source of every module for `from __feature__`.

    Nothing here uses that, and the reading takes an eighth of the time to the first paint.
    """
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
