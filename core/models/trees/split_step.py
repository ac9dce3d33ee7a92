"""One split of a decision tree, written out: its entropies, its gain, and the gains of the other columns."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.base.formatting import number
from core.base.frozen import Array
from core.base.worksheet import Section, fixed
from core.models.examples import Examples
from core.models.expression import Expression, Quantity, call, defined, opaque
from core.models.step import APPENDED, Update
from core.models.trees.questions import Question
from core.models.trees.splits import NodeSplit

_FEW_BRANCHES = 8
_MOST_ALTERNATIVES = 40


class EntropyUnit(NamedTuple):
    """Nats or bits, with the names by which the entropy and the logarithm are written in that unit."""

    name: str
    nats: float
    """The size of this unit in nats."""
    function: str
    logarithm: str


UNITS = {
    "nats": EntropyUnit("nats", 1.0, "entropy", "log"),
    "bits": EntropyUnit("bits", float(np.log(2)), "entropy₂", "log₂"),
}


def describe_split(
    counts: Array,
    children: Array,
    names: list[str],
    gain: float,
    unit: EntropyUnit,
    entropy: Callable[[Array], float],
) -> tuple[tuple[Quantity, ...], tuple[Update, ...]]:
    """The working and the updates of one split. `gain` is in nats per example, as the search found it."""

    def in_unit(each: Array) -> float:
        return entropy(each) / unit.nats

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
        parts = [Quantity(f"counts_{{{name}}}", each) for name, each in zip(names, children, strict=True)]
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
        Update("counts", APPENDED, Quantity(part.symbol, 0 * part.value), each, part.value)
        for part, each in zip(parts, rules, strict=True)
    )
    return (*parts, *entropies, Quantity("gain", gain / unit.nats, rule)), updates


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
