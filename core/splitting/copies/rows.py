"""Copied rows of a table, told apart from rows that are equal by chance.

In a table of a few yes/no columns most rows have equals, as new rows will too. Those are no copies.
"""

import math

import numpy as np

from core.base.frozen import Array, memoised
from core.data.items import Table
from core.splitting.copies.clusters import first_with_key

_BY_CHANCE = 0.2
"""Equal rows are copies if chance explains less than this share of the equal pairs."""
_SAMPLE_CELLS = 2_000_000
_FEW_COLUMNS = 32


@memoised
def copied_rows(table: Table) -> Array:
    first, apart = _first_equal(table), np.arange(len(table))
    if (first == apart).all():
        return apart
    most = max(1000, _SAMPLE_CELLS // len(table.columns))
    if len(table) > most:
        table = table.take(np.random.default_rng(0).choice(len(table), most, replace=False))
    equal = _equal_pairs(table.fingerprints)
    return first if _pairs_by_chance(table) <= _BY_CHANCE * max(equal, 1) else apart


def _first_equal(table: Table) -> Array:
    """For each row, the index of the first equal one. A few columns of a wide table rule most rows out."""
    if len(table.columns) < 2 * _FEW_COLUMNS:
        return first_with_key(table.fingerprints)
    random = np.random.default_rng(0)
    some = random.choice(len(table.columns), _FEW_COLUMNS, replace=False)
    first = first_with_key(np.asarray(sum(random.random() * table.columns[j].values for j in some)))
    if len(alike := np.flatnonzero(np.bincount(first)[first] > 1)):
        first[alike] = alike[first_with_key(table.take(alike).fingerprints)]
    return first


def _pairs_by_chance(table: Table) -> float:
    """Estimate how many pairs of rows would be equal if none were copied, as the larger of two figures."""
    # One takes the columns to be independent. The other allows for related columns: where rows are equal by
    # chance, many more differ in just one column, and the count of those says how many equal ones to expect.
    pairs = math.comb(len(table), 2)
    weights = np.random.default_rng(0).integers(2**63, size=len(table.columns), dtype=np.uint64) * 2 + 1
    cells = [Table((column,)).fingerprints * w for column, w in zip(table.columns, weights, strict=True)]
    rows = np.sum(cells, axis=0)
    equal = _equal_pairs(rows)
    agreement = [_equal_pairs(column) / pairs for column in cells]
    from_near_misses = (
        (_equal_pairs(rows - column) - equal) * chance / (1 - chance)
        for column, chance in zip(cells, agreement, strict=True)
        if chance < 1
    )
    return max([pairs * math.prod(agreement), *from_near_misses])


def _equal_pairs(keys: Array) -> int:
    counts = np.unique_counts(keys).counts
    return int((counts * (counts - 1)).sum() // 2)
