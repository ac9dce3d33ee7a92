"""Means and spreads of a feature matrix's columns."""

import numpy as np

from core.frozen import Array, Matrix


def moments(x: Matrix) -> tuple[Array, Array]:
    """Each column's mean and standard deviation, gaps left out. A constant's deviation is exactly 0."""
    rows, width = x.shape
    if rows == 0:
        return np.zeros(width), np.zeros(width)
    if isinstance(x, np.ndarray):
        mean, variance = _dense_moments(x)
    else:
        mean = np.bincount(x.indices, x.data, width) / rows
        absent = rows - np.bincount(x.indices, minlength=width)
        variance = (np.bincount(x.indices, (x.data - mean[x.indices]) ** 2, width) + absent * mean**2) / rows
    deviation = np.sqrt(variance)
    return mean, np.where(deviation > 1e-11 * np.abs(mean), deviation, 0)


def _dense_moments(x: Array) -> tuple[Array, Array]:
    blocks = np.array_split(x, 1 + x.size // 200_000)
    seen = np.maximum(sum((~np.isnan(block)).sum(axis=0) for block in blocks), 1)
    mean = sum(np.nansum(block, axis=0, dtype=float) for block in blocks) / seen
    return mean, sum(np.nansum((block - mean) ** 2, axis=0) for block in blocks) / seen


def sum_by_class(x: Matrix, y: Array, classes: int) -> Array:
    """Classes × features, by one matrix product."""
    if not isinstance(x, np.ndarray):
        cells = np.repeat(y.astype(np.intp) * x.shape[1], np.diff(x.indptr)) + x.indices
        return np.bincount(cells, x.data, classes * x.shape[1]).reshape(classes, -1).astype(float, copy=False)
    return np.asarray((np.arange(classes)[:, None] == y).astype(float) @ x)
