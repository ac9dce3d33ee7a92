"""A table that asks only for the cells in sight, so that a million rows cost nothing."""

import sys
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from core.base.bidi import isolated
from gui.base import theme
from gui.widgets.labels import tooltip
from gui.widgets.saving import Rows, saves_as_csv

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
Align = Qt.AlignmentFlag
ROOT = QModelIndex()
_WIDEST = 420  # pixels, of a column that does not stretch
_SAMPLED_ROWS, _SIZED_COLUMNS = 30, 60


class Cell(NamedTuple):
    text: str
    value: object = None
    """The value to write to CSV, where that differs from the text."""
    colour: QColor | None = None
    tip: str = ""
    bold: bool = False
    background: QColor | None = None
    picture: QPixmap | Callable[[], QPixmap | None] | None = None
    """A picture, or a function that gives it, which is called only for a cell in sight."""


CellAt = Callable[[int, int], Cell | str]


class CellModel(QAbstractTableModel):
    def __init__(self, parent: QAbstractItemView) -> None:
        super().__init__(parent)
        self.headers: Sequence[str] = ()
        self.header_tips: Sequence[str] = ()
        self.rows = 0
        self.cell: CellAt = lambda row, column: ""
        self.numeric: Collection[int] = ()
        self.data_width = sys.maxsize
        """The number of data columns. Any after them are remarks, which are left out of a copy."""

    def at(self, row: int, column: int) -> Cell:
        found = self.cell(row, column)
        return Cell(found) if isinstance(found, str) else found

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.headers):
            return str(section + 1) if role == Role.DisplayRole else None
        if role == Role.ToolTipRole:
            return tooltip((self.header_tips or self.headers)[section])
        if role == Role.TextAlignmentRole:
            return self.alignment(section)
        return isolated(self.headers[section]) if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return self.alignment(index.column())
        read = _BY_ROLE.get(role)
        return read(self.at(index.row(), index.column())) if read and index.isValid() else None

    def alignment(self, column: int) -> Align:
        return Align.AlignVCenter | (Align.AlignRight if column in self.numeric else Align.AlignLeft)


_BY_ROLE: dict[int, Callable[[Cell], Any]] = {
    Role.DisplayRole: lambda cell: isolated(cell.text[:500]),
    Role.ToolTipRole: lambda cell: tooltip(cell.tip or (cell.text[:500] if len(cell.text) > 16 else "")),
    Role.ForegroundRole: lambda cell: cell.colour,
    Role.BackgroundRole: lambda cell: cell.background,
    Role.DecorationRole: lambda cell: cell.picture() if callable(cell.picture) else cell.picture,
    Role.FontRole: lambda cell: theme.font(bold=True) if cell.bold else None,
}


class TableView(QTableView):
    """A read-only table view that gets each visible cell from a function, and can be saved as CSV.

    That function must read only frozen values, since saving calls it on a worker.
    """

    row_selected = Signal(int)
    row_activated = Signal(int)
    """Carries the row that was clicked, or on which Enter was pressed."""

    def __init__(self, title: str, row_height: int = 24, model: type[CellModel] = CellModel) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.cells, self._stretch, self._row_height = model(self), 0, row_height
        self._widths: list[int] = []
        self.setModel(self.cells)
        self.setAccessibleName(title)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(16)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.selectionModel().currentRowChanged.connect(self._moved)
        self.clicked.connect(self._activated)
        self.activated.connect(self._activated)
        saves_as_csv(self, title, self._contents)

    def show_cells(
        self,
        headers: Sequence[str],
        rows: int,
        cell: CellAt,
        numeric: Collection[int] = (),
        stretch: int = 0,
        header_tips: Sequence[str] = (),
    ) -> None:
        """Show `rows` rows, whose contents `cell(row, column)` gives.

        `numeric` columns align right, and the `stretch` column takes the spare width. If the shape is as
        before, the selection and the scroll position stay.
        """
        cells = self.cells
        reshaped = (list(headers), rows) != (list(cells.headers), cells.rows)
        if reshaped:
            cells.beginResetModel()
        cells.headers, cells.rows, cells.cell = headers, rows, cell
        cells.numeric, cells.header_tips, self._stretch = numeric, header_tips, stretch
        if reshaped:
            cells.endResetModel()
        self.verticalHeader().setDefaultSectionSize(theme.pixels(self._row_height))
        needed = [self.needed_width(column) for column in range(min(len(headers), _SIZED_COLUMNS))]
        self._widths = needed if reshaped else list(map(max, needed, self._widths))
        self.fit_columns(list(self._widths))
        self.viewport().update()

    def show_rows(self, headers: Sequence[str], rows: Sequence[Sequence[Cell | str]], **layout: Any) -> None:
        self.show_cells(headers, len(rows), lambda row, column: rows[row][column], **layout)

    def texts(self) -> list[list[str]]:
        cells = self.cells
        return [[cells.at(i, j).text for j in range(len(cells.headers))] for i in range(cells.rows)]

    def _contents(self) -> Rows:
        headers, rows, cell = self.cells.headers[: self.cells.data_width], self.cells.rows, self.cells.cell

        def value(found: Cell | str) -> object:
            return found if isinstance(found, str) else found.text if found.value is None else found.value

        return (
            headers if i < 0 else [value(cell(i, j)) for j in range(len(headers))] for i in range(-1, rows)
        )

    def needed_width(self, column: int) -> int:
        if self.horizontalHeader().sectionResizeMode(column) == QHeaderView.ResizeMode.Stretch:
            return 0  # Qt shares out the width
        width = self.fontMetrics().horizontalAdvance
        bold = QFontMetrics(theme.font(bold=True)).horizontalAdvance
        rows, picture = range(self.cells.rows), theme.pixels(self._row_height + 8)
        sample = [self.cells.at(row, column) for row in {*rows[:_SAMPLED_ROWS], *rows[-_SAMPLED_ROWS // 3 :]}]
        widths = (
            (bold if cell.bold else width)(cell.text[:80]) + (picture if cell.picture else 0)
            for cell in sample
        )
        heading = width(self.cells.headers[column][: 18 if column in self.cells.numeric else 40])
        return min(max([heading, *widths]) + 18, theme.pixels(_WIDEST))

    def fit_columns(self, needed: list[int]) -> None:
        """Set the columns to these widths, and let the stretch column grow or shrink to fill the view."""
        if 0 <= self._stretch < len(needed):
            own = needed[self._stretch]
            left = self.viewport().width() - sum(needed) + own
            needed[self._stretch] = left if left >= min(own, 110) else min(own, max(self.width() // 3, 110))
        for column, width in enumerate(needed):
            self.setColumnWidth(column, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns(list(self._widths))

    def _moved(self, index: QModelIndex) -> None:
        if index.isValid():
            self.row_selected.emit(index.row())

    def _activated(self, index: QModelIndex) -> None:
        self.row_activated.emit(index.row())
