"""A decision tree, grown best split first by information gain."""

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
from core.models.displays import Display, TreeDiagram, Written
from core.models.examples import Examples
from core.models.hand_set import HandSet
from core.models.model import DISCRIMINATIVE, Candidate, Context, DataTraits, Model, Plan, Shortlist
from core.models.portable import Portable
from core.models.problems import Problem
from core.models.scores import ScoreKind, Verdicts, shares
from core.models.step import Step
from core.models.terms import Terms, Tests
from core.models.tree_nodes import WIDEST, Nodes, branch
from core.models.trees.diagrams import class_shares, conditions, diagram
from core.models.trees.questions import Question, as_read
from core.models.trees.rivals import best_multiway_split, rivals
from core.models.trees.split_step import UNITS, Unit, gain_lines, rival_table, worked_split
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
BRANCHES = Setting(
    "branches", "Branches", "two",
    "Whether a test on a category has two answers, or one for each of its values, as in ID3.",
    choices=("two", "all"),
)  # fmt: skip
UNIT = Setting(
    "unit", "Entropy in", "nats", "Nats use the natural logarithm, and bits base 2. The tree is the same.",
    choices=tuple(UNITS),
)  # fmt: skip
MOST_SPLITS = 5000
MOST_NODES = 20_000
_FEW_CELLS = 5000
"""On a table up to this size, the rivals of several splits are shown together."""


