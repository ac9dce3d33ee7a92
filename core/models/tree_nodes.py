"""Decision trees stored as flat arrays, and the vectorised walk from a root to a leaf."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.base.frozen import Array, Frozen, are_positions, replace
from core.base.progress import report

LEAF = -1
WIDEST = 500
"""The most features that a tree may choose among."""
_BY_NODE = ("first", "feature", "threshold", "missing_branch", "saw_missing", "size", "value")
_PAIRS = 30_000
"""Number of (tree, item) pairs walked at once, chosen to stay in the processor's cache."""
_OUTPUTS = 400_000
"""Number of leaf values, over all trees, that one block of items is sized to give."""


def branch(values: Array, thresholds: Array, missing_branches: Array) -> Array:
    """Index of the branch that each value takes. A NaN threshold means one branch per category."""
    taken = np.where(np.isnan(thresholds), values, values > thresholds)
    return np.where(np.isnan(values), missing_branches, taken).astype(np.intp)


def between(low: Array | float, high: Array | float) -> Array:
    """The threshold halfway between two adjacent values. A missing value is passed as an infinite one."""
    with np.errstate(invalid="ignore"):
        middle = np.add(low, high, dtype=float) / 2
    return np.where((middle < high) | (high == np.inf), middle, low)


class _Walk(NamedTuple):
    """The node arrays rewritten so that each leaf points to itself, which lets a walk run past the leaves."""

    first: Array
    feature: Array
    threshold: Array
    missing_branch: Array
    many_branches: bool


class Nodes(Frozen, kw_only=True, rename={"missing_branch": "gap", "saw_missing": "met_gaps"}):
    """One or more trees, stored one after another. Every array but `roots` has an entry per node."""

    roots: Array
    first: Array
    """Index of a node's first child, which its other children follow, or LEAF in a leaf."""
    feature: Array
    threshold: Array
    """A value above it takes branch 1, and any other branch 0. If it is NaN, category c takes branch c."""
    missing_branch: Array
    """The branch that a missing value takes."""
    saw_missing: Array
    """Whether the node saw missing values in training. If not, they follow the majority of its examples."""
    size: Array
    """Number of training examples that reached the node. A single tree sums their weights instead."""
    value: Array
    """What the tree would output if it ended at each node, as nodes × outputs."""
    places: dict[int, Array] = {}
    """For each categorical feature, the rank of each category. Thresholds apply to these ranks."""

    @classmethod
    def none(cls, outputs: int, places: dict[int, Array]) -> "Nodes":
        """An empty set of trees."""
        whole = np.zeros(0, np.int32)
        return cls(
            roots=whole,
            first=whole,
            feature=whole,
            threshold=np.zeros(0),
            missing_branch=np.zeros(0, np.int8),
            saw_missing=np.zeros(0, bool),
            size=whole,
            value=np.zeros((0, outputs)),
            places=places,
        )

    def __len__(self) -> int:
        return len(self.first)

    def span(self, start: int, stop: int) -> slice:
        """The slice of node indices that covers the trees from `start` up to `stop`."""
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
        """A copy of the features with each ranked category replaced by its rank."""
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
            np.where(leaf, 0, self.missing_branch),
            bool(np.isnan(threshold).any()),
        )

    def _stepped(self, nodes: Array, values: Array, any_missing: bool) -> Array:
        """Move from each node to the child chosen by the given value of its tested feature."""
        walk = self._walk
        children, thresholds = walk.first.take(nodes), walk.threshold.take(nodes)
        if walk.many_branches:
            return np.asarray(children + branch(values, thresholds, walk.missing_branch.take(nodes)))
        children += values > thresholds
        if any_missing:
            missing = np.flatnonzero(np.isnan(values))
            children[missing] += walk.missing_branch.take(nodes.take(missing))
        return children

    def _leaves(self, x: Array, roots: Array) -> Array:
        nodes = roots.astype(np.intp).repeat(len(x))
        leaves, moving = nodes.copy(), np.arange(len(nodes))
        starts, any_missing = (
            np.tile(np.arange(len(x)) * x.shape[1], len(roots)),
            bool(np.isnan(x).any()),
        )
        while len(moving) and x.size:
            for _ in range(4):
                places = self._walk.feature.take(nodes)
                places += starts
                nodes = self._stepped(nodes, x.take(places), any_missing)
            leaves[moving] = nodes
            going = np.flatnonzero(self.first.take(nodes) >= 0)
            nodes, starts, moving = nodes.take(going), starts.take(going), moving.take(going)
        return leaves.reshape(len(roots), len(x))

    def leaves(self, x: Array) -> Iterator[Array]:
        """For each block of items in turn, yield the leaf that each item reaches, as trees × items."""
        trees = max(len(self.roots), 1)
        block = max(min(_OUTPUTS // (trees * self.value.shape[1] + x.shape[1]), _PAIRS), _PAIRS // trees, 16)
        for start in range(0, max(len(x), 1), block):
            if start:
                report("Following the trees", start / len(x))
            items = self.read(x[start : start + block])
            few = max(_PAIRS // max(len(items), 1), 1)  # the nodes of a few trees stay in the cache too
            yield np.vstack([self._leaves(items, self.roots[t : t + few]) for t in range(0, trees, few)])

    def all_leaves(self, x: Array) -> Array:
        return np.hstack(list(self.leaves(x)))

    def paths(self, x: Array) -> Array:
        """The nodes that a single item passes in every tree, as levels × trees. A short path repeats its
        leaf.
        """
        row, levels = self.read(x)[0], [self.roots.astype(np.intp)]
        while (self.first[levels[-1]] >= 0).any():
            levels.append(self._stepped(levels[-1], row[self._walk.feature[levels[-1]]], True))
        return np.array(levels)

    def path(self, x: Array) -> list[int]:
        """The nodes that a single item passes in the first tree, from the root to the leaf."""
        return list(self.paths(x)[:, 0].tolist())

    def depth(self) -> int:
        """The most tests on any path. Every test must have two branches."""
        level, depth = self.roots, 0
        while len(children := self.first[level][self.first[level] >= 0]):
            level, depth = np.union1d(children, children + 1), depth + 1
        return depth

    def is_sound(self, features: int, outputs: int) -> bool:
        """Whether binary trees read from a file have arrays of the right shapes and indices within range."""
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
            and are_positions(self.missing_branch[tests], len(tests), 2)
            and not np.isnan(self.threshold).any()
            and are_positions(self.feature[tests], len(tests), features)
            and all(0 <= j < features and places.ndim == 1 for j, places in self.places.items())
        )
