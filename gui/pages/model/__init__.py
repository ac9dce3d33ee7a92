"""The Model page: what the model at the playhead has learnt."""

from gui.pages.model.page import ModelPage

__all__ = ["ModelPage"]
