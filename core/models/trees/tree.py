"""A decision tree, grown best split first by information gain."""

from functools import cached_property
from typing import Any, Self

import numpy as np

from core.base.formatting import counted, number
from core.base.frozen import Array, Matrix, replace
from core.base.settings import Setting, Settings, Value
from core.features.conversions import InputForm
from core.features.group import FeatureType, Schema
from core.models.examples import Examples
from core.models.model import DataTraits, HandSet, Model, Plan, Terms, Verdicts, own_settings, shares
from core.models.step import Step
from core.models.trees.splits import NO_SPLIT, best_split

DEPTH = Setting(
    "depth", "Depth", 8, "The most tests on any path from the root to a leaf.", 1, 100,
    stops=(1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 30),
)  # fmt: skip
LEAF_SIZE = Setting(
    "leaf-size", "Leaf size", 1, "The fewest training examples that a leaf may hold.", 1, 1_000_000,
    stops=(1, 2, 3, 5, 10, 20, 50, 100),
)  # fmt: skip
MOST_SPLITS = 5000


class Tree(Model, tag="tree"):
    """Split s makes nodes 2s − 1 and 2s. A leaf already knows its best split, made or not."""

    name = "tree"
    title = "Decision tree"
    help = "Asks one question about a feature at a time, choosing those that tell most about the class."
    declared = (DEPTH, LEAF_SIZE)

    counts: Array
    """Nodes × classes."""
    feature: Array
    threshold: Array
    gain: Array
    depth: Array
    left: Array
    """The child for values up to the threshold, with the other child next to it; −1 in a leaf."""

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        return InputForm("numbers", widest=500)

    @classmethod
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        return {} if traits.kind == "table" else {"depth": 12 if traits.kind == "image" else 20}

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(y | x) = share of y in the leaf"

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        own = own_settings(cls, settings)
        root = _leaves(examples, [np.arange(len(examples))], 0, own)
        return cls(**root, settings=own, finished=bool(root["gain"][0] < 0))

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
        above = examples.x[rows, self.feature[node]] > self.threshold[node]
        leaves[rows] = first + above
        children = _leaves(examples, [rows[~above], rows[above]], self.depth[node] + 1, self.settings)
        grown = {name: np.concatenate([getattr(self, name), new]) for name, new in children.items()}
        grown["left"][node] = first
        finished = not (grown["gain"][grown["left"] < 0] >= 0).any()
        return replace(self, **grown, step=self.step + 1, finished=finished)

    def _best_leaf(self) -> int:
        return int(np.where(self.left < 0, self.gain, -1).argmax())

    def rewound(self, step: int) -> Self:
        nodes = 2 * step + 1
        kept = {
            name: getattr(self, name)[:nodes] for name in ("counts", "feature", "threshold", "gain", "depth")
        }
        left = np.where(self.left[:nodes] < nodes, self.left[:nodes], -1)
        return replace(self, **kept, left=left, step=step, finished=self.finished and step == self.step)

    def upcoming(self, examples: Examples) -> Array:
        return np.zeros(0, int)

    def leaves(self, x: Array) -> Array:
        nodes, moving = np.zeros(len(x), np.intp), np.arange(len(x))
        for _ in range(self.depth.max()):
            moving = moving[self.left[nodes[moving]] >= 0]
            here = nodes[moving]
            nodes[moving] = self.left[here] + (x[moving, self.feature[here]] > self.threshold[here])
        return nodes

    def path(self, x: Array) -> list[int]:
        """The nodes from the root to the leaf, for a matrix of one row."""
        path = [0]
        while (child := int(self.left[path[-1]])) > path[-1]:
            path.append(child + int(x[0, self.feature[path[-1]]] > self.threshold[path[-1]]))
        return path

    def predict(self, x: Matrix) -> Verdicts:
        leaves = self.leaves(x)
        scores = shares(self.counts)[leaves]
        return Verdicts(scores, self.counts.argmax(axis=1)[leaves], scores)

    def test(self, node: int, above: bool, schema: Schema) -> str:
        """A node's question, as one of its two answers."""
        feature = self.feature[node]
        if schema.types[feature] == FeatureType.BINARY:
            return f"{schema.names[feature]}: {'yes' if above else 'no'}"
        return f"{schema.names[feature]} {'>' if above else '≤'} {number(self.threshold[node], 4)}"

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        path = self.path(x)
        along, features = shares(self.counts[path]), self.feature[path[:-1]]
        names = tuple(
            self.test(node, path[i + 1] > self.left[node], schema) for i, node in enumerate(path[:-1])
        )
        values = tuple(x[0, features].tolist())
        note = f"The leaf holds {counted(int(self.counts[path[-1]].sum()), 'training example')}."
        return Terms(
            "class shares", along[0], names, np.diff(along, axis=0), features, values,
            "share", along[1:], along[0], notes=(note,),
        )  # fmt: skip

    def narrate(self, examples: Examples, after: Self) -> Step:
        node = self._best_leaf()
        size, below, above = (int(counts.sum()) for counts in (self.counts[node], *after.counts[-2:]))
        p, question = shares(self.counts[node]), self.test(node, False, examples.schema)
        entropy, gain = -float(p @ np.log(np.where(p > 0, p, 1))), self.gain[node] / size
        return Step(
            (
                (f"Split {after.step:,}, at depth {self.depth[node]}: {question}.",),
                (f"It parts {counted(size, examples.noun)} into {below:,} and {above:,}.",),
            ),
            "gain = H(before) − H(after)",
            (f"{number(entropy)} − {number(round(entropy - gain, 9))} = {number(gain)} nats",),
        )

    def outcome(self, examples: Examples) -> str:
        if ((self.counts[self.left < 0] > 0).sum(axis=1) <= 1).all():
            return f"Converged: every leaf is pure after {counted(self.step, 'split')}."
        return f"Finished after {counted(self.step, 'split')}: no mixed leaf can be split within the limits."


def _leaves(examples: Examples, members: list[Array], depth: int, settings: Settings) -> dict[str, Any]:
    """The tree's arrays for new leaves that hold these examples."""
    growing = depth < settings["depth"]
    splits = [best_split(examples, rows, settings["leaf-size"]) if growing else NO_SPLIT for rows in members]
    return {
        "counts": np.array(
            [np.bincount(examples.y[rows], minlength=len(examples.classes)) for rows in members]
        ),
        "feature": np.array([split.feature for split in splits]),
        "threshold": np.array([split.threshold for split in splits]),
        "gain": np.array([split.gain for split in splits]),
        "depth": np.full(len(members), depth),
        "left": np.full(len(members), -1),
    }
