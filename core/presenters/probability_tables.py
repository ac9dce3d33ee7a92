"""A generative model's tables of probabilities, each entry with the counts behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import msgspec
import numpy as np

from core.base.formatting import number, probability
from core.base.frozen import Array
from core.base.worksheet import Section, as_typed
from core.features.group import Schema
from core.models.bayes.discrete import Bernoulli, Categorical
from core.models.bayes.likelihoods import Likelihood
from core.models.scores import log
from core.presenters.displays import CLASS_NODE


@dataclass(frozen=True)
class Estimate:
    """One probability: (count + k) / (total + k · outcomes), unless it was set by hand."""

    name: str
    value: float
    count: float
    total: float
    outcomes: int
    k: float
    by_hand: bool

    @property
    def exact(self) -> Fraction:
        if self.by_hand:
            return as_typed(self.value)
        count, total, k = map(as_typed, (self.count, self.total, self.k))
        whole = total + k * self.outcomes
        return (count + k) / whole if whole else Fraction(1, self.outcomes)

    @property
    def most_likely(self) -> float:
        """The maximum-likelihood estimate count / total, or NaN if nothing was counted."""
        return self.count / self.total if self.total else np.nan

    @property
    def fraction(self) -> str:
        """The estimate's formula with its numbers put in, followed by the reduced fraction."""
        if self.by_hand:
            return "set by hand"
        count, total, k = (number(value, 6) for value in (self.count, self.total, self.k))
        written = f"({count} + {k}) / ({total} + {k} × {self.outcomes:,})" if self.k else f"{count}/{total}"
        if not self.total and not self.k:
            return f"{written}, taken as {self.exact}"
        reducible = self.exact.denominator < 10**8 and str(self.exact) != written
        return f"{written} = {self.exact}" if reducible else written

    @property
    def likelihood_formula(self) -> str:
        heads, tails = number(self.count, 6), number(self.total - self.count, 6)
        return f"L(θ) = θ^{{{heads}}} (1 − θ)^{{{tails}}}"

    def likelihood(self, theta: Array) -> Array:
        """The binomial likelihood L(θ) divided by its maximum, since L itself would underflow."""
        heads, tails = self.count, max(self.total - self.count, 0)

        def logs(at: Array) -> Array:
            return np.asarray((heads * log(at) if heads else 0 * at) + (tails * log(1 - at) if tails else 0))

        return np.asarray(np.exp(logs(theta) - logs(np.nan_to_num(np.array(self.most_likely)))))

    def span(self) -> tuple[float, float]:
        """The range of θ to plot, which covers the likelihood's peak and the smoothed estimate."""
        if self.total <= 30:
            return 0.0, 1.0
        peak = self.most_likely
        reach = 4 * np.sqrt(peak * (1 - peak) / self.total) + 4 / self.total
        return max(min(peak - reach, self.value * 0.9), 0), min(max(peak + reach, self.value * 1.1), 1)


class Event(msgspec.Struct, frozen=True, gc=False):
    """The outcome whose probability one row of the tables gives, such as a feature having a value.

    A text model has one for each word, so the garbage collector is spared from walking them.
    """

    feature: int
    name: str
    value: str = ""
    condition: str = ""
    """In a Bayesian network, the value of the parent feature that the row assumes."""

    def written(self, label: str) -> str:
        if self.feature == CLASS_NODE:
            return f"P({label})"
        outcome = f"{self.name} = {self.value}" if self.value else self.name
        return f"P({outcome} | {label}{', ' + self.condition if self.condition else ''})"


@dataclass(frozen=True, eq=False)
class Tables:
    """All of a model's probability tables stacked into one, the prior first. Arrays are events × classes."""

    classes: tuple[str, ...]
    note: str
    events: list[Event]
    probabilities: Array
    counts: Array
    totals: Array
    outcomes: Array
    k: Array
    by_hand: Array

    def of_feature(self, feature: int, title: str) -> Section:
        rows = [
            (
                " | ".join(filter(None, (event.value or event.name, event.condition))),
                *map(probability, by_class),
            )
            for event, by_class in zip(self.events, self.probabilities, strict=True)
            if event.feature == feature
        ]
        return Section(title, ("value", *self.classes), rows)

    def estimate(self, row: int, label: int) -> Estimate:
        arrays = (self.probabilities, self.counts, self.totals, self.outcomes, self.k, self.by_hand)
        name = self.events[row].written(self.classes[label])
        return Estimate(name, *(array[row, label].item() for array in arrays))


class Block(NamedTuple):
    """Some rows of `Tables`. `probabilities` is classes × events, and the other numbers broadcast to it."""

    events: list[Event]
    probabilities: Array
    counts: Array
    totals: Array | float
    outcomes: Array | int
    k: float
    by_hand: Array | bool = False


def stacked(blocks: Sequence[Block], classes: tuple[str, ...], note: str) -> Tables:
    arrays = (
        np.vstack([np.broadcast_to(getattr(block, field), block.probabilities.shape).T for block in blocks])
        for field in Block._fields[1:]
    )
    return Tables(classes, note, [event for block in blocks for event in block.events], *arrays)


def likelihood_block(likelihood: Likelihood, schema: Schema) -> Block:
    counts, features = likelihood.counts[0], likelihood.features.tolist()
    by_hand = False if likelihood.hand_set is None else ~np.isnan(likelihood.hand_set)
    outcomes: Array | int
    if isinstance(likelihood, Categorical):
        events = [Event(j, schema.names[j], level) for j in features for level in schema.levels[j]]
        totals, outcomes = likelihood.denominators()
    elif isinstance(likelihood, Bernoulli):
        events = [Event(j, schema.names[j], "1") for j in features]
        totals, outcomes = likelihood.counts[1], 2
    else:
        events = [Event(j, schema.names[j]) for j in features]
        totals, outcomes = counts.sum(axis=1, keepdims=True), len(features)
    return Block(events, likelihood.table, counts, totals, outcomes, likelihood.k, by_hand)


def linked_block(
    counts: Array, table: Array, feature: int, parent: int | None, schema: Schema, k: float
) -> Block:
    """The rows for one feature of a Bayesian network: one per value, for each value of its parent."""
    if parent is None:
        conditions, counts, table = [""], counts.sum(axis=1, keepdims=True), table[:, -1:]
    else:
        conditions = [f"{schema.names[parent]} = {level}" for level in schema.levels[parent]]
        counts, table = counts[:, :-1], table[:, :-1]
    levels, name = schema.levels[feature], schema.names[feature]
    events = [Event(feature, name, level, condition) for condition in conditions for level in levels]
    totals = np.broadcast_to(counts.sum(axis=2, keepdims=True), counts.shape)
    table, counts, totals = (array.reshape(len(array), len(events)) for array in (table, counts, totals))
    return Block(events, table, counts, totals, len(levels), k)
