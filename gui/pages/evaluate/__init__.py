"""The Evaluate page: how good the model is, where it errs, and how other models do."""

from gui.pages.evaluate.page import EvaluatePage

__all__ = ["EvaluatePage"]
