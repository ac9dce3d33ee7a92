"""Typing parameters in by hand: reading the numbers, checking that they hold together, and renaming."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, TypeVar

import numpy as np

from core.base.errors import InputError
from core.base.formatting import number
from core.base.frozen import replace
from core.base.limits import LARGEST_NUMBER
from core.base.worksheet import as_typed
from core.data.dataset import Dataset, sorted_classes
from core.data.numbers import parse_number
from core.features.group import FeatureType
from core.models import abilities
from core.models.hand_set import Entries, HandSet, Slots, from_entries
from core.training.preparation import Setup
from core.training.recipe import Recipe

T = TypeVar("T")


def slots(setup: Setup, hand_set: HandSet, new_words: Sequence[str] = ()) -> Slots:
    """The grid of parameters that can be set by hand, with extra rows for `new_words`."""
    schema = setup.extractor.schema
    words = [word for word in new_words if word not in schema.names]
    word_type = FeatureType.BINARY if setup.recipe.features[0] == "presence" else FeatureType.COUNT
    types = np.append(schema.types, np.full(len(words), word_type, np.int8))
    examples = replace(setup.examples, schema=replace(schema, names=(*schema.names, *words), types=types))
    return abilities.slots(setup.model_class, examples, setup.settings, hand_set)


def parse(typed: str) -> float:
    """Parse a typed number such as 0.4, 0,4, 2/5 or 40%, or raise InputError."""
    parts = [parse_number(part, "," if "," in part else ".") for part in typed.split("/")]
    above, below = (*parts, 1.0)[:2]
    if len(parts) > 2 or above is None or not below:
        raise InputError(f"“{typed}” is not a number. Type a decimal, a fraction or a percentage.")
    if not math.isfinite(below) or abs(above / below) > LARGEST_NUMBER:
        raise InputError(f"“{typed}” is not a usable number: the limit is {LARGEST_NUMBER:g} in size.")
    # A percentage has been divided by 100, which may leave a stray last digit.
    return float(as_typed(float(f"{above:.15g}")) / as_typed(below))


def written(value: float) -> str:
    """Format a number as a user would type it: a short decimal, or else a simple fraction."""
    short = number(value, 9).replace(",", "")
    exact = as_typed(value)
    return short if parse(short) == value or exact.denominator > 10**6 else str(exact)


def checked(typed: Entries, sheet: Slots, earlier: HandSet) -> HandSet:
    """Validate typed parameters, filling a distribution's one blank so that it sums to 1.

    The `earlier` entries for the other kind of model, weights or probabilities, are kept.
    """
    complete = dict(typed)
    for name, places in sheet.distributions():
        blanks = [place for place in places if place not in typed]
        rest = 1 - sum((as_typed(typed[place]) for place in places if place in typed), Fraction(0))
        if len(blanks) == 1 < len(places):
            if rest < 0:
                raise InputError(f"{name} must sum to 1, but is already {number(float(1 - rest), 7)}.")
            complete[blanks[0]] = float(rest)
    for (slot, label), value in complete.items():
        place = f"{slot.title} for “{label}” is {number(value, 7)}"
        if slot.kind not in ("weight", "gaussian") and not 0 <= value <= 1:
            raise InputError(f"{place}, but a probability lies between 0 and 1.")
        if slot.kind == "gaussian" and slot.value == "variance" and value <= 0:
            raise InputError(f"The {place}, but must be above 0.")
    for fault, _ in sheet.faults(complete):
        raise InputError(fault)
    hand_set = from_entries(complete)
    if any(slot.kind != "weight" for slot in sheet.rows):
        return replace(hand_set, weights=earlier.weights)
    return replace(earlier, weights=hand_set.weights)


def renamed(recipe: Recipe, old: str, new: str, what: Literal["class", "column"]) -> Recipe:
    """Rename a class or a column throughout a recipe's hand-set parameters, columns and costs."""

    def keys(named: dict[str, T], meant: str) -> dict[str, T]:
        return {new if name == old and meant == what else name: value for name, value in named.items()}

    moved = {old: new} if what == "class" else {}
    costs = ((moved.get(true, true), moved.get(said, said), cost) for true, said, cost in recipe.costs)
    hand_set = recipe.hand_set
    tables = {
        f: {value: keys(own, "class") for value, own in table.items()} for f, table in hand_set.tables.items()
    }
    weights = {label: keys(own, "column") for label, own in hand_set.weights.items()}
    return replace(
        recipe,
        hand_set=HandSet(keys(hand_set.prior, "class"), keys(tables, "column"), keys(weights, "class")),
        columns=tuple(keys(dict.fromkeys(recipe.columns), "column")),
        costs=tuple(cost for cost in costs if cost[0] != cost[1]),
        positive=new if (what, old) == ("class", recipe.positive) else recipe.positive,
    )


def with_class_renamed(recipe: Recipe, before: Dataset, old: str, new: str) -> Recipe:
    """Rename a class in a recipe, mirroring the threshold if the other class becomes the positive one."""
    changed, names = renamed(recipe, old, new, "class"), [new if c == old else c for c in before.classes]
    after = sorted_classes(names)
    turned = after[changed.positive_class(after)] != names[recipe.positive_class(before.classes)]
    return changed.mirrored() if turned and len(names) == len(after) == 2 else changed
