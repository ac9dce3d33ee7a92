"""A decision tree, grown best split first by information gain, its ratio, or the Gini index."""

from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from core.base.formatting import counted, listed, number
from core.base.frozen import Array, Matrix, are_positions, replace
from core.base.settings import Setting, Settings, Value
from core.base.worksheet import Section
from core.data.items import Kind
from core.features.conversions import InputForm
from core.features.group import Schema
from core.models.examples import Examples
from core.models.model import Model, Plan
from core.models.portable import Portable
from core.models.scores import ScoreKind, Verdicts, shares
from core.models.spec import Candidate, DataTraits, Shortlist, Spec
from core.models.step import Picture, Step
from core.models.terms import PathStyle, Terms
from core.models.tree_nodes import WIDEST, Nodes, branch
from core.models.trees.questions import Question, conditions, shown_value
from core.models.trees.split_step import UNITS, Criterion, alternative_splits, describe_split
from core.models.trees.splits import (
    NO_MISSING,
    NO_SPLIT,
    best_multiway_split,
    best_split,
    best_split_per_column,
)


def entropy(counts: Array) -> float:
    """The entropy H = −Σ p log p of some class counts, in nats."""
    p = counts[counts > 0] / counts.sum()
    return float(-p @ np.log(p)) + 0.0


def gain(*children: Array) -> float:
    """The information gain of a test, from its branches' class counts. `best_split` finds the largest."""
    parent = np.sum(children, axis=0)
    return entropy(parent) - sum(float(child.sum() / parent.sum()) * entropy(child) for child in children)


def gini(counts: Array) -> float:
    """The Gini index 1 − Σ p² of some class counts, which may take the place of the entropy."""
    p = counts / counts.sum()
    return float(1 - p @ p)


CRITERION = Setting(
    "criterion", "Split by", "entropy",
    "The fall in entropy, the fall in the Gini index, or the first divided by the split’s own entropy.",
    choices=("entropy", "gini", "gain-ratio"),
)  # fmt: skip
DEPTH = Setting(
    "depth", "Depth", 8, "The most tests on any path from the root to a leaf.", 1, 100,
    stops=(1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 30),
)  # fmt: skip
LEAF_SIZE = Setting(
    "leaf-size", "Leaf size", 1, "The fewest training examples that a leaf may hold.", 1, 1_000_000,
    stops=(1, 2, 3, 5, 10, 20, 50, 100),
)  # fmt: skip
BRANCHES = Setting(
    "branches", "Branches", "two",
    "Whether a test on a category has two answers, or one for each of its values, as in ID3.",
    choices=("two", "all"),
)  # fmt: skip
UNIT = Setting(
    "unit", "Entropy in", "nats", "Nats use the natural logarithm, and bits base 2. The tree is the same.",
    choices=tuple(UNITS), when=("criterion", ("entropy", "gain-ratio")),
)  # fmt: skip
MOST_SPLITS = 5000
MOST_NODES = 20_000


def _suggest(traits: DataTraits) -> dict[str, Value]:
    return {} if traits.kind == "table" else {"depth": 12 if traits.kind == "image" else 20}


def _shortlist(kind: Kind, rows: int) -> Shortlist:
    depths: list[Candidate] = [("columns", {"depth": depth}) for depth in (8, 4, 20)]
    return Shortlist(depths, rank=6) if kind == "table" else Shortlist()


