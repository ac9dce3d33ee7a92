"""The File menu: opening, saving, exporting, predicting, and recovery after a crash."""

from gui.shell.files.actions import FileActions

__all__ = ["FileActions"]
