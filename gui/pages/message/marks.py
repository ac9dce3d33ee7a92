"""Highlights on a message's text: tinted words, underlined cues, and what is selected or struck out.

Marks are painted behind the text. As formats, each change would make Qt lay out a whole paragraph.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QPicture, QTextBlock, QTextLine

from core.views.text.evidence import WordEvidence
from gui.base import theme
from gui.state.legend import Legend

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_SHADES = 24
_DEEPEST = 0.62
_MOST_PICTURES = 300


class HighlightStyle(NamedTuple):
    """How to highlight a stretch of text. Colours are ARGB numbers, and 0 is none."""

    background: int = 0
    outline: int = 0
    underline: int = 0
    dotted: bool = False
    strike: int = 0


Highlight = tuple[int, int, HighlightStyle]
"""A highlighted stretch of text: its start, its end and its style."""


class Utf16Offsets:
    """Converts offsets in a text between Python's characters and Qt's, which count an emoji as two."""

    def __init__(self, text: str) -> None:
        self._wide = [] if text.isascii() else [match.start() for match in _ASTRAL.finditer(text)]
        self._wide_in_qt = [at + before for before, at in enumerate(self._wide)]

    def to_qt(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)

    def moved(self, highlights: list[Highlight]) -> list[Highlight]:
        """Convert the offsets of these highlights from characters to Qt's positions."""
        return (
            [(self.to_qt(a), self.to_qt(b), style) for a, b, style in highlights]
            if self._wide
            else highlights
        )

    def from_qt(self, position: int) -> int:
        return position - bisect_left(self._wide_in_qt, position)


def _tint(colour: QColor, strength: float) -> QColor:
    return theme.faded(colour, _DEEPEST * abs(strength))


@lru_cache(maxsize=8)
def _shades(against: int, towards: int) -> list[HighlightStyle]:
    return [
        HighlightStyle(_tint(QColor(against if step < 0 else towards), step / _SHADES).rgba() if step else 0)
        for step in range(-_SHADES, _SHADES + 1)
    ]


@dataclass(frozen=True, eq=False)
class TextMarks:
    reading: WordEvidence
    legend: Legend
    selected: int | None = None
    """The index of the selected term, whose words are outlined."""
    struck: Collection[str] = field(default_factory=tuple)

    def tint(self, strength: float) -> QColor:
        """The background colour for a word whose contribution has this strength, from −1 to 1."""
        return _tint(self._colour(strength), strength)

    def _colour(self, adds: float) -> QColor:
        return self.legend.colour(self.reading.breakdown.names[int(adds < 0)])

    def highlights(self, name: str, start: int, stop: int) -> list[Highlight]:
        """The highlights for characters `start` to `stop` of one field. Later ones lie over earlier ones."""
        reading = self.reading
        words = reading.words_within(name, start, stop)
        shades = (np.rint(reading.tints[words.start : words.stop] * _SHADES).astype(int) + _SHADES).tolist()
        styles = _shades(self._colour(-1).rgb(), self._colour(1).rgb())
        unseen = HighlightStyle(underline=theme.colour("muted").rgba(), dotted=True)
        own, highlights = slice(words.start, words.stop), []
        each = zip(reading.words[own], reading.spans[own], reading.unseen[own].tolist(), shades, strict=True)
        for word, (_, a, b), new, shade in each:
            style = unseen if new and shade == _SHADES else styles[shade]
            highlights.append(
                (a, b, style._replace(strike=theme.colour("text").rgba()) if word in self.struck else style)
            )
        for term, style in self._overlays:
            within = (span for span in reading.places(term) if span.field == name)
            highlights += [
                (max(a, start), min(b, stop), style) for _, a, b in within if a < stop and b > start
            ]
        return highlights

    @cached_property
    def _overlays(self) -> list[tuple[int, HighlightStyle]]:
        adds = self.reading.breakdown.adds
        overlays = [
            (cue, HighlightStyle(underline=self._colour(adds[cue]).rgba()))
            for cue in self.reading.cues
            if adds[cue]
        ]
        if self.selected is not None:
            overlays.append((self.selected, HighlightStyle(outline=theme.colour("accent").rgba())))
        return overlays


