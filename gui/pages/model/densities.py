"""Each Gaussian feature's fitted density for each class, drawn over its histogram."""

from collections.abc import Callable

from core.base.formatting import number
from core.presenters.displays import Gaussians
from core.training.frame import Frame
from core.views.parameters.densities import Densities, densities
from gui.base import theme
from gui.pages.model.listing import SortableTable
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.controls import saved_as
from gui.widgets.layout import GAP, Card, row
from gui.widgets.plot import Plot, pen
from gui.widgets.table import Cell, TableView


class DensitiesView(View):
    key = "bells"
    shows = Gaussians

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.listing, self.plot = SortableTable("Means"), Plot("Bell curves", y="density")
        saved_as(self.listing.table, "model.means")
        self.figures = TableView("Each class’s mean and variance", 22)
        saved_as(self.figures, "model.variances")
        right = Card("", (self.plot, 3), (self.figures, 2))
        self.setLayout(row((self.listing, 1), (right, 1), spacing=GAP))
        self._place, self.optional_plot = (0, 0), self.plot
        self.listing.selected.connect(self._select)

    def _select(self) -> None:
        if (place := self.listing.place()) and place != self._place:
            self._place = place
            self.changed.emit()

    def work(
        self, frame: Frame, make: Callable[[], Gaussians]
    ) -> Callable[[], tuple[Gaussians, int, Densities]]:
        row, column = self._place

        def draw() -> tuple[Gaussians, int, Densities]:
            own = make()
            position, chosen = min(row, len(own.features) - 1), min(column, len(own.prior) - 1)
            return own, position, densities(own, frame.setup.examples, position, chosen)

        return draw

    def present(self, frame: Frame, result: tuple[Gaussians, int, Densities]) -> None:
        (gaussians, position, drawn), classes = result, frame.classifier.classes
        names = [frame.classifier.extractor.schema.names[j] for j in gaussians.features.tolist()]
        self.listing.set(("feature", *classes), names, gaussians.means.T, lambda value, _: number(value, 4))
        some = f" The selected class and the commonest are drawn, {len(drawn.labels)} in all."
        self.listing.notes.setText(gaussians.note + (some if len(drawn.labels) < len(classes) else ""))
        self.plot.clear()
        rows: list[list[Cell | str]] = []
        for label, histogram, curve in zip(drawn.labels, drawn.histograms, drawn.curves, strict=True):
            colour = self.controller.legend.colour(classes[label])
            wash = theme.faded(colour, 0.22)
            self.plot.plot(drawn.edges, histogram, stepMode="center", fillLevel=0, brush=wash, pen=None)
            self.plot.plot(drawn.grid, curve, pen=pen(colour, 2))
            mean, variance = gaussians.means[label, position], gaussians.variances[label, position]
            figures = (number(value, 5) for value in (mean, variance, variance**0.5))
            rows.append([Cell(classes[label], colour=colour, bold=True), *figures])
        tallest = drawn.histograms.max()
        top = max(tallest, min(drawn.curves.max(), 3 * tallest or float("inf")))
        self.plot.setRange(xRange=(drawn.grid[0], drawn.grid[-1]), yRange=(0, 1.05 * top), padding=0)
        self.plot.title_axes(names[position], "density")
        self.figures.show_rows(
            (
                "class",
                f"mean of {names[position]}" if self.plot.isHidden() else "mean",
                "variance",
                "deviation",
            ),
            rows,
            numeric=(1, 2, 3),
        )
        self.figures.setMaximumHeight(theme.pixels(22 * len(rows) + 30))
