"""One split of a decision tree, worked out: its entropies, its gain, and the gains of its rivals."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.base.formatting import number
from core.base.frozen import Array
from core.base.worksheet import Section, fixed, short
from core.models.examples import Examples
from core.models.expression import Expression, Quantity, call, defined, opaque
from core.models.problems import Line
from core.models.step import APPENDED, Update
from core.models.tree_nodes import branch
from core.models.trees.questions import Question
from core.models.trees.splits import Split

_FEW_BRANCHES = 8
_MOST_RIVALS = 40


class Unit(NamedTuple):
    name: str
    nats: float
    """So many nats make one of it."""
    function: str
    logarithm: str


UNITS = {
    "nats": Unit("nats", 1.0, "entropy", "log"),
    "bits": Unit("bits", float(np.log(2)), "entropy₂", "log₂"),
}


def worked_split(
    counts: Array,
    children: Array,
    names: list[str],
    gain: float,
    unit: Unit,
    entropy: Callable[[Array], float],
) -> tuple[tuple[Quantity, ...], tuple[Update, ...]]:
    """The working and the updates. `gain` is the search's own, in nats for each example."""

    def in_unit(own: Array) -> float:
        return entropy(own) / unit.nats

    parent = Quantity("counts", counts, meaning="the examples of each class before the split")
    n = Quantity("n", counts.sum())
    meaning = f"−Σ p {unit.logarithm} p over the shares, in {unit.name}"
    entropies = [defined("H", call(unit.function, in_unit, parent), meaning)]
    rule: Expression = entropies[0]
    if len(children) > _FEW_BRANCHES:
        parts = [Quantity("counts_v", children, meaning="the examples of each class on branch v")]
        rule -= opaque(
            "Σ n_v / n H(%s)", lambda rows: sum(r.sum() * in_unit(r) for r in rows) / n.value, *parts
        )
    else:
        parts = [Quantity(f"counts_{{{name}}}", own) for name, own in zip(names, children, strict=True)]
        for name, part in zip(names, parts, strict=True):
            if size := part.value.sum():
                entropies.append(defined(f"H_{{{name}}}", call(unit.function, in_unit, part)))
                rule -= Quantity(f"n_{{{name}}}", size) / n * entropies[-1]
    rules: list[Expression] = [*parts]
    if len(parts) > 1:
        rules[0] = parent
        for part in parts[1:]:
            rules[0] -= part
    updates = tuple(
        Update("counts", APPENDED, Quantity(part.symbol, 0 * part.value), own, part.value)
        for part, own in zip(parts, rules, strict=True)
    )
    return (*parts, *entropies, Quantity("gain", gain / unit.nats, rule)), updates


def rival_table(
    title: str, splits: list[Split], examples: Examples, size: float, before: float, unit: Unit
) -> Section:
    """`before` is the node's entropy in nats, and `size` is the weight of its examples."""
    rows = []
    for split in splits[:_MOST_RIVALS]:
        name, test = Question(examples.schema, split.feature, split.threshold).asked()
        figures = max(before - split.gain / size, 0) / unit.nats, split.gain / size / unit.nats
        rows.append((f"{name} {test}".strip(), *(fixed(round(figure, 9)) for figure in figures)))
    rest = f" The {len(splits) - len(rows):,} with less gain are left out." if len(splits) > len(rows) else ""
    notes = [
        f"The entropy before the split is {number(before / unit.nats, 4)} {unit.name}.",
        f"Each column that can part these examples stands with its best test.{rest}",
    ]
    return Section(title, ("rival", "entropy left", f"gain, {unit.name}"), rows, notes=notes, stressed={0})


def gain_lines(
    examples: Examples, rows: Array, split: Split, unit: Unit, entropy: Callable[[Array], float]
) -> tuple[str, list[Line]]:
    """The test, and its gain as a student works it out, which is the last line."""

    def line(name: str, members: Array) -> tuple[float, Line]:
        counts = np.bincount(examples.y[members], examples.weights_of(members))
        shares = (f"{short(count)}/{short(counts.sum())}" for count in counts[counts > 0])
        worked = "−" + " − ".join(f"{p} {unit.logarithm} {p}" for p in shares)
        return counts.sum(), Line.of(name, entropy(counts) / unit.nats, worked)

    question = Question(examples.schema, split.feature, split.threshold)
    taken = branch(examples.x[rows, split.feature], np.array(split.threshold), np.array(split.gap_side))
    size, whole = line("entropy before", rows)
    parts = [
        line(f"entropy of “{name}”", rows[taken == way])
        for way, name in enumerate(question.answers())
        if way in taken
    ]
    rest = "".join(f" − {short(n)}/{short(size)} × {short(float(own.value[0]))}" for n, own in parts)
    gain = Line.of("gain", split.gain / size / unit.nats, short(float(whole.value[0])) + rest)
    return " ".join(filter(None, question.asked())), [whole, *(own for _, own in parts), gain]
