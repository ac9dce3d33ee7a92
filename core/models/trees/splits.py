"""The search for the best split, with two branches or one for each category.

A `criterion` is "entropy" for the information gain, "gini" for the fall in the Gini index, or "gain-ratio".
"""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

import numpy as np

from core.base import sparse
from core.base.frozen import Array, Matrix, replace
from core.base.progress import report
from core.models.examples import Examples
from core.models.scores import x_log_x
from core.models.tree_nodes import between

TIE = 1e-9
"""Gains per example within this tolerance are equal. The first feature and lowest threshold then win."""
NO_MISSING = -1
"""The missing-value branch of a split whose examples had no missing value."""
_SORTED_AT_ONCE, _KEYS_AT_ONCE = 50_000, 16_000


class NodeSplit(NamedTuple):
    """A candidate test at one node of a tree, with its gain."""

    gain: float
    """The criterion's figure, with entropy in nats, multiplied by the total weight of the node's examples."""
    feature: int
    threshold: float
    """Infinite if the test only asks whether the value is missing, and NaN if each category has a branch."""
    missing_branch: int = NO_MISSING
    """The branch that missing values take: 0 for below the threshold, and 1 for above it."""


NO_SPLIT = NodeSplit(-1.0, -1, 0.0)


def best_split(examples: Examples, rows: Array, leaf_size: int, criterion: str) -> NodeSplit:
    """The best two-way split of the examples at `rows`, leaving at least `leaf_size` on each side."""
    y = examples.y[rows]
    counts = np.bincount(y, minlength=len(examples.classes))
    if len(rows) < 2 * leaf_size or counts.max() == len(rows):
        return NO_SPLIT
    report("Growing the tree")
    if criterion == "entropy" and examples.weights is None and (tally := examples.derived(_value_index)):
        return _by_counting(tally, rows, counts, leaf_size)
    width = examples.x.shape[1]
    if criterion == "entropy" and examples.weights is None and width > 3 and width * len(rows) > 1000:
        features = np.flatnonzero(promising := _promising(examples, rows, counts, leaf_size))
        if len(features) == 1 or 2 * width * len(rows) <= _SORTED_AT_ONCE:
            split = _by_sorting(examples.x[rows[:, None], features], y, None, counts, leaf_size, criterion)
            return split if split is NO_SPLIT else split._replace(feature=int(features[split.feature]))
        return _by_sorting(examples.x[rows], y, None, counts, leaf_size, criterion, promising)
    x = examples.x if len(rows) == len(examples) else examples.x[rows]
    return _by_sorting(x, y, examples.weights_of(rows), counts, leaf_size, criterion)


def _rank_keys(examples: Examples) -> tuple[Array, Array]:
    """For each value, an integer that sorts as it does within its feature, and ends in the class's bits.

    Also returns a mask of the features that have missing values, whose keys mean nothing.
    """
    x, bits = examples.x, len(examples.classes).bit_length()
    keys = np.empty(x.shape, np.uint32 if (len(x) + _KEYS_AT_ONCE) << bits < 2**32 else np.uint64)
    for some in (slice(start, start + 8) for start in range(0, x.shape[1], 8)):
        report("Growing the tree")
        ranks = np.array([_ranks(column) for column in x[:, some].copy().T.astype(float, order="C")])
        keys[:, some] = (ranks << bits | examples.y).T
    return keys, np.isnan(x.min(axis=0))


def _ranks(values: Array) -> Array:
    """For each value, the number of different values below it."""
    # Sorting numbers that carry their places in their last bits is several times as fast as `argsort`.
    last_bits = (1 << len(values).bit_length()) - 1
    marked = (values.view(np.int64) & ~last_bits | np.arange(len(values))).view(float)
    order = np.sort(marked).view(np.int64) & last_bits
    if not np.isfinite(values).all() or ((steps := np.diff(values.take(order))) < 0).any():
        return np.unique_inverse(values).inverse_indices  # some values differ only in those bits
    ranks = np.zeros(len(values), np.intp)
    ranks[order[1:]] = (steps > 0).cumsum()
    return ranks


