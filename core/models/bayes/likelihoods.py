"""The four ways in which Naive Bayes models P(f | y). Each keeps its counts apart from its smoothing."""

from abc import abstractmethod
from functools import cached_property
from typing import ClassVar, NamedTuple

import msgspec
import numpy as np

from core.base.frozen import Array, Frozen, Matrix, dense
from core.features.group import Schema
from core.features.moments import powers, sum_by_class
from core.models.examples import entries
from core.models.model import log, shares


class Factors(NamedTuple):
    """One item's factors in the product."""

    features: Array
    """Positions in this likelihood's own features."""
    logs: Array
    """Features × classes: what each adds to the log joint."""
    probabilities: Array
    absent: Array | None = None
    """By class: what all the features that a sparse item lacks add together."""


class Likelihood(Frozen, tag_field="likelihood", kw_only=True):
    name: ClassVar[str]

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
    def count(self, x: Matrix, y: Array) -> Array:
        """Of examples that come class by class."""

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

    def _sum(self, x: Matrix, y: Array) -> Array:
        return sum_by_class(x, y, self.counts.shape[1])

    def _observations(self, seen: Array | None, y: Array) -> Array:
        """Classes × features: how many examples have a value."""
        if seen is not None:
            return self._sum(seen, y)
        return np.repeat(np.bincount(y, minlength=self.counts.shape[1])[:, None], len(self.features), axis=1)


def _without_gaps(x: Matrix) -> tuple[Matrix, Array | None]:
    """Zeros in the gaps and, if there were any, which cells had a value."""
    if not isinstance(x, np.ndarray) or not np.isnan(x.max(initial=0)):
        return x, None
    seen = ~np.isnan(x)
    return np.where(seen, x, 0), seen


def _total(terms: Array, seen: Array | None) -> Array:
    """The sum of a term per class and feature, over the features that have a value."""
    return np.asarray(terms.sum(axis=1) if seen is None else seen @ terms.T)


def _finite(logs: Array) -> Array:
    return np.where(np.isinf(logs), 0, logs)


def _observed(x: Matrix) -> tuple[Array, Array]:
    index, values = entries(x, 0)
    known = ~np.isnan(values) if isinstance(x, np.ndarray) else values != 0
    return np.arange(x.shape[1])[index][known], values[known]


def _sum_of_others(terms: Array, features: Array, x: Matrix) -> Array | None:
    if isinstance(x, np.ndarray):
        return None
    return np.asarray(np.delete(terms, features, axis=1).sum(axis=1))


class Multinomial(Likelihood, tag="multinomial"):
    """One word distribution per class: P(w | y) = (count + k) / (N + k·|V|)."""

    name = "multinomial"

    def count(self, x: Matrix, y: Array) -> Array:
        return self._sum(x, y)[None]

    def estimate(self) -> Array:
        return shares(self.counts[0], self.k)

    @cached_property
    def logs(self) -> Array:
        return log(self.table)

    @cached_property
    def _weights(self) -> Array:
        return np.ascontiguousarray((self.logs if self.table.all() else _finite(self.logs)).T)

    def log_likelihood(self, x: Matrix) -> Array:
        scores = np.asarray(x @ self._weights)
        if not self.k or self.hand_set is not None:
            scores[x @ (self.table == 0).T.astype(float) > 0] = -np.inf
        return scores

    def factors(self, x: Matrix) -> Factors:
        features, counts = _observed(x)
        features, counts = features[counts != 0], counts[counts != 0]
        logs = self.logs[:, features].T
        return Factors(
            features,
            counts[:, None] * np.where(counts[:, None] > 0, logs, _finite(logs)),
            self.table[:, features].T,
        )


class Bernoulli(Likelihood, tag="bernoulli"):
    """Each feature is on or off, and being off is evidence too: P(on | y) = (count + k) / (N + 2k)."""

    name = "bernoulli"

    def count(self, x: Matrix, y: Array) -> Array:
        on, seen = self._on(x)
        return np.stack([self._sum(on, y), self._observations(seen, y)])

    @staticmethod
    def _on(x: Matrix) -> tuple[Matrix, Array | None]:
        x, seen = _without_gaps(x)
        return (x > 0 if isinstance(x, np.ndarray) else x), seen

    def estimate(self) -> Array:
        on, total = self.counts[0] + self.k, self.counts[1] + 2 * self.k
        return np.asarray(np.divide(on, total, out=np.full(on.shape, 0.5), where=total > 0))

    @cached_property
    def logs(self) -> tuple[Array, Array]:
        return log(self.table), log(1 - self.table)

    def log_likelihood(self, x: Matrix) -> Array:
        on, seen = self._on(x)

        def total(if_on: Array, if_off: Array) -> Array:
            return np.asarray(on @ (if_on - if_off).T + _total(if_off, seen))

        if self.k and self.hand_set is None:
            return total(*self.logs)
        scores = total(*map(_finite, self.logs))
        scores[total(*(np.isinf(logs).astype(float) for logs in self.logs)) > 0] = -np.inf
        return scores

    def factors(self, x: Matrix) -> Factors:
        features, values = _observed(x)
        on = self.table[:, features].T
        probabilities = np.where(values[:, None] > 0, on, 1 - on)
        return Factors(features, log(probabilities), probabilities, _sum_of_others(self.logs[1], features, x))


