"""Features of a table's rows, or of the columns beside a text."""

import math
from collections.abc import Iterable
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Self

import numpy as np

from core.base import limits, sparse
from core.base.errors import InputError
from core.base.frozen import Array, Matrix, dense, replace
from core.base.settings import Setting, Settings, Value
from core.data.columns import Category, Feature, FeatureRules
from core.data.columns.base import FLAG
from core.data.items import Column, Items, SparseTable, Table
from core.features.group import FeatureType, Group, Schema
from core.features.moments import LARGEST

MOST_PRODUCT_COLUMNS = 50
_TILE = 8192  # rows
MISSING_AS_VALUE = Setting(
    "missing-as-value", "Learn from missing values", True,
    "Makes “missing” a category of its own, and a flag beside a number, where training has five or more.",
)  # fmt: skip
MIN_CATEGORY_ROWS = Setting(
    "min-category-rows", "Fewest rows per category", 2,
    "Categories with fewer training rows are pooled as “(other)”, and so are unseen ones. 1 pools none.",
    1, limits.ROWS.most, stops=(1, 2, 3, 5, 10, 20, 50),
)  # fmt: skip
MAX_CATEGORIES = Setting(
    "max-categories", "Most categories", limits.CATEGORIES.most,
    "Only this many of a column’s commonest categories are told apart.", 1, limits.CATEGORIES.most,
)  # fmt: skip
AS_IN_LECTURES: dict[str, Value] = {
    MISSING_AS_VALUE.name: False,
    MIN_CATEGORY_ROWS.name: 1,
    MAX_CATEGORIES.name: 500,
}
POOLING_FROM = 50
"""The number of training rows from which rare categories are pooled by default."""


def _chosen(items: Items, settings: Settings) -> list[Column]:
    wanted = set(settings.get("columns", ()))
    return [column for column in items.table.columns if not wanted or column.name in wanted]


def _find(table: Table, name: str, kind: str) -> Column:
    try:
        column = table[name]
    except KeyError:
        raise InputError(f"The column “{name}” is missing.") from None
    if column.type.kind != kind and not np.isnan(column.values).all():
        raise InputError(
            f"The column “{name}” must hold {'categories' if kind == 'category' else kind + 's'}."
        )
    return column


def _checked(x: Array, schema: Schema) -> Array:
    if max(np.fmax.reduce(x, None, initial=0), -np.fmin.reduce(x, None, initial=0)) > LARGEST:
        row, j = np.argwhere(np.abs(x) > LARGEST)[0]
        raise InputError(
            f"“{schema.names[j]}” reaches {x[row, j]:.3g}, and a feature must lie within ±{LARGEST:g}. "
            "Give it in larger units, or leave it out."
        )
    return x


