"""The terms that add up to one item's scores, and the styles in which a table lays them out."""

import numpy as np

from core.base.formatting import addend, percent, probability
from core.base.frozen import Array, Frozen, replace
from core.features.group import Schema

TermValue = float | str | None


class TermStyle:
    """How a table of terms is headed and worded. This base style shows each feature's name and value."""

    per_feature = True
    """Whether each term is one feature's contribution, so that terms can be ranked or left out."""
    base_value: TermValue = None
    """What the value column shows beside the base term."""
    two_class_total = "score z"
    """The name of the sum when two classes share one score."""
    factors_add_up = False
    """Whether the factors of several terms have a meaningful sum, as changes in a probability do."""

    def headers(self, noun: str, names: tuple[str, str]) -> list[str]:
        """Column titles for a term's name, value and factors, when comparing the two classes in `names`."""
        return [noun, "value"]

    def factor_cells(self, ours: float, theirs: float) -> list[str]:
        """Format a term's factors for the two classes being compared."""
        return []

    def reason(self, name: str, value: TermValue) -> str:
        """Word a term as a statement about the item, such as "outlook = sunny"."""
        feature, bar, condition = name.partition(" | ")
        return f"{feature} = {value}{bar}{condition}" if isinstance(value, str) else name


class ProductStyle(TermStyle):
    """The style for terms that are each a weight times a value."""

    base_value = 1.0
    two_class_total = "z = w · f(x)"

    def headers(self, noun: str, names: tuple[str, str]) -> list[str]:
        return [noun, "value", "weight"]

    def factor_cells(self, ours: float, theirs: float) -> list[str]:
        return [addend(ours - theirs)]


class LikelihoodStyle(TermStyle):
    """The style for terms that are log-likelihoods. A density is written p, and a probability P."""

    def __init__(self, densities: bool = False) -> None:
        self._letter = "p" if densities else "P"

    def headers(self, noun: str, names: tuple[str, str]) -> list[str]:
        symbol, value = ("w", "count") if noun == "word" else ("f", "value")
        return [noun, value, *(f"{self._letter}({symbol} | {name})" for name in names)]

    def factor_cells(self, ours: float, theirs: float) -> list[str]:
        return ["" if np.isnan(factor) else probability(factor) for factor in (ours, theirs)]


class PathStyle(TermStyle):
    """The style for the tests along a tree's path, each with the class shares that it leads to."""

    per_feature = False

    def headers(self, noun: str, names: tuple[str, str]) -> list[str]:
        return ["test", "value", *names]

    def factor_cells(self, ours: float, theirs: float) -> list[str]:
        return [percent(ours), percent(theirs)]


class NeighbourStyle(TermStyle):
    """The style for terms that are stored examples, whose values are their distances or similarities."""

    per_feature = False

    def __init__(self, noun: str = "neighbour", nearness: str = "distance") -> None:
        self.noun, self.nearness = noun, nearness

    def headers(self, noun: str, names: tuple[str, str]) -> list[str]:
        return [self.noun, self.nearness]

    def reason(self, name: str, value: TermValue) -> str:
        return f"{name} at {self.nearness} {value:.3g}"


class Terms(Frozen, kw_only=True):
    """One item's scores broken into a base and named terms, which add up to them exactly."""

    style: TermStyle = TermStyle()
    base_name: str
    """Name of the base, such as "bias" or "prior". Empty if the model has none."""
    base: Array
    """The part of each class's score that belongs to no term."""
    names: tuple[str, ...]
    values: tuple[TermValue, ...]
    """Each term's input as the model reads it, or None if it is missing."""
    scores: Array
    """What each term adds to each class's score, as terms × classes."""
    features: Array
    """Index of each term's feature, or −1 for a term that is not about one feature."""
    factors: Array | None = None
    """The weights or probabilities behind `scores`, in the same shape, with NaN where there is none."""
    base_factors: Array | None = None
    examples: Array | None = None
    """If the terms are stored examples, their indices among the training examples."""
    example_labels: Array | None = None
    notes: tuple[str, ...] = ()
    cells: tuple[TermValue, ...] = ()
    """For a table, the raw cell behind each term. `Classifier` fills these in."""
    patches: Array | None = None
    """For a photograph with a map, what each patch adds to each class, as rows × columns × classes."""
    claims: tuple[str, ...] = ()
    """For a table, each term as a statement in the row's own units. `Classifier` fills these in."""

    @classmethod
    def by_feature(cls, schema: Schema, features: Array, values: Array, scores: Array) -> "Terms":
        """One term for each feature, with no base.

        Args:
            schema: The names of all the features.
            features: Indices of the features that have a term.
            values: The item's value of each of those features.
            scores: What each adds to each class's score, as features × classes.
        """
        return cls(
            base_name="",
            base=np.zeros(scores.shape[1]),
            names=tuple(schema.names[j] for j in features.tolist()),
            values=tuple(values.tolist()),
            scores=scores,
            features=features,
        )

    @classmethod
    def dot_product(
        cls, schema: Schema, features: Array, values: Array, weights: Array, bias: Array
    ) -> "Terms":
        """Like `by_feature`, for the scores bias + values · weights. `weights` is features × classes."""
        terms = cls.by_feature(schema, features, values, values[:, None] * weights + 0.0)
        return replace(
            terms, style=ProductStyle(), base_name="bias", base=bias, base_factors=bias, factors=weights
        )

    def reason(self, term: int) -> str:
        """Word the term at this index as a statement about the item."""
        return self.claims[term] if self.claims else self.style.reason(self.names[term], self.values[term])
