"""Lets an edit treat labelled and unlabelled items as one sheet, where an empty class means none."""

from collections.abc import Callable

import numpy as np

from core.base.frozen import Array, replace
from core.data.dataset import NO_CLASS, Dataset, Unlabelled
from core.data.split import Split
from core.editing.changes import appended, relabelled

Edit = Callable[[Dataset, Split], tuple[Dataset, Split]]


def together(dataset: Dataset, split: Split) -> tuple[Dataset, Split]:
    """Merge the unlabelled items in among the labelled, in the source's order, under an empty class."""
    if not (waiting := dataset.unlabelled):
        return dataset, split
    blank = Dataset.of("", waiting.items, [NO_CLASS] * len(waiting), weights=waiting.weights)
    whole, split = appended(dataset, split, blank)
    if waiting.source_rows is not None:
        whole = replace(whole, source_rows=np.append(dataset.known_source_rows, waiting.source_rows))
    places = np.append(dataset.known_places, waiting.places)
    order = np.argsort(places, kind="stable")
    return replace(whole, unlabelled=Unlabelled(), places=places).take(order), split.take(order)


def apart(whole: Dataset, split: Split) -> tuple[Dataset, Split]:
    """Move the items with an empty class back into `unlabelled`, undoing `together`."""
    if NO_CLASS not in whole.classes:
        return whole, split
    return whole.without_blank_class(), split.take(labelled_rows(whole) >= 0)


def edited(dataset: Dataset, split: Split, edit: Edit) -> tuple[Dataset, Split]:
    """Apply an edit to the labelled and unlabelled items as one sheet, then separate them again."""
    return apart(*edit(*together(dataset, split)))


def labelled_rows(whole: Dataset) -> Array:
    """Each sheet row's index among the labelled items, or −1 if it is unlabelled."""
    labelled = np.array([bool(name) for name in whole.classes], bool)[whole.labels]
    return np.where(labelled, np.cumsum(labelled) - 1, -1)


def labelled(
    dataset: Dataset, split: Split, place: int, name: str, picked: bool = False
) -> tuple[Dataset, Split]:
    """Gives a class to the unlabelled item at this place of the source. It joins the training part.

    `picked` says that the item was chosen because the model was unsure of it.
    """
    whole, split = together(dataset, split)
    row = whole.known_places.searchsorted([place])
    if picked:
        whole = replace(whole, picked=whole.known_picked | (np.arange(len(whole)) == row))
    return apart(relabelled(whole, row, [name]), split)
