"""The interface of a splitter, and stratified sampling that keeps related items together."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from core.base.formatting import counted
from core.base.frozen import Array
from core.data.dataset import Dataset
from core.data.split import Split

Fold = tuple[Array, Array]
"""The rows to train on, and the rows that are held out."""
MOST_BARS = 120


@dataclass(frozen=True, eq=False)
class Splitter(ABC):
    """Divides a dataset's items into the parts of a split, and into folds.

    A *unit* is a set of items that must share a part: copies of one item, or the rows of one group.
    Methods take `units`, which has one number for each item of the dataset, and `rows`, the items to divide.
    Unless a subclass says otherwise, units are divided at random, with each class in its usual share.

    Args:
        dataset: The items to divide.
        column: The column that the splitter goes by, if it needs one.

    Example:
        >>> import numpy as np
        >>> from core.data.bundled import load_bundled
        >>> from core.splitting.splitters.at_random import AtRandom
        >>> rows = np.arange(150)
        >>> np.bincount(AtRandom(load_bundled("iris")).assign(rows, rows, (60, 20, 20), seed=0)).tolist()
        [90, 30, 30]
    """

    kind: ClassVar[str]
    """The splitter's name in `--split-by`, which is also the role of the column that it goes by."""
    title: ClassVar[str]
    """A phrase that follows the word “Split”, such as "by group"."""
    needs_column: ClassVar[bool] = True
    precedence: ClassVar[int]
    """Where the data allows several splitters, the one with the lowest number is chosen."""

    dataset: Dataset
    column: str = ""

    @classmethod
    def suitable_columns(cls, dataset: Dataset) -> list[str]:
        """The columns that the window offers to split by."""
        taken = (dataset.label, dataset.column_for("weight"), *dataset.text_columns)
        return [name for name in dataset.column_names if name not in taken] if cls.needs_column else []

    def units(self, copies: Array) -> Array:
        """Number each item's unit, the set that must share its part, given each item's cluster of copies."""
        return copies

    def assign(self, rows: Array, units: Array, shares: tuple[float, ...], seed: int) -> Array:
        """Assign each of `rows` to a part, as an index into `shares`, keeping each unit whole."""
        return stratified_by_rarest(self.dataset.labels[rows], units[rows], shares, seed)

    def objection(self, rows: Array, parts: Array, shares: tuple[float, ...]) -> str:
        """A reason to reject this assignment and try the next splitter, to follow “since”; "" if none."""
        return ""

    def folds(self, rows: Array, units: Array, count: int, seed: int) -> list[Fold]:
        assigned = self.assign(rows, units, (1,) * count, seed)
        return [(rows[assigned != fold], rows[assigned == fold]) for fold in np.unique(assigned)]

    def parts_for_new(self, rows: Array, split: Split) -> Array:
        """Choose the parts of new or edited items that have no group or original to follow.

        By default an edited item keeps its part, and a new one trains.
        """
        return np.asarray(split.parts[rows])

    @abstractmethod
    def positions(self, split: Split) -> Array:
        """Each item's coordinate on the axis of the chart that shows the split, or NaN to leave it out."""

    def axis_label(self, position: float) -> str:
        """The tick label for a position on the chart of the split, or "" if its axis has no scale."""
        return ""

    @abstractmethod
    def axis_title(self) -> str:
        """The axis title of the chart of the split, which says what its bars stand for."""

    @abstractmethod
    def explanation(self) -> str:
        """One sentence for the user on how the items were split."""

    def scope(self, rows: Array, trained: Array) -> str:
        """A phrase for the held-out `rows`, such as "30 rows that it has not seen", to follow “on”."""
        return f"{counted(len(rows), self.dataset.noun)} that it has not seen"


def stratified(labels: Array, units: Array, shares: tuple[float, ...], seed: int) -> Array:
    """Assign each item a part by stratified random sampling in these shares, keeping units whole.

    A unit is a set of items that must share a part. It counts as being of its first item's class.
    """
    if (units[1:] > units[:-1]).all():  # each item is a unit, as in most data, so nothing needs sorting
        leaders = membership = np.arange(len(units))
        sizes = np.ones(len(units), int)
    else:
        _, leaders, membership, sizes = np.unique_all(units)
    shuffled = np.random.default_rng(seed).permutation(len(leaders))
    fractions = np.array(shares) / sum(shares)
    parts = np.zeros(len(leaders), np.int8)
    owed = np.zeros(len(shares))
    shuffled_labels = labels[leaders][shuffled]
    for label in np.unique(labels):
        members = shuffled[shuffled_labels == label]
        own_sizes = sizes[members]
        total = int(own_sizes.sum())
        quota = np.floor(fractions * total + 1e-9)
        quota[0] = max(quota[0], 1)  # even a class of one is trained on
        # What rounding withholds from a part in one class is made up in the next.
        owed += fractions * total - quota
        for _ in range(total - int(quota.sum())):
            part = np.argmax(np.where(fractions > 0, owed, -np.inf))
            quota[part] += 1
            owed[part] -= 1
        starts = np.cumsum(own_sizes) - own_sizes
        parts[members] = np.searchsorted(np.cumsum(quota), starts, side="right")
    return parts[membership]


def stratified_by_rarest(labels: Array, units: Array, shares: tuple[float, ...], seed: int) -> Array:
    """Assign parts by stratified sampling of units, each of which counts as being of its rarest class.

    That spreads a rare class over the parts. Every class ends up in the first part, and no part that has a
    share stays empty if the first can spare a unit.
    """
    if ((ordered := np.sort(units))[1:] > ordered[:-1]).all():
        return stratified(labels, units, shares, seed)
    _, units = np.unique(units, return_inverse=True)
    by_rarity = np.argsort(np.bincount(labels), kind="stable")
    rarest = np.full(units.max() + 1, len(by_rarity))
    np.minimum.at(rarest, units, np.argsort(by_rarity)[labels])
    parts = stratified(by_rarity[rarest][units], units, shares, seed)

    for label in np.setdiff1d(labels, labels[parts == 0]):
        if not (labels[parts == 0] == label).any():
            parts[units == np.bincount(units[labels == label]).argmax()] = 0
    for part in np.setdiff1d(np.flatnonzero(shares), parts):
        for unit in np.random.default_rng(seed).permutation(np.unique(units[parts == 0])):
            if np.isin(labels[units == unit], labels[(parts == 0) & (units != unit)]).all():
                parts[units == unit] = part
                break
    return parts
