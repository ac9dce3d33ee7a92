"""The Data page: the items, their classes, and the features made from them."""

from gui.pages.data.page import DataPage

__all__ = ["DataPage"]
