"""The Tune page, which shows one of its studies at a time."""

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


class TunePage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.sweep, self.folds = Sweep(controller), CrossValidation(controller)
        self.amounts, self.features = LearningCurve(controller), Features(controller)
        self.drivers = Drivers(controller)
        studies: tuple[Study[Any], ...] = (self.sweep, self.folds, self.amounts, self.features, self.drivers)
        self._studies = dict(zip(_VIEWS, studies, strict=True))
        self.views, self._stack = Segments(_VIEWS), Stack(*studies)
        saved_as(self.views, "tune.view")
        self.setLayout(column(row(self.views, None), (self._stack, 1)))
        self.views.offer(_VIEWS.keys() - {"importance"} if KINDS[controller.kind].is_pictured else _VIEWS)
        self.follow(self.views.chosen)

    def refresh(self) -> None:
        self._stack.show_view(self._studies[self.views.current()])
