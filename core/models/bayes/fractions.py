"""A small generative model's factors as exact fractions."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from core.base.frozen import Array
from core.features.group import Schema
from core.models.bayes.tables import Tables
from core.models.terms import Terms

_MOST_FACTORS = 60
_MOST_DIGITS = 60


def exact_factors(
    made: Callable[[], Sequence[Tables]],
    kinds: dict[int, str],
    parents: dict[int, int],
    schema: Schema,
    item: Array,
    terms: Terms,
) -> list[list[Fraction]] | None:
    """The prior and then each term, by class, or None if they are too many or not rational.

    `kinds` names each feature's likelihood under Naive Bayes, and `made` gives the tables to look in.
    """
    named = set(terms.features.tolist())
    absent = [j for j, kind in kinds.items() if -1 in named and j not in named and kind != "multinomial"]
    groups = [absent if j < 0 else [j] for j in terms.features.tolist()]
    powers = {j: item[j] if kinds.get(j) == "multinomial" else 1 for group in groups for j in group}
    irrational = any(kinds.get(j) == "gaussian" or power % 1 for j, power in powers.items())
    if irrational or sum(powers.values()) > _MOST_FACTORS:
        return None

    tables = made()
    labels = range(len(tables[0].classes))
    places = {(e.feature, e.value, e.condition): (own, i) for own in tables for i, e in enumerate(own.events)}

    def value(j: int) -> str:
        if j in schema.levels:
            return schema.levels[j][int(item[j])]
        return "1" if kinds[j] == "bernoulli" else ""

    def factor(j: int, label: int) -> Fraction:
        linked = j in parents and not np.isnan(item[parents[j]])
        own, row = places[j, value(j), f"{schema.names[parents[j]]} = {value(parents[j])}" if linked else ""]
        p = own.estimate(row, label).exact
        return 1 - p if kinds.get(j) == "bernoulli" and not item[j] > 0 else p ** int(powers[j])

    factors = [[tables[0].estimate(0, label).exact for label in labels]]
    factors += [[math.prod((factor(j, y) for j in own), start=Fraction(1)) for y in labels] for own in groups]
    digits = max(sum(math.log10(row[label].denominator) for row in factors) for label in labels)
    return factors if digits <= _MOST_DIGITS else None
