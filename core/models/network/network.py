"""A neural network: hidden layers learn the features on which the last one is a logistic regression."""

import dataclasses
import math
import re
from functools import cached_property
from typing import Self

import numpy as np

from core.base.errors import InputError
from core.base.frozen import Array, Matrix, replace
from core.base.settings import Setting, Settings, Value
from core.data.items import KINDS, Kind
from core.features.group import Schema
from core.models.examples import Examples, entries
from core.models.hand_set import NOTHING_SET, HandSet, Slots
from core.models.linear.logistic import BATCH, PENALTY, RATE
from core.models.linear.weights import PASSES
from core.models.model import Model, Plan
from core.models.network import units
from core.models.network.backpropagation import (
    ACTIVATIONS,
    Activation,
    as_layers,
    effective_weights,
    forward,
    weight_count,
)
from core.models.network.descent import Descent, precision_for
from core.models.network.network_step import PLAIN_RULE, describe_batch
from core.models.portable import Portable
from core.models.scores import ScoreKind, Verdicts
from core.models.spec import DataTraits, Shortlist, Spec
from core.models.step import Step
from core.models.terms import ProductStyle, Terms

MOST_UNITS = 1024


def _layer_sizes(typed: str) -> str:
    found = re.fullmatch(r"[(\[]?\s*(\d{1,9}(?:[\s,;]+\d{1,9}){0,2})[\s,]*[)\]]?", typed)
    sizes = [int(size) for size in re.findall(r"\d+", found[1])] if found else [0]
    if not 1 <= min(sizes) <= max(sizes) <= MOST_UNITS:
        raise InputError(
            f"hidden must give the sizes of one to three layers, each from 1 to {MOST_UNITS:,}, "
            f"such as 16 or 8,4, not “{typed}”."
        )
    return ",".join(map(str, sizes))


HIDDEN = Setting(
    "hidden", "Hidden units", "32", "The size of each hidden layer, such as 16, or 8,4 for two layers.",
    choices=("2", "4", "8", "16", "32", "64", "8,8", "32,32"), parse=_layer_sizes,
)  # fmt: skip
ACTIVATION = Setting(
    "activation", "Activation", "relu", "What a hidden unit makes of its weighted sum.",
    choices=("relu", "tanh", "sigmoid"),
)  # fmt: skip
SOLVER = Setting(
    "solver", "Solver", "adam", "Gradient is the textbook’s plain step; Adam fits the step to each weight.",
    choices=("gradient", "adam"),
)  # fmt: skip
LOSS = Setting(
    "loss", "Loss", "log", "Log is the cross-entropy. Squared is ½ (y − o)², with a sigmoid output o.",
    choices=("log", "squared"),
)  # fmt: skip
_SETTINGS = (
    HIDDEN,
    ACTIVATION,
    LOSS,
    SOLVER,
    dataclasses.replace(RATE, default=0.01, when=None),
    dataclasses.replace(BATCH, when=None),
    PASSES,
    PENALTY,
)


