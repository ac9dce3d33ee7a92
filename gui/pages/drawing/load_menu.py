"""The Load menu, which puts a picture on the canvas from a file, the clipboard, a drop or the dataset."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QMimeData, QObject
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from core.base import limits
from core.base.errors import InputError
from core.base.frozen import Array
from core.data.items import Images
from core.data.split import Part
from gui.pages.drawing.pad import Pad
from gui.pages.drawing.sketch import Drawing, Stroke
from gui.state.controller import Controller
from gui.widgets.dialogs import choose_file
from gui.widgets.labels import literal

_DIGIT_SETS = ("mnist", "handwriting")
_SAMPLE = "A sample. Draw your own."
_SEVEN = Stroke(
    ((0.36, 0.25), (0.47, 0.232), (0.68, 0.22), (0.645, 0.33), (0.585, 0.47), (0.545, 0.6), (0.52, 0.72))
)


class LoadMenu(QObject):
    def __init__(self, controller: Controller, pad: Pad, page: QWidget) -> None:
        super().__init__(page)
        self._controller, self._pad, self._page = controller, pad, page
        self._reading, self._random = controller.worker(page), np.random.default_rng()
        controller.probe_loaded.connect(self._load_probe)
        controller.choices_changed.connect(self._offer_sample)
        if isinstance(controller.probe, Images):
            pad.put(Drawing(controller.probe[0], sample=True))
        elif pad.used:
            pad.put(pad.drawing)
        self._offer_sample()

    def fill(self, menu: QMenu) -> None:
        menu.addAction("Open a picture…", self._open)
        menu.addAction("Paste a picture\tCtrl+V", self.paste)
        menu.addSeparator()
        dataset, rows = self._controller.dataset, self._unsealed()
        menu.addAction("A random example", partial(self._example, rows)).setEnabled(bool(len(rows)))
        if dataset is not None and len(rows):
            by_class, labels = menu.addMenu("An example of"), dataset.labels[rows]
            for label in np.unique(labels):
                by_class.addAction(
                    literal(dataset.classes[label]), partial(self._example, rows[labels == label])
                )
            menu.addAction(
                "Choose one on the Data page", partial(self._controller.page_requested.emit, "Data")
            )

    def paste(self) -> None:
        content = QApplication.clipboard().mimeData()
        if content and holds_picture(content):
            self.take(content)
        else:
            self._controller.tell(
                "There is no picture on the clipboard. Copy one, or its file, and paste again."
            )

    def take(self, content: QMimeData) -> None:
        if path := _picture_file(content):
            self._reading.ask(partial(_from_file, path), self._arrived)
        else:
            self._reading.ask(partial(_from_image, QImage(content.imageData())), self._arrived)

    def _open(self) -> None:
        from core.readers.formats.picture import SUFFIXES

        patterns = " ".join(f"*{suffix}" for suffix in sorted(SUFFIXES))
        if path := choose_file(self._page, "Open a picture", f"Pictures ({patterns});;All files (*)"):
            self._reading.ask(partial(_from_file, path), self._arrived)

    def _arrived(self, drawing: Drawing) -> None:
        self._controller.tell("")
        self._pad.change(drawing, "Load a picture")

    def _unsealed(self) -> Array:
        split = self._controller.split
        return np.flatnonzero(split.parts != Part.TEST) if split else np.zeros(0, np.intp)

    def _example(self, rows: Array) -> None:
        dataset, split, row = self._controller.dataset, self._controller.split, int(self._random.choice(rows))
        if dataset is not None and split and isinstance(dataset.items, Images):
            part, name = Part(split.parts[row]).name.lower(), dataset.classes[dataset.labels[row]]
            self._controller.mark_opened(dataset, row)
            self._arrived(
                Drawing(dataset.items[row], caption=f"Drawing {row + 1:,} ({part}), labelled {name}")
            )

    def _load_probe(self) -> None:
        if isinstance(probe := self._controller.probe, Images):
            self._pad.change(Drawing(probe[0]), "Load a picture")

    def _offer_sample(self) -> None:
        dataset = self._controller.dataset
        if self._pad.used or self._controller.kind != "image":
            return
        if self._controller.recipe.data in _DIGIT_SETS:
            self._pad.put(Drawing(strokes=(_SEVEN,), sample=True, caption=_SAMPLE))
        elif dataset is not None and isinstance(dataset.items, Images) and len(rows := self._unsealed()):
            self._controller.mark_opened(dataset, int(rows[0]))
            self._pad.put(Drawing(dataset.items[int(rows[0])], sample=True, caption=_SAMPLE))


def holds_picture(content: QMimeData) -> bool:
    return content.hasImage() or _picture_file(content) is not None


def _picture_file(content: QMimeData) -> Path | None:
    from core.readers.formats.picture import SUFFIXES

    paths = [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]
    return next((path for path in paths if path.suffix.lower() in SUFFIXES), None)


def _from_file(path: Path) -> Drawing:
    try:
        limits.FILE_SIZE.check(path.stat().st_size, path.name)
        return _from_bytes(path.read_bytes(), path.name)
    except OSError as error:
        raise InputError(f"{path.name} cannot be opened: {error.strerror}.") from None


def _from_image(image: QImage) -> Drawing:
    buffer = QBuffer()
    image.save(buffer, "PNG", 100)  # type: ignore[call-overload]
    return _from_bytes(bytes(buffer.data().data()), "The pasted picture")


def _from_bytes(data: bytes, name: str) -> Drawing:
    from core.readers.formats.picture import read_picture

    try:
        picture = read_picture(data)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if not picture.any():
        raise InputError(f"{name} is blank: it has no ink that differs from its paper.")
    return Drawing(picture, caption=name)
