"""Finding the test that tells most about the class."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.base import sparse
from core.base.frozen import Array, Matrix
from core.base.progress import report
from core.models.examples import Examples
from core.models.scores import x_log_x
from core.models.tree_nodes import between

TIE = 1e-9
"""Gains within this much per example are equal, and the first feature and lowest threshold win."""
NO_GAPS = -1


class Split(NamedTuple):
    gain: float
    """This is the entropy removed, in nats, summed over the examples."""
    feature: int
    threshold: float
    """It is infinite if the test only parts gaps from values, and NaN if each category has a branch."""
    gap_side: int = NO_GAPS
    """This is the branch that gaps take: 0 below a threshold, and 1 above it."""


NO_SPLIT = Split(-1.0, -1, 0.0)


def best_split(examples: Examples, rows: Array, leaf_size: int) -> Split:
    y = examples.y[rows]
    counts = np.bincount(y, minlength=len(examples.classes))
    if len(rows) < 2 * leaf_size or counts.max() == len(rows):
        return NO_SPLIT
    report("Growing the tree")
    if examples.weights is None and (tally := examples.derived(_tally)):
        return _by_counting(tally, rows, counts, leaf_size)
    x = examples.x if len(rows) == len(examples) else examples.x[rows]
    return by_sorting(x, y, examples.weights_of(rows), counts, leaf_size)


def _c_log_c(most: int) -> Array:
    return x_log_x(np.arange(most + 1.0))


def by_sorting(x: Array, y: Array, weights: Array | None, counts: Array, leaf_size: int) -> Split:
    """A feature with gaps is tried twice: with its gaps above every value, and with them below."""
    n, best = len(y), NO_SPLIT
    tie = TIE * (n if weights is None else weights.sum())
    low, high = x.min(axis=0), x.max(axis=0)
    gappy = np.isnan(low)
    tried = np.repeat(np.arange(x.shape[1]), np.where(gappy, 2, low < high))
    second = np.append(False, tried[1:] == tried[:-1])[: len(tried)]
    gap_sides = np.where(gappy[tried], 1 - second, NO_GAPS)
    running_gains = _counted_gains(y, counts) if weights is None else _weighted_gains(y, weights, counts)
    width = max(1, 50_000 // n)
    for start in range(0, len(tried), width):
        report("Growing the tree")
        features, sides = tried[start : start + width], gap_sides[start : start + width]
        columns = np.ascontiguousarray(x[:, features].T)
        if gappy[features].any():
            np.copyto(columns, np.where(sides == 1, np.inf, -np.inf)[:, None], where=np.isnan(columns))
        order = columns.argsort(axis=1)
        values = np.take_along_axis(columns, order, axis=1)
        gains = np.where(values[:, 1:] > values[:, :-1], running_gains(order)[:, :-1], -1)
        gains = gains[:, leaf_size - 1 : n - leaf_size]
        if (top := float(gains.max())) > max(best.gain + tie, -0.5):
            j, i = divmod(int((gains > top - tie).argmax()), n + 1 - 2 * leaf_size)
            threshold = float(between(values[j, i + leaf_size - 1], values[j, i + leaf_size]))
            best = Split(max(top, 0.0), int(features[j]), threshold, int(sides[j]))
    return best


def _counted_gains(y: Array, counts: Array) -> Callable[[Array], Array]:
    """For each order of the examples, the gain of moving the first 1, 2, 3… of them below the threshold.

    Moving an example changes one class's count on each side, so a running sum gives all the gains.
    """
    n, c_log_c = len(y), _c_log_c(len(y))
    moved = np.arange(n) - np.repeat(np.cumsum(counts) - counts, counts)
    staying = np.repeat(counts, counts) - moved
    change = c_log_c[moved + 1] - c_log_c[moved] + c_log_c[staying - 1] - c_log_c[staying]
    sides = (c_log_c[n] - c_log_c - c_log_c[::-1])[1:]
    labels = y.astype(np.min_scalar_type(len(counts)))  # narrow integers sort in linear time

    def running(order: Array) -> Array:
        changes, offsets = np.empty(order.shape), np.arange(len(order))[:, None] * n
        changes.ravel()[labels.take(order).argsort(axis=1, kind="stable") + offsets] = change
        return np.asarray(changes.cumsum(axis=1) + sides)

    return running


def _weighted_gains(y: Array, weights: Array, counts: Array) -> Callable[[Array], Array]:
    """As `_counted_gains`, where the change that an example makes depends on the weights moved before it."""
    totals, labels = np.bincount(y, weights, len(counts)), y.astype(np.min_scalar_type(len(counts)))
    earlier_classes, own_class = np.repeat(np.cumsum(totals) - totals, counts), np.repeat(totals, counts)
    whole = totals.sum()

    def running(order: Array) -> Array:
        by_class, in_order = labels.take(order).argsort(axis=1, kind="stable"), weights.take(order)
        own = np.take_along_axis(in_order, by_class, axis=1)
        below = own.cumsum(axis=1) - earlier_classes
        above, changes = own_class - below, np.empty(order.shape)
        change = x_log_x(below) - x_log_x(below - own) + x_log_x(above) - x_log_x(above + own)
        np.put_along_axis(changes, by_class, change, axis=1)
        moved = in_order.cumsum(axis=1)
        return np.asarray(changes.cumsum(axis=1) + x_log_x(whole) - x_log_x(moved) - x_log_x(whole - moved))

    return running


class _Tally(NamedTuple):
    """For features that are mostly 0 and otherwise small whole numbers. A bin is a feature with a value."""

    cells: Matrix
    """For each example, the bins that it falls in, as bin × classes + its class. Zeros are left out."""
    feature: Array
    value: Array
    """Of each bin. A feature's values come in falling order."""


