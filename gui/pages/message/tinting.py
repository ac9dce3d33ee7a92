"""Paints marks behind a field's text. As formats, each change would make Qt lay out a whole paragraph."""

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from functools import cache

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QPicture, QTextBlock, QTextLine

from gui.pages.message.marks import Look, Run, Units

_MOST_PICTURES = 300


def carried(runs: list[Run], position: int, removed: int, added: int) -> list[Run]:
    """The runs on either side of an edit, which keep their colours until the new reading arrives."""
    shift = added - removed
    return [
        (start, stop, look) if stop <= position else (start + shift, stop + shift, look)
        for start, stop, look in runs
        if stop <= position or start >= position + removed
    ]


class Tints:
    """Keeps each line's marks as a picture: a key repaints its whole paragraph, but changes few lines."""

    def __init__(self) -> None:
        self._pictures: dict[Hashable, QPicture] = {}

    def paint(self, painter: QPainter, block: QTextBlock, top: float, bottom: float, runs: list[Run]) -> None:
        """The lines of a paragraph that lie between two heights in it."""
        layout, text = block.layout(), block.text()
        lines, units = range(layout.lineCount()), Units(text)
        first, last = (bisect_right(lines, y, key=lambda i: layout.lineAt(i).y()) for y in (top, bottom))
        for line in map(layout.lineAt, lines[max(first - 1, 0) : last]):
            start, stop = line.textStart(), line.textStart() + line.textLength()
            own = text[units.from_qt(start) : units.from_qt(stop)]
            self._paint_line(painter, line, own, block.position() + start, runs)

    def _paint_line(self, painter: QPainter, line: QTextLine, text: str, first: int, runs: list[Run]) -> None:
        last = first + line.textLength()
        own = tuple([(a - first, b - first, look) for a, b, look in runs if a < last and b > first])
        key = (text, own, line.naturalTextRect().x(), line.height())
        if key not in self._pictures:
            if len(self._pictures) > _MOST_PICTURES:
                self._pictures.clear()
            self._pictures[key] = QPicture()
            with QPainter(self._pictures[key]) as recorder:
                _paint_marks(recorder, line, own)
        painter.drawPicture(QPointF(0, line.y()), self._pictures[key])


def _paint_marks(painter: QPainter, line: QTextLine, runs: Sequence[Run]) -> None:
    """`runs` count from the line's start."""
    top, height = 0.5, line.height() - 1
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    for start, stop, look in runs:
        # From the glyphs, since the caret has two places where the direction of writing changes.
        inked, start, stop = QRectF(), max(start, 0), min(stop, line.textLength())
        for glyphs in line.glyphRuns(line.textStart() + start, stop - start):
            inked |= glyphs.boundingRect()
        box = QRectF(inked.x() - 1, top, inked.width() + 2, height)
        if look.background:
            painter.setBrush(_brush(look.background))
            painter.drawRoundedRect(box, 3, 3)
        if look.outline or look.underline or look.strike:
            _paint_lines(painter, box, look)


@cache
def _brush(colour: int) -> QBrush:
    return QBrush(QColor.fromRgba(colour))


def _paint_lines(painter: QPainter, box: QRectF, look: Look) -> None:
    across = QLineF(box.left() + 1, 0, box.right() - 1, 0)
    painter.save()
    if look.outline:
        painter.setPen(QPen(_brush(look.outline), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 3, 3)
    if look.underline:
        width, style = (1.5, Qt.PenStyle.DotLine) if look.dotted else (2, Qt.PenStyle.SolidLine)
        painter.setPen(QPen(_brush(look.underline), width, style))
        painter.drawLine(across.translated(0, box.bottom() - 1))
    if look.strike:
        painter.setPen(QPen(_brush(look.strike), 1.5))
        painter.drawLine(across.translated(0, box.center().y() + 1))
    painter.restore()
