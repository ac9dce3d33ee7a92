"""Helpers that work directly on the stored entries of a CSR matrix."""

from copy import copy
from functools import lru_cache

import numpy as np

from core.base import sparse
from core.base.frozen import Array, Matrix


def stored(x: Matrix) -> Matrix:
    """Convert a dense matrix to CSR that stores every cell, even zeros and NaN. CSR is returned as it is."""
    if not isinstance(x, np.ndarray):
        return x
    rows, width = x.shape
    index = np.int32 if x.size < 2**31 else np.int64
    columns, ends = np.tile(np.arange(width, dtype=index), rows), np.arange(rows + 1, dtype=index) * width
    return sparse.csr_array((x.ravel(), columns, ends), x.shape)


def only(x: Matrix, kept: Array) -> Matrix:
    """Filter a CSR matrix by a boolean mask over its stored entries."""
    ends = np.append(0, np.cumsum(kept)).astype(x.indptr.dtype)[x.indptr]
    return sparse.csr_array((x.data[kept], x.indices[kept], ends), x.shape)


def missing_entries(x: Matrix) -> Array | None:
    """Boolean mask of the stored entries that are NaN, or None if none is."""
    return np.isnan(x.data) if np.isnan(x.data.sum()) else None


def one_row(values: Array, columns: Array, width: int) -> Matrix:
    """Build a one-row CSR matrix from values and ascending column indices, skipping SciPy's slow checks."""
    row = copy(_empty_row(width))
    row.data, row.indices, row.indptr = values, columns, np.array([0, len(columns)], columns.dtype)
    row.has_canonical_format = True
    return row


@lru_cache(maxsize=256)
def _empty_row(width: int) -> Matrix:
    return sparse.csr_array((1, width))