def _tally(examples: Examples) -> _Tally | None:
    x, classes = examples.x, len(examples.classes)
    if not x.size or x.min() < 0 or x.max() > 10_000 or np.count_nonzero(present := x != 0) > x.size / 3:
        return None
    places = np.flatnonzero(present)
    values, (rows, features) = x.take(places), np.divmod(places, x.shape[1])
    if (values != np.floor(values)).any():
        return None
    span = int(values.max(initial=0)) + 1
    keys = features * span + (span - 1 - values.astype(np.intp))
    used = np.bincount(keys, minlength=x.shape[1] * span) > 0
    feature, falling = np.divmod(np.flatnonzero(used), span)
    cells = (np.cumsum(used) - 1)[keys] * classes + examples.y[rows]
    parts = np.ones(len(cells), bool), cells, rows.searchsorted(np.arange(len(x) + 1))
    return _Tally(sparse.csr_array(parts, (len(x), len(feature) * classes)), feature, span - 1 - falling)


def _by_counting(tally: _Tally, rows: Array, counts: Array, leaf_size: int) -> Split:
    """Looks only at the values that are not 0, such as the words that each text holds."""
    n, c_log_c = len(rows), _c_log_c(len(rows))
    table = np.bincount(tally.cells[rows].indices, minlength=tally.cells.shape[1]).reshape(-1, len(counts))
    bins = np.flatnonzero(table @ np.ones(len(counts), table.dtype))
    features, table = tally.feature[bins], table.take(bins, axis=0).T.copy()
    running = table.cumsum(axis=1)
    above = running - (running - table).take(features.searchsorted(features), axis=1)
    size = above.sum(axis=0)
    gains = (
        (c_log_c[above] + c_log_c[counts[:, None] - above]).sum(axis=0) - c_log_c[size] - c_log_c[n - size]
    )
    gains = np.where(np.minimum(size, n - size) >= leaf_size, gains + c_log_c[n] - c_log_c[counts].sum(), -1)
    if (top := float(gains.max(initial=-1))) < -0.5:
        return NO_SPLIT
    tied = np.flatnonzero(gains > top - TIE * n)
    chosen = tied[features[tied] == features[tied[0]]][-1]
    last = chosen + 1 == len(bins) or features[chosen + 1] != features[chosen]
    threshold = float(between(0 if last else tally.value[bins[chosen + 1]], tally.value[bins[chosen]]))
    return Split(max(top, 0.0), int(features[chosen]), threshold)
