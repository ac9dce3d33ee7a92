"""Turns pixel arrays and pictured items into Qt images and thumbnails."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPixmap

from core.base.frozen import Array
from core.data.items import Items
from gui.base import theme


def rgba_image(pixels: Array) -> QImage:
    """Make a QImage from an array of bytes of shape (height, width, 4)."""
    data = np.ascontiguousarray(pixels, np.uint8)
    height, width, _ = data.shape
    return QImage(data.data, width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()


def reach(values: Array) -> float:
    """The magnitude that gets full colour in a heat map: the 98th percentile, so as to ignore outliers."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    return float(np.quantile(sizes, 0.98)) if len(sizes) else 1.0


def shaded(values: Array, full: float, above: QColor, below: QColor) -> QImage:
    pixels = np.empty((*values.shape, 4), np.uint8)
    pixels[...] = np.where((values >= 0)[..., None], above.getRgb(), below.getRgb())  # type: ignore[call-overload]
    pixels[..., 3] = np.minimum(np.abs(values) / full, 1) * pixels[..., 3]
    return rgba_image(pixels)


def picture_image(picture: Array) -> QImage:
    """Make a QImage of a colour picture, or of a drawing in the text colour on a transparent ground."""
    pixels = np.full((*picture.shape[:2], 4), 255, np.uint8)
    if picture.ndim == 3:
        pixels[..., :3] = picture
    else:
        ink = theme.colour("text")
        pixels[..., :3], pixels[..., 3] = (ink.red(), ink.green(), ink.blue()), picture
    return rgba_image(pixels)


def thumbnail(items: Items, row: int, side: int) -> QPixmap | None:
    """An item's picture within a square, or None if its kind has no pictures."""
    if (picture := items.picture(row)) is None:
        return None
    mode = Qt.TransformationMode.SmoothTransformation
    scaled = picture_image(picture).scaled(2 * side, 2 * side, Qt.AspectRatioMode.KeepAspectRatio, mode)
    scaled.setDevicePixelRatio(2)
    return QPixmap.fromImage(scaled)
