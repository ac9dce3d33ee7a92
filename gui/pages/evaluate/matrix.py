"""The confusion matrix: a table whose cells are tinted tiles, and can be chosen."""

import math
from typing import Any

from PySide6.QtCore import QModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from core.base.formatting import percent
from core.base.frozen import Array
from core.evaluation.metrics import Metrics, ratio
from gui.base import theme
from gui.state.legend import Legend
from gui.widgets.saving import saves_as_picture
from gui.widgets.table import Align, Cell, CellModel, Index, Role, TableView

_NARROWEST, _LOWEST = 15, 12  # pixels, of a tile
_CROWDED = 12
"""The number of classes above which the type is smaller and zeros are left blank."""


class _Centred(CellModel):
    numbered = False
    """Whether the columns are headed by numbers, because the class names are too long."""
    confusion: Array

    def is_blank(self, row: int, column: int) -> bool:
        return self.rows > _CROWDED and column > 0 and not self.confusion[row, column - 1]

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return Align.AlignCenter if column else Align.AlignRight | Align.AlignVCenter

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole and self.numbered:
            return str(section or "")
        return super().headerData(section, orientation, role)


def _type_size(area: QRectF, figure: bool) -> int:
    width, height = area.width() / theme.scale, area.height() / theme.scale
    if figure and height > 50 and width > 64:
        return 30 if min(width, height) > 150 else 18
    return 9 if min(width - 8, height) < 14 else 11 if width < 40 else 12


class _Tiles(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cells, area = index.model(), QRectF(option.rect).adjusted(1, 1, -1, -1)
        assert isinstance(cells, _Centred)
        row, column, chosen = index.row(), index.column(), option.state & QStyle.StateFlag.State_Selected
        if (blank := cells.is_blank(row, column)) and not chosen:  # thousands of these can be in sight
            painter.fillRect(area, theme.tokens.well)
            return
        cell = cells.at(row, column)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(theme.colour("text"), 2) if chosen else Qt.PenStyle.NoPen)
        painter.setBrush(cell.background or Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(area, 4, 4)
        painter.setFont(theme.font(_type_size(area, column > 0), cell.bold))
        painter.setPen(cell.colour or theme.colour("text"))
        if column:
            painter.drawText(area, Align.AlignCenter | Qt.TextFlag.TextDontClip, "" if blank else cell.text)
        else:
            area.adjust(0, -3, -5, 3)
            if cells.numbered:
                painter.drawText(area, Align.AlignRight | Align.AlignVCenter, str(row + 1))
                area.adjust(0, 0, -painter.fontMetrics().horizontalAdvance(f"  {cells.rows}"), 0)
            text = painter.fontMetrics().elidedText(
                cell.text, Qt.TextElideMode.ElideMiddle, int(area.width())
            )
            painter.drawText(area, Align.AlignRight | Align.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
        painter.restore()


class Matrix(TableView):
    """The confusion matrix as a table of tinted tiles, with the true classes named in its first column."""

    cell_chosen = Signal(int, int)
    """Carries the true and the predicted class of the cell that the user selected."""
    cells: _Centred

    def __init__(self, title: str) -> None:
        super().__init__(title, model=_Centred)
        self.setItemDelegate(_Tiles(self))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.horizontalHeader().setMinimumSectionSize(8)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.verticalHeader().setMinimumSectionSize(8)
        self.selectionModel().selectionChanged.connect(self._selected)
        saves_as_picture(self, title)

    def show_metrics(self, metrics: Metrics, shares: bool, legend: Legend) -> None:
        classes, colours = metrics.classes, [legend.colour(name) for name in metrics.classes]

        def cell(true: int, column: int) -> Cell:
            if not column:
                return Cell(classes[true], colour=colours[true], tip=classes[true], bold=True)
            count, right = int(metrics.confusion[true, column - 1]), true == column - 1
            share = float(ratio(count, metrics.support[true]))
            tint = theme.colour("accent" if right else "error", 0.1 + 0.35 * math.sqrt(share if count else 0))
            return Cell(
                _short(share, len(classes)) if shares else f"{count:,}" if len(classes) < 6 else str(count),
                (None if math.isnan(share) else share) if shares else count,
                colour=None if count else theme.colour("faint"),
                tip=f"{count:,} of “{classes[true]}” ({percent(share)}) called “{classes[column - 1]}”",
                bold=right,
                background=tint if count else theme.colour("well"),
            )

        size = theme.pixels(10 if len(classes) > _CROWDED else 12)
        sheet = f"QHeaderView::section {{ border: none; padding: 2px 0; font-size: {size}px; }}"
        if sheet != self.horizontalHeader().styleSheet():
            self.horizontalHeader().setStyleSheet(sheet)
        self.cells.confusion = metrics.confusion
        self.show_cells(("", *classes), len(classes), cell)

    def needed_width(self, column: int) -> int:
        """Always 0: the tiles share the room equally, so no cell is measured."""
        return 0

    def fit_columns(self, needed: list[int]) -> None:
        size, room = self.cells.rows, self.maximumViewportSize()
        if not size:
            return

        def longest(bold: bool) -> int:
            metrics = QFontMetrics(theme.font(12 if size <= _CROWDED else 10, bold))
            return max(metrics.horizontalAdvance(name[:40]) for name in self.cells.headers)

        names = longest(bold=True) + 10
        self.cells.numbered = names + size * (longest(bold=False) + 3) > room.width()
        if self.cells.numbered:
            left = room.width() - size * theme.pixels(_NARROWEST if size > _CROWDED else 40)
            names = min(names + theme.pixels(24), room.width() // 2, max(left, room.width() // 4))
        width = max((room.width() - names) // size, theme.pixels(_NARROWEST))
        height = max(room.height() // size, theme.pixels(_LOWEST))
        self.verticalHeader().setDefaultSectionSize(min(height, width * 4 // 3))
        self.horizontalHeader().setDefaultSectionSize(width)
        self.setColumnWidth(0, names)
        self.horizontalHeader().viewport().update()

    def _selected(self) -> None:
        index = next(iter(self.selectedIndexes()), QModelIndex())
        if index.column() > 0:
            self.cell_chosen.emit(index.row(), index.column() - 1)


def _short(share: float, classes: int) -> str:
    """Format a share for a tile: a bare whole percentage when many classes make the tiles small."""
    if math.isnan(share):
        return "–"
    if classes < 6:
        return percent(share)
    return "<1" if 0 < share <= 0.005 else ">99" if 0.995 <= share < 1 else f"{100 * share:.0f}"
