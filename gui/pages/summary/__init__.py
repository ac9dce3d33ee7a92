"""The Summary page: a model of the user’s data, in sentences and pictures."""

from gui.pages.summary.page import SummaryPage

__all__ = ["SummaryPage"]
