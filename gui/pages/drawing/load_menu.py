"""The Load menu, which puts a picture on the canvas from a file, the clipboard, a drop or the dataset."""

from functools import partial

from PySide6.QtWidgets import QWidget

from core.base.errors import InputError
from core.data.dataset import Dataset
from core.data.items import Images
from core.data.split import Part
from gui.pages.drawing.pad import Pad
from gui.pages.drawing.sketch import Drawing, Stroke
from gui.state.controller import Controller
from gui.widgets.picture_input import PictureMenu, Source, named_bytes

_DIGIT_SETS = ("mnist", "handwriting")
_SAMPLE = "A sample. Draw your own."
_SEVEN = Stroke(
    ((0.36, 0.25), (0.47, 0.232), (0.68, 0.22), (0.645, 0.33), (0.585, 0.47), (0.545, 0.6), (0.52, 0.72))
)


class LoadMenu(PictureMenu):
    def __init__(self, controller: Controller, pad: Pad, page: QWidget) -> None:
        super().__init__(controller, page)
        self._pad = pad
        controller.probe_loaded.connect(self._load_probe)
        controller.choices_changed.connect(self._offer_sample)
        if isinstance(controller.probe, Images):
            pad.put(Drawing(controller.probe[0], sample=True))
        elif pad.used:
            pad.put(pad.drawing)
        self._offer_sample()

    def load(self, source: Source) -> None:
        self.reading.ask(partial(_read, source), self._arrived)

    def show_example(self, dataset: Dataset, row: int) -> None:
        if (split := self.controller.split) and isinstance(dataset.items, Images):
            part, name = Part(split.parts[row]).name.lower(), dataset.classes[dataset.labels[row]]
            self._arrived(
                Drawing(dataset.items[row], caption=f"Drawing {row + 1:,} ({part}), labelled {name}")
            )

    def _arrived(self, drawing: Drawing) -> None:
        self.controller.tell("")
        self._pad.change(drawing, "Load a picture")

    def _load_probe(self) -> None:
        if isinstance(probe := self.controller.probe, Images):
            self._pad.change(Drawing(probe[0]), "Load a picture")

    def _offer_sample(self) -> None:
        dataset = self.controller.dataset
        if self._pad.used or self.controller.kind != "image":
            return
        if self.controller.recipe.data in _DIGIT_SETS:
            self._pad.put(Drawing(strokes=(_SEVEN,), sample=True, caption=_SAMPLE))
        elif dataset is not None and isinstance(dataset.items, Images) and len(rows := self.unsealed()):
            self.controller.mark_opened(dataset, int(rows[0]))
            self._pad.put(Drawing(dataset.items[int(rows[0])], sample=True, caption=_SAMPLE))


def _read(source: Source) -> Drawing:
    from core.readers.formats.picture import read_picture

    name, data = named_bytes(source)
    try:
        picture = read_picture(data)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if not picture.any():
        raise InputError(f"{name} is blank: it has no ink that differs from its paper.")
    return Drawing(picture, caption=name)
