"""The chosen metric from trial to trial, and what each feature adds."""

import html
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QFontMetrics

from core.base.formatting import number, round_ticks
from core.selection.tuning import Trial
from core.training.metrics import ACCURACY, Metric
from gui.base import theme
from gui.widgets.painting import elided
from gui.widgets.plot import Plot, pen

_MOST_TICKS, _MOST_BARS = 14, 12


class TrialChart(Plot):
    """A chart of the training and validation metric in each trial, with the trials evenly spaced."""

    def __init__(self, title: str) -> None:
        super().__init__(title, y="accuracy")
        self.chosen_metric, self._legend = ACCURACY, pg.LabelItem("")
        self._legend.setMaximumHeight(30)
        self.centralLayout.addItem(self._legend, 0, 1)
        self.centralLayout.setRowFixedHeight(0, 30)

    def draw(
        self,
        trials: Sequence[Trial],
        labels: Sequence[str],
        baseline: float,
        joined: bool,
        best: Trial | None,
    ) -> None:
        """Plot the trials so far, and ring `best`. `labels` also covers the trials that are still to come."""
        self.clear()
        x = np.arange(len(trials))
        train = [t.train for t in trials]
        validation = [t.validation for t in trials]
        lows, highs = np.array([t.interval for t in trials]).reshape(-1, 2).T
        if trials:
            spread = {"top": highs - validation, "bottom": validation - lows}
            self.addItem(
                pg.ErrorBarItem(
                    x=x, y=np.array(validation), pen=pen(theme.colour("accent", 0.25), 4), **spread
                )
            )
        for shares, token, width in ((train, "faint", 1.5), (validation, "accent", 2)):
            if joined:
                self.addItem(pg.PlotCurveItem(x, np.array(shares), pen=pen(token, width)))
            self.addItem(pg.ScatterPlotItem(x, shares, size=4 * width, brush=theme.colour(token), pen=None))
        if math.isfinite(baseline):
            self.addItem(pg.InfiniteLine(baseline, angle=0, pen=pen("faint", 1, dashed=True)))
        if best:
            ring = {"size": theme.pixels(18), "brush": None, "pen": pen("text", 2)}
            self.addItem(pg.ScatterPlotItem([trials.index(best)], [best.validation], **ring))
        known = list(filter(math.isfinite, (*lows, *highs, *train)))
        self._frame(labels, min(known, default=0), max(known, default=1))
        self._key(baseline, best is not None)

    def _frame(self, labels: Sequence[str], low: float, high: float) -> None:
        ticks = round_ticks(min(low, high - 0.01), high)
        in_percent = self.chosen_metric.in_percent
        self.ticks("left", [(at, f"{100 * at:.4g}%" if in_percent else number(at, 4)) for at in ticks])
        self.ticks(
            "bottom", [(at, labels[at]) for at in range(0, len(labels), len(labels) // _MOST_TICKS + 1)]
        )
        self.setXRange(-0.6, max(len(labels), 1) - 0.4, padding=0)
        self.setYRange(ticks[0], ticks[-1], padding=0.06)

    def _key(self, baseline: float, ringed: bool) -> None:
        entries = [("muted", "● train"), ("accent", "● validation, with its 95% interval")]
        if not math.isnan(baseline):
            entries.append(("muted", html.escape(f"- - baseline {self.chosen_metric.write(baseline)}")))
        if ringed:
            entries.append(("text", "◯ best"))
        spans = (
            f'<span style="color: {theme.colour(token).name()}">{text}</span>' for token, text in entries
        )
        self._legend.setText(("&nbsp;" * 5).join(spans), size=f"{theme.pixels(11)}px")


class Gain(NamedTuple):
    name: str
    amount: float
    pale: bool = False
    interval: tuple[float, float] | None = None


class GainChart(Plot):
    def draw(self, found: Sequence[Gain], metric: Metric, title: str) -> None:
        """Draw the largest gains and losses as horizontal bars, with their intervals."""
        self.clear()
        self.title_axes(title, "")
        self.getAxis("left").setGrid(False)
        largest = sorted(found, key=lambda each: -abs(each.amount))[:_MOST_BARS]
        shown, scale = sorted(largest, key=lambda each: each.amount), 100 if metric.in_percent else 1
        gains = [scale * each.amount for each in shown]
        if shown:
            brushes = [
                theme.colour("accent" if e.amount > 0 else "error", 0.4 if e.pale else 1) for e in shown
            ]
            bars = {"x0": 0, "x1": gains, "y": np.arange(len(shown)), "height": 0.6}
            self.addItem(pg.BarGraphItem(**bars, brushes=brushes, pen=pg.mkPen(None)))
        for place, each in enumerate(shown):
            if each.interval:
                gains += (ends := [scale * end for end in each.interval])
                self.addItem(pg.PlotCurveItem(ends, [place, place], pen=pen("text", 1.5)))
        self.addItem(pg.InfiniteLine(0, pen=pen("border", 1)))
        metrics = QFontMetrics(theme.font(11))
        names = [elided(metrics, each.name, theme.pixels(160)) for each in shown]
        self.ticks("left", list(enumerate(names)))
        self.getAxis("left").setWidth(max(map(metrics.horizontalAdvance, names), default=0) + 20)
        self.setXRange(min([*gains, -scale / 100]), max([*gains, scale / 100]), padding=0.05)
        self.setYRange(min(len(shown) - 6, 0) - 0.6, len(shown) - 0.4, padding=0)
