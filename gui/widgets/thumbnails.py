"""Thumbnails for a list of pictured items. Photographs are decoded on a worker as they come into sight."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QAbstractItemView

from core.base.errors import InputError
from core.data.items import Items, Photos
from gui.base import theme
from gui.state.workers import Worker
from gui.widgets.items import picture_image, thumbnail

_KEPT = 400
_AT_ONCE = 24
Key = tuple[int, int]
"""A photograph's fingerprint, and the side of its thumbnail."""


class Thumbnails(QObject):
    def __init__(self, view: QAbstractItemView, worker: Worker) -> None:
        super().__init__(view)
        self._view, self._worker = view, worker
        self._made: dict[Key, QPixmap] = {}
        self._wanted: dict[Key, Items] = {}

    def of(self, items: Items, row: int, side: int) -> Callable[[], QPixmap | None] | None:
        """The `picture` of a table's cell that shows this item, or None if its kind has no pictures."""
        make = self._photograph if isinstance(items, Photos) else thumbnail
        return partial(make, items, row, side) if items.is_pictured else None

    def _photograph(self, items: Items, row: int, side: int) -> QPixmap:
        """The thumbnail, or a blank square until it is ready and the view is painted again."""
        item = items.take(np.array([row]))
        if (key := (int(item.fingerprints[0]), side)) in self._made:
            return self._made[key]
        if not self._wanted:
            QTimer.singleShot(0, self, self._decode)
        self._wanted[key] = item
        blank = QPixmap(side, side)
        blank.fill(theme.colour("well"))
        return blank

    def _decode(self) -> None:
        batch, ratio = list(self._wanted.items())[:_AT_ONCE], self._view.devicePixelRatioF()
        self._worker.ask(lambda: {key: _squared(item, key[1], ratio) for key, item in batch}, self._keep)

    def _keep(self, images: dict[Key, QImage]) -> None:
        self._made = dict(list(self._made.items())[-_KEPT:])
        self._made |= {key: QPixmap.fromImage(image) for key, image in images.items()}
        self._wanted.clear()  # the next paint asks again for those that are still in sight
        self._view.viewport().update()


def _squared(item: Items, side: int, ratio: float) -> QImage:
    try:
        picture, size = item.picture(0), round(side * ratio)
    except InputError:  # its saved copy is damaged, which training reports
        return QImage()
    assert picture is not None
    modes = Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
    scaled = picture_image(picture).scaled(size, size, *modes)
    square = scaled.copy((scaled.width() - size) // 2, (scaled.height() - size) // 2, size, size)
    square.setDevicePixelRatio(ratio)
    return square
