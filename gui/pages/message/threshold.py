"""The decision threshold, and what it costs on validation."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from core.base.formatting import number, percent
from core.evaluation.threshold import Costs
from gui.state.controller import Controller
from gui.widgets.controls import Slider, button
from gui.widgets.labels import Elided, ink, label, name
from gui.widgets.layout import Card, column, row
from gui.widgets.page import Page
from gui.widgets.plot import Plot, pen


class ThresholdView(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._worker, self._gesture = self.worker(), object()
        self._costs: Costs | None = None
        self.plot, self.rule = Plot("The threshold’s cost"), Elided(role="strong")
        self._curves, self._line = [pg.PlotCurveItem(), pg.PlotCurveItem()], pg.InfiniteLine(0, angle=90)
        for item in (self._line, *self._curves):
            self.plot.addItem(item)
        self.lines = [Elided(), Elided()]
        self.slider = Slider()
        self.slider.setObjectName("threshold")
        self.slider.setPageStep(1)
        name(self.slider, "Decision threshold", "How far the positive class must lead to be the verdict.")
        self.slider.valueChanged.connect(self._moved)
        self.slider.sliderReleased.connect(self._end_gesture)
        reset = button("Reset", controller.clear_rule, "Takes away the threshold that you set.", "flat")
        self._empty = label("The cost is counted on the validation part, and this split has none.", "empty")
        self._parts: tuple[QWidget, ...] = (self.plot, self.slider, self.rule, *self.lines)
        card = Card(
            "The threshold’s cost on validation",
            *self.lines,
            (self.plot, 1),
            self.slider,
            self.rule,
            (self._empty, 1),
            spacing=2,
        )
        card.header.addWidget(reset)
        self.setLayout(column(row(card)))
        self._empty.hide()

    def refresh(self) -> None:
        if frame := self.controller.frame:
            self._worker.ask(partial(Costs.of, frame), self._show, patient=True)

    def _show(self, costs: Costs | None) -> None:
        self._empty.setVisible(not costs)
        for part in self._parts:
            part.setVisible(bool(costs))
        if self.slider.isSliderDown() or not costs:  # the stops must not move under the hand
            return
        self._costs, stops = costs, np.arange(len(costs.cutoffs))
        for curve, line, mistakes, own in zip(
            self._curves, self.lines, costs.mistakes, costs.classes, strict=True
        ):
            colour = self.controller.legend.colour(own)
            curve.setData(stops, mistakes, pen=pen(colour, 2))
            ink(line, colour.name())
        self._line.setPen(pen("accent", 1.5))
        even = int(np.searchsorted(costs.cutoffs, 0))
        self.plot.ticks(
            "bottom", [(stop, number(costs.cutoffs[stop])) for stop in stops[even % 4 :: 4].tolist()]
        )
        # The extremes would flatten the part where a choice is made.
        highest = min(costs.mistakes.max(), max(4 * costs.mistakes[:, even].sum(), 10))
        self.plot.setRange(xRange=(0, stops[-1]), yRange=(0, max(highest, 1)), padding=0.03)
        self.slider.blockSignals(True)
        self.slider.setRange(0, int(stops[-1]))
        self.slider.setValue(int(np.abs(costs.cutoffs - costs.in_force).argmin()))
        self.slider.blockSignals(False)
        self._describe(costs, self.slider.value())

    def _describe(self, costs: Costs, stop: int) -> None:
        self._line.setPos(stop)
        for own, line in enumerate(self.lines):
            line.setText(costs.cost(own, stop))
        cutoff, positive = float(costs.cutoffs[stop]), costs.classes[costs.positive]
        if costs.in_odds:
            chance = percent(float(np.clip((1 + np.tanh(cutoff / 2)) / 2, 1e-9, 1 - 1e-9)))
            self.rule.setText(f"Say {positive} above log-odds of {number(cutoff)} (probability {chance})")
        else:
            self.rule.setText(f"Say {positive} above z = {number(cutoff)}")

    def _moved(self, stop: int) -> None:
        if self._costs:
            self._describe(self._costs, stop)
            self.controller.set_cutoff(float(self._costs.cutoffs[stop]), self._gesture)

    def _end_gesture(self) -> None:
        self._gesture = object()
        self.refresh()
