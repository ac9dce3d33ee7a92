"""A table's rows or the texts, as a sheet to type and paste into. Its last row is for a new item."""

from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QHeaderView, QInputDialog, QMenu

from core.base.frozen import Array
from core.data.dataset import NO_CLASS, Dataset
from core.data.items import Texts
from core.data.split import Part, Split
from core.editing import changes, typed
from core.editing.unlabelled import labelled_rows
from core.models import MODELS
from core.presenters import presenter_class
from gui.base import theme
from gui.pages.data.columns import ColumnMenu
from gui.pages.data.panel import ItemsPanel
from gui.state.controller import Controller
from gui.state.legend import Legend
from gui.widgets.editable import copied_cells
from gui.widgets.labels import label
from gui.widgets.table import Cell

_LONGEST_LINE = 2000  # characters; a longer text, or one of several lines, is edited in a window
_HOW = "Type in the last row, or paste from a spreadsheet. An item joins once it has a class, or ? for none."
_LABELLING = "Type a class beside an unlabelled item, and it joins the training part."


class ItemCells:
    """Supplies the cells of the items table: the listed rows, and then the draft of a new item."""

    def __init__(
        self, dataset: Dataset, split: Split, rows: Array, draft: dict[int, str], legend: Legend
    ) -> None:
        self._dataset, self._split, self._rows, self._draft = dataset, split, rows, dict(draft)
        self._colours = [legend.colour(name) for name in dataset.classes]
        self._marks = list(map(legend.swatch, dataset.classes))
        self._labelled = labelled_rows(dataset)
        self.headers = typed.headers(dataset)
        self.label_column = len(self.headers) - 1
        if any(split.sizes()[1:]) or dataset.taught is not None or NO_CLASS in dataset.classes:
            self.headers.append("part")
        self.body_column = len(typed.text_fields(dataset.items)) - 1
        columns = enumerate(dataset.items.table.columns, self.body_column + 1)
        self.numeric = {j for j, column in columns if column.type.kind == "number"}

    def title(self, i: int) -> str:
        """A row's header: its number among the labelled items, "?" if unlabelled, or "new" for the draft."""
        if i == len(self._rows):
            return "new"
        if self._dataset.classes == (NO_CLASS,):
            return f"{i + 1:,}"
        return f"{row + 1:,}" if (row := self._labelled[self._rows[i]]) >= 0 else "?"

    def missing_numbers(self) -> str:
        """A warning that names the listed, labelled rows in which a number is missing, or "" if none is."""
        missing = np.zeros(len(self._rows), bool)
        for column in self._dataset.items.table.columns:
            if column.type.kind == "number":
                missing |= np.isnan(column.values[self._rows])
        places = np.flatnonzero(missing & (self._labelled[self._rows] >= 0)).tolist()
        if not places:
            return ""
        rows = ", ".join(map(self.title, places[:5])) + (
            f" and {len(places) - 5:,} more" if places[5:] else ""
        )
        return (
            f"A number is missing in {'rows' if places[1:] else 'row'} {rows}. "
            "A model that needs one, such as the perceptron, takes the column’s mean."
        )

    def mark(self, i: int) -> QPixmap | None:
        """A swatch of the row's class colour for its header, since the class column may be out of sight."""
        return self._marks[int(self._dataset.labels[self._rows[i]])] if i < len(self._rows) else None

    def source(self, i: int, j: int) -> str | None:
        if j > self.label_column:
            return None
        text = self._draft.get(j, "") if i == len(self._rows) else typed.cell(self._dataset, self._rows[i], j)
        return None if text is None or "\n" in text or len(text) > _LONGEST_LINE else text

    def cell(self, i: int, j: int) -> Cell:
        if i == len(self._rows):
            return Cell(self._draft.get(j, ""), value="")
        dataset, row = self._dataset, int(self._rows[i])
        if j > self.label_column:
            taught = dataset.taught is not None and dataset.taught[row]
            part = Part(self._split.parts[row]).name.lower() if self._labelled[row] >= 0 else "unlabelled"
            return Cell("taught" if taught else part, colour=theme.colour("faint"))
        if (text := typed.cell(dataset, row, j)) is None:
            words = dataset.items.summary(row) if j == self.body_column else ""
            return Cell(words, colour=theme.colour("muted"), tip="Only this text’s word counts are kept.")
        if j == self.label_column:
            return Cell(text, colour=self._colours[dataset.labels[row]], bold=True)
        if j in self.numeric and not text.isdecimal():
            return Cell(typed.cell(dataset, row, j, digits=8) or "", value=text)
        return Cell(" ".join(text[:500].split()), value=text)


