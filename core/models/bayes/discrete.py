"""The likelihoods that are tables of probabilities: multinomial, Bernoulli and categorical."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from core.base.frozen import Array, Matrix, dense, with_values
from core.features.group import Schema
from core.models.bayes.likelihoods import (
    CountedExample,
    Factors,
    Likelihood,
    Observed,
    draw_outcomes,
    finite,
    mean_level,
    observed,
    sum_observed,
    sum_of_absent,
    zero_missing,
)
from core.models.expression import Quantity
from core.models.portable import Portable
from core.models.scores import log, shares
from core.models.step import Update

_USUAL_LENGTH = 10  # words in a drawn text, when nothing has been counted


class Multinomial(Likelihood, tag="multinomial"):
    """One word distribution per class: P(w | y) = (count + k) / (N + k·|V|)."""

    name = "multinomial"
    only_counts = True

    def count(self, x: Matrix, y: Array, weights: Array | None) -> Array:
        return self._sum(x, y, weights)[None]

    def updates(self, after: Likelihood, counted: CountedExample) -> list[Update]:
        words, counts = observed(self.select(counted.x))
        return [self._added(after, counted, words, counted.times(Quantity("f(x)", counts, "in this one")))]

    def consequence(self, updates: list[Update]) -> Quantity:
        return self._smoothed(updates[0], self.counts[0][updates[0].place[0]].sum(), len(self.features))

    def draw(self, labels: Array, class_counts: Array, random: np.random.Generator) -> Array:
        # A multinomial says nothing about length, so each class takes the mean length of its examples.
        means = self.counts[0].sum(axis=1) / np.maximum(class_counts, 1)
        lengths = np.where(means >= 1.5, np.minimum(means, 1e9).round(), _USUAL_LENGTH).astype(int)
        return np.asarray(random.multinomial(lengths[labels], shares(self.table[labels])))

    @property
    def free_entries(self) -> int:
        return len(self.features) - 1

    def estimate(self) -> Array:
        return shares(self.counts[0], self.k)

    @cached_property
    def logs(self) -> Array:
        return log(self.table)

    @cached_property
    def _finite_logs(self) -> Array:
        return self.logs if self.table.all() else finite(self.logs)

    @cached_property
    def _weights(self) -> Array:
        return np.ascontiguousarray(self._finite_logs.T)

    def log_likelihood(self, x: Matrix) -> Array:
        # SciPy multiplies by two vectors in turn faster than by both at once.
        in_turn = not isinstance(x, np.ndarray) and len(self.table) == 2 and x.shape[0] > 100
        scores = (
            np.array([x @ logs for logs in self._finite_logs]).T if in_turn else np.asarray(x @ self._weights)
        )
        if not self.k or self.hand_set is not None:
            scores[x @ (self.table == 0).T.astype(float) > 0] = -np.inf
        return scores

    def by_feature(self, x: Array) -> Array:
        return np.asarray(x[:, :, None] * np.where(x[:, :, None] > 0, self.logs.T, 0))

    def added_to(self, whole: Portable) -> Portable:
        return replace(whole, weights=self._by_feature(self.logs.T))

    def factors(self, x: Matrix) -> Factors:
        features, counts = observed(x)
        features, counts = features[counts != 0], counts[counts != 0]
        logs = self.logs[:, features].T
        return Factors(
            features,
            counts[:, None] * np.where(counts[:, None] > 0, logs, finite(logs)),
            self.table[:, features].T,
        )


class Bernoulli(Likelihood, tag="bernoulli"):
    """On/off features, where being off is evidence too: P(on | y) = (count + k) / (N + 2k)."""

    name = "bernoulli"
    only_counts = True

    def count(self, x: Matrix, y: Array, weights: Array | None) -> Array:
        on, seen = self._on(x)
        return np.stack([self._sum(on, y, weights), self._observations(seen, y, weights)])

    def parameters(self) -> dict[str, Array]:
        return {self.name: self.counts[0], "observed": self.counts[1]}

    def updates(self, after: Likelihood, counted: CountedExample) -> list[Update]:
        x = self.select(counted.x)
        features, values = observed(x)
        known = np.flatnonzero(~np.isnan(dense(x)[0]))
        place, on = (counted.label, known), Quantity("f(x)", (values > 0).astype(float), "on in this one")
        total = Quantity("N", self.counts[1][place], "class total", entry_name=self._namer(known, counted))
        return [
            self._added(after, counted, features, counted.times(on)),
            Update("observed", place, total, total + counted.weight, after.counts[1][place]),
        ]

    def consequence(self, updates: list[Update]) -> Quantity:
        return self._smoothed(updates[0], self.counts[1][updates[0].place], 2)

    def draw(self, labels: Array, class_counts: Array, random: np.random.Generator) -> Array:
        return np.asarray(random.random((len(labels), len(self.features))) < self.table[labels])

    @staticmethod
    def _on(x: Matrix) -> tuple[Matrix, Observed]:
        x, seen = zero_missing(x)
        return (x > 0 if isinstance(x, np.ndarray) else with_values(x, 1.0 * (x.data > 0))), seen

    def estimate(self) -> Array:
        on, total = self.counts[0] + self.k, self.counts[1] + 2 * self.k
        return np.asarray(np.divide(on, total, out=np.full(on.shape, 0.5), where=total > 0))

    @cached_property
    def logs(self) -> tuple[Array, Array]:
        return log(self.table), log(1 - self.table)

    def log_likelihood(self, x: Matrix) -> Array:
        on, seen = self._on(x)

        def total(if_on: Array, if_off: Array) -> Array:
            return np.asarray(on @ (if_on - if_off).T + sum_observed(if_off, seen))

        if self.k and self.hand_set is None:
            return total(*self.logs)
        scores = total(*map(finite, self.logs))
        scores[total(*(np.isinf(logs).astype(float) for logs in self.logs)) > 0] = -np.inf
        return scores

    def by_feature(self, x: Array) -> Array:
        on, off = self.logs
        return np.where(x[:, :, None] > 0, on.T, off.T)

    def added_to(self, whole: Portable) -> Portable:
        on, off = self.logs
        return replace(whole, switches=self._by_feature(np.stack([off.T, on.T], axis=1)))

    def factors(self, x: Matrix) -> Factors:
        features, values = observed(x)
        on = self.table[:, features].T
        probabilities = np.where(values[:, None] > 0, on, 1 - on)
        return Factors(features, log(probabilities), probabilities, sum_of_absent(self.logs[1], x))


class Categorical(Likelihood, tag="categorical"):
    """One table per feature: P(f = v | y) = (count + k) / (N + k·|X|)."""

    name = "categorical"

    offsets: Array
    """Index of each feature's first cell, followed by the total number of cells."""

    def select(self, x: Matrix) -> Array:
        return dense(super().select(x))

    def _cells(self, x: Array) -> Array:
        """The cell index of each value in `x`. A missing value gets a spare cell after the last."""
        return np.where(np.isnan(x), self.offsets[-1], x + self.offsets[:-1]).astype(np.intp)

    def count(self, x: Matrix, y: Array, weights: Array | None) -> Array:
        _, classes, cells = self.counts.shape
        flat = self._cells(x) + y[:, None] * (cells + 1)
        each = None if weights is None else np.repeat(weights, x.shape[1])
        return np.bincount(flat.ravel(), each, classes * (cells + 1)).reshape(1, classes, -1)[..., :-1]

    def updates(self, after: Likelihood, counted: CountedExample) -> list[Update]:
        x = self.select(counted.x)
        return [self._added(after, counted, self._cells(x)[0, observed(x)[0]], counted.weight)]

    def consequence(self, updates: list[Update]) -> Quantity:
        (totals, outcomes), place = self.denominators(), updates[0].place
        return self._smoothed(updates[0], totals[place], outcomes[place[1]])

    def _cell_name(self, cell: int, schema: Schema) -> str:
        position = int(self.offsets.searchsorted(cell, side="right")) - 1
        feature = self.features.item(position)
        return f"{schema.names[feature]} = {schema.levels[feature][cell - self.offsets[position]]}"

    def draw(self, labels: Array, class_counts: Array, random: np.random.Generator) -> Array:
        tables = np.split(self.table[labels], self.offsets[1:-1], axis=1)
        return np.column_stack([draw_outcomes(table, random) for table in tables])

    @property
    def free_entries(self) -> int:
        return max(int(self.offsets[-1]) - len(self.features), 0)

    @property
    def profile(self) -> Array:
        return np.array([mean_level(table) for table in np.split(self.table, self.offsets[1:-1], axis=1)]).T

    def denominators(self) -> tuple[Array, Array]:
        """For each cell, its feature's total count N in each class, and its feature's number of values."""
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
        return np.array([logs[cells].sum(axis=1) for logs in self.logs]).T

    def by_feature(self, x: Array) -> Array:
        return np.asarray(self.logs.T[self._cells(x)])

    def added_to(self, whole: Portable) -> Portable:
        return replace(whole, tables=self._by_feature(np.split(self.logs.T, self.offsets[1:])[:-1]))

    def factors(self, x: Matrix) -> Factors:
        features, _ = observed(x)
        cells = self._cells(x)[0, features]
        return Factors(features, self.logs[:, cells].T, self.table[:, cells].T)
