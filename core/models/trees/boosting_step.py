"""One round of boosting, written out: the residuals, each leaf's Newton step, and what is still wrong."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.base.formatting import counted
from core.base.frozen import Array
from core.base.worksheet import Section, chance, fixed
from core.models.examples import Examples
from core.models.expression import Expression, Quantity
from core.models.scores import Verdicts
from core.models.step import APPENDED, Step, Update, example_pictures
from core.models.tree_nodes import Nodes
from core.models.trees.questions import Question, conditions

LEAST_CURVATURE = 1e-6
"""The floor on p(1 − p), which keeps a step finite when there is no penalty."""
_LISTED = 200
_PICTURES = 3


def largest_residuals(misses: Array) -> tuple[Array, list[str]]:
    """Indices of the examples to list: all of them, or if too many the worst, with a note that says so."""
    if len(misses) <= _LISTED:
        return np.arange(len(misses)), []
    return np.argsort(-misses, kind="stable")[:_LISTED], [f"The {_LISTED} largest residuals are listed."]


@dataclass(frozen=True, eq=False)
class BoostingRound:
    """The trees and predictions of one round, from which `step` writes the round out."""

    examples: Examples
    number: int
    trees: Nodes
    labels: Array
    """The class whose score each tree adds to."""
    p: Array
    """The probability of each tree's class before the round, as trees × examples."""
    before: Verdicts
    after: Verdicts
    rate: float
    penalty: float

    @cached_property
    def _reached(self) -> Array:
        return self.trees.all_leaves(self.examples.x)

    @cached_property
    def _leaves(self) -> Array:
        return np.flatnonzero(self.trees.first < 0)

    @cached_property
    def _amounts(self) -> tuple[Array, Array]:
        """The residuals y − p and the curvatures p(1 − p), each as trees × examples."""
        residuals = (self.examples.y == self.labels[:, None]) - self.p
        return residuals, np.maximum(self.p * (1 - self.p), LEAST_CURVATURE)

    @cached_property
    def _sums(self) -> Array:
        """The weighted sums of residuals (G) and of curvatures (H) in each leaf."""
        weights = 1 if self.examples.weights is None else self.examples.weights
        sums = [
            np.bincount(self._reached.ravel(), (weights * amounts).ravel(), len(self.trees))
            for amounts in self._amounts
        ]
        return np.array(sums)[:, self._leaves]

    def _rule(self, residual: Array, curvature: Array) -> tuple[Quantity, Quantity, Expression]:
        weighed = "" if self.examples.weights is None else ", each times its weight"
        g = Quantity("G", residual, "residuals", meaning=f"the leaf’s sum of truth − probability{weighed}")
        h = Quantity("H", curvature, "curvature", meaning="its sum of probability × (1 − probability)")
        rate = Quantity("α", self.rate, "learning rate")
        return g, h, rate * g / (h + Quantity("λ", self.penalty, "penalty"))

    def step(self) -> Step:
        examples, values = self.examples, self.trees.value[self._leaves]
        was, now = (np.count_nonzero(verdicts.labels != examples.y) for verdicts in (self.before, self.after))
        fitted = f"{len(self.labels):,} trees" if len(self.labels) > 1 else "a tree"
        if len(self.trees) == 3 and len(self.labels) == 1:
            fitted = f"“{' '.join(filter(None, Question.at(self.trees, 0, examples.schema).asked()))}?”"
        sentences = (
            (f"Round {self.number:,} fits {fitted} to what is still wrong, and each leaf adds to a score.",),
            (f"Now {now:,} of {counted(len(examples), examples.noun)} are wrong, from {was:,}.",),
        )
        g, h, rule = self._rule(*self._sums)
        v = Quantity("v", values[:, 0], "leaf’s value", rule, entry_name=self._path)
        worst = np.argsort(-np.abs(self._amounts[0]).max(axis=0), kind="stable")[:_PICTURES]
        return Step(
            sentences=sentences,
            working=(g, h),
            updates=(
                Update("leaves", APPENDED, replace(v, value=0 * v.value, definition=None), rule, v.value),
            ),
            shown=(v,),
            pictures=lambda: example_pictures(examples, worst, "worst: a "),
            tables=lambda: [self._example_table(), self._leaf_table()],
        )

    def _example_table(self) -> Section:
        examples, y = self.examples, self.examples.y
        trees, places = y if len(self.labels) > 1 else 0 * y, np.arange(len(y))
        p, residual, curvature, leaves = (
            array[trees, places] for array in (self.p, *self._amounts, self._reached)
        )
        later, (shown, notes) = self.after.chances_of(self.labels[trees]), largest_residuals(np.abs(residual))
        rows = [
            (
                f"{examples.row_number(i):,}",
                examples.classes[y[i]],
                chance(p[i]),
                fixed(residual[i]),
                fixed(curvature[i]),
                str(self._leaves.searchsorted(leaves[i]) + 1),
                fixed(self.trees.value[leaves[i], 0]),
                chance(later[i]),
            )
            for i in shown.tolist()
        ]
        whose = "the example’s own class" if len(self.labels) > 1 else f"“{examples.classes[self.labels[0]]}”"
        notes = [f"p is the probability of {whose}. A row in bold still gets the wrong verdict.", *notes]
        header = ("row", "class", "p", "y − p", "p(1 − p)", "leaf", "v", "p after")
        wrong = set(np.flatnonzero((self.after.labels != y)[shown]).tolist())
        return Section("Residuals", header, rows, notes=notes, stressed=wrong)

    def _path(self, place: int) -> str:
        """The conditions that lead to a leaf, after its tree's class if there are several trees."""
        leaf = int(self._leaves[place])
        tree = int(self.trees.roots.searchsorted(leaf, side="right")) - 1
        path = conditions(
            self.trees.trees(tree, tree + 1), self.examples.schema, leaf - self.trees.roots[tree]
        )
        return f"for {self.examples.classes[self.labels[tree]]}: {path}" if len(self.labels) > 1 else path

    def _leaf_table(self) -> Section:
        rows = [
            (
                str(place + 1),
                self._path(place),
                *map(fixed, (*self._sums[:, place], self.trees.value[leaf, 0])),
            )
            for place, leaf in enumerate(self._leaves[:_LISTED].tolist())
        ]
        notes = [f"The first {_LISTED} leaves are listed."] if len(self._leaves) > _LISTED else []
        return Section("Leaves", ("leaf", "path", "G", "H", "v"), rows, notes=notes)
