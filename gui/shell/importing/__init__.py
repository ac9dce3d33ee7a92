"""The import preview."""

from gui.shell.importing.dialog import ImportDialog

__all__ = ["ImportDialog"]
