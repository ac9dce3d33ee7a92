"""Recognises the same item across datasets and edits, for the test seal and the warning about repeats."""

import numpy as np

from core.base.frozen import Array
from core.base.hashing import ODD, mixed
from core.data.items import Items, Table


def among(items: Items, others: Items) -> Array:
    """Boolean mask of the items that also occur in `others`, comparing only the columns that both have."""
    names = [column.name for column in items.table.columns if column.name in others.table]
    if not names and items.needs_a_column:
        return np.zeros(len(items), bool)
    return contained(_narrowed(items, names).fingerprints, _narrowed(others, names).fingerprints)


def _narrowed(items: Items, names: list[str]) -> Items:
    whole = names == [column.name for column in items.table.columns]
    return items if whole else items.with_table(Table(tuple(items.table[name] for name in names)))


def contained(numbers: Array, others: Array) -> Array:
    """Boolean mask of the numbers that occur in `others`, like `np.isin` but faster on large arrays."""
    return contained_in_sorted(numbers, np.sort(others))


def first_ids(items: Items) -> Array:
    """A unique id for each item: its fingerprint, offset by the number of equal items before it."""
    prints = items.fingerprints
    order = np.argsort(prints, kind="stable")
    earlier = np.empty(len(prints), np.uint64)
    earlier[order] = np.arange(len(prints)) - np.searchsorted(prints[order], prints[order])
    return np.asarray(prints + earlier * ODD)


def joined_ids(ids: Array, added: Array) -> Array:
    """Concatenate two arrays of ids, deterministically rehashing any added id that is already taken."""
    added, ordered = added.copy(), np.sort(ids)
    while (taken := contained_in_sorted(added, ordered)).any():
        added[taken] = mixed(added[taken] + ODD)
    return np.concatenate([ids, added])


def contained_in_sorted(numbers: Array, ordered: Array) -> Array:
    """Boolean mask of the numbers that occur in an array that is sorted already."""
    if not len(ordered):
        return np.zeros(len(numbers), bool)
    return np.asarray(ordered[np.searchsorted(ordered, numbers) % len(ordered)] == numbers)