def _promising(examples: Examples, rows: Array, counts: Array, leaf_size: int) -> Array:
    """Mask of the features that may hold the best split, judged by gains that are rounded to integers.

    These are the sums of `_counted_gains`, but sorting integers is much faster than ordering numbers.
    """
    (all_keys, has_missing), n = examples.derived(_rank_keys), len(rows)
    bits, c_log_c = len(counts).bit_length(), _c_log_c(n)
    change, sides = _changes(counts, (c_log_c * (2**29 / c_log_c[-1])).astype(np.int32))
    own_keys, best = all_keys.take(rows, axis=0).T, np.empty(len(has_missing), np.int32)
    # Some features are laid end to end, so that numpy works on long arrays. The changes of each sum to 0.
    width = min(1 + _KEYS_AT_ONCE // n, len(best))
    size, place_bits = width * n, (width * n - 1).bit_length()
    allowed = np.zeros(n, bool)
    allowed[leaf_size - 1 : n - leaf_size] = True
    changes, sides, allowed = (each[None].repeat(width, axis=0).ravel() for each in (change, sides, allowed))
    places, gains = np.arange(size, dtype=all_keys.dtype), np.empty(size, np.int32)
    for start in range(0, len(best), width):
        report("Growing the tree")
        start = min(start, len(best) - width)
        keys = own_keys[start : start + width].copy()
        keys.sort()
        keys = keys.ravel()
        by_class = (keys & (1 << bits) - 1) << place_bits | places
        by_class.reshape(width, n).sort()
        gains[(by_class & (1 << place_bits) - 1).astype(np.intp)] = changes
        gains.cumsum(dtype=np.int32, out=gains)
        gains += sides
        keys >>= bits
        gains *= allowed & np.append(keys[1:] > keys[:-1], False)
        best[start : start + width] = np.maximum.reduceat(gains, np.arange(0, size, n))
    rounding = 4 * len(counts) + 100
    return np.asarray(has_missing | (best >= best[~has_missing].max(initial=0) - rounding))


def _c_log_c(most: int) -> Array:
    return x_log_x(np.arange(most + 1.0))


def _by_sorting(
    x: Array,
    y: Array,
    weights: Array | None,
    counts: Array,
    leaf_size: int,
    criterion: str,
    promising: Array | None = None,
) -> NodeSplit:
    """Find the best threshold by sorting each `promising` feature. Missing values are tried on both sides."""
    n, best, is_gini = len(y), NO_SPLIT, criterion == "gini"
    if weights is None and not is_gini:
        weights, running_gains = np.ones(n), _counted_gains(y, counts)
    else:
        weights = np.ones(n) if weights is None else weights
        running_gains = _weighted_gains(y, weights, counts, is_gini)
    tie, allowed = TIE * weights.sum(), slice(leaf_size - 1, n - leaf_size)
    low, high = x.min(axis=0), x.max(axis=0)
    has_missing = np.isnan(low)
    tried = np.repeat(np.arange(x.shape[1]), np.where(has_missing, 2, low < high))
    second = np.append(False, tried[1:] == tried[:-1])[: len(tried)]
    missing_branches = np.where(has_missing[tried], 1 - second, NO_MISSING)
    width = max(1, _SORTED_AT_ONCE // n)
    kept = np.arange(len(tried)) if promising is None else np.flatnonzero(promising[tried])
    for _, places in groupby(kept.tolist(), lambda place: place // width):
        report("Growing the tree")
        features, sides = tried[some := list(places)], missing_branches[some]
        columns = np.ascontiguousarray(x[:, features].T)
        if has_missing[features].any():
            np.copyto(columns, np.where(sides == 1, np.inf, -np.inf)[:, None], where=np.isnan(columns))
        order = columns.argsort(axis=1)
        values = np.take_along_axis(columns, order, axis=1)
        gains = np.where(values[:, 1:] > values[:, :-1], running_gains(order)[:, :-1], -1)
        gains = gains[:, allowed]
        if criterion == "gain-ratio":
            gains = _as_ratios(gains, weights.take(order).cumsum(axis=1)[:, allowed], weights.sum())
        if (top := float(gains.max())) > max(best.gain + tie, -0.5):
            j, i = divmod(int((gains > top - tie).argmax()), n + 1 - 2 * leaf_size)
            threshold = float(between(values[j, i + leaf_size - 1], values[j, i + leaf_size]))
            best = NodeSplit(max(top, 0.0), int(features[j]), threshold, int(sides[j]))
    return best


def _as_ratios(gains: Array, below: Array, whole: float) -> Array:
    """Keep each feature's threshold of largest gain, as C4.5 does, and give it its gain ratio.

    Choosing thresholds by their ratio would favour those that cut off a single example.
    """
    best = gains > np.maximum(gains.max(axis=1, keepdims=True) - TIE * whole, -0.5)
    first = best & (best.cumsum(axis=1) == 1)
    split_entropy = (x_log_x(np.array(whole)) - x_log_x(below) - x_log_x(whole - below)) / whole
    return np.where(first, gains / np.maximum(split_entropy, TIE), -1)


def _changes(counts: Array, c_log_c: Array) -> tuple[Array, Array]:
    """The gain's terms: from moving each class's examples in turn, and from the sizes of the sides."""
    n = len(c_log_c) - 1
    moved = np.arange(n) - np.repeat(np.cumsum(counts) - counts, counts)
    staying = np.repeat(counts, counts) - moved
    change = c_log_c[moved + 1] - c_log_c[moved] + c_log_c[staying - 1] - c_log_c[staying]
    return change, (c_log_c[n] - c_log_c - c_log_c[::-1])[1:]


def _counted_gains(y: Array, counts: Array) -> Callable[[Array], Array]:
    """A function from sort orders of the examples to the gain of a threshold after each position.

    Moving an example changes one class's count on each side, so a running sum gives all the gains.
    """
    n, (change, sides) = len(y), _changes(counts, _c_log_c(len(y)))
    labels = y.astype(np.min_scalar_type(len(counts)))  # narrow integers sort in linear time

    def running(order: Array) -> Array:
        changes, offsets = np.empty(order.shape), np.arange(len(order))[:, None] * n
        changes.ravel()[labels.take(order).argsort(axis=1, kind="stable") + offsets] = change
        return np.asarray(changes.cumsum(axis=1) + sides)

    return running


def _weighted_gains(y: Array, weights: Array, counts: Array, is_gini: bool) -> Callable[[Array], Array]:
    """The same as `_counted_gains`, for weighted examples, and by either measure of impurity."""
    totals, labels = np.bincount(y, weights, len(counts)), y.astype(np.min_scalar_type(len(counts)))
    earlier_classes, own_class = np.repeat(np.cumsum(totals) - totals, counts), np.repeat(totals, counts)
    whole = totals.sum()

    def running(order: Array) -> Array:
        by_class, in_order = labels.take(order).argsort(axis=1, kind="stable"), weights.take(order)
        weight = np.take_along_axis(in_order, by_class, axis=1)
        below = weight.cumsum(axis=1) - earlier_classes
        above, changes = own_class - below, np.empty(order.shape)
        if is_gini:  # a side's impurity times its size n is n − Σ count² / n
            np.put_along_axis(changes, by_class, weight * (2 * below - weight), axis=1)
            first = changes.cumsum(axis=1) / in_order.cumsum(axis=1)
            np.put_along_axis(changes, by_class, weight * (2 * above + weight), axis=1)
            second = changes[:, ::-1].cumsum(axis=1) / in_order[:, ::-1].cumsum(axis=1)
            return np.asarray(first + np.roll(second[:, ::-1], -1, axis=1) - totals @ totals / whole)
        change = x_log_x(below) - x_log_x(below - weight) + x_log_x(above) - x_log_x(above + weight)
        np.put_along_axis(changes, by_class, change, axis=1)
        moved = in_order.cumsum(axis=1)
        return np.asarray(changes.cumsum(axis=1) + x_log_x(whole) - x_log_x(moved) - x_log_x(whole - moved))

    return running


class _ValueIndex(NamedTuple):
    """An index of features that are mostly 0 and else small integers. A bin is a (feature, value) pair."""

    cells: Matrix
    """Sparse mask of each example's bins, at column bin × classes + its class. Zeros have no bin."""
    feature: Array
    value: Array
    """The value of each bin. Within a feature, values fall."""


def _value_index(examples: Examples) -> _ValueIndex | None:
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
    return _ValueIndex(sparse.csr_array(parts, (len(x), len(feature) * classes)), feature, span - 1 - falling)


def _by_counting(tally: _ValueIndex, rows: Array, counts: Array, leaf_size: int) -> NodeSplit:
    """Find the best split of sparse counts, such as words, by looking only at the values that are not 0."""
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
    return NodeSplit(max(top, 0.0), int(features[chosen]), threshold)


def best_multiway_split(examples: Examples, rows: Array, leaf_size: int, criterion: str) -> NodeSplit:
    """The best split when a category may have a branch per value, as in ID3. A number still gets two."""
    if not len(rows) or (examples.y[rows] == examples.y[rows[0]]).all():
        return NO_SPLIT
    splits = [
        _by_category(examples, rows, feature, leaf_size, criterion) for feature in examples.schema.levels
    ]
    splits.append(best_split(examples.derived(_without_categories), rows, leaf_size, criterion))
    return _ranked(splits, examples, rows)[0]


def best_split_per_column(examples: Examples, rows: Array, leaf_size: int, criterion: str) -> list[NodeSplit]:
    """The best split of these examples on each column that can split them, largest gain first."""
    y, weights, splits = examples.y[rows], examples.weights_of(rows), []
    counts = np.bincount(y, minlength=len(examples.classes))
    for feature in range(len(examples.schema)):
        report("Trying the rival splits", feature / len(examples.schema))
        if feature in examples.schema.levels:
            splits.append(_by_category(examples, rows, feature, leaf_size, criterion))
        else:
            split = _by_sorting(examples.x[rows, feature, None], y, weights, counts, leaf_size, criterion)
            splits.append(split._replace(feature=feature))
    best: dict[str, NodeSplit] = {}
    for split in _ranked([split for split in splits if split.gain >= 0], examples, rows):
        best.setdefault(examples.schema.column(split.feature), split)
    return list(best.values())


def _ranked(splits: list[NodeSplit], examples: Examples, rows: Array) -> list[NodeSplit]:
    """Sort splits by falling gain. Among those tied for the top, the first feature wins."""
    tie = TIE * (len(rows) if examples.weights is None else examples.weights[rows].sum())
    top = max((split.gain for split in splits), default=0)
    return sorted(splits, key=lambda split: (-min(split.gain, top - tie), split.feature))


def _without_categories(examples: Examples) -> Examples:
    """The examples with every categorical feature set to 0, so that no threshold is put on it."""
    x = examples.x.copy()
    x[:, list(examples.schema.levels)] = 0
    return replace(examples, x=x)


def _by_category(examples: Examples, rows: Array, feature: int, leaf_size: int, criterion: str) -> NodeSplit:
    """The split with a branch for each of a feature's values. Missing values join the best-fitting branch."""
    branches, classes = len(examples.schema.levels[feature]), len(examples.classes)
    codes = np.nan_to_num(examples.x[rows, feature], nan=branches).astype(np.intp)
    cells = np.bincount(
        codes * classes + examples.y[rows], examples.weights_of(rows), (branches + 1) * classes
    )
    table, sizes = cells.reshape(-1, classes), np.bincount(codes, minlength=branches + 1)
    if not branches:
        return NO_SPLIT
    side, impurity = NO_MISSING, _total_gini if criterion == "gini" else _total_entropy
    if sizes[-1]:
        side = int((impurity(table[:-1] + table[-1]) - impurity(table[:-1])).argmin())
        table[side], sizes[side] = table[side] + table[-1], sizes[side] + sizes[-1]
    table, sizes = table[:-1], sizes[:-1]
    if np.count_nonzero(sizes) < 2 or sizes[sizes > 0].min() < leaf_size:
        return NO_SPLIT
    gain = max(float(impurity(table.sum(axis=0)) - impurity(table).sum()), 0.0)
    if criterion == "gain-ratio":
        gain /= max(float(_total_entropy(table.sum(axis=1)) / table.sum()), TIE)
    return NodeSplit(gain, feature, np.nan, side)


def _total_gini(counts: Array) -> Array:
    """The Gini index of the class counts along the last axis, multiplied by their sum."""
    sizes = counts.sum(axis=-1)
    return np.asarray(sizes - (counts**2).sum(axis=-1) / np.maximum(sizes, 1e-300))


def _total_entropy(counts: Array) -> Array:
    """The entropy of the class counts along the last axis, multiplied by their sum."""
    return np.asarray(x_log_x(counts.sum(axis=-1)) - x_log_x(counts).sum(axis=-1))
