"""How a decision tree is shown: as a diagram, with the splits that it passed over and exercises on gain."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from core.base.formatting import counted, number
from core.base.frozen import Array
from core.base.settings import Settings, Value
from core.base.worksheet import short
from core.features.group import Schema
from core.models.tree_nodes import Nodes
from core.models.trees.questions import Question, conditions
from core.models.trees.split_step import UNITS, Criterion, branch_counts
from core.models.trees.splits import best_split_per_column
from core.models.trees.tree import Tree
from core.presenters.displays import Branch, Display, TreeDiagram, TreeNode, Written
from core.presenters.presenter import DISCRIMINATIVE, Presenter
from core.presenters.problems import Problem, WorkedLine

_FEW_CELLS = 5000
"""On a table of up to this many cells, the alternatives to several splits are shown together."""
_OPEN_NODES = 12
"""A node starts expanded in the diagram if its first child's index is below this."""


class TreePresenter(Presenter[Tree]):
    why_no_samples = DISCRIMINATIVE

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "P(y | x) = share of y in the leaf"

    def summary(self) -> str:
        tree = self.model
        leaves = f"{len(tree.left) - tree.step:,} {'leaves' if tree.step else 'leaf'}"
        return f"{counted(tree.step, 'test')} and {leaves}, to a depth of {tree.depth.max()}."

    def displays(self) -> list[Display[Any]]:
        tree, examples = self.model, self.examples

        def drawn() -> TreeDiagram:
            note = "A node shows how many items reach it, and their classes."
            contents = partial(class_shares, tree.nodes, examples.classes)
            return diagram(tree.nodes, examples.schema, contents, note)

        def alternatives() -> Written:
            steps = range(tree.step, 0, -1)[: 8 if examples.x.size <= _FEW_CELLS else 1]
            sections = [tree.alternatives_table(examples, step) for step in steps]
            return Written(sections[0].title, sections)

        tip = "The tests from the root to each leaf, with the path of the Try page’s input."
        displays: list[Display[Any]] = [Display("Tree", tip, TreeDiagram, drawn)]
        if tree.step and len(examples):
            tip = "The gain of each column that the latest split could have used."
            displays.append(Display("Rival splits", tip, Written, alternatives))
        return displays

    def outcome(self) -> str:
        tree = self.model
        if ((tree.counts[tree.left < 0] > 0).sum(axis=1) <= 1).all():
            return f"Converged: every leaf is pure after {counted(tree.step, 'split')}."
        return f"Finished after {counted(tree.step, 'split')}: no mixed leaf can be split within the limits."

    def step_problems(self) -> dict[str, Problem]:
        tree, examples, criterion, problems = self.model, self.examples, self.model.criterion, {}
        node = tree.best_leaf()
        rows = np.flatnonzero(tree.leaves(examples.x) == node)
        among = conditions(tree.nodes, examples.schema, node)
        splits = best_split_per_column(examples, rows, int(tree.number("leaf-size")), criterion.name)
        for split in sorted(splits, key=lambda split: split.feature):
            question = Question(examples.schema, split.feature, split.threshold)
            asked = " ".join(filter(None, question.asked()))
            *working, answer = _split_lines(branch_counts(examples, rows, split), question, criterion)
            unit = f", in {criterion.unit.name}," * (criterion.name != "gini")
            prompt = f"Work out the {answer.name} of {asked}{unit} for the split of {among}."
            key = "gain" if criterion.name == "entropy" else criterion.name
            problems[f"{key}:{asked}"] = Problem(prompt, working, [answer])
        return problems

    def other_conventions(self) -> dict[str, dict[str, Value]]:
        return {f"in {name}": {"unit": name} for name in UNITS}


def _split_lines(children: Array, question: Question, criterion: Criterion) -> list[WorkedLine]:
    """The lines by which a student finds a split's gain, its gain ratio or its weighted Gini index."""

    def line(name: str, counts: Array, among: str = "class") -> WorkedLine:
        shares = [f"{short(count)}/{short(counts.sum())}" for count in counts[counts > 0]]
        worked = "−" + " − ".join(f"{p} {criterion.unit.logarithm} {p}" for p in shares)
        rule = f"entropy = −Σ p {criterion.unit.logarithm} p"
        if criterion.name == "gini":
            worked, rule = "1" + "".join(f" − ({p})²" for p in shares), "Gini index = 1 − Σ p²"
        rule += f", where p is each {among}’s share of the rows"
        return WorkedLine.of(name, criterion.impurity(counts), worked, rule=rule)

    taken = {name: own for name, own in zip(question.answers(), children, strict=False) if own.any()}
    branches = [line(f"{criterion.noun} of “{name}”", own) for name, own in taken.items()]
    whole, after = short(children.sum()), criterion.after(children)
    parts = [f"{short(own.sum())}/{whole} × {short(criterion.impurity(own))}" for own in taken.values()]
    weighted = f"the sum over the branches of their share of the rows × their {criterion.noun}"
    if criterion.name == "gini":
        return [*branches, WorkedLine.of("weighted Gini index", after, " + ".join(parts), rule=weighted)]
    before, own = (criterion.impurity(children.sum(axis=axis)) for axis in (0, 1))
    gain = round(before - after, 12)
    lines = [line("entropy before", children.sum(axis=0)), *branches]
    rule = f"gain = entropy before − {weighted}"
    lines.append(WorkedLine.of("gain", gain, " − ".join([short(before), *parts]), rule=rule))
    if criterion.name == "gain-ratio":
        lines.append(line("entropy of the split", children.sum(axis=1), "branch"))
        rule = "gain ratio = gain / entropy of the split"
        lines.append(WorkedLine.of("gain ratio", gain / own, f"{short(gain)} / {short(own)}", rule=rule))
    return lines


class Contents(NamedTuple):
    """What the diagram shows inside one node."""

    verdict: str
    detail: str
    """A second line of text. Like `verdict`, it is shown only in a leaf."""
    shares: Array


def class_shares(tree: Nodes, classes: tuple[str, ...], node: int) -> Contents:
    """The contents of a node whose value is its class shares: the majority class and its count."""
    shares, size = tree.value[node], tree.size[node]
    detail = f"{number(shares.max() * size, 4)} of {number(size, 4)}" if size else "no examples"
    return Contents(classes[shares.argmax()], detail, shares if size else np.zeros(0))


def diagram(tree: Nodes, schema: Schema, contents: Callable[[int], Contents], note: str) -> TreeDiagram:
    """The drawable form of a single tree. `contents` gives the text and the bar of each node."""

    def box(node: int) -> TreeNode:
        inside, child = contents(node), int(tree.first[node])
        if child < 0:
            return TreeNode(*inside)
        question = Question.at(tree, node, schema)
        (name, test), answers = question.asked(), list(question.answers())
        if tree.saw_missing[node] and not np.isinf(question.threshold):
            answers[tree.missing_branch[node]] += ", or missing"
        size = number(tree.size[node], 4)
        title, detail = (
            (name, f"{test}? ({size})")
            if test
            else (f"{name}?", f"{size} {'item' if size == '1' else 'items'}")
        )
        branches = [Branch(answer, child + side) for side, answer in enumerate(answers)]
        return TreeNode(title, detail, inside.shares, branches, open_at_first=child < _OPEN_NODES)

    return TreeDiagram(box, tree.path, note)
