"""One item in a small space: a thumbnail, or a line of text."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap

from core.base.formatting import clipped, number
from core.base.frozen import Array
from core.data.items import Items, Table, Texts
from gui.base import theme

_LENGTH = 160  # characters, of a summary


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


def first_cells(table: Table, row: int) -> dict[str, str]:
    """As they read, by their columns' names."""
    cells = {column.name: column.cell(row) for column in table.columns[:12]}
    return {
        name: "?" if cell is None else cell if isinstance(cell, str) else number(cell, 4)
        for name, cell in cells.items()
    }


def summary(items: Items, row: int) -> str:
    """A row's cells, a message's start, or the most frequent words where only counts are kept."""
    if isinstance(items, Table):
        text = ", ".join(f"{name} {value}" for name, value in first_cells(items, row).items())
    elif not isinstance(items, Texts):
        text = f"drawing {row + 1:,}"
    elif message := items.messages[row]:
        text = " · ".join(filter(None, (message.subject, message.body[: 4 * _LENGTH])))
    else:
        bag = items.bag(row)
        text = " ".join(sorted(bag, key=lambda word: (len(word) < 5, -bag[word]))[: _LENGTH // 5])
    return clipped(" ".join(text.split()), _LENGTH)
