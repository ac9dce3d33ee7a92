"""The Try page for a table: a form for one row, with its verdict and arithmetic."""

from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from core.base.errors import InputError
from core.base.formatting import counted, number
from core.base.frozen import replace
from core.data.items import Column, Table
from core.data.split import Part
from core.models.explanation import Explanation
from core.readers.paste import type_column
from core.training.frame import Frame
from core.views.boundary.plane import open_rows, same_columns, typical_row
from gui.state.controller import Controller
from gui.widgets.arithmetic import ArithmeticCard
from gui.widgets.controls import Choice, button
from gui.widgets.items import summary
from gui.widgets.labels import Elided, label
from gui.widgets.layout import GAP, Card, column, empty, row, scrolling
from gui.widgets.page import Page
from gui.widgets.teach import teach_button
from gui.widgets.verdict import VerdictCard

MOST_FIELDS = 60
MOST_CHOICES = 1000
UNOBSERVED = "unobserved"
_HOW = "Leave a field empty to leave that column unobserved."


class RowPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.fields: dict[str, QLineEdit | Choice] = {}
        self._table: Table | None = None
        self._shown: Table | None = None
        self._faults: dict[str, str] = {}
        self._known: dict[str, list[str]] = {}
        self._sampled, self._random, self._explaining = False, np.random.default_rng(0), self.lane()
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(12)
        self._grid.setVerticalSpacing(6)
        self._search = QLineEdit(placeholderText="Find a column")
        self._search.setAccessibleName("Find a column")
        self._search.textChanged.connect(self._lay_out)
        self._example = button(
            "Example", self._load_example, "Fills the form from a validation or training row."
        )
        clear = button("Clear", partial(self._load, None), "Leaves every column unobserved.")
        clear.setObjectName("clear")
        self.remark, self.problem = label(role="muted", wrap=True), label(role="warning", wrap=True)
        tools = row(
            self._example, clear, self._search, None, teach_button(controller, lambda: self._shown), spacing=5
        )
        form = Card("", tools, (scrolling(column(self._grid, None)), 1), self.problem, self.remark)
        self.verdict = VerdictCard(controller.legend, most_bars=4)
        self.arithmetic = ArithmeticCard(controller)
        self.setLayout(
            row((form, 2), (column(self.verdict, (self.arithmetic, 1), spacing=GAP), 3), spacing=GAP)
        )
        self.follow(controller.choices_changed, controller.probe_changed)

    def refresh(self) -> None:
        dataset, probe, frame = self.controller.dataset, self.controller.probe, self.controller.frame
        if dataset is not None and isinstance(dataset.items, Table) and dataset.items is not self._table:
            self._table, self._shown = dataset.items, None
            self._example.setEnabled(len(dataset) > 0)
            self._lay_out()
            if probe is None and not self._sampled and len(dataset):
                self._load_typical()
                return
        row_ = (
            probe
            if isinstance(probe, Table) and self._table is not None and same_columns(probe, self._table)
            else None
        )
        if row_ is not self._shown:
            self._shown = row_
            self._fill()
        self.problem.setText(" ".join(self._faults.values()))
        self.problem.setVisible(bool(self._faults))
        if frame and row_ is not None and not self._faults and same_columns(row_, frame.setup.dataset.items):
            self._explaining.ask(
                partial(frame.classifier.explain, row_), partial(self._show, frame), patient=True
            )
        else:
            self._explaining.cancel()
            self._show(frame, None)

    def _show(self, frame: Frame | None, explanation: Explanation | None) -> None:
        self.verdict.show_explanation(explanation, "Fill in the form" if frame else "No model yet")
        self.verdict.fit(self.height())
        self.arithmetic.show_explanation(
            explanation, hint="Each column’s part in the verdict will be listed here."
        )
        neighbours = explanation.terms.examples if explanation else None
        self.arithmetic.table.details = None
        if frame and neighbours is not None and len(frame.setup.example_rows):
            rows, items = frame.setup.example_rows[neighbours], frame.setup.dataset.items
            self.arithmetic.table.details = lambda term: summary(items, rows[term])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.verdict.fit(self.height())

    def _lay_out(self) -> None:
        columns = self._table.columns if self._table is not None else ()
        matching = [c for c in columns if self._search.text().casefold() in c.name.casefold()]
        self._search.setVisible(len(columns) > 12 or bool(self._search.text()))
        empty(self._grid)
        self.fields = {}
        for place, each in enumerate(matching[:MOST_FIELDS]):
            self._grid.addWidget(Elided(each.name), place, 0)
            self._grid.addWidget(self._field(each), place, 1)
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnStretch(1, 1)
        if len(matching) > MOST_FIELDS:
            more = f"Search to reach {counted(len(matching) - MOST_FIELDS, 'more column')}."
            self._grid.addWidget(label(more, "muted"), MOST_FIELDS, 0, 1, 2)
        self._fill()

    def _field(self, of: Column) -> QWidget:
        field: QLineEdit | Choice
        if of.categories is None:
            field = QLineEdit(placeholderText=UNOBSERVED)
            field.setAccessibleName(of.name)
            field.textEdited.connect(partial(self._typed, of.name))
        else:
            field = Choice(of.name)
            field.chosen.connect(partial(self._chosen, of.name))
            self._known[of.name] = self._open_values(of)[:MOST_CHOICES]
        self.fields[of.name] = field
        return field

    def _open_values(self, of: Column) -> list[str]:
        """A value that only test rows hold stays sealed with them."""
        categories, split = of.categories or (), self.controller.split
        if of.declared or not split or not split.sizes()[2]:
            return list(categories)
        codes = of.values[split.parts != Part.TEST]
        return [categories[i] for i in np.flatnonzero(np.bincount(codes[~np.isnan(codes)].astype(int)))]

    def _fill(self) -> None:
        self._faults = {}
        self.remark.setText(_HOW)
        for name, field in self.fields.items():
            cell = None if self._shown is None else self._shown[name].cell(0)
            if isinstance(field, QLineEdit):
                field.setText("" if cell is None else f"{cell:.12g}")
            else:
                own = [] if cell is None else [str(cell)]
                offered = dict.fromkeys(self._known[name] + own)
                field.offer([("", f"({UNOBSERVED})"), *((value, value) for value in offered)], cell or "")

    def _typed(self, name: str, text: str) -> None:
        try:
            typed = type_column(name, [text.replace("−", "-")], "number")
        except InputError:
            self._faults[name] = f"“{name}” takes a number, such as {number(-2.5)}."
            self.refresh()
        else:
            self._faults.pop(name, None)
            self._set(typed)

    def _chosen(self, name: str, value: str) -> None:
        self._set(Column(name, np.array([0 if value else np.nan]), (value,) if value else ()))

    def _set(self, changed: Column) -> None:
        assert self._table is not None
        blank = (replace(each, values=np.array([np.nan])) for each in self._table.columns)
        before = blank if self._shown is None else self._shown.columns
        columns = tuple(changed if each.name == changed.name else each for each in before)
        self._shown = Table(columns) if any(each.cell(0) is not None for each in columns) else None
        self.remark.setText(_HOW)
        self.controller.set_probe(self._shown)

    def _load(self, item: Table | None) -> None:
        self._sampled, self._shown = True, item
        self._fill()
        self.controller.set_probe(item)

    def _load_typical(self) -> None:
        """The first input, which also puts the Boundary page's slice through the middle of the data."""
        if self._table is not None and self.controller.split:
            rows = self.controller.split.rows(Part.TRAIN)
            self._load(typical_row(self._table.take(rows[:: 1 + len(rows) // 2000])))
            self.remark.setText("A typical row: the training part’s medians and commonest categories.")

    def _load_example(self) -> None:
        dataset, split = self.controller.dataset, self.controller.split
        if dataset is None or not split or self._table is None:
            return
        held_out = split.rows(Part.VALIDATION)
        if len(rows := held_out if len(held_out) else open_rows(split)):
            chosen = self._random.choice(rows, 1)
            self._load(self._table.take(chosen))
            part = "validation" if len(held_out) else "training"
            self.remark.setText(
                f"A {part} row whose class is “{dataset.classes[dataset.labels[chosen[0]]]}”."
            )
