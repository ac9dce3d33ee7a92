"""Paints marks behind a field's text. As formats, each change would make Qt lay out a whole paragraph."""

from functools import cache

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QTextLine

from gui.pages.message.marks import Look, Run


def carried(runs: list[Run], position: int, removed: int, added: int) -> list[Run]:
    """The runs on either side of an edit, which keep their colours until the new reading arrives."""
    shift = added - removed
    return [
        (start, stop, look) if stop <= position else (start + shift, stop + shift, look)
        for start, stop, look in runs
        if stop <= position or start >= position + removed
    ]


def paint(painter: QPainter, line: QTextLine, origin: int, runs: list[Run]) -> None:
    """One line of the paragraph that starts at `origin`."""
    first, top, height = line.textStart() + origin, line.y() + 0.5, line.height() - 1
    last = first + line.textLength()
    painter.setPen(Qt.PenStyle.NoPen)
    for start, stop, look in [run for run in runs if run[0] < last and run[1] > first]:
        # From the glyphs, since the caret has two places where the direction of writing changes.
        inked = QRectF()
        for glyphs in line.glyphRuns(max(start, first) - origin, min(stop, last) - max(start, first)):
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
