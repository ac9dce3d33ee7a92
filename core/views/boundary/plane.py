"""A two-dimensional slice through the data: two of a table's columns, or the principal plane."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from core.base.frozen import Array, Matrix, replace
from core.data.dataset import Dataset
from core.data.items import Items, Table
from core.data.split import Part, Split
from core.training.classifier import FittedClassifier

MOST_POINTS = 100_000


class Plane(Protocol):
    def features(self, classifier: FittedClassifier, points: Array) -> Matrix:
        """The model's input features at each of these points on the plane."""


@dataclass(frozen=True, eq=False)
class Scatter:
    """The training and validation items as points on a plane. Test items are never shown."""

    points: Array
    rows: Array
    labels: Array
    validation: Array
    classes: tuple[str, ...]
    hidden: int = 0
    """The number of items left out for a missing value, or for being too many."""

    @classmethod
    def of(cls, dataset: Dataset, split: Split, rows: Array, points: Array) -> "Scatter":
        known = np.isfinite(points).all(axis=1)
        rows, hidden = rows[known], sum(split.sizes()[:2]) - int(known.sum())
        validation = split.parts[rows] == Part.VALIDATION
        return cls(points[known], rows, dataset.labels[rows], validation, dataset.classes, hidden)

    def of_rows(self, rows: Array) -> Array:
        if not len(self.rows):
            return self.points
        places = np.minimum(np.searchsorted(self.rows, rows), len(self.rows) - 1)
        return np.asarray(self.points[places[self.rows[places] == rows]])


def open_rows(split: Split, most: int = MOST_POINTS) -> Array:
    rows = np.flatnonzero(split.parts != Part.TEST)
    return rows if len(rows) <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def number_columns(dataset: Dataset) -> list[str]:
    """Lists the columns that can be axes. Texts have none, since two columns would leave out their words."""
    columns = dataset.layout.columns if isinstance(dataset.items, Table) else {}
    return [name for name, kind in columns.items() if kind == "number"]


def on_axes(table: Table, axes: tuple[str, str], rows: Array | slice = slice(None)) -> Array:
    """Where the rows lie on two columns. A table of one column has no second axis, and lies along zero."""
    return np.column_stack([(table[name].values if name else np.zeros(len(table)))[rows] for name in axes])


def on_columns(dataset: Dataset, split: Split, axes: tuple[str, str]) -> Scatter:
    rows = open_rows(split)
    return Scatter.of(dataset, split, rows, on_axes(dataset.items.table, axes, rows))


def same_columns(item: Items | None, table: Items) -> bool:
    def shape(of: Table) -> list[tuple[str, str]]:
        return sorted((column.name, column.type.kind) for column in of.columns)

    return isinstance(item, Table) and isinstance(table, Table) and shape(item) == shape(table)


@dataclass(frozen=True, eq=False)
class ColumnPlane:
    axes: tuple[str, str]
    through: Table
    """The one row at whose values the other columns are held."""

    def items(self, points: Array) -> Table:
        along = dict(zip(self.axes, np.ascontiguousarray(points.T), strict=True))
        return Table(
            tuple(
                replace(c, values=along[c.name] if c.name in along else np.repeat(c.values, len(points)))
                for c in self.through.columns
            )
        )

    def features(self, classifier: FittedClassifier, points: Array) -> Matrix:
        return classifier.features(self.items(points))
