"""Stands in for a page that would give an exercise's answer away."""

from gui.state.controller import Controller
from gui.widgets.labels import label
from gui.widgets.layout import Card, row
from gui.widgets.page import Page


class ConcealedPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.setLayout(row(Card("", label(controller.staging.why_concealed, "empty"))))

    def refresh(self) -> None:
        """Do nothing, since the page's message never changes."""
