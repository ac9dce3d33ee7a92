"""A table of named rows and their numbers, which can be searched and sorted."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QLineEdit, QMenu

from core.base.frozen import Array
from gui.base import theme
from gui.widgets.controls import menu_button
from gui.widgets.labels import label, literal, name
from gui.widgets.layout import Card
from gui.widgets.table import TableView


class SortableTable(Card):
    selected = Signal()

    def __init__(self, title: str) -> None:
        self.table, self.notes = TableView(title), label(role="muted", wrap=True)
        super().__init__(title, (self.table, 1), self.notes)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setMaximumWidth(theme.pixels(170))
        name(self.search, f"Search the {title.lower()}", "Shows only the rows whose name holds this text.")
        self.header.addWidget(self.search)
        self.header.addWidget(menu_button("Sort", self._offer_sorts, "Or click a column’s heading.", "flat"))
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.order: Array = np.zeros(0, int)
        self._headers: Sequence[str] = ()
        self._names: Sequence[str] = ()
        self._values: Array = np.zeros((0, 0))
        self._write: Callable[[float, int], str] = lambda value, column: ""
        self._sort: tuple[int, bool] | None = None
        self._place = (0, 0)
        self.search.textChanged.connect(self._arrange)
        self.table.horizontalHeader().sectionClicked.connect(self.sort_by)
        self.table.selectionModel().currentChanged.connect(self._moved)

    def set(
        self, headers: Sequence[str], names: Sequence[str], values: Array, write: Callable[[float, int], str]
    ) -> None:
        """Show a row of `values` for each name. `write(value, column)` formats each number."""
        if list(headers) != list(self._headers):
            self._sort, self._place = None, (0, 0)
        self._headers, self._names, self._values, self._write = headers, names, values, write
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Let an unused search box give way to the title in a narrow card."""
        super().resizeEvent(event)
        self.search.setVisible(self.width() >= theme.pixels(360) or bool(self.search.text()))

    def place(self) -> tuple[int, int] | None:
        """The selected value's row and column in `values`."""
        return self._place if len(self.order) else None

    def select(self, place: tuple[int, int]) -> None:
        """Select the value at this row and column of `values`, and scroll to it."""
        self._place = place
        self._keep_place()
        self.table.scrollTo(self.table.currentIndex())

    def sort_by(self, column: int) -> None:
        """Cycle a column's sort order: names from A or numbers from the largest, then reversed, then none."""
        self._sort = None if self._sort == (column, True) else (column, self._sort == (column, False))
        self._arrange()
        self.table.scrollToTop()

    def _offer_sorts(self, menu: QMenu) -> None:
        for column, title in enumerate(self._headers):
            menu.addAction(literal(f"By {title}"), partial(self.sort_by, column))

    def _arrange(self) -> None:
        names = self._names
        values = self._values
        write = self._write
        wanted = self.search.text().strip().lower()
        order = np.flatnonzero([wanted in own.lower() for own in names]) if wanted else np.arange(len(names))
        header = self.table.horizontalHeader()
        header.setSortIndicatorShown(self._sort is not None)
        if self._sort:
            column, backwards = self._sort
            if column:
                order = order[np.argsort(values[order, column - 1] * (1 if backwards else -1), kind="stable")]
            else:
                order = np.array(sorted(order.tolist(), key=names.__getitem__, reverse=backwards), int)
            rising = bool(column) == backwards
            header.setSortIndicator(
                column, Qt.SortOrder.AscendingOrder if rising else Qt.SortOrder.DescendingOrder
            )
        self.order = order

        def cell(row: int, column: int) -> str:
            return write(values[order[row], column - 1], column - 1) if column else names[order[row]]

        numeric = range(1, len(self._headers))
        self.table.show_cells(self._headers, len(order), cell, numeric, stretch=0 if len(numeric) < 5 else -1)
        self._keep_place()

    def _keep_place(self) -> None:
        """Select the chosen value again after the rows have moved, without scrolling to it."""
        found = np.flatnonzero(self.order == self._place[0])
        index = self.table.cells.index(int(found[0]) if len(found) else 0, self._place[1] + 1)
        if index != self.table.currentIndex():
            self.table.setAutoScroll(False)
            self.table.selectionModel().setCurrentIndex(
                index, QItemSelectionModel.SelectionFlag.ClearAndSelect
            )
            self.table.setAutoScroll(True)
        self._moved()

    def _moved(self) -> None:
        if (index := self.table.currentIndex()).isValid() and index.row() < len(self.order):
            self._place = (int(self.order[index.row()]), max(index.column() - 1, 0))
        self.selected.emit()
