"""A column's effect on a prediction, with its uncertainty, the data's histogram and the current item."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor, QFontMetrics, QResizeEvent

from core.base.formatting import clipped, number, round_ticks
from core.presenters.effects import Effect
from gui.base import theme
from gui.widgets.plot import Plot, pen

_HISTOGRAM_HEIGHT = 0.18
"""The histogram stands beneath the curve, and is this tall as a share of the curve's height."""


class EffectPlot(Plot):
    """Draws an `Effect`, and keeps it as `effect`. Name the axes with `title_axes`."""

    effect: Effect | None = None

    def show_effect(self, effect: Effect, colour: QColor, write_y: Callable[[float], str] = number) -> None:
        self.effect = effect
        self.clear()
        margin = 0 if effect.margin is None else effect.margin
        heights = [*(effect.y - margin), *(effect.y + margin), effect.level]
        heights += [] if effect.before is None else effect.before.tolist()
        heights += effect.item[1:] if effect.item else []
        low, high = (min(heights), max(heights)) if np.ptp(heights) > 1e-9 else np.add(effect.level, (-1, 1))
        spare = (high - low) / 16
        floor = low - spare
        if effect.counts is not None and effect.counts.any():
            floor -= _HISTOGRAM_HEIGHT * (high - low)
            self._draw_histogram(effect, effect.counts / effect.counts.max() * (low - spare - floor), floor)
        self.addItem(pg.InfiniteLine(effect.level, angle=0, pen=pen("faint", 1)))
        (self._draw_bars if effect.categories else self._draw_curve)(effect, colour)
        if effect.item:
            ring, ink = pen("card", 2), theme.colour("text")
            self.addItem(pg.ScatterPlotItem(pos=[effect.item], size=theme.pixels(12), pen=ring, brush=ink))
        beyond = 0.5 if effect.categories else np.ptp(effect.x) / 50 or 1
        self.setRange(
            xRange=(effect.x[0] - beyond, effect.x[-1] + beyond), yRange=(floor, high + spare), padding=0
        )
        self.ticks("left", [(y, write_y(y)) for y in round_ticks(low, high) if y >= low - spare])
        self._label_values()

    def _draw_histogram(self, effect: Effect, heights: np.ndarray, floor: float) -> None:
        width = 0.7 if effect.categories else np.ptp(effect.x) / len(heights)
        centres = effect.x if effect.categories else effect.x[0] + width * (np.arange(len(heights)) + 0.5)
        grey = theme.colour("faint", 0.45)
        self.addItem(pg.BarGraphItem(x=centres, y0=floor, height=heights, width=width, brush=grey, pen=None))

    def _draw_curve(self, effect: Effect, colour: QColor) -> None:
        if effect.margin is not None:
            bounds = (pg.PlotCurveItem(effect.x, effect.y + side * effect.margin) for side in (-1, 1))
            self.addItem(pg.FillBetweenItem(*bounds, brush=theme.faded(colour, 0.2)))
        if effect.before is not None:
            self.plot(effect.x, effect.before, pen=pen("muted", 1.2))
        self.plot(effect.x, effect.y, pen=pen(colour, 2))

    def _draw_bars(self, effect: Effect, colour: QColor) -> None:
        x, y, wash = effect.x, effect.y, theme.faded(colour, 0.75)
        self.addItem(pg.BarGraphItem(x=x, y0=effect.level, y1=y, width=0.7, brush=wash, pen=None))
        if effect.margin is not None:
            self.addItem(pg.ErrorBarItem(x=x, y=y, height=2 * effect.margin, beam=0.15, pen=pen("text", 1)))
        if effect.before is not None:
            ends = (x[:, None] + (-0.42, 0.42)).ravel()
            self.plot(ends, effect.before.repeat(2), connect="pairs", pen=pen("muted", 2))

    def _label_values(self) -> None:
        """Label the bottom axis with as much as fits its width."""
        if not (effect := self.effect):
            return
        letters = int(self.width() * 0.8 / QFontMetrics(theme.font(11)).averageCharWidth())
        if effect.categories:
            each = letters // len(effect.categories) - 1
            names = effect.categories if each >= 3 else ()
            self.ticks("bottom", [(at, clipped(name, each)) for at, name in enumerate(names)])
        elif effect.write and np.ptp(effect.x):
            most = max(letters // (len(effect.write(effect.x[-1])) + 5), 2)
            places = round_ticks(effect.x[0], effect.x[-1], min(most, 8))
            self.ticks("bottom", [(x, effect.write(x)) for x in places])
        else:
            self.ticks("bottom", None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._label_values()
