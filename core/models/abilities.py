"""What only some models can do. A model gains an ability by having its methods, and callers use `isinstance`.

>>> from core.models import MODELS
>>> [name for name, model in MODELS.items() if issubclass(model, Generative)]
['naive-bayes', 'bayes-net']
"""

from collections.abc import Sequence
from typing import Protocol, Self, runtime_checkable

import numpy as np

from core.base.frozen import Array, Matrix
from core.base.progress import report
from core.base.settings import Settings, Value
from core.models.examples import Examples
from core.models.hand_set import HandSet, Slots
from core.models.model import Model
from core.models.portable import Portable


@runtime_checkable
class Online(Protocol):
    """A model whose steps each look at a few examples. The window marks those examples."""

    def next_examples(self, examples: Examples) -> Array:
        """Indices of the examples that the next step looks at; empty if its solver looks at them all."""


@runtime_checkable
class MistakeDriven(Protocol):
    """A model that learns from its own wrong guesses, and counts them."""

    def mistakes_by_pass(self) -> tuple[int, ...]:
        """The number of mistakes made in each pass that has begun."""

    def next_mistake(self, examples: Examples) -> int:
        """The number of the next step that makes a mistake, or of the last step if none does."""


@runtime_checkable
class Rewindable(Protocol):
    """A model that contains all its earlier states, as a forest does, so that rewinding needs no replay."""

    def rewound(self, step: int) -> Self:
        """The model as it was after `step` steps."""


@runtime_checkable
class Retunable(Protocol):
    """A model in which some settings can be changed without training again."""

    @classmethod
    def can_retune(cls, name: str) -> bool:
        """Whether `retuned` accepts the setting of this name."""

    def retuned(self, name: str, value: Value) -> Self:
        """The model that training would have given with this value of the setting `name`."""


@runtime_checkable
class Sweepable(Protocol):
    """A `Retunable` model that can score many values of a setting faster together than one by one."""

    def sweep(
        self, name: str, values: Sequence[Value], samples: Sequence[tuple[Matrix, Array]]
    ) -> dict[Value, list[float]]:
        """For each value, the accuracy on each sample of features and labels. Values may be left out."""


@runtime_checkable
class SettableByHand(Protocol):
    """A model whose parameters the user can type in."""

    @classmethod
    def slots(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Slots:
        """The grid of parameters that can be typed in, filled with the values in `hand_set`."""

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Model:
        """Like `Model.start`, but beginning from the values that were typed in."""


@runtime_checkable
class Generative(Protocol):
    """A model of P(x | y), from which new items can be drawn."""

    def sample(
        self, features: int, label: int | None, count: int, random: np.random.Generator
    ) -> tuple[Array, Array]:
        """Draw `count` items of the class `label`, or of random classes if it is None.

        Returns their labels, and a matrix of `count` × `features` with NaN for any unmodelled feature.
        """


@runtime_checkable
class SumOverFeatures(Protocol):
    """A model whose scores are a constant plus one term for each feature. Its reasons have a closed form."""

    def by_feature(self, x: Array) -> Array:
        """What each feature of a dense `x` adds to each class's score, as items × features × classes."""


@runtime_checkable
class Exportable(Protocol):
    """A model that can be written as stand-alone Python or SQL."""

    def portable(self) -> Portable:
        """The plain arrays from which exported code computes the same scores."""


@runtime_checkable
class HasTrainingState(Protocol):
    """A model with fields that only further training needs. An export drops them: they can expose items."""

    def without_training_state(self) -> Self:
        """A copy that predicts the same, but cannot be trained further."""


@runtime_checkable
class HasVariants(Protocol):
    """A model that is implemented by one of several classes, all with the same tag, chosen by a setting."""

    @classmethod
    def variant(cls, settings: Settings) -> type[Model]:
        """The class that implements the model under these settings."""


def slots(model: type[Model], examples: Examples, settings: Settings, hand_set: HandSet) -> Slots:
    """The grid of parameters that can be typed in for any model; empty unless it is `SettableByHand`."""
    return model.slots(examples, settings, hand_set) if issubclass(model, SettableByHand) else Slots()


def can_retune(model: type[Model], name: str) -> bool:
    """Whether any model can have this setting changed without training again."""
    return issubclass(model, Retunable) and model.can_retune(name)


def without_training_state(model: Model) -> Model:
    """Any model as it is exported: with only what prediction needs."""
    return model.without_training_state() if isinstance(model, HasTrainingState) else model


def mistakes_by_pass(model: Model) -> tuple[int, ...]:
    """Any model's mistakes in each pass; empty unless it is `MistakeDriven`."""
    return model.mistakes_by_pass() if isinstance(model, MistakeDriven) else ()


def next_examples(model: Model, examples: Examples) -> Array:
    """Indices of the examples that any model's next step looks at; empty if it looks at them all."""
    return model.next_examples(examples) if isinstance(model, Online) else np.zeros(0, int)


def next_mistake(model: Model, examples: Examples) -> int:
    """The number of the next step that learns from a misclassified example, or else of the last step."""
    if isinstance(model, MistakeDriven):
        return model.next_mistake(examples)
    last = model.plan(examples).steps
    while model.step < last and not model.finished:
        report("Looking for the next mistake", model.step / last)
        batch = next_examples(model, examples)
        if not len(batch) or (model.predict(examples.x[batch]).labels != examples.y[batch]).any():
            return model.step + 1
        model = model.learn(examples, model.step + 1)
    return model.step
