"""How the baseline is shown: as a table of class shares."""

from typing import Any

from core.base.formatting import counted, number, percent
from core.base.settings import Settings
from core.base.worksheet import Section
from core.models.baseline import Baseline, most_common
from core.models.scores import shares
from core.presenters.displays import Display, Written
from core.presenters.presenter import Presenter


class BaselinePresenter(Presenter[Baseline]):
    why_no_samples = "knows only how common each class is, and nothing about the items"

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "ŷ = argmax_y count(y)"

    def summary(self) -> str:
        return f"{counted(len(self.examples.classes) - 1, 'free parameter')}: the share of each class."

    def displays(self) -> list[Display[Any]]:
        tip = "How often each class has been seen, which is all that the baseline knows."
        return [Display("Class shares", tip, Written, self._class_shares)]

    def _class_shares(self) -> Written:
        classes, counts = self.examples.classes, self.model.counts
        figures = zip(classes, counts.tolist(), shares(counts).tolist(), strict=True)
        rows = [(name, number(count, 6), percent(share)) for name, count, share in figures]
        note = f"Whatever the item, the most common class is “{classes[most_common(counts)]}”."
        table = Section("Class shares", ("class", "count", "share"), rows, notes=[note])
        return Written(table.title, [table])
