"""The import preview."""

from gui.importing.dialog import ImportDialog

__all__ = ["ImportDialog"]
