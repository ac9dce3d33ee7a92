"""Small pictures with captions, as large as their place allows."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.base.frozen import Array
from gui.base import theme
from gui.widgets.items import rgba_image
from gui.widgets.painting import elided
from gui.widgets.saving import saves_as_picture

_GAP = 8


class Tile(NamedTuple):
    image: QImage
    caption: str = ""
    colour: QColor | None = None


def reach(values: Array) -> float:
    """The size that gets full colour. A few extreme values would otherwise wash out the rest."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    return float(np.quantile(sizes, 0.98)) if len(sizes) else 1.0


def shaded(values: Array, full: float, above: QColor, below: QColor) -> QImage:
    pixels = np.empty((*values.shape, 4), np.uint8)
    pixels[...] = np.where((values >= 0)[..., None], above.getRgb(), below.getRgb())  # type: ignore[call-overload]
    pixels[..., 3] = np.minimum(np.abs(values) / full, 1) * pixels[..., 3]
    return rgba_image(pixels)


class Gallery(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.tiles: Sequence[Tile] = ()
        self.setAccessibleName(title)
        self.setMinimumSize(60, 60)
        saves_as_picture(self, title)

    def set(self, tiles: Sequence[Tile]) -> None:
        self.tiles = tiles
        self.setAccessibleDescription(", ".join(tile.caption for tile in tiles))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (count := len(self.tiles)):
            return
        caption = theme.pixels(18) if any(tile.caption for tile in self.tiles) else 0

        def fitting(across: int) -> float:
            down = math.ceil(count / across)
            return min((self.width() + _GAP - 1) / across, (self.height() + _GAP - 1) / down - caption) - _GAP

        across = max(range(1, count + 1), key=fitting)
        side = max(int(fitting(across)), 4)
        left = (self.width() - across * (side + _GAP) + _GAP) // 2
        with QPainter(self) as painter:
            painter.setFont(theme.font(12, bold=True))
            for place, tile in enumerate(self.tiles):
                down, along = divmod(place, across)
                top = down * (side + caption + _GAP)
                square = QRectF(left + along * (side + _GAP), top + caption, side, side)
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, tile.image.width() > 32)
                painter.drawImage(square, tile.image)
                painter.setPen(theme.colour("line"))
                painter.drawRect(square)
                painter.setPen(tile.colour or theme.colour("text"))
                text = elided(painter.fontMetrics(), tile.caption, side)
                painter.drawText(
                    QRectF(square.left(), top, side, caption), Qt.AlignmentFlag.AlignCenter, text
                )
