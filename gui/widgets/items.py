"""A picture in a small space."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap

from core.base.frozen import Array
from gui.base import theme


def rgba_image(pixels: Array) -> QImage:
    """From height × width × 4 bytes."""
    data = np.ascontiguousarray(pixels, np.uint8)
    height, width, _ = data.shape
    return QImage(data.data, width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()


def ink_image(picture: Array) -> QImage:
    """A picture whose ink is 255, in the text colour on nothing."""
    pixels = np.empty((*picture.shape, 4), np.uint8)
    ink = theme.colour("text")
    pixels[..., :3], pixels[..., 3] = (ink.red(), ink.green(), ink.blue()), picture
    return rgba_image(pixels)


def thumbnail(picture: Array, side: int = 28) -> QPixmap:
    mode = Qt.TransformationMode.SmoothTransformation
    scaled = ink_image(picture).scaled(2 * side, 2 * side, Qt.AspectRatioMode.KeepAspectRatio, mode)
    scaled.setDevicePixelRatio(2)
    return QPixmap.fromImage(scaled)
