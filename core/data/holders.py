"""Counts the distinct items that contain a word or a category, where copies of an item count as one."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TypeVar

import numpy as np

from core.base import sparse
from core.base.frozen import Array, Matrix

T = TypeVar("T", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Holders:
    numbers: Array
    """A holder number from 0 for each item. Items that count as one, such as copies, share a number."""
    public: Array | None = None
    """Boolean mask of the items that are public, so that what they contain never counts as rare."""

    def take(self, rows: Array) -> "Holders":
        return Holders(self.numbers[rows], None if self.public is None else self.public[rows])

    def count(self, counts: Matrix) -> Array:
        """For each column of a sparse items × terms matrix, the number of holders that have the term."""
        items = len(self.numbers)
        shape = int(self.numbers.max(initial=0)) + 1, items
        by_holder = sparse.csr_array((np.ones(items), (self.numbers, np.arange(items))), shape) @ counts
        holders = np.bincount(by_holder.indices, minlength=counts.shape[1])
        if self.public is not None:
            holders[counts[np.flatnonzero(self.public)].indices] += 1
        return holders

    def count_codes(self, codes: Array, size: int) -> Array:
        """For each of `size` categories, the number of holders that have it. `codes` has NaN for missing."""
        rows = np.flatnonzero(~np.isnan(codes))
        return self.count(
            sparse.csr_array((np.ones(len(rows)), (rows, codes[rows].astype(int))), (len(codes), size))
        )

    def rare(self, values: Sequence[T]) -> set[T]:
        """Given one value for each item, the values that only one holder has."""
        pairs = set(zip(values, self.numbers.tolist(), strict=True))
        lone = {value for value, count in Counter(value for value, _ in pairs).items() if count == 1}
        return lone if self.public is None else lone.difference(compress(values, self.public))
