"""Each Gaussian feature's bell curves over its histogram."""

from collections.abc import Callable
from functools import partial

from core.base.formatting import number
from core.training.frame import Frame
from core.views.parameters.bells import Bells, bells, gaussian
from gui.base import theme
from gui.pages.model.listing import Listing
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.layout import GAP, Card, row
from gui.widgets.plot import Plot, pen
from gui.widgets.table import Cell, Table


class BellsView(View):
    title, tip = "Bell curves", "Each number’s bell curve in each class, over the examples counted so far."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.listing, self.plot = Listing("Means"), Plot("Bell curves", y="density")
        self.figures = Table("Each class’s mean and variance", 22)
        self.listing.notes.setText("A variance is divided by n, and a constant feature is left out.")
        right = Card("", (self.plot, 3), (self.figures, 2))
        self.setLayout(row((self.listing, 1), (right, 1), spacing=GAP))
        self._position = 0
        self.listing.selected.connect(self._select)

    @staticmethod
    def suits(frame: Frame) -> bool:
        return gaussian(frame.model) is not None

    def _select(self) -> None:
        if (place := self.listing.place()) and place[0] != self._position:
            self._position = place[0]
            self.changed.emit()

    def work(self, frame: Frame) -> Callable[[], Bells]:
        likelihood = gaussian(frame.model)
        assert likelihood
        return partial(bells, frame, likelihood, min(self._position, len(likelihood.features) - 1))

    def present(self, frame: Frame, result: Bells) -> None:
        likelihood, classes = gaussian(frame.model), frame.classifier.classes
        assert likelihood
        names = frame.classifier.extractor.schema.names
        own = [names[j] for j in likelihood.features.tolist()]
        self.listing.set(("feature", *classes), own, likelihood.means.T, lambda value, _: number(value, 4))
        colours = [self.controller.legend.colour(name) for name in classes]
        self.plot.clear()
        for colour, histogram, curve in zip(colours, result.histograms, result.curves, strict=True):
            wash = theme.faded(colour, 0.22)
            self.plot.plot(result.edges, histogram, stepMode="center", fillLevel=0, brush=wash, pen=None)
            self.plot.plot(result.grid, curve, pen=pen(colour, 2))
        top = max(
            result.histograms.max(), min(result.curves.max(), 3 * result.histograms.max() or float("inf"))
        )
        self.plot.setRange(xRange=(result.grid[0], result.grid[-1]), yRange=(0, 1.05 * top), padding=0)
        self.plot.title_axes(names[result.feature], "density")
        rows: list[list[Cell | str]] = [
            [
                Cell(name, colour=colour, bold=True),
                *(number(value, 5) for value in (mean, variance, variance**0.5)),
            ]
            for name, colour, mean, variance in zip(
                classes, colours, result.means, result.variances, strict=True
            )
        ]
        self.figures.show_rows(("class", "mean", "variance", "deviation"), rows, numeric=(1, 2, 3))
        self.figures.setMaximumHeight(theme.pixels(22 * len(rows) + 30))
