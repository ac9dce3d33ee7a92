"""The card “This step” as data: each rule with its numbers in named columns, the working, and a key."""

import operator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from core.base.frozen import Array
from core.base.settings import Value
from core.models.abilities import MistakeDriven
from core.models.expression import LONGEST_VECTOR, Expression, Operation, Quantity, written
from core.models.step import Picture, Sentence, Step, Update, equation, key_to, unfolded
from core.training.frame import Frame
from core.views.parameters.pictures import as_ink, patterns

_NO_FEATURES = np.zeros(0, bool)
_ROWS = 4
"""The number of entries that are worked out, of a vector that is too long to show whole."""
_SMALL_DATA = 20_000
"""The number of feature values below which any model's first step is quick enough to preview."""


class WorkedRule(NamedTuple):
    """A rule, and a table of the same rule with its numbers.

    Args:
        rule: The rule in symbols.
        columns: The symbol and the name of each number in a row, which are empty for a constant or a repeat.
        rows: The name of an entry, and its arithmetic. In that, signs and numbers take turns.
        note: Says which entries were left out, if any were.
    """

    rule: str
    columns: tuple[tuple[str, str], ...] = ()
    rows: tuple[tuple[str, list[str]], ...] = ()
    note: str = ""


class StepView(NamedTuple):
    """What the card shows. Rules, equations and symbols are in the notation of `core.models.expression`.

    Args:
        working: The name and the equation of each quantity that the rules rest on.
        key: Each symbol that is not fully explained elsewhere, with its words.
        pictures: Rows of pictures, whose values are pixels.
    """

    sentences: tuple[Sentence, ...]
    rules: tuple[WorkedRule, ...] = ()
    working: tuple[tuple[str, str], ...] = ()
    key: tuple[tuple[str, str], ...] = ()
    pictures: tuple[list[Picture], ...] = ()
    plain_rule: dict[str, Value] | None = None


class _Rule(NamedTuple):
    """A formula that the card shows: a parameter's update, or the definition of a quantity."""

    target: Quantity
    formula: Expression
    result: Any
    is_update: bool

    @property
    def symbols(self) -> str:
        return f"{self.target.symbol} {'←' if self.is_update else '='} {self.formula.symbols()}"


class _Cell(Quantity):
    """One number in a table, which is written between tabs."""

    def numbers(self, digits: int) -> str:
        return f"\t{written(self.value, digits)}\t"


def step_view(frame: Frame, step: Step) -> StepView:
    """The step that led to a frame, with its pictures if the items are drawings."""

    def drawn(picture: Picture) -> Picture:
        draw = patterns if picture.is_fitted else as_ink
        return picture._replace(values=draw(frame.setup, picture.values)[0])

    rows = filter(None, step.pictures()) if frame.setup.dataset.kind == "image" else ()
    pictures = tuple(list(map(drawn, row)) for row in rows)
    return written_out(step, pictures, frame.classifier.extractor.of_meaning)


def opening_view(frame: Frame) -> StepView:
    """What to say before the first step: how the model learns and, if that is quick to find, its rule."""
    model, examples, spec = frame.model, frame.setup.examples, frame.model.spec
    told = f"Nothing has been learnt yet. {spec.title}: {spec.help[0].lower()}{spec.help[1:]}"
    sentences = (told,), ("Press Play to watch it learn.",)
    if model.plan(examples).stride == 1 and examples.x.size > _SMALL_DATA:
        return StepView(sentences)
    first = model.next_mistake(examples) if isinstance(model, MistakeDriven) else 1
    before = model.learn(examples, first - 1) if first > 1 else model
    step = before.describe_step(examples, before.learn(examples, first))
    rules = _rules(step)
    key = key_to(part for rule in rules for part in (rule.target, *rule.formula.parts()))
    return StepView(
        sentences, tuple(WorkedRule(rule.symbols) for rule in rules), (), key, (), step.plain_rule
    )


def written_out(
    step: Step, pictures: tuple[list[Picture], ...] = (), unnamed: Array = _NO_FEATURES
) -> StepView:
    """A step's rules with their numbers, of which fewer are given if pictures stand for them.

    `unnamed` masks the features that would tell a reader nothing, and are not picked as examples.
    """
    rules, chosen = _rules(step), dict[int, Array]()
    tables = [_worked(rule, 1 if pictures else _ROWS, chosen, unnamed) for rule in rules]
    if len(pictures) > 1:
        tables[1:] = [WorkedRule(table.rule) for table in tables[1:]]
    parts = unfolded([*step.reasons, *(rule.formula for rule in rules)])
    working = {
        each.symbol: (each.name, equation(each, _digits(each.definition, each.value), 3))
        for each in parts
        if isinstance(each, Quantity) and each.definition
    }
    named = {*working, *(symbol for table in tables for symbol, _ in table.columns)}
    unexplained = (
        part
        for part in (*(rule.target for rule in rules), *parts)
        if part.meaning or part.symbols() not in named
    )
    key = key_to(unexplained)
    return StepView(step.sentences, tuple(tables), tuple(working.values()), key, pictures, step.plain_rule)


