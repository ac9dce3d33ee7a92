"""A table's rows or the texts, as a sheet to type and paste into. Its last row is for a new item."""

from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QHeaderView, QInputDialog, QMenu

from core.data import editing, typed
from core.data.dataset import Dataset
from core.data.items import Table, Texts
from core.data.split import Part, Split
from core.frozen import Array
from gui import theme
from gui.controller import Controller
from gui.pages.data.columns import ColumnMenu
from gui.pages.data.panel import ItemsPanel
from gui.widgets.items import summary
from gui.widgets.table import Cell

_LONGEST_LINE = 2000  # characters; a longer text, or one of several lines, is edited in a window


def _swatch(colour: QColor) -> QPixmap:
    swatch = QPixmap(4, theme.pixels(14))
    swatch.fill(colour)
    return swatch


class RowsPanel(ItemsPanel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._draft: dict[int, str] = {}
        """The new item's cells, until it has a class."""
        self._headers: list[str] = []
        self.table.verticalHeader().show()
        self.table.typed.connect(self._type)
        self.table.pasted.connect(self._paste)
        self.table.deleted.connect(self._delete)
        self.table.doubleClicked.connect(self._open)
        if controller.kind == "table":
            self.columns = ColumnMenu(self)
            self.toolbar.addWidget(self.columns.button)

    def selected(self) -> Array:
        rows = self.table.block()[0]
        return self.rows[max(rows.start, 0) : max(rows.stop, 0)]

    def list_items(self, dataset: Dataset, split: Split) -> None:
        if (headers := typed.headers(dataset)) != self._headers:
            self._draft = {
                j: text for j, text in self._draft.items() if j < len(self._headers) - 1 < len(headers)
            }
            self._headers = headers
        rows, draft, last = self.rows, dict(self._draft), len(headers) - 1
        colours, faint = (
            [self.controller.legend.colour(name) for name in dataset.classes],
            theme.colour("faint"),
        )

        def source(i: int, j: int) -> str | None:
            if j > last:
                return None
            text = draft.get(j, "") if i == len(rows) else typed.cell(dataset, rows[i], j)
            return None if text is None or "\n" in text or len(text) > _LONGEST_LINE else text

        def cell(i: int, j: int) -> Cell | str:
            if i == len(rows):
                return Cell(draft.get(j, ""), value="")
            if j > last:
                taught = dataset.taught is not None and dataset.taught[rows[i]]
                return Cell("taught" if taught else Part(split.parts[rows[i]]).name.lower(), colour=faint)
            if (text := typed.cell(dataset, rows[i], j)) is None:
                words = summary(dataset.items, rows[i]) if j == last - 1 else ""
                return Cell(words, colour=theme.colour("muted"), tip="Only this text’s word counts are kept.")
            if j == last:
                return Cell(text, colour=colours[dataset.labels[rows[i]]], bold=True)
            return Cell(" ".join(text[:500].split()), value=text)

        columns = dataset.items.columns if isinstance(dataset.items, Table) else ()
        here = self.table.currentIndex().row(), self.table.currentIndex().column()
        scrolled = self.table.verticalScrollBar().value()
        self.table.cells.source = source
        marks = list(map(_swatch, colours))  # the class is the last column, which may be out of sight
        self.table.cells.row_mark = lambda i: marks[dataset.labels[rows[i]]] if i < len(rows) else None
        self.table.cells.row_title = lambda i: f"{rows[i] + 1:,}" if i < len(rows) else "new"
        self.table.show_cells(
            [*headers, *["part"] * bool(split.sizes()[1] or dataset.taught is not None)],
            len(rows) + 1,
            cell,
            {j for j, column in enumerate(columns) if column.categories is None},
            stretch=last if columns else last - 1,
        )
        counts_only = isinstance(items := dataset.items, Texts) and len(items) > 0 and not any(items.messages)
        for j in range(last - 1 if isinstance(items, Texts) else 0):
            self.table.setColumnHidden(j, counts_only)
        if counts_only:
            self.table.horizontalHeader().setSectionResizeMode(last - 1, QHeaderView.ResizeMode.Stretch)
        if not self.table.currentIndex().isValid():
            self.table.go_to(max(here[0], 0), max(here[1], last - 1 if counts_only else 0))
            self.table.verticalScrollBar().setValue(scrolled)
        how = "Type in the last row, or paste from a spreadsheet. A new item joins once it has a class."
        self.notes.setText(f"{self.count(dataset, split)} {how}" if len(dataset) else how)

    def _type(self, i: int, j: int, text: str) -> None:
        if i < len(self.rows):
            self.change(
                "Edit a cell", partial(typed.written, rows=self.rows[i : i + 1], left=j, block=[[text]])
            )
            return
        draft = self._draft | {j: text}
        cells = [draft.get(column, "") for column in range(len(self._headers))]
        if cells[-1].strip() and any(cells[:-1]):
            self._draft = {}
            if self.change("Add an item", partial(typed.written, rows=self.rows[:0], left=0, block=[cells])):
                return
        self._draft = draft
        self.refresh(anew=True)

    def _paste(self, i: int, j: int, text: str) -> None:
        if (
            i == len(self.rows)
            and not any(mark in text.strip() for mark in "\t\n")
            and j < len(self._headers)
        ):
            self._type(i, j, text.strip())
        else:
            self.change_later("Paste", partial(typed.pasted, rows=self.rows[i:], left=j, text=text))

    def _delete(self) -> None:
        """Whole rows go; otherwise the cells are emptied, but a class stays."""
        (rows, columns), selected = self.table.block(), self.selected()
        if len(self.rows) in rows:
            self._draft = {j: text for j, text in self._draft.items() if j not in columns}
            self.refresh(anew=True)
        if columns.start == 0 and columns.stop >= len(self._headers):
            self.remove()
        elif len(selected) and (width := min(columns.stop, len(self._headers) - 1) - columns.start) > 0:
            block = [[""] * width] * len(selected)
            self.change_later(
                "Empty cells", partial(typed.written, rows=selected, left=columns.start, block=block)
            )

    def offer_more(self, menu: QMenu, rows: Array) -> None:
        place = self.table.block()[0].start
        if self.controller.kind == "text":
            menu.addAction("Edit the text…", partial(self._edit_text, int(rows[0]), len(self._headers) - 2))
        for title, other in (("Move up", place - 1), ("Move down", place + 1)):
            menu.addAction(title, partial(self._move, place, other)).setEnabled(0 <= other < len(self.rows))

    def _move(self, place: int, other: int) -> None:
        column = self.table.currentIndex().column()
        self.change("Move an item", partial(editing.swapped, first=self.rows[place], second=self.rows[other]))
        self.table.go_to(other, column)

    def _open(self, index: QModelIndex) -> None:
        i, j = index.row(), index.column()
        if i < len(self.rows) and j < len(self._headers) and self.table.cells.source(i, j) is None:
            self._edit_text(int(self.rows[i]), j)

    def _edit_text(self, row: int, column: int) -> None:
        dataset = self.controller.dataset
        if dataset is None or (before := typed.cell(dataset, row, column)) is None:
            self.banner.tell("Only this text’s word counts are kept, so there is no text to edit.")
            return
        text, accepted = QInputDialog.getMultiLineText(self, "Edit the text", "Text", before)
        if accepted and text != before:
            self.change(
                "Edit a text", partial(typed.written, rows=np.array([row]), left=column, block=[[text]])
            )
