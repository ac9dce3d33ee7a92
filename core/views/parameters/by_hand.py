"""Parameters typed in by hand: which can be set, and whether what was typed holds together."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, TypeVar

from core.base.errors import InputError
from core.base.formatting import number
from core.base.frozen import replace
from core.base.limits import LARGEST_NUMBER
from core.features.group import FeatureType
from core.models import MODELS
from core.models.bayes.naive_bayes import NaiveBayes
from core.models.linear.bandit import Bandit
from core.models.linear.weights import Linear
from core.models.model import BIAS, HandSet
from core.readers.numbers import parse_number
from core.training.preparation import Setup
from core.training.recipe import Recipe
from core.views.parameters.tables import as_typed

T = TypeVar("T")
_TOLERANCE = 1e-6


class Slot(NamedTuple):
    """A row of parameters, with one for each class."""

    kind: Literal["prior", "categorical", "multinomial", "bernoulli", "gaussian", "weight"]
    feature: str = ""
    value: str = "1"

    @property
    def title(self) -> str:
        if self.kind == "gaussian":
            return f"{self.value} of {self.feature}"
        if self.kind == "weight":
            return "bias" if self.feature == BIAS else self.feature
        outcome = self.feature if self.kind == "multinomial" else f"{self.feature} = {self.value}"
        return "P(class)" if self.kind == "prior" else f"P({outcome} | class)"


Entries = Mapping[tuple[Slot, str], float]
"""By slot and class. What is left out is counted from the data, or is a weight of 0."""


def settable(model: str) -> bool:
    return issubclass(MODELS[model], Linear | NaiveBayes)


def owners(setup: Setup) -> tuple[str, ...]:
    """The classes that have parameters: two classes share one weight vector, the second's."""
    model, classes = MODELS[setup.recipe.model], setup.dataset.classes
    shared = len(classes) == 2 and issubclass(model, Linear) and model is not Bandit
    return classes[1:] if shared else classes


def slots(setup: Setup, new_words: Sequence[str] = ()) -> list[Slot]:
    schema = setup.extractor.schema
    words = [word for word in new_words if word not in schema.names]
    if issubclass(MODELS[setup.recipe.model], Linear):
        names = ([BIAS] if setup.settings["bias"] else []) + [*schema.names, *words]
        return [Slot("weight", name) for name in names]
    word_type = FeatureType.BINARY if setup.recipe.features[0] == "presence" else FeatureType.COUNT
    types = [*schema.types.tolist(), *[word_type] * len(words)]
    found = [Slot("prior")]
    for j, (name, own) in enumerate(zip([*schema.names, *words], types, strict=True)):
        kind = setup.settings["likelihood"]
        if j in schema.levels or kind == "categorical":
            found += [Slot("categorical", name, v) for v in schema.levels.get(j, ("absent", "present"))]
        elif kind == "gaussian" or (kind == "auto" and own == FeatureType.REAL):
            found += [Slot("gaussian", name, "mean"), Slot("gaussian", name, "variance")]
        elif kind == "bernoulli" or (kind == "auto" and own == FeatureType.BINARY):
            found.append(Slot("bernoulli", name))
        else:
            found.append(Slot("multinomial", name))
    return found


def entries(hand_set: HandSet, rows: Sequence[Slot], classes: Sequence[str]) -> dict[tuple[Slot, str], float]:
    def look_up(slot: Slot, label: str) -> float | None:
        if slot.kind == "weight":
            return hand_set.weights.get(label, {}).get(slot.feature)
        own = (
            hand_set.prior
            if slot.kind == "prior"
            else hand_set.tables.get(slot.feature, {}).get(slot.value, {})
        )
        return own.get(label)

    found = (((slot, label), look_up(slot, label)) for slot in rows for label in classes)
    return {place: value for place, value in found if value is not None}


def parse(typed: str) -> float:
    """From 0.4, 0,4, 2/5 or 40%."""
    parts = [parse_number(part, "," if "," in part else ".") for part in typed.split("/")]
    above, below = (*parts, 1.0)[:2]
    if len(parts) > 2 or above is None or not below:
        raise InputError(f"“{typed}” is not a number. Type a decimal, a fraction or a percentage.")
    if not math.isfinite(below) or abs(above / below) > LARGEST_NUMBER:
        raise InputError(f"“{typed}” is not a usable number: the limit is {LARGEST_NUMBER:g} in size.")
    # A percentage has been divided by 100, which may leave a stray last digit.
    return float(as_typed(float(f"{above:.15g}")) / as_typed(below))


