"""Feature values grouped into ordered bins, on which a forest and boosting search for splits."""

from typing import NamedTuple

import numpy as np

from core.base.frozen import Array
from core.base.progress import report
from core.models.examples import Examples
from core.models.tree_nodes import LEAF, Nodes, between

MISSING_BIN = 255
"""The code of the bin that holds a feature's missing values."""
RARE = 10
"""Categories with fewer examples than this, and than 2% of all, are pooled: their class shares are noise."""


class Cuts(NamedTuple):
    """The tests at some nodes, in terms of bins. A node whose feature is LEAF is not split."""

    feature: Array
    below: Array
    """The highest bin that takes the first branch."""
    above: Array
    """The lowest bin that takes the second branch and holds any of the node's examples."""
    missing_below: Array
    saw_missing: Array

    @classmethod
    def none(cls, count: int) -> "Cuts":
        below, above = np.full((2, count), MISSING_BIN, np.uint8)
        return cls(np.full(count, LEAF), below, above, *np.zeros((2, count), bool))


class Bins(NamedTuple):
    """The binned training features, with what is needed to turn a cut between bins back into a threshold."""

    codes: Array
    """The bin of every value, as features × examples."""
    low: Array
    """The least value in each bin, as features × 256."""
    high: Array
    """The greatest value in each bin, as features × 256."""
    places: dict[int, Array]
    sizes: Array
    """The number of codes that each feature may take: all 256 if it has missing values."""

    def at(self, features: Array, nodes: Array, rows: Array) -> Array:
        """Each example's bin for its node's feature."""
        spots = (features * self.codes.shape[1]).take(nodes, axis=-1)
        spots += rows
        return np.asarray(self.codes.take(spots))

    def goes_above(self, cuts: Cuts, nodes: Array, rows: Array) -> Array:
        """Whether each of these examples takes the second branch at its node."""
        codes = self.at(np.maximum(cuts.feature, 0), nodes, rows)
        if not cuts.missing_below.any():
            return np.asarray(codes > cuts.below.take(nodes))
        # Adding 1 to a byte turns the last bin into the first.
        return np.asarray(
            codes + cuts.missing_below.take(nodes) > (cuts.below + cuts.missing_below).take(nodes)
        )

    def assembled(self, levels: list[Cuts], sizes: Array, values: Array) -> tuple[Nodes, Array]:
        """Convert trees grown level by level into `Nodes`. Also returns the new order of the nodes.

        The first level holds the roots, and each later one the two children of every test in the level
        before.
        """
        cuts, trees = (
            Cuts(*map(np.concatenate, zip(*levels, strict=True))),
            [np.arange(len(levels[0].feature))],
        )
        for level in levels[:-1]:
            trees.append(trees[-1][level.feature >= 0].repeat(2))
        is_test = cuts.feature >= 0
        first = np.where(is_test, len(trees[0]) + 2 * is_test.cumsum() - 2, 0)
        larger_above = sizes.take(first + 1, mode="clip") > sizes[first]
        order = np.concatenate(trees).astype(np.uint16).argsort(kind="stable")
        moved = np.empty(len(order), np.int32)
        moved[order] = np.arange(len(order))
        bounds = self.high[cuts.feature, cuts.below], self.low[cuts.feature, cuts.above]
        by_node = {
            "first": np.where(is_test, moved[first], LEAF),
            "feature": cuts.feature.astype(np.int32),
            "threshold": np.where(is_test, between(*bounds), 0),
            "missing_branch": (
                is_test & np.where(cuts.saw_missing, ~cuts.missing_below, larger_above)
            ).astype(np.int8),
            "saw_missing": is_test & cuts.saw_missing,
            "size": sizes.astype(np.int32),
            "value": values,
        }
        in_order = {name: array.take(order, axis=0) for name, array in by_node.items()}
        return Nodes(roots=moved[: len(trees[0])].copy(), places=self.places, **in_order), order


def category_places(examples: Examples) -> dict[int, Array]:
    """Rank each feature's categories, so that a threshold on the rank divides them into two sets.

    With two classes they are ranked by class share, and with more by the first principal component of their
    shares. Rare categories share one rank, or a column of names would be memorised.
    """
    classes, places = len(examples.classes), {}
    for feature, levels in examples.schema.levels.items():
        known = np.flatnonzero(~np.isnan(examples.x[:, feature]))
        codes = examples.x[known, feature].astype(np.intp)
        common = np.bincount(codes, minlength=len(levels)) >= max(min(RARE, len(examples) / 50), 1)
        groups = np.where(common, common.cumsum(), 0)
        cells = groups[codes] * classes + examples.y[known]
        counts = np.bincount(cells, examples.weights_of(known), (common.sum() + 1) * classes)
        counts = counts.reshape(-1, classes)
        sizes = np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
        leanings = (counts - sizes * counts.sum(axis=0) / sizes.sum()) / sizes
        axis = np.linalg.svd(np.sqrt(sizes) * leanings, full_matrices=False).Vh[0]
        along = np.round(leanings @ axis * (1 if axis[examples.positive] >= 0 else -1), 9)
        places[feature] = along.argsort(kind="stable").argsort()[groups].astype(np.int32)
    return places


def binned(examples: Examples, most: int) -> Bins:
    """Put each feature into at most `most` bins. A feature with few enough values gets a bin for each."""
    places, features = examples.derived(category_places), examples.x.shape[1]
    codes = np.full((features, len(examples)), MISSING_BIN, np.uint8)
    low, high = np.full((2, max(features, 1), MISSING_BIN + 1), np.inf)
    for feature in range(features):
        report("Putting values in bins", feature / features)
        column = np.ascontiguousarray(examples.x[:, feature])
        known = ~np.isnan(column)
        if not known.any():
            continue
        values = places[feature][column[known].astype(np.intp)] if feature in places else column[known]
        distinct, counts = np.unique(values, return_counts=True)
        starts = _bin_starts(counts, most)
        low[feature, : len(starts)] = distinct[starts]
        high[feature, : len(starts)] = distinct[np.append(starts[1:], len(distinct)) - 1]
        codes[feature, known] = distinct[starts[1:]].searchsorted(values, side="right")
    return Bins(codes, low, high, places, codes.max(axis=1, initial=0).astype(np.intp) + 1)


def _bin_starts(counts: Array, most: int) -> Array:
    """Index of the first value in each of about `most` equal-frequency bins, from each value's count."""
    if len(counts) <= most:
        return np.arange(len(counts))
    for _ in range(3):
        counts = np.minimum(counts, counts.sum() / most)
    bins = ((counts.cumsum() - counts / 2) * (most / counts.sum())).astype(np.intp)
    return np.flatnonzero(np.diff(bins, prepend=-1))
