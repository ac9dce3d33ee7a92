"""One training step as data: the quantities that it computed, and the update of each parameter.

All the text of “This step” is made from these. The contract tests redo their arithmetic, and must arrive at
the next model.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from core.base.formatting import clipped, number
from core.base.markup import plain_text
from core.base.worksheet import Section
from core.models.examples import Examples
from core.models.expression import Expression, Operation, Quantity, written

APPENDED = "appended"
"""The `Update.place` of an update that appends entries to a parameter."""


class ClassName(str):
    """A class's name inside a sentence, marked so that a view can show it in the class's colour."""


Sentence = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Update:
    """One assignment that a step makes: parameter[place] ← rule."""

    parameter: str
    """The key of the changed array in `Model.parameters`."""
    place: Any
    """The numpy index of the changed entries, or APPENDED."""
    target: Quantity
    """The symbol for the changed entries, with their value before the step."""
    rule: Expression
    result: Any
    """Their value after the step, read from the next model so that the rule can be checked against it."""
    entry_name: Callable[[int], str] = str
    """Names an entry by its index in the flattened value. Used where the value is too long to write."""

    def symbols(self) -> str:
        return f"{self.target.symbol} ← {self.rule.symbols()}"

    def lines(self, digits: int, most: int) -> list[str]:
        """The rule with its numbers put in or, for a long vector, the `most` entries that changed most."""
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
    """The short form of a step, for the card in the training strip."""

    rule: str
    """The main update, in the notation of `core.models.expression`."""
    lines: list[str]
    """The rule with this step's numbers, as plain text."""
    working: list[str]
    """The equations that lead to the rule, in the same notation as the rule."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Step:
    """A description of one training step, in sentences and in arithmetic."""

    sentences: tuple[Sentence, ...]
    working: tuple[Quantity, ...] = ()
    """Intermediate quantities, in the order in which a student would compute them."""
    updates: tuple[Update, ...] = ()
    """The changes to the parameters, with those of the most important parameter first."""
    tables: Callable[[], list[Section]] = list
    """Builds extra tables for the full view, such as one with a row for each example of a batch."""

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
        """The whole step written out, with its tables and a key to its symbols."""
        said = " ".join("".join(sentence) for sentence in self.sentences)
        working = [(plain_text(line),) for line in _equations(self.working, 5, worked=True)]
        updates = [
            (line,)
            for update in self.updates
            for line in (plain_text(update.symbols()), *update.lines(5, 12))
        ]
        meanings = {each.symbol: each.meaning for each in self.quantities() if each.meaning}
        key = [f"{plain_text(symbol)} is {meaning}." for symbol, meaning in meanings.items()]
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
    """Write “symbol = formula = numbers = value”, without any part that is too long or repeats another."""
    value, formula = written(quantity.value, digits), quantity.definition
    steps = formula.numbers(digits) if formula and worked and value else None
    parts = (quantity.symbol, formula and formula.symbols(), steps, value)
    return " = ".join(dict.fromkeys(part for part in parts if part))


def _equations(quantities: Sequence[Quantity], digits: int, worked: bool) -> list[str]:
    """The equation of each quantity that has more to show than its symbol."""
    return [line for each in quantities if (line := equation(each, digits, worked)) != each.symbol]


def introduction(examples: Examples, step: int) -> Sentence:
    """The sentence that gives the number and the class of the example visited after `step` visits."""
    name = ClassName(examples.classes[examples.y[examples.at(step)]])
    return f"{examples.noun.capitalize()} {step + 1:,} of {len(examples):,} is ", name, "."


def example_weight(examples: Examples, example: int) -> Quantity:
    """An example's weight as a quantity: the symbol c, or a plain 1 if it is unweighted."""
    weight = examples.weight(example)
    return Quantity("1", 1.0) if weight == 1 else Quantity("c", weight, meaning="this example’s weight")


def target_meaning(examples: Examples) -> str:
    """Words for what the target y* of a gradient step is. Of two classes, the positive must be second."""
    if len(examples.classes) == 2:
        return f"1 for “{examples.classes[1]}” and 0 for “{examples.classes[0]}”"
    return "1 for the example’s own class and 0 for the others"


def _change(name: str, before: float, after: float, digits: int) -> str:
    """Write “name: before → after”, with enough digits to tell the two values apart."""
    digits = next((n for n in range(digits, 7) if number(before, n) != number(after, n)), 7)
    return f"{clipped(name, 40)}: {number(before, digits)} → {number(after, digits)}"
