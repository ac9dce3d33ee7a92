"""Finding the stored examples nearest to each item."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.base import sparse
from core.base.frozen import Array, Matrix, dense, with_values
from core.base.progress import report
from core.models.examples import entries, squared_lengths

FEW_FEATURES = 8
"""With at most this many features, a k-d tree is fast for any number of examples."""
_MANY_FEATURES = 50
_FEW_EXAMPLES = 64
"""Tables up to this size are always scanned, since a k-d tree breaks ties unlike a hand calculation."""
_TIED = 1e-12
"""Relative tolerance within which two distances count as equal."""
_COMMON_WORDS = 128
_TEXTS = 16  # whose rare words are looked up at a time
_CELLS = 1_000_000  # items × examples, ranked at a time

Finder = Callable[[Matrix, int], Array]
"""Given items and k, returns the indices of each item's k nearest stored examples, nearest first."""


DISTANCES: dict[str, Callable[[Array, Array], Array]] = {
    "euclidean": lambda stored, item: np.linalg.norm(stored - item, axis=1),
    "manhattan": lambda stored, item: np.abs(stored - item).sum(axis=1),
    "cosine": lambda stored, item: 1 - stored @ item,
}
"""Functions that give the distance from each stored row to one item. The cosine needs unit lengths."""


def unit_length(x: Matrix) -> Matrix:
    lengths = np.sqrt(squared_lengths(x))
    lengths[lengths == 0] = 1
    if isinstance(x, np.ndarray):
        return x / lengths[:, None]
    return with_values(x, x.data / np.repeat(lengths, np.diff(x.indptr)))


def suits_kd_tree(x: Matrix, cosine: bool) -> bool:
    return isinstance(x, np.ndarray) and 0 < x.shape[1] <= FEW_FEATURES and not cosine


