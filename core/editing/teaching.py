"""What teaching one item does to a dataset."""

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
from core.editing.unlabelled import apart, together

_SHARE_OF_TRAINING = 100
_SHARE_OF_CLASS = 10


class Taught(NamedTuple):
    dataset: Dataset
    split: Split
    row: int
    """The item now stands in this row."""
    done: str
    """A sentence that says what was done."""


def taught(dataset: Dataset, split: Split, item: Items, name: str, row: int | None) -> Taught:
    """`row` is where the dataset already holds the item, if it does. No item is ever copied."""
    waiting = dataset.unlabelled
    if row is None and waiting and len(places := waiting.places[among(waiting.items, item)]):
        whole, split = together(dataset, split)
        dataset, split = apart(relabelled(whole, whole.known_places.searchsorted(places[:1]), [name]), split)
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
    return Taught(
        replace(dataset, taught=marks), Split(parts), row, f"{which} is now taught as {quoted(name)}{moved}."
    )


def light_weight(dataset: Dataset, split: Split) -> int:
    """The most that a taught item may count for: a hundredth of the training part, or a tenth of a class."""
    share = max(_SHARE_OF_TRAINING, _SHARE_OF_CLASS * len(dataset.classes))
    return max(split.sizes()[0] // share, 1)