def _is_binary(values: Array) -> bool:
    if not {0, 1}.issuperset(value for value in values[:: 1 + len(values) // 16].tolist() if value == value):
        return False
    zeros, ones = values == 0, values == 1
    return bool(zeros.any() and ones.any() and (zeros | ones | np.isnan(values)).all())


def number_ranges(columns: Iterable[Column]) -> dict[str, tuple[float, float]]:
    ranges = {
        column.name: column.span
        if column.is_complete
        else (float(np.fmin.reduce(column.values)), float(np.fmax.reduce(column.values)))
        for column in columns
        if column.type.kind == "number" and len(column.values)
    }
    return {name: span for name, span in ranges.items() if not math.isnan(span[0])}


def idle_settings(table: Table) -> set[Setting]:
    """The settings that can have little or no effect on these columns, and so need not be offered."""
    columns = () if isinstance(table, SparseTable) else table.columns
    most = max((len(column.type.categories) for column in columns), default=0)
    has_missing = any(np.isnan(column.values[:10_000]).any() for column in columns[:200])
    needs = {MISSING_AS_VALUE: has_missing, MIN_CATEGORY_ROWS: most > 10, MAX_CATEGORIES: most > 500}
    return {setting for setting, needed in needs.items() if not needed}


def source_of(feature: Feature, table: Table) -> Column:
    """The column from which a feature is computed. A derived one, such as a weekday, is made on demand.

    If the table already holds the derived column, so that the two can be varied apart, that is returned.
    """
    if feature.part and feature.name in table:
        return table[feature.name]
    column = _find(table, feature.column, feature.kind)
    if feature.part in ("", FLAG):
        return column
    if not (part := column.type.parts.get(feature.part)):
        return Column(feature.name, np.full(len(table), np.nan), Category())
    with np.errstate(invalid="ignore"):
        return Column(feature.name, part.position(column.values), Category(part.levels))


def _measured(feature: Feature, table: Table) -> Array:
    column = source_of(feature, table) if feature.part else _find(table, feature.column, feature.kind)
    if feature.part == FLAG:
        return np.isnan(column.values)
    if feature.categories is not None:
        return column.coded(feature.categories, *feature.spare_levels)
    if feature.scale:
        low, high, step = feature.scale
        return np.asarray((column.values.clip(low, high) - low) / step)
    return column.values


class Columns(Group, tag="columns"):
    name = "columns"
    title = "Columns"
    help = "Each column is a feature. A date gives its weekday, month, hour and elapsed days."
    kind = "table"
    settings = (MISSING_AS_VALUE, MIN_CATEGORY_ROWS, MAX_CATEGORIES)
    mixed_units = True

    features: tuple[Feature, ...]
    types: Array
    ranges: dict[str, tuple[float, float]] = {}
    """Each numeric column's training range, kept in order to warn of values far outside it."""
    is_sparse: bool = False

    @classmethod
    def fit(cls, items: Items, settings: Settings) -> Self:
        if isinstance(items, SparseTable):
            return cls._fit_sparse(items, settings.get("columns") or items.names)
        rules = FeatureRules(*(settings.get(each.name, AS_IN_LECTURES[each.name]) for each in cls.settings))
        columns, features, types = _chosen(items, settings), [], []
        for column in columns:
            for feature in column.type.features(column.name, column.values, rules):
                while feature.name != column.name and feature.name in items.table:
                    feature = replace(feature, name=feature.name + "′")
                features.append(feature)
                if feature.categories is not None:
                    types.append(FeatureType.CATEGORY)
                else:
                    is_binary = _is_binary(_measured(feature, items.table))
                    types.append(FeatureType.BINARY if is_binary else FeatureType.REAL)
        return cls(tuple(features), np.array(types, np.int8), number_ranges(columns))

    @classmethod
    def _fit_sparse(cls, table: SparseTable, names: tuple[str, ...]) -> Self:
        """Fit on a sparse table's stored entries, finding the types and ranges that its dense form has."""
        x = table.select(names)
        ones, missing, filled = (
            np.bincount(x.indices[marked], minlength=len(names))
            for marked in (x.data == 1, np.isnan(x.data), x.data != 0)
        )
        binary = (ones > 0) & (ones + missing == filled) & (filled < len(table))
        types = np.where(binary, FeatureType.BINARY, FeatureType.REAL).astype(np.int8)
        ends = (
            (dense(end(axis=0)).ravel().tolist() for end in (x.nanmin, x.nanmax)) if len(table) else ((), ())
        )
        ranges = {name: (low, high) for name, low, high in zip(names, *ends, strict=False) if low <= high}
        return cls(tuple(Feature(name, name) for name in names), types, ranges, is_sparse=True)

    @cached_property
    def _schema(self) -> Schema:
        levels = {j: each.levels for j, each in enumerate(self.features) if each.categories is not None}
        return Schema(tuple(each.name for each in self.features), self.types, levels, sparse=self.is_sparse)

    def schema(self) -> Schema:
        return self._schema

    def transform(self, items: Items) -> Matrix:
        if self.is_sparse and isinstance(items, SparseTable):
            return items.select(self._schema.names)
        table, x = items.table, np.empty((len(items), len(self.features)))
        # Filling one column at a time would pass over all of the memory for each.
        width = len(self.features) if x.size < _TILE * 16 else 16
        for j in range(0, len(self.features), width or 1):
            columns = [_measured(feature, table) for feature in self.features[j : j + width]]
            for start in range(0, len(x), _TILE):
                tile = columns if len(x) <= _TILE else [values[start : start + _TILE] for values in columns]
                x[start : start + _TILE, j : j + width] = np.concatenate(tile).reshape(len(tile), -1).T
        x = _checked(x, self._schema)
        return sparse.csr_array(x) if self.is_sparse else x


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
        names = [column.name for column in _chosen(items, settings) if column.type.kind == "number"]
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
                x[:, j] = _find(items.table, a, "number").values * _find(items.table, b, "number").values
        return _checked(x, self.schema())


TABLE_GROUPS = (Columns, Products)
