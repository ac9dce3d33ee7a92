"""Adding and moving the points of a two-dimensional set."""

import numpy as np

from core.base.frozen import Array, replace
from core.data.dataset import Dataset
from core.data.items import Column, Table
from core.data.split import Split
from core.editing.changes import appended


def added(
    dataset: Dataset, split: Split, axes: tuple[str, str], points: Array, name: str
) -> tuple[Dataset, Split]:
    table = Table(tuple(Column(axis, values.copy()) for axis, values in zip(axes, points.T, strict=True)))
    return appended(dataset, split, Dataset.of("", table, [name] * len(points)))


def moved(dataset: Dataset, axes: tuple[str, str], row: int, point: Array) -> Dataset:
    def shifted(column: Column) -> Column:
        values = column.values.copy()
        values[row] = point[axes.index(column.name)]
        return replace(column, values=values)

    assert isinstance(dataset.items, Table)
    table = Table(tuple(map(shifted, dataset.items.columns)))
    return replace(dataset, items=table).with_edited_cells(axes, np.array([row]))


def tidy(points: Array, pixel: tuple[float, float]) -> Array:
    """Round points to the precision of one screen `pixel`, so that the arithmetic shown stays short."""
    decimals = np.ceil(-np.log10(pixel) - 0.3).astype(int)
    return np.stack([points[..., axis].round(decimals[axis]) + 0.0 for axis in (0, 1)], axis=-1)
