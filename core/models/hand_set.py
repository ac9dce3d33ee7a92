"""Parameters that the user types in by hand, and the grid of slots in which a model offers them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import msgspec

from core.base.formatting import number

BIAS = "(bias)"
"""The key of the bias among hand-set weights. No word has brackets, so it cannot clash with a feature."""
_TOLERANCE = 1e-6


class HandSet(msgspec.Struct, frozen=True, omit_defaults=True):
    """The parameters that the user has typed in, by name. Names that the data lacks are ignored."""

    prior: dict[str, float] = {}
    """Each class's prior probability."""
    tables: dict[str, dict[str, dict[str, float]]] = {}
    """Probabilities by feature, value and class, which replace those that Naive Bayes would count."""
    weights: dict[str, dict[str, float]] = {}
    """Starting weights by class, and then by feature or BIAS."""

    def __bool__(self) -> bool:
        return bool(self.prior or self.tables or self.weights)

    @property
    def names(self) -> set[str]:
        """The features that have a parameter set by hand."""
        return {*self.tables, *(name for weights in self.weights.values() for name in weights)}


NOTHING_SET = HandSet()


class Slot(msgspec.Struct, frozen=True, gc=False):
    """One row of the grid: a parameter that has a value for each owner (a class, or a network's unit).

    A text model has one for each word, so the garbage collector is spared from walking them.
    """

    kind: Literal["prior", "categorical", "multinomial", "bernoulli", "gaussian", "weight"]
    feature: str = ""
    value: str = "1"
    label: str = ""
    """A title for the row, in place of the one made from its other fields."""
    owners: frozenset[str] | None = None
    """The owners that have this parameter, or None if all do."""

    def belongs_to(self, owner: str) -> bool:
        return self.owners is None or owner in self.owners

    @property
    def title(self) -> str:
        if self.label:
            return self.label
        if self.kind == "gaussian":
            return f"{self.value} of {self.feature}"
        if self.kind == "weight":
            return "bias" if self.feature == BIAS else self.feature
        outcome = self.feature if self.kind == "multinomial" else f"{self.feature} = {self.value}"
        return "P(class)" if self.kind == "prior" else f"P({outcome} | class)"


Place = tuple[Slot, str]
Entries = Mapping[Place, float]
"""The typed value of each cell of the grid. A blank cell is counted from the data, or is a weight of 0."""


class Slots(NamedTuple):
    """The grid of parameters that a model lets the user type in."""

    rows: Sequence[Slot] = ()
    owners: Sequence[str] = ()
    """The column headings, which are usually the classes."""
    entries: Entries = {}
    """The values that have been typed so far."""
    note: str = ""

    def distributions(self) -> Iterator[tuple[str, list[Place]]]:
        """Yield the name and the cells of each set of entries that must sum to 1."""
        tables: dict[str, list[Slot]] = {}
        for slot in self.rows:
            if slot.kind == "prior":
                yield "The prior", [(slot, owner) for owner in self.owners]
            elif slot.kind in ("categorical", "multinomial"):
                tables.setdefault(slot.feature if slot.kind == "categorical" else "word", []).append(slot)
        for feature, rows in tables.items():
            for owner in self.owners:
                yield f"P({feature} | {owner})", [(slot, owner) for slot in rows]

    def faults(self, typed: Entries) -> Iterator[tuple[str, list[Place]]]:
        """Yield a message, and the cells concerned, for each distribution that is incomplete or not 1."""
        for name, places in self.distributions():
            values = [typed[place] for place in places if place in typed]
            if values and len(values) < len(places):
                filled = f"{len(values):,} of its {len(places):,} entries"
                yield f"{name} has {filled}, but needs all or none.", places
            elif values and abs(math.fsum(values) - 1) > _TOLERANCE:
                yield f"{name} must sum to 1, but sums to {number(math.fsum(values), 7)}.", places


def slots_of(hand_set: HandSet, rows: Sequence[Slot], owners: Sequence[str], note: str) -> Slots:
    """Build the grid with these rows and owners, filled in with the values in `hand_set`."""

    def look_up(slot: Slot, owner: str) -> float | None:
        if slot.kind == "weight":
            return hand_set.weights.get(owner, {}).get(slot.feature)
        if slot.kind == "prior":
            return hand_set.prior.get(owner)
        return hand_set.tables.get(slot.feature, {}).get(slot.value, {}).get(owner)

    places = ((slot, owner) for owner in owners for slot in rows if slot.belongs_to(owner))
    found = (((slot, owner), look_up(slot, owner)) for slot, owner in places) if hand_set else ()
    return Slots(rows, owners, {place: value for place, value in found if value is not None}, note)


def from_entries(typed: Entries) -> HandSet:
    hand_set = HandSet({}, {}, {})
    for (slot, owner), value in typed.items():
        if slot.kind == "weight":
            hand_set.weights.setdefault(owner, {})[slot.feature] = value
        elif slot.kind == "prior":
            hand_set.prior[owner] = value
        else:
            hand_set.tables.setdefault(slot.feature, {}).setdefault(slot.value, {})[owner] = value
    return hand_set


def without_broken_tables(sheet: Slots, hand_set: HandSet) -> tuple[HandSet, str]:
    """Drop any typed table that no longer fits the data. Returns the rest, and a warning if any went."""
    if not (faults := list(sheet.faults(sheet.entries))):
        return hand_set, ""
    broken = {place for _, places in faults for place in places}
    return from_entries({place: value for place, value in sheet.entries.items() if place not in broken}), (
        "What was set by hand no longer fits in full, so some of it is counted from the data instead. "
        f"{faults[0][0]} Mend it under Model ▸ Set by hand."
    )
