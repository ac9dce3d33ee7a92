"""Computes the model's view of one drawing: its 16×16 grid, its explanation and its neighbours."""

from dataclasses import dataclass
from typing import NamedTuple

from core.base.frozen import Array
from core.base.settings import Settings
from core.data.items import Images
from core.features.image.grid import OnOff, Pixels
from core.features.image.normalise import SIDE
from core.models.explanation import Explanation
from core.training.frame import Frame


class Neighbour(NamedTuple):
    picture: Array | None
    """The neighbour's pixels, or None in an exported model, which keeps no pictures."""
    name: str


@dataclass(frozen=True, eq=False)
class Sight:
    grid: Array
    explanation: Explanation | None
    neighbours: tuple[Neighbour, ...]


def look(item: Images, settings: Settings, frame: Frame | None) -> Sight:
    """Compute a drawing's 16×16 grid and, if there is a model, its explanation and neighbours."""
    group = OnOff if "threshold" in settings else Pixels
    grid = group.fit(item, settings).transform(item).reshape(SIDE, SIDE)
    if not frame:
        return Sight(grid, None, ())
    explanation = frame.classifier.explain(item)
    return Sight(grid, explanation, _neighbours(explanation, frame))


def _neighbours(explanation: Explanation, frame: Frame) -> tuple[Neighbour, ...]:
    terms, items, rows = explanation.terms, frame.setup.dataset.items, frame.setup.example_rows
    if terms.examples is None or terms.example_labels is None or not isinstance(items, Images):
        return ()
    return tuple(
        Neighbour(items[rows[example]] if len(rows) else None, explanation.classes[label])
        for example, label in zip(terms.examples, terms.example_labels, strict=True)
    )
