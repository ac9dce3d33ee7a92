"""What is drawn over the regions: borders, arrows, ellipses, rings and the axes."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from core.base.formatting import number
from core.base.frozen import Array
from core.views.boundary.regions import Window
from core.views.boundary.scene import Scene, shafts
from gui.base import theme
from gui.widgets.painting import elided

_DASH = 7  # pixels
_FAR = 1e5  # pixels; Qt is slow to stroke what reaches much further


def stroke(colour: QColor | str, width: float) -> QPen:
    made = QPen(theme.colour(colour) if isinstance(colour, str) else colour, width * theme.scale)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)  # caps would overlap, and bead a line made of segments
    return made


def segments(painter: QPainter, ends: Array, pen: QPen, dashed: bool = False) -> None:
    ends = ends[(np.abs(ends) < _FAR).all(axis=(1, 2))]
    if dashed:
        # The segments are in no order, so a dash is decided by where a segment lies.
        steep = np.abs(ends[:, 1] - ends[:, 0]).argmax(axis=1)
        ends = ends[ends.mean(axis=1)[np.arange(len(ends)), steep] // _DASH % 2 == 0]
    painter.setPen(pen)
    painter.drawLines([QLineF(*line) for line in ends.reshape(-1, 4).tolist()])


def rings(painter: QPainter, pixels: Array, radius: float, pen: QPen) -> None:
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for x, y in pixels[(np.abs(pixels) < _FAR).all(axis=1)].tolist():
        painter.drawEllipse(QPointF(x, y), radius * theme.scale, radius * theme.scale)


def halos(painter: QPainter, pixels: Array, sizes: Array) -> None:
    """Draw a ring around each point, larger and darker with its size, which is from 0 to 1."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    near = (np.abs(pixels) < _FAR).all(axis=1)
    for (x, y), size in zip(pixels[near].tolist(), sizes[near].tolist(), strict=True):
        radius = (4 + 12 * size) * theme.scale
        painter.setPen(QPen(theme.colour("text", 0.15 + 0.7 * size), 0))
        painter.drawEllipse(QPointF(x, y), radius, radius)


def cross(painter: QPainter, at: Array) -> None:
    arms = (
        np.array([[[5, 0], [12, 0]], [[-5, 0], [-12, 0]], [[0, 5], [0, 12]], [[0, -5], [0, -12]]])
        * theme.scale
    )
    segments(painter, at + arms, stroke("card", 4))
    segments(painter, at + arms, stroke("accent", 2))


def centres(painter: QPainter, path: Array, colour: Callable[[int], QColor]) -> None:
    """Numbered discs at the centres of k-means, each with its trail. `path` is rounds × centres × 2."""
    painter.setFont(theme.font(12, bold=True))
    for k, trail in enumerate(np.clip(path, -_FAR, _FAR).swapaxes(0, 1)):
        segments(painter, np.stack([trail[:-1], trail[1:]], axis=1), stroke(theme.faded(colour(k), 0.5), 3))
        box = QRectF(*(QPointF(*(trail[-1] + theme.pixels(10) * side)) for side in (-1, 1)))
        painter.setPen(stroke(colour(k), 3))
        painter.setBrush(theme.colour("card", 0.85))
        painter.drawEllipse(box)
        painter.setPen(theme.colour("text"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(k + 1))


def borders(painter: QPainter, scene: Scene, window: Window, others: Sequence[Array]) -> None:
    for other in others:
        segments(painter, window.to_pixels(other), stroke(theme.colour("accent", 0.55), 1.1))
    if scene.raw is not None:
        segments(painter, window.to_pixels(scene.raw), stroke("accent", 1.3))
    if scene.margins is not None:
        segments(painter, window.to_pixels(scene.margins), stroke("muted", 1))
    if scene.ghost is not None:
        segments(painter, window.to_pixels(scene.ghost), stroke("faint", 1.3), dashed=True)
    segments(painter, window.to_pixels(scene.regions.borders), stroke("text", 1.7))


def ellipses(painter: QPainter, scene: Scene, window: Window, colour: Callable[[int], QColor]) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for label, mean, deviation in scene.ellipses:
        centre, radii = window.to_pixels(mean), deviation / (window.across, window.down)
        for multiple in (1, 2) if np.abs([*centre, *radii]).max() < _FAR else ():
            painter.setPen(stroke(theme.faded(colour(label), 1 / multiple), 1.5))
            painter.drawEllipse(QPointF(*centre), *(multiple * radii))


def arrows(painter: QPainter, scene: Scene, window: Window, colour: Callable[[int], QColor]) -> None:
    for label, tail, tip in shafts(scene.arrows, window):
        if (np.abs(tail) < _FAR).all():
            arrow(painter, QLineF(*tail, *tip), theme.colour("text") if label is None else colour(label))


def arrow(painter: QPainter, shaft: QLineF, ink: QColor, symbol: str = "w") -> None:
    def from_tip(length: float, turn: float) -> QPointF:
        return shaft.p2() + QLineF.fromPolar(length * theme.scale, shaft.angle() + turn).p2()

    painter.setPen(stroke(ink, 1.8))
    painter.setBrush(ink)
    painter.drawLine(shaft)
    painter.drawPolygon([shaft.p2(), from_tip(10, 155), from_tip(10, -155)])
    centre = from_tip(14, 0)
    painter.setPen(stroke(ink, 1))
    painter.setBrush(theme.colour("card", 0.45))  # so that the points under it show through
    painter.drawEllipse(centre, 11 * theme.scale, 11 * theme.scale)
    font = QFont(theme.font(15, bold=True))
    font.setItalic(True)
    painter.setFont(font)
    painter.drawText(
        QRectF(centre, centre).adjusted(-15, -15, 15, 15),
        Qt.AlignmentFlag.AlignCenter,
        symbol,
    )


def axes(painter: QPainter, window: Window, titles: tuple[str, str]) -> None:
    painter.setFont(theme.font(11))
    painter.setPen(theme.colour("muted"))
    width, height, line = window.width, window.height, theme.pixels(16)
    advance, centred = painter.fontMetrics().horizontalAdvance, Qt.AlignmentFlag.AlignCenter
    across, up = (elided(painter.fontMetrics(), t, 2 * width // 3) for t in titles)
    for value, text in _ticks(window.left, window.across * width, width / theme.pixels(90)):
        if 40 < (x := (value - window.left) / window.across) < width - advance(across) - 40:
            painter.drawText(QRectF(x - 50, height - line - 2, 100, line), centred, text)
    for value, text in _ticks(
        window.top - window.down * height, window.down * height, height / theme.pixels(70)
    ):
        if 2 * line < (y := (window.top - value) / window.down) < height - 1.5 * line:
            painter.drawText(QPointF(7, y + 4), text)
    painter.setFont(theme.font(12, bold=True))
    painter.drawText(QPointF(7, line), up)
    painter.drawText(QRectF(0, height - line - 2, width - 8, line), Qt.AlignmentFlag.AlignRight, across)


def _ticks(low: float, span: float, most: float) -> list[tuple[float, str]]:
    rough = span / max(most, 1)
    power = 10.0 ** math.floor(math.log10(rough))
    step = power * next(m for m in (1, 2, 5, 10) if m * power >= rough * 0.8)
    digits = max(3, math.ceil(math.log10((abs(low) + span) / step)) + 1)
    values = [i * step for i in range(math.ceil(low / step), math.floor((low + span) / step) + 1)]
    return [(value, number(value, digits)) for value in values]