def carried(highlights: list[Highlight], position: int, removed: int, added: int) -> list[Highlight]:
    """Shift highlights to follow an edit of the text, dropping those that the edit touched."""
    shift = added - removed
    return [
        (start, stop, style) if stop <= position else (start + shift, stop + shift, style)
        for start, stop, style in highlights
        if stop <= position or start >= position + removed
    ]


class Tints:
    """Paints highlights behind text, caching each line's as a picture, since a key changes few lines."""

    def __init__(self) -> None:
        self._pictures: dict[Hashable, QPicture] = {}

    def paint(
        self, painter: QPainter, block: QTextBlock, top: float, bottom: float, highlights: list[Highlight]
    ) -> None:
        """Paint the highlights of a paragraph's lines that lie between the heights `top` and `bottom`."""
        layout, text = block.layout(), block.text()
        lines, units = range(layout.lineCount()), Utf16Offsets(text)
        first, last = (bisect_right(lines, y, key=lambda i: layout.lineAt(i).y()) for y in (top, bottom))
        for line in map(layout.lineAt, lines[max(first - 1, 0) : last]):
            start, stop = line.textStart(), line.textStart() + line.textLength()
            own = text[units.from_qt(start) : units.from_qt(stop)]
            self._paint_line(painter, line, own, block.position() + start, highlights)

    def _paint_line(
        self, painter: QPainter, line: QTextLine, text: str, first: int, highlights: list[Highlight]
    ) -> None:
        last = first + line.textLength()
        own = tuple([(a - first, b - first, style) for a, b, style in highlights if a < last and b > first])
        key = (text, own, line.naturalTextRect().x(), line.height())
        if key not in self._pictures:
            if len(self._pictures) > _MOST_PICTURES:
                self._pictures.clear()
            self._pictures[key] = QPicture()
            with QPainter(self._pictures[key]) as recorder:
                _paint_marks(recorder, line, own)
        painter.drawPicture(QPointF(0, line.y()), self._pictures[key])


def _paint_marks(painter: QPainter, line: QTextLine, highlights: Sequence[Highlight]) -> None:
    """Paint the highlights of one line of text. Their offsets count from the line's start."""
    top, height = 0.5, line.height() - 1
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    for start, stop, style in highlights:
        # From the glyphs, since the caret has two places where the direction of writing changes.
        inked, start, stop = QRectF(), max(start, 0), min(stop, line.textLength())
        for glyphs in line.glyphRuns(line.textStart() + start, stop - start):
            inked |= glyphs.boundingRect()
        box = QRectF(inked.x() - 1, top, inked.width() + 2, height)
        if style.background:
            painter.setBrush(_brush(style.background))
            painter.drawRoundedRect(box, 3, 3)
        if style.outline or style.underline or style.strike:
            _paint_lines(painter, box, style)


@cache
def _brush(colour: int) -> QBrush:
    return QBrush(QColor.fromRgba(colour))


def _paint_lines(painter: QPainter, box: QRectF, style: HighlightStyle) -> None:
    across = QLineF(box.left() + 1, 0, box.right() - 1, 0)
    painter.save()
    if style.outline:
        painter.setPen(QPen(_brush(style.outline), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, 3, 3)
    if style.underline:
        width, dashes = (1.5, Qt.PenStyle.DotLine) if style.dotted else (2, Qt.PenStyle.SolidLine)
        painter.setPen(QPen(_brush(style.underline), width, dashes))
        painter.drawLine(across.translated(0, box.bottom() - 1))
    if style.strike:
        painter.setPen(QPen(_brush(style.strike), 1.5))
        painter.drawLine(across.translated(0, box.center().y() + 1))
    painter.restore()
