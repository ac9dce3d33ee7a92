"""From score to decision: the probe's place on the step or the sigmoid, and its angle to w."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.base.formatting import number
from core.views.boundary.probe import Probed
from core.views.ledger import Ledger
from gui.base import theme
from gui.pages.boundary.overlays import stroke
from gui.state.legend import Legend
from gui.widgets.labels import Elided, tooltip
from gui.widgets.layout import column
from gui.widgets.saving import saves_as_picture

_REACH = 7.0
"""Of z, to either side. A probe beyond it rests at the end of the curve."""


class Curve(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("From score to decision")
        self.z, self.smooth, self.colour = 0.0, False, QColor()
        self.setMinimumHeight(theme.pixels(48))
        saves_as_picture(self, "Decision")

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRectF(self.rect()).adjusted(theme.pixels(22), 7, -8, -theme.pixels(15))

        def place(z: float, rise: float) -> QPointF:
            return QPointF(
                box.center().x() + z / _REACH * box.width() / 2, box.bottom() - rise * box.height()
            )

        def rise(z: float) -> float:
            return float(1 / (1 + np.exp(-z)) if self.smooth else z >= 0)

        zs = np.linspace(-_REACH, _REACH, 41).tolist() if self.smooth else [-_REACH, -1e-9, 0, _REACH]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(stroke("line", 1))
            painter.drawLine(box.bottomLeft(), box.bottomRight())
            painter.drawLine(place(0, 0), place(0, 1))
            painter.setPen(stroke("text", 1.6))
            painter.drawPolyline([place(z, rise(z)) for z in zs])
            painter.setFont(theme.font(11))
            painter.setPen(theme.colour("muted"))
            painter.drawText(
                self.rect().adjusted(theme.pixels(14), 0, 0, 0),
                Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter,
                "z = 0",
            )
            for height, text in enumerate(("0", "1") if self.smooth else ("−1", "+1")):
                painter.drawText(QPointF(0, place(0, height).y() + 4), text)
            painter.setPen(stroke("card", 1.5))
            painter.setBrush(self.colour)
            z = float(np.clip(self.z, -_REACH, _REACH))
            painter.drawEllipse(place(z, rise(z)), 6, 6)


class Decision(QWidget):
    def __init__(self, legend: Legend) -> None:
        self.curve, self.angle = Curve(), Elided(role="muted")
        super().__init__()
        self.setLayout(column((self.curve, 1), self.angle, spacing=2))
        self._legend = legend
        self.angle.setObjectName("angle")

    def show_reading(self, reading: Probed | None) -> None:
        """Hidden for a model that counts votes or shares, which has no such curve."""
        ledger = Ledger.of(reading.explanation) if reading else None
        self.setVisible(bool(ledger and not ledger.ordered and len(ledger.explanation.classes) > 1))
        if not (reading and ledger):
            return
        explanation, angle = reading.explanation, reading.angle
        self.curve.z, self.curve.smooth = ledger.total, explanation.probabilities is not None
        self.curve.colour = self._legend.colour(explanation.verdict)
        self.curve.update()
        several = len(explanation.classes) > 2
        self.curve.setToolTip(
            tooltip("z is the best score less the next." if several else "From z to the decision.")
        )
        self.angle.setVisible(explanation.terms.factor == "weight")
        self.angle.setText(
            f"|w| |f| cos θ = {number(angle.weights)} × {number(angle.features)} × cos {angle.degrees:.0f}°"
            if angle
            else "A vector of zeros has no angle."
        )
