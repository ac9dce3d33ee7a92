"""The Try page for a table."""

from gui.pages.row.page import RowPage

__all__ = ["RowPage"]
