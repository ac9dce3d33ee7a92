"""Warns of inputs unlike the training data: unseen categories, and values far outside its ranges."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.base.formatting import listed, number, quoted
from core.base.frozen import Array
from core.base.limits import LARGEST_NUMBER
from core.data.columns.base import OTHER
from core.data.columns.number import far_outside
from core.data.dataset import Dataset, Layout
from core.data.items import Column, Items, Table
from core.features.table import number_ranges


@dataclass(frozen=True)
class Expected:
    """The layout, classes, categories and ranges of training, against which later inputs are read."""

    layout: Layout
    classes: tuple[str, ...] = ()
    categories: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    needs_columns: bool = True
    """Whether an input must have the columns beside a text, because the model reads them."""
    pooled: frozenset[str] = frozenset()
    """Names of the columns in which all unlisted categories are pooled as "(other)"."""

    @cached_property
    def codes(self) -> dict[str, dict[str, float]]:
        """For each categorical column, a mapping from category to index, with NaN for an empty cell."""
        return {
            column: {name: code for code, name in enumerate(names)} | {"": math.nan}
            for column, names in self.categories.items()
        }

    @cached_property
    def _spans(self) -> Array:
        """The columns' ranges, as 2 × columns. It is empty unless every column holds plain numbers."""
        names = self.layout.columns
        is_plain = not self.layout.types and names.keys() <= self.ranges.keys()
        return np.array([self.ranges[name] for name in names if is_plain]).reshape(-1, 2).T.copy()

    def is_ordinary(self, rows: Array) -> bool:
        """Whether an array of rows × columns fits the model as it is, with no cause for a warning."""
        low, high = self._spans
        fits = rows.shape[1] == len(low) and float(np.abs(rows).max()) <= LARGEST_NUMBER
        return fits and not far_outside(rows, (low, high)).any()

    @classmethod
    def like(cls, dataset: Dataset) -> "Expected":
        """What to expect of more items for this dataset, such as pasted rows or a separate test part."""
        columns = dataset.items.table.columns
        categories = {column.name: column.type.categories for column in columns if column.type.categories}
        return cls(dataset.layout, dataset.classes, categories, number_ranges(columns), needs_columns=False)


def novelties(items: Items, expected: Expected) -> list[str]:
    """One warning for each column with an unseen category or a value far outside the training range."""
    return [_warning(column, rows, expected) for column, rows in _novel_rows(items, expected)]


def empty_columns(table: Table) -> list[str]:
    """A warning about any columns that are missing in every row. A single row never gives one."""
    empty = [column.name for column in table.columns if len(table) > 1 and np.isnan(column.values).all()]
    return [
        f"No row has a value in {listed(empty, 12)}, which the model reads. "
        "Every verdict is therefore that of a row in which it is missing."
    ] * bool(empty)


def novelties_by_row(items: Items, expected: Expected) -> dict[int, list[str]]:
    """Warnings about unseen categories and far values, by the index of each row that has any."""
    found = defaultdict(list)
    for column, rows in _novel_rows(items, expected):
        _, first, kinds = np.unique(column.values[rows], return_index=True, return_inverse=True)
        warnings = [_warning(column, rows[i : i + 1], expected) for i in first]
        for row, kind in zip(rows.tolist(), kinds.tolist(), strict=True):
            found[row].append(warnings[kind])
    return found


def _novel_rows(items: Items, expected: Expected) -> Iterator[tuple[Column, Array]]:
    lone = len(items) == 1
    for column in items.table.columns:
        if not column.type.is_ordered:
            if (known := expected.categories.get(column.name)) is None or known is column.type.categories:
                continue
            novel = np.isnan(column.coded(known)) & ~np.isnan(column.values)
        elif (span := expected.ranges.get(column.name)) and not (
            lone and span[0] <= column.values[0] <= span[1]
        ):
            novel = far_outside(column.values, span)
        else:
            continue
        if novel.any():
            yield column, np.flatnonzero(novel)


def _warning(column: Column, rows: Array, expected: Expected) -> str:
    where = f"In {quoted(column.name)},"
    if not column.type.is_ordered:
        unseen = [column.type.categories[int(code)] for code in np.unique(column.values[rows])]
        if column.name in expected.pooled:
            return f"{where} the model has not learnt {listed(unseen)}, so it reads {quoted(OTHER)} instead."
        taken = "them" if unseen[1:] else "it"
        return f"{where} the model has not seen {listed(unseen)}, and takes {taken} as missing."
    own = expected.layout.type_of(column.name)
    first, low, high = (
        number(value, 6) if own.is_plain else own.written(float(value), digits=6)
        for value in (column.values[rows[0]], *expected.ranges[column.name])
    )
    values = f"{first} and {len(rows) - 1:,} more are" if len(rows) > 1 else f"{first} is"
    return (
        f"{where} {values} far outside the training range, {low} to {high}. "
        "Check the unit and the decimal mark."
    )