class Tree(Model, tag="tree"):
    """Each split appends its children to the nodes. A leaf already knows its best split, made or not."""

    name = "tree"
    title = "Decision tree"
    help = "Asks one question about a feature at a time, choosing those that tell most about the class."
    score_kind = ScoreKind.SHARE
    declared = (DEPTH, LEAF_SIZE, BRANCHES, UNIT)
    retunable = ("unit",)
    why_no_samples = DISCRIMINATIVE

    counts: Array
    """Nodes × classes. Where examples carry weights, these are sums of weights."""
    feature: Array
    threshold: Array
    gain: Array
    depth: Array
    left: Array
    """The first child, which the others follow; −1 in a leaf."""
    gap_side: Array | None = None
    """The branch that each test learnt for gaps, as in `Split`. It is None in a tree of format 1."""

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        form = InputForm("numbers", widest=WIDEST, keeps_gaps=True)
        return InputForm("measured", widest=WIDEST) if settings.get("branches") == "all" else form

    @classmethod
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        return {} if traits.kind == "table" else {"depth": 12 if traits.kind == "image" else 20}

    @classmethod
    def shortlist(cls, kind: Kind, rows: int) -> Shortlist:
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
        widest = max([2, *map(len, examples.schema.levels.values())])
        full = (widest ** int(self.number("depth")) - 1) // (widest - 1)
        most = min(full, len(examples) // int(self.number("leaf-size")) - 1, MOST_SPLITS)
        return Plan(max(most, 0), "split", open_ended=True)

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
        rows, feature = np.flatnonzero(leaves == node), self.feature[node]
        taken = branch(examples.x[rows, feature], self.threshold[node], self._gap_sides[node])
        leaves[rows] = first + taken
        branches = len(examples.schema.levels[feature]) if np.isnan(self.threshold[node]) else 2
        members = [rows[taken == each] for each in range(branches)]
        children = _leaves(examples, members, self.depth[node] + 1, self.settings)
        grown = {name: np.concatenate([self._by_node[name], new]) for name, new in children.items()}
        grown["left"][node] = first
        finished = first + branches > MOST_NODES or not (grown["gain"][grown["left"] < 0] >= 0).any()
        return replace(self, **grown, step=self.step + 1, finished=finished)

    def _best_leaf(self) -> int:
        return int(np.where(self.left < 0, self.gain, -1).argmax())

    @cached_property
    def _tests(self) -> Array:
        """The nodes that have been split, in the order of their splits."""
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
        return {name: getattr(self, name) for name in names} | {"gap_side": self._gap_sides}

    @property
    def _gap_sides(self) -> Array:
        return np.full(len(self.left), NO_GAPS, np.int8) if self.gap_side is None else self.gap_side

    @cached_property
    def nodes(self) -> Nodes:
        """The tree as it predicts. A branch that no example took answers as its parent would."""
        sizes, starts = self.counts.sum(axis=1), self.left[self._tests]
        parents = np.append(0, self._tests.repeat(np.diff(starts, append=len(sizes))))
        largest = np.zeros(len(sizes), np.intp)
        largest[self._tests] = np.lexsort((-sizes[1:], self.left[parents[1:]]))[starts - 1] + 1 - starts
        met_gaps = self._gap_sides != NO_GAPS
        return Nodes(
            roots=np.zeros(1, np.intp),
            first=self.left,
            feature=self.feature,
            threshold=self.threshold,
            gap=np.where(met_gaps, self._gap_sides, largest),
            met_gaps=met_gaps,
            size=sizes,
            value=shares(np.where(sizes[:, None] > 0, self.counts, self.counts[parents])),
        )

    def leaves(self, x: Array) -> Array:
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
            style=Tests(),
            base_name="class shares",
            base=along[0],
            base_factors=along[0],
            names=tuple(
                Question.at(self.nodes, node, schema).said_of(v)
                for node, v in zip(tests, values, strict=True)
            ),
            values=tuple(map(partial(as_read, schema), features.tolist(), values)),
            scores=np.diff(along, axis=0),
            features=features,
            factors=along[1:],
            notes=(note,),
        )

    def parameters(self) -> dict[str, Array]:
        return {"counts": self.counts}

    @property
    def _unit(self) -> Unit:
        return UNITS[str(self.settings.get("unit", UNIT.default))]

    def describe_step(self, examples: Examples, after: Self) -> Step:
        node, children = self._best_leaf(), after.counts[len(self.counts) :]
        question = Question(examples.schema, int(self.feature[node]), float(self.threshold[node]))
        answers, asked = list(question.answers()), " ".join(filter(None, question.asked()))
        names, sizes = answers, [number(size, 4) for size in children.sum(axis=1)]
        parts = " and ".join(sizes)
        if np.isnan(question.threshold):  # a symbol never holds the user's text
            names = [str(place + 1) for place in range(len(answers))]
            parts = f"{len(answers):,} branches, numbered in this order: {listed(answers, 8)}"
        side = self._gap_sides[node]
        gaps = "" if side == NO_GAPS or np.isinf(question.threshold) else f" Gaps go with “{answers[side]}”."
        counts = self.counts[node]
        working, updates = worked_split(
            counts, children, names, self.gain[node] / counts.sum(), self._unit, entropy
        )
        return Step(
            sentences=(
                (f"Split {after.step:,}, at depth {self.depth[node]}: {asked}?",),
                (f"It parts {self._size(node, examples.noun)} into {parts}.{gaps}",),
            ),
            working=working,
            updates=updates,
            tables=lambda: [after._rivals(examples, after.step)],
        )

    def _rivals(self, examples: Examples, step: int) -> Section:
        """What each column would have gained, in place of the split of this step."""
        node = int(self._tests[step - 1])
        rows = np.flatnonzero(self.rewound(step - 1).leaves(examples.x) == node)
        title = f"Split {step:,}, of {conditions(self.nodes, examples.schema, node)}"
        splits, counts = rivals(examples, rows, int(self.number("leaf-size"))), self.counts[node]
        return rival_table(title, splits, examples, counts.sum(), entropy(counts), self._unit)

    def step_problems(self, examples: Examples) -> dict[str, Problem]:
        node, found = self._best_leaf(), {}
        rows = np.flatnonzero(self.leaves(examples.x) == node)
        among = conditions(self.nodes, examples.schema, node)
        for split in sorted(
            rivals(examples, rows, int(self.number("leaf-size"))), key=lambda own: own.feature
        ):
            asked, lines = gain_lines(examples, rows, split, self._unit, entropy)
            prompt = f"Work out the gain of {asked}, in {self._unit.name}, for the split of {among}."
            found[f"The gain of {asked}"] = Problem(prompt, lines[:-1], lines[-1:])
        return found

    def other_conventions(self, examples: Examples) -> dict[str, dict[str, Value]]:
        return {f"in {name}": {"unit": name} for name in UNITS}

    def outcome(self, examples: Examples) -> str:
        if ((self.counts[self.left < 0] > 0).sum(axis=1) <= 1).all():
            return f"Converged: every leaf is pure after {counted(self.step, 'split')}."
        return f"Finished after {counted(self.step, 'split')}: no mixed leaf can be split within the limits."

    def summary(self, schema: Schema, classes: int) -> str:
        leaves = f"{len(self.left) - self.step:,} {'leaves' if self.step else 'leaf'}"
        return f"{counted(self.step, 'test')} and {leaves}, to a depth of {self.depth.max()}."

    def displays(self, context: Context) -> list[Display[Any]]:
        examples = context.examples

        def drawn() -> TreeDiagram:
            note = "A node shows how many items reach it, and their classes."
            return diagram(
                self.nodes, examples.schema, partial(class_shares, self.nodes, examples.classes), note
            )

        def latest_rivals() -> Written:
            steps = range(self.step, 0, -1)[: 8 if examples.x.size <= _FEW_CELLS else 1]
            sections = [self._rivals(examples, step) for step in steps]
            return Written(sections[0].title, sections)

        tip = "The tests from the root to each leaf, with the path of the Try page’s input."
        displays: list[Display[Any]] = [Display("Tree", tip, TreeDiagram, drawn)]
        if self.step and len(examples):
            tip = "The gain of each column that the latest split could have used."
            displays.append(Display("Rival splits", tip, Written, latest_rivals))
        return displays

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
            and are_positions(self._gap_sides[inner] + 1, len(inner), nodes)
            and bool(
                (
                    self.nodes.gap[inner] < np.where(np.isnan(self.threshold), nodes - self.left, 2)[inner]
                ).all()
            )
        )


def _leaves(examples: Examples, members: list[Array], depth: int, settings: Settings) -> dict[str, Any]:
    """The tree's arrays for new leaves that hold these examples."""
    growing = depth < settings["depth"]
    multiway = settings.get("branches") == "all"
    search = best_multiway_split if multiway else best_split
    splits = [search(examples, rows, settings["leaf-size"]) if growing else NO_SPLIT for rows in members]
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
        "gap_side": np.array([split.gap_side for split in splits], np.int16 if multiway else np.int8),
        "depth": np.full(len(members), depth),
        "left": np.full(len(members), -1),
    }