def finder(stored: Matrix, distance: str) -> Finder:
    """Build the fastest search over these stored examples. The cosine needs all rows at unit length."""
    cosine, manhattan = distance == "cosine", distance == "manhattan"
    by_tree = suits_kd_tree(stored, cosine) and len(stored) > _FEW_EXAMPLES
    if by_tree:
        search = _tree(stored, power=1 if manhattan else 2)
    else:
        search = _manhattan(stored) if manhattan else _scan(stored, cosine)
    size = 20_000 if by_tree else max(1, _CELLS // stored.shape[0])

    def find(x: Matrix, k: int) -> Array:
        found = np.empty((x.shape[0], k), np.intp)
        for start in range(0, len(found), size):
            report("Finding neighbours", start / len(found))
            found[start : start + size] = search(x[start : start + size], k)
        return found

    return find


def _tree(stored: Array, power: int) -> Finder:
    from scipy.spatial import KDTree

    tree: Any = KDTree(stored, balanced_tree=False)
    return lambda x, k: tree.query(x, range(1, k + 1), p=power)[1]


def _manhattan(stored: Matrix) -> Finder:
    from scipy.spatial.distance import cdist

    by_word = None if isinstance(stored, np.ndarray) else stored.T.tocsr()
    sizes = abs(stored).sum(axis=1)

    def from_text(x: Matrix, row: int) -> Array:
        """Where a word is in only one of two texts, its own size is the difference."""
        assert by_word is not None
        words, values = entries(x, row)
        holders = by_word[words]
        repeated = np.repeat(values, np.diff(holders.indptr))
        saved = np.abs(repeated) + np.abs(holders.data) - np.abs(repeated - holders.data)
        return np.asarray(sizes + np.abs(values).sum() - np.bincount(holders.indices, saved, len(sizes)))

    def search(x: Matrix, k: int) -> Array:
        if by_word is None:
            distances = cdist(x, stored, "cityblock")
        else:
            distances = np.array([from_text(x, row) for row in range(x.shape[0])])
        furthest = np.partition(distances, k - 1)[:, k - 1, None]
        rows, candidates = np.nonzero(distances <= furthest + _TIED * np.abs(furthest))
        return _k_nearest(rows, candidates, distances[rows, candidates], k, floor=0)

    return search


def _scan(stored: Matrix, cosine: bool) -> Finder:
    """A brute-force Euclidean or cosine search that ranks every example with one matrix product.

    It uses |a − b|² = |a|² − 2 (a · b − |b|²/2), which can lose a small difference between large squares. So
    each result has a margin of error, and exact distances are computed wherever margins overlap.
    """
    exact, precise = stored, stored.dtype == np.float64
    # A table's numbers may lie far from zero, where every margin would be wide.
    shifted = precise and isinstance(stored, np.ndarray) and not cosine
    origin = np.median(stored[:: 1 + len(stored) // 101], axis=0) if shifted else None
    stored = stored if origin is None else stored - origin
    if shifted and stored.shape[1] >= _MANY_FEATURES and 1e-3 < max(stored.max(), -stored.min()) < 1e3:
        stored, precise = stored.astype(np.float32), False  # twice as fast, and the margins allow for it
    products = (lambda x: x @ stored.T) if isinstance(stored, np.ndarray) else _sparse_products(stored)
    lengths = squared_lengths(stored)
    error = _TIED if precise else float(np.finfo(stored.dtype).eps) * (8 + stored.shape[1] ** 0.5)
    floor = 1 if cosine else float(np.finfo(stored.dtype).tiny) / error  # for products that underflow
    offsets = None if cosine else lengths * (0.5 - error)

    def search(x: Matrix, k: int) -> Array:
        moved = x if origin is None else x - origin
        if shifted and not precise:  # an item as far out as these bounds has every example within its margin
            moved = moved.clip(-1e15, 1e15).astype(np.float32)
        closeness, own_lengths = products(moved), squared_lengths(moved)
        found, size = np.empty((len(closeness), k), np.intp), max(500_000 // closeness[0].nbytes, 1)
        for start in range(0, len(found), size):  # each part stays in the cache
            part = closeness[start : start + size]
            if offsets is not None:
                part -= offsets
            nearest, upper = _largest(part, min(k + 1, part.shape[1]))
            lower = upper - 2 * error * (lengths[nearest] + own_lengths[start : start + size, None] + floor)
            found[start : start + size] = nearest[:, :k]
            if len(doubtful := np.flatnonzero((lower[:, :-1] <= upper[:, 1:]).any(axis=1))):
                part[np.arange(len(part))[:, None], nearest] = upper
                rows, candidates = np.nonzero(
                    part[doubtful] >= lower[doubtful, :k].min(axis=1, keepdims=True)
                )
                items = doubtful[rows]
                distances = (
                    1 - part[items, candidates]
                    if cosine
                    else _squared_distances(x, start + items, exact, candidates)
                )
                found[start + doubtful] = _k_nearest(rows, candidates, distances, k, floor=cosine)
        return found

    return search


def _largest(closeness: Array, k: int) -> tuple[Array, Array]:
    """The indices and values of each row's k largest entries, which are overwritten with −∞."""
    rows, found = np.arange(len(closeness)), np.empty((len(closeness), k), np.intp)
    values = np.empty(found.shape, closeness.dtype)
    for rank in range(k):
        found[:, rank] = best = closeness.argmax(axis=1)
        values[:, rank] = closeness[rows, best]
        closeness[rows, best] = -np.inf
    return found, values


def _squared_distances(x: Matrix, items: Array, stored: Matrix, examples: Array) -> Array:
    pieces = np.array_split(np.arange(len(items)), 1 + len(items) // 4096)
    return np.concatenate(
        [squared_lengths(x[items[piece]].astype(float) - stored[examples[piece]]) for piece in pieces]
    )


def _k_nearest(rows: Array, candidates: Array, distances: Array, k: int, floor: float) -> Array:
    """The k nearest candidates of each row, from flat lists. A near tie goes to the earlier example."""
    order = np.lexsort((distances, rows))
    candidates, distances = candidates[order], distances[order]
    apart = (np.diff(distances) > _TIED * (floor + distances[1:])) | (np.diff(rows) > 0)
    candidates = candidates[np.lexsort((candidates, np.append(0, np.cumsum(apart))))]
    return np.asarray(candidates[rows.searchsorted(np.arange(rows[-1] + 1))[:, None] + np.arange(k)])


def _sparse_products(stored: Matrix) -> Callable[[Matrix], Array]:
    """A function for `x @ stored.T` on sparse texts, which handles the commonest words as a dense block."""
    by_word = stored.T.tocsr()
    common = np.argsort(-np.diff(by_word.indptr), kind="stable")[:_COMMON_WORDS]
    block, rare = dense(by_word[common]), np.ones(stored.shape[1], bool)
    rare[common] = False

    def products(x: Matrix) -> Array:
        total: Array = dense(x[:, common]) @ block
        kept = np.flatnonzero(rare[x.indices])
        ends = kept.searchsorted(x.indptr)
        for start in range(0, len(total), _TEXTS):
            bounds = ends[start : start + _TEXTS + 1]
            words = kept[bounds[0] : bounds[-1]]
            holders = by_word[x.indices[words]]
            terms = holders.data * np.repeat(x.data[words], np.diff(holders.indptr))
            # A text's words, taken as one row with repeated columns, add up when it is made dense.
            part = total[start : start + _TEXTS]
            part += sparse.csr_array(
                (terms, holders.indices, holders.indptr[bounds - bounds[0]]), part.shape
            ).toarray()
        return total

    return products
