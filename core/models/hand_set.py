"""Parameters typed in by hand, and the sheet of slots into which a model lets them be typed."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import msgspec

from core.base.formatting import number

BIAS = "(bias)"
"""A name in brackets is a model's own, since no word can have one."""
_TOLERANCE = 1e-6


class HandSet(msgspec.Struct, frozen=True, omit_defaults=True):
    """Parameters set by hand. Names that the data lacks are passed over."""

    prior: dict[str, float] = {}
    """It is keyed by class."""
    tables: dict[str, dict[str, dict[str, float]]] = {}
    """They are keyed by feature, value and class, and stand in for what Naive Bayes would count."""
    weights: dict[str, dict[str, float]] = {}
    """They are keyed by class and then by feature or BIAS. Training starts from them."""

    def __bool__(self) -> bool:
        return bool(self.prior or self.tables or self.weights)

    @property
    def names(self) -> set[str]:
        """The features that have a parameter set by hand."""
        return {*self.tables, *(name for weights in self.weights.values() for name in weights)}


class Slot(NamedTuple):
    """A row of parameters, with one for each owner."""

    kind: Literal["prior", "categorical", "multinomial", "bernoulli", "gaussian", "weight"]
    feature: str = ""
    value: str = "1"
    label: str = ""
    """It stands in for the usual title."""
    owners: frozenset[str] | None = None
    """If only some owners have this parameter, these are they."""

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
"""What is left out is counted from the data, or is a weight of 0."""


class Slots(NamedTuple):
    """What a model lets the user type."""

    rows: Sequence[Slot] = ()
    owners: Sequence[str] = ()
    """They head the columns, and are usually the classes."""
    entries: Entries = {}
    """This is what has been set so far."""
    note: str = ""

    def distributions(self) -> Iterator[tuple[str, list[Place]]]:
        """Each set of entries that must sum to 1, with its name."""
        tables: dict[str, list[Slot]] = {}
        for slot in self.rows:
            if slot.kind == "prior":
                yield "The prior", [(slot, owner) for owner in self.owners]
            elif slot.kind in ("categorical", "multinomial"):
                tables.setdefault(slot.feature if slot.kind == "categorical" else "word", []).append(slot)
        for feature, own in tables.items():
            for owner in self.owners:
                yield f"P({feature} | {owner})", [(slot, owner) for slot in own]

    def faults(self, typed: Entries) -> Iterator[tuple[str, list[Place]]]:
        """Each distribution that is incomplete or does not sum to 1: what is wrong, and its entries."""
        for name, places in self.distributions():
            values = [typed[place] for place in places if place in typed]
            if values and len(values) < len(places):
                filled = f"{len(values):,} of its {len(places):,} entries"
                yield f"{name} has {filled}, but needs all or none.", places
            elif values and abs(math.fsum(values) - 1) > _TOLERANCE:
                yield f"{name} must sum to 1, but sums to {number(math.fsum(values), 7)}.", places


def slots_of(hand_set: HandSet, rows: Sequence[Slot], owners: Sequence[str], note: str) -> Slots:
    """The sheet with these rows and owners, filled in with what is set."""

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
