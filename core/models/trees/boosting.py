"""Gradient boosting: each round fits shallow trees to what is still wrong, and takes a Newton step."""

from functools import cached_property
from typing import Self

import numpy as np

from core.base.frozen import Array, Matrix, replace
from core.base.progress import report
from core.base.settings import Setting, Settings
from core.models.examples import Examples
from core.models.model import Plan
from core.models.portable import Portable
from core.models.scores import ScoreKind, Verdicts, finite_softmax
from core.models.spec import Shortlist, Spec
from core.models.step import Step
from core.models.tree_nodes import Nodes
from core.models.trees.bins import category_places
from core.models.trees.boosting_step import LEAST_CURVATURE, BoostingRound
from core.models.trees.ensemble import Ensemble
from core.models.trees.histograms import grow, histogram_layout


def leaf_value(residual: Array, curvature: Array, rate: float, penalty: float) -> Array:
    """A leaf's Newton step, rate × Σ(y − p) / (Σ p(1 − p) + λ), from those two sums over its examples."""
    return np.asarray(rate * residual / (curvature + penalty))


TREES = Setting(
    "trees", "Rounds", 100, "A round adds one tree, or with more than two classes one for each class.",
    1, 5000, stops=(1, 2, 3, 5, 10, 20, 50, 100, 200, 300, 500),
)  # fmt: skip
DEPTH = Setting(
    "depth", "Depth", 4, "The most tests on any path. With 1, the model is a curve for each column.",
    1, 10, stops=(1, 2, 3, 4, 5, 6, 8),
)  # fmt: skip
RATE = Setting(
    "rate", "Learning rate α", 0.2, "The share of each Newton step that is taken.", 1e-6, 2,
    stops=(0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1),
)  # fmt: skip
PENALTY = Setting(
    "penalty", "Penalty λ", 1.0, "Shrinks the values of leaves that hold little evidence.", 0, 1e6,
    stops=(0, 0.1, 0.3, 1, 3, 10, 30, 100),
)  # fmt: skip
MOST_PAIRS = 1_000_000
"""The most (tree, example) pairs when the trees of one round are grown together."""


