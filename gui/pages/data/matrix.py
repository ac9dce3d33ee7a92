"""The feature matrix, exactly as the model reads it."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit, QWidget

from core.base.formatting import counted, number
from core.base.frozen import Array, dense
from core.training.preparation import Sample, Setup
from gui.base import theme
from gui.state.controller import Controller
from gui.widgets.controls import saved_as
from gui.widgets.labels import label, name
from gui.widgets.layout import column, row
from gui.widgets.table import Cell, TableView

_MOST_COLUMNS = 2000


class MatrixPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table, self.notes = TableView("The feature matrix"), label(role="muted", wrap=True)
        saved_as(self.table, "data.features")
        self.search = QLineEdit(placeholderText="Find a feature")
        self.search.setMaximumWidth(theme.pixels(170))
        name(self.search, "Find a feature", "Shows only the features whose name holds this text.")
        self.setLayout(column((self.table, 1), row((self.notes, 1), self.search)))
        self._setup: Setup | None = None
        self._colours: list[QColor] = []
        self.search.textChanged.connect(self._list)
        self._list()

    def set(self, setup: Setup | None, controller: Controller) -> None:
        colours = [controller.legend.colour(own) for own in setup.dataset.classes] if setup else []
        if setup is not self._setup or colours != self._colours:
            self._setup, self._colours = setup, colours
            self._list()

    def _list(self) -> None:
        if not (setup := self._setup):
            self.table.show_rows((), [])
            self.notes.setText("There are no features until there are items to train on.")
            return
        schema, train, wanted = setup.extractor.schema, setup.train, self.search.text().strip().lower()
        matching = [j for j, own in enumerate(schema.names) if wanted in own.lower()]
        if len(matching) > _MOST_COLUMNS and not isinstance(train.x, np.ndarray):
            holders = np.bincount(train.x.indices, minlength=len(schema))
            matching = np.array(matching)[np.argsort(-holders[matching], kind="stable")].tolist()
        features, colours = matching[:_MOST_COLUMNS], self._colours
        zero = Cell("0", 0.0, theme.colour("faint"))

        def locate(i: int) -> tuple[Sample, int]:
            return (train, i) if i < len(train) else (setup.validation, i - len(train))

        @lru_cache(maxsize=100)
        def values(i: int) -> Array:
            """A whole row, since a sparse matrix is slow to give one cell."""
            sample, i = locate(i)
            return dense(sample.x[i : i + 1])[0, features]

        def cell(place: int, j: int) -> Cell | str:
            sample, i = locate(place)
            if j == 0:
                return str(sample.rows[i] + 1)
            if j == 1:
                return Cell(setup.dataset.classes[sample.y[i]], colour=colours[sample.y[i]], bold=True)
            feature = features[j - 2]
            if math.isnan(value := float(values(place)[j - 2])):
                return ""
            if feature in schema.levels:
                return schema.levels[feature][int(value)]
            return Cell(number(value, 4), value) if value else zero

        headers = ("row", setup.dataset.label, *(schema.names[j] for j in features))
        size = len(train) + len(setup.validation)
        self.table.show_cells(headers, size, cell, range(2, len(headers)), stretch=-1)
        notes = [f"{counted(size, 'item')} × {counted(len(schema), 'feature')}, fitted on the training part."]
        if len(setup.validation):
            notes.append("Training comes first, then validation.")
        if len(matching) > len(features):
            notes.append(f"Only {len(features):,} are shown: search for the others.")
        self.notes.setText(" ".join(notes))
