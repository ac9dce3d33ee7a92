"""Changes to a dataset’s items and classes. None moves another item between parts."""

from collections.abc import Sequence

import numpy as np

from core.base.errors import InputError
from core.base.frozen import Array, replace
from core.data.dataset import Dataset
from core.data.split import Split

Rows = Sequence[int] | Array


def appended(dataset: Dataset, split: Split, other: Dataset) -> tuple[Dataset, Split]:
    """With the other's items at the end, in the training part."""
    return dataset.joined(other), split.extended(len(other))


def removed(dataset: Dataset, split: Split, rows: Rows) -> tuple[Dataset, Split]:
    """Without these items. Their classes stay known, even if nothing is left in them."""
    kept = np.delete(np.arange(len(dataset)), np.asarray(rows, np.intp))
    return dataset.take(kept), split.take(kept)


def swapped(dataset: Dataset, split: Split, first: int, second: int) -> tuple[Dataset, Split]:
    """Two items change places, and each keeps its part. A perceptron's answer depends on the order."""
    order = np.arange(len(dataset))
    order[[first, second]] = second, first
    return dataset.take(order), split.take(order)


def relabelled(dataset: Dataset, rows: Rows, names: Sequence[str]) -> Dataset:
    """With a class name for each of these rows. A class that this empties is forgotten."""
    names = [name.strip() for name in names]
    wider = dataset.with_classes(names)
    position = {name: i for i, name in enumerate(wider.classes)}
    labels = wider.labels.copy()
    labels[np.asarray(rows, np.intp)] = [position[name] for name in names]
    return without_emptied_classes(dataset, replace(wider, labels=labels))


def class_name(typed: str) -> str:
    if not typed.strip():
        raise InputError("A class needs a name.")
    return typed.strip()


def without_emptied_classes(before: Dataset, after: Dataset) -> Dataset:
    """So that a mistyped class, once corrected, does not linger. One that never had items stays."""
    had = before.class_counts()
    kept = [name for name, count in after.class_counts().items() if count or not had.get(name)]
    return after.reclassed({name: name for name in kept})


def renamed_class(dataset: Dataset, old: str, new: str) -> Dataset:
    """Renaming a class to another's name merges the two."""
    new = class_name(new)
    # Later files will still use the old name.
    earlier = {written: new if name == old else name for written, name in dataset.conventions.rename.items()}
    rename = {written: name for written, name in ({old: new} | earlier).items() if written != name}
    dataset = replace(dataset, conventions=replace(dataset.conventions, rename=rename))
    return dataset.reclassed({name: name for name in dataset.classes} | {old: new})


def without_class(dataset: Dataset, split: Split, name: str) -> tuple[Dataset, Split]:
    """Without a class and all of its items."""
    dataset, split = removed(dataset, split, np.flatnonzero(dataset.labels == dataset.classes.index(name)))
    return dataset.reclassed({other: other for other in dataset.classes if other != name}), split