class Boosting(Ensemble, tag="boosting"):
    """Gradient-boosted trees on the log loss. A node's value is what it adds to the score of its tree's
    class.

    Friedman (2001), “Greedy function approximation: a gradient boosting machine”. The penalised Newton step
    follows Chen and Guestrin (2016), “XGBoost: a scalable tree boosting system”.
    """

    spec = Spec(
        name="boosting",
        title="Gradient boosting",
        help="Adds up shallow trees, each fitted to what the earlier ones still get wrong.",
        score_kind=ScoreKind.LOG_ODDS,
        settings=(TREES, DEPTH, RATE, PENALTY),
        suggest=lambda traits: {"penalty": 0.0} if traits.textbook else {},
        shortlist=lambda kind, rows: Shortlist(rank=2, quick=[0]) if kind == "table" else Shortlist(),
    )

    @classmethod
    def start(cls, examples: Examples, settings: Settings) -> Self:
        """Start from the log class shares. An empty class counts as half an example, to keep them finite."""
        counts = np.bincount(examples.y, examples.weights, len(examples.classes))
        counts = np.where(counts > 0, counts, 0.5)
        model = cls(
            base=np.log(counts / (counts[1 - examples.positive] if len(counts) == 2 else counts.sum())),
            nodes=Nodes.none(1, examples.derived(category_places)),
            **cls.base_fields(examples, settings),
        )
        model.check_memory(examples, model._trial_size)
        return model

    def _trial_size(self, examples: Examples, most: int) -> int:
        few = slice(None, None, 1 + len(self.labels) // 4)
        labels, p = self.labels[few, None], self._probabilities(self.base[self.labels, None])[few]
        weights = np.ones(len(examples)) if examples.weights is None else examples.weights
        residuals, curvatures = ((examples.y == labels) - p) * weights, p * (1 - p) * weights
        layout, depth = examples.derived(histogram_layout), int(self.number("depth"))
        return len(grow(layout, residuals, curvatures, depth, self.number("penalty"))[0]) // len(labels)

    @cached_property
    def labels(self) -> Array:
        """The class of each tree in a round. Of two classes, only the positive one has trees."""
        return np.array([self.positive]) if len(self.base) == 2 else np.arange(len(self.base))

    @property
    def trees_per_step(self) -> int:
        return len(self.labels)

    def plan(self, examples: Examples) -> Plan:
        able = len(examples) and len(examples.schema) and len(self.base) > 1
        rounds = int(self.number("trees")) if able else 0
        tests = rounds * self.number("depth") * min(len(self.labels), 8)
        return Plan(rounds, "round", scoring_cost=max(2 * tests / (len(examples.schema) + 40), 1))

    def learn(self, examples: Examples, until: int) -> Self:
        layout, z, grown = examples.derived(histogram_layout), self._trained_scores(examples).copy(), []
        depth, rate, penalty = int(self.number("depth")), self.number("rate"), self.number("penalty")
        truth, at_once = examples.y == self.labels[:, None], max(MOST_PAIRS // len(examples), 1)
        for step in range(self.step, until):
            report("Growing trees", step / self.number("trees"))
            p = self._probabilities(z)
            residuals, curvatures = truth - p, np.maximum(p * (1 - p), LEAST_CURVATURE)
            if examples.weights is not None:
                residuals, curvatures = residuals * examples.weights, curvatures * examples.weights
            for some in (slice(start, start + at_once) for start in range(0, len(z), at_once)):
                trees, leaves = grow(layout, residuals[some], curvatures[some], depth, penalty)
                values = leaf_value(trees.value[:, :1], trees.value[:, 1:], rate, penalty)
                z[some] += values.take(leaves)
                grown.append(replace(trees, value=values))
        model = self.with_trees(grown)
        _cache_scores(examples, model, z)
        return model

    def _probabilities(self, z: Array) -> Array:
        if len(z) > 1:
            return finite_softmax(z.T).T
        return np.asarray(1 / (1 + np.exp(-np.maximum(z, -700))))

    def _added(self, z: Array, trees: Nodes, x: Array) -> Array:
        """Add some trees' outputs to the scores `z` (labels × items), round by round as in training."""
        blocks, done = [], 0
        for leaves in trees.leaves(x):
            items = leaves.shape[1]
            scores = z[:, done : done + items].copy()
            for values in trees.value.take(leaves).reshape(len(leaves) // len(z), len(z), items):
                scores += values
            blocks.append(scores)
            done += items
        return np.hstack(blocks)

    def _scores(self, x: Array) -> Array:
        return self._added(self.base[self.labels, None].repeat(len(x), axis=1), self.nodes, x)

    def _trained_scores(self, examples: Examples) -> Array:
        """The scores of the training examples, continued from the latest cached step to save walking every
        tree.
        """
        known = [
            (m, z) for m, z in examples.derived(_score_cache) if m.step <= self.step and self._extends(m)
        ]
        if not known:
            z = self._scores(examples.x)
        else:
            model, z = max(known, key=lambda pair: pair[0].step)
            if model.step == self.step:
                return z
            z = self._added(z, self.nodes.trees(len(model.nodes.roots), len(self.nodes.roots)), examples.x)
        _cache_scores(examples, self, z)
        return z

    def _extends(self, earlier: "Boosting") -> bool:
        """Whether this model is `earlier` with more trees added."""
        nodes = earlier.nodes
        return np.array_equal(earlier.base, self.base) and all(
            np.array_equal(getattr(nodes, name), getattr(self.nodes, name)[: len(nodes)])
            for name in ("value", "threshold", "feature")
        )

    def predict(self, x: Matrix) -> Verdicts:
        return self._verdicts(self._scores(x))

    def _verdicts(self, z: Array) -> Verdicts:
        scores = np.zeros((z.shape[1], len(self.base)))
        scores[:, self.labels] = z.T
        return self.verdicts(scores)

    def training_verdicts(self, examples: Examples) -> Verdicts:
        """The same as `predict(examples.x)`, but from the scores that training has cached."""
        return self._verdicts(self._trained_scores(examples))

    def portable(self) -> Portable:
        return Portable(self.base, trees=self.nodes, tree_labels=tuple(self.labels.tolist()) * self.step)

    def contributions(self, nodes: Array, trees: Array) -> Array:
        is_trees_class = self.labels[trees % len(self.labels), None] == np.arange(len(self.base))
        return np.asarray(self.nodes.value[nodes] * is_trees_class)

    def describe_step(self, examples: Examples, after: Self) -> Step:
        z = self._trained_scores(examples)
        trees = after.nodes.trees(len(self.nodes.roots), len(after.nodes.roots))
        verdicts = self._verdicts(z), after.training_verdicts(examples)
        settings = self.number("rate"), self.number("penalty")
        return BoostingRound(
            examples, after.step, trees, self.labels, self._probabilities(z), *verdicts, *settings
        ).step()

    def is_sound(self, features: int, classes: int) -> bool:
        return self.trees_are_sound(features, classes, 1)


def _score_cache(examples: Examples) -> list[tuple[Boosting, Array]]:
    """An empty cache for a few recent models, each with its scores of the training examples."""
    return []


def _cache_scores(examples: Examples, model: Boosting, z: Array) -> None:
    recent = examples.derived(_score_cache)
    recent[:] = [*recent[-3:], (model, z)]
