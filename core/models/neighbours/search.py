"""Finding the stored examples nearest to each item."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.base import sparse
from core.base.frozen import Array, Matrix, dense, with_values
from core.base.progress import report
from core.models.examples import squared_lengths

FEW_FEATURES = 8
"""Up to here a k-d tree finds neighbours quickly, however many examples there are."""
_FEW_EXAMPLES = 64
"""A k-d tree orders equal distances in its own way, so tables small enough to work by hand are scanned."""
_COMMON_WORDS = 128
_TEXTS = 16  # whose rare words are looked up at a time
_CELLS = 1_000_000  # items × examples, ranked at a time

Finder = Callable[[Matrix, int], Array]
"""Gives items × k positions, nearest first."""


def unit(x: Matrix) -> Matrix:
    lengths = np.sqrt(squared_lengths(x))
    lengths[lengths == 0] = 1
    if isinstance(x, np.ndarray):
        return x / lengths[:, None]
    return with_values(x, x.data / np.repeat(lengths, np.diff(x.indptr)))


def suits_a_tree(x: Matrix, cosine: bool) -> bool:
    return isinstance(x, np.ndarray) and 0 < x.shape[1] <= FEW_FEATURES and not cosine


def finder(stored: Matrix, cosine: bool) -> Finder:
    """For the cosine, stored examples and items alike must have unit length."""
    by_tree = suits_a_tree(stored, cosine) and len(stored) > _FEW_EXAMPLES
    search = _tree(stored) if by_tree else _scan(stored, cosine)
    size = 20_000 if by_tree else max(1, _CELLS // stored.shape[0])

    def find(x: Matrix, k: int) -> Array:
        found = np.empty((x.shape[0], k), np.intp)
        for start in range(0, len(found), size):
            report("Finding neighbours", start / len(found))
            found[start : start + size] = search(x[start : start + size], k)
        return found

    return find


def _tree(stored: Array) -> Finder:
    from scipy.spatial import KDTree

    tree: Any = KDTree(stored, balanced_tree=False)
    return lambda x, k: tree.query(x, range(1, k + 1))[1]


def _scan(stored: Matrix, cosine: bool) -> Finder:
    """|a − b|² = |a|² − 2 (a · b − |b|²/2), so one matrix product ranks every example."""
    precise = stored.dtype == np.float64
    # A table's numbers may lie far from zero, where their squares would drown their differences.
    origin = stored[0] if precise and isinstance(stored, np.ndarray) and not cosine else None
    stored = stored if origin is None else stored - origin
    products = (lambda x: x @ stored.T) if isinstance(stored, np.ndarray) else _sparse_products(stored)
    halves = squared_lengths(stored) / 2
    grain = 2.0 ** (np.frexp(float(halves.max()))[1] + 12)

    def search(x: Matrix, k: int) -> Array:
        closeness, found = products(x if origin is None else x - origin), []
        for part in np.array_split(closeness, 1 + closeness.nbytes // 500_000):  # each stays in the cache
            if not cosine:
                part -= halves
            if precise:  # equal distances must tie exactly, or rounding would choose between them
                part += grain
            found.append(_largest(part, k))
        return np.concatenate(found)

    return search


def _largest(closeness: Array, k: int) -> Array:
    """Of equals, the earlier comes first."""
    rows, found = np.arange(len(closeness)), np.empty((len(closeness), k), np.intp)
    for rank in range(k):
        found[:, rank] = closeness.argmax(axis=1)
        closeness[rows, found[:, rank]] = -np.inf
    return found


def _sparse_products(stored: Matrix) -> Callable[[Matrix], Array]:
    """The commonest words make most of the work, and go faster as a dense block."""
    by_word = stored.T.tocsr()
    common = np.argsort(-np.diff(by_word.indptr), kind="stable")[:_COMMON_WORDS]
    block, rare = dense(by_word[common]), np.ones(stored.shape[1], bool)
    rare[common] = False

    def products(x: Matrix) -> Array:
        total: Array = dense(x[:, common]) @ block
        kept = np.flatnonzero(rare[x.indices])
        ends = kept.searchsorted(x.indptr)
        for start in range(0, len(total), _TEXTS):
            own = ends[start : start + _TEXTS + 1]
            words = kept[own[0] : own[-1]]
            holders = by_word[x.indices[words]]
            terms = holders.data * np.repeat(x.data[words], np.diff(holders.indptr))
            # A text's words, taken as one row with repeated columns, add up when it is made dense.
            part = total[start : start + _TEXTS]
            part += sparse.csr_array(
                (terms, holders.indices, holders.indptr[own - own[0]]), part.shape
            ).toarray()
        return total

    return products