class RowsPanel(ItemsPanel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._headers: list[str] = []
        self.table.verticalHeader().show()
        self.table.typed.connect(self._type)
        self.table.pasted.connect(self._paste)
        self.table.deleted.connect(self._delete)
        self.table.doubleClicked.connect(self._open)
        self.columns = ColumnMenu(self)
        self.toolbar.addWidget(self.columns.button)
        self.gaps = label(role="warning", wrap=True)
        self.gaps.hide()
        if layout := self.layout():
            layout.addWidget(self.gaps)

    def selected(self) -> Array:
        rows = self.table.block()[0]
        return self.rows[max(rows.start, 0) : max(rows.stop, 0)]

    def list_items(self, dataset: Dataset, split: Split) -> None:
        headers, draft = typed.headers(dataset), self.controller.new_row
        if self._headers and headers != self._headers:
            draft = {j: text for j, text in draft.items() if j < len(self._headers) - 1 < len(headers)}
            self.controller.set_new_row(draft)
        self._headers = headers
        sheet, table = ItemCells(dataset, split, self.rows, draft, self.controller.legend), self.table
        here = table.currentIndex().row(), table.currentIndex().column()
        scrolled, texts = table.verticalScrollBar().value(), dataset.kind == "text"
        table.cells.source, table.cells.data_width = sheet.source, len(headers)
        table.cells.row_title = sheet.title
        table.cells.row_mark = sheet.mark
        roomy = 64 if self.controller.is_homework else 110  # homework has its answer beside the table
        table.least_width = roomy if len(headers) <= 4 and not texts else 0
        self.columns.button.setVisible(bool(dataset.items.table.columns))
        widest = sheet.body_column if texts else sheet.label_column
        table.show_cells(sheet.headers, len(self.rows) + 1, sheet.cell, sheet.numeric, widest)
        first = self._arrange_texts(dataset.items, sheet) if isinstance(dataset.items, Texts) else 0
        if not table.currentIndex().isValid():
            table.go_to(max(here[0], 0), max(here[1], first))
            table.verticalScrollBar().setValue(scrolled)
        recipe = self.controller.recipe
        how = _LABELLING if NO_CLASS in dataset.classes else _HOW
        notes = [self.count(dataset, split), how] if len(dataset) else [how]
        if recipe.textbook and (other := changes.stand_in_class(dataset)):
            notes.append(f"With one class so far, “{other}” stands in for the other.")
        if dataset.classes == (NO_CLASS,) and sheet.numeric:
            notes.append("With no classes, the Boundary page runs k-means.")
        if len(dataset) and sheet.numeric and recipe.textbook:
            notes.append(presenter_class(MODELS[recipe.model]).number_note)
        self.notes.setText(" ".join(filter(None, notes)))
        self.gaps.setText(sheet.missing_numbers() if recipe.textbook else "")
        self.gaps.setVisible(bool(self.gaps.text()))

    def _arrange_texts(self, texts: Texts, sheet: ItemCells) -> int:
        """Hides the sender and the subject where only counts are kept, and gives the first column shown."""
        body, modes = sheet.body_column, QHeaderView.ResizeMode
        first = body if len(texts) and not any(texts.messages) else 0
        for j in range(len(sheet.headers)):
            self.table.setColumnHidden(j, j < first)
            mode = modes.Stretch if first and j == body else modes.Interactive
            self.table.horizontalHeader().setSectionResizeMode(j, mode)
        return first

    def _type(self, i: int, j: int, text: str) -> None:
        if i < len(self.rows):
            self.change(
                "Edit a cell", partial(typed.written, rows=self.rows[i : i + 1], left=j, block=[[text]])
            )
            return
        draft = self.controller.new_row | {j: text}
        cells = [draft.get(column, "") for column in range(len(self._headers))]
        if cells[-1].strip():
            self.controller.set_new_row({})
            if self.change("Add an item", partial(typed.written, rows=self.rows[:0], left=0, block=[cells])):
                return
        self.controller.set_new_row(draft)
        self.refresh(anew=True)

    def _paste(self, i: int, j: int, text: str) -> None:
        # An empty sheet takes its columns from the text.
        own = copied_cells() if self.controller.split and len(self.sheet()[0]) else []
        if len(own) > 1 and len(own[0]) > 1 and not any(own[-1]):  # the row for a new item was copied too
            own = own[:-1]
        lone = sum(map(len, own)) == 1 if own else not any(mark in text.strip() for mark in "\t\n")
        if lone and i == len(self.rows) and j < len(self._headers):
            self._type(i, j, own[0][0] if own else text.strip())
        elif own:
            self.change_later("Paste", partial(typed.written, rows=self.rows[i:], left=j, block=own))
        else:
            self.change_later("Paste", partial(typed.pasted, rows=self.rows[i:], left=j, text=text))

    def _delete(self) -> None:
        """Remove the selected items if whole rows are selected, or else empty the cells except the class."""
        (rows, columns), selected = self.table.block(), self.selected()
        if len(self.rows) in rows:
            self.controller.set_new_row(
                {j: text for j, text in self.controller.new_row.items() if j not in columns}
            )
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
            body = len(typed.text_fields(self.sheet()[0].items)) - 1
            menu.addAction("Edit the text…", partial(self._edit_text, int(rows[0]), body))
        for title, other in (("Move up", place - 1), ("Move down", place + 1)):
            menu.addAction(title, partial(self._move, place, other)).setEnabled(0 <= other < len(self.rows))

    def _move(self, place: int, other: int) -> None:
        column = self.table.currentIndex().column()
        self.change("Move an item", partial(changes.swapped, first=self.rows[place], second=self.rows[other]))
        self.table.go_to(other, column)

    def _open(self, index: QModelIndex) -> None:
        i, j = index.row(), index.column()
        if i < len(self.rows) and j < len(self._headers) and self.table.cells.source(i, j) is None:
            self._edit_text(int(self.rows[i]), j)

    def _edit_text(self, row: int, column: int) -> None:
        if (before := typed.cell(self.sheet()[0], row, column)) is None:
            self.banner.tell("Only this text’s word counts are kept, so there is no text to edit.")
            return
        text, accepted = QInputDialog.getMultiLineText(self, "Edit the text", "Text", before)
        if accepted and text != before:
            self.change(
                "Edit a text", partial(typed.written, rows=np.array([row]), left=column, block=[[text]])
            )