class Categorical(Likelihood, tag="categorical"):
    """One table per feature: P(f = v | y) = (count + k) / (N + k·|X|)."""

    name = "categorical"

    offsets: Array
    """Where each feature's values begin among the cells, and where the last one's end."""

    def _cells(self, x: Array) -> Array:
        """A gap goes to a spare cell after the last."""
        return np.where(np.isnan(x), self.offsets[-1], x + self.offsets[:-1]).astype(np.intp)

    def count(self, x: Matrix, y: Array) -> Array:
        _, classes, cells = self.counts.shape
        flat = self._cells(x) + y[:, None] * (cells + 1)
        return np.bincount(flat.ravel(), minlength=classes * (cells + 1)).reshape(1, classes, -1)[..., :-1]

    def denominators(self) -> tuple[Array, Array]:
        """For each cell, its feature's N by class, and its |X|."""
        sizes = np.diff(self.offsets)
        running = np.pad(self.counts[0].cumsum(axis=1), ((0, 0), (1, 0)))
        return np.repeat(np.diff(running[:, self.offsets]), sizes, axis=1), np.repeat(sizes, sizes)

    def estimate(self) -> Array:
        seen, outcomes = self.denominators()
        total = seen + self.k * outcomes
        uniform = np.ones(total.shape) / outcomes
        return np.asarray(np.divide(self.counts[0] + self.k, total, out=uniform, where=total > 0))

    def cells(self, schema: Schema) -> list[tuple[str, str]]:
        return [(schema.names[j], level) for j in self.features.tolist() for level in schema.levels[j]]

    @cached_property
    def logs(self) -> Array:
        return np.pad(log(self.table), ((0, 0), (0, 1)))

    def log_likelihood(self, x: Matrix) -> Array:
        cells = self._cells(x)
        return np.stack([logs[cells].sum(axis=1) for logs in self.logs], axis=1)

    def factors(self, x: Matrix) -> Factors:
        features, _ = _observed(x)
        cells = self._cells(x)[0, features]
        return Factors(features, self.logs[:, cells].T, self.table[:, cells].T)


class Gaussian(Likelihood, tag="gaussian"):
    """A bell curve per class and feature, with the variance divided by n."""

    name = "gaussian"

    shift: Array
    spread: Array
    """Counts are kept in units of each feature's own spread, so a change of units changes no prediction."""
    floor: float

    def _standard(self, x: Matrix) -> tuple[Matrix, Array | None]:
        if isinstance(x, np.ndarray):
            return _without_gaps((x - self.shift) / self.spread)
        z = x.copy()
        z.data = x.data / self.spread[x.indices]
        return z, None

    def count(self, x: Matrix, y: Array) -> Array:
        if not isinstance(x, np.ndarray):
            z, _ = self._standard(x)
            return np.stack([self._observations(None, y), self._sum(z, y), self._sum(z * z, y)])
        by_class = np.split(x, y.searchsorted(np.arange(1, self.counts.shape[1])))
        sums = np.stack([powers(own, self.shift) for own in by_class], axis=1)
        return np.asarray(sums / self.spread ** np.arange(3)[:, None, None])

    def estimate(self) -> Array:
        """The means, then the variances. A class with no example yet gets the whole training part's."""
        n, total, squares = self.counts
        mean = total / np.maximum(n, 1)
        variance = np.where(n > 0, np.maximum(squares / np.maximum(n, 1) - mean**2, self.floor), 1)
        return np.hstack([mean * self.spread + self.shift, variance * self.spread**2])

    def cells(self, schema: Schema) -> list[tuple[str, str]]:
        return [(schema.names[j], value) for value in ("mean", "variance") for j in self.features.tolist()]

    @property
    def means(self) -> Array:
        return self.table[:, : len(self.features)]

    @property
    def variances(self) -> Array:
        return self.table[:, len(self.features) :]

    def log_density(self, values: Array | float, features: Array | slice = slice(None)) -> Array:
        variance = self.variances[:, features]
        return np.asarray(
            -0.5 * (np.log(2 * np.pi * variance) + (values - self.means[:, features]) ** 2 / variance)
        )

    def log_likelihood(self, x: Matrix) -> Array:
        z, seen = self._standard(x)
        mean, precision = (self.means - self.shift) / self.spread, self.spread**2 / self.variances
        squared = z @ (mean * precision).T - 0.5 * ((z * z) @ precision.T)
        return np.asarray(squared + _total(self.log_density(self.shift), seen))

    def factors(self, x: Matrix) -> Factors:
        features, values = _observed(x)
        logs = self.log_density(values, features).T
        absent = None if isinstance(x, np.ndarray) else _sum_of_others(self.log_density(0.0), features, x)
        return Factors(features, logs, np.exp(logs), absent)


AnyLikelihood = Multinomial | Bernoulli | Categorical | Gaussian
