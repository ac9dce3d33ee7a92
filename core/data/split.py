"""Train fits parameters, validation picks settings, and test is looked at last."""

from enum import IntEnum

import numpy as np

from core.base.frozen import Array, Frozen, replace
from core.data.dataset import Dataset
from core.data.identity import fingerprints
from core.data.items import Table

Shares = tuple[float, float, float]
UNPLACED = -1
"""The unit of an item that was added or edited, until `core.splitting.parts.placed` has found its part."""


class Part(IntEnum):
    TRAIN = 0
    VALIDATION = 1
    TEST = 2


class Split(Frozen):
    parts: Array
    """int8: each item's Part."""
    kind: str = "random"
    """The name of the splitter that made it."""
    column: str = ""
    """The column that the splitter went by."""
    units: Array | None = None
    """int32: a number for each item, which is the same for copies of one item and for rows of one group.

    It is None in textbook work, where every item stands for itself.
    """
    note: str = ""
    """Why another splitter, which the data suggested, was not used."""

    def rows(self, part: Part) -> Array:
        return np.flatnonzero(self.parts == part)

    def sizes(self) -> tuple[int, int, int]:
        train, validation, test = np.bincount(self.parts, minlength=3).tolist()
        return train, validation, test

    def units_of(self, rows: Array) -> Array | None:
        return None if self.units is None else self.units[rows]

    def take(self, rows: Array) -> "Split":
        return replace(self, parts=self.parts[rows], units=self.units_of(rows))

    def extended(self, count: int) -> "Split":
        """Add so many items at the end. They train, unless placing finds that they belong elsewhere."""
        parts = np.append(self.parts, np.full(count, Part.TRAIN, np.int8))
        units = None if self.units is None else np.append(self.units, np.full(count, UNPLACED, np.int32))
        return replace(self, parts=parts, units=units)

    def unplacing(self, rows: Array) -> "Split":
        """Mark items whose group or date has changed, so that they are placed again."""
        if self.units is None:
            return self
        units = self.units.copy()
        units[rows] = UNPLACED
        return replace(self, units=units)

    @property
    def is_placed(self) -> bool:
        return self.units is None or UNPLACED not in self.units


def split(dataset: Dataset, shares: Shares, seed: int, by_columns: bool = False) -> Split:
    """Stratified and seeded. A standard test part is kept, and taught items always train."""
    parts = np.full(len(dataset), -1, np.int8)
    if dataset.standard_test is not None:
        parts[dataset.standard_test] = Part.TEST
        shares = (shares[0], shares[1], 0)
    groups = twin_groups(dataset, by_columns)
    parts[np.isin(groups, groups[parts == Part.TEST])] = Part.TEST
    if dataset.taught is not None:
        parts[dataset.taught] = Part.TRAIN
    free = np.flatnonzero(parts < 0)
    parts[free] = deal(dataset.labels[free], groups[free], shares, seed)
    return Split(parts)


def twin_groups(dataset: Dataset, by_columns: bool = False) -> Array:
    """One number per item, shared by identical texts or pictures, which must not straddle two parts.

    To a model that reads the columns beside them, equal texts are twins only if those are equal too.
    """
    items = dataset.items
    if isinstance(items, Table):
        return np.arange(len(dataset))
    keys = fingerprints(items).tolist() if by_columns and items.table.columns else items.identities()
    first: dict[object, int] = {}
    return np.array([first.setdefault(key, row) for row, key in enumerate(keys)], np.intp)


def deal(labels: Array, groups: Array, shares: tuple[float, ...], seed: int) -> Array:
    """Each item's part: every class is shuffled and cut in these shares, with groups kept whole."""
    _, leaders, membership, sizes = np.unique(
        groups, return_index=True, return_inverse=True, return_counts=True
    )
    shuffled = np.random.default_rng(seed).permutation(len(leaders))
    fractions = np.array(shares) / sum(shares)
    parts = np.zeros(len(leaders), np.int8)
    owed = np.zeros(len(shares))
    for label in np.unique(labels):
        members = shuffled[labels[leaders[shuffled]] == label]
        total = int(sizes[members].sum())
        quota = np.floor(fractions * total + 1e-9)
        quota[0] = max(quota[0], 1)  # even a class of one is trained on
        # What rounding withholds from a part in one class is made up in the next.
        owed += fractions * total - quota
        for _ in range(total - int(quota.sum())):
            part = np.argmax(np.where(fractions > 0, owed, -np.inf))
            quota[part] += 1
            owed[part] -= 1
        starts = np.cumsum(sizes[members]) - sizes[members]
        parts[members] = np.searchsorted(np.cumsum(quota), starts, side="right")
    return parts[membership]
