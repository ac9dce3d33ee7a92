"""The arithmetic table. It is painted by hand, since it changes with every key, pen move and step."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from core.views.breakdown import Breakdown
from gui.base import theme
from gui.state.legend import Legend
from gui.widgets.focus import FocusRing
from gui.widgets.keys import ENTER
from gui.widgets.labels import tooltip
from gui.widgets.painting import LEFT, RIGHT, elided
from gui.widgets.saving import Rows, saves_as_csv

REST = -2
"""The term index of the row that sums all the terms not listed."""


class BreakdownView(QAbstractScrollArea):
    """Lists the strongest terms that fit and sums the rest in one row, which opens to list them all."""

    term_selected = Signal(int)
    selection_changed = Signal()
    """Emitted at any change of selection, including to the base row or to nothing."""
    hovered_changed = Signal()

    def __init__(self, legend: Legend) -> None:
        super().__init__()
        self.breakdown: Breakdown | None = None
        self.selected: int | None = None
        self.hovered: int | None = None
        self.hint = ""
        self.details: Callable[[int], str] | None = None
        """Returns the tooltip for a term, given its index."""
        self._legend, self._expanded = legend, False
        self._ranked: list[int] = []
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setMouseTracking(True)
        self.setAccessibleName("The arithmetic")
        FocusRing(self)
        saves_as_csv(self, "Arithmetic", self._contents)

    def set(self, breakdown: Breakdown | None) -> None:
        old, self.breakdown, self._ranked = self.breakdown, breakdown, breakdown.ranked() if breakdown else []
        if not (old and breakdown and old.explanation.terms.names == breakdown.explanation.terms.names):
            self.selected = self.hovered = None
        words = [*breakdown.headers(), breakdown.total_name] if breakdown else []
        words += [breakdown.cells(term)[0] for term in breakdown.base] if breakdown else []
        self.setAccessibleDescription(", ".join(words))
        self._changed()

    def select(self, term: int | None) -> None:
        """Select a term's row and scroll it into sight. None clears the selection."""
        self.selected = term
        if term in (rows := self.rows()):
            bar, place = self.verticalScrollBar(), rows.index(term)
            bar.setValue(min(max(bar.value(), place - self._room + 1), place))
        self._changed()
        self.selection_changed.emit()

    def rows(self) -> list[int]:
        if not self.breakdown:
            return []
        base = self.breakdown.base
        if len(base) + len(self._ranked) <= self._room:
            return base + (sorted(self._ranked) if len(self._ranked) <= 8 else self._ranked)
        if self._expanded:
            return [REST, *base, *self._ranked]
        listed = self._ranked[: max(self._room - len(base) - 1, 0)]
        if self.selected is not None and self.selected >= 0 and self.selected not in listed:
            listed[-1:] = [self.selected]
        return [*base, *listed, REST]

    def texts(self) -> list[list[str]]:
        """The text of the headers, the visible rows and the total row."""
        if not self.breakdown:
            return []
        rows = (self._cells(self.breakdown, term) for term in self._in_sight())
        return [self.breakdown.headers(), *rows, self.breakdown.total_cells()]

    @property
    def _pitch(self) -> int:
        return theme.pixels(24 if self.height() > theme.pixels(230) else 21)

    @property
    def _room(self) -> int:
        """The number of rows that fit between the headers and the total."""
        return max(self.height() // self._pitch - 2, 2)

    def _in_sight(self) -> list[int]:
        return self.rows()[self.verticalScrollBar().value() :][: self._room]

    def _cells(self, breakdown: Breakdown, term: int) -> list[str]:
        if term != REST:
            return breakdown.cells(term)
        if self._expanded:
            return ["Only the strongest ▴", *[""] * (len(breakdown.headers()) - 1)]
        listed = [each for each in self.rows() if each >= 0]
        others = len(self._ranked) - len(listed)
        return [f"{others:,} other {breakdown.headers()[0]}s ▸", *breakdown.rest_cells(listed)]

    def _contents(self) -> Rows:
        if not (breakdown := self.breakdown):
            return []
        rows = [
            [*breakdown.cells(term)[:-1], breakdown.adds[term]] for term in (*breakdown.base, *self._ranked)
        ]
        return [[*breakdown.headers()], *rows, [*self.texts()[-1][:-1], breakdown.total]]

    def _changed(self) -> None:
        self.verticalScrollBar().setRange(0, max(len(self.rows()) - self._room, 0))
        self.verticalScrollBar().setPageStep(self._room)
        self.viewport().update()

    def sizeHint(self) -> QSize:
        return QSize(300, theme.pixels(21) * 7)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, theme.pixels(21) * 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            if self.breakdown:
                self._paint(painter, self.breakdown)
            else:
                painter.setPen(theme.colour("muted"))
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.hint
                )

    def _paint(self, painter: QPainter, breakdown: Breakdown) -> None:
        texts, terms, pitch, width = self.texts(), self._in_sight(), self._pitch, self.viewport().width()
        widths, bars = self._columns(texts, width)
        sizes = np.abs(breakdown.adds[[term for term in terms if term != REST]])
        largest = sizes[np.isfinite(sizes)].max(initial=0) or 1
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for place, cells in enumerate(texts):
            term = terms[place - 1] if 0 < place <= len(terms) else None
            line = QRectF(0, place * pitch, width, pitch)
            if term is not None and term in (self.selected, self.hovered):
                painter.fillRect(line, theme.colour("accent_wash"))
            quiet = place == 0 or term == REST
            painter.setFont(theme.font(12 if quiet else 13, bold=place == len(texts) - 1))
            painter.setPen(theme.colour("muted" if quiet else "text"))
            self._paint_cells(painter, line, cells, widths)
            if bars and term is not None and term != REST and (adds := breakdown.adds[term]):
                length = float(np.clip(adds / largest, -1, 1)) * (bars / 2 - 6)
                bar = QRectF(width - bars / 2 + 4, line.center().y() - 5, length, 10).normalized()
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(self._legend.colour(breakdown.names[int(adds < 0)]))
                painter.drawRoundedRect(bar, 3, 3)
        for place, token in ((1, "line"), (len(texts) - 1, "text")):
            painter.fillRect(QRectF(0, place * pitch - 1, width, 1), theme.colour(token))

    def _columns(self, texts: list[list[str]], width: int) -> tuple[list[float], int]:
        """The widths of the columns, and of the bars if there is room for them."""
        advance = QFontMetrics(theme.font()).horizontalAdvance
        least = [max(advance(cells[j][:12]) for cells in texts[1:]) + 12 for j in range(1, len(texts[0]))]
        least[-1] = max(least[-1] + 4, advance(texts[0][-1]))  # the total is bold, and its heading is whole
        wanted = [max(own, advance(title[:18]) + 4) for own, title in zip(least, texts[0][1:], strict=True)]
        named = [cells[0] for cells in texts if any(cells[1:-1])] or [texts[0][0]]
        names = min(max(advance(name[:50]) for name in named) + 6, theme.pixels(220))
        needed = min(names, theme.pixels(110))
        if needed + min(sum(wanted), sum(least) + 30) > width and len(least) > 3:
            least[1:3] = wanted[1:3] = 0, 0  # the two factors give way; the row's tooltip has them
        squeeze = float(np.clip((width - needed - sum(least)) / max(sum(wanted) - sum(least), 1), 0, 1))
        figures = [own + squeeze * (more - own) for own, more in zip(least, wanted, strict=True)]
        spare = width - names - sum(figures)
        bars = min(int(spare), theme.pixels(120)) if spare > 50 else 0
        padding = min(max(spare - bars, 0) / (len(figures) + 1), 22)
        figures = [own and own + padding for own in figures]
        return [width - bars - sum(figures), *figures], bars

    @staticmethod
    def _paint_cells(painter: QPainter, line: QRectF, cells: list[str], widths: list[float]) -> None:
        left, metrics = 0.0, painter.fontMetrics()
        for j, (text, width) in enumerate(zip(cells, widths, strict=True)):
            room = sum(widths[:-1]) if j == 0 and not any(cells[1:-1]) else width
            if text and room:
                shown = elided(metrics, text[:200], int(room) - 3)
                painter.drawText(QRectF(left, line.y(), room, line.height()), RIGHT if j else LEFT, shown)
            left += width

    def _term_at(self, y: float) -> int | None:
        terms, place = self._in_sight(), int(y // self._pitch) - 1
        return terms[place] if 0 <= place < len(terms) else None

    def _choose(self, term: int | None) -> None:
        self.select(term)
        if term is not None and term >= 0:
            self.term_selected.emit(term)

    def _toggle(self) -> None:
        self._expanded = not self._expanded
        self.select(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        term = self._term_at(event.position().y())
        if term == REST:
            self._toggle()
        else:
            self._choose(term)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if move and (rows := self.rows()):
            place = rows.index(self.selected) + move if self.selected in rows else 0
            self._choose(rows[min(max(place, 0), len(rows) - 1)])
        elif event.key() in (*ENTER, Qt.Key.Key_Space):
            self._toggle()
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._changed()
        if event.type() in (QEvent.Type.MouseMove, QEvent.Type.Leave):
            term = self._term_at(event.position().y()) if isinstance(event, QMouseEvent) else None
            if term != self.hovered:
                self.hovered = term
                self.viewport().update()
                self.hovered_changed.emit()
        if isinstance(event, QHelpEvent) and self.breakdown:
            term, text = self._term_at(event.pos().y()), ""
            if term is not None and term != REST:
                widths, _ = self._columns(self.texts(), self.viewport().width())
                cells = zip(self.breakdown.headers(), self.breakdown.cells(term), widths, strict=True)
                advance = QFontMetrics(theme.font()).horizontalAdvance
                cut_off = [(title, cell) for title, cell, room in cells if cell and advance(cell) > room - 3]
                text = "\n".join(f"{title}: {cell}" for title, cell in cut_off)
                text = self.details(term) if self.details and term >= 0 else text
            if text:
                QToolTip.showText(event.globalPos(), tooltip(text), self)
            if text or (term is not None and term >= 0):  # no other tooltip may cover the rows
                return True
        return super().viewportEvent(event)
