"""Each column's curve, for a model whose score is their sum."""

from collections.abc import Callable

from core.base.formatting import clipped, number
from core.presenters.displays import ColumnCurves
from core.training.frame import Frame
from core.views.parameters.curves import DrawnCurve, drawn_curve
from gui.base import theme
from gui.pages.model.listing import SortableTable
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.controls import saved_as
from gui.widgets.effect_plot import EffectPlot
from gui.widgets.labels import label
from gui.widgets.layout import GAP, Card, row
from gui.widgets.table import TableView

Drawn = tuple[ColumnCurves, int, int, DrawnCurve]
"""The curves, the chosen feature and class as indices into them, and that curve."""


class CurvesView(View):
    """Shows the chosen column's curve. A single step forward or back chooses the column that it refitted."""

    key = "curves"
    shows = ColumnCurves

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.listing, self.plot = SortableTable("Columns"), EffectPlot("The column’s curve")
        self.listing.search.setMaximumWidth(theme.pixels(96))
        saved_as(self.listing.table, "model.columns")
        self.steps, self.legend = TableView("What each value adds", 22), label(role="muted", wrap=True)
        saved_as(self.steps, "model.steps")
        self._card = Card(" ", (row((self.plot, 4), (self.steps, 3), spacing=GAP), 1), self.legend)
        self.setLayout(row((self.listing, 2), (self._card, 5), spacing=GAP))
        self._place, self._step = (0, 0), -2
        self.listing.selected.connect(self._select)

    def _select(self) -> None:
        if (place := self.listing.place()) and place != self._place:
            self._place = place
            self.changed.emit()

    def work(self, frame: Frame, make: Callable[[], ColumnCurves]) -> Callable[[], Drawn]:
        (chosen, score), probe, stepped = (
            self._place,
            self.controller.probe,
            abs(frame.step - self._step) == 1,
        )

        def draw() -> Drawn:
            own = make()
            place = (
                own.refitted if stepped and own.refitted is not None else min(chosen, len(own.features) - 1)
            )
            whose = min(score, len(own.labels) - 1)
            return own, place, whose, drawn_curve(frame, own, place, whose, probe)

        return draw

    def present(self, frame: Frame, result: Drawn) -> None:
        (curves, place, score, drawn), classes = result, frame.classifier.classes
        names = [frame.classifier.extractor.schema.names[j] for j in curves.features]
        headers = [classes[own] for own in curves.labels] if len(curves.labels) > 1 else ["size"]
        if abs(frame.step - self._step) == 1 and place == curves.refitted:
            self._place = (place, score)
            self.listing.select(self._place)
        self._step = frame.step
        self.listing.set(("column", *headers), names, curves.sizes, lambda value, _: number(value))
        self.listing.notes.setText(curves.note)
        whose = classes[curves.labels[score]]
        self._card.heading.setText(names[place].upper())
        self.plot.show_effect(drawn.effect, self.controller.legend.colour(whose))
        self.plot.title_axes(drawn.axis, f"contribution to z of {clipped(whose, 16)}")
        self.legend.setText(drawn.key)
        self.steps.show_rows(
            ("value", "contribution", "±")[: len(drawn.rows[0])], drawn.rows, numeric=(1, 2), stretch=0
        )