def _suggest(traits: DataTraits) -> dict[str, Value]:
    """Defaults by kind and size of data, chosen on the validation parts of bundled and benchmark sets."""
    rows, by_hand = max(traits.rows, 1), traits.generated or traits.textbook
    plain = traits.chosen.get("solver", "gradient" if by_hand else "adam") == "gradient"
    batch = (
        1 if traits.textbook else 10 if plain else 32 if rows <= 2000 else 128 if rows <= 100_000 else 1024
    )
    steps = 3000 if plain else 300 if traits.kind == "text" else 800
    suggested: dict[str, Value] = {
        "solver": "gradient" if plain else "adam",
        "batch": batch,
        "passes": int(min(max(steps * batch / rows, 3 if rows > 100_000 else 6), 200)),
        "rate": 0.5 if traits.textbook else 0.2 if plain else 0.01,
        "penalty": 0.0 if by_hand or traits.kind == "text" else 1.0,
    }
    if traits.textbook:
        return suggested | {"hidden": "2", "activation": "sigmoid"}
    if traits.plain:
        # Five units are the most whose sum can be written out on the card.
        steps_by_hand = PLAIN_RULE | {"rate": 0.1, "passes": min(max(10_000 // rows, 3), 60)} if plain else {}
        return suggested | steps_by_hand | {"hidden": "5", "activation": "tanh"}
    if traits.generated:
        return suggested | {"hidden": "8,8", "activation": "tanh"}
    return suggested | {"hidden": "32" if traits.kind == "table" else "64"}


MOST_WEIGHTS = 20_000_000
_EFFECTIVE = "An effect is no weight of the network. It sums every path to the output, for this item only."
_ADAM_START = 0.3
"""Scale of the initial weights under Adam, whose small even steps do better from smaller weights."""


class _EffectStyle(ProductStyle):
    two_class_total = "score z"

    def headers(self, noun: str, names: tuple[str, str]) -> list[str]:
        return [noun, "value", "effect"]


def _shortlist(kind: Kind, rows: int) -> Shortlist:
    return Shortlist([(KINDS[kind].vector_features, {})], rank=4, quick=[0])


class Network(Model, tag="network"):
    """A multilayer perceptron, trained by backpropagation with plain gradient steps or Adam.

    Rumelhart, Hinton and Williams (1986), “Learning representations by back-propagating errors”.
    """

    spec = Spec(
        name="network",
        title="Neural network",
        help="Learns its own features in hidden layers, by passing each error backwards.",
        score_kind=ScoreKind.LOG_ODDS,
        settings=_SETTINGS,
        suggest=_suggest,
        shortlist=_shortlist,
        order_matters=lambda settings: True,
    )

    sizes: tuple[int, ...]
    """The number of features, of units in each hidden layer, and of outputs. Two classes share one output."""
    state: Array
    """Row 0 holds every weight, layer by layer. Under Adam, rows 1 and 2 hold the moments m and v."""
    binary: bool

    @classmethod
    def slots(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Slots:
        return units.slots(examples, _sizes(examples, settings), hand_set)

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet = NOTHING_SET) -> Self:
        sizes, adam = _sizes(examples, settings), settings["solver"] == "adam"
        if (count := weight_count(sizes)) > MOST_WEIGHTS:
            raise InputError(
                f"This network would have {count:,} weights, and the limit is {MOST_WEIGHTS:,}. "
                "Choose fewer hidden units or fewer features."
            )
        state = np.zeros((3 if adam else 1, count), precision_for(examples.x) if adam else float)
        random, layers = np.random.default_rng([examples.seed, 3]), as_layers(state[0], sizes)
        for layer in layers:
            # A text has few of the features, so each of them may start with more weight.
            inputs = len(layer) - 1 if layer is not layers[0] else examples.x.size / max(len(examples), 1)
            deviation = ACTIVATIONS[settings["activation"]].gain / math.sqrt(max(inputs, 1))
            drawn = random.standard_normal(layer[1:].shape, np.float32) * deviation
            # Plain steps are for checking by hand, so they start from two decimals.
            layer[1:] = drawn * _ADAM_START if adam else drawn.astype(float).round(2)
        units.set_by_hand(layers, examples, sizes, hand_set)
        return cls(sizes, state, len(examples.classes) == 2, **cls.base_fields(examples, settings))

    @property
    def activation(self) -> Activation:
        return ACTIVATIONS[str(self.settings["activation"])]

    @cached_property
    def layers(self) -> list[Array]:
        """The weights as one matrix per layer, in double precision."""
        return as_layers(self.state[0].astype(float, copy=False), self.sizes)

    def plan(self, examples: Examples) -> Plan:
        batches = math.ceil(len(examples) / self.number("batch"))
        later = weight_count(self.sizes[1:])
        per_example = examples.x.size / max(len(examples), 1) * self.sizes[1] + later
        stride = int(min(max(2e7 / (self.number("batch") * per_example), 1 + self.state.size / 100_000), 64))
        cost = 1 + (self.sizes[1] + later / 20) / max(len(examples.classes), 8)
        unit = "example" if self.number("batch") == 1 else "batch"
        return Plan(int(self.number("passes")) * batches, unit, batches, stride, scoring_cost=cost)

    def _descent(self, examples: Examples) -> Descent:
        return Descent(examples, self.sizes, self.settings, self.state)

    def learn(self, examples: Examples, until: int) -> Self:
        if until <= self.step or self.finished:
            return self
        descent = self._descent(examples)
        reached = descent.run(self.step, until, self.plan(examples).steps)
        if reached < until:
            return replace(self.learn(examples, reached), finished=True)
        return replace(self, state=descent.state, step=until)

    def parameters(self) -> dict[str, Array]:
        return {f"layer {number}": layer for number, layer in enumerate(self.layers, 1)}

    def next_examples(self, examples: Examples) -> Array:
        return examples.batch(self.step, int(self.number("batch")))

    def describe_step(self, examples: Examples, after: Self) -> Step:
        return describe_batch(self._descent(examples), after.state, self.step, self.plan(examples))

    def by_class(self, outputs: Array) -> Array:
        """Expand the outputs to one score per class. Of two classes, the negative one scores 0."""
        if not self.binary:
            return outputs
        both = np.zeros((*outputs.shape[:-1], 2))
        both[..., self.positive] = outputs[..., 0]
        return both

    def predict(self, x: Matrix) -> Verdicts:
        return self.verdicts(self.by_class(forward(self.layers, self.activation, x)[1][-1]))

    def portable(self) -> Portable:
        first, *later = *self.layers[:-1], self.by_class(self.layers[-1])
        weights, activation = dict(enumerate(first[1:])), str(self.settings["activation"])
        return Portable(first[0], weights=weights, layers=tuple(later), activation=activation)

    def restricted_to(self, x: Matrix) -> tuple[Array, Array, list[Array]]:
        """One item's feature indices and values, and the layers with the rows of other features removed."""
        index, values = entries(x, 0)
        features = np.arange(self.sizes[0])[index]
        return features, values, [self.layers[0][np.append(0, features + 1)], *self.layers[1:]]

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        features, values, layers = self.restricted_to(x)
        merged = self.by_class(effective_weights(layers, self.activation, values))
        terms = Terms.dot_product(schema, features, values, merged[1:], merged[0])
        return replace(terms, style=_EffectStyle(), notes=(_EFFECTIVE,))

    def without_training_state(self) -> Self:
        return replace(self, state=self.state[:1])

    def reveals(self, noun: str) -> list[str]:
        return [f"The network’s weights. They list no {noun}, but a large network can memorise unusual ones."]

    def is_sound(self, features: int, classes: int) -> bool:
        outputs = 1 if self.binary else classes
        fits = len(self.sizes) > 2 and (self.sizes[0], self.sizes[-1]) == (features, outputs)
        shapes = [(rows, weight_count(self.sizes)) for rows in (1, 3)]
        return fits and self.state.shape in shapes and min(self.sizes) >= 0


def _sizes(examples: Examples, settings: Settings) -> tuple[int, ...]:
    outputs = 1 if len(examples.classes) == 2 else len(examples.classes)
    return len(examples.schema), *map(int, settings["hidden"].split(",")), outputs
