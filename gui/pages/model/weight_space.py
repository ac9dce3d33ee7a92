"""The loss over two weights as contours, with the path that training has taken so far."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from core.base.formatting import clipped, number
from core.base.worksheet import fixed
from core.presenters.displays import Landscape
from core.training.frame import Frame
from core.views.parameters.contours import BANDS, Contours, contours
from gui.base import theme
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.controls import saved_as
from gui.widgets.labels import label
from gui.widgets.layout import GAP, Card, row
from gui.widgets.plot import Plot, pen
from gui.widgets.table import TableView

_MOST_DOTS = 150


class WeightSpaceView(View):
    key = "weight-space"
    shows = Landscape

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.plot, self.table = Plot("Weight space"), TableView("The path", 22)
        saved_as(self.table, "model.path")
        self.notes = label(role="muted", wrap=True)
        self.map, self.path = pg.ImageItem(), pg.PlotCurveItem()
        self.dots, self.head = pg.ScatterPlotItem(), pg.ScatterPlotItem()
        for item in (self.map, self.path, self.dots, self.head):
            self.plot.addItem(item)
        cards = (
            (Card("", (self.plot, 1), self.notes), 3),
            (Card("The path, latest first", (self.table, 1)), 2),
        )
        self.setLayout(row(*cards, spacing=GAP))

    def work(self, frame: Frame, make: Callable[[], Landscape]) -> Callable[[], Contours]:
        return lambda: contours(make())

    def present(self, frame: Frame, result: Contours) -> None:
        landscape, (low, high) = result.landscape, result.corners
        paper, ink = (np.array(theme.colour(token).getRgb()) for token in ("card", "accent"))
        depths = np.append(np.linspace(0.5, 0.02, BANDS), 0.6)
        bands = result.bands.copy()
        bands[1:, 1:][(bands[1:, 1:] != bands[:-1, 1:]) | (bands[1:, 1:] != bands[1:, :-1])] = BANDS
        self.map.setImage((paper + depths[:, None] * (ink - paper)).astype(np.uint8)[bands], autoLevels=False)
        self.map.setRect(QRectF(*low, *(high - low)))
        first, second = landscape.path[:, :2].T
        self.path.setData(first, second, pen=pen("text", 1.4))
        self.dots.setData(
            first[:_MOST_DOTS], second[:_MOST_DOTS], size=5, pen=None, brush=theme.colour("text")
        )
        self.head.setData(first[-1:], second[-1:], size=12, pen=pen("text", 2), brush=theme.colour("card"))
        self.plot.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0)
        self.plot.title_axes(*(f"weight of {clipped(name, 30)}" for name in landscape.names[:2]))
        span = f"from {number(result.levels[0])} at the innermost line to {number(result.levels[-1])}"
        self.notes.setText(f"{landscape.note} It runs {span}.")

        order = sorted(range(len(landscape.names)), key=lambda j: landscape.names[j] != "bias")

        def cell(place: int, column: int) -> str:
            figures = (*landscape.path[-1 - place, order], result.losses[-1 - place])
            return fixed(figures[column - 1]) if column else f"{landscape.steps[-1 - place]:,}"

        headers = ("step", *(landscape.names[j] for j in order), "loss")
        self.table.show_cells(headers, len(result.losses), cell, numeric=range(1, len(headers)))
