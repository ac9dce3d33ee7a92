"""Validates row weights, detects a column that holds them, and expands tables of counts into items."""

import re
from collections.abc import Callable

import numpy as np

from core.base.errors import InputError
from core.base.frozen import Array, replace
from core.data.dataset import Dataset
from core.data.items import Table

MOST_WEIGHT = 1e15
_COUNTS = re.compile(
    r"n|nb|num|cnt|wt|freq(uency)?|counts?|weights?|number|total|cases|(n|num|number.of)[ _.].+|.+[ _.]count",
    re.IGNORECASE,
)
_WEIGHTS = re.compile(r"(sample|sampling|survey|row|case|instance)[ _.]?(weight|wt)s?", re.IGNORECASE)
_LEAST_ROWS = 8
_MOST_DIVIDED = 20_000
"""Roughly the most items that a table of counts expands into. Beyond that, the items keep weights."""


def check_weights(weights: Array, describe: Callable[[int], str]) -> None:
    """Refuse a missing, negative or huge weight. `describe` words the weight at a position."""
    if (bad := ~((weights >= 0) & (weights <= MOST_WEIGHT))).any():
        raise InputError(f"{describe(int(bad.argmax()))}, but a weight is a number from 0 to 10¹⁵.")
    if len(weights) and not weights.any():
        raise InputError("Every weight is zero, so there is nothing to learn from.")


def likely_weight_column(dataset: Dataset) -> str:
    """The number column that seems to say how many items each row stands for, or ""."""
    # In a table of counts, each combination of the other columns has one row for each class. A column named
    # “count” or “weight” in any other table is an ordinary feature.
    columns = dataset.items.table.columns
    numbers = [c for c in columns if dataset.layout.columns[c.name] == "number"] if len(columns) < 100 else []
    for column in numbers if dataset.weights is None else ():
        if _WEIGHTS.fullmatch(column.name):
            return column.name
        named, rest = _COUNTS.fullmatch(column.name), tuple(c for c in columns if c is not column)
        if (named or len(numbers) == 1) and rest and len(dataset) >= _LEAST_ROWS:
            counts = (column.values >= 0).all() and (named or not (column.values % 1).any())
            if counts and _crossed_share(Table(rest), dataset.labels) >= (0.5 if named else 0.9):
                return column.name
    return ""


def divided_counts(dataset: Dataset) -> Dataset:
    """Replace each row of a cross-tabulation by the items that it counts. Other data is returned as it is.

    A row lies in one part of the split. Holding out the row of the 670 men of the crew who died would leave
    training only those who lived, and validation a handful of rows. So the items are split, not the rows.
    Survey weights are never divided, since copies of one respondent would then stand on both sides.
    """
    counts, table = dataset.weights, dataset.items
    if counts is None or (counts % 1).any() or not isinstance(table, Table):
        return dataset
    pieces = np.ceil(counts / np.ceil(counts.sum() / _MOST_DIVIDED)).astype(np.intp)
    if pieces.max() == 1 or _crossed_share(table, dataset.labels) < 0.5:
        return dataset
    rows = np.repeat(np.arange(len(dataset)), pieces)
    rank = np.arange(len(rows)) - (pieces.cumsum() - pieces)[rows]
    weights = (counts[rows] + rank) // pieces[rows]  # nearly equal whole numbers that add up to the count
    return replace(dataset.take(rows), weights=None if weights.max() == 1 else weights)


def _crossed_share(table: Table, labels: Array) -> float:
    """The share of rows that also occur with another class, or 0 if any occurs twice with the same class."""
    _, cases, sizes = np.unique(table.fingerprints, return_inverse=True, return_counts=True)
    if not len(labels) or len(np.unique(cases * (labels.max() + 1) + labels)) < len(labels):
        return 0
    return float(np.mean(sizes[cases] > 1))
