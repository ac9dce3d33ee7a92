"""A form for one row: a field for each number or date, and a list for each category."""

from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from core.base.errors import InputError
from core.base.formatting import counted
from core.data.items import Column, Table
from core.data.split import Part
from core.features.novelty import Expected, novelties
from core.files.lookup import expected_by
from core.readers.paste import type_like
from gui.state.controller import Controller
from gui.widgets.controls import Choice, saved_as
from gui.widgets.date_field import DateField
from gui.widgets.labels import Elided, label
from gui.widgets.layout import empty

MOST_FIELDS = 60
MOST_CHOICES = 1000
UNOBSERVED = "unobserved"


class RowForm(QWidget):
    """A form for entering one table row.

    Its owner places `search` and `problem` outside the scrolling part.
    """

    edited = Signal()

    def __init__(self, controller: Controller, across: int = 1) -> None:
        super().__init__()
        self._controller, self._across = controller, across
        self.fields: dict[str, QLineEdit | Choice] = {}
        self.table = Table(())
        """The table that gives the row its columns. The form has a field for each that the model reads."""
        self.row: Table | None = None
        """The row that the fields hold, or None while all are empty."""
        self.faults: dict[str, str] = {}
        self._laid_out: tuple[str, ...] = ()
        self._known: dict[str, list[str]] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(12)
        self._grid.setVerticalSpacing(6)
        self.search = QLineEdit(placeholderText="Find a column")
        self.search.hide()
        self.search.setAccessibleName("Find a column")
        self.search.textChanged.connect(self._lay_out)
        self.problem = label(role="warning", wrap=True)
        self.problem.hide()

    def offer(self, table: Table) -> None:
        """Lays out empty fields for a dataset's columns."""
        self.table, self.row = table, None
        self._lay_out()

    def follow_recipe(self) -> None:
        """Lays the fields out again if the model now reads other columns."""
        if self._laid_out != self._used_columns():
            self._lay_out()

    def load(self, row: Table | None) -> None:
        """Fill the fields from a row, without emitting `edited`."""
        self.row, self.faults = row, {}
        dataset = self._controller.dataset
        decimal = "." if dataset is None else dataset.conventions.decimal or "."
        for name, field in self.fields.items():
            cell = row[name].cell(0) if row is not None and name in row else None
            if isinstance(field, Choice):
                offered = dict.fromkeys(self._known[name] + ([] if cell is None else [str(cell)]))
                field.offer([("", f"({UNOBSERVED})"), *((value, value) for value in offered)], cell or "")
            elif row is None or cell is None:
                field.setText("")
            else:
                field.setText(self.table[name].type.written(float(row[name].values[0]), decimal, 12))
        self.show_problems()

    def show_problems(self) -> None:
        """Warn of fields that cannot be read, or else of values that the model never met in training."""
        expected, problems = self._expected(), list(self.faults.values())
        if not problems and expected and self.row is not None:
            problems = novelties(self.row, expected)
        self.problem.setText(" ".join(problems[:3]))
        self.problem.setVisible(bool(problems))

    def height_of(self, most_lines: int) -> int:
        """Gives the height of the fields, or of so many lines of them if there are more."""
        lines = min(-(-len(self.fields) // self._across), most_lines)
        tallest = max((field.sizeHint().height() for field in self.fields.values()), default=0)
        return lines * (tallest + self._grid.verticalSpacing())

    def _expected(self) -> Expected | None:
        frame = self._controller.frame
        return expected_by(frame.classifier) if frame else None

    def _used_columns(self) -> tuple[str, ...]:
        dataset = self._controller.dataset
        return () if dataset is None else self._controller.recipe.used_columns(dataset)

    def _lay_out(self) -> None:
        self._laid_out, wanted = self._used_columns(), self.search.text().casefold()
        columns = [self.table[name] for name in self._laid_out if name in self.table]
        matching = [column for column in columns if wanted in column.name.casefold()]
        self.search.setVisible(len(columns) > 12 or bool(wanted))
        empty(self._grid)
        self.fields = {}
        for place, each in enumerate(matching[:MOST_FIELDS]):
            line, side = divmod(place, self._across)
            self._grid.addWidget(Elided(each.name), line, 2 * side)
            self._grid.addWidget(self._field(each), line, 2 * side + 1)
        for j in range(2 * self._across):
            self._grid.setColumnStretch(j, 2 + j % 2 * (self._across > 1))
        if len(matching) > MOST_FIELDS:
            more = f"Search to reach {counted(len(matching) - MOST_FIELDS, 'more column')}."
            self._grid.addWidget(label(more, "muted"), MOST_FIELDS, 0, 1, 2 * self._across)
        self.load(self.row)

    def _field(self, of: Column) -> QWidget:
        field: QLineEdit | Choice
        if of.type.is_ordered:
            field = DateField() if of.type.kind == "date" else QLineEdit()
            field.setPlaceholderText(UNOBSERVED)
            field.setAccessibleName(of.name)
            field.textEdited.connect(partial(self._typed, of.name))
        else:
            field = Choice(of.name)
            saved_as(field, "")  # the probe holds it
            field.chosen.connect(partial(self._chosen, of.name))
            self._known[of.name] = self._open_values(of)[:MOST_CHOICES]
        self.fields[of.name] = field
        return field

    def _open_values(self, of: Column) -> list[str]:
        """The categories to offer for a column, leaving out those that only the sealed test rows hold."""
        categories, split = of.type.categories, self._controller.split
        if of.type.declared or not split or not split.sizes()[2]:
            return list(categories)
        codes = of.values[split.parts != Part.TEST]
        return [categories[i] for i in np.flatnonzero(np.bincount(codes[~np.isnan(codes)].astype(int)))]

    def _typed(self, name: str, text: str) -> None:
        """Parse a field's text as the training data was written, and update the row or show the fault."""
        expected, dataset, own = self._expected(), self._controller.dataset, self.table[name].type
        if not expected or expected.layout.columns.get(name) != own.kind:
            assert dataset is not None
            expected = Expected(dataset.layout)
        try:
            typed = type_like(name, [text.replace("−", "-")], expected)
        except InputError:
            self.faults[name] = f"“{name}” takes a {own.noun}, such as {own.example}."
            self.show_problems()
            self.edited.emit()
        else:
            self.faults.pop(name, None)
            self._set(typed)

    def _chosen(self, name: str, value: str) -> None:
        own = self.table[name].type.with_categories([value] if value else [])
        self._set(Column(name, np.array([0 if value else np.nan]), own))

    def _set(self, changed: Column) -> None:
        before = self.table.blank(1) if self.row is None else self.row
        columns = tuple(changed if each.name == changed.name else each for each in before.columns)
        self.row = Table(columns) if any(each.cell(0) is not None for each in columns) else None
        self.show_problems()
        self.edited.emit()