class Tree(Model, tag="tree", rename={"missing_branch": "gap_side"}):
    """A decision tree. Each step makes the split of largest gain, and appends the children to the node
    arrays.

    A leaf already stores its best split, whether or not that is made. Quinlan (1986), “Induction of decision
    trees”.
    """

    spec = Spec(
        name="tree",
        title="Decision tree",
        help="Asks one question about a feature at a time, choosing those that tell most about the class.",
        score_kind=ScoreKind.SHARE,
        settings=(DEPTH, CRITERION, LEAF_SIZE, BRANCHES, UNIT),
        suggest=_suggest,
        shortlist=_shortlist,
    )

    counts: Array
    """The training examples of each class at each node, counted by their weights, as nodes × classes."""
    feature: Array
    threshold: Array
    gain: Array
    depth: Array
    left: Array
    """Index of each node's first child, which the others follow, or −1 in a leaf."""
    missing_branch: Array | None = None
    """The branch that missing values take at each node, as in `NodeSplit`. None in files of format 1."""

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        form = InputForm("numbers", widest=WIDEST, keeps_missing=True)
        return InputForm("measured", widest=WIDEST) if settings.get("branches") == "all" else form

    @classmethod
    def start(cls, examples: Examples, settings: Settings) -> Self:
        common = cls.base_fields(examples, settings)
        root = _leaves(examples, [np.arange(len(examples))], 0, common["settings"])
        return cls(**root, **common, finished=bool(root["gain"][0] < 0))

    def plan(self, examples: Examples) -> Plan:
        widest = max([2, *map(len, examples.schema.levels.values())])
        full = (widest ** int(self.number("depth")) - 1) // (widest - 1)
        most = min(full, len(examples) // int(self.number("leaf-size")) - 1, MOST_SPLITS)
        return Plan(max(most, 0), "split", open_ended=True)

    def learn(self, examples: Examples, until: int) -> Self:
        known = self._leaf_cache.get(examples)
        model, leaves = self, (self.leaves(examples.x) if known is None else known).astype(np.int32)
        while model.step < until and not model.finished:
            model = model._split(examples, leaves)
        model._leaf_cache[examples] = leaves
        return model

    @cached_property
    def _leaf_cache(self) -> dict[Examples, Array]:
        """The leaf of each training example, cached so that the next step need not walk the tree again."""
        return {}

    def _split(self, examples: Examples, leaves: Array) -> Self:
        """Split the best leaf, and update `leaves` (each example's leaf) in place."""
        node, first = self.best_leaf(), len(self.left)
        rows, feature = np.flatnonzero(leaves == node), self.feature[node]
        taken = branch(examples.x[rows, feature], self.threshold[node], self._missing_branches[node])
        leaves[rows] = first + taken
        branches = len(examples.schema.levels[feature]) if np.isnan(self.threshold[node]) else 2
        members = [rows[taken == each] for each in range(branches)]
        children = _leaves(examples, members, self.depth[node] + 1, self.settings)
        grown = {name: np.concatenate([old, children[name]]) for name, old in self._by_node.items()}
        grown["left"][node] = first
        finished = first + branches > MOST_NODES or not (grown["gain"][grown["left"] < 0] >= 0).any()
        return replace(self, **grown, step=self.step + 1, finished=finished)

    def best_leaf(self) -> int:
        """Index of the leaf whose split has the largest gain, which the next step will split."""
        return int(np.where(self.left < 0, self.gain, -1).argmax())

    @cached_property
    def _tests(self) -> Array:
        """Indices of the inner nodes, in the order in which they were split."""
        tests = np.flatnonzero(self.left >= 0)
        return tests[self.left[tests].argsort()]

    def rewound(self, step: int) -> Self:
        nodes = self.left[self._tests[step]] if step < self.step else len(self.left)
        kept = {name: values[:nodes] for name, values in self._by_node.items()}
        kept["left"] = np.where(kept["left"] < nodes, kept["left"], -1)
        return replace(self, **kept, step=step, finished=self.finished and step == self.step)

    @property
    def _by_node(self) -> dict[str, Array]:
        names = ("counts", "feature", "threshold", "gain", "depth", "left")
        return {name: getattr(self, name) for name in names} | {"missing_branch": self._missing_branches}

    @property
    def _missing_branches(self) -> Array:
        return (
            np.full(len(self.left), NO_MISSING, np.int8)
            if self.missing_branch is None
            else self.missing_branch
        )

    @cached_property
    def nodes(self) -> Nodes:
        """The tree in the form that predicts. A branch that no example took answers as its parent does."""
        sizes, starts = self.counts.sum(axis=1), self.left[self._tests]
        parents = np.append(0, self._tests.repeat(np.diff(starts, append=len(sizes))))
        largest = np.zeros(len(sizes), np.intp)
        largest[self._tests] = np.lexsort((-sizes[1:], self.left[parents[1:]]))[starts - 1] + 1 - starts
        saw_missing = self._missing_branches != NO_MISSING
        return Nodes(
            roots=np.zeros(1, np.intp),
            first=self.left,
            feature=self.feature,
            threshold=self.threshold,
            missing_branch=np.where(saw_missing, self._missing_branches, largest),
            saw_missing=saw_missing,
            size=sizes,
            value=shares(np.where(sizes[:, None] > 0, self.counts, self.counts[parents])),
        )

    def leaves(self, x: Array) -> Array:
        """Index of the leaf that each item reaches."""
        return self.nodes.all_leaves(x).ravel()

    def predict(self, x: Matrix) -> Verdicts:
        return self.verdicts(self.nodes.value[self.leaves(x)])

    def portable(self) -> Portable:
        return Portable(np.zeros(self.counts.shape[1]), trees=self.nodes)

    def _size(self, node: int, noun: str) -> str:
        size = self.counts[node].sum()
        return counted(int(size), noun) if self.counts.dtype.kind == "i" else f"a weight of {number(size, 4)}"

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        *tests, leaf = path = self.nodes.path(x)
        along, features = self.nodes.value[path], self.feature[tests]
        values = x[0, features].tolist()
        note = f"The leaf holds {self._size(leaf, 'training example')}."
        if tests and not self.counts[leaf].any():
            note = "No training example took the last branch, so the shares are those before it."
        return Terms(
            style=PathStyle(),
            base_name="class shares",
            base=along[0],
            base_factors=along[0],
            names=tuple(
                Question.at(self.nodes, node, schema).said_of(v)
                for node, v in zip(tests, values, strict=True)
            ),
            values=tuple(map(partial(shown_value, schema), features.tolist(), values)),
            scores=np.diff(along, axis=0),
            features=features,
            factors=along[1:],
            notes=(note,),
        )

    def parameters(self) -> dict[str, Array]:
        return {"counts": self.counts}

    @property
    def criterion(self) -> Criterion:
        name, unit = (str(self.settings.get(each.name, each.default)) for each in (CRITERION, UNIT))
        nats = UNITS[unit].nats
        return Criterion(name, UNITS[unit], gini if name == "gini" else lambda counts: entropy(counts) / nats)

    @classmethod
    def can_retune(cls, name: str) -> bool:
        return name == "unit"

    def retuned(self, name: str, value: Value) -> Self:
        return replace(self, settings={**self.settings, name: value})

    def describe_step(self, examples: Examples, after: Self) -> Step:
        node, children = self.best_leaf(), after.counts[len(self.counts) :]
        question = Question(examples.schema, int(self.feature[node]), float(self.threshold[node]))
        answers, asked = list(question.answers()), " ".join(filter(None, question.asked()))
        parts = f"{len(answers):,} branches: {listed(answers, 8)}"
        if not np.isnan(question.threshold):
            sizes = zip(children.sum(axis=1), answers, strict=True)
            parts = " and ".join(f"{number(size)} “{answer}”" for size, answer in sizes)
        side = self._missing_branches[node]
        missing = (
            ""
            if side == NO_MISSING or np.isinf(question.threshold)
            else f" Missing values go with “{answers[side]}”."
        )
        working, updates = describe_split(
            self.counts[node], children, answers, self.gain[node], self.criterion
        )

        def pictures() -> list[list[Picture]]:
            leaves = after.leaves(examples.x) - len(self.counts)
            taken = np.flatnonzero(children.any(axis=1))[:3]
            return [[Picture(f"average “{answers[b]}”", examples.x[leaves == b].mean(axis=0)) for b in taken]]

        return Step(
            sentences=(
                (f"Split {after.step:,} asks “{asked}?”, the question that tells most about the class.",),
                (f"It parts {self._size(node, examples.noun)} into {parts}.{missing}",),
            ),
            shown=working[-1:],
            pictures=pictures,
            working=working,
            updates=updates,
            tables=lambda: [after.alternatives_table(examples, after.step)],
        )

    def alternatives_table(self, examples: Examples, step: int) -> Section:
        """A table of the gain that each column offered at the split made in this step."""
        node = int(self._tests[step - 1])
        rows = np.flatnonzero(self.rewound(step - 1).leaves(examples.x) == node)
        title = f"Split {step:,}, of {conditions(self.nodes, examples.schema, node)}"
        splits = best_split_per_column(examples, rows, int(self.number("leaf-size")), self.criterion.name)
        return alternative_splits(title, splits, examples, rows, self.criterion)

    def reveals(self, noun: str) -> list[str]:
        return [f"The tree’s tests and leaves. A small leaf can describe a single {noun}."]

    def is_sound(self, features: int, classes: int) -> bool:
        nodes, inner = len(self.counts), np.flatnonzero(self.left >= 0)
        return (
            all(len(values) == nodes for values in self._by_node.values())
            and len(inner) == self.step
            and bool((self.left[inner] > inner).all())  # or a walk down the tree would never end
            and are_positions(self.left[inner], len(inner), nodes - 1)
            and are_positions(self.feature[inner], len(inner), features)
            and are_positions(self._missing_branches[inner] + 1, len(inner), nodes)
            and bool(
                (
                    self.nodes.missing_branch[inner]
                    < np.where(np.isnan(self.threshold), nodes - self.left, 2)[inner]
                ).all()
            )
        )


def _leaves(examples: Examples, members: list[Array], depth: int, settings: Settings) -> dict[str, Any]:
    """The node arrays for new leaves, one for each array of example indices in `members`."""
    growing = depth < settings["depth"]
    multiway = settings.get("branches") == "all"
    search = best_multiway_split if multiway else best_split
    leaf_size, criterion = settings["leaf-size"], settings.get("criterion", CRITERION.default)
    splits = [search(examples, rows, leaf_size, criterion) if growing else NO_SPLIT for rows in members]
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
        "missing_branch": np.array(
            [split.missing_branch for split in splits], np.int16 if multiway else np.int8
        ),
        "depth": np.full(len(members), depth),
        "left": np.full(len(members), -1),
    }
