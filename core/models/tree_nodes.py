"""The one form of every tree, and the walk from a root to a leaf."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.base.frozen import Array, Frozen, are_positions, replace
from core.base.progress import report

LEAF = -1
WIDEST = 500
"""Trees choose among at most this many features."""
_BY_NODE = ("first", "feature", "threshold", "gap", "met_gaps", "size", "value")
_PAIRS = 30_000
"""So many pairs of a tree and an item are walked at once, which keeps them in the processor's cache."""


def branch(values: Array, thresholds: Array, gaps: Array) -> Array:
    """The branch that each value takes at its test, counted from 0."""
    taken = np.where(np.isnan(thresholds), values, values > thresholds)
    return np.where(np.isnan(values), gaps, taken).astype(np.intp)


def between(low: Array | float, high: Array | float) -> Array:
    """The threshold that parts two neighbouring values. A gap counts as an infinite value."""
    with np.errstate(invalid="ignore"):
        middle = np.add(low, high, dtype=float) / 2
    return np.where((middle < high) | (high == np.inf), middle, low)


class _Walk(NamedTuple):
    """The tests, with each leaf leading to itself, so that a walk need not stop at every node to look."""

    first: Array
    feature: Array
    threshold: Array
    gap: Array
    many_branches: bool


class Nodes(Frozen, kw_only=True):
    """Trees, one after another. Every array but `roots` has an entry for each node."""

    roots: Array
    first: Array
    """A test's first child, which its other children follow. It is LEAF in a leaf."""
    feature: Array
    threshold: Array
    """A value above it takes branch 1, and any other branch 0. If it is NaN, category c takes branch c."""
    gap: Array
    """The branch that a gap takes."""
    met_gaps: Array
    """Whether that branch was learnt from gaps. Otherwise it is the one that most examples took."""
    size: Array
    """This counts the training examples that reached the node, or in a single tree sums their weights."""
    value: Array
    """Nodes × outputs: what the tree would answer if it ended here."""
    places: dict[int, Array] = {}
    """For a feature whose categories were put in order: the place of each, which is what its tests read."""

    @classmethod
    def none(cls, outputs: int, places: dict[int, Array]) -> "Nodes":
        whole = np.zeros(0, np.int32)
        return cls(
            roots=whole,
            first=whole,
            feature=whole,
            threshold=np.zeros(0),
            gap=np.zeros(0, np.int8),
            met_gaps=np.zeros(0, bool),
            size=whole,
            value=np.zeros((0, outputs)),
            places=places,
        )

    def __len__(self) -> int:
        return len(self.first)

    def span(self, start: int, stop: int) -> slice:
        """The nodes of the trees from `start` up to `stop`."""
        return slice(*(int(self.roots[t]) if t < len(self.roots) else len(self) for t in (start, stop)))

    def trees(self, start: int, stop: int) -> "Nodes":
        span = self.span(start, stop)
        kept = {name: getattr(self, name)[span] for name in _BY_NODE}
        return replace(self, **kept, roots=self.roots[start:stop])._moved(-span.start)

    def followed_by(self, others: Sequence["Nodes"]) -> "Nodes":
        parts, nodes = [self], len(self)
        for other in others:
            parts.append(other._moved(nodes))
            nodes += len(other)
        names = ("roots", *_BY_NODE)
        return replace(self, **{name: np.concatenate([getattr(p, name) for p in parts]) for name in names})

    def _moved(self, by: int) -> "Nodes":
        if not by:
            return self
        return replace(self, roots=self.roots + by, first=np.where(self.first < 0, LEAF, self.first + by))

    def read(self, x: Array) -> Array:
        """The values that the tests compare."""
        x = np.array(x, float, order="C") if self.places else np.ascontiguousarray(x, float)
        for feature, places in self.places.items():
            known = ~np.isnan(x[:, feature])
            x[known, feature] = places[x[known, feature].astype(np.intp)]
        return x

    @cached_property
    def _walk(self) -> _Walk:
        leaf = self.first < 0
        threshold = np.where(leaf, np.inf, self.threshold)
        return _Walk(
            np.where(leaf, np.arange(len(self)), self.first),
            np.where(leaf, 0, self.feature).astype(np.intp),
            threshold,
            np.where(leaf, 0, self.gap),
            bool(np.isnan(threshold).any()),
        )

    def _stepped(self, nodes: Array, values: Array, gaps: bool) -> Array:
        """The next node down from each of these, for an item with this value of the tested feature."""
        walk = self._walk
        children, thresholds = walk.first.take(nodes), walk.threshold.take(nodes)
        if walk.many_branches:
            return np.asarray(children + branch(values, thresholds, walk.gap.take(nodes)))
        children += values > thresholds
        if gaps:
            missing = np.flatnonzero(np.isnan(values))
            children[missing] += walk.gap.take(nodes.take(missing))
        return children

    def _leaves(self, x: Array) -> Array:
        nodes = self.roots.astype(np.intp).repeat(len(x))
        leaves, moving = nodes.copy(), np.arange(len(nodes))
        starts, gaps = np.tile(np.arange(len(x)) * x.shape[1], len(self.roots)), bool(np.isnan(x).any())
        while len(moving) and x.size:
            for _ in range(4):
                nodes = self._stepped(nodes, x.take(self._walk.feature.take(nodes) + starts), gaps)
            leaves[moving] = nodes
            going = np.flatnonzero(self.first.take(nodes) >= 0)
            nodes, starts, moving = nodes.take(going), starts.take(going), moving.take(going)
        return leaves.reshape(len(self.roots), len(x))

    def leaves(self, x: Array) -> Iterator[Array]:
        """For one block of items after another: the leaf that each reaches, as trees × items."""
        block = max(_PAIRS // max(len(self.roots), 1), 16)
        for start in range(0, max(len(x), 1), block):
            if start:
                report("Following the trees", start / len(x))
            yield self._leaves(self.read(x[start : start + block]))

    def all_leaves(self, x: Array) -> Array:
        return np.hstack(list(self.leaves(x)))

    def paths(self, x: Array) -> Array:
        """Levels × trees: the nodes that a matrix of one row passes. A short path repeats its leaf."""
        row, levels = self.read(x)[0], [self.roots.astype(np.intp)]
        while (self.first[levels[-1]] >= 0).any():
            levels.append(self._stepped(levels[-1], row[self._walk.feature[levels[-1]]], True))
        return np.array(levels)

    def path(self, x: Array) -> list[int]:
        """From the root to the leaf of a single tree."""
        return list(self.paths(x)[:, 0].tolist())

    def depth(self) -> int:
        """The most tests on any path, in trees whose tests have two branches."""
        level, depth = self.roots, 0
        while len(children := self.first[level][self.first[level] >= 0]):
            level, depth = np.union1d(children, children + 1), depth + 1
        return depth

    def is_sound(self, features: int, outputs: int) -> bool:
        """For saved trees whose tests have two branches."""
        nodes, tests = len(self), np.flatnonzero(self.first >= 0)
        ends = np.append(self.roots, nodes)
        return (
            all(getattr(self, name).shape == (nodes,) for name in _BY_NODE[:-1])
            and self.value.shape == (nodes, outputs)
            and are_positions(self.roots, len(self.roots), nodes)
            and bool(ends[0] == 0 and (np.diff(ends) > 0).all())
            and bool((self.first[tests] > tests).all())  # or a walk down the tree would never end
            and are_positions(self.first[tests], len(tests), nodes - 1)
            and bool((self.first[tests] + 1 < ends[ends.searchsorted(tests, side="right")]).all())
            and are_positions(self.gap[tests], len(tests), 2)
            and not np.isnan(self.threshold).any()
            and are_positions(self.feature[tests], len(tests), features)
            and all(0 <= j < features and places.ndim == 1 for j, places in self.places.items())
        )
