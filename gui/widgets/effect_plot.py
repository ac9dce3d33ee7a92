"""A column's effect on a prediction, with its uncertainty, the data's histogram and the current item."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetrics, QResizeEvent

from core.base.formatting import number, round_ticks
from core.base.frozen import Array
from core.presenters.effects import Effect
from gui.base import theme
from gui.widgets.plot import Plot, pen

_ELIDED = Qt.TextElideMode.ElideRight
_HISTOGRAM_HEIGHT = 0.18
"""The size of the histogram, as a share of the curve above it or the bars beside it."""


class EffectPlot(Plot):
    """A plot of one column's `Effect`: a curve for numbers, or horizontal bars for categories."""

    effect: Effect | None = None

    def show_effect(self, effect: Effect, colour: QColor, write_y: Callable[[float], str] = number) -> None:
        self.effect = effect
        self.clear()
        heights = [*np.ravel(effect.band or effect.y), effect.level, *effect.span]
        heights += [] if effect.before is None else effect.before.tolist()
        heights += effect.item[1:] if effect.item else []
        low, high = (min(heights), max(heights)) if np.ptp(heights) > 1e-9 else np.add(effect.level, (-1, 1))
        spare, is_bars = (high - low) / 16, bool(effect.categories)
        floor = low - spare
        if effect.counts is not None and effect.counts.any():
            floor -= _HISTOGRAM_HEIGHT * (high - low)
            self._draw_histogram(effect, effect.counts / effect.counts.max() * (low - spare - floor), floor)
        self.addItem(pg.InfiniteLine(effect.level, angle=90 * is_bars, pen=pen("faint", 1)))
        (self._draw_bars if is_bars else self._draw_curve)(effect, colour)
        turned = -1 if is_bars else 1
        if effect.item:
            ring, ink, size = pen("card", 2), theme.colour("text"), theme.pixels(12)
            self.addItem(pg.ScatterPlotItem(pos=[effect.item[::turned]], size=size, pen=ring, brush=ink))
        beyond = 0.5 if is_bars else np.ptp(effect.x) / 50 or 1
        across, up = ((effect.x[0] - beyond, effect.x[-1] + beyond), (floor, high + spare))[::turned]
        self.invertY(is_bars)
        self.setRange(xRange=across, yRange=up, padding=0)
        ticks = [(y, write_y(y)) for y in round_ticks(low, high, 4 if is_bars else 6) if y >= low - spare]
        self.ticks("bottom" if is_bars else "left", ticks)
        self._label_values()

    def title_axes(self, x: str, y: str) -> None:
        """Name the column and its effect. Call this after `show_effect`, which decides the side of each."""
        super().title_axes(*((y, "") if self.effect and self.effect.categories else (x, y)))

    def _draw_histogram(self, effect: Effect, heights: Array, floor: float) -> None:
        look = {"brush": theme.colour("faint", 0.45), "pen": None}
        if effect.categories:
            self.addItem(pg.BarGraphItem(y=effect.x, x0=floor, width=heights, height=0.7, **look))
        else:
            edges = np.linspace(effect.x[0], effect.x[-1], len(heights) + 1)
            self.addItem(pg.BarGraphItem(x0=edges[:-1], x1=edges[1:], y0=floor, height=heights, **look))

    def _draw_curve(self, effect: Effect, colour: QColor) -> None:
        if effect.band:
            bounds = (pg.PlotCurveItem(effect.x, edge) for edge in effect.band)
            self.addItem(pg.FillBetweenItem(*bounds, brush=theme.faded(colour, 0.2)))
        if effect.before is not None:
            self.plot(effect.x, effect.before, pen=pen("muted", 1.2))
        self.plot(effect.x, effect.y, pen=pen(colour, 2))

    def _draw_bars(self, effect: Effect, colour: QColor) -> None:
        places, ends, wash = effect.x, effect.y, theme.faded(colour, 0.75)
        self.addItem(pg.BarGraphItem(y=places, x0=effect.level, x1=ends, height=0.7, brush=wash, pen=None))
        if effect.band:
            left, right = ends - effect.band[0], effect.band[1] - ends
            self.addItem(pg.ErrorBarItem(x=ends, y=places, left=left, right=right, pen=pen("text", 1)))
        if effect.before is not None:
            sides = (places[:, None] + (-0.42, 0.42)).ravel()
            self.plot(effect.before.repeat(2), sides, connect="pairs", pen=pen("muted", 2))

    def _label_values(self) -> None:
        """Label the column's values with as much as fits the plot's width."""
        if not (effect := self.effect):
            return
        metrics = QFontMetrics(theme.font(11))
        if effect.categories:
            names = (metrics.elidedText(name, _ELIDED, self.width() * 4 // 9) for name in effect.categories)
            self.ticks("left", list(enumerate(names)))
        elif np.ptp(effect.x):
            write = effect.write or partial(number, digits=10)
            low, high = effect.x[0], effect.x[-1]
            ticks = [(x, write(x)) for x in round_ticks(low, high, 10) if low <= x <= high]
            needed = sum(metrics.horizontalAdvance(f"{text}    ") for _, text in ticks)
            stride = 1 + int(needed / max(0.8 * self.width(), 1))
            self.ticks("bottom", ticks[(stride - 1) // 2 :: stride])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._label_values()
