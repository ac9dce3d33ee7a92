"""Grows a forest's trees several at once, level by level, so that numpy works on long arrays."""

from typing import NamedTuple

import numpy as np

from core.base.frozen import Array
from core.base.progress import report
from core.models.scores import x_log_x
from core.models.tree_nodes import Nodes
from core.models.trees.bins import MISSING_BIN, Bins, Cuts

_TIE = 1e-9
_ENTRIES = 400_000
"""The most (drawn example, feature) pairs that are sorted at once."""
_SLOTS_PER_ENTRY = 2
"""Up to this many (bin, class) pairs for each entry, tallying into a full table is faster than sorting."""
_COUNTS = 1_000_000
"""The most (bin, class) pairs that are scored at once, unless one feature at one node has more."""


class TreeLimits(NamedTuple):
    depth: int
    leaf_size: int
    tried: int
    """Number of random features that each split chooses from."""
    nodes: float = np.inf
    """Growing stops at the level that brings the trees past this many nodes."""


class _Level(NamedTuple):
    """The nodes at one depth of the trees being grown, and the examples in them."""

    counts: Array
    """Number of draws of each class at each node, as classes × nodes."""
    rows: Array
    """Each entry's example. One entry stands for up to four draws of the same example."""
    nodes: Array
    tags: Array
    """For each entry, 4 × its class + (its number of draws − 1)."""

    def only(self, kept: Array) -> "_Level":
        """The level restricted to the nodes marked in `kept`, renumbered."""
        if kept.all():
            return self
        members = np.flatnonzero(kept.take(self.nodes))
        rows, nodes, tags = (each.take(members) for each in self[1:])
        return _Level(self.counts.compress(kept, axis=1), rows, (kept.cumsum() - 1).take(nodes), tags)


def grow(
    bins: Bins, y: Array, classes: int, samples: Array, limits: TreeLimits, random: np.random.Generator
) -> Nodes:
    """Grow one tree for each row of `samples`, which holds the example indices of a bootstrap sample."""
    c_log_c, features = x_log_x(np.arange(samples.shape[1] + 1.0)), len(bins.codes)
    counts = np.array([np.bincount(y.take(sample), minlength=classes) for sample in samples], np.int32).T
    level, exists = _Level(counts, *_entries(samples, y)), np.ones(len(samples), bool)
    levels, tallies = list[Cuts](), []
    while exists.any():
        sizes = level.counts.sum(axis=0)
        mixed = exists & (level.counts.max(axis=0) < sizes) & (sizes >= 2 * limits.leaf_size)
        tallies.append(level.counts.compress(exists, axis=1).T)
        levels.append(Cuts.none(len(tallies[-1])))
        is_full = len(levels) > limits.depth or sum(map(len, tallies)) > limits.nodes
        if is_full or not features or not mixed.any():
            break
        level = level.only(mixed)
        # Each node takes its own stretch of one shuffled ring of the features, and more if none of it splits.
        ring, starts = np.tile(random.permutation(features), 2), random.integers(features, size=mixed.sum())
        tried, waiting, rest = limits.tried, np.arange(len(starts)), level
        cuts, below = _best_cuts(bins, level, ring[starts + np.arange(tried)[:, None]], limits, c_log_c)
        while tried < features and (stuck := cuts.feature[waiting] < 0).any():
            further, tried = np.arange(tried, min(3 * tried, features))[:, None], 3 * tried
            waiting, rest = waiting[stuck], rest.only(stuck)
            found, below[:, waiting] = _best_cuts(
                bins, rest, ring[starts[waiting] + further], limits, c_log_c
            )
            _put(cuts, waiting, found)
        _put(levels[-1], np.flatnonzero(mixed[exists]), cuts)
        # Every node gets two children, but they exist only if it found a split.
        counts = np.stack([below, level.counts - below], axis=2).reshape(classes, -1)
        nodes = 2 * level.nodes + bins.goes_above(cuts, level.nodes, level.rows)
        level, exists = level._replace(counts=counts, nodes=nodes), (cuts.feature >= 0).repeat(2)
    values = np.concatenate(tallies, out=np.empty((sum(map(len, tallies)), classes)))
    sizes = values.sum(axis=1)
    values /= sizes[:, None]
    return bins.assembled(levels, sizes, values)[0]


def _entries(samples: Array, y: Array) -> tuple[Array, Array, Array]:
    """Merge repeated draws of an example into one entry. Returns the `rows`, `nodes` and `tags` of a
    `_Level`.
    """
    places = np.arange(samples.size)
    fresh = (np.diff(samples, axis=1, prepend=-1) != 0).ravel()
    firsts = np.flatnonzero((places - np.maximum.accumulate(places * fresh)) & 3 == 0)
    rows, draws = samples.take(firsts), np.diff(firsts, append=samples.size)
    return rows, firsts // max(samples.shape[1], 1), (4 * y.take(rows) + draws - 1).astype(np.int32)


def _put(cuts: Cuts, where: Array, found: Cuts) -> None:
    for old, new in zip(cuts, found, strict=True):
        old[where] = new


