"""Gradient boosting: each round fits shallow trees to what is still wrong, and takes a Newton step."""

from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from core.base.formatting import counted, number
from core.base.frozen import Array, Matrix, replace
from core.base.progress import report
from core.base.settings import Setting, Settings, Value
from core.data.items import Kind
from core.models.displays import ColumnCurves, Display, Geometry, TreeDiagram, TreeSet, Written
from core.models.examples import Examples
from core.models.hand_set import HandSet
from core.models.model import Context, DataTraits, Plan, Shortlist
from core.models.portable import Portable
from core.models.scores import ScoreKind, Verdicts, finite_softmax
from core.models.step import Step
from core.models.tree_nodes import Nodes
from core.models.trees.bins import category_places
from core.models.trees.column_curves import column_curves
from core.models.trees.diagrams import Contents, diagram
from core.models.trees.ensemble import Ensemble
from core.models.trees.histograms import grow, laid_out
from core.models.trees.round_step import LEAST_CURVATURE, Round, still_wrong


def leaf_value(residual: Array, curvature: Array, rate: float, penalty: float) -> Array:
    """rate × Σ(y − p) / (Σ p(1 − p) + λ), from those two sums over a leaf's examples."""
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
_PAIRS = 1_000_000
"""The trees of a round are grown side by side, up to this many pairs of a tree and an example."""


