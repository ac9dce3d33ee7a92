"""A drawing as a value, which undo can keep, and how it becomes pixels for the screen and for the model."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPen

from core.base.frozen import Array
from core.features.image.normalise import SIDE
from gui.widgets.items import picture_image

PEN_WIDTH = 0.04
ERASER_WIDTH = 0.1
_ROUNDING = 0.025  # how far from a point the line may bend, so that a quick 7 keeps its corner
_LONGEST = 48  # points; a longer stroke goes on as a new one, so that no move redraws much
_MODEL_SIDE = 8 * SIDE
Point = tuple[float, float]


@dataclass(frozen=True)
class Stroke:
    points: tuple[Point, ...]
    """The stroke's points, in fractions of the canvas's side, like every length in this module."""
    cells: bool = False
    erases: bool = False


@dataclass(frozen=True, eq=False)
class Drawing:
    picture: Array | None = None
    """A picture from a file or a dataset, which lies under the strokes."""
    strokes: tuple[Stroke, ...] = ()
    sample: bool = False
    """Whether this is the page's opening sample, which the first new stroke replaces."""
    caption: str = ""

    def begun(self, stroke: Stroke) -> "Drawing":
        kept = Drawing() if self.sample and not stroke.erases else self
        return Drawing(kept.picture, (*kept.strokes, stroke))

    def continued(self, point: Point) -> "Drawing":
        *earlier, last = self.strokes
        if len(last.points) == _LONGEST:
            earlier.append(last)
            last = replace(last, points=last.points[-2:])
        return replace(self, strokes=(*earlier, replace(last, points=(*last.points, point))))


class Sheet:
    """Renders drawings to images, caching all but the last stroke, which alone changes as the pen moves."""

    def __init__(self) -> None:
        self._settled = (Drawing(), QImage())

    def ink(self, drawing: Drawing, side: int) -> QImage:
        known, image = self._settled
        earlier = drawing.strokes[:-1]
        done = len(known.strokes)
        if image.width() != side or known.picture is not drawing.picture or known.strokes != earlier[:done]:
            image, done = _fitted(drawing.picture, side), 0
        image = _with_strokes(image, earlier[done:])
        self._settled = (Drawing(drawing.picture, earlier), image)
        return _with_strokes(image, drawing.strokes[-1:])

    def picture(self, drawing: Drawing) -> Array | None:
        """The pixels to give the model: an untouched picture as it came, or None if there is no ink."""
        pixels = drawing.picture
        if drawing.strokes:
            image = self.ink(drawing, _MODEL_SIDE)
            pixels = np.frombuffer(image.constBits(), np.uint8).reshape(_MODEL_SIDE, _MODEL_SIDE).copy()
        return pixels if pixels is not None and pixels.any() else None


def _fitted(picture: Array | None, side: int) -> QImage:
    image = QImage(side, side, QImage.Format.Format_Alpha8)
    image.fill(0)
    if picture is not None:
        source = picture_image(picture)
        size = source.size().scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
        scaled = source.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        with QPainter(image) as painter:
            painter.drawImage((side - size.width()) // 2, (side - size.height()) // 2, scaled)
    return image


def _with_strokes(under: QImage, strokes: tuple[Stroke, ...]) -> QImage:
    image, modes = under.copy(), QPainter.CompositionMode
    with QPainter(image) as painter:
        painter.scale(image.width(), image.height())
        for stroke in strokes:
            painter.setCompositionMode(
                modes.CompositionMode_DestinationOut if stroke.erases else modes.CompositionMode_SourceOver
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, not stroke.cells)
            (_paint_cells if stroke.cells else _paint_line)(painter, stroke)
    return image


def _paint_line(painter: QPainter, stroke: Stroke) -> None:
    points = [QPointF(*point) for point in stroke.points]
    path = QPainterPath(points[0])
    for before, point, after in zip(points, points[1:], points[2:], strict=False):
        path.lineTo(_towards(point, before))
        path.quadTo(point, _towards(point, after))
    path.lineTo(points[-1] + QPointF(1e-4, 0))  # Qt draws no dot for a line of no length
    width = ERASER_WIDTH if stroke.erases else PEN_WIDTH
    pen = QPen(Qt.GlobalColor.black, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    painter.strokePath(path, pen)


def _towards(point: QPointF, other: QPointF) -> QPointF:
    line = QLineF(point, other)
    return line.pointAt(_ROUNDING / max(line.length(), 2 * _ROUNDING))


def _paint_cells(painter: QPainter, stroke: Stroke) -> None:
    """Fill every grid cell along the stroke, including those that a fast pointer skipped."""
    visited = np.floor(np.array([stroke.points[0], *stroke.points]) * SIDE)
    for start, stop in pairwise(visited):
        for column, row in np.linspace(start, stop, int(np.abs(stop - start).max()) + 1).round() / SIDE:
            painter.fillRect(QRectF(column, row, 1 / SIDE, 1 / SIDE), Qt.GlobalColor.black)
