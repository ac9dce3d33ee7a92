"""What Naive Bayes and the Bayesian network share: a prior, tables of P(f | y), and Bayes' rule."""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from core.base.frozen import Array
from core.base.settings import Setting
from core.base.worksheet import short
from core.features.group import Schema
from core.models.bayes.likelihoods import draw_outcomes
from core.models.model import Model

K = Setting(
    "k", "Smoothing k", 1.0, "Laplace smoothing: pretends to have seen every value k more times.", 0, 1e9,
    stops=(0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10, 20, 50, 100, 1000),
)  # fmt: skip
SMOOTH_PRIOR = Setting("smooth-prior", "Smooth the prior too", False, "Adds k to each class’s count as well.")
BINS = Setting(
    "bins", "Bins", 5, "How many bins of equal frequency a number with many values is cut into.", 2, 32,
    stops=(2, 3, 4, 5, 6, 8, 10, 16),
)  # fmt: skip

LAPLACE = {
    "categorical": "Categorical: P(value | class) = (count + k) / (N + k × values)",
    "bernoulli": "Bernoulli: P(on | class) = (count + k) / (N + 2k), and a feature that is off counts too",
    "multinomial": "Multinomial: P(word | class) = (count + k) / (N + k × words), once for each occurrence",
}


class BayesModel(Model):
    """Base class of the models that score a class by its log joint, log P(y) + log P(x | y)."""

    @cached_property
    @abstractmethod
    def prior(self) -> Array: ...

    @abstractmethod
    def conventions(self) -> list[str]:
        """Notes on smoothing and the prior, which a student needs in order to get the same numbers."""

    @abstractmethod
    def draw(self, labels: Array, features: int, random: np.random.Generator) -> Array:
        """Draw the features of one new item for each of these labels, as items × features."""

    @property
    def prior_k(self) -> float:
        """The smoothing added to each class's count: k if the prior is smoothed, and otherwise 0."""
        return self.number("k") if self.settings["smooth-prior"] else 0.0

    @property
    def smoothing_note(self) -> str:
        k = self.number("k")
        return f"k = {short(k)}" + ("" if k else ", the maximum-likelihood estimate")

    @property
    def prior_note(self) -> str:
        return f"The prior is {'smoothed too' if self.settings['smooth-prior'] else 'not smoothed'}."

    def sample(
        self, features: int, label: int | None, count: int, random: np.random.Generator
    ) -> tuple[Array, Array]:
        labels = (
            draw_outcomes(np.tile(self.prior, (count, 1)), random) if label is None else np.full(count, label)
        )
        return labels, self.draw(labels, features, random)


def names_and_values(
    features: Array, row: Array, schema: Schema
) -> tuple[tuple[str, ...], tuple[float | str | None, ...]]:
    """The names of these features and their values in one row, with categories spelt out."""
    pairs = list(zip(features.tolist(), row[features].tolist(), strict=True))
    values = (schema.levels[j][int(value)] if j in schema.levels else value for j, value in pairs)
    return tuple(schema.names[j] for j, _ in pairs), tuple(values)


def missing_notes(row: Array, schema: Schema) -> list[str]:
    """A note that lists the features left out of a prediction as missing, if there are any."""
    names = [schema.names[j] for j in np.flatnonzero(np.isnan(row))]
    listed = ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
    return [f"Left out, being missing or never seen in training: {listed}."] if names else []
