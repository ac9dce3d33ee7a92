"""The interface of Naive Bayes's likelihoods, each of which models P(f | y) for one kind of feature."""

import dataclasses
from abc import abstractmethod
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import ClassVar, NamedTuple

import msgspec
import numpy as np

from core.base.entries import missing_entries, only
from core.base.frozen import Array, Frozen, Matrix, dense, with_values
from core.features.group import Schema
from core.features.moments import sum_by_class
from core.models.examples import entries, scaled_rows
from core.models.expression import Expression, Quantity
from core.models.portable import Portable
from core.models.step import Update


class Factors(NamedTuple):
    """The factors P(f | y) that one likelihood contributes for one item."""

    features: Array
    """Index of each factor's feature, among this likelihood's own features."""
    logs: Array
    """What each factor adds to each class's log joint, as features × classes."""
    probabilities: Array
    absent: Array | None = None
    """For a sparse item, what all the features that it lacks add to each class's log joint."""


class AllExcept(NamedTuple):
    """The observed cells of a sparse matrix, given as a mask of its few missing ones."""

    missing: Matrix


Observed = Array | AllExcept | None
"""Which cells are not missing: a mask for a dense matrix, `AllExcept` for a sparse one, or None for all."""


class CountedExample(NamedTuple):
    """The one example that a step counts, with what is needed to write the update out."""

    x: Matrix
    label: int
    weight: Quantity
    schema: Schema

    def times(self, amount: Expression) -> Expression:
        """Multiply an expression by the example's weight, unless that is 1."""
        return amount if self.weight.value == 1 else self.weight * amount


class Likelihood(Frozen, tag_field="likelihood", kw_only=True):
    """The distribution P(f | y) of some features. It stores raw counts, and smooths them on reading."""

    name: ClassVar[str]
    only_counts: ClassVar[bool] = False
    """Whether its statistics are plain counts, and so are exact for integer features."""

    features: Array
    """Indices of the columns of the feature matrix that it models."""
    counts: Array
    """Its sufficient statistics, which add up over examples, as statistics × classes × cells."""
    k: float = 1.0
    hand_set: Array | None = msgspec.field(default=None, name="given")
    """Entries of `table` that were typed in, with NaN for the rest, or None if there are none."""

    def select(self, x: Matrix) -> Matrix:
        """The columns of a feature matrix that this likelihood models."""
        if len(self.features) == x.shape[1]:
            return x
        if isinstance(x, np.ndarray):
            return x.take(self.features, axis=1)
        columns = x[:, self.features]
        return (
            dense(columns) if len(self.features) <= 16 else columns
        )  # so that each cue has a row of its own

    @abstractmethod
    def count(self, x: Matrix, y: Array, weights: Array | None) -> Array:
        """What these examples add to `counts`. They must be sorted by class."""

    @abstractmethod
    def estimate(self) -> Array:
        """The parameters that follow from the counts, as classes × cells."""

    @cached_property
    def table(self) -> Array:
        """The parameters in use, as classes × cells: `estimate`, overridden by any that were typed in."""
        return (
            self.estimate()
            if self.hand_set is None
            else np.where(np.isnan(self.hand_set), self.estimate(), self.hand_set)
        )

    def cells(self, schema: Schema) -> list[tuple[str, str]]:
        """The feature name and value that each column of `table` describes."""
        return [(schema.names[j], "1") for j in self.features.tolist()]

    @abstractmethod
    def log_likelihood(self, x: Matrix) -> Array:
        """log P(x | y) as items × classes. Missing values are skipped."""

    @abstractmethod
    def by_feature(self, x: Array) -> Array:
        """log P(f | y) as items × features × classes. It may be anything where a value is missing."""

    @abstractmethod
    def factors(self, x: Matrix) -> Factors: ...

    @abstractmethod
    def added_to(self, whole: Portable) -> Portable:
        """Add this likelihood's parameters to the model's form for code export."""

    def _by_feature(self, parts: Iterable[Array]) -> dict[int, Array]:
        return dict(zip(self.features.tolist(), parts, strict=True))

    def _sum(self, x: Matrix, y: Array, weights: Array | None) -> Array:
        return sum_by_class(x if weights is None else scaled_rows(x, weights), y, self.counts.shape[1])

    def _observations(self, seen: Observed, y: Array, weights: Array | None) -> Array:
        """The number of examples in which each feature is not missing, as classes × features."""
        if isinstance(seen, np.ndarray):
            return self._sum(seen, y, weights)
        every = np.repeat(np.bincount(y, weights, self.counts.shape[1])[:, None], len(self.features), axis=1)
        return every if seen is None else every - self._sum(seen.missing, y, weights)

    def parameters(self) -> dict[str, Array]:
        """The named arrays that counting an example changes."""
        return {self.name: self.counts[0]}

    @abstractmethod
    def updates(self, after: "Likelihood", counted: CountedExample) -> list[Update]:
        """The updates by which one example turns this likelihood into `after`, the main one first."""

    @abstractmethod
    def consequence(self, updates: list[Update]) -> Update | Quantity:
        """The second rule on the card, given the `updates` that led to this likelihood."""

    @abstractmethod
    def draw(self, labels: Array, class_counts: Array, random: np.random.Generator) -> Array:
        """Draw this likelihood's features for one new item of each label."""

    @property
    def free_entries(self) -> int:
        """The number of free parameters per class, given that each distribution sums to 1."""
        return int(self.table.shape[1])

    @property
    def profile(self) -> Array:
        """A typical value of each feature in each class, as classes × features, for class pictures."""
        return self.table

    def _added(
        self, after: "Likelihood", counted: CountedExample, cells: Array, amount: Expression
    ) -> Update:
        """The update n ← n + amount, for the cells that the example touches."""
        place = counted.label, cells
        count = Quantity("n", self.counts[0][place], "count", entry_name=self._namer(cells, counted))
        return Update(self.name, place, count, count + amount, after.counts[0][place])

    def _smoothed(self, added: Update, totals: Array, outcomes: Array | int) -> Quantity:
        """The probabilities that follow from the counts which an update left in this likelihood."""
        n = dataclasses.replace(added.target, value=added.result)
        k, total = Quantity("k", self.k, "smoothing"), Quantity("N", totals, "class total")
        rule = (n + k) / (total + k * Quantity("V", outcomes, "possible values"))
        is_counted = self.hand_set is None and (totals + self.k > 0).all()
        return Quantity(
            "P", self.table[added.place], "likelihood", rule if is_counted else None, "", n.entry_name
        )

    def _namer(self, cells: Array, counted: CountedExample) -> Callable[[int], str]:
        return lambda entry: self._cell_name(cells.item(entry), counted.schema)

    def _cell_name(self, cell: int, schema: Schema) -> str:
        return schema.names[int(self.features[cell])]


