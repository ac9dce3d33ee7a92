"""Cross-validation, the learning curve, what each feature adds, and which columns the model leans on."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from core.base.formatting import counted
from core.base.settings import worded
from core.selection import importance, tuning
from core.selection.importance import Importance
from core.selection.tuning import Contribution, Trial
from core.training.experiment import Experiment
from core.training.metrics import ACCURACY, Metric
from core.training.preparation import Setup
from core.training.timeline import fit
from gui.base import theme
from gui.pages.tune.charts import Gain, GainChart, TrialChart
from gui.state.controller import Controller
from gui.widgets.controls import Choice, button, saved_as
from gui.widgets.labels import label, literal
from gui.widgets.layout import GAP, Card, row
from gui.widgets.plot import Plot
from gui.widgets.split import ScopeLabel
from gui.widgets.study import Study
from gui.widgets.table import Cell, TableView

T = TypeVar("T")
FOLDS = [(count, f"{count} folds") for count in (5, 3, 10)]


class Charted(Study[T]):
    invitation = ""
    """What the page says before the first run."""

    def lay_out(self, title: str, chart: Plot, *controls: QWidget, chart_share: int = 66) -> None:
        self.table, self.note = TableView(title, 22), label(wrap=True)
        saved_as(self.table, "tune.results")
        self.apply = button("Apply", self.adopt, "Changes the recipe. Undo takes it back.")
        self.apply.hide()
        self.scope = ScopeLabel()
        charted = Card(title, self.banner, (chart, 1), self.scope)
        for control in (self.progress, *controls, self.button):
            charted.header.addWidget(control)
        figures = Card("Results", (self.table, 1), self.note, self.apply)
        self.setLayout(row((charted, chart_share), (figures, 100 - chart_share), spacing=GAP))

    @property
    def chosen_metric(self) -> Metric:
        return self.controller.settled.chosen_metric

    def conclusion(self) -> str:
        raise NotImplementedError

    def adopt(self) -> None:
        """Apply the study's result to the recipe, when Apply is pressed. The default does nothing."""

    def refresh(self) -> None:
        self.button.setEnabled(not self.obstacle())
        frame = self.controller.frame
        self.scope.show_scope(frame.setup if frame and self.results else None)
        if self.finished and self.results:
            self.note.setText(self.conclusion())
        else:
            stopped = "Stopped before the end." if self.results else self.obstacle() or self.invitation
            self.note.setText("Training…" if self.running else stopped)

    def offer(self, action: str) -> None:
        self.apply.setVisible(bool(action))
        self.apply.setText(literal(action, 36))
        self.apply.setAccessibleName(action or "Apply")


class Trials(Charted[Trial]):
    chart: TrialChart

    def show_trials(
        self, heading: str, planned: Iterable[str], joined: bool = True, best: Trial | None = None
    ) -> None:
        trials = self.results
        labels = [worded(trial.value) for trial in trials]
        labels += [] if self.finished else list(planned)[len(trials) :]
        self.chart.chosen_metric = self.chosen_metric
        self.chart.title_axes(heading, self.chosen_metric.noun)
        self.chart.draw(trials, labels, self.baseline() if trials else np.nan, joined, best)
        rows = [
            [
                Cell(text, value, theme.colour("accent") if trial is best else None, bold=trial is best)
                for text, value in zip(
                    (name, *map(self.chosen_metric.write, trial[1:3])), trial, strict=False
                )
            ]
            for name, trial in zip(labels, trials, strict=False)
        ]
        self.table.show_rows((heading, "train", "validation"), rows, numeric={1, 2})

    def baseline(self) -> float:
        return self.results[-1].baseline


class CrossValidation(Trials):
    invitation = "Each fold is held out in turn, while the features and the model are fitted on the others."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Cross-validate", "Uses every item outside the test part.")
        self.count = Choice("Folds", "How many parts the items are dealt into.")
        saved_as(self.count, "tune.folds")
        self.count.offer(FOLDS)
        self.count.chosen.connect(self.check)
        self.chart = TrialChart("Cross-validation")
        self.lay_out("Cross-validation", self.chart, self.count)

    def showEvent(self, event: QShowEvent) -> None:
        """Run the study as soon as it is shown in a lesson, so that the stop needs no click."""
        super().showEvent(event)
        if self.controller.stops.all and not (self.results or self.running):
            self.run()

    def question(self) -> object:
        return self.controller.recipe, self.count.key()

    def baseline(self) -> float:
        return tuning.pooled(self.results, self.chosen_metric).baseline

    def work(self) -> Callable[[Setup], Iterable[Trial]]:
        return partial(tuning.cross_validate, fold_count=int(str(self.count.key())))

    def refresh(self) -> None:
        super().refresh()
        self.show_trials("fold", (str(n + 1) for n in range(int(str(self.count.key())))), joined=False)

    def conclusion(self) -> str:
        whole = tuning.pooled(self.results, self.chosen_metric)
        figure, interval = self.chosen_metric.write(whole.validation), self.chosen_metric.span(whole.interval)
        if self.chosen_metric is ACCURACY:
            return f"Over all folds, {figure} of {whole.items:,} are right ({interval})."
        return f"Over all folds, the mean {self.chosen_metric.noun} is {figure} ({interval})."


