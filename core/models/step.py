"""One training step as data: the quantities that it worked out, and the update of each parameter.

All the text of “This step” is made from these. The contract suite does their arithmetic, and must arrive at
the next model.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from core.base.formatting import clipped, number
from core.base.worksheet import Section
from core.models.examples import Examples
from core.models.expression import Expression, Operation, Quantity, written

APPENDED = "appended"
"""In place of an index, for an update that adds one or more entries to the end of a parameter."""


class ClassName(str):
    """A part of a sentence that a view may show in the class's colour."""


Sentence = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Update:
    """parameter[place] ← rule."""

    parameter: str
    """It is a key of `Model.parameters`."""
    place: Any
    target: Quantity
    """Its value is the one before the step."""
    rule: Expression
    result: Any
    """It is read from the next model, and is not worked out from the rule."""
    entry_name: Callable[[int], str] = str
    """It names an entry of the flattened value, for a parameter that is too long to write out."""

    def symbols(self) -> str:
        return f"{self.target.symbol} ← {self.rule.symbols()}"

    def lines(self, digits: int, most: int) -> list[str]:
        """The rule with its numbers, or else the entries that changed most."""
        if (result := written(self.result, digits)) is not None:
            steps = self.rule.numbers(digits)
            return [result if steps in (None, result) else f"{steps} = {result}"]
        before, after = np.ravel(self.target.value), np.ravel(self.result)
        changed = np.flatnonzero(before != after)
        moved = -np.abs(after[changed] - before[changed])
        largest = np.argpartition(moved, most)[:most] if len(moved) > most else np.arange(len(moved))
        ranked = changed[largest[np.lexsort((largest, moved[largest]))]].tolist()
        return [_change(self.entry_name(j), before[j], after[j], digits) for j in ranked]


class Brief(NamedTuple):
    """What fits on a small card."""

    rule: str
    lines: list[str]
    """They are plain text, and may name features."""
    working: list[str]
    """They are in the notation of symbols."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Step:
    sentences: tuple[Sentence, ...]
    working: tuple[Quantity, ...] = ()
    """They stand in the order in which a student would work them out."""
    updates: tuple[Update, ...] = ()
    """Those of the parameter that matters most stand first."""
    tables: Callable[[], list[Section]] = list
    """It makes what only the full view has room for, such as a row for each example of a batch."""

    @cached_property
    def brief(self) -> Brief:
        updates, working = [each for each in self.updates if each.place is not APPENDED], self.working
        if not updates and working:  # a model that grows is told by the figure that chose the new part
            *rest, last = working
            rule = f"{last.symbol} = {last.definition.symbols()}" if last.definition else last.symbol
            line = equation(last, 3).removeprefix(f"{rule} = ")
            return Brief(rule, [line], _equations(rest, 3, worked=False))
        updates = updates or list(self.updates)
        alike = [update for update in updates if update.parameter == updates[0].parameter]
        others = [
            " = ".join(filter(None, (update.symbols(), written(update.result, 3))))
            for update in updates[len(alike) :]
        ]
        return Brief(
            ",   ".join(update.symbols() for update in alike),
            [line for update in alike for line in update.lines(3, 3 // len(alike) or 1)],
            [*_equations(working, 3, worked=False), *others],
        )

    def worksheet(self) -> list[Section]:
        said = " ".join("".join(sentence) for sentence in self.sentences)
        working = [(flat(line),) for line in _equations(self.working, 5, worked=True)]
        updates = [
            (line,) for update in self.updates for line in (flat(update.symbols()), *update.lines(5, 12))
        ]
        meanings = {each.symbol: each.meaning for each in self.quantities() if each.meaning}
        key = [f"{flat(symbol)} is {meaning}." for symbol, meaning in meanings.items()]
        tables = self.tables()
        sections = [
            *tables[:1],
            Section("This step", notes=[said]),
            Section("Working", lines=working),
            Section("Update", lines=updates),
            *tables[1:],
            Section("Symbols", notes=key),
        ]
        return [section for section in sections if section.header or section.lines or section.notes]

    def quantities(self) -> Iterator[Quantity]:
        """Every quantity that the step mentions, some of them more than once."""
        pending: list[Expression] = [*self.working, *(update.rule for update in self.updates)]
        for expression in pending:
            if isinstance(expression, Quantity):
                yield expression
                pending += [expression.definition] if expression.definition else []
            elif isinstance(expression, Operation):
                pending += expression.operands


def equation(quantity: Quantity, digits: int, worked: bool = True) -> str:
    """symbol = formula = numbers = value, less whatever is too long or would only repeat."""
    value, formula = written(quantity.value, digits), quantity.definition
    steps = formula.numbers(digits) if formula and worked and value else None
    parts = (quantity.symbol, formula and formula.symbols(), steps, value)
    return " = ".join(dict.fromkeys(part for part in parts if part))


def _equations(quantities: Sequence[Quantity], digits: int, worked: bool) -> list[str]:
    """A quantity of which only the symbol could be written is left out."""
    return [line for each in quantities if (line := equation(each, digits, worked)) != each.symbol]


def introduction(examples: Examples, step: int) -> Sentence:
    """Names the example that comes next after `step` have been seen, and its class."""
    name = ClassName(examples.classes[examples.y[examples.at(step)]])
    return f"{examples.noun.capitalize()} {step + 1:,} of {len(examples):,} is ", name, "."


def example_weight(examples: Examples, example: int) -> Quantity:
    """An ordinary example's weight is written as a plain 1."""
    weight = examples.weight(example)
    return Quantity("1", 1.0) if weight == 1 else Quantity("c", weight, meaning="this example’s weight")


def _change(name: str, before: float, after: float, digits: int) -> str:
    """It takes as many digits as are needed to see a difference."""
    digits = next((n for n in range(digits, 7) if number(before, n) != number(after, n)), 7)
    return f"{clipped(name, 40)}: {number(before, digits)} → {number(after, digits)}"


def flat(symbols: str) -> str:
    """For plain text, where a subscript goes in square brackets."""
    lowered = re.sub(r"_(?:\{([^}]*)\}|(.))", lambda match: f"[{match[1] or match[2]}]", symbols)
    return lowered.replace("^{−1}", "⁻¹")
