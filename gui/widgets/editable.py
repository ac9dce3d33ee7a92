"""A table to type and paste into, as in a spreadsheet."""

import json
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QItemSelectionModel, QMimeData, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QPixmap
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QApplication, QTableView, QWidget

from core.files.spreadsheet import csv_text
from gui.base import theme
from gui.state.workers import Worker
from gui.widgets.table import CellModel, Index, Role, TableView

Hint = QAbstractItemDelegate.EndEditHint
Trigger = QAbstractItemView.EditTrigger
_CELLS = "application/x-perceptory-cells"


class TypedCells(CellModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.source: Callable[[int, int], str | None] = lambda row, column: None
        """Returns a cell's text for editing, given its row and column, or None if it is read-only."""
        self.row_title: Callable[[int], str] = lambda row: str(row + 1)
        self.row_mark: Callable[[int], QPixmap | None] = lambda row: None
        self.typed: tuple[int, int, str] | None = None

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = index.isValid() and self.source(index.row(), index.column()) is not None
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag.NoItemFlags)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.EditRole:
            return self.source(index.row(), index.column())
        return _spaced(super().data(index, role), role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.source(index.row(), index.column()):
            self.typed = (index.row(), index.column(), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical and section < self.rows:
            if role == Role.DisplayRole:
                return self.row_title(section)
            return self.row_mark(section) if role == Role.DecorationRole else None
        return _spaced(super().headerData(section, orientation, role), role)


def _spaced(value: Any, role: int) -> Any:
    """Pad a cell's displayed text with spaces. A style sheet's padding would drop the cells' tints."""
    return f" {value} " if role == Role.DisplayRole and value else value


def _to_clipboard(copied: tuple[str, bytes]) -> None:
    content = QMimeData()
    content.setText(copied[0])
    content.setData(_CELLS, copied[1])
    QApplication.clipboard().setMimeData(content)


def copied_cells() -> list[list[str]]:
    """The cells on the clipboard if one of Perceptory's tables copied them, or else an empty list."""
    content = QApplication.clipboard().mimeData()
    return json.loads(bytes(content.data(_CELLS).data())) if content and content.hasFormat(_CELLS) else []


class EditableTable(TableView):
    """A table that reports typing, pasting and deleting as signals, and leaves the change to its owner."""

    typed = Signal(int, int, str)
    pasted = Signal(int, int, str)
    """Carries the row and column at which to paste, and the clipboard's text."""
    deleted = Signal()
    cells: TypedCells

    def __init__(self, title: str, row_height: int = 26) -> None:
        super().__init__(title, row_height, TypedCells)
        self.least_width = 0
        """The minimum width of a column, so that there is room to type."""
        self._worker = Worker(self)
        self.setShowGrid(True)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        self.setEditTriggers(Trigger.DoubleClicked | Trigger.EditKeyPressed | Trigger.AnyKeyPressed)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # To paint itself, a header would ask about every cell of a selected column.
            header.setSelectionModel(QItemSelectionModel(self.cells, self))
        self._typing = False
        """Whether the user has just typed in a cell. Only then does Tab move between cells."""

    def block(self) -> tuple[range, range]:
        """The selected rows and columns, or else the current cell's."""
        spans = list(self.selectionModel().selection())  # type: ignore[call-overload]
        if not spans:
            here = self.currentIndex()
            size = int(here.isValid())
            return range(here.row(), here.row() + size), range(here.column(), here.column() + size)
        rows = range(min(s.top() for s in spans), max(s.bottom() for s in spans) + 1)
        return rows, range(min(s.left() for s in spans), max(s.right() for s in spans) + 1)

    def go_to(self, row: int, column: int) -> None:
        index = self.cells.index(min(row, self.cells.rows - 1), min(column, len(self.cells.headers) - 1))
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def paste(self) -> None:
        rows, columns = self.block()
        if text := QApplication.clipboard().text():
            self.pasted.emit(max(rows.start, 0), max(columns.start, 0), text)

    def copy(self) -> None:
        """Copy the selected cells as tab-separated text, and as exact cells for Perceptory's own tables."""
        rows, columns = self.block()
        columns = range(columns.start, min(columns.stop, self.cells.data_width)) or columns
        source, shown = self.cells.source, self.cells.cell

        def text(i: int, j: int) -> str:
            if (typed := source(i, j)) is not None:
                return typed
            cell = shown(i, j)
            return cell if isinstance(cell, str) else cell.value if isinstance(cell.value, str) else cell.text

        def write() -> tuple[str, bytes]:
            block = [[text(i, j) for j in columns] for i in rows]
            return csv_text(block, "\t"), json.dumps(block).encode()

        self._worker.ask(write, _to_clipboard)

    def finish_typing(self) -> None:
        """Commit the cell that is being edited, and stay on it."""
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, Hint.NoHint)

    def commitData(self, editor: QWidget) -> None:
        # Qt acts on Enter a turn late. A click may have closed the editor, and so hidden it, meanwhile.
        if not editor.isHidden():
            super().commitData(editor)

    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        """Close the editor, report what was typed, and move on. Reported sooner, it could reset the model."""
        if editor.isHidden():
            return
        row, column = self.currentIndex().row(), self.currentIndex().column()
        at_foot = row == self.cells.rows - 1
        super().closeEditor(editor, Hint.NoHint)
        typed, self.cells.typed = self.cells.typed, None
        if typed:
            self.typed.emit(*typed)
        self._typing = hint != Hint.RevertModelCache
        if hint == Hint.SubmitModelCache and not at_foot:
            self.go_to(row + 1, column)
        elif hint in (Hint.EditNextItem, Hint.EditPreviousItem, Hint.SubmitModelCache):
            self._advance(row, column, -1 if hint == Hint.EditPreviousItem else 1)

    def _advance(self, row: int, column: int, step: int) -> bool:
        """Move to the next (or previous) editable cell in reading order. Return whether there was one."""
        width = len(self.cells.headers)
        start = row * width + column
        for place in range(
            start + step, min(max(start + step * (2 * width + 1), -1), self.cells.rows * width), step
        ):
            if self.cells.source(*divmod(place, width)) is not None:
                self.go_to(*divmod(place, width))
                return True
        self.go_to(row, column)
        return False

    def focusNextPrevChild(self, forwards: bool) -> bool:
        here = self.currentIndex()
        if (
            self._typing
            and self.hasFocus()
            and self._advance(here.row(), here.column(), 1 if forwards else -1)
        ):
            return True
        return super().focusNextPrevChild(forwards)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._typing = False
        super().focusOutEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editing = self.state() == QAbstractItemView.State.EditingState
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and not editing:
            self.deleted.emit()
        else:
            self._typing &= event.key() != Qt.Key.Key_Escape
            super().keyPressEvent(event)

    def needed_width(self, column: int) -> int:
        return max(super().needed_width(column) + 4, theme.pixels(self.least_width))
