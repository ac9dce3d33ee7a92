"""What the perceptron, the bandit and logistic regression share: z = w · f(x)."""

from functools import cached_property
from typing import Any, Self

import numpy as np

from core.base.frozen import Array, Matrix
from core.base.settings import Setting, Settings
from core.features.conversions import InputForm
from core.features.group import Schema
from core.models.examples import Examples, entries
from core.models.model import BIAS, HandSet, Model, Terms
from core.models.step import Change, largest_changes

HAS_BIAS = Setting(
    "bias", "Bias", True, "Adds a feature fixed at 1, so that the boundary can leave the origin."
)
PASSES = Setting(
    "passes", "Passes", 10, "How many times training goes through the examples, at most.", 1, 10_000,
    stops=(1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500),
)  # fmt: skip
FEW_WEIGHTS = 6
"""A vector up to this long is written out in full."""


def activations(x: Matrix, weights: Array) -> Array:
    return np.asarray(x @ weights[:, :-1].T + weights[:, -1])


def initial_weights(examples: Examples, hand_set: HandSet, bias: bool, one_per_class: bool = False) -> Array:
    """Zero, unless set by hand."""
    classes = examples.classes
    owners = classes[1:] if len(classes) == 2 and not one_per_class else classes
    weights = np.zeros((len(owners), len(examples.schema) + 1))
    if hand_set.weights:
        names = (*examples.schema.names, BIAS)
        weights[:] = [[hand_set.weights.get(owner, {}).get(name, 0) for name in names] for owner in owners]
        weights[:, -1] *= bias
    return weights


def add(vector: Array, features: Any, values: Array, bias: float, amount: float) -> None:
    """vector ← vector + amount · f(x)."""
    vector[features] += amount * values
    vector[-1] += amount * bias


class Linear(Model):
    weights: Array
    """A row per class, or one row for two classes. The last column is the bias."""
    binary: bool

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        return InputForm("numbers", comparable=True)

    def predicting_weights(self) -> Array:
        return self.weights

    @cached_property
    def coefficients(self) -> Array:
        """The weights behind the scores, a row per class: with two classes, the first scores 0."""
        weights = self.predicting_weights()
        return np.vstack([np.zeros_like(weights), weights]) if self.binary else weights

    @cached_property
    def _columns(self) -> tuple[Array, Array]:
        """The coefficients as a product takes them quickest."""
        return self.coefficients[:, :-1].T.copy(), self.coefficients[None, :, -1].copy()

    def scores(self, x: Matrix) -> Array:
        if not self.binary:
            weights, bias = self._columns
            scores: Array = x.dot(weights)
            scores += bias
            return scores
        scores = np.zeros((x.shape[0], 2))
        scores[:, 1] = x @ self.coefficients[1, :-1] + self.coefficients[1, -1]
        return scores

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        index, values = entries(x, 0)
        features = np.arange(len(schema))[index]
        weights, bias = self.coefficients[:, features].T, self.coefficients[:, -1]
        names = tuple(schema.names[j] for j in features.tolist())
        scores = values[:, None] * weights + 0.0
        base = "bias" if self.settings["bias"] else ""
        return Terms(base, bias, names, scores, features, tuple(values.tolist()), "weight", weights, bias)

    def written(self, vector: Array) -> Array:
        """As the textbook writes it: the bias first, if there is one."""
        return np.roll(vector, 1) if self.settings["bias"] else vector[:-1]

    def changes(self, after: Self, row: int, schema: Schema) -> tuple[Change, ...]:
        return largest_changes((*schema.names, "bias"), self.weights[row], after.weights[row])
