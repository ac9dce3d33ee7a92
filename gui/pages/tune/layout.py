"""What the studies share: a chart on the left, and figures and a conclusion on the right."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from PySide6.QtWidgets import QWidget

from core.base.settings import worded
from core.selection.tuning import Trial
from core.training.criteria import Criterion
from gui.base import theme
from gui.pages.tune.charts import TrialChart
from gui.widgets.controls import button, saved_as
from gui.widgets.labels import label, literal
from gui.widgets.layout import GAP, Card, row
from gui.widgets.plot import Plot
from gui.widgets.split import ScopeLabel
from gui.widgets.study import Study
from gui.widgets.table import Cell, Table

T = TypeVar("T")
FOLDS = [(count, f"{count} folds") for count in (5, 3, 10)]


class Charted(Study[T]):
    invitation = ""
    """What the page says before the first run."""

    def lay_out(self, title: str, chart: Plot, *controls: QWidget, chart_share: int = 66) -> None:
        self.table, self.note = Table(title, 22), label(wrap=True)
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
    def criterion(self) -> Criterion:
        return self.controller.settled.criterion

    def conclusion(self) -> str:
        raise NotImplementedError

    def adopt(self) -> None:
        """What the Apply button does, in a study that has one."""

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
        self.chart.criterion = self.criterion
        self.chart.title_axes(heading, self.criterion.noun)
        self.chart.draw(trials, labels, self.baseline() if trials else np.nan, joined, best)
        rows = [
            [
                Cell(text, value, theme.colour("accent") if trial is best else None, bold=trial is best)
                for text, value in zip((name, *map(self.criterion.write, trial[1:3])), trial, strict=False)
            ]
            for name, trial in zip(labels, trials, strict=False)
        ]
        self.table.show_rows((heading, "train", "validation"), rows, numeric={1, 2})

    def baseline(self) -> float:
        return self.results[-1].baseline
