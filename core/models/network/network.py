"""A neural network: hidden layers learn the features on which the last one is a logistic regression."""

import math
from functools import cached_property
from typing import Any, Self

import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted
from core.base.frozen import Array, Matrix, replace
from core.base.settings import Settings, Value
from core.base.worksheet import Section, short
from core.data.items import Kind
from core.features.conversions import InputForm
from core.features.group import Schema
from core.models.displays import Display, Layers
from core.models.examples import Examples, entries
from core.models.explanation import Explanation
from core.models.expression import LONGEST_VECTOR
from core.models.hand_set import HandSet, Slots
from core.models.linear.working import dot_products
from core.models.model import DISCRIMINATIVE, Context, DataTraits, Model, Plan, Shortlist
from core.models.network import units
from core.models.network.activations import ACTIVATIONS, Activation
from core.models.network.backpropagation import as_layers, effective_weights, forward, weight_count
from core.models.network.descent import Descent, batch_at, precision_for
from core.models.network.settings import DECLARED, suited
from core.models.network.steps import described_step
from core.models.portable import Portable
from core.models.problems import Problem, next_weights
from core.models.scores import ScoreKind, Verdicts
from core.models.step import Step
from core.models.terms import Products, Terms
from core.models.working import decision

MOST_WEIGHTS = 20_000_000
_EFFECTIVE = "These weights hold for this item only: they follow from how strongly each unit responds to it."
_ADAM_START = 0.3
"""Adam's steps are small and even, so it does better from smaller weights."""


class Network(Model, tag="network"):
    name = "network"
    title = "Neural network"
    help = "Learns its own features in hidden layers, by passing each error backwards."
    score_kind = ScoreKind.LOG_ODDS
    declared = DECLARED
    settable = True
    why_no_samples = DISCRIMINATIVE

    sizes: tuple[int, ...]
    """They count the features, each hidden layer's units, and the outputs, of which two classes share one."""
    state: Array
    """Its first row holds every weight, layer by layer. Under Adam, the running means m and v follow."""
    binary: bool

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        return InputForm("numbers", comparable=True)

    @classmethod
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        return suited(traits)

    @classmethod
    def shortlist(cls, kind: Kind, rows: int) -> Shortlist:
        features = {"table": "columns", "image": "strokes", "text": "tf-idf"}[kind]
        return Shortlist([(features, {})], rank=4, quick=[0])

    @classmethod
    def order_matters(cls, settings: Settings) -> bool:
        return True

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        hidden = f"h = {ACTIVATIONS[settings['activation']].symbol}(W f(x))"
        return f"{hidden},  P = σ(w · h)" if classes == 2 else f"{hidden},  P = softmax(w_y · h)"

    @classmethod
    def slots(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Slots:
        return units.slots(examples, _sizes(examples, settings), hand_set)

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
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
        return cls(sizes, state, len(examples.classes) == 2, **cls.common(examples, settings))

    @property
    def activation(self) -> Activation:
        return ACTIVATIONS[str(self.settings["activation"])]

    @cached_property
    def layers(self) -> list[Array]:
        """Predictions are always made in double precision."""
        return as_layers(self.state[0].astype(float, copy=False), self.sizes)

    def plan(self, examples: Examples) -> Plan:
        batches = math.ceil(len(examples) / self.number("batch"))
        later = weight_count(self.sizes[1:])
        per_example = examples.x.size / max(len(examples), 1) * self.sizes[1] + later
        stride = int(min(max(2e7 / (self.number("batch") * per_example), 1 + self.state.size / 100_000), 64))
        cost = 1 + (self.sizes[1] + later / 20) / max(len(examples.classes), 8)
        return Plan(int(self.number("passes")) * batches, "batch", batches, stride, scoring_cost=cost)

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

    def upcoming(self, examples: Examples) -> Array:
        return batch_at(examples, int(self.number("batch")), self.step)

    def describe_step(self, examples: Examples, after: Self) -> Step:
        return described_step(self._descent(examples), after.state, self.step, self.plan(examples))

    def outcome(self, examples: Examples) -> str:
        if self.finished:
            return "Stopped: the weights were growing without bound. Try a smaller learning rate."
        return ""

    def _by_class(self, outputs: Array) -> Array:
        """Of two classes, the negative one scores 0."""
        if not self.binary:
            return outputs
        both = np.zeros((*outputs.shape[:-1], 2))
        both[..., self.positive] = outputs[..., 0]
        return both

    def predict(self, x: Matrix) -> Verdicts:
        return self.verdicts(self._by_class(forward(self.layers, self.activation, x)[1][-1]))

    def portable(self) -> Portable:
        first, *later = *self.layers[:-1], self._by_class(self.layers[-1])
        weights, activation = dict(enumerate(first[1:])), str(self.settings["activation"])
        return Portable(first[0], weights=weights, layers=tuple(later), activation=activation)

    def _on_present(self, x: Matrix) -> tuple[Array, Array, list[Array]]:
        """One row's features and their values, with the layers cut down to those."""
        index, values = entries(x, 0)
        features = np.arange(self.sizes[0])[index]
        return features, values, [self.layers[0][np.append(0, features + 1)], *self.layers[1:]]

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        features, values, layers = self._on_present(x)
        merged = self._by_class(effective_weights(layers, self.activation, values))
        return Terms(
            style=Products(),
            base_name="bias",
            base=merged[0],
            base_factors=merged[0],
            names=tuple(schema.names[j] for j in features.tolist()),
            values=tuple(values.tolist()),
            scores=values[:, None] * merged[1:] + 0.0,
            features=features,
            factors=merged[1:],
            notes=(_EFFECTIVE,),
        )

    def working(self, context: Context, x: Matrix, explanation: Explanation, notation: str) -> list[Section]:
        _, values, layers = self._on_present(x)
        names = units.names(context.examples, self.sizes)
        owners = [self.positive] if self.binary else list(range(len(explanation.classes)))
        return [
            units.forward_pass(layers, self.activation, values, names, context.standardised),
            decision(explanation),
            dot_products(explanation, owners, []),
        ]

    def given(self, context: Context) -> list[Section]:
        if max(self.sizes) >= LONGEST_VECTOR:
            return []
        names = units.names(context.examples, self.sizes)
        return [
            Section(
                f"Weights into layer {depth + 1}",
                ("", "bias", *names[depth]),
                [(name, *map(short, w)) for name, w in zip(names[depth + 1], layer.T, strict=True)],
            )
            for depth, layer in enumerate(self.layers)
        ]

    def step_problems(self, examples: Examples) -> dict[str, Problem]:
        return next_weights(self.describe_step(examples, self.learn(examples, self.step + 1)))

    def summary(self, schema: Schema, classes: int) -> str:
        hidden = " and ".join(map(str, self.sizes[1:-1]))
        return f"{counted(weight_count(self.sizes), 'weight')}, with {hidden} hidden units."

    def displays(self, context: Context) -> list[Display[Any]]:
        def respond(x: Matrix) -> list[Array]:
            inputs, sums = forward(self.layers, self.activation, x)
            chances = self.verdicts(self._by_class(sums[-1])).probabilities
            assert chances is not None
            return [*inputs[1:], chances[:, [self.positive]] if self.binary else chances]

        def diagram() -> Layers:
            note = f"A hidden unit is {self.activation.symbol} of its weighted sum."
            return Layers(units.names(context.examples, self.sizes), self.layers, respond, note)

        return [Display("Network", "Every unit, with the weights between them.", Layers, diagram)]

    def for_export(self) -> Self:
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
