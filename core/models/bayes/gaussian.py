"""The likelihood of a measured number: a normal distribution for each class."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from core.base.frozen import Array, Matrix, dense, with_values
from core.features.group import Schema
from core.features.moments import powers
from core.models.bayes.likelihoods import (
    CountedExample,
    Factors,
    Likelihood,
    Observed,
    observed,
    sum_observed,
    sum_of_absent,
    zero_missing,
)
from core.models.expression import Quantity, squared
from core.models.portable import Portable
from core.models.step import Update


class Gaussian(Likelihood, tag="gaussian"):
    """A normal distribution per class and feature."""

    name = "gaussian"

    shift: Array
    """The origin from which each feature is measured in `counts`."""
    spread: Array
    """The unit in which each feature is measured in `counts`, so that its own units do not matter."""
    floor: float
    """The least variance, as a share of the feature's overall variance."""
    sample: bool = False
    """Whether variances are divided by n − 1, and not by n."""

    @property
    def convention(self) -> str:
        return f"A counted variance is divided by {'n − 1' if self.sample else 'n'}."

    @property
    def _divisors(self) -> Array:
        n = self.counts[0]
        return np.where(n > self.sample, n - self.sample, 1)

    def _standard(self, x: Matrix) -> tuple[Matrix, Observed]:
        if isinstance(x, np.ndarray):
            return zero_missing((x - self.shift) / self.spread)
        return zero_missing(with_values(x, x.data / self.spread[x.indices]))

    def count(self, x: Matrix, y: Array, weights: Array | None) -> Array:
        if weights is not None or not isinstance(x, np.ndarray):
            z, seen = self._standard(x)
            linear, squares = self._sum(z, y, weights), self._sum(z * z, y, weights)
            return np.stack([self._observations(seen, y, weights), linear, squares])
        by_class = np.split(x, y.searchsorted(np.arange(1, self.counts.shape[1])))
        sums = np.stack([powers(members, self.shift) for members in by_class], axis=1)
        return np.asarray(sums / self.spread ** np.arange(3)[:, None, None])

    @cached_property
    def _moments(self) -> tuple[Array, Array]:
        """Each class's means and unfloored variances, measured from `shift` in units of `spread`."""
        n, total, squares = self.counts
        mean = total / np.where(n > 0, n, 1)
        variance = squares / np.where(n > 0, n, 1) - mean**2
        variance = np.where(variance > 1e-14 * mean**2, variance, 0)  # anything less is only rounding
        return mean, variance * n / self._divisors if self.sample else variance

    def parameters(self) -> dict[str, Array]:
        mean, variance = self._moments
        return {"means": mean * self.spread + self.shift, "variances": variance * self.spread**2}

    def estimate(self) -> Array:
        """The means followed by the variances. A class with no example yet gets the overall variance."""
        mean, variance = self._moments
        floored = np.where(self.counts[0] > 0, np.maximum(variance, self.floor), 1)
        return np.hstack([mean * self.spread + self.shift, floored * self.spread**2])

    def updates(self, after: Likelihood, counted: CountedExample) -> list[Update]:
        values = dense(self.select(counted.x))[0].astype(float)
        known = np.flatnonzero(~np.isnan(values))
        place, old, new = (counted.label, known), self.parameters(), after.parameters()
        seen, old_mean, names = self.counts[0][place], old["means"][place], self._namer(known, counted)
        f = Quantity("f(x)", values[known], "features")
        n = Quantity("N", after.counts[0][place], "class total")
        total, deviations = seen * old_mean, self._divisors[place] * old["variances"][place]
        squares = Quantity("Q", deviations + total * old_mean, "squares so far")
        mean_rule = (Quantity("S", total, "sum so far") + counted.times(f)) / n
        # The new mean is taken from its rule, so that the variance of one example comes out as exactly 0.
        mean = Quantity("μ", mean_rule.evaluate(), "mean", entry_name=names)
        spread = (squares + counted.times(squared(f))) / n - squared(mean)
        if self.sample:
            assert isinstance(after, Gaussian)
            meaning = "one less than the class total, or else 1"
            spread = spread * n / Quantity("D", after._divisors[place], "divisor", meaning=meaning)
        variance = Quantity("σ²", old["variances"][place], "variance", entry_name=names)
        return [
            Update("means", place, replace(mean, value=old_mean), mean_rule, new["means"][place]),
            Update("variances", place, variance, spread, new["variances"][place]),
        ]

    def consequence(self, updates: list[Update]) -> Update:
        return updates[1]

    @property
    def profile(self) -> Array:
        return self.means

    def draw(self, labels: Array, class_counts: Array, random: np.random.Generator) -> Array:
        return np.asarray(random.normal(self.means[labels], np.sqrt(self.variances[labels])))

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
        squares = z @ (mean * precision).T - 0.5 * ((z * z) @ precision.T)
        return np.asarray(squares + sum_observed(self.log_density(self.shift), seen))

    def by_feature(self, x: Array) -> Array:
        return self.log_density(x[:, None]).swapaxes(1, 2)

    def added_to(self, whole: Portable) -> Portable:
        return replace(whole, gaussians=self._by_feature(np.stack([self.means.T, self.variances.T], axis=1)))

    def factors(self, x: Matrix) -> Factors:
        features, values = observed(x)
        logs = self.log_density(values, features).T
        absent = None if isinstance(x, np.ndarray) else sum_of_absent(self.log_density(0.0), x)
        return Factors(features, logs, np.exp(logs), absent)
