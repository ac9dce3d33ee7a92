"""One item in a small space: a thumbnail, or a line of text."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap

from core.data.items import Items, Table, Texts
from core.frozen import Array
from core.wording import number
from gui import theme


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


def summary(items: Items, row: int, length: int = 160) -> str:
    """A row's cells, a message's start, or the most frequent words where only counts are kept."""
    if isinstance(items, Table):
        cells = ((column.name, column.cell(row)) for column in items.columns[:12])
        text = ", ".join(
            f"{name} {'?' if cell is None else cell if isinstance(cell, str) else number(cell, 4)}"
            for name, cell in cells
        )
    elif not isinstance(items, Texts):
        text = f"drawing {row + 1:,}"
    elif message := items.messages[row]:
        text = " · ".join(filter(None, (message.subject, message.body[: 4 * length])))
    else:
        bag = items.bag(row)
        text = " ".join(sorted(bag, key=lambda word: (len(word) < 5, -bag[word]))[: length // 5])
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"
