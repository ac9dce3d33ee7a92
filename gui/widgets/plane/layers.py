"""The two pictures that the view keeps between frames: the tinted regions, and the points."""

from collections.abc import Sequence

import numpy as np
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap, QTransform

from core.base.frozen import Array
from core.views.boundary.regions import Regions
from gui.base import theme

MOST_MARKERS = 4500
"""The most points that are drawn as markers. With more, each is a dot."""
_SHADES = 32
_TINTS = (0.04, 0.24)
"""The strength of a region's tint, at no confidence and at full confidence."""


def tinted(regions: Regions, colours: Sequence[QColor]) -> QImage:
    paper = np.array(theme.colour("card").getRgb()[:3])  # type: ignore[index]
    inks = np.array([colour.getRgb()[:3] for colour in colours])  # type: ignore[index]
    mixed = paper + np.linspace(*_TINTS, _SHADES)[:, None] * (inks[:, None] - paper)
    palette = (
        mixed.round().astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32) | 0xFF000000
    ).ravel()
    shades = (
        _SHADES // 2 if regions.confidence is None else (regions.confidence * (_SHADES - 1)).astype(np.int32)
    )
    return _image(
        palette.take(regions.labels.astype(np.int32) * _SHADES + shades), QImage.Format.Format_RGB32
    )


def marker(symbol: str, colour: QColor, size: float, hollow: bool, ratio: float = 2) -> QPixmap:
    side = int(np.ceil((size * 1.25 + 3) * ratio))
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    pixmap.setDevicePixelRatio(ratio)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _draw_marker(painter, QPointF(side, side) / (2 * ratio), size, symbol, colour, hollow)
    return pixmap


def _draw_marker(
    painter: QPainter, at: QPointF, size: float, symbol: str, colour: QColor, hollow: bool
) -> None:
    size *= 1 if symbol in ("o", "s") else 1.2
    painter.setPen(QPen(colour, 1.4) if hollow else QPen(theme.colour("card", 0.8), 0.8))
    painter.setBrush(theme.colour("card") if hollow else colour)
    painter.drawPath(QTransform.fromScale(size, size).map(Symbols[symbol]).translated(at))


def _diameter(count: int) -> float:
    return theme.scale * (9.5 if count <= 400 else 7.5 if count <= 1500 else 5.5)


def outlined(
    painter: QPainter, pixels: Array, styles: Array, looks: Sequence[tuple[str, QColor, bool]], sizes: Array
) -> None:
    """Draw the points' markers as vector shapes, scaled by `sizes`, the largest first."""
    painter.save()
    for i in np.argsort(-sizes, kind="stable").tolist():
        _draw_marker(painter, QPointF(*pixels[i]), sizes[i] * _diameter(len(pixels)), *looks[styles[i]])
    painter.restore()


def dotted(
    pixels: Array,
    styles: Array,
    looks: Sequence[tuple[str, QColor, bool]],
    size: tuple[int, int],
    ratio: float,
) -> QImage:
    """Render the points' markers to an image. `styles` indexes `looks`: (symbol, colour, is hollow)."""
    width, height = size
    if len(pixels) > MOST_MARKERS:
        return _dots(pixels, styles, looks, size)
    image = QImage(round(width * ratio), round(height * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    diameter = _diameter(len(pixels))
    with QPainter(image) as painter:
        markers = {
            i: marker(looks[i][0], looks[i][1], diameter, looks[i][2], ratio)
            for i in np.unique(styles).tolist()
        }
        corners = pixels - (next(iter(markers.values())).width() / ratio / 2 if markers else 0)
        for (x, y), style in zip(corners.tolist(), styles.tolist(), strict=True):
            painter.drawPixmap(QPointF(x, y), markers[style])
    return image


def ringed(painter: QPainter, pixels: Array, ratio: float) -> None:
    """Draw a ring around each of these pixels, by stamping one image, since there may be thousands."""
    radius = theme.scale * (8.5 if len(pixels) <= 150 else 6)
    side = int(np.ceil((2 * radius + 3) * ratio))
    ring = QPixmap(side, side)
    ring.fill(Qt.GlobalColor.transparent)
    with QPainter(ring) as own:
        own.setRenderHint(QPainter.RenderHint.Antialiasing)
        own.setPen(QPen(theme.colour("accent"), 1.4 * ratio))
        own.drawEllipse(QPointF(side / 2, side / 2), radius * ratio, radius * ratio)
    ring.setDevicePixelRatio(ratio)
    for x, y in (pixels[(np.abs(pixels) < 1e5).all(axis=1)] - side / ratio / 2).tolist():
        painter.drawPixmap(QPointF(x, y), ring)


def _dots(
    pixels: Array, styles: Array, looks: Sequence[tuple[str, QColor, bool]], size: tuple[int, int]
) -> QImage:
    """Render very many points as dots of two pixels a side, with validation points paler."""
    inks = np.array(
        [(colour.lighter(135) if hollow else colour).rgb() for _, colour, hollow in looks], np.uint32
    )
    canvas = np.zeros((size[1] + 20, size[0] + 20), np.uint32)
    places = (pixels + 8).astype(np.intp) @ (1, canvas.shape[1])
    for offset in (0, 1, canvas.shape[1], canvas.shape[1] + 1):
        canvas.ravel()[places + offset] = inks[styles]
    return _image(canvas[9 : size[1] + 9, 9 : size[0] + 9], QImage.Format.Format_ARGB32_Premultiplied)


def _image(words: Array, form: QImage.Format) -> QImage:
    data = np.ascontiguousarray(words, np.uint32)
    return QImage(data.data, data.shape[1], data.shape[0], 4 * data.shape[1], form).copy()


def extent(regions: Regions) -> QRectF:
    """The rectangle, in pixels, that the regions' image covers in the window it was computed for."""
    rows, columns = regions.labels.shape
    return QRectF(
        -regions.spacing / 2, -regions.spacing / 2, columns * regions.spacing, rows * regions.spacing
    )
