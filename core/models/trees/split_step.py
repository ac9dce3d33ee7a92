"""One split of a decision tree, written out: its entropies, its gain, and the gains of the other columns."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from core.base.formatting import number, quoted
from core.base.frozen import Array
from core.base.worksheet import Section, fixed
from core.models.examples import Examples
from core.models.expression import Expression, Operation, Phrase, Quantity, constant, defined, opaque
from core.models.step import APPENDED, Update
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


def describe_split(
    counts: Array,
    children: Array,
    answers: Sequence[str],
    gain: float,
    unit: EntropyUnit,
    entropy: Callable[[Array], float],
) -> tuple[tuple[Quantity, ...], tuple[Update, ...]]:
    """The working and the updates of one split. `gain` is in nats per example, as the search found it."""

    meaning = f"{unit.function} is minus the sum of share × {unit.logarithm}(share), in {unit.name}"

    def entropy_of(class_counts: Array) -> Phrase:
        def in_unit(*each: float) -> float:
            return entropy(np.array(each)) / unit.nats

        listing = f"{unit.function}([{', '.join(['%s'] * len(counts))}])"
        numbers = tuple(map(constant, class_counts))
        arithmetic = Operation(in_unit, numbers, listing, listing if len(counts) <= _FEW_CLASSES else None)
        return Phrase(f"{unit.function}(class counts)", arithmetic, meaning=meaning)

    before = defined("H", entropy_of(counts), "entropy before")
    sizes, is_binary = children.sum(axis=1), sorted(answers) == ["no", "yes"]
    marks = answers if is_binary else [str(place + 1) for place in range(len(answers))]
    taken, branches = np.flatnonzero(sizes).tolist(), list[Quantity]()
    mean: Expression = opaque(
        "mean by size", lambda: sum(sizes[b] * entropy(children[b]) for b in taken) / sizes.sum() / unit.nats
    )
    if len(taken) <= _FEW_BRANCHES:
        branches = [
            defined(f"H_{{{marks[b]}}}", entropy_of(children[b]), f"branch {quoted(answers[b])}")
            for b in taken
        ]
        first, *others = (constant(sizes[b]) * each for b, each in zip(taken, branches, strict=True))
        words = f"mean of {', '.join(['%s'] * len(branches))} by size"
        mean = Phrase(words, sum(others, first) / sizes.sum(), *branches)
    after = defined("H_{after}", mean, "entropy after")
    new = Quantity(
        "counts",
        0 * children,
        "class counts in the new leaves",
        entry_name=lambda at: answers[at // len(counts)],
    )
    update = Update("counts", APPENDED, new, Quantity("C", children, "class counts on each branch"), children)
    return (
        before,
        *branches,
        after,
        Quantity("gain", gain / unit.nats, "information gain", before - after),
    ), (update,)


def alternative_splits(
    title: str, splits: list[NodeSplit], examples: Examples, size: float, before: float, unit: EntropyUnit
) -> Section:
    """A table of candidate splits and their gains. `size` is the node's weight, and `before` its entropy."""
    rows = []
    for split in splits[:_MOST_ALTERNATIVES]:
        name, test = Question(examples.schema, split.feature, split.threshold).asked()
        figures = max(before - split.gain / size, 0) / unit.nats, split.gain / size / unit.nats
        rows.append((f"{name} {test}".strip(), *(fixed(round(figure, 9)) for figure in figures)))
    rest = f" The {len(splits) - len(rows):,} with less gain are left out." if len(splits) > len(rows) else ""
    notes = [
        f"The entropy before the split is {number(before / unit.nats, 4)} {unit.name}.",
        f"Each column that can part these examples stands with its best test.{rest}",
    ]
    return Section(title, ("rival", "entropy left", f"gain, {unit.name}"), rows, notes=notes, stressed={0})
