"""The search for the stump, a tree of one test, that has the least weighted error."""

from typing import NamedTuple

import numpy as np

from core.base.frozen import Array
from core.models.examples import Examples
from core.models.tree_nodes import LEAF, Nodes
from core.models.trees.bins import MISSING_BIN, Bins, Cuts, binned
from core.models.trees.splits import TIE


class Stump(NamedTuple):
    """A test, and a different class for each of its two branches. Or no test, and a single class."""

    error: float
    cut: Cuts
    labels: tuple[int, ...]

    def says(self, examples: Examples) -> Array:
        """The class that the stump gives each example."""
        return np.take(self.labels, self._branches(examples).astype(np.intp))

    def _branches(self, examples: Examples) -> Array:
        rows = np.arange(len(examples))
        if self.cut.feature[0] == LEAF:
            return np.zeros_like(rows)
        return examples.derived(_binned).goes_above(self.cut, np.zeros_like(rows), rows)

    def as_tree(self, examples: Examples, votes: Array) -> Nodes:
        """The stump as a tree. Row k of `votes` is what a leaf that says class k adds to the scores."""
        bins, leaves = examples.derived(_binned), votes[list(self.labels)]
        if self.cut.feature[0] == LEAF:
            return bins.assembled([self.cut], np.array([len(examples)]), leaves)[0]
        sizes = np.append(len(examples), np.bincount(self._branches(examples), minlength=2))
        values = np.vstack([np.zeros(len(votes)), leaves])
        return bins.assembled([self.cut, Cuts.none(2)], sizes, values)[0]


def ranked_stumps(examples: Examples, weights: Array) -> list[Stump]:
    """The best stump on each feature, and the best that has no test, by rising error.

    `weights` must add up to 1. Of equal errors the first feature wins, and any test wins against none.
    """
    totals = np.bincount(examples.y, weights, len(examples.classes))
    stumps = [_best_on(examples, weights, feature) for feature in range(len(examples.schema))]
    found = [*filter(None, stumps), Stump(1 - totals.max(), Cuts.none(1), (int(totals.argmax()),))]
    least = min(stump.error for stump in found)
    return sorted(found, key=lambda stump: max(stump.error, least + TIE))


def _binned(examples: Examples) -> Bins:
    return binned(examples, MISSING_BIN)


def _best_on(examples: Examples, weights: Array, feature: int) -> Stump | None:
    """The best stump on one feature, at the lowest threshold that ties. Missing values may go either way."""
    bins, classes = examples.derived(_binned), len(examples.classes)
    cells = bins.codes[feature].astype(np.intp) * classes + examples.y
    table = np.bincount(cells, weights, (MISSING_BIN + 1) * classes).reshape(-1, classes)
    running, missing = table[np.isfinite(bins.low[feature])].cumsum(axis=0), table[MISSING_BIN]
    # Each row is a candidate: the weight of each class on its first branch.
    first = np.vstack([running, running[:-1] + missing]) if missing.any() else running[:-1]
    if not len(first):
        return None
    second = running[-1] + missing - first
    heaviest = np.argsort(-second, axis=1, kind="stable")
    other = np.where(np.arange(classes) == heaviest[:, :1], heaviest[:, 1:2], heaviest[:, :1])
    errors = 1 - first - np.take_along_axis(second, other, axis=1)
    candidate, label = divmod(int((errors < errors.min() + TIE).argmax()), classes)
    missing_below, below = divmod(candidate, len(running))
    above = below + 1 if below + 1 < len(running) else MISSING_BIN
    parts = feature, np.uint8(below), np.uint8(above), bool(missing_below), missing.any()
    cut = Cuts(*(np.array([part]) for part in parts))
    return Stump(float(errors[candidate, label]), cut, (label, int(other[candidate, label])))
