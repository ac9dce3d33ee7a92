"""The terms that add up to one item's scores, and the ways in which a table can lay them out."""

import numpy as np

from core.base.formatting import addend, percent, probability
from core.base.frozen import Array, Frozen

TermValue = float | str | None


class TermStyle:
    """The plain style shows each feature's value and what it adds. A model may bring a style of its own."""

    per_feature = True
    """Each term is one feature's share of a sum, so it can be ranked, and a word's terms can be removed."""
    base_value: TermValue = None
    two_class_total = "z"
    """What the sum is called where two classes share one activation."""

    def headers(self, noun: str, names: tuple[str, str]) -> list[str]:
        """The titles of the term's name, its value and its factors, for one class against another."""
        return [noun, "value"]

    def factor_cells(self, ours: float, theirs: float) -> list[str]:
        """From a term's factors for those two classes."""
        return []

    def reason(self, name: str, value: TermValue) -> str:
        """A term as a statement about the item."""
        own, bar, condition = name.partition(" | ")
        return f"{own} = {value}{bar}{condition}" if isinstance(value, str) else name


class Products(TermStyle):
    """Each term is a weight times a value."""

    base_value = 1.0
    two_class_total = "z = w · f(x)"

    def headers(self, noun: str, names: tuple[str, str]) -> list[str]:
        return [noun, "value", "weight"]

    def factor_cells(self, ours: float, theirs: float) -> list[str]:
        return [addend(ours - theirs)]


class Likelihoods(TermStyle):
    """Each term is the log of a likelihood. A density may exceed 1, so it is written p and not P."""

    def __init__(self, densities: bool = False) -> None:
        self._letter = "p" if densities else "P"

    def headers(self, noun: str, names: tuple[str, str]) -> list[str]:
        symbol, value = ("w", "count") if noun == "word" else ("f", "value")
        return [noun, value, *(f"{self._letter}({symbol} | {name})" for name in names)]

    def factor_cells(self, ours: float, theirs: float) -> list[str]:
        return ["" if np.isnan(factor) else probability(factor) for factor in (ours, theirs)]


class Tests(TermStyle):
    """The terms are the tests along a path, each with the class shares that it leads to."""

    per_feature = False

    def headers(self, noun: str, names: tuple[str, str]) -> list[str]:
        return ["test", "value", *names]

    def factor_cells(self, ours: float, theirs: float) -> list[str]:
        return [percent(ours), percent(theirs)]


class Neighbours(TermStyle):
    """The terms are stored examples, and each one's value says how near to the item it lies."""

    per_feature = False

    def __init__(self, noun: str = "neighbour", nearness: str = "distance") -> None:
        self.noun, self.nearness = noun, nearness

    def headers(self, noun: str, names: tuple[str, str]) -> list[str]:
        return [self.noun, self.nearness]

    def reason(self, name: str, value: TermValue) -> str:
        return f"{name} at {self.nearness} {value:.3g}"


class Terms(Frozen, kw_only=True):
    """One item's arithmetic: base + the terms' scores = the item's scores."""

    style: TermStyle = TermStyle()
    base_name: str
    """It is empty if the model has no such term."""
    base: Array
    names: tuple[str, ...]
    values: tuple[TermValue, ...]
    """Each term's value as the model reads it."""
    scores: Array
    """Terms × classes."""
    features: Array
    """Each term's feature, or −1."""
    factors: Array | None = None
    """Terms × classes: the weights or probabilities that the style shows, with NaN where a term has none."""
    base_factors: Array | None = None
    examples: Array | None = None
    """Where the terms are stored examples: each one's position among the training examples."""
    example_labels: Array | None = None
    notes: tuple[str, ...] = ()
    cells: tuple[TermValue, ...] = ()
    """For a table's row: the cell behind each term, as it stands in the row. The classifier adds these."""
    claims: tuple[str, ...] = ()
    """For a table's row: what each term says of it, in the row's own values. The classifier adds these."""

    def reason(self, term: int) -> str:
        return self.claims[term] if self.claims else self.style.reason(self.names[term], self.values[term])