def _rules(step: Step) -> list[_Rule]:
    rules = []
    for each in step.shown or step.updates[:1]:
        if isinstance(each, Update):
            rules.append(_Rule(each.target, each.rule, each.result, is_update=True))
        elif each.definition:
            rules.append(_Rule(each, each.definition, each.value, is_update=False))
    return rules


def _worked(rule: _Rule, most_rows: int, chosen: dict[int, Array], unnamed: Array) -> WorkedRule:
    """The table of a rule. A dot product gets a row for each of its terms, and then their sum.

    `chosen` holds the entries that earlier tables show, by the size of their vectors, for this one to follow.
    """
    target, formula, results = rule.target, rule.formula, rule.result
    outcome = target.symbol, f"new {target.name}" if rule.is_update else target.name
    if is_dot_product := _is_dot_product(formula) and np.ndim(results) == 0:
        formula = formula.operands[0] * formula.operands[1]
        results, outcome = formula.evaluate(), ("", "product")
    shape, results = np.shape(results), np.ravel(results)
    olds = np.ravel(target.value) if rule.is_update else np.zeros(len(results))
    sizes = np.abs(results - olds)
    if len(sizes) and target.entry_name(0) == "bias":
        sizes[0] = 0  # its feature is always 1, which would crowd out the example's own
    if unnamed.any() and shape and shape[-1] - len(unnamed) in (0, 1):  # a bias comes first
        sizes.reshape(shape)[..., -len(unnamed) :][..., unnamed] = -1
    entries, rows, columns = chosen.setdefault(len(sizes), _largest(sizes, most_rows)), [], []
    for entry in entries.tolist():
        own, value = _at(formula, entry, shape), results[entry]
        # A small change needs more digits, or the new value would look like the old.
        digits = next((n for n in (3, 4, 5) if written(olds[entry], n) != written(value, n)), 3)
        cells = f"{own.numbers(max(digits, _digits(own, value)))} =\t{written(value, digits)}".split("\t")
        rows.append((target.entry_name(entry) if shape else "", cells))
        columns = [(part.symbol, part.name) for part in own.parts() if isinstance(part, Quantity)]
    columns = [each if each[1] and each not in columns[:at] else ("", "") for at, each in enumerate(columns)]
    if is_dot_product:
        rows.append((target.name, [*[""] * (2 * len(columns) - 1), "sum", "=", str(written(rule.result, 3))]))
    what = "changes" if rule.is_update else "terms" if is_dot_product else "values"
    note = f"{len(entries)} of {len(results):,} {what} shown" if len(entries) < len(results) else ""
    return WorkedRule(rule.symbols, (*columns, outcome), tuple(rows), note)


def _is_dot_product(formula: Expression) -> bool:
    return isinstance(formula, Operation) and formula.function is operator.matmul


def _largest(sizes: Array, most: int) -> Array:
    """Indices of all the entries of a short vector, or else of the largest."""
    if len(sizes) <= LONGEST_VECTOR:
        return np.arange(len(sizes))
    found = np.argpartition(-sizes, most)[:most]
    return found[np.lexsort((found, -sizes[found]))]


def _at(formula: Expression, entry: int, shape: tuple[int, ...]) -> Expression:
    """The formula for one entry of a vector or matrix of this shape."""
    if isinstance(formula, Operation) and formula.numeric_template and not _is_dot_product(formula):
        return replace(formula, operands=tuple(_at(each, entry, shape) for each in formula.operands))
    value = np.broadcast_to(formula.evaluate(), shape).flat[entry]
    return _Cell(formula.symbols(), value, formula.name if isinstance(formula, Quantity) else "value")


def _digits(formula: Expression, value: Any) -> int:
    """The fewest digits in a formula's numbers from which a calculator gets the value that is shown."""
    if written(value, 3) is None:
        return 3
    with np.errstate(all="ignore"):
        return next((n for n in range(3, 16) if np.allclose(formula.evaluate(n), value, 0.004, 1e-12)), 6)
