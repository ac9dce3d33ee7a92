"""The Tune page: what a setting, a fold, more data or another feature does to accuracy."""

from gui.pages.tune.page import TunePage

__all__ = ["TunePage"]
