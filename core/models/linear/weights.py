"""What all linear models share: a matrix of weights, and the scores z = w · f(x)."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from core.base.frozen import Array, Matrix, replace
from core.base.settings import Setting, Settings
from core.features.group import Schema
from core.models.examples import Examples, entries
from core.models.hand_set import BIAS, NOTHING_SET, HandSet, Slot, Slots, slots_of
from core.models.model import Model
from core.models.portable import Portable
from core.models.scores import Verdicts
from core.models.terms import Terms

HAS_BIAS = Setting(
    "bias", "Bias", True, "Adds a feature fixed at 1, so that the boundary can leave the origin."
)
PASSES = Setting(
    "passes", "Passes", 10, "How many times training goes through the examples, at most.", 1, 10_000,
    stops=(1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500),
)  # fmt: skip
_HOW_TO_SET = "A blank weight is 0. Training goes on from these; at the start of the run they stand as typed."


def activations(x: Matrix, weights: Array) -> Array:
    """z = w · f(x) for each item and weight vector. The last column of `weights` is the bias."""
    return np.asarray(x @ weights[:, :-1].T + weights[:, -1])


def add(vector: Array, features: Any, values: Array, bias: float, amount: float) -> None:
    """Add `amount` times an example's features to a weight vector, in place."""
    vector[features] += amount * values
    vector[-1] += amount * bias


class Linear(Model):
    """Base class of the models whose scores are z = w · f(x). A subclass supplies the training."""

    weights: Array
    """One row per class, or for two classes only the positive one's. The last column is the bias."""
    binary: bool
    """Whether there are exactly two classes."""

    def parameters(self) -> dict[str, Array]:
        return {"weights": self.weights}

    def predicting_weights(self) -> Array:
        """The weights that predictions use, which for an averaged perceptron are not the latest ones."""
        return self.weights

    @cached_property
    def coefficients(self) -> Array:
        """`predicting_weights` with a row for every class. Of two classes, the negative one's row is zero."""
        weights = self.predicting_weights()
        if not self.binary:
            return weights
        both = np.zeros((2, weights.shape[1]))
        both[self.positive] = weights[0]
        return both

    @cached_property
    def _columns(self) -> tuple[Array, Array]:
        """The coefficients as features × classes, and the biases: the layout that multiplies fastest."""
        return self.coefficients[:, :-1].T.copy(), self.coefficients[None, :, -1].copy()

    def scores(self, x: Matrix) -> Array:
        if not self.binary:
            weights, bias = self._columns
            scores: Array = x.dot(weights)
            scores += bias
            return scores
        scores, w = np.zeros((x.shape[0], 2)), self.coefficients[self.positive]
        scores[:, self.positive] = x @ w[:-1] + w[-1]
        return scores

    def predict(self, x: Matrix) -> Verdicts:
        return self.verdicts(self.scores(x))

    def by_feature(self, x: Array) -> Array:
        return np.asarray(x[:, :, None] * self._columns[0])

    def reveals(self, noun: str) -> list[str]:
        return [
            f"A weight for each feature. A rare feature’s weight hints at the class of the {noun}s that "
            f"have it, and after very few updates the weights can be one {noun}’s own values."
        ]

    def portable(self) -> Portable:
        weights, tie = self.coefficients.T, self.binary and bool(self.settings.get("zero-positive"))
        return Portable(weights[-1], weights=dict(enumerate(weights[:-1])), zero_is_positive=tie)

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        index, values = entries(x, 0)
        features = np.arange(len(schema))[index]
        weights, bias = self.coefficients[:, features].T, self.coefficients[:, -1]
        terms = Terms.dot_product(schema, features, values, weights, bias)
        return terms if self.settings["bias"] else replace(terms, base_name="")

    @cached_property
    def written_order(self) -> Array:
        """Column indices of the weights in the textbook's order: the bias first, if there is one."""
        columns = np.arange(self.weights.shape[1])
        return np.roll(columns, 1) if self.settings["bias"] else columns[:-1]

    def written(self, vectors: Array) -> Array:
        """Reorder weight or feature vectors into `written_order`."""
        return vectors.take(self.written_order, axis=-1)

    def entry_namer(self, examples: Examples, prefix: str = "") -> Callable[[int], str]:
        """A function that names a weight, and its class, by its index among all the weights as written."""
        names = self.written_names(examples.schema)
        owners = [""] if self.binary else [f"{name}: " for name in examples.classes]
        return lambda entry: prefix + owners[entry // len(names)] + names[entry % len(names)]

    def written_names(self, schema: Schema) -> tuple[str, ...]:
        """The names of the weights, in `written_order`."""
        return ("bias", *schema.names) if self.settings["bias"] else schema.names


class SettableLinear(Linear):
    """A linear model whose starting weights can be typed in."""

    vector_per_class: ClassVar[bool] = False
    """Whether two classes have a weight vector each, instead of sharing one."""

    @classmethod
    def slots(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Slots:
        names = [*([BIAS] if settings["bias"] else []), *examples.schema.names]
        owners, note = examples.classes, _HOW_TO_SET
        if len(owners) == 2 and not cls.vector_per_class:
            negative, positive = examples.positive_second.classes
            owners = (positive,)
            note += f" Two classes share one vector, and a positive z speaks for “{positive}”."
            if positive not in hand_set.weights:
                # The vector follows its class, which is now the negative one.
                opposite = {name: 0.0 - w for name, w in hand_set.weights.get(negative, {}).items()}
                hand_set = HandSet(weights={positive: opposite})
        return slots_of(hand_set, [Slot("weight", name) for name in names], owners, note)

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet = NOTHING_SET) -> Self:
        """Start with all weights at zero, except for those that were typed in."""
        vectors = 1 if len(examples.classes) == 2 and not cls.vector_per_class else len(examples.classes)
        weights = np.zeros((vectors, len(examples.schema) + 1))
        if hand_set.weights:
            sheet = cls.slots(examples, settings, hand_set)
            columns = {name: j for j, name in enumerate((*examples.schema.names, BIAS))}
            for (slot, owner), weight in sheet.entries.items():
                weights[sheet.owners.index(owner), columns[slot.feature]] = weight
        return cls(weights, len(examples.classes) == 2, **cls.base_fields(examples, settings))
