"""Lays out an explanation as a table of terms that add up, for one class against another."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.base.formatting import addend, counted, number, percent, signed
from core.base.frozen import Array
from core.models.explanation import Explanation
from core.models.scores import ScoreKind, difference
from core.models.terms import TermValue

BASE = -1
"""The term index that stands for the bias or the prior."""


@dataclass(frozen=True, eq=False)
class Breakdown:
    explanation: Explanation
    favoured: int
    other: int
    noun: str = "feature"

    @classmethod
    def of(cls, explanation: Explanation, noun: str = "feature") -> "Breakdown":
        """Tabulate the positive class against the negative or, of more, the verdict against the runner-up."""
        if len(explanation.classes) == 2:
            return cls(explanation, explanation.positive, 1 - explanation.positive, noun)
        return cls(explanation, explanation.label, explanation.runner_up, noun)

    @property
    def names(self) -> tuple[str, str]:
        return self.explanation.classes[self.favoured], self.explanation.classes[self.other]

    @cached_property
    def adds(self) -> Array:
        """What each term adds for the favoured class against the other, with the base's amount last."""
        base = self.explanation.terms.base
        return np.append(
            self.explanation.margins(self.favoured, self.other),
            difference(base[self.favoured], base[self.other]),
        )

    @property
    def total(self) -> float:
        return float(difference(self.explanation.scores[self.favoured], self.explanation.scores[self.other]))

    @property
    def ordered(self) -> bool:
        """Whether the terms have an order of their own, as a tree's path or a list of neighbours does."""
        return not self.explanation.terms.style.per_feature

    @property
    def base(self) -> list[int]:
        """A list of just BASE if the model has a bias or a prior, and otherwise an empty one."""
        return [BASE] if self.explanation.terms.base_name else []

    def ranked(self) -> list[int]:
        """The terms' indices, strongest first, or in their own order if they have one."""
        sizes = np.abs(self.adds[:-1])
        return list(range(len(sizes))) if self.ordered else np.argsort(-sizes, kind="stable").tolist()

    def headers(self) -> list[str]:
        terms = self.explanation.terms
        own = terms.style.headers(self.noun, self.names)
        if own[1] == "count" and any(isinstance(value, float) and value % 1 for value in terms.values):
            own[1] = "value"
        return [*own, *([] if terms.example_labels is None else ["class"]), "contribution"]

    def cells(self, term: int) -> list[str]:
        terms, style = self.explanation.terms, self.explanation.terms.style
        name, value = (
            (terms.base_name, style.base_value) if term == BASE else (terms.names[term], terms.values[term])
        )
        factors = (
            terms.base_factors if term == BASE else None if terms.factors is None else terms.factors[term]
        )
        shown = [] if factors is None else style.factor_cells(factors[self.favoured], factors[self.other])
        if terms.example_labels is not None:
            is_example = 0 <= term < len(terms.example_labels)
            shown.append(self.explanation.classes[terms.example_labels[term]] if is_example else "")
        return [name, self._value(term, value), *shown, addend(self.adds[term])]

    def rows(self, most: int) -> list[list[str]]:
        """The table's rows as text: the base, the `most` strongest terms, the rest as one, and the total."""
        ranked = self.ranked()
        rows = [self.cells(term) for term in (*self.base, *ranked[:most])]
        if len(ranked) > most:
            rows.append([counted(len(ranked) - most, "other term"), *self.rest_cells(ranked[:most])])
        return [*rows, self.total_cells()]

    def rest_cells(self, shown: list[int]) -> list[str]:
        """The cells, after its name, of the row that sums all the other terms."""
        factors = self.explanation.terms.factors
        summed = None if factors is None else np.delete(factors, shown, axis=0).sum(axis=0)
        return [*self._summed_cells(summed), addend(self.rest(shown))]

    def total_cells(self) -> list[str]:
        return [self.total_name, *self._summed_cells(self.explanation.probabilities), addend(self.total)]

    def _summed_cells(self, factors: Array | None) -> list[str]:
        style = self.explanation.terms.style
        if factors is None or not style.factors_add_up:
            return [""] * (len(self.headers()) - 2)
        return ["", *style.factor_cells(factors[self.favoured], factors[self.other])]

    def _value(self, term: int, value: TermValue) -> str:
        """Format a term's value, as "original → scaled" if the model reads it standardised."""
        cells = self.explanation.terms.cells
        cell = cells[term] if cells and term != BASE else None
        if isinstance(cell, float) and isinstance(value, float) and cell != value:
            return f"{number(cell, 6)} → {_written(value)}"
        return _written(value)

    def rest(self, shown: list[int]) -> float:
        """The summed contribution of all the terms that are not `shown`."""
        with np.errstate(invalid="ignore"):  # two classes may each be ruled out
            return float(np.delete(self.adds[:-1], shown).sum())

    @property
    def total_name(self) -> str:
        explanation = self.explanation
        if explanation.kind is ScoreKind.LOG_JOINT:
            return "log-odds"
        has_one_score = len(explanation.classes) == 2 and explanation.kind is not ScoreKind.SHARE
        if has_one_score and self.favoured == explanation.positive:
            return explanation.terms.style.two_class_total
        return f"total for {self.names[0]}"

    @property
    def conclusion(self) -> str:
        """The line that turns a two-class total into a probability, such as "P(spam) = σ(1.20) = 76.9%"."""
        probabilities, in_odds = self.explanation.probabilities, self.explanation.kind.logarithmic
        if probabilities is None or not in_odds or len(probabilities) != 2 or not np.isfinite(self.total):
            return ""
        chance = percent(probabilities[self.favoured])
        equals = "" if chance[0] in "<>" else "= "
        return f"P({self.names[0]}) = σ({signed(self.total).lstrip('+')}) {equals}{chance}"


def _written(value: TermValue) -> str:
    return (
        value or ""
        if value is None or isinstance(value, str)
        else number(value, 4 if abs(value) >= 10 else 3)
    )
