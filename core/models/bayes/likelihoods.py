"""How Naive Bayes models P(f | y) for some of its features. Counts are kept apart from their smoothing."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import ClassVar, NamedTuple

import msgspec
import numpy as np

from core.base.entries import gaps_in, only
from core.base.frozen import Array, Frozen, Matrix, dense, with_values
from core.features.group import Schema
from core.features.moments import sum_by_class
from core.models.examples import entries, scaled_rows
from core.models.expression import Expression, Quantity
from core.models.portable import Portable
from core.models.step import Update


class Factors(NamedTuple):
    """One item's factors in the product."""

    features: Array
    """Positions in this likelihood's own features."""
    logs: Array
    """Features × classes: what each adds to the log joint."""
    probabilities: Array
    absent: Array | None = None
    """By class: what all the features that a sparse item lacks add together."""


class AllBut(NamedTuple):
    gaps: Matrix


Seen = Array | AllBut | None
"""The cells that have a value: marked in a dense matrix, all but a sparse one's gaps, or simply all."""


class Counted(NamedTuple):
    """One example, as a likelihood counts it."""

    x: Matrix
    label: int
    weight: Quantity
    schema: Schema

    def times(self, amount: Expression) -> Expression:
        return amount if self.weight.value == 1 else self.weight * amount


class Likelihood(Frozen, tag_field="likelihood", kw_only=True):
    name: ClassVar[str]
    only_counts: ClassVar[bool] = False
    """Its statistics are whole numbers if the features are."""

    features: Array
    """The columns of the feature matrix that it models."""
    counts: Array
    """Statistics × classes × cells. They add up over examples."""
    k: float = 1.0
    hand_set: Array | None = msgspec.field(default=None, name="given")
    """Like `table`: entries set by hand, and NaN elsewhere."""

    def select(self, x: Matrix) -> Matrix:
        if len(self.features) == x.shape[1]:
            return x
        if isinstance(x, np.ndarray):
            return x.take(self.features, axis=1)
        own = x[:, self.features]
        return dense(own) if len(self.features) <= 16 else own  # so that each cue has a row of its own

    @abstractmethod
    def count(self, x: Matrix, y: Array, weights: Array | None) -> Array:
        """What these examples add to `counts`. They come class by class."""

    @abstractmethod
    def estimate(self) -> Array: ...

    @cached_property
    def table(self) -> Array:
        """The parameters, classes × cells."""
        return (
            self.estimate()
            if self.hand_set is None
            else np.where(np.isnan(self.hand_set), self.estimate(), self.hand_set)
        )

    def cells(self, schema: Schema) -> list[tuple[str, str]]:
        """The feature and the value that each column of `table` is about."""
        return [(schema.names[j], "1") for j in self.features.tolist()]

    @abstractmethod
    def log_likelihood(self, x: Matrix) -> Array:
        """Items × classes, with gaps left out."""

    @abstractmethod
    def factors(self, x: Matrix) -> Factors: ...

    @abstractmethod
    def added_to(self, whole: Portable) -> Portable:
        """With the parts that give `log_likelihood`."""

    def _by_feature(self, parts: Iterable[Array]) -> dict[int, Array]:
        return dict(zip(self.features.tolist(), parts, strict=True))

    def _sum(self, x: Matrix, y: Array, weights: Array | None) -> Array:
        return sum_by_class(x if weights is None else scaled_rows(x, weights), y, self.counts.shape[1])

    def _observations(self, seen: Seen, y: Array, weights: Array | None) -> Array:
        """Classes × features: how many examples have a value."""
        if isinstance(seen, np.ndarray):
            return self._sum(seen, y, weights)
        every = np.repeat(np.bincount(y, weights, self.counts.shape[1])[:, None], len(self.features), axis=1)
        return every if seen is None else every - self._sum(seen.gaps, y, weights)

    def parameters(self) -> dict[str, Array]:
        """What counting changes. The table follows from it."""
        return {self.name: self.counts[0]}

    @abstractmethod
    def updates(self, after: "Likelihood", counted: Counted) -> list[Update]:
        """How one example changes its class's parameters."""

    @abstractmethod
    def draw(self, labels: Array, class_counts: Array, random: np.random.Generator) -> Array:
        """Its features for one new item of each label."""

    @property
    def free_entries(self) -> int:
        """How many of one class's parameters are free, given that a distribution sums to 1."""
        return int(self.table.shape[1])

    @property
    def profile(self) -> Array:
        """Classes × its features: one number that tells how a class goes with each."""
        return self.table

    def _added(self, after: "Likelihood", counted: Counted, symbol: str, cells: Array, f: Array) -> Update:
        """count ← count + f(x), in the cells that the example touches."""
        place = counted.label, cells
        count = Quantity(symbol, self.counts[0][place])
        rule = count + counted.times(Quantity("f(x)", f))
        return Update(self.name, place, count, rule, after.counts[0][place], self._namer(cells, counted))

    def _namer(self, cells: Array, counted: Counted, prefix: str = "") -> Callable[[int], str]:
        return lambda entry: prefix + self._cell_name(cells.item(entry), counted.schema)

    def _cell_name(self, cell: int, schema: Schema) -> str:
        return schema.names[int(self.features[cell])]


def choose(probabilities: Array, random: np.random.Generator) -> Array:
    """Draws one outcome from each row."""
    if not probabilities.shape[1]:
        return np.full(len(probabilities), np.nan)
    running = probabilities.cumsum(axis=1)
    uniform = random.random((len(running), 1)) * running[:, -1:]
    return np.asarray((running[:, :-1] <= uniform).sum(axis=1))


def mean_level(table: Array) -> Array:
    """With two values this is P(on | y); with more, the mean bin on a scale from 0 to 1."""
    return np.asarray(table @ np.linspace(0, 1, table.shape[1]))


def without_gaps(x: Matrix) -> tuple[Matrix, Seen]:
    """Zeros in the gaps, and which cells had a value."""
    if not isinstance(x, np.ndarray):
        gaps = gaps_in(x)
        return (x, None) if gaps is None else (only(x, ~gaps), AllBut(only(with_values(x, 1.0 * gaps), gaps)))
    if not np.isnan(x.max(initial=0)):
        return x, None
    seen = ~np.isnan(x)
    return np.where(seen, x, 0), seen


def sum_observed(terms: Array, seen: Seen) -> Array:
    """The sum of a term per class and feature, over the features that have a value."""
    if isinstance(seen, AllBut):
        return np.asarray(terms.sum(axis=1) - seen.gaps @ terms.T)
    return np.asarray(terms.sum(axis=1) if seen is None else seen @ terms.T)


def finite(logs: Array) -> Array:
    return np.where(np.isinf(logs), 0, logs)


def observed(x: Matrix) -> tuple[Array, Array]:
    index, values = entries(x, 0)
    known = ~np.isnan(values)
    return np.arange(x.shape[1])[index][known], values[known]


def sum_of_others(terms: Array, x: Matrix) -> Array | None:
    """What the features that a sparse row does not store add together."""
    if isinstance(x, np.ndarray):
        return None
    return np.asarray(np.delete(terms, x.indices, axis=1).sum(axis=1))
