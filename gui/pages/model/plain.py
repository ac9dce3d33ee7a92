"""The views that are one table each: a perceptron's trace, the stored neighbours, the baseline's shares."""

from collections.abc import Callable
from functools import cache, partial

from core.base.formatting import percent
from core.base.worksheet import Worksheet
from core.data.items import Images
from core.models.baseline import Baseline
from core.models.linear.perceptron import Perceptron
from core.models.model import shares
from core.models.neighbours.knn import NearestNeighbours
from core.training.frame import Frame
from core.views.working.trace import trace
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.items import summary, thumbnail
from gui.widgets.labels import label
from gui.widgets.layout import Card, row
from gui.widgets.table import Cell, Table
from gui.widgets.working import SheetView, has_trace


class TraceView(View):
    title, tip = "Trace", "Training up to the playhead, a row per example."
    suits = staticmethod(has_trace)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.sheet = SheetView()
        card = Card("A row per example", (self.sheet, 1), spacing=4)
        for copier in self.sheet.copiers:
            copier.setProperty("role", "flat")
            card.header.addWidget(copier)
        self.setLayout(row(card))
        self._step = -1

    def work(self, frame: Frame) -> Callable[[], Worksheet]:
        assert isinstance(frame.model, Perceptron)
        return partial(trace, frame, frame.model)

    def present(self, frame: Frame, result: Worksheet) -> None:
        self.sheet.set(result)
        if frame.step != self._step:
            self._step = frame.step
            self.sheet.table.scrollToBottom()


class MemoryView(View):
    title, tip = "Memory", "The examples stored so far, which are the whole model."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.table = Table("The stored examples", 30)
        note = label("Nothing is fitted. A tied vote goes to the nearer neighbour.", "muted", wrap=True)
        self.setLayout(row(Card("The stored examples, latest first", (self.table, 1), note)))

    @staticmethod
    def suits(frame: Frame) -> bool:
        return isinstance(frame.model, NearestNeighbours) and len(frame.setup.examples) > 0

    def present(self, frame: Frame, result: None) -> None:
        assert isinstance(frame.model, NearestNeighbours)
        dataset, rows = frame.setup.dataset, frame.setup.example_rows[frame.model.order[: frame.step]][::-1]
        items, colours = dataset.items, [self.controller.legend.colour(name) for name in dataset.classes]
        pictures = (
            cache(lambda row: thumbnail(items[row], 26)) if isinstance(items, Images) else lambda row: None
        )

        def cell(place: int, column: int) -> Cell | str:
            row, y = int(rows[place]), dataset.labels[rows[place]]
            if column == 2:
                return Cell(summary(items, row), picture=pictures(row))
            return Cell(dataset.classes[y], colour=colours[y], bold=True) if column else f"{row + 1:,}"

        content = "values" if dataset.kind == "table" else dataset.noun
        self.table.show_cells(("row", dataset.label, content), len(rows), cell, stretch=2)


class SharesView(View):
    title, tip = "Class shares", "How often each class has been seen, which is all that the baseline knows."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.table, self.notes = Table("Class shares"), label(role="muted", wrap=True)
        self.setLayout(row(Card("Class shares", (self.table, 1), self.notes)))

    @staticmethod
    def suits(frame: Frame) -> bool:
        return isinstance(frame.model, Baseline)

    def present(self, frame: Frame, result: None) -> None:
        assert isinstance(frame.model, Baseline)
        classes, counts = frame.classifier.classes, frame.model.counts
        rows: list[list[Cell | str]] = [
            [
                Cell(name, colour=self.controller.legend.colour(name), bold=True),
                f"{count:,.0f}",
                percent(share),
            ]
            for name, count, share in zip(classes, counts, shares(counts), strict=True)
        ]
        self.table.show_rows(("class", "count", "share"), rows, numeric=(1, 2), stretch=-1)
        self.notes.setText(f"Whatever the item, the baseline answers “{classes[counts.argmax()]}”.")
