"""Features of a table's rows, or of the columns beside a text."""

from collections.abc import Iterable
from itertools import combinations_with_replacement
from typing import Self

import numpy as np

from core.base import sparse
from core.base.errors import InputError
from core.base.frozen import Array, Matrix, dense
from core.base.settings import Settings
from core.data.items import Column, Items, SparseTable
from core.features.group import FeatureType, Group, Schema
from core.features.moments import LARGEST

MOST_CATEGORIES = 500
MOST_PRODUCT_COLUMNS = 50


def _chosen(items: Items, settings: Settings) -> list[Column]:
    wanted = set(settings.get("columns", ()))
    return [column for column in items.table.columns if not wanted or column.name in wanted]


def _find(items: Items, name: str, categorical: bool) -> Column:
    try:
        column = items.table[name]
    except KeyError:
        raise InputError(f"The column “{name}” is missing.") from None
    if (column.categories is not None) != categorical and not np.isnan(column.values).all():
        raise InputError(f"The column “{name}” must hold {'categories' if categorical else 'numbers'}.")
    return column


def _checked(x: Array, schema: Schema) -> Array:
    if max(np.fmax.reduce(x, None, initial=0), -np.fmin.reduce(x, None, initial=0)) > LARGEST:
        row, j = np.argwhere(np.abs(x) > LARGEST)[0]
        raise InputError(
            f"“{schema.names[j]}” reaches {x[row, j]:.3g}, and a feature must lie within ±{LARGEST:g}. "
            "Give it in larger units, or leave it out."
        )
    return x


def _trained_categories(column: Column) -> tuple[str, ...]:
    """A category that only validation or test has must not change |X| in Laplace's formula."""
    categories = column.categories or ()
    if column.declared:
        return categories
    codes, counts = np.unique(column.values[~np.isnan(column.values)].astype(int), return_counts=True)
    ranked = sorted(zip(-counts, (categories[code] for code in codes), strict=True))
    return tuple(sorted(name for _, name in ranked[:MOST_CATEGORIES]))


def _is_binary(values: Array) -> bool:
    zeros, ones = values == 0, values == 1
    return bool(zeros.any() and ones.any() and (zeros | ones | np.isnan(values)).all())


def number_ranges(columns: Iterable[Column]) -> dict[str, tuple[float, float]]:
    """Returns the least and the greatest value of each number column that has any."""
    ranges = {
        column.name: (float(np.fmin.reduce(column.values)), float(np.fmax.reduce(column.values)))
        for column in columns
        if column.categories is None and len(column.values)
    }
    return {name: span for name, span in ranges.items() if not np.isnan(span[0])}


class Columns(Group, tag="columns"):
    name = "columns"
    title = "Columns"
    help = "Each column of the table is a feature."
    kind = "table"
    mixed_units = True

    columns: Schema
    ranges: dict[str, tuple[float, float]] = {}
    """The training part's ranges are kept so that a value far outside them can be pointed out."""

    @classmethod
    def fit(cls, items: Items, settings: Settings) -> Self:
        if isinstance(items, SparseTable):
            return cls._fit_sparse(items, settings.get("columns") or items.names)
        columns = _chosen(items, settings)
        levels = {j: _trained_categories(c) for j, c in enumerate(columns) if c.categories is not None}
        types = np.full(len(columns), FeatureType.REAL, np.int8)
        types[[j for j, column in enumerate(columns) if _is_binary(column.values)]] = FeatureType.BINARY
        types[list(levels)] = FeatureType.CATEGORY
        return cls(Schema(tuple(column.name for column in columns), types, levels), number_ranges(columns))

    @classmethod
    def _fit_sparse(cls, table: SparseTable, names: tuple[str, ...]) -> Self:
        """Finds the same types and ranges as a dense table has, from the stored entries alone."""
        x = table.select(names)
        ones, gaps, filled = (
            np.bincount(x.indices[marked], minlength=len(names))
            for marked in (x.data == 1, np.isnan(x.data), x.data != 0)
        )
        binary = (ones > 0) & (ones + gaps == filled) & (filled < len(table))
        types = np.where(binary, FeatureType.BINARY, FeatureType.REAL).astype(np.int8)
        ends = (
            (dense(end(axis=0)).ravel().tolist() for end in (x.nanmin, x.nanmax)) if len(table) else ((), ())
        )
        ranges = {name: (low, high) for name, low, high in zip(names, *ends, strict=False) if low <= high}
        return cls(Schema(names, types, sparse=True), ranges)

    def schema(self) -> Schema:
        return self.columns

    def transform(self, items: Items) -> Matrix:
        if self.columns.sparse and isinstance(items, SparseTable):
            return items.select(self.columns.names)
        x = np.empty((len(items), len(self.columns)))
        for j, name in enumerate(self.columns.names):
            levels = self.columns.levels.get(j)
            column = _find(items, name, levels is not None)
            x[:, j] = column.values if levels is None else column.coded(levels)
        return (
            sparse.csr_array(_checked(x, self.columns)) if self.columns.sparse else _checked(x, self.columns)
        )


class Products(Group, tag="products"):
    name = "products"
    title = "Squares and products"
    help = "Adds each number column’s square and each pair’s product, so that a linear model can bend."
    kind = "table"
    extra = True
    mixed_units = True

    pairs: tuple[tuple[str, str], ...]

    @classmethod
    def fit(cls, items: Items, settings: Settings) -> Self:
        names = [column.name for column in _chosen(items, settings) if column.categories is None]
        if len(names) > MOST_PRODUCT_COLUMNS:
            raise InputError(
                f"Products take at most {MOST_PRODUCT_COLUMNS} number columns, not {len(names):,}."
            )
        return cls(tuple(combinations_with_replacement(names, 2)))

    def schema(self) -> Schema:
        names = tuple(f"{a}²" if a == b else f"{a} × {b}" for a, b in self.pairs)
        return Schema.uniform(names, FeatureType.REAL)

    def transform(self, items: Items) -> Array:
        x = np.empty((len(items), len(self.pairs)))
        for j, (a, b) in enumerate(self.pairs):
            with np.errstate(over="ignore"):
                x[:, j] = _find(items, a, False).values * _find(items, b, False).values
        return _checked(x, self.schema())


TABLE_GROUPS = (Columns, Products)
