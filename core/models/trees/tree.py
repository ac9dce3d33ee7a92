"""A decision tree, grown best split first by information gain."""

from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from core.base.formatting import counted, number
from core.base.frozen import Array, Matrix, are_positions, replace
from core.base.settings import Setting, Settings, Value
from core.data.items import Kind
from core.features.conversions import InputForm
from core.features.group import Schema
from core.models.displays import Branch, Display, TreeDiagram, TreeNode
from core.models.examples import Examples
from core.models.expression import Expression, Quantity, call, defined
from core.models.hand_set import HandSet
from core.models.model import DISCRIMINATIVE, Candidate, Context, DataTraits, Model, Plan, Shortlist
from core.models.scores import ScoreKind, Verdicts, shares
from core.models.step import APPENDED, Step, Update
from core.models.terms import Terms, Tests
from core.models.trees.questions import Question
from core.models.trees.splits import NO_GAPS, NO_SPLIT, best_split


def entropy(counts: Array) -> float:
    """H = −Σ p log p, over the classes' shares."""
    p = counts[counts > 0] / counts.sum()
    return float(-p @ np.log(p)) + 0.0


def gain(*children: Array) -> float:
    """The entropy that a test removes, from its branches' class counts. `best_split` finds the largest."""
    parent = np.sum(children, axis=0)
    return entropy(parent) - sum(float(child.sum() / parent.sum()) * entropy(child) for child in children)


DEPTH = Setting(
    "depth", "Depth", 8, "The most tests on any path from the root to a leaf.", 1, 100,
    stops=(1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 30),
)  # fmt: skip
LEAF_SIZE = Setting(
    "leaf-size", "Leaf size", 1, "The fewest training examples that a leaf may hold.", 1, 1_000_000,
    stops=(1, 2, 3, 5, 10, 20, 50, 100),
)  # fmt: skip
MOST_SPLITS = 5000
_OPEN_SPLITS = 6
"""The earliest splits, which gain the most, start out open in the diagram."""


