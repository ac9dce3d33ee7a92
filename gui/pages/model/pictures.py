"""Each class's probabilities or weights as a picture, and the map of one class against another."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from core.base.formatting import number
from core.base.frozen import Array
from core.features.image.strokes import Strokes
from core.presenters.displays import Profile
from core.training.frame import Frame
from core.views.parameters.pictures import patterns, pictured_group, pictures
from gui.base import theme
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.controls import saved_as
from gui.widgets.items import reach, shaded
from gui.widgets.labels import Elided, ink, label, name
from gui.widgets.layout import GAP, Card, row
from gui.widgets.painting import elided
from gui.widgets.saving import saves_as_picture

_GAP = 8
_WORDING = {
    "probability": ("Each class’s probabilities", "Odds ratio", "The strongest shade is {}."),
    "mean": ("Each class’s means", "Difference in mean", "The strongest shade is {}."),
    "weight": (
        "Each class’s weights",
        "Difference in weight",
        "Colour speaks for the class and grey against it, fullest at ±{}.",
    ),
    "pattern": (
        "What each class’s weights respond to",
        "The difference",
        "The weights are on edges. Colour marks the pixels whose ink goes with a high score in training.",
    ),
}
RINGS = "Each ring is one region, and each side of it an edge that faces that way, with the ink inside."


class GalleryTile(NamedTuple):
    image: QImage
    caption: str = ""
    colour: QColor | None = None


class Gallery(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.tiles: Sequence[GalleryTile] = ()
        self.setAccessibleName(title)
        self.setMinimumSize(60, 60)
        saves_as_picture(self, title)

    def set(self, tiles: Sequence[GalleryTile]) -> None:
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


class Pictured(NamedTuple):
    kind: str
    classes: Array
    pair: tuple[int, int]
    contrast: Array


def shows_strokes(frame: Frame) -> bool:
    position = pictured_group(frame.classifier.extractor)
    return position is not None and isinstance(frame.classifier.extractor.groups[position], Strokes)


def _has_patterns(frame: Frame, kind: str) -> bool:
    """Whether these are weights on stroke features, which can be drawn as the pixels they respond to."""
    return kind in ("weight", "pattern") and shows_strokes(frame) and len(frame.setup.train) > 0


class PicturesView(View):
    key = "pictures"
    shows = Profile
    title, tip = "Pictures", "What each class looks like to the model, and what tells two classes apart."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.gallery, self.map = Gallery("Each class’s picture"), Gallery("One class against another")
        self.pair = [
            self.choice(title, "The two classes that the map compares.", 2) for title in ("Class", "Against")
        ]
        saved_as(self.pair[0], "model.class")
        saved_as(self.pair[1], "model.against")
        self.notes, self.keys = label(role="muted", wrap=True), [Elided(role="muted"), Elided(role="muted")]
        self.left = Card("Classes", (self.gallery, 1), self.notes)
        self.on_pixels = QCheckBox("On pixels")
        saved_as(self.on_pixels, "model.on-pixels")
        name(
            self.on_pixels, "On pixels", "Shows each pixel’s covariance with the score, not the raw weights."
        )
        self.on_pixels.setChecked(True)
        self.on_pixels.toggled.connect(self.changed)
        self.left.header.addWidget(self.on_pixels)
        choices = row((self.pair[0], 1), label("against", "muted"), (self.pair[1], 1))
        self.right = Card("Map", choices, (self.map, 1), *self.keys, spacing=5)
        self.setLayout(row((self.left, 5), (self.right, 2), spacing=GAP))

    @staticmethod
    def suits(frame: Frame) -> bool:
        return pictured_group(frame.classifier.extractor) is not None

    def work(self, frame: Frame, make: Callable[[], Profile]) -> Callable[[], Pictured]:
        classes, extractor = frame.classifier.classes, frame.classifier.extractor
        for choice, default in zip(self.pair, (classes[0], classes[:2][-1]), strict=True):
            choice.offer([(name, name) for name in classes], None if choice.key() in classes else default)
        first, second = (choice.currentIndex() for choice in self.pair)
        on_pixels = self.on_pixels.isChecked()

        def draw() -> Pictured:
            own = make()
            as_patterns = on_pixels and _has_patterns(frame, own.kind)
            values = np.vstack([own.values, own.contrast(first, second)])
            drawn = patterns(frame.setup, values) if as_patterns else pictures(extractor, values)
            return Pictured("pattern" if as_patterns else own.kind, drawn[:-1], (first, second), drawn[-1])

        return draw

    def present(self, frame: Frame, result: Pictured) -> None:
        classes, signed = frame.classifier.classes, result.kind in ("weight", "pattern")
        colours, text = [self.controller.legend.colour(name) for name in classes], theme.colour("text")
        full = reach(result.classes) if signed else float(result.classes.max(initial=0)) or 1.0
        tiles = [
            GalleryTile(
                shaded(picture, full, colour if signed else text, theme.colour("faint", 0.5)), name, colour
            )
            for picture, name, colour in zip(result.classes, classes, colours, strict=True)
        ]
        self.on_pixels.setVisible(_has_patterns(frame, result.kind))
        self.gallery.set([tiles[frame.classifier.positive]] if signed and len(classes) == 2 else tiles)
        left, right, note = _WORDING[result.kind]
        self.left.heading.setText(left.upper())
        self.right.heading.setText(right.upper())
        rings = f" {RINGS}" if shows_strokes(frame) and result.kind != "pattern" else ""
        self.notes.setText(note.format(number(full, 2)) + rings)
        full = reach(result.contrast)
        self.map.set([GalleryTile(shaded(result.contrast, full, *(colours[y] for y in result.pair)))])
        amount = f"{number(np.exp(full), 2)}× likelier" if result.kind == "probability" else number(full, 2)
        for key, y in zip(self.keys, result.pair, strict=True):
            key.setText(f"■ for {classes[y]}, fullest at {amount}")
            ink(key, colours[y].name())
