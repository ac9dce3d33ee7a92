"""The assignment of a dataset's items to the training, validation and test parts."""

from enum import IntEnum

import numpy as np

from core.base.frozen import Array, Frozen, memoised, replace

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
    column: str = ""
    """The group or time column that the splitter used, if any."""
    units: Array | None = None
    """int32: a number for each item, which is the same for copies of one item and for rows of one group.

    It is None in textbook work, where every item stands for itself.
    """
    note: str = ""
    """Why another splitter, which the data suggested, was not used."""

    def rows(self, part: Part) -> Array:
        return np.flatnonzero(self.parts == part)

    @memoised
    def sizes(self) -> tuple[int, int, int]:
        train, validation, test = np.bincount(self.parts, minlength=3).tolist()
        return train, validation, test

    def units_of(self, rows: Array) -> Array | None:
        return None if self.units is None else self.units[rows]

    def take(self, rows: Array) -> "Split":
        return replace(self, parts=self.parts[rows], units=self.units_of(rows))

    def extended(self, count: int) -> "Split":
        """Append `count` new items, which are in the training part until they are placed."""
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
