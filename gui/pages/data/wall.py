"""A table with a band of thumbnails for each class, on which pictures can be dropped."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent, QPainter, QPen
from PySide6.QtWidgets import QApplication, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from core.base.frozen import Array
from gui.base import theme
from gui.widgets.editable import EditableTable, Trigger
from gui.widgets.painting import LEFT, elided
from gui.widgets.picture_input import accept_pictures
from gui.widgets.table import Index, Role

SIDE, MARGIN = 88, 4  # pixels, of a thumbnail and around it


class Tile(IntEnum):
    """What a cell holds in place of a picture's row in the data."""

    NOTHING = -1
    NAME = -2
    ADD = -3
    REST = -4


class Line(NamedTuple):
    owner: str | None
    """The class, or None in the last line, which starts a new one."""
    tiles: Sequence[int]
    size: int
    """How many pictures the class has in all of its lines."""


def lines_of(owner: str, rows: Array, across: int, most: int | None) -> list[Line]:
    """Lay out a class's pictures, newest first, in at most `most` lines. Column 0 is for its name."""
    tiles = [Tile.ADD, *rows[::-1].tolist()]
    if most and len(tiles) > most * across:
        tiles[most * across - 1 :] = [Tile.REST]
    tiles += [Tile.NOTHING] * (-len(tiles) % across)
    return [
        Line(owner, [Tile.NOTHING if place else Tile.NAME, *own], len(rows))
        for place, own in enumerate(np.reshape(tiles, (-1, across)).tolist())
    ]


class Wall(EditableTable):
    given = Signal(object, object)
    """Carries a class, or None for a new one, and the QMimeData that was dropped or pasted on it."""

    def __init__(self, title: str) -> None:
        super().__init__(title, SIDE + 2 * MARGIN)
        self.lines: list[Line] = []
        self.target: Line | None = None
        """The line that a drag is over."""
        self.setShowGrid(False)
        self.setAcceptDrops(True)
        self.horizontalHeader().hide()
        self.setItemDelegate(_TilePainter(self))
        self.setEditTriggers(Trigger.EditKeyPressed | Trigger.AnyKeyPressed)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    @property
    def current_class(self) -> str | None:
        return self.lines[max(self.currentIndex().row(), 0)].owner if self.lines else None

    def tile(self, index: Index) -> int:
        return self.lines[index.row()].tiles[index.column()] if index.isValid() else Tile.NOTHING

    def needed_width(self, column: int) -> int:
        return theme.pixels(SIDE + 2 * MARGIN)

    def paste(self) -> None:
        self.given.emit(self.current_class, QApplication.clipboard().mimeData() or QMimeData())

    def _line_at(self, point: QPoint) -> Line:
        return self.lines[self.rowAt(point.y())]  # below the lines that is −1, and so the last

    def _aim(self, line: Line | None) -> None:
        self.target = line
        self.viewport().update()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        if accept_pictures(event, folders=True):
            self._aim(self._line_at(event.position().toPoint()))

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._aim(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self._aim(None)
        if accept_pictures(event, folders=True):
            self.given.emit(self._line_at(event.position().toPoint()).owner, event.mimeData())


class _TilePainter(QStyledItemDelegate):
    def __init__(self, wall: Wall) -> None:
        super().__init__(wall)
        self._wall = wall

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        wall, margin = self._wall, theme.pixels(MARGIN)
        line, tile = wall.lines[index.row()], wall.tile(index)
        cell, area = wall.cells.at(index.row(), index.column()), option.rect
        inner = area.adjusted(margin, margin, -margin, -margin)
        painter.save()
        if wall.target and wall.target.owner == line.owner:
            painter.fillRect(area, theme.colour("accent_wash"))
        if index.row() and line.tiles[0] == Tile.NAME:
            painter.fillRect(area.adjusted(0, 0, 0, 1 - area.height()), theme.colour("line"))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if tile >= 0:
            painter.drawPixmap(inner, index.data(Role.DecorationRole))
        elif tile == Tile.NAME:
            name, _, count = cell.text.partition("\n")
            inner.adjust(margin, -margin // 2, 0, 0)
            for text, size, colour, shift in ((name, 16, cell.colour, -1), (count, 12, None, 1)):
                painter.setFont(theme.font(size, bold=shift < 0))
                painter.setPen(colour or theme.colour("muted"))
                shown = elided(painter.fontMetrics(), text, inner.width())
                painter.drawText(inner.translated(0, shift * theme.pixels(10)), LEFT, shown)
        elif tile != Tile.NOTHING:
            painter.setPen(QPen(theme.colour("faint"), 1, Qt.PenStyle.DashLine))
            painter.drawRoundedRect(inner, 6, 6)
            painter.setFont(theme.font(12))
            painter.setPen(theme.colour("accent"))
            painter.drawText(inner, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, cell.text)
        if option.state & QStyle.StateFlag.State_HasFocus or (
            option.state & QStyle.StateFlag.State_Selected and tile >= 0
        ):
            painter.setPen(QPen(theme.colour("accent"), 3 if tile >= 0 else 1.5))
            painter.drawRoundedRect(area.adjusted(2, 2, -2, -2), 5, 5)
        painter.restore()
