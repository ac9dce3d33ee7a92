"""Each column's curve, for a model whose score is their sum."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg

from core.base.formatting import clipped, number
from core.base.worksheet import fixed
from core.presenters.displays import ColumnCurve, ColumnCurves
from core.training.frame import Frame
from gui.base import theme
from gui.pages.model.listing import Listing
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.controls import saved_as
from gui.widgets.layout import GAP, Card, row
from gui.widgets.plot import Plot, pen
from gui.widgets.table import Table

_NAMED_BARS = 8


class CurvesView(View):
    key = "curves"
    shows = ColumnCurves

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.listing, self.plot = Listing("Columns"), Plot("The column’s curve")
        saved_as(self.listing.table, "model.columns")
        self.steps = Table("What each value adds", 22)
        saved_as(self.steps, "model.steps")
        self._card = Card(" ", row((self.plot, 3), (self.steps, 2), spacing=GAP))
        self.setLayout(row((self.listing, 1), (self._card, 2), spacing=GAP))
        self._place = (0, 0)
        self.listing.selected.connect(self._select)

    def _select(self) -> None:
        if (place := self.listing.place()) and place != self._place:
            self._place = place
            self.changed.emit()

    def work(
        self, frame: Frame, make: Callable[[], ColumnCurves]
    ) -> Callable[[], tuple[ColumnCurves, int, int, ColumnCurve]]:
        place, column = self._place

        def draw() -> tuple[ColumnCurves, int, int, ColumnCurve]:
            own = make()
            feature, label = min(place, len(own.features) - 1), min(column, len(own.labels) - 1)
            return own, feature, label, own.curve(feature, label)

        return draw

    def present(self, frame: Frame, result: tuple[ColumnCurves, int, int, ColumnCurve]) -> None:
        (curves, feature, label, curve), classes = result, frame.classifier.classes
        names = [frame.classifier.extractor.schema.names[j] for j in curves.features]
        headers = [classes[own] for own in curves.labels] if len(curves.labels) > 1 else ["range"]
        self.listing.set(("column", *headers), names, curves.ranges, lambda value, _: number(value))
        self.listing.notes.setText(f"A number is the height of a curve. {curves.note}")
        whose = classes[curves.labels[label]]
        self._card.heading.setText(names[feature].upper())
        self._draw(curve, whose)
        self.plot.title_axes(names[feature], f"adds to z of {clipped(whose, 16)}")
        rows = zip((*curve.stretches, "missing"), map(fixed, (*curve.adds, curve.missing)), strict=True)
        self.steps.show_rows(("value", "adds"), list(rows), numeric=(1,), stretch=0)

    def _draw(self, curve: ColumnCurve, whose: str) -> None:
        colour, edges, adds = self.controller.legend.colour(whose), curve.edges, curve.adds
        self.plot.clear()
        if len(edges):
            margin = np.ptp(edges) / 6 or abs(edges[0]) / 2 or 1
            edges = np.array([edges[0] - margin, *edges, edges[-1] + margin])
            wash = theme.faded(colour, 0.18)
            self.plot.plot(edges, adds, stepMode="center", fillLevel=0, brush=wash, pen=None)
            self.plot.plot(edges.repeat(2)[1:-1], adds.repeat(2), pen=pen(colour, 2))
            self.plot.ticks("bottom", None)
        else:
            edges = np.array([-0.5, len(adds) - 0.5])
            self.plot.addItem(
                pg.BarGraphItem(x=np.arange(len(adds)), height=adds, width=0.7, brush=colour, pen=None)
            )
            named = curve.stretches if len(adds) <= _NAMED_BARS else ()
            self.plot.ticks("bottom", [(at, clipped(name, 48 // len(adds))) for at, name in enumerate(named)])
        low, high = min(adds.min(), 0), max(adds.max(), 0)
        spare = (high - low) / 12 or 1
        self.plot.setRange(xRange=(edges[0], edges[-1]), yRange=(low - spare, high + spare), padding=0)
