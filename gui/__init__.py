"""The window. Its one public name is `open_window`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PySide6.QtWidgets import QMainWindow

__all__ = ["open_window"]


def open_window() -> "QMainWindow":
    """Shows and returns the main window, under an existing QApplication."""
    from gui.shell import app

    return app.open_window()