class Boosting(Ensemble, tag="boosting"):
    """A node's value is what it adds to the score of its tree's class."""

    name = "boosting"
    title = "Gradient boosting"
    help = "Adds up shallow trees, each fitted to what the earlier ones still get wrong."
    score_kind = ScoreKind.LOG_ODDS
    declared = (TREES, DEPTH, RATE, PENALTY)

    @classmethod
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        return {"penalty": 0.0} if traits.homework else {}

    @classmethod
    def shortlist(cls, kind: Kind, rows: int) -> Shortlist:
        return Shortlist(rank=2, quick=[0]) if kind == "table" else Shortlist()

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(y | x) = softmax(z_0 + Σ leaves)" if classes > 2 else "P(+ | x) = σ(z_0 + Σ leaves)"

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        """It starts at the classes' shares. One with no examples counts as half of one, to stay finite."""
        counts = np.bincount(examples.y, examples.weights, len(examples.classes))
        counts = np.where(counts > 0, counts, 0.5)
        return cls(
            base=np.log(counts / (counts[1 - examples.positive] if len(counts) == 2 else counts.sum())),
            nodes=Nodes.none(1, examples.derived(category_places)),
            **cls.common(examples, settings),
        )

    @cached_property
    def labels(self) -> Array:
        """The class of each tree of a round. Of two classes, only the positive one has trees."""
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
        layout, z, grown = examples.derived(laid_out), self._trained_scores(examples).copy(), []
        depth, rate, penalty = int(self.number("depth")), self.number("rate"), self.number("penalty")
        truth, at_once = examples.y == self.labels[:, None], max(_PAIRS // len(examples), 1)
        for step in range(self.step, until):
            report("Growing trees", step / self.number("trees"))
            p = self._chances(z)
            residuals, curvatures = truth - p, np.maximum(p * (1 - p), LEAST_CURVATURE)
            if examples.weights is not None:
                residuals, curvatures = residuals * examples.weights, curvatures * examples.weights
            for some in (slice(start, start + at_once) for start in range(0, len(z), at_once)):
                trees, leaves = grow(layout, residuals[some], curvatures[some], depth, penalty)
                values = leaf_value(trees.value[:, :1], trees.value[:, 1:], rate, penalty)
                z[some] += values.take(leaves)
                grown.append(replace(trees, value=values))
            if not step:
                self.check_room(sum(map(len, grown)), len(z))
        model = self.with_trees(grown)
        _remember(examples, model, z)
        return model

    def _chances(self, z: Array) -> Array:
        if len(z) > 1:
            return finite_softmax(z.T).T
        return np.asarray(1 / (1 + np.exp(-np.maximum(z, -700))))

    def _added(self, z: Array, trees: Nodes, x: Array) -> Array:
        """Labels × items. The rounds are added one by one, as in training, so that no bit differs."""
        blocks, done = [], 0
        for leaves in trees.leaves(x):
            items = leaves.shape[1]
            own = z[:, done : done + items].copy()
            for values in trees.value.take(leaves).reshape(len(leaves) // len(z), len(z), items):
                own += values
            blocks.append(own)
            done += items
        return np.hstack(blocks)

    def _scores(self, x: Array) -> Array:
        return self._added(self.base[self.labels, None].repeat(len(x), axis=1), self.nodes, x)

    def _trained_scores(self, examples: Examples) -> Array:
        """The examples' scores, carried on from those of the latest earlier step that is remembered."""
        known = [(m, z) for m, z in examples.derived(_remembered) if m.step <= self.step and self._extends(m)]
        if not known:
            z = self._scores(examples.x)
        else:
            model, z = max(known, key=lambda pair: pair[0].step)
            if model.step == self.step:
                return z
            z = self._added(z, self.nodes.trees(len(model.nodes.roots), len(self.nodes.roots)), examples.x)
        _remember(examples, self, z)
        return z

    def _extends(self, earlier: "Boosting") -> bool:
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

    def portable(self) -> Portable:
        return Portable(self.base, trees=self.nodes, tree_labels=tuple(self.labels.tolist()) * self.step)

    def contributions(self, nodes: Array, trees: Array) -> Array:
        own = self.labels[trees % len(self.labels), None] == np.arange(len(self.base))
        return np.asarray(self.nodes.value[nodes] * own)

    def describe_step(self, examples: Examples, after: Self) -> Step:
        z = self._trained_scores(examples)
        trees = after.nodes.trees(len(self.nodes.roots), len(after.nodes.roots))
        verdicts = self._verdicts(z), self._verdicts(after._trained_scores(examples))
        settings = self.number("rate"), self.number("penalty")
        return Round(examples, after.step, trees, self.labels, self._chances(z), *verdicts, *settings).step()

    def outcome(self, examples: Examples) -> str:
        return f"Finished after {counted(self.step, 'round')}." if self.step else ""

    def geometry(self, examples: Examples) -> Geometry:
        def residuals() -> Array:
            return 1 - self._verdicts(self._trained_scores(examples)).chances_of(examples.y)

        return Geometry(residuals=residuals if len(examples) else None)

    def displays(self, context: Context) -> list[Display[Any]]:
        examples = context.examples
        trees = TreeSet(
            len(self.nodes.roots), partial(self._title, examples), partial(self._diagram, examples)
        )
        tip = "Any one of the trees whose leaves are added up."
        displays: list[Display[Any]] = [Display("Trees", tip, TreeSet, lambda: trees)]
        if self.number("depth") == 1 and (self.nodes.first >= 0).any():
            curves = partial(column_curves, self.nodes, self.labels, self.base, examples)
            tip = "What each column adds to the score, at each of its values."
            displays.insert(0, Display("Curves", tip, ColumnCurves, curves))
        if len(examples):

            def wrong() -> Written:
                section = still_wrong(examples, self._verdicts(self._trained_scores(examples)))
                return Written(section.title, [section])

            displays.append(
                Display("Still wrong", "The residuals that the next round will fit.", Written, wrong)
            )
        return displays

    def _title(self, examples: Examples, place: int) -> str:
        step, own = divmod(place, len(self.labels))
        return f"Round {step + 1:,} of {self.step:,}, for “{examples.classes[self.labels[own]]}”"

    def _diagram(self, examples: Examples, place: int) -> TreeDiagram:
        tree, label = self.tree(place), self.labels[place % len(self.labels)]
        largest = np.abs(tree.value).max() or 1

        def contents(node: int) -> Contents:
            value, bar = float(tree.value[node, 0]), np.zeros(len(self.base))
            if value > 0 or len(bar) == 2:
                bar[label if value > 0 else 1 - label] = abs(value) / largest
            return Contents("+" * (value > 0) + number(value, 4), counted(tree.size[node], "item"), bar)

        note = "A leaf shows what it adds to the score, and a bar shows which class that favours."
        return diagram(tree, examples.schema, contents, note)

    def is_sound(self, features: int, classes: int) -> bool:
        return self.holds_together(features, classes, 1)


def _remembered(examples: Examples) -> list[tuple[Boosting, Array]]:
    """A few recent models with their scores of the examples, so that a step need not walk every tree."""
    return []


def _remember(examples: Examples, model: Boosting, z: Array) -> None:
    recent = examples.derived(_remembered)
    recent[:] = [*recent[-3:], (model, z)]
