"""The views that are one table each: what a model writes out, and the examples that it stores."""

from core.presenters.displays import StoredExamples, Written
from core.training.frame import Frame
from gui.base import theme
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.controls import saved_as
from gui.widgets.labels import label
from gui.widgets.layout import Card, row
from gui.widgets.table import Cell, TableView
from gui.widgets.thumbnails import Thumbnails
from gui.widgets.worksheet import SheetView


class WrittenView(View):
    key = "written"
    shows = Written

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.sheet = SheetView()
        saved_as(self.sheet.table, "model.sheet")
        self.card = Card(" ", (self.sheet, 1), spacing=4)
        for copier in self.sheet.copiers:
            copier.setProperty("role", "flat")
            self.card.header.addWidget(copier)
        self.setLayout(row(self.card))
        self._step = -1

    def present(self, frame: Frame, result: Written) -> None:
        self.card.heading.setText(result.heading.upper())
        self.sheet.set(result.sections)
        if result.grows and frame.step != self._step:
            self._step = frame.step
            (self.sheet.table.scrollToTop if result.is_settled else self.sheet.table.scrollToBottom)()


class MemoryView(View):
    key = "memory"
    shows = StoredExamples

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._side = 72 if controller.kind == "photo" else 26  # pixels, of a thumbnail
        self.table, self.notes = (
            TableView("The stored examples", self._side + 4),
            label(role="muted", wrap=True),
        )
        self._thumbnails = Thumbnails(self.table, controller.worker(self))
        saved_as(self.table, "model.memory")
        self.card = Card(" ", (self.table, 1), self.notes)
        self.setLayout(row(self.card))

    def present(self, frame: Frame, result: StoredExamples) -> None:
        self.card.heading.setText(result.heading.upper())
        self.notes.setText(result.note)
        dataset, rows = frame.setup.dataset, frame.setup.example_rows[result.examples]
        items, colours = dataset.items, [self.controller.legend.colour(name) for name in dataset.classes]
        side = theme.pixels(self._side)

        def cell(place: int, column: int) -> Cell | str:
            row, y = int(rows[place]), dataset.labels[rows[place]]
            if column == 2:
                return Cell(items.summary(row), picture=self._thumbnails.of(items, row, side))
            return Cell(dataset.classes[y], colour=colours[y], bold=True) if column else f"{row + 1:,}"

        content = "values" if dataset.kind == "table" else dataset.noun
        self.table.show_cells(("row", dataset.label, content), len(rows), cell, stretch=2)
