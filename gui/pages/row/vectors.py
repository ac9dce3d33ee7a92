"""The dot product as two arrows from the origin, either of which can be dragged."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.base.formatting import number
from core.base.frozen import Array
from gui.base import theme
from gui.widgets.keys import ARROWS
from gui.widgets.labels import name
from gui.widgets.plane.overlays import arrow, segments, stroke
from gui.widgets.saving import saves_as_picture


class Vectors(QWidget):
    moved = Signal(str, object, object)
    """Carries "w" or "f", the new vector, and the gesture that the move is part of."""

    def __init__(self) -> None:
        super().__init__()
        self.vectors = {"w": np.zeros(2), "f": np.zeros(2)}
        self._held, self._gesture, self._reach = "", object(), 1.0
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumHeight(theme.pixels(80))
        name(
            self,
            "Two vectors",
            "Drag the tip of either arrow. Arrow keys move f, and with Shift they move w.",
        )
        saves_as_picture(self, "Dot product")

    def show_vectors(self, w: Array, f: Array) -> None:
        self.vectors = {"w": w, "f": f}
        if not self._held:  # the scale stays put under a drag
            self._reach = float(np.abs([w, f]).max() or 1) * 1.3
        self.update()

    @property
    def caption(self) -> str:
        w, f = self.vectors.values()
        if not (w.any() and f.any()):
            return "A vector of zeros has no angle."
        lengths = math.hypot(*w), math.hypot(*f)
        degrees = math.degrees(math.acos(float(np.clip(w @ f / math.prod(lengths), -1, 1))))
        product = " × ".join(map(number, lengths))
        return f"|w| |f| cos θ = {product} × cos {degrees:.0f}° = {number(float(w @ f))}"

    @property
    def _unit(self) -> float:
        return min(self.width(), self.height()) / 2 / self._reach

    @property
    def _notch(self) -> float:
        return float(10 ** math.floor(math.log10(self._reach / 2)) / 2)

    def place(self, vector: Array) -> Array:
        return np.asarray(np.array([self.width(), self.height()]) / 2 + vector * (self._unit, -self._unit))

    def paintEvent(self, event: QPaintEvent) -> None:
        (w, f), origin, far = self.vectors.values(), self.place(np.zeros(2)), 4 * self._reach
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            segments(
                painter, self.place(far * np.array([[[-1, 0], [1, 0]], [[0, -1], [0, 1]]])), stroke("line", 1)
            )
            if w.any():
                across, foot = np.array([-w[1], w[0]]) / math.hypot(*w) * far, w * (w @ f) / (w @ w)
                dashed = stroke("faint", 1)
                dashed.setStyle(Qt.PenStyle.DashLine)
                segments(painter, self.place(np.array([[-across, across], [f, foot]])), dashed)
                segments(
                    painter, self.place(np.array([[0 * foot, foot]])), stroke(theme.colour("accent", 0.3), 7)
                )
            if w.any() and f.any():
                start, radius = (
                    math.degrees(math.atan2(f[1], f[0])),
                    0.4 * self._unit * min(map(np.linalg.norm, (w, f))),
                )
                turn = (math.degrees(math.atan2(w[1], w[0])) - start + 180) % 360 - 180
                painter.setPen(stroke("muted", 1))
                painter.drawArc(
                    QRectF(QPointF(*(origin - radius)), QPointF(*(origin + radius))),
                    round(16 * start),
                    round(16 * turn),
                )
            for (symbol, vector), ink in zip(self.vectors.items(), ("text", "accent"), strict=True):
                arrow(
                    painter, QLineF(QPointF(*origin), QPointF(*self.place(vector))), theme.colour(ink), symbol
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            at = np.array([event.position().x(), event.position().y()])
            self._held = min("fw", key=lambda symbol: math.dist(self.place(self.vectors[symbol]), at))
            self._gesture = object()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held:
            at = np.array([event.position().x(), event.position().y()])
            self._move(self._held, (at - self.place(np.zeros(2))) / (self._unit, -self._unit))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = ""
        self.show_vectors(*self.vectors.values())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROWS.get(Qt.Key(event.key())):
            symbol = "w" if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else "f"
            self._move(symbol, self.vectors[symbol] + np.array(step) * (self._notch, -self._notch))
        else:
            event.ignore()

    def _move(self, symbol: str, to: Array) -> None:
        """Emit `moved` with the vector snapped to round numbers, so that the arithmetic stays short."""
        self.moved.emit(symbol, ((to / self._notch).round() * self._notch).round(12) + 0.0, self._gesture)
