"""Each class's score as a bar. A joint is a rectangle: its prior wide, its likelihood high."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.base.formatting import number, percent, probability
from core.models.explanation import Explanation
from core.models.scores import ScoreKind, softmax
from core.presenters.prediction import from_log
from gui.base import theme
from gui.state.legend import Legend
from gui.widgets.painting import elided
from gui.widgets.saving import saves_as_picture


class ScoreBars(QWidget):
    def __init__(self, legend: Legend) -> None:
        super().__init__()
        self.setAccessibleName("The scores")
        self._legend, self.caption = legend, ""
        self.bars: list[tuple[str, float, float, str, str]] = []
        """Each has its class, its width and height as shares, and the texts above and below it."""
        self.setMinimumHeight(theme.pixels(80))
        saves_as_picture(self, "Scores")

    def show_explanation(self, found: Explanation) -> None:
        scores, chances, count = found.scores, found.probabilities, len(found.classes)
        widths, heights = np.full(count, 1 / count), scores
        below = [""] * count if chances is None else list(map(percent, chances))
        above, self.caption = [f"z = {number(z, 4)}" for z in scores], "The highest score is the verdict."
        if found.kind is ScoreKind.LOG_JOINT:
            logs, widths = found.terms.scores.sum(axis=0), np.exp(found.terms.base)
            heights = softmax(logs[None])[0] * np.isfinite(logs)
            above = [
                f"{probability(prior)} × {from_log(log)}" for prior, log in zip(widths, logs, strict=True)
            ]
            self.caption = "A joint is an area: the prior wide, and the likelihood high."
        elif found.kind is ScoreKind.SHARE:
            above, below, self.caption = below, [""] * count, "Each class’s share."
        heights = heights / (np.abs(heights).max() or 1)
        self.bars = list(zip(found.classes, widths.tolist(), heights.tolist(), above, below, strict=True))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        line, heights = theme.pixels(17), [0.0, *(bar[2] for bar in self.bars)]
        unit = (self.height() - 2 * line) / (float(np.ptp(heights)) or 1)
        floor, slot = line + max(heights) * unit, self.width() / max(len(self.bars), 1)
        widest = max((bar[1] for bar in self.bars), default=1) or 1
        with QPainter(self) as painter:
            painter.setFont(theme.font(12))
            painter.setPen(theme.colour("line"))
            painter.drawLine(0, round(floor), self.width(), round(floor))
            painter.setPen(theme.colour("text"))
            for place, (name, width, height, above, below) in enumerate(self.bars):
                wide, top = 0.8 * slot * width / widest, floor - max(height, 0) * unit
                box = QRectF((place + 0.5) * slot - wide / 2, top, wide, abs(height) * unit)
                painter.fillRect(box, theme.faded(self._legend.colour(name), 0.8))
                for text, y in ((above, top - line), (f"{name} {below}".strip(), self.height() - line)):
                    shown = elided(painter.fontMetrics(), text, int(slot))
                    painter.drawText(QRectF(place * slot, y, slot, line), Qt.AlignmentFlag.AlignCenter, shown)
