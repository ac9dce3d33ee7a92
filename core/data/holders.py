"""Counts how many different items hold a word or a category, where copies of an item count as one."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from core.base import sparse
from core.base.frozen import Array, Matrix

T = TypeVar("T", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Holders:
    numbers: Array
    """A whole number from 0 for each item. Items that count as one have the same."""

    def count(self, counts: Matrix) -> Array:
        """For each column of a sparse items × terms matrix, the number of holders that have the term."""
        items = len(self.numbers)
        shape = int(self.numbers.max(initial=0)) + 1, items
        by_holder = sparse.csr_array((np.ones(items), (self.numbers, np.arange(items))), shape) @ counts
        return np.bincount(by_holder.indices, minlength=counts.shape[1])

    def count_codes(self, codes: Array, size: int) -> Array:
        """The same for a category column's codes, which run from 0 to `size` − 1, with NaN for missing."""
        rows = np.flatnonzero(~np.isnan(codes))
        return self.count(
            sparse.csr_array((np.ones(len(rows)), (rows, codes[rows].astype(int))), (len(codes), size))
        )

    def rare(self, values: Iterable[T]) -> set[T]:
        """Given one value for each item, the values that only one holder has."""
        pairs = set(zip(values, self.numbers.tolist(), strict=True))
        return {value for value, count in Counter(value for value, _ in pairs).items() if count == 1}