class Tree(Model, tag="tree"):
    """Split s makes nodes 2s − 1 and 2s. A leaf already knows its best split, made or not."""

    name = "tree"
    title = "Decision tree"
    help = "Asks one question about a feature at a time, choosing those that tell most about the class."
    score_kind = ScoreKind.SHARE
    declared = (DEPTH, LEAF_SIZE)
    why_no_samples = DISCRIMINATIVE

    counts: Array
    """Nodes × classes. Where examples carry weights, these are sums of weights."""
    feature: Array
    threshold: Array
    gain: Array
    depth: Array
    left: Array
    """The child for values up to the threshold, with the other child next to it; −1 in a leaf."""
    gap_side: Array | None = None
    """The side that each test learnt for gaps, as in `Split`. It is None in a tree of format 1."""

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        return InputForm("numbers", widest=500, keeps_gaps=True)

    @classmethod
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        return {} if traits.kind == "table" else {"depth": 12 if traits.kind == "image" else 20}

    @classmethod
    def shortlist(cls, kind: Kind) -> Shortlist:
        depths: list[Candidate] = [("columns", {"depth": depth}) for depth in (8, 4, 20)]
        return Shortlist(depths, rank=6) if kind == "table" else Shortlist()

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(y | x) = share of y in the leaf"

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        common = cls.common(examples, settings)
        root = _leaves(examples, [np.arange(len(examples))], 0, common["settings"])
        return cls(**root, **common, finished=bool(root["gain"][0] < 0))

    def plan(self, examples: Examples) -> Plan:
        most = min(
            2 ** int(self.number("depth")), len(examples) // int(self.number("leaf-size")), MOST_SPLITS + 1
        )
        return Plan(max(most - 1, 0), "split", open_ended=True)

    def learn(self, examples: Examples, until: int) -> Self:
        known = self._sorted.get(examples)
        model, leaves = self, (self.leaves(examples.x) if known is None else known).astype(np.int32)
        while model.step < until and not model.finished:
            model = model._split(examples, leaves)
        model._sorted[examples] = leaves
        return model

    @cached_property
    def _sorted(self) -> dict[Examples, Array]:
        """Each example's leaf, kept from learning so that the next step need not find it again."""
        return {}

    def _split(self, examples: Examples, leaves: Array) -> Self:
        """Makes the best waiting split, and moves its examples down in `leaves`."""
        node, first = self._best_leaf(), len(self.left)
        rows = np.flatnonzero(leaves == node)
        above = self._goes_above(examples.x[rows, self.feature[node]], node, self._gap_sides[node] == 1)
        leaves[rows] = first + above
        children = _leaves(examples, [rows[~above], rows[above]], self.depth[node] + 1, self.settings)
        grown = {name: np.concatenate([self._by_node[name], new]) for name, new in children.items()}
        grown["left"][node] = first
        finished = not (grown["gain"][grown["left"] < 0] >= 0).any()
        return replace(self, **grown, step=self.step + 1, finished=finished)

    def _best_leaf(self) -> int:
        return int(np.where(self.left < 0, self.gain, -1).argmax())

    def rewound(self, step: int) -> Self:
        nodes = 2 * step + 1
        kept = {name: values[:nodes] for name, values in self._by_node.items()}
        kept["left"] = np.where(kept["left"] < nodes, kept["left"], -1)
        return replace(self, **kept, step=step, finished=self.finished and step == self.step)

    @property
    def _by_node(self) -> dict[str, Array]:
        names = ("counts", "feature", "threshold", "gain", "depth", "left")
        return {name: getattr(self, name) for name in names} | {"gap_side": self._gap_sides}

    @property
    def _gap_sides(self) -> Array:
        return np.full(len(self.left), NO_GAPS, np.int8) if self.gap_side is None else self.gap_side

    @cached_property
    def _gaps_above(self) -> Array:
        """A test that met no gap in training sends one the way that most of its examples went."""
        sizes = self.counts.sum(axis=1)
        larger_above = sizes[np.minimum(self.left + 1, len(sizes) - 1)] > sizes[self.left]
        return np.asarray(np.where(self._gap_sides == NO_GAPS, larger_above, self._gap_sides == 1))

    def _goes_above(self, values: Array, nodes: Array | int, gaps_above: Array) -> Array:
        return np.asarray((values > self.threshold[nodes]) | (np.isnan(values) & gaps_above))

    def leaves(self, x: Array) -> Array:
        nodes, moving = np.zeros(len(x), np.intp), np.arange(len(x))
        for _ in range(self.depth.max()):
            moving = moving[self.left[nodes[moving]] >= 0]
            here = nodes[moving]
            above = self._goes_above(x[moving, self.feature[here]], here, self._gaps_above[here])
            nodes[moving] = self.left[here] + above
        return nodes

    def path(self, x: Array) -> list[int]:
        """The nodes from the root to the leaf, for a matrix of one row."""
        path = [0]
        while (child := int(self.left[node := path[-1]])) > node:
            path.append(child + int(self._goes_above(x[0, self.feature[node]], node, self._gaps_above[node])))
        return path

    def predict(self, x: Matrix) -> Verdicts:
        leaves = self.leaves(x)
        return self.verdicts(shares(self.counts)[leaves], self.counts.argmax(axis=1)[leaves])

    def _question(self, node: int, schema: Schema) -> Question:
        return Question(schema, int(self.feature[node]), float(self.threshold[node]))

    def _size(self, node: int, noun: str) -> str:
        size = self.counts[node].sum()
        return counted(int(size), noun) if self.counts.dtype.kind == "i" else f"a weight of {number(size, 4)}"

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        *tests, leaf = path = self.path(x)
        along, values = shares(self.counts[path]), x[0, self.feature[tests]].tolist()
        return Terms(
            style=Tests(),
            base_name="class shares",
            base=along[0],
            base_factors=along[0],
            names=tuple(self._question(n, schema).said_of(v) for n, v in zip(tests, values, strict=True)),
            values=tuple(None if np.isnan(value) else value for value in values),
            scores=np.diff(along, axis=0),
            features=self.feature[tests],
            factors=along[1:],
            notes=(f"The leaf holds {self._size(leaf, 'training example')}.",),
        )

    def parameters(self) -> dict[str, Array]:
        return {"counts": self.counts}

    def describe_step(self, examples: Examples, after: Self) -> Step:
        node = self._best_leaf()
        question = self._question(node, examples.schema)
        answers, asked = question.answers(), " ".join(filter(None, question.asked()))
        parent = Quantity("counts", self.counts[node], meaning="the examples of each class before the split")
        first, second = (
            Quantity(f"counts_{{{answer}}}", counts)
            for answer, counts in zip(answers, after.counts[-2:], strict=True)
        )
        n = Quantity("n", parent.value.sum())
        entropies = [defined("H", call("entropy", entropy, parent), "−Σ p log p over the shares, in nats")]
        rule: Expression = entropies[0]
        for answer, child in zip(answers, (first, second), strict=True):
            entropies.append(defined(f"H_{{{answer}}}", call("entropy", entropy, child)))
            rule -= Quantity(f"n_{{{answer}}}", child.value.sum()) / n * entropies[-1]
        parts = " and ".join(number(child.value.sum(), 4) for child in (first, second))
        side = self._gap_sides[node]
        gaps = "" if side == NO_GAPS or np.isinf(question.threshold) else f" Gaps go with “{answers[side]}”."
        return Step(
            sentences=(
                (f"Split {after.step:,}, at depth {self.depth[node]}: {asked}?",),
                (f"It parts {self._size(node, examples.noun)} into {parts}.{gaps}",),
            ),
            working=(first, second, *entropies, Quantity("gain", self.gain[node] / n.value, rule)),
            updates=(
                Update(
                    "counts", APPENDED, Quantity(first.symbol, 0 * first.value), parent - second, first.value
                ),
                Update("counts", APPENDED, Quantity(second.symbol, 0 * first.value), second, second.value),
            ),
        )

    def outcome(self, examples: Examples) -> str:
        if ((self.counts[self.left < 0] > 0).sum(axis=1) <= 1).all():
            return f"Converged: every leaf is pure after {counted(self.step, 'split')}."
        return f"Finished after {counted(self.step, 'split')}: no mixed leaf can be split within the limits."

    def summary(self, schema: Schema, classes: int) -> str:
        leaves = f"{self.step + 1:,} {'leaves' if self.step else 'leaf'}"
        return f"{counted(self.step, 'test')} and {leaves}, to a depth of {self.depth.max()}."

    def displays(self, context: Context) -> list[Display[Any]]:
        tip = "The tests from the root to each leaf, with the path of the Try page’s input."
        note = "A node shows how many items reach it, and their classes."
        diagram = TreeDiagram(partial(self._node, context.examples), self.path, note)
        return [Display("Tree", tip, TreeDiagram, lambda: diagram)]

    def _node(self, examples: Examples, node: int) -> TreeNode:
        counts, child = self.counts[node], int(self.left[node])
        size = number(counts.sum(), 4)
        if child < 0:
            return TreeNode(
                examples.classes[counts.argmax()], f"{number(counts.max(), 4)} of {size}", shares(counts)
            )
        question = self._question(node, examples.schema)
        (name, test), answers = question.asked(), list(question.answers())
        if self._gap_sides[node] != NO_GAPS and np.isfinite(question.threshold):
            answers[self._gap_sides[node]] += ", or missing"
        title, detail = (name, f"{test}? ({size})") if test else (f"{name}?", self._size(node, examples.noun))
        branches = [Branch(answer, child + side) for side, answer in enumerate(answers)]
        return TreeNode(title, detail, shares(counts), branches, open_at_first=child < 2 * _OPEN_SPLITS)

    def is_sound(self, features: int, classes: int) -> bool:
        nodes, inner = len(self.counts), np.flatnonzero(self.left >= 0)
        return (
            all(len(values) == nodes for values in self._by_node.values())
            and bool((self.left[inner] > inner).all())  # or a walk down the tree would never end
            and are_positions(self.left[inner], len(inner), nodes - 1)
            and are_positions(self.feature[inner], len(inner), features)
            and are_positions(self._gap_sides + 1, nodes, 3)
        )


def _leaves(examples: Examples, members: list[Array], depth: int, settings: Settings) -> dict[str, Any]:
    """The tree's arrays for new leaves that hold these examples."""
    growing = depth < settings["depth"]
    splits = [best_split(examples, rows, settings["leaf-size"]) if growing else NO_SPLIT for rows in members]
    return {
        "counts": np.array(
            [
                np.bincount(examples.y[rows], examples.weights_of(rows), len(examples.classes))
                for rows in members
            ]
        ),
        "feature": np.array([split.feature for split in splits]),
        "threshold": np.array([split.threshold for split in splits]),
        "gain": np.array([split.gain for split in splits]),
        "gap_side": np.array([split.gap_side for split in splits], np.int8),
        "depth": np.full(len(members), depth),
        "left": np.full(len(members), -1),
    }
