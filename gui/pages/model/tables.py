"""The prior and every probability table, and where one selected probability comes from."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg

from core.base.formatting import number, probability
from core.presenters.probability_tables import Estimate, Tables
from core.training.frame import Frame
from gui.base import theme
from gui.pages.model.listing import SortableTable
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.controls import saved_as
from gui.widgets.formula import Formula
from gui.widgets.labels import Elided, ink, label
from gui.widgets.layout import GAP, Card, column, holder, row
from gui.widgets.plot import Plot, pen


class EstimateCard(Card):
    def __init__(self) -> None:
        self.name, self.count = Elided(role="strong"), label(wrap=True)
        self.likeliest, self.smoothed = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self.formula, self.plot = Formula(size=13), Plot("The likelihood curve", "θ")
        self.hint = label(role="empty")
        self.likelihood = holder(column(self.formula, (self.plot, 1), spacing=4))
        parts = (self.name, self.count, (self.likelihood, 1), (self.hint, 1), self.likeliest, self.smoothed)
        super().__init__("", *parts, spacing=4)
        self.curve = self.plot.plot()
        self.marks = [pg.InfiniteLine(), pg.InfiniteLine()]
        for mark in self.marks:
            self.plot.addItem(mark)
        self.plot.ticks("left", [(0, "0"), (1, "peak")])
        self.plot.setYRange(0, 1.05, padding=0)

    def set(self, estimate: Estimate | None) -> None:
        counted = estimate is not None and not estimate.by_hand and estimate.total > 0
        for widget in (self.formula, self.plot, self.likeliest, self.smoothed):
            widget.setVisible(counted)
        self.hint.setVisible(not counted)
        self.name.setText(f"{estimate.name} = {probability(estimate.value, 4)}" if estimate else "")
        self.count.setText("")
        if not estimate:
            self.hint.setText("No row matches the search.")
        elif estimate.by_hand:
            self.hint.setText("Set by hand, so nothing was counted, and there is no likelihood curve.")
        else:
            tally = f"Counted {number(estimate.count, 6)} of {number(estimate.total, 6)}"
            self.count.setText(f"{tally}:  {estimate.fraction}")
            self.hint.setText("Nothing has been counted yet, so every θ is as likely as any other.")
        if estimate and counted:
            self._draw(estimate)

    def _draw(self, estimate: Estimate) -> None:
        theta = np.linspace(*estimate.span(), 300)
        self.formula.set(estimate.likelihood_formula)
        wash = theme.colour("faint", 0.15)
        self.curve.setData(theta, estimate.likelihood(theta), pen=pen("muted", 2), fillLevel=0, brush=wash)
        self.plot.setXRange(theta[0], theta[-1], padding=0.02)
        pens = (pen("text", 1.5, dashed=True), pen("accent", 2))
        for mark, value, own in zip(self.marks, (estimate.most_likely, estimate.value), pens, strict=True):
            mark.setValue(value)
            mark.setPen(own)
        self.marks[1].setVisible(bool(estimate.k))
        share = f"{number(estimate.count, 6)}/{number(estimate.total, 6)}"
        self.likeliest.setText(f"┆ maximum likelihood: {share} = {probability(estimate.most_likely, 4)}")
        smoothed = f"┃ smoothed with k = {number(estimate.k, 6)}: {probability(estimate.value, 4)}"
        self.smoothed.setText(smoothed if estimate.k else "This one is not smoothed.")
        ink(self.likeliest, theme.tokens.text)
        ink(self.smoothed, theme.tokens.accent if estimate.k else theme.tokens.muted)


class ProbabilitiesView(View):
    key = "tables"
    shows = Tables

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.listing, self.estimate = SortableTable("Probabilities"), EstimateCard()
        saved_as(self.listing.table, "model.probabilities")
        self.setLayout(row((self.listing, 3), (self.estimate, 2), spacing=GAP))
        self._tables: Tables | None = None
        self.optional_plot = self.estimate.likelihood
        self.listing.selected.connect(self._select)

    def work(self, frame: Frame, make: Callable[[], Tables]) -> Callable[[], tuple[Tables, list[str]]]:
        return lambda: (own := make(), [event.written("class") for event in own.events])

    def present(self, frame: Frame, result: tuple[Tables, list[str]]) -> None:
        self._tables, names = result
        headers = ("probability", *self._tables.classes)
        self.listing.set(headers, names, self._tables.probabilities, lambda value, _: probability(value, 4))
        self.listing.notes.setText(self._tables.note)

    def _select(self) -> None:
        place = self.listing.place()
        self.estimate.set(self._tables.estimate(*place) if self._tables and place else None)
