"""The largest of some signed values, as bars on either side of zero."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.base.formatting import number
from core.base.frozen import Array
from gui.base import theme
from gui.widgets.painting import RIGHT, elided
from gui.widgets.saving import saves_as_picture

_MOST = 40


class Bars(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.bars: list[tuple[str, float]] = []
        self._colours = (QColor(), QColor())
        self.setAccessibleName(title)
        saves_as_picture(self, title)

    def set(self, names: Sequence[str], values: Array, below: QColor, above: QColor) -> None:
        """A few keep their order, so that each bar stays in its place while training plays."""
        order = np.arange(len(values)) if len(values) <= 8 else np.argsort(-np.abs(values), kind="stable")
        self.bars = [(names[j], float(values[j])) for j in order[:_MOST].tolist()]
        self._colours = (below, above)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        height = min(max(self.height() // max(len(self.bars), 1), theme.pixels(20)), theme.pixels(30))
        if not (bars := self.bars[: self.height() // height]):
            return
        values = np.array([value for _, value in bars])
        longest = float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1.0
        lengths = np.clip(values / longest, -1, 1)
        metrics, figures = self.fontMetrics(), theme.pixels(64)
        named = min(max(metrics.horizontalAdvance(name) for name, _ in bars) + 2, self.width() // 2)
        low, high = min(lengths.min(), 0), max(lengths.max(), 0)
        unit = (self.width() - named - figures - 12) / ((high - low) or 1)
        zero = named + 12 - low * unit
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("border"))
            painter.drawLine(QLineF(zero, 0, zero, height * len(bars)))
            for place, ((name, value), length) in enumerate(zip(bars, lengths, strict=True)):
                top = place * height
                painter.setPen(theme.colour("text"))
                short = elided(metrics, name, named)
                painter.drawText(QRectF(0, top, named, height), RIGHT, short)
                painter.drawText(QRectF(0, top, self.width(), height), RIGHT, number(round(value, 12)))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(self._colours[value > 0])
                bar = QRectF(zero, top + height * 0.25, length * unit, height * 0.5)
                painter.drawRoundedRect(bar.normalized(), 3, 3)
