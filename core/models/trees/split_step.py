"""One split of a decision tree, written out: its impurities, its gain, and the gains of the other columns."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from core.base.formatting import number, quoted
from core.base.frozen import Array
from core.base.worksheet import Section, fixed
from core.models.examples import Examples
from core.models.expression import Expression, Operation, Phrase, Quantity, constant, defined, opaque
from core.models.step import APPENDED, Update
from core.models.tree_nodes import branch
from core.models.trees.questions import Question
from core.models.trees.splits import NodeSplit

_FEW_BRANCHES, _FEW_CLASSES = 8, 12
_MOST_ALTERNATIVES = 40


class EntropyUnit(NamedTuple):
    """Nats or bits, with the names by which the entropy and the logarithm are written in that unit."""

    name: str
    nats: float
    """The size of this unit in nats."""
    function: str
    logarithm: str


UNITS = {
    "nats": EntropyUnit("nats", 1.0, "entropy", "ln"),
    "bits": EntropyUnit("bits", float(np.log(2)), "entropy₂", "log₂"),
}


class Criterion(NamedTuple):
    """A tree's criterion, with what is needed to write its arithmetic."""

    name: str
    unit: EntropyUnit
    impurity: Callable[[Array], float]
    """The Gini index of some class counts, or their entropy in the unit."""

    @property
    def noun(self) -> str:
        return "Gini index" if self.name == "gini" else "entropy"

    def figure(self, split_gain: float, size: float) -> float:
        """The figure that the search found for a split, from its `NodeSplit.gain` and its node's weight."""
        return split_gain / size / (self.unit.nats if self.name == "entropy" else 1)

    def after(self, children: Array) -> float:
        """The mean impurity of some branches, weighted by their sizes."""
        return float(sum(own.sum() * self.impurity(own) for own in children if own.any()) / children.sum())

    def written(self, counts: Array, words: str = "class counts") -> Phrase:
        function, logarithm = self.unit.function, self.unit.logarithm
        meaning = f"{function} is minus the sum of share × {logarithm}(share), in {self.unit.name}"
        if self.name == "gini":
            function, meaning = "gini", "gini is 1 minus the sum of the squared shares"
        listing = f"{function}([{', '.join(['%s'] * len(counts))}])"
        numbers, with_numbers = tuple(map(constant, counts)), listing if len(counts) <= _FEW_CLASSES else None
        arithmetic = Operation(lambda *each: self.impurity(np.array(each)), numbers, listing, with_numbers)
        return Phrase(f"{function}({words})", arithmetic, meaning=meaning)


def describe_split(
    counts: Array, children: Array, answers: Sequence[str], split_gain: float, criterion: Criterion
) -> tuple[tuple[Quantity, ...], tuple[Update, ...]]:
    """The working and the updates of one split. The last of the working is the figure that chose it."""
    symbol, noun = "G" if criterion.name == "gini" else "H", criterion.noun
    before = defined(symbol, criterion.written(counts), f"{noun} before")
    sizes, is_binary = children.sum(axis=1), sorted(answers) == ["no", "yes"]
    marks = answers if is_binary else [str(place + 1) for place in range(len(answers))]
    taken, branches = np.flatnonzero(sizes).tolist(), list[Quantity]()
    mean: Expression = opaque("mean by size", lambda: criterion.after(children))
    if len(taken) <= _FEW_BRANCHES:
        branches = [
            defined(
                f"{symbol}_{{{marks[b]}}}", criterion.written(children[b]), f"branch {quoted(answers[b])}"
            )
            for b in taken
        ]
        first, *others = (constant(sizes[b]) * each for b, each in zip(taken, branches, strict=True))
        words = f"mean of {', '.join(['%s'] * len(branches))} by size"
        mean = Phrase(words, sum(others, first) / sizes.sum(), *branches)
    after = defined(f"{symbol}_{{after}}", mean, f"{noun} after")
    figure, name = criterion.figure(split_gain, counts.sum()), "information gain"
    chosen = [Quantity("gain", figure, "Gini gain" if criterion.name == "gini" else name, before - after)]
    if criterion.name == "gain-ratio":
        gain = defined("gain", before - after, name)
        own = defined("H_{split}", criterion.written(sizes[taken], "branch sizes"), "split’s own entropy")
        chosen = [gain, own, Quantity("ratio", figure, "gain ratio", gain / own)]
    new = Quantity(
        "counts",
        0 * children,
        "class counts in the new leaves",
        entry_name=lambda at: answers[at // len(counts)],
    )
    update = Update("counts", APPENDED, new, Quantity("C", children, "class counts on each branch"), children)
    return (before, *branches, after, *chosen), (update,)


def branch_counts(examples: Examples, rows: Array, split: NodeSplit) -> Array:
    """The examples of each class that a split sends down each branch, as branches × classes."""
    taken = branch(examples.x[rows, split.feature], np.array(split.threshold), np.array(split.missing_branch))
    shape = taken.max() + 1, len(examples.classes)
    cells = np.bincount(taken * shape[1] + examples.y[rows], examples.weights_of(rows), shape[0] * shape[1])
    return cells.reshape(shape)


def alternative_splits(
    title: str, splits: list[NodeSplit], examples: Examples, rows: Array, criterion: Criterion
) -> Section:
    """A table of candidate splits of the examples at `rows`, with the figures that rank them."""
    counts, table = np.bincount(examples.y[rows], examples.weights_of(rows)), []
    before, is_ratio = criterion.impurity(counts), criterion.name == "gain-ratio"
    for split in splits[:_MOST_ALTERNATIVES]:
        name, test = Question(examples.schema, split.feature, split.threshold).asked()
        children = branch_counts(examples, rows, split)
        figures = [after := criterion.after(children), criterion.figure(split.gain, counts.sum())]
        if is_ratio:
            figures[1:1] = before - after, criterion.impurity(children.sum(axis=1))
        table.append((f"{name} {test}".strip(), *(fixed(round(figure, 9)) for figure in figures)))
    unit = "" if criterion.name == "gini" else criterion.unit.name
    rest = f" The {len(splits) - len(table):,} with less gain are left out." * (len(splits) > len(table))
    notes = [
        f"The {criterion.noun} before the split is {number(before, 4)} {unit}".strip() + ".",
        f"Each column that can part these examples stands with its best test.{rest}",
    ]
    header = ["rival", f"{criterion.noun} left", f"gain, {unit}".strip(", ")]
    header += ["split’s entropy", "gain ratio"] * is_ratio
    return Section(title, header, table, notes=notes, stressed={0})
