"""Each class's probabilities or weights as a picture, and the map of one class against another."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.features.strokes import Strokes
from core.frame import Frame
from core.frozen import Array
from core.parameters.pictures import pictured_group, pictures
from core.parameters.profile import has_profile, profile
from core.wording import number
from gui import theme
from gui.controller import Controller
from gui.pages.model.gallery import Gallery, Tile, reach, shaded
from gui.pages.model.view import View
from gui.widgets.basics import GAP, Card, Elided, ink, label, row

_TITLES = {
    "probability": ("Each class’s probabilities", "Odds ratio"),
    "weight": ("Each class’s weights", "Difference in weight"),
    "mean": ("Each class’s means", "Difference in mean"),
}
RINGS = "Each ring is one region, and each side of it an edge that faces that way, with the ink inside."


class Pictured(NamedTuple):
    kind: str
    classes: Array
    pair: tuple[int, int]
    contrast: Array


def shows_strokes(frame: Frame) -> bool:
    position = pictured_group(frame.classifier.extractor)
    return position is not None and isinstance(frame.classifier.extractor.groups[position], Strokes)


class PicturesView(View):
    title, tip = "Pictures", "What each class looks like to the model, and what tells two classes apart."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.gallery, self.map = Gallery("Each class’s picture"), Gallery("One class against another")
        self.pair = [
            self.choice(name, "The two classes that the map compares.", 2) for name in ("Class", "Against")
        ]
        self.notes, self.keys = label(role="muted", wrap=True), [Elided(role="muted"), Elided(role="muted")]
        self.left = Card("Classes", (self.gallery, 1), self.notes)
        choices = row((self.pair[0], 1), label("against", "muted"), (self.pair[1], 1))
        self.right = Card("Map", choices, (self.map, 1), *self.keys, spacing=5)
        self.setLayout(row((self.left, 5), (self.right, 2), spacing=GAP))

    @staticmethod
    def suits(frame: Frame) -> bool:
        return pictured_group(frame.classifier.extractor) is not None and has_profile(frame.model)

    def work(self, frame: Frame) -> Callable[[], Pictured]:
        classes, extractor = frame.classifier.classes, frame.classifier.extractor
        for choice, default in zip(self.pair, (classes[0], classes[:2][-1]), strict=True):
            choice.offer([(name, name) for name in classes], None if choice.key() in classes else default)
        first, second = (choice.currentIndex() for choice in self.pair)

        def draw() -> Pictured:
            own = profile(frame)
            drawn = pictures(extractor, np.vstack([own.values, own.contrast(first, second)]))
            return Pictured(own.kind, drawn[:-1], (first, second), drawn[-1])

        return draw

    def present(self, frame: Frame, result: Pictured) -> None:
        classes, weights = frame.classifier.classes, result.kind == "weight"
        colours, text = [self.controller.legend.colour(name) for name in classes], theme.colour("text")
        full = reach(result.classes) if weights else float(result.classes.max(initial=0)) or 1.0
        tiles = [
            Tile(shaded(picture, full, colour if weights else text, theme.colour("faint")), name, colour)
            for picture, name, colour in zip(result.classes, classes, colours, strict=True)
        ]
        self.gallery.set(tiles[1:] if weights and len(classes) == 2 else tiles)
        scale = f"Colour speaks for the class and grey against it, up to ±{number(full, 2)}."
        notes = [
            scale if weights else f"The strongest shade is {number(full, 2)}.",
            RINGS * shows_strokes(frame),
        ]
        self.notes.setText(" ".join(notes).strip())
        for card, title in zip((self.left, self.right), _TITLES[result.kind], strict=True):
            card.heading.setText(title.upper())
        full = reach(result.contrast)
        self.map.set([Tile(shaded(result.contrast, full, *(colours[y] for y in result.pair)))])
        amount = (
            f"{number(np.exp(full), 2)} times likelier"
            if result.kind == "probability"
            else f"+{number(full, 2)}"
        )
        for key, y in zip(self.keys, result.pair, strict=True):
            key.setText(f"■ for {classes[y]}, up to {amount}")
            ink(key, colours[y].name())