def draw_outcomes(probabilities: Array, random: np.random.Generator) -> Array:
    """Draw one column index from each row of probabilities."""
    if not probabilities.shape[1]:
        return np.full(len(probabilities), np.nan)
    running = probabilities.cumsum(axis=1)
    uniform = random.random((len(running), 1)) * running[:, -1:]
    return np.asarray((running[:, :-1] <= uniform).sum(axis=1))


def mean_level(table: Array) -> Array:
    """Each row's expected category, scaled from 0 for the first to 1 for the last."""
    return np.asarray(table @ np.linspace(0, 1, table.shape[1]))


def zero_missing(x: Matrix) -> tuple[Matrix, Observed]:
    """Replace missing values with 0, and also return which cells were observed."""
    if not isinstance(x, np.ndarray):
        missing = missing_entries(x)
        return (
            (x, None)
            if missing is None
            else (only(x, ~missing), AllExcept(only(with_values(x, 1.0 * missing), missing)))
        )
    if not np.isnan(x.max(initial=0)):
        return x, None
    seen = ~np.isnan(x)
    return np.where(seen, x, 0), seen


def sum_observed(terms: Array, seen: Observed) -> Array:
    """For each item and class, the sum of `terms` (classes × features) over the observed features."""
    if isinstance(seen, AllExcept):
        return np.asarray(terms.sum(axis=1) - seen.missing @ terms.T)
    return np.asarray(terms.sum(axis=1) if seen is None else seen @ terms.T)


def finite(logs: Array) -> Array:
    return np.where(np.isinf(logs), 0, logs)


def observed(x: Matrix) -> tuple[Array, Array]:
    """The indices and values of a single item's features that are stored and not missing."""
    index, values = entries(x, 0)
    known = ~np.isnan(values)
    return np.arange(x.shape[1])[index][known], values[known]


def sum_of_absent(terms: Array, x: Matrix) -> Array | None:
    """For each class, the sum of `terms` over the features that a sparse item lacks. None if it is dense."""
    if isinstance(x, np.ndarray):
        return None
    return np.asarray(np.delete(terms, x.indices, axis=1).sum(axis=1))
