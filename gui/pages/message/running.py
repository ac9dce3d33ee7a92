"""The score as it builds up, word by word."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from core.base.formatting import addend
from core.base.frozen import Array
from core.views.text.evidence import WordEvidence
from gui.base import theme
from gui.state.legend import Legend
from gui.widgets.labels import label, tooltip
from gui.widgets.layout import Card
from gui.widgets.plot import Plot, pen

_MOST_POINTS = 600
_NAMED = 5


class RunningTotal(Plot):
    word_chosen = Signal(int)

    def __init__(self, legend: Legend) -> None:
        super().__init__("Running total", "words read")
        self._legend, self._position = legend, -1
        self._reading: WordEvidence | None = None
        self.curve = pg.PlotCurveItem()
        self._fills = [pg.PlotCurveItem(pen=None), pg.PlotCurveItem(pen=None)]
        self._threshold, self._cursor = pg.InfiniteLine(0, angle=0), pg.InfiniteLine(0, angle=90)
        self._names = [pg.TextItem() for _ in range(_NAMED)]
        for item in (*self._fills, self._threshold, self._cursor, self.curve, *self._names):
            self.addItem(item)

    def draw(self, reading: WordEvidence) -> None:
        self._reading, totals = reading, reading.running_total
        level = reading.classifier.rule.cutoff
        finite = np.append(totals[np.isfinite(totals)], level)
        room = 0.14 * (np.ptp(finite) or 1)
        low, high = finite.min() - room, finite.max() + room
        totals = np.clip(totals, low, high)  # a class that is ruled out runs along the edge
        x = np.unique(np.linspace(0, len(totals) - 1, _MOST_POINTS).round().astype(int))
        self.curve.setData(x, totals[x], pen=pen("text", 1.6))
        fine = np.linspace(0, x[-1], _MOST_POINTS)
        for fill, name, side in zip(
            self._fills, reading.breakdown.names, (np.maximum, np.minimum), strict=True
        ):
            brush = theme.faded(self._legend.colour(name), 0.3)
            fill.setData(
                fine, side(np.interp(fine, x, totals[x]), level), pen=None, fillLevel=level, brush=brush
            )
        self._threshold.setPos(level)
        self._threshold.setPen(pen("faint", 1, dashed=True))
        self._cursor.setPen(pen("accent", 1.5))
        self.title_axes("words read", reading.breakdown.total_name)
        self.setRange(xRange=(0, max(x[-1], 1)), yRange=(low, high), padding=0.02)
        self._label_strongest_words(reading, totals)

    def _label_strongest_words(self, reading: WordEvidence, totals: Array) -> None:
        """Label the curve with the strongest word in each of a few stretches, so that labels keep apart."""
        stretches = np.array_split(np.arange(len(reading.words)), 2 * _NAMED - 1)
        for item, stretch in zip(self._names, stretches[::2], strict=True):
            position = stretch[np.abs(reading.adds[stretch]).argmax()] if len(stretch) else None
            item.setVisible(position is not None and bool(reading.adds[position]))
            if position is not None:
                falls = bool(reading.adds[position] < 0)
                item.setFont(theme.font(11, bold=True))
                item.setText(
                    reading.words[position][:12], self._legend.colour(reading.breakdown.names[falls])
                )
                item.setAnchor(((position + 1) / len(reading.words), 0 if falls else 1))
                item.setPos(position + 1, totals[position + 1])

    def point(self, position: int | None) -> None:
        self._position = -1 if position is None else position
        self._cursor.setVisible(position is not None)
        self._cursor.setPos(self._position + 1)

    def _choose(self, position: int) -> None:
        if self._reading and self._reading.words:
            self.word_chosen.emit(min(max(position, 0), len(self._reading.words) - 1))

    def _position_at(self, point: QPoint) -> int:
        return round(float(self.getViewBox().mapSceneToView(self.mapToScene(point)).x())) - 1

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choose(self._position_at(event.position().toPoint()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if move := {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key())):
            self._choose(self._position + move)
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (reading := self._reading):
            position = self._position_at(event.pos())
            if 0 <= position < len(reading.words):
                adds, total = addend(reading.adds[position]), addend(reading.running_total[position + 1])
                text = f"“{reading.words[position][:60]}” adds {adds}, which makes {total}"
                QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return bool(super().viewportEvent(event))


class RunningCard(Card):
    def __init__(self, legend: Legend) -> None:
        self.plot, self.summary = RunningTotal(legend), label(role="muted", wrap=True)
        super().__init__("The score, word by word", (self.plot, 1), self.summary, spacing=4)

    def show_reading(self, reading: WordEvidence, position: int | None) -> None:
        breakdown = reading.breakdown
        self.plot.draw(reading)
        self.plot.point(position)
        others = len(breakdown.adds) - 1 > len(np.unique(reading.terms))
        opening = f"The {reading.explanation.terms.base_name or 'start'}" + (
            " and the terms outside words give" if others else " gives"
        )
        order = "" if reading.has_text else " The word order is not kept."
        start, total = addend(reading.start), addend(breakdown.total)
        self.summary.setText(
            f"{opening} {start}, and the words take it to {total}. "
            f"Above the line is {breakdown.names[0][:40]}.{order}"
        )
