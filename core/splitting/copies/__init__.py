"""Finds copies and near copies of items, which must not stand on both sides of a split.

Each function gives every item the position of its cluster's first item, which is its own if it is no copy.
"""

from collections.abc import Collection

import numpy as np

from core.base.frozen import Array, Matrix, replace
from core.base.progress import report
from core.data.dataset import Dataset
from core.data.identity import among
from core.data.items import Images, Items, Photos, SparseTable, Table, Texts
from core.splitting.copies.clusters import first_with_key
from core.splitting.copies.photos import near_photos
from core.splitting.copies.pictures import near_pictures
from core.splitting.copies.rows import copied_rows
from core.splitting.copies.texts import near_texts

_LARGEST_CLUSTER = 0.2
"""The largest share of the data that near copies can be. A larger cluster is just a kind of item."""
_WIDE = 200
"""The number of columns above which equal rows of a sparse table always count as copies."""


def duplicates(dataset: Dataset, columns: Collection[str] = ()) -> Array:
    """For each text or picture, the index of the first identical one that is also equal in `columns`.

    Rows of a table are never duplicates here, since in a textbook table equal rows are separate observations.
    """
    if dataset.items.equal_by_chance:
        return np.arange(len(dataset))
    items = _only(dataset.items, columns)
    if isinstance(items, Texts) and not items.table.columns:  # within one vocabulary, no word needs hashing
        return _first_equal_rows(items.counts)
    return first_with_key(items.fingerprints)


def _first_equal_rows(matrix: Matrix) -> Array:
    return first_with_key((matrix @ np.random.default_rng(0).random(matrix.shape[1])).view(np.uint64))


def exact_copies(dataset: Dataset, columns: Collection[str]) -> Array:
    """For each item, the index of its first exact copy. Table rows equal by chance are not copies."""
    items = dataset.items
    if not items.equal_by_chance:
        return duplicates(dataset, columns)
    if not columns or dataset.counted:
        return np.arange(len(dataset))
    if isinstance(items, SparseTable) and len(columns) > _WIDE:
        return _first_equal_rows(items.select(tuple(columns)))
    return copied_rows(_only(items, columns).table)


def copied_from(dataset: Dataset, other: Items, columns: Collection[str]) -> Array:
    """Boolean mask of the `other` items that are exact copies of items of the dataset."""
    columns = [name for name in columns if name in other.table]
    other, dataset = _only(other, columns), replace(dataset, items=_only(dataset.items, columns))
    copied = among(other, dataset.items)
    if other.equal_by_chance and copied.any():
        both = dataset.joined(Dataset.of("", other, [dataset.classes[0]] * len(other)))
        return np.asarray(exact_copies(both, columns)[len(dataset) :] < len(dataset))
    return copied


def copy_clusters(dataset: Dataset, columns: Collection[str]) -> Array:
    """For each item, the index of the first item in its cluster of exact and near copies."""
    report("Looking for copies")
    items, exact = dataset.items, exact_copies(dataset, columns)
    if len(items) < 2 or not isinstance(items, Images | Photos | Texts):
        return exact
    if isinstance(items, Images):
        near = near_pictures(items, dataset.labels)[exact]
    elif isinstance(items, Photos):
        near = near_photos(items)[exact]
    else:
        near = near_texts(items)[exact]
        if columns:  # a stock phrase, such as “No comment”, does not make its rows alike
            near = np.where(_is_long(items), near, exact)
    sizes = np.bincount(near)
    return np.where(sizes[near] > max(2, _LARGEST_CLUSTER * len(items)), exact, near)


def _is_long(texts: Texts) -> Array:
    return np.asarray(np.diff(texts.counts.indptr) >= 8)


def _only(items: Items, columns: Collection[str]) -> Items:
    wanted, table = set(columns), items.table
    if len(wanted) == len(table.columns):
        return items
    return items.with_table(Table(tuple(column for column in table.columns if column.name in wanted)))
