"""The Tune page, which shows one of its studies at a time."""

from collections.abc import Callable
from typing import Any

from core.data.items import KINDS
from gui.pages.tune.studies import CrossValidation, Drivers, Features, LearningCurve
from gui.pages.tune.sweep import Sweep
from gui.state.controller import Controller
from gui.widgets.controls import Option, Segments, saved_as
from gui.widgets.layout import Stack, column, row
from gui.widgets.page import Page
from gui.widgets.study import Study

_VIEWS = {
    "setting": Option("Setting", "One setting against the chosen metric."),
    "cross-validation": Option("Cross-validation", "A steadier figure for a small set."),
    "learning-curve": Option("Learning curve", "The chosen metric against the amount of training data."),
    "features": Option("Features", "Validation with and without each group of features."),
    "importance": Option("Importance", "What the model loses when each column is shuffled."),
}
_STUDIES: dict[str, Callable[[Controller], Study[Any]]] = dict(
    zip(_VIEWS, (Sweep, CrossValidation, LearningCurve, Features, Drivers), strict=True)
)


class TunePage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._studies: dict[str, Study[Any]] = {}
        self.views, self._stack = Segments(_VIEWS), Stack()
        saved_as(self.views, "tune.view")
        self.setLayout(column(row(self.views, None), (self._stack, 1)))
        self.views.offer(_VIEWS.keys() - {"importance"} if KINDS[controller.kind].is_pictured else _VIEWS)
        self.follow(self.views.chosen)
        self.study(self.views.current())

    def study(self, view: str) -> Study[Any]:
        """The study that a view shows, which is built on first use."""
        if view not in self._studies:
            self._studies[view] = self._stack.add(_STUDIES[view](self.controller))
        return self._studies[view]

    def refresh(self) -> None:
        self._stack.show_view(self.study(self.views.current()))
