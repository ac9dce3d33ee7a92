"""Training and validation accuracy from trial to trial, and what each feature adds."""

import html
import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QFontMetrics

from core.base.formatting import percent
from core.evaluation.metrics import wilson
from core.selection.tuning import Contribution, Trial
from gui.base import theme
from gui.widgets.painting import elided
from gui.widgets.plot import Plot, pen

_MOST_TICKS, _MOST_BARS = 14, 12


def _round_ticks(low: float, high: float) -> list[float]:
    steps = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
    step = next(step for step in steps if (high - low) / step <= 6)
    return [step * n for n in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]


class TrialChart(Plot):
    """Trials stand at even steps, since their values are spaced by ratio, or are not numbers at all."""

    def __init__(self, title: str) -> None:
        super().__init__(title, y="accuracy")

    def draw(
        self,
        trials: Sequence[Trial],
        labels: Sequence[str],
        baseline: float,
        joined: bool,
        best: Trial | None,
    ) -> None:
        """`labels` has one entry for each trial, including those still to come."""
        self.clear()
        x = np.arange(len(trials))
        train = [t.train for t in trials]
        validation = [t.validation for t in trials]
        lows, highs = np.array([wilson(t.validation, t.items) for t in trials]).reshape(-1, 2).T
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
        self.addItem(pg.InfiniteLine(baseline, angle=0, pen=pen("faint", 1, dashed=True)))
        if best:
            ring = {"size": theme.pixels(18), "brush": None, "pen": pen("text", 2)}
            self.addItem(pg.ScatterPlotItem([trials.index(best)], [best.validation], **ring))
        self._frame(labels, min([*lows, *train], default=0), max([*highs, *train], default=1))
        self._key(baseline, best is not None)

    def _frame(self, labels: Sequence[str], low: float, high: float) -> None:
        ticks = _round_ticks(min(low, high - 0.01), high)
        self.ticks("left", [(tick, f"{100 * tick:.4g}%") for tick in ticks])
        self.ticks(
            "bottom", [(at, labels[at]) for at in range(0, len(labels), len(labels) // _MOST_TICKS + 1)]
        )
        self.setXRange(-0.6, max(len(labels), 1) - 0.4, padding=0)
        self.setYRange(ticks[0], ticks[-1], padding=0.06)

    def _key(self, baseline: float, ringed: bool) -> None:
        entries = [("muted", "● train"), ("accent", "● validation, with its 95% interval")]
        if not math.isnan(baseline):
            entries.append(("muted", html.escape(f"- - baseline {percent(baseline)}")))
        if ringed:
            entries.append(("text", "◯ best"))
        spans = (
            f'<span style="color: {theme.colour(token).name()}">{text}</span>' for token, text in entries
        )
        self.setTitle(("&nbsp;" * 5).join(spans), size=f"{theme.pixels(11)}px")


class GainChart(Plot):
    def __init__(self, title: str) -> None:
        super().__init__(title, x="points of validation accuracy that it adds")

    def draw(self, found: Sequence[Contribution]) -> None:
        """The largest effects, for better or worse."""
        self.clear()
        self.getAxis("left").setGrid(False)
        largest = sorted(found, key=lambda each: -abs(each.gain))[:_MOST_BARS]
        shown = sorted(largest, key=lambda each: each.gain)
        gains = [100 * each.gain for each in shown]
        if shown:
            brushes = [theme.colour("accent" if e.gain > 0 else "error", 1 if e.used else 0.4) for e in shown]
            bars = {"x0": 0, "x1": gains, "y": np.arange(len(shown)), "height": 0.6}
            self.addItem(pg.BarGraphItem(**bars, brushes=brushes, pen=pg.mkPen(None)))
        self.addItem(pg.InfiniteLine(0, pen=pen("border", 1)))
        metrics = QFontMetrics(theme.font(11))
        names = (elided(metrics, each.name, theme.pixels(160)) for each in shown)
        self.ticks("left", list(enumerate(names)))
        self.getAxis("left").setWidth(theme.pixels(175))
        self.setXRange(min([*gains, -1]), max([*gains, 1]), padding=0.05)
        self.setYRange(min(len(shown) - 6, 0) - 0.6, len(shown) - 0.4, padding=0)
