"""One training step as data: the quantities that it computed, and the update of each parameter.

All the text of “This step” is made from these. The contract tests redo their arithmetic, and must arrive at
the next model.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from core.base.formatting import clipped, number, quoted
from core.base.frozen import Array, dense
from core.base.markup import plain_text
from core.base.settings import Value
from core.base.worksheet import Section
from core.models.examples import Examples
from core.models.expression import Expression, Quantity, constant, written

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
        return [_change(self.target.entry_name(j), before[j], after[j], digits) for j in ranked]


class Picture(NamedTuple):
    """A value for each feature, to be drawn if the items are pictures."""

    caption: str
    values: Array
    sign: str = ""
    """What stands between it and the picture before it, such as + or =."""
    is_fitted: bool = False
    """A solver's weights are no sum of examples, so they are drawn by what they respond to."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Step:
    """A description of one training step, in sentences and in arithmetic.

    Args:
        sentences: What happened, in words that need no symbol.
        working: Intermediate quantities, in the order in which a student would compute them.
        updates: All the changes to the parameters.
        shown: The one or two rules that the card works out, entry by entry, above the definitions that they
            rest on. By default it is the first update. A quantity stands for its definition.
        reasons: More working for the card, which decided that those rules apply.
        pictures: Builds rows of pictures for the card, such as weights + drawing = new weights.
        plain_rule: If a solver took a step that cannot be redone by hand, the settings of one that can.
        tables: Builds extra tables for the full view, such as one with a row for each example of a batch.
    """

    sentences: tuple[Sentence, ...]
    working: tuple[Quantity, ...] = ()
    updates: tuple[Update, ...] = ()
    shown: tuple[Update | Quantity, ...] = ()
    reasons: tuple[Quantity, ...] = ()
    pictures: Callable[[], list[list[Picture]]] = list
    plain_rule: dict[str, Value] = field(default_factory=dict)
    tables: Callable[[], list[Section]] = list

    def worksheet(self) -> list[Section]:
        """The whole step written out, with its tables and a key to its symbols."""
        said = " ".join("".join(sentence) for sentence in self.sentences)
        working = [(plain_text(line),) for line in _equations(self.working)]
        updates = [
            (line,)
            for update in self.updates
            for line in (plain_text(update.symbols()), *update.lines(5, 12))
        ]
        parts = unfolded([*self.working, *(update.rule for update in self.updates)])
        key = [f"{plain_text(symbol)}: {words}.".removeprefix(": ") for symbol, words in key_to(parts)]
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


def unfolded(expressions: Iterable[Expression]) -> list[Expression]:
    """Every part of these expressions and of the definitions beneath them, each after those it rests on."""
    found: dict[Expression, None] = {}

    def visit(expression: Expression) -> None:
        for part in expression.parts():
            if part not in found and isinstance(part, Quantity) and part.definition:
                visit(part.definition)
            found[part] = None

    for expression in expressions:
        visit(expression)
    return list(found)


def key_to(parts: Iterable[Expression]) -> tuple[tuple[str, str], ...]:
    """Each distinct symbol with the words that explain it. A function's definition has only words."""
    entries = (
        (part.symbol, ", ".join(filter(None, (part.name, part.meaning))))
        if isinstance(part, Quantity)
        else ("", part.meaning)
        for part in parts
    )
    return tuple(dict.fromkeys(entry for entry in entries if entry[1]))


def equation(quantity: Quantity, digits: int, result_digits: int | None = None) -> str:
    """Write “symbol = formula = numbers = value”, without any part that is too long or repeats another."""
    value, formula = written(quantity.value, result_digits or digits), quantity.definition
    steps = formula.numbers(digits) if formula and value else None
    steps = None if steps == written(quantity.value, digits) else steps
    parts = (quantity.symbol, formula and formula.symbols(), steps, value)
    return " = ".join(dict.fromkeys(part for part in parts if part))


def _equations(quantities: Sequence[Quantity]) -> list[str]:
    """The equation of each quantity that has more to show than its symbol."""
    return [line for each in quantities if (line := equation(each, 5)) != each.symbol]


def by_solver(update: Update) -> Update:
    """The same update with a solver's working left out: the old values plus their change."""
    old = update.target
    change = Quantity(f"Δ{old.symbol}", np.subtract(update.result, old.value, dtype=float), "change")
    return replace(update, rule=old + change)


def added_pictures(
    name: str, before: Array, after: Array, change: str = "", sign: str = "+"
) -> list[Picture]:
    """The row “weights + change = new weights”. `change` names a change that is a multiple of the example.

    With the sign −, the middle picture is what was taken away.
    """
    moved = after - before if sign == "+" else before - after
    row = (name, before, ""), (change or "change", moved, sign), ("new weights", after, "=")
    return [Picture(caption, values, joint, not change) for caption, values, joint in row]


def example_pictures(examples: Examples, chosen: Array, words: str = "") -> list[list[Picture]]:
    """A row with the pictures of these examples, each under its class."""
    names = (f"{words}{examples.classes[y]}" for y in examples.y[chosen])
    return [list(map(Picture, names, dense(examples.x[chosen])))]


def introduction(examples: Examples, step: int) -> Sentence:
    """The sentence that gives the number and the class of the example visited after `step` visits."""
    name = ClassName(examples.classes[examples.y[examples.at(step)]])
    return f"{examples.noun.capitalize()} {step + 1:,} of {len(examples):,} is ", name, "."


def example_weight(examples: Examples, example: int) -> Quantity:
    """An example's weight as a quantity: the symbol c, or a plain 1 if it is unweighted."""
    weight = examples.weight(example)
    return (
        constant(1.0) if weight == 1 else Quantity("c", weight, "counts as", meaning="in ordinary examples")
    )


def target(examples: Examples, value: Any, negative: str = "0") -> Quantity:
    """The true class y* as a number. Of two classes, the positive must be second."""
    meaning = "1 for the example’s own class and 0 for the others"
    if len(examples.classes) == 2:
        meaning = f"1 for {quoted(examples.classes[1])} and {negative} for {quoted(examples.classes[0])}"
    return Quantity("y*", value, "true class", meaning=meaning)


def _change(name: str, before: float, after: float, digits: int) -> str:
    """Write “name: before → after”, with enough digits to tell the two values apart."""
    digits = next((n for n in range(digits, 7) if number(before, n) != number(after, n)), 7)
    return f"{clipped(name, 40)}: {number(before, digits)} → {number(after, digits)}"
