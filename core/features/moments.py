"""Column statistics of a feature matrix: means, standard deviations, quantiles and sums by class."""

from collections.abc import Iterator

import numpy as np

from core.base import sparse
from core.base.entries import missing_entries
from core.base.frozen import Array, Matrix

LARGEST = 1e100
LEAST_SPREAD = 1e-40
"""A smaller standard deviation counts as 0. With LARGEST, this keeps squared features finite."""
_CACHED_CELLS = 32_000


def moments(x: Matrix, weights: Array | None = None) -> tuple[Array, Array]:
    """Each column's weighted mean and standard deviation, ignoring NaN. A constant's deviation is 0."""
    rows, width = x.shape
    if rows == 0:
        return np.zeros(width), np.zeros(width)
    if isinstance(x, np.ndarray):
        mean, variance = _dense_moments(x, weights)
    else:
        mean, variance = _sparse_moments(x, weights)
    deviation = np.sqrt(variance)
    return mean, np.where(deviation > np.maximum(1e-11 * np.abs(mean), LEAST_SPREAD), deviation, 0)


def _sparse_moments(x: Matrix, weights: Array | None) -> tuple[Array, Array]:
    width = x.shape[1]
    seen = np.full(width, x.shape[0] if weights is None else weights.sum())
    columns, values = x.indices.astype(np.intp), x.data
    by_entry = np.ones(len(values)) if weights is None else np.repeat(weights, np.diff(x.indptr))
    if (missing := missing_entries(x)) is not None:
        seen = seen - np.bincount(columns[missing], by_entry[missing], width)
        columns, values, by_entry = columns[~missing], values[~missing], by_entry[~missing]
    some = np.where(seen > 0, seen, 1)
    mean = np.bincount(columns, by_entry * values, width) / some
    absent = np.maximum(seen - np.bincount(columns, by_entry, width), 0)
    squares = np.bincount(columns, by_entry * (values - mean[columns]) ** 2, width)
    return mean, (squares + absent * mean**2) / some


def _dense_moments(x: Array, weights: Array | None) -> tuple[Array, Array]:
    # Measured from a typical value, so that the mean square and the squared mean do not cancel.
    centre = np.fmax.reduce(x[:: 1 + len(x) // 8], axis=0).astype(float)
    unknown = np.isnan(centre)
    centre[unknown] = np.nan_to_num(np.fmax.reduce(x[:, unknown], axis=0))
    seen, total, squares = powers(x, centre) if weights is None else _weighted_powers(x, centre, weights)
    some = np.where(seen > 0, seen, 1)
    offset = total / some
    return centre + offset, np.maximum(squares / some - offset**2, 0)


def _weighted_powers(x: Array, centre: Array, weights: Array) -> Array:
    sums, start = np.zeros((3, x.shape[1])), 0
    for block in row_blocks(x):
        offsets, own = np.nan_to_num(block - centre), weights[start : start + len(block)]
        sums += own @ ~np.isnan(block), own @ offsets, own @ offsets**2
        start += len(block)
    return sums


def powers(x: Array, centre: Array) -> Array:
    """Σ 1, Σ (x − centre) and Σ (x − centre)² for each column, ignoring NaN."""
    sums = np.zeros((3, x.shape[1]))
    for block in row_blocks(x):
        offsets, ones = block.astype(float), np.ones(len(block))
        offsets -= centre
        total = ones @ offsets
        if np.isnan(total.sum()):
            missing = np.isnan(offsets)
            offsets[missing] = 0
            sums[0] -= ones @ missing
            total = ones @ offsets
        offsets *= offsets
        sums[1] += total
        sums[2] += ones @ offsets
    sums[0] += len(x)
    return sums


def quantiles(values: Array, shares: Array, weights: Array | None) -> Array:
    if weights is None:
        return np.asarray(np.quantile(values, shares, method="lower"))
    order = np.argsort(values)
    ends = weights[order].cumsum()
    return np.asarray(values[order][ends.searchsorted(shares * (ends[-1] - min(weights.min(), 1)), "right")])


def row_blocks(x: Array) -> Iterator[Array]:
    """Split a matrix into blocks of rows that fit in the processor's cache."""
    size = max(1, _CACHED_CELLS // max(x.shape[1], 1))
    return (x[start : start + size] for start in range(0, len(x), size))


def sum_by_class(x: Matrix, y: Array, classes: int) -> Array:
    """Sum the rows of `x` by class, giving shape (classes, features). It is fastest if `y` is sorted."""
    if isinstance(x, np.ndarray):
        # Single precision adds whole numbers exactly up to 2²⁴.
        exact = np.float32 if x.dtype == bool and len(x) < 2**24 else float
        return np.asarray(
            (np.arange(classes)[:, None] == y).astype(exact) @ x.astype(exact, copy=False), float
        )
    if (y[1:] < y[:-1]).any():
        order = y.argsort(kind="stable")
        x, y = x[order], y[order]
    # A class's rows, taken as one row with repeated columns, add up when it is made dense.
    ends = x.indptr[y.searchsorted(np.arange(classes + 1))]
    return np.asarray(sparse.csr_array((x.data, x.indices, ends), (classes, x.shape[1])).toarray(), float)
