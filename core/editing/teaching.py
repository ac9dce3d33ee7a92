"""“Teach as”: adds one item with its class to the training part, with extra weight."""

from typing import NamedTuple

import numpy as np

from core.base.errors import InputError
from core.base.formatting import quoted
from core.base.frozen import replace
from core.data.dataset import Dataset
from core.data.identity import among
from core.data.items import Items
from core.data.split import Part, Split
from core.editing.changes import appended, relabelled
from core.editing.unlabelled import labelled

# One taught item may weigh a hundredth of the other training items and a tenth of their average class.
# All taught items together may weigh a tenth of the others.
_ONE_OF_TRAINING, _ONE_OF_CLASS, _ALL_OF_TRAINING = 100, 10, 10


class Taught(NamedTuple):
    dataset: Dataset
    split: Split
    row: int
    done: str
    """A sentence for the user on what was done."""


def taught(dataset: Dataset, split: Split, item: Items, name: str, row: int | None) -> Taught:
    """Teach `item` as the class `name`. If the dataset already holds it, at `row`, that one is used."""
    waiting = dataset.unlabelled
    if row is None and waiting and len(places := waiting.places[among(waiting.items, item)]):
        dataset, split = labelled(dataset, split, int(places[0]), name)
        found = taught(dataset, split, item, name, int(dataset.known_places.searchsorted(places[0])))
        return found._replace(done=f"The unlabelled {dataset.noun} is now taught as {quoted(name)}.")
    if row is None:
        lesson = Dataset.of("", item, [name], taught=np.ones(1, bool))
        return Taught(*appended(dataset, split, lesson), len(dataset), f"Taught as {quoted(name)}.")
    which, old = f"{dataset.noun.capitalize()} {row + 1:,}", dataset.classes[dataset.labels[row]]
    if old != name:
        done = f"{which} was labelled {quoted(old)}, and is now {quoted(name)}."
        return Taught(relabelled(dataset, [row], [name]), split, row, done)
    marks = np.zeros(len(dataset), bool) if dataset.taught is None else dataset.taught.copy()
    if marks[row]:
        raise InputError(f"{which} is already taught as {quoted(name)}.")
    if split.parts[row] == Part.TEST:
        raise InputError(f"{which} is already labelled {quoted(name)}, and a test item is never trained on.")
    parts = split.parts.copy()
    marks[row], parts[row] = True, Part.TRAIN
    moved = ", and has moved from validation to training" if split.parts[row] != Part.TRAIN else ""
    split = replace(split, parts=parts).unplacing(np.array([row]))
    return Taught(
        replace(dataset, taught=marks), split, row, f"{which} is now taught as {quoted(name)}{moved}."
    )


def light_weight(dataset: Dataset, split: Split) -> int:
    """The largest weight that taught items can have without swamping the other training items."""
    count = taught_count(dataset)
    divisor = max(_ONE_OF_TRAINING, _ONE_OF_CLASS * len(dataset.classes), _ALL_OF_TRAINING * count)
    return max((split.sizes()[0] - count) // divisor, 1)


def taught_count(dataset: Dataset) -> int:
    return 0 if dataset.taught is None else int(dataset.taught.sum())
