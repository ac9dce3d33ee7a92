"""The perceptron's fast path: score examples in blocks, and apply the rule only to possible mistakes.

Every example that is wrong, or within rounding of it, still goes through the rule itself. So the weights
equal those of the plain loop, bit for bit.
"""

from collections.abc import Callable

import numpy as np

from core.base import sparse
from core.base.frozen import Array, Matrix
from core.models.examples import Examples, squared_lengths

ApplyRule = Callable[[int, Array | None, Array, int], tuple[int, float] | None]
"""Applies the rule to one example, given its position, its columns (None for all), f(x) and its class.

It returns None, or after a mistake the wrong guess and the step size.
"""

_BLOCK = 128
_SPARSE_BLOCK = 4096
_WINDOW = 4000  # stored values of a sparse matrix
_DENSE_MISTAKES = 0.3
"""If more than this share of a block needed the rule, the next block is not screened: it would not pay."""


def visit_mistakes(
    weights: Array, examples: Examples, stretch: Array, bias: bool, cap: float, visit: ApplyRule
) -> None:
    """Call `visit`, in order, on every example in `stretch` that the current weights may misclassify.

    `visit` changes `weights` in place, by steps of at most `cap`.
    """
    if isinstance(examples.x, np.ndarray):
        _sweep_dense(weights, examples, stretch, bias, cap, visit)
        return
    x = examples.derived(_with_bias, bias)
    for start in range(0, len(stretch), _SPARSE_BLOCK):
        block = stretch[start : start + _SPARSE_BLOCK]
        slack = _rounding_bound(weights, examples, len(block) * cap)
        _sweep_sparse(weights, x[block], examples.y[block], slack, start, visit)


def _sweep_dense(
    weights: Array, examples: Examples, stretch: Array, bias: bool, cap: float, visit: ApplyRule
) -> None:
    room = np.full((min(len(stretch), _BLOCK), weights.shape[1]), bias, examples.x.dtype)
    labels, places, crowded = examples.y[stretch].astype(np.intp), np.arange(_BLOCK), len(stretch) < 8
    for start in range(0, len(stretch), _BLOCK):
        y = labels[start : start + _BLOCK]
        x = room[: len(y)]
        x[:, :-1] = examples.x.take(stretch[start : start + _BLOCK], axis=0)
        if crowded:
            rows = enumerate(zip(x.astype(float, copy=False), y.tolist(), strict=True), start)
            visits = sum([visit(place, None, f, truth) is not None for place, (f, truth) in rows])
        else:
            # With two classes, −z and z stand in for a score each.
            by_class = np.vstack([-weights, weights]) if len(examples.classes) == 2 else weights
            z = x.dot(by_class.T.astype(x.dtype, order="C"))
            z[places[: len(y)], y] -= _rounding_bound(weights, examples, _BLOCK * cap)
            visits = _sweep_block(x, y, z, start, visit)
        crowded = visits > _DENSE_MISTAKES * _BLOCK


def _sweep_block(x: Array, y: Array, z: Array, start: int, visit: ApplyRule) -> int:
    """Visit one dense block's mistakes, correcting the later scores `z` after each. Returns the count."""
    row, visits, by_class = 0, 0, z.T
    while (skip := (z[row:].argmax(axis=1) != y[row:]).tobytes().find(1)) >= 0:
        row, visits = row + skip, visits + 1
        f, truth = x[row], y.item(row)
        mistake = visit(start + row, None, f.astype(float), truth)
        row += 1
        if mistake:
            guess, step = mistake
            shift = x[row:].dot(f if step == 1 else step * f)
            gains, loses = by_class[truth, row:], by_class[guess, row:]
            gains += shift
            loses -= shift
    return visits


def _sweep_sparse(weights: Array, x: Matrix, y: Array, slack: float, start: int, visit: ApplyRule) -> None:
    """Visit the mistakes among sparse rows, by scoring a window of rows and restarting after each visit."""
    columns, values, starts = x.indices.astype(np.intp), x.data, x.indptr.astype(np.intp)
    bounds, ends = starts.tolist(), starts.searchsorted(starts + 1 + _WINDOW // len(weights)).tolist()
    row, size, take, signs = 0, len(y), weights[0].take, 2.0 * y - 1
    while row < size:
        end = min(ends[row], size)
        window, offsets = slice(bounds[row], bounds[end]), starts[row:end] - bounds[row]
        if len(weights) == 1:
            products = take(columns[window], mode="clip")
            products *= values[window]
            doubtful = np.add.reduceat(products, offsets) * signs[row:end] <= slack
        else:
            z = np.add.reduceat(weights.take(columns[window], axis=1) * values[window], offsets, axis=1)
            z[y[row:end], np.arange(end - row)] -= slack
            doubtful = z.argmax(axis=0) != y[row:end]
        if (skip := doubtful.tobytes().find(1)) < 0:
            row = end
        else:
            row += skip + 1
            stored = slice(bounds[row - 1], bounds[row])
            visit(start + row - 1, columns[stored], values[stored], y.item(row - 1))


def _rounding_bound(weights: Array, examples: Examples, travel: float) -> float:
    """An upper bound on the rounding error of any activation, while the weights move by `travel` × f(x)."""
    longest, precision = examples.derived(_extent)
    greatest = (float(np.vdot(weights, weights)) ** 0.5 + travel * longest) * longest
    return float(2 * (weights.shape[1] + _BLOCK) * precision * greatest) + 1e-30


def _extent(examples: Examples) -> tuple[float, float]:
    """The greatest length of any f(x), and the machine epsilon of the features' type."""
    x = examples.x
    return float(squared_lengths(x).max() + 1) ** 0.5, float(np.finfo(x.dtype).eps)


def _with_bias(examples: Examples, bias: bool) -> Matrix:
    """The sparse features with a last column for the bias. It is stored even when 0, so no row is empty."""
    last = sparse.csr_array(np.ones((len(examples), 1)))
    last.data[:] = bias
    return sparse.hstack([examples.x, last], format="csr")
