"""The Try page for photographs."""

from gui.pages.photo.page import PhotoPage

__all__ = ["PhotoPage"]
