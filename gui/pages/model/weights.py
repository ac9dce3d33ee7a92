"""The views of a model's weights, and of a text model's most telling words."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QWidget

from core.base.formatting import number
from core.base.frozen import Array
from core.presenters.displays import Profile, Weights
from core.training.frame import Frame
from gui.base import theme
from gui.pages.model.listing import SortableTable
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.controls import saved_as
from gui.widgets.labels import label
from gui.widgets.layout import GAP, Card, row
from gui.widgets.painting import RIGHT, elided
from gui.widgets.saving import saves_as_picture
from gui.widgets.table import Cell, TableView

_MOST = 40
Telling = list[list[tuple[int, float]]]
_Mode = QHeaderView.ResizeMode
_WORDS = 200
_MEASURES = {
    "probability": (
        "odds ratio",
        "The odds ratio is P(word | class) over the other classes’ mean P(word | class). Words are ranked by "
        "its logarithm times √P(word | class), so that rare ones do not crowd out common ones.",
    ),
    "weight": ("weight", "Each is the word’s weight for the class, less the other classes’ mean weight."),
    "mean": ("lead", "Each is the word’s mean value in the class, less the other classes’ mean."),
}


class WeightBars(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.bars: list[tuple[str, float]] = []
        self._colours = (QColor(), QColor())
        self.setAccessibleName(title)
        saves_as_picture(self, title)

    def set(self, names: Sequence[str], values: Array, below: QColor, above: QColor) -> None:
        """Show the largest values as bars.

        Up to eight keep their order, so that they stay put in training.
        """
        order = np.arange(len(values)) if len(values) <= 8 else np.argsort(-np.abs(values), kind="stable")
        self.bars = [(names[j], float(values[j])) for j in order[:_MOST].tolist()]
        self._colours = (below, above)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        height = min(max(self.height() // max(len(self.bars), 1), theme.pixels(20)), theme.pixels(30))
        if not (bars := self.bars[: self.height() // height]):
            return
        values = np.array([value for _, value in bars])
        longest = float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1.0
        lengths = np.clip(values / longest, -1, 1)
        metrics, figures = self.fontMetrics(), theme.pixels(64)
        named = min(max(metrics.horizontalAdvance(name) for name, _ in bars) + 2, self.width() // 2)
        low, high = min(lengths.min(), 0), max(lengths.max(), 0)
        unit = (self.width() - named - figures - 12) / ((high - low) or 1)
        zero = named + 12 - low * unit
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("border"))
            painter.drawLine(QLineF(zero, 0, zero, height * len(bars)))
            for place, ((name, value), length) in enumerate(zip(bars, lengths, strict=True)):
                top = place * height
                painter.setPen(theme.colour("text"))
                short = elided(metrics, name, named)
                painter.drawText(QRectF(0, top, named, height), RIGHT, short)
                painter.drawText(QRectF(0, top, self.width(), height), RIGHT, number(round(value, 12)))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(self._colours[value > 0])
                bar = QRectF(zero, top + height * 0.25, length * unit, height * 0.5)
                painter.drawRoundedRect(bar.normalized(), 3, 3)


class WeightsView(View):
    key = "weights"
    shows = Weights

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.listing, self.bars = SortableTable("Weights"), WeightBars("The largest weights")
        saved_as(self.listing.table, "model.weights")
        self.chart = Card("Largest", (self.bars, 1))
        self.setLayout(row((self.listing, 3), (self.chart, 2), spacing=GAP))
        self._shown: tuple[Sequence[str], Weights] | None = None
        self.listing.selected.connect(self._draw_bars)

    def work(self, frame: Frame, make: Callable[[], Weights]) -> Callable[[], Weights]:
        def of_named_features() -> Weights:
            weights, meaning = make(), frame.classifier.extractor.meaning
            if not meaning:
                return weights
            named = slice(-meaning.width)  # a recipe lists the meaning last
            note = f"The {meaning.width} weights on the meaning are not listed, since none stands for a word."
            return weights._replace(
                names=weights.names[named], values=weights.values[named], note=f"{weights.note} {note}"
            )

        return of_named_features

    def present(self, frame: Frame, result: Weights) -> None:
        self._shown = frame.classifier.classes, result
        headers = ("feature", *result.headers)
        self.listing.set(headers, result.names, result.values, lambda value, _: number(round(value, 12), 4))
        self.listing.notes.setText(result.note)

    def _draw_bars(self) -> None:
        """Chart the weights that decide between two classes or, if there are none, the selected class's."""
        if not self._shown:
            return
        (classes, weights), colour = self._shown, self.controller.legend.colour
        last = len(weights.sides) - 1
        column = min((self.listing.place() or (0, 0))[1], last) if weights.sides[last][0] is None else last
        against, favoured = weights.sides[column]
        title = classes[favoured] + ("" if against is None else f" against {classes[against]}")
        self.chart.heading.setText(f"LARGEST · {title}")
        negative = theme.colour("faint") if against is None else colour(classes[against])
        self.bars.set(weights.names, weights.values[:, column], negative, colour(classes[favoured]))


class WordsView(View):
    key = "words"
    shows = Profile
    title, tip = "Words", "The words that speak most for each class."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.table, self.notes = TableView("The most telling words"), label(role="muted", wrap=True)
        saved_as(self.table, "model.words")
        self.setLayout(row(Card("The most telling words", (self.table, 1), self.notes)))

    @staticmethod
    def suits(frame: Frame) -> bool:
        return frame.setup.dataset.kind == "text"

    def work(self, frame: Frame, make: Callable[[], Profile]) -> Callable[[], tuple[str, Telling]]:
        def rank() -> tuple[str, Telling]:
            own, extractor = make(), frame.classifier.extractor
            # A telling word brings a dozen telling letter runs, which would crowd out the other words.
            is_run = np.array([group.name == "spelling" for group in extractor.groups])[extractor.owners]
            among = (~is_run[extractor.origins] | is_run.all()) & ~extractor.of_meaning
            return own.kind, [own.telling(y, _WORDS, among) for y in range(len(own.values))]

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
        if frame.classifier.extractor.meaning:
            note += " Its share of the meaning depends on its context, and is not counted here. Try shows it."
        self.notes.setText(note if rows else "No word speaks for any class yet.")
