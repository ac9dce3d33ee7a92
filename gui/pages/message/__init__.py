"""The Try page for text."""

from gui.pages.message.page import MessagePage

__all__ = ["MessagePage"]
