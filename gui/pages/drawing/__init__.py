"""The Try page for pictures."""

from gui.pages.drawing.page import DrawingPage

__all__ = ["DrawingPage"]
