"""Edits to a dataset’s items and classes. No edit moves any other item to another part of the split."""

from collections.abc import Sequence

import numpy as np

from core.base.errors import InputError
from core.base.frozen import Array, replace
from core.data.dataset import Dataset
from core.data.split import Split

Rows = Sequence[int] | Array
_PAIRS = {"1": "0", "+1": "-1", "+": "-", "yes": "no", "true": "false", "positive": "negative"}
_OPPOSITES = _PAIRS | {second: first for first, second in _PAIRS.items()}


def appended(dataset: Dataset, split: Split, other: Dataset) -> tuple[Dataset, Split]:
    """Append the other dataset's items, and assign them to the training part."""
    return dataset.joined(other), split.extended(len(other))


def removed(dataset: Dataset, split: Split, rows: Rows) -> tuple[Dataset, Split]:
    """Remove the items at `rows`. Their classes are kept, even if they are now empty."""
    kept = np.delete(np.arange(len(dataset)), np.asarray(rows, np.intp))
    return dataset.take(kept), split.take(kept)


def swapped(dataset: Dataset, split: Split, first: int, second: int) -> tuple[Dataset, Split]:
    """Swap two items' places in the order of the data. Each keeps its part of the split."""
    order = np.arange(len(dataset))
    order[[first, second]] = second, first
    return dataset.take(order), split.take(order)


def relabelled(dataset: Dataset, rows: Rows, names: Sequence[str]) -> Dataset:
    """Give each of `rows` the class in `names`, and drop any class that this leaves empty."""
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
    """Drop the classes that had items `before` an edit and have none `after`, such as a corrected typo."""
    had = before.class_counts()
    kept = [name for name, count in after.class_counts().items() if count or not had.get(name)]
    return after.reclassed({name: name for name in kept})


def opposite(name: str) -> str:
    """The class that a problem with only this one most likely has too, such as 0 for 1."""
    other = _OPPOSITES.get(name.lower().replace("−", "-"), f"not {name}")
    return other.capitalize() if name.istitle() and " " not in other else other


def stand_in_class(dataset: Dataset) -> str | None:
    """The class without items that `with_two_classes` added, if there is one."""
    used = [name for name, count in dataset.class_counts().items() if count]
    return (
        opposite(used[0]) if len(used) == 1 and {*dataset.classes} == {used[0], opposite(used[0])} else None
    )


def with_two_classes(before: Dataset, after: Dataset) -> Dataset:
    """Give a typed problem of one class an empty opposite class, until a real second one is typed."""
    stand_in = stand_in_class(before)
    kept = [name for name, count in after.class_counts().items() if count or name != stand_in]
    kept += [opposite(kept[0])] if len(kept) == 1 else []
    return after if {*kept} == {*after.classes} else after.reclassed({name: name for name in kept})


def renamed_class(dataset: Dataset, old: str, new: str) -> Dataset:
    """Rename a class, merging it into any class that already has the new name."""
    new = class_name(new)
    # Later files will still use the old name.
    earlier = {written: new if name == old else name for written, name in dataset.conventions.rename.items()}
    rename = {written: name for written, name in ({old: new} | earlier).items() if written != name}
    dataset = replace(dataset, conventions=replace(dataset.conventions, rename=rename))
    return dataset.reclassed({name: name for name in dataset.classes} | {old: new})


def without_class(dataset: Dataset, split: Split, name: str) -> tuple[Dataset, Split]:
    dataset, split = removed(dataset, split, np.flatnonzero(dataset.labels == dataset.classes.index(name)))
    return dataset.reclassed({other: other for other in dataset.classes if other != name}), split
