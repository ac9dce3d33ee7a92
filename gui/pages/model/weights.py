"""A model as weights, and a text model's most telling words."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QHeaderView

from core.base.formatting import number
from core.base.frozen import Array
from core.models.linear.weights import Linear
from core.training.explanation import difference
from core.training.frame import Frame
from core.views.parameters.profile import has_linear_form, has_profile, linear_form, profile
from core.views.working.linear import conventions
from gui.base import theme
from gui.pages.model.bars import Bars
from gui.pages.model.listing import Listing
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.labels import label
from gui.widgets.layout import GAP, Card, row
from gui.widgets.table import Cell, Table

Telling = list[list[tuple[int, float]]]
_Mode = QHeaderView.ResizeMode
_WORDS = 200
_MEASURES = {
    "probability": (
        "odds ratio",
        "The odds ratio is P(word | class) over the other classes’ mean P(word | class).",
    ),
    "weight": ("weight", "Each is the word’s weight for the class, less the other classes’ mean weight."),
    "mean": ("lead", "Each is the word’s mean value in the class, less the other classes’ mean."),
}
_BAYES_AS_WEIGHTS = (
    "Naive Bayes is a linear model here: the log joint is w · f(x). A count’s weight is "
    "log P(word | class), and the bias is log P(class). An on/off feature’s is log P(on) − log P(off), "
    "and its log P(off) joins the bias."
)


class WeightsView(View):
    title, tip = "Weights", "The weight of every feature, by which the score is a dot product."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.listing, self.bars = Listing("Weights"), Bars("The largest weights")
        self.chart = Card("Largest", (self.bars, 1))
        self.setLayout(row((self.listing, 3), (self.chart, 2), spacing=GAP))
        self._shown: tuple[Sequence[str], Sequence[str], Array] = ((), (), np.zeros((0, 0)))
        self.listing.selected.connect(self._draw_bars)

    @staticmethod
    def suits(frame: Frame) -> bool:
        return has_linear_form(frame.model)

    def work(self, frame: Frame) -> Callable[[], Array]:
        return partial(linear_form, frame.model, len(frame.classifier.extractor.schema))

    def present(self, frame: Frame, result: Array) -> None:
        model, classes = frame.model, frame.classifier.classes
        names, weights = ("bias", *frame.classifier.extractor.schema.names), np.roll(result.T, 1, axis=0)
        headers = [f"w of {name}" for name in classes]
        if isinstance(model, Linear) and model.binary:
            headers, weights = ["w"], weights[:, 1:]
        elif len(classes) == 2:
            headers.append(f"{classes[1]} − {classes[0]}")
            weights = np.column_stack([weights, difference(weights[:, 1], weights[:, 0])])
        if not model.settings.get("bias", True):
            names, weights = names[1:], weights[1:]
        self._shown = (classes, names, weights)
        self.listing.set(("feature", *headers), names, weights, lambda value, _: number(round(value, 12), 4))
        self.listing.notes.setText(
            " ".join(conventions(frame, model)) if isinstance(model, Linear) else _BAYES_AS_WEIGHTS
        )

    def _draw_bars(self) -> None:
        """With two classes, the one vector that decides; with more, the selected class's."""
        (classes, names, weights), colour = self._shown, self.controller.legend.colour
        if len(classes) == 2:
            self.chart.heading.setText(f"LARGEST · {classes[1]} against {classes[0]}")
            self.bars.set(names, weights[:, -1], *map(colour, classes))
        elif classes:
            y = min((self.listing.place() or (0, 0))[1], len(classes) - 1)
            self.chart.heading.setText(f"LARGEST · {classes[y]}")
            self.bars.set(names, weights[:, y], theme.colour("faint"), colour(classes[y]))


class WordsView(View):
    title, tip = "Words", "The words that speak most for each class."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.table, self.notes = Table("The most telling words"), label(role="muted", wrap=True)
        self.setLayout(row(Card("The most telling words", (self.table, 1), self.notes)))

    @staticmethod
    def suits(frame: Frame) -> bool:
        return frame.setup.dataset.kind == "text" and has_profile(frame.model)

    def work(self, frame: Frame) -> Callable[[], tuple[str, Telling]]:
        def rank() -> tuple[str, Telling]:
            own = profile(frame)
            return own.kind, [own.telling(y, _WORDS) for y in range(len(own.values))]

        return rank

    def present(self, frame: Frame, result: tuple[str, Telling]) -> None:
        (measure, note), ranked = _MEASURES[result[0]], result[1]
        classes, names = frame.classifier.classes, frame.classifier.extractor.schema.names
        colours = [self.controller.legend.colour(name) for name in classes]

        def cell(rank: int, column: int) -> Cell | str:
            y, part = divmod(column, 2)
            if rank >= len(ranked[y]):
                return ""
            feature, strength = ranked[y][rank]
            if part:
                return Cell(f"{number(strength)}   ", strength)
            return Cell(names[feature], background=theme.faded(colours[y], 0.06 + 0.3 / (1 + rank / 4)))

        headers = [title for name in classes for title in (name, f"{measure}   ")]
        rows = max(map(len, ranked))
        self.table.show_cells(headers, rows, cell, range(1, len(headers), 2), stretch=-1)
        for column in range(len(headers)):
            spread = len(classes) <= 4 and column % 2 == 0
            self.table.horizontalHeader().setSectionResizeMode(
                column, _Mode.Stretch if spread else _Mode.Fixed
            )
        self.notes.setText(note if rows else "No word speaks for any class yet.")