class LearningCurve(Trials):
    invitation = "Trains on more and more of the training part, to show whether more data would help."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Draw the curve", "Trains on ten amounts of the training part.")
        self.chart = TrialChart("Learning curve")
        self.lay_out("Learning curve", self.chart)

    def work(self) -> Callable[[Setup], Iterable[Trial]]:
        return tuning.learning_curve

    def refresh(self) -> None:
        super().refresh()
        self.show_trials("training items", [""] * tuning.LEARNING_POINTS)

    def conclusion(self) -> str:
        last = self.results[-1]
        half = next(
            (t for t in reversed(self.results) if 2 * int(t.value) <= int(last.value)), self.results[0]
        )
        rising = self.chosen_metric.clearly_beats(last.interval, half.validation)
        return (
            f"From {int(half.value):,} to {counted(int(last.value), 'item')}, validation goes from "
            f"{self.chosen_metric.write(half.validation)} to {self.chosen_metric.write(last.validation)}"
            + (": more data is likely to help." if rising else ", which is no clear gain.")
        )


class Features(Charted[Contribution]):
    invitation = "Trains with and without each group of features, and each column of a table."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Measure", "Trains once for each feature group.")
        self.chart = GainChart("What each feature adds")
        self.lay_out("What each feature adds", self.chart, chart_share=52)
        self.table.row_selected.connect(self._offer)
        self._picked: Contribution | None = None

    def work(self) -> Callable[[Setup], Iterable[Contribution]]:
        return tuning.contributions

    def refresh(self) -> None:
        super().refresh()
        metric = self.chosen_metric
        gains = [Gain(each.name, each.gain, not each.used) for each in self.results]
        unit = f"{'points of ' * metric.in_percent}validation {metric.noun}"
        self.chart.draw(gains, metric, f"{unit} that it {'saves' if metric.is_loss else 'adds'}")
        rows: list[list[Cell | str]] = [
            [
                each.name,
                "yes" if each.used else "no",
                *(Cell(self.chosen_metric.write(share), share) for share in (each.with_it, each.without_it)),
                Cell(metric.change(each.gain) if each.gain else "0", each.gain, bold=True),
            ]
            for each in self.results
        ]
        self.table.show_rows(
            ("feature", "in use", "with", "without", "contribution"), rows, numeric={2, 3, 4}
        )
        self._offer(self.table.currentIndex().row())

    def _offer(self, position: int) -> None:
        picked = self._picked = self.results[position] if 0 <= position < len(self.results) else None
        self.offer(
            f"{'Leave out' if picked.used else 'Add'} {picked.name}" if picked and picked.other else ""
        )

    def conclusion(self) -> str:
        return (
            "Pale bars are not in use. Without any feature, the baseline is left. Select a row to apply it."
        )

    def adopt(self) -> None:
        if self._picked and self._picked.other:
            self.controller.set_recipe(self._picked.other, "Change the features")


class Drivers(Charted[Importance]):
    invitation = (
        "Shuffles one column at a time among the validation items, and measures what the model loses."
    )

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Shuffle", "Trains once, and scores ten shuffles of each column.")
        self.chart = GainChart("Importance")
        self.lay_out("Importance", self.chart, chart_share=52)

    def showEvent(self, event: QShowEvent) -> None:
        """Run the study as soon as it is shown, since it trains only once."""
        super().showEvent(event)
        if not (self.results or self.running):
            self.run()

    def work(self) -> Callable[[Setup], Iterable[Importance]]:
        return lambda setup: importance.importances(Experiment.of(setup, fit(setup)))

    def refresh(self) -> None:
        super().refresh()
        found, change = importance.by_importance(self.results), self.chosen_metric.change
        gains = [Gain(each.name, each.importance, each.interval[0] <= 0, each.interval) for each in found]
        self.chart.draw(gains, self.chosen_metric, f"{self.chosen_metric.worsening} when it is shuffled")
        rows = [
            [Cell(name), Cell(change(amount), amount, bold=True), Cell(" to ".join(map(change, interval)))]
            for name, amount, interval in found
        ]
        self.table.show_rows(("column", "importance", "95% interval"), rows, numeric={1, 2})

    def conclusion(self) -> str:
        return "A pale bar’s interval reaches 0. Columns that repeat each other can each look less important."