def written(value: float) -> str:
    """As it would be typed."""
    short = number(value, 9).replace(",", "")
    exact = as_typed(value)
    return short if parse(short) == value or exact.denominator > 10**6 else str(exact)


def checked(typed: Entries, rows: Sequence[Slot], classes: Sequence[str], earlier: HandSet) -> HandSet:
    """A distribution with one blank gets the remainder there. The other kind of model's entries are kept."""
    complete = dict(typed)
    for name, places in _distributions(rows, classes):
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
    for fault, _ in _faults(complete, rows, classes):
        raise InputError(fault)
    hand_set = _hand_set(complete)
    if rows and rows[0].kind == "prior":
        return replace(hand_set, weights=earlier.weights)
    return replace(earlier, weights=hand_set.weights)


def fitting(setup: Setup) -> tuple[HandSet, str]:
    """The recipe's values, less any table that new classes, values or words have broken; and a warning."""
    rows, classes = slots(setup), owners(setup)
    typed = entries(setup.recipe.hand_set, rows, classes)
    if not (faults := list(_faults(typed, rows, classes))):
        return setup.recipe.hand_set, ""
    broken = {place for _, places in faults for place in places}
    return _hand_set({place: value for place, value in typed.items() if place not in broken}), (
        "What was set by hand no longer fits in full, so some of it is counted from the data instead. "
        f"{faults[0][0]} Mend it under Model ▸ Set by hand."
    )


def _hand_set(typed: Entries) -> HandSet:
    hand_set = HandSet({}, {}, {})
    for (slot, label), value in typed.items():
        if slot.kind == "weight":
            hand_set.weights.setdefault(label, {})[slot.feature] = value
        elif slot.kind == "prior":
            hand_set.prior[label] = value
        else:
            hand_set.tables.setdefault(slot.feature, {}).setdefault(slot.value, {})[label] = value
    return hand_set


def _faults(
    typed: Entries, rows: Sequence[Slot], classes: Sequence[str]
) -> Iterator[tuple[str, list[tuple[Slot, str]]]]:
    """Each distribution that is incomplete or does not sum to 1: what is wrong, and its entries."""
    for name, places in _distributions(rows, classes):
        values = [typed[place] for place in places if place in typed]
        if values and len(values) < len(places):
            yield f"{name} has {len(values):,} of its {len(places):,} entries, but needs all or none.", places
        elif values and abs(math.fsum(values) - 1) > _TOLERANCE:
            yield f"{name} must sum to 1, but sums to {number(math.fsum(values), 7)}.", places


def _distributions(
    rows: Sequence[Slot], classes: Sequence[str]
) -> Iterator[tuple[str, list[tuple[Slot, str]]]]:
    """Each set of entries that must sum to 1, with its name."""
    tables: dict[str, list[Slot]] = {}
    for slot in rows:
        if slot.kind == "prior":
            yield "The prior", [(slot, label) for label in classes]
        elif slot.kind in ("categorical", "multinomial"):
            tables.setdefault(slot.feature if slot.kind == "categorical" else "word", []).append(slot)
    for feature, own in tables.items():
        for label in classes:
            yield f"P({feature} | {label})", [(slot, label) for slot in own]


def renamed(recipe: Recipe, old: str, new: str, what: Literal["class", "column"]) -> Recipe:
    """So that what was set by hand follows a class or a column to its new name."""

    def keys(named: dict[str, T], meant: str) -> dict[str, T]:
        return {new if name == old and meant == what else name: value for name, value in named.items()}

    hand_set = recipe.hand_set
    tables = {
        f: {value: keys(own, "class") for value, own in table.items()} for f, table in hand_set.tables.items()
    }
    weights = {label: keys(own, "column") for label, own in hand_set.weights.items()}
    return replace(
        recipe,
        hand_set=HandSet(keys(hand_set.prior, "class"), keys(tables, "column"), keys(weights, "class")),
        columns=tuple(keys(dict.fromkeys(recipe.columns), "column")),
    )
