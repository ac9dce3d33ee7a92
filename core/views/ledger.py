"""An explanation as the rows of a table that adds up: one class against another."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.base.formatting import number, percent, probability, signed
from core.base.frozen import Array
from core.training.explanation import Explanation, difference

BASE = -1
"""In place of a term's position: the bias or the prior."""


@dataclass(frozen=True, eq=False)
class Ledger:
    explanation: Explanation
    favoured: int
    other: int
    noun: str = "feature"

    @classmethod
    def of(cls, explanation: Explanation, noun: str = "feature") -> "Ledger":
        """Two classes always stand second against first, so that signs do not flip with the verdict."""
        if len(explanation.classes) == 2:
            return cls(explanation, 1, 0, noun)
        return cls(explanation, explanation.label, explanation.runner_up, noun)

    @property
    def names(self) -> tuple[str, str]:
        return self.explanation.classes[self.favoured], self.explanation.classes[self.other]

    @cached_property
    def adds(self) -> Array:
        """By term, and then the base, so that BASE indexes it."""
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
        """The terms are a path or a ranking, and their order means something."""
        return self.explanation.terms.factor in ("share", "vote")

    @property
    def base(self) -> list[int]:
        """The row of the bias or the prior, if there is one."""
        return [BASE] if self.explanation.terms.base_name else []

    def ranked(self) -> list[int]:
        """The terms, strongest first."""
        sizes = np.abs(self.adds[:-1])
        return list(range(len(sizes))) if self.ordered else np.argsort(-sizes, kind="stable").tolist()

    def headers(self) -> list[str]:
        a, b = self.names
        symbol, value = ("w", "count") if self.noun == "word" else ("f", "value")
        return {
            "weight": [self.noun, "value", "weight"],
            "probability": [self.noun, value, f"P({symbol} | {a})", f"P({symbol} | {b})"],
            "share": ["test", "value", a, b],
            "vote": ["neighbour", "distance", "class"],
        }[self.explanation.terms.factor] + ["adds"]

    def cells(self, term: int) -> list[str]:
        terms = self.explanation.terms
        name, value = (terms.base_name, None) if term == BASE else (terms.names[term], terms.values[term])
        factors = terms.base_factors if term == BASE else terms.factors[term]
        pair = factors[[self.favoured, self.other]].tolist()
        if terms.factor == "weight":
            value, shown = 1 if term == BASE else value, [self.signed(pair[0] - pair[1])]
        elif terms.factor == "vote":
            shown = ["" if term == BASE else self.explanation.classes[int(factors.argmax())]]
        else:
            write = percent if terms.factor == "share" else probability
            shown = ["" if np.isnan(factor) else write(factor) for factor in pair]
        if value is not None and not isinstance(value, str):
            value = number(value, 4 if abs(value) >= 10 else 3)
        return [name, value or "", *shown, self.signed(self.adds[term])]

    def rest(self, shown: list[int]) -> float:
        """What all the other terms add."""
        with np.errstate(invalid="ignore"):  # two classes may each be ruled out
            return float(np.delete(self.adds[:-1], shown).sum())

    @staticmethod
    def signed(value: float) -> str:
        return signed(value) if not 0 < abs(value) < 0.005 else ("+" if value > 0 else "") + number(value, 1)

    @property
    def total_name(self) -> str:
        a, b = self.names
        if self.explanation.terms.factor == "probability":
            return "log-odds"
        if self.explanation.terms.factor == "weight" and len(self.explanation.classes) == 2:
            return "z = w · f(x)" if self.favoured else "−z"
        return f"{'share' if self.ordered else 'score'} of {a} − {b}"

    @property
    def conclusion(self) -> str:
        """From the total to a probability, where that takes one step."""
        probabilities = self.explanation.probabilities
        if probabilities is None or self.ordered or len(probabilities) != 2 or not np.isfinite(self.total):
            return ""
        chance = percent(probabilities[self.favoured])
        equals = "" if chance[0] in "<>" else "= "
        return f"P({self.names[0]}) = σ({signed(self.total).lstrip('+')}) {equals}{chance}"
