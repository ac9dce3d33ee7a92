"""A small plot that marks the probe's score on the step function or the sigmoid."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.base.formatting import number
from core.models.explanation import Explanation
from core.models.scores import sigmoid
from gui.base import theme
from gui.state.legend import Legend
from gui.widgets.labels import tooltip
from gui.widgets.plane.overlays import stroke
from gui.widgets.saving import saves_as_picture

_REACH = 7.0
"""The plot shows z from minus this to plus this. A probe beyond rests at the end of the curve."""


class DecisionCurve(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("From score to decision")
        self.z, self.cutoff, self.smooth, self.colour = 0.0, 0.0, False, QColor()
        self.said_yes = True
        """Whether the verdict is the plotted class, which z alone cannot tell when it equals the cutoff."""
        self.setMinimumHeight(theme.pixels(44))
        saves_as_picture(self, "Decision")

    def show_explanation(self, explanation: Explanation, legend: Legend) -> None:
        subject = explanation.positive if len(explanation.classes) == 2 else explanation.label
        self.z, self.cutoff = explanation.lead(subject), explanation.rule.cutoff
        self.smooth, self.said_yes = explanation.kind.has_probabilities, explanation.label == subject
        self.colour = legend.colour(explanation.verdict)
        self.update()
        measure = "log-odds against the rest" if self.smooth else "lead over the next class"
        self.setToolTip(tooltip(f"z is “{explanation.classes[subject]}”’s {measure}."))

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRectF(self.rect()).adjusted(theme.pixels(22), 7, -8, -theme.pixels(15))

        def place(z: float, rise: float) -> QPointF:
            return QPointF(
                box.center().x() + z / _REACH * box.width() / 2, box.bottom() - rise * box.height()
            )

        z, edge = np.clip([self.z, self.cutoff], -_REACH, _REACH).tolist()
        if self.smooth:
            zs = np.linspace(-_REACH, _REACH, 41)
            curve, height = (
                list(zip(zs.tolist(), sigmoid(zs).tolist(), strict=True)),
                float(sigmoid(np.array(z))),
            )
        else:
            curve, height = [(-_REACH, 0), (edge, 0), (edge, 1), (_REACH, 1)], self.said_yes
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(stroke("line", 1))
            painter.drawLine(box.bottomLeft(), box.bottomRight())
            painter.drawLine(place(edge, 0), place(edge, 1))
            painter.setPen(stroke("text", 1.6))
            painter.drawPolyline([place(*point) for point in curve])
            painter.setFont(theme.font(11))
            painter.setPen(theme.colour("muted"))
            mark = f"z = {number(self.cutoff)}"
            width = painter.fontMetrics().horizontalAdvance(mark)
            painter.drawText(
                QPointF(min(place(edge, 0).x() - width / 2, self.width() - width), self.height() - 3), mark
            )
            for level, text in enumerate(("0", "1") if self.smooth else ("−1", "+1")):
                painter.drawText(QPointF(0, place(0, level).y() + 4), text)
            painter.setPen(stroke("card", 1.5))
            painter.setBrush(self.colour)
            painter.drawEllipse(place(z, height), 6, 6)