def _best_cuts(
    bins: Bins, level: _Level, choices: Array, limits: TreeLimits, c_log_c: Array
) -> tuple[Cuts, Array]:
    """Each node's best cut among the features in its column of `choices`. Ties go to the earlier feature.

    Also returns the class counts on each cut's first branch.
    """
    below = np.zeros_like(level.counts)
    best, least = Cuts.none(choices.shape[1]), np.full(choices.shape[1], np.inf)
    counts = len(level.counts) * min(len(level.rows), (MISSING_BIN + 1) * len(least))
    if counts > _COUNTS and len(least) > 1:
        first_half = np.arange(len(least)) < len(least) // 2
        for half in (first_half, ~first_half):
            cuts, below[:, half] = _best_cuts(bins, level.only(half), choices[:, half], limits, c_log_c)
            _put(best, half, cuts)
        return best, below
    at_once = max(min(_ENTRIES // len(level.rows), _COUNTS // counts), 1)
    for start in range(0, len(choices), at_once):
        report("Growing trees")
        cuts, first, entropy = _search(
            bins, level, choices[start : start + at_once], limits.leaf_size, c_log_c
        )
        better = entropy < least - _TIE
        for old, new in zip((*best, below, least), (*cuts, first, entropy), strict=True):
            np.copyto(old, new, where=better)
    return best, below


def _search(
    bins: Bins, level: _Level, choices: Array, leaf_size: int, c_log_c: Array
) -> tuple[Cuts, Array, Array]:
    """Each node's best cut among these features, its first branch's counts, and the total entropy left.

    A run is one feature at one node, and a cell is one of the run's bins that holds any example.
    """
    tried, width = choices.shape
    cells, table = _cell_counts(bins, level, choices)
    runs, codes = cells >> 8, cells.astype(np.uint8)
    ends = np.append(np.flatnonzero(runs[1:] != runs[:-1]), len(cells) - 1)
    totals, nodes = level.counts, runs // tried
    missing, has_missing = table.take(ends, axis=1), codes[ends] == MISSING_BIN
    table[:, ends[:-1] + 1] -= totals.repeat(tried, axis=1)[
        :, :-1
    ]  # so that the sums start afresh in each run
    below = table.cumsum(axis=1, dtype=np.int32)
    above = totals.take(nodes, axis=1) - below

    def entropy(*sides: Array) -> Array:
        sizes = [side.sum(axis=0, dtype=np.int32) for side in sides]
        left = sum(
            c_log_c.take(n) - c_log_c.take(side).sum(axis=0) for n, side in zip(sizes, sides, strict=True)
        )
        return np.where(np.minimum(*sizes) >= leaf_size, left, np.inf)

    left, missing_below = entropy(below, above), np.zeros(len(cells), bool)
    if has_missing.any():
        again = np.flatnonzero(has_missing.take(runs) & (codes < MISSING_BIN))
        moved = missing.take(runs[again], axis=1)
        other = entropy(below.take(again, axis=1) + moved, above.take(again, axis=1) - moved)
        missing_below[again], left[again] = other < left[again] - _TIE, np.minimum(left[again], other)
    starts = np.append(0, ends[tried - 1 : -1 : tried] + 1)
    least = np.minimum.reduceat(left, starts)
    tied = np.flatnonzero(left <= (least + _TIE).take(nodes))
    best = tied[tied.searchsorted(starts)]
    feature, following = choices[runs[best] % tried, np.arange(width)], codes.take(best + 1, mode="clip")
    cuts = Cuts(feature, codes[best], following, missing_below[best], has_missing[runs[best]])
    return cuts, below.take(best, axis=1) + missing.take(runs[best], axis=1) * cuts.missing_below, least


def _cell_counts(bins: Bins, level: _Level, choices: Array) -> tuple[Array, Array]:
    """The occupied cells in order, each coded as run × 256 + bin, and their counts as classes × cells."""
    classes, sizes = len(level.counts), bins.sizes.take(choices.T).ravel()
    starts, slots = sizes.cumsum() - sizes, int(sizes.sum())
    if classes * slots > _SLOTS_PER_ENTRY * len(choices) * len(level.rows):
        return _sorted_cell_counts(bins, level, choices)
    table, first = np.zeros((classes, slots), np.int32), starts.reshape(-1, len(choices)).T
    by_class, draws = (level.tags >> 2) * np.intp(slots), (level.tags & 3) + 1
    for features, offsets in zip(choices, first, strict=True):
        places = offsets.take(level.nodes)
        places += by_class
        places += bins.at(features, level.nodes, level.rows)
        np.add.at(table.ravel(), places, draws)
    occupied = np.flatnonzero(np.bitwise_or.reduce(table) > 0)
    shifts = (np.arange(len(starts)) << 8) - starts
    cells = occupied + shifts.repeat(np.diff(occupied.searchsorted(starts), append=len(occupied)))
    return cells, table.take(occupied, axis=1)


def _sorted_cell_counts(bins: Bins, level: _Level, choices: Array) -> tuple[Array, Array]:
    """The same as `_cell_counts`, for nodes so small that most of their bins are empty."""
    (tried, width), classes = choices.shape, len(level.counts)
    bits = (classes - 1).bit_length()
    low = 8 + bits + 2
    kind = np.int32 if (tried * width) << low < 2**31 else np.int64  # narrow keys sort faster
    keys = np.left_shift(bins.at(choices, level.nodes, level.rows), bits + 2, dtype=kind)
    keys += (level.nodes * (tried << low)).astype(kind) + level.tags
    keys += (np.arange(tried, dtype=kind) << low)[:, None]
    keys = keys.ravel()
    keys.sort()
    further = np.append(kind(0), (keys & 3).cumsum(dtype=kind))
    keys >>= 2
    edges = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]]))
    distinct, draws = keys.take(edges[:-1]), np.diff(edges + further.take(edges))
    cells = distinct >> bits
    fresh = np.append(True, cells[1:] != cells[:-1])
    columns = fresh.cumsum() - 1
    table = np.zeros((classes, columns[-1] + 1), np.int32)
    table.ravel()[columns + (distinct & ((1 << bits) - 1)) * np.intp(table.shape[1])] = draws
    return cells.compress(fresh).astype(np.intp), table
