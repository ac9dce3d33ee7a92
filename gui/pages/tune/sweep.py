"""One setting against the chosen metric, on training and on validation."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtGui import QShowEvent

from core.base import frozen
from core.base.settings import Setting, Value, worded
from core.models.abilities import can_retune
from core.selection import tuning
from core.selection.tuning import Trial
from core.training.preparation import Setup
from gui.pages.tune.charts import TrialChart
from gui.pages.tune.studies import FOLDS, Trials
from gui.state.controller import Controller
from gui.widgets.controls import Choice, saved_as

_QUICKLY_TRAINED, _QUICKLY_RETUNED = 5000, 1_000_000  # feature values


class Sweep(Trials):
    invitation = "Press Sweep to try a range of values. The test part plays no role."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Sweep", "Trains once for each value in a sensible range.")
        self.setting = Choice("Setting to sweep", "The setting whose values are tried.", 13)
        saved_as(self.setting, "tune.setting")
        self.method = Choice(
            "Scored on", "Folds use all but the test part, which is steadier on small sets.", 9
        )
        saved_as(self.method, "tune.scored-on")
        self.chart = TrialChart("Sweep")
        self.lay_out("Sweep", self.chart, self.setting, self.method)
        self.setting.chosen.connect(self.check)
        self.method.chosen.connect(self.check)
        self.table.row_selected.connect(self._offer)
        self._offered: dict[object, Setting] = {}
        self._picked: Value | None = None
        self._opened = False
        controller.frame_changed.connect(self._run_if_quick)
        self.check()

    def check(self) -> None:
        self._offered = {
            s.name: s for s in tuning.sweepable(self.controller.recipe, self.controller.settings)
        }
        self.setting.offer([(name, setting.label) for name, setting in self._offered.items()])
        split = self.controller.split
        if split or not self.method.count():
            validated = not split or split.sizes()[1] > 0
            self.method.offer([(0, "Validation"), *FOLDS] if validated else FOLDS)
        super().check()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._run_if_quick()

    def _run_if_quick(self) -> None:
        """Run the first sweep without waiting for a click, if it will take only a moment."""
        if self.isVisible() and not self._opened and (frame := self.controller.frame):
            self._opened, retunes = True, can_retune(type(frame.model), str(self.setting.key()))
            if 0 < frame.setup.train.x.size <= (_QUICKLY_RETUNED if retunes else _QUICKLY_TRAINED):
                self.run()

    def question(self) -> object:
        recipe, name = self.controller.recipe, self.setting.key()
        others = {other: value for other, value in recipe.settings.items() if other != name}
        return frozen.replace(recipe, settings=others), name, self.method.key()

    def obstacle(self) -> str:
        return super().obstacle() or ("" if self._offered else "This model has no setting to tune.")

    def work(self) -> Callable[[Setup], Iterable[Trial]]:
        return partial(tuning.sweep, name=str(self.setting.key()), fold_count=int(str(self.method.key())))

    @property
    def _present(self) -> Value:
        return self.controller.settings.get(str(self.setting.key()), "")

    @property
    def _best(self) -> Trial | None:
        return tuning.best(self.results, self._present, self.chosen_metric) if self.results else None

    def refresh(self) -> None:
        super().refresh()
        setting, split = self._offered.get(self.setting.key()), self.controller.split
        planned = tuning.values(setting, self._present, split.sizes()[0]) if setting and split else []
        joined = bool(setting and setting.stops)
        self.show_trials(setting.label if setting else "", map(worded, planned), joined, self._best)
        self._offer(self.table.currentIndex().row())

    def _offer(self, position: int) -> None:
        """Offer to apply the value in the selected row, or else the best one."""
        trial = self.results[position] if 0 <= position < len(self.results) else self._best
        self._picked = trial.value if trial and trial.value != self._present else None
        self.offer("" if self._picked is None else f"Apply {self.setting.key()} = {worded(self._picked)}")

    def conclusion(self) -> str:
        best, name = tuning.best(self.results, self._present, self.chosen_metric), self.setting.key()
        write = self.chosen_metric.write
        if len({trial[1:3] for trial in self.results}) == 1:
            return f"Here {name} makes no difference: every value scores {write(best.validation)}."
        found = f"Best: {name} = {worded(best.value)}, with {write(best.validation)}."
        present = next((trial for trial in self.results if trial.value == self._present), None)
        if present is best or not present:
            return f"{found} It is in use." if present else found
        clear = self.chosen_metric.clearly_beats(best.interval, present.validation)
        doubt = "" if clear else ", which is within chance"
        return f"{found} The present {worded(present.value)} has {write(present.validation)}{doubt}."

    def adopt(self) -> None:
        if self._picked is not None:
            self.controller.set_settings({str(self.setting.key()): self._picked})
