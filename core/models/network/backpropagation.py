"""The forward pass and backpropagation for one example, as the lecture writes them.

A layer is a matrix with a column for each unit: first its bias, and then a weight for each of its inputs.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from core.base.frozen import Array
from core.models.expression import SIGMOID, Expression, call, constant, squared
from core.models.scores import sigmoid, softmax


class Activation(NamedTuple):
    """A hidden unit's activation function, with its derivative and what else training and explaining need."""

    symbol: str
    function: Callable[..., Array]
    """Computes h(a). Like numpy's own functions, it accepts an array to write into."""
    slope: Callable[[Array], Array]
    """Computes the derivative from the unit's output h."""
    written_slope: Callable[[Expression], Expression]
    """The same derivative as an expression, for display."""
    secant: Callable[[Array], Array]
    """Computes (h(a) − h(0)) / a, or the derivative where a is 0."""
    at_zero: float
    gain: float
    """The standard deviation of the initial weights, times the square root of the number of inputs."""
    meaning: str = ""
    """The function's definition, if a calculator lacks it."""


def forward(layers: Sequence[Array], activation: Activation, x: Array) -> tuple[list[Array], list[Array]]:
    """The forward pass. Returns each layer's inputs and weighted sums, of which the last are the scores."""
    inputs, sums = [x], [layers[0][0] + x @ layers[0][1:]]
    for w in layers[1:]:
        inputs.append(activation.function(sums[-1]))
        sums.append(w[0] + inputs[-1] @ w[1:])
    return inputs, sums


def gradient(
    layers: Sequence[Array], activation: Activation, x: Array, y: Array, squared: bool = False
) -> list[Array]:
    """Backpropagation: the gradient g of log P(y | x) for each layer. A plain step is W ← W + α g.

    `y` is 1 at the output of the example's class, and 0 at any other. `Descent` is the fast form of this.
    With `squared`, every output o is a sigmoid, and g is the gradient of −½ Σ (y − o)².
    """
    inputs, sums = forward(layers, activation, x)
    o = sigmoid(sums[-1]) if len(y) == 1 or squared else softmax(sums[-1][None])[0]
    deltas = [o * (1 - o) * (y - o) if squared else y - o]
    for w, h in zip(layers[:0:-1], inputs[:0:-1], strict=True):
        deltas.insert(0, activation.slope(h) * (w[1:] @ deltas[0]))
    return [np.outer(np.append(1, h), delta) for h, delta in zip(inputs, deltas, strict=True)]


def effective_weights(layers: Sequence[Array], activation: Activation, x: Array) -> Array:
    """The single linear layer that gives this item the same scores as the whole network.

    A unit's output is h(0) + s·a, where a is its weighted sum and s = (h(a) − h(0)) / a. With every s held at
    this item's value, the network is linear.
    """
    sums, merged = forward(layers, activation, x)[1], layers[-1]
    for w, a in zip(layers[-2::-1], sums[-2::-1], strict=True):
        offset = merged[0] + activation.at_zero * merged[1:].sum(axis=0)
        merged = w @ (activation.secant(a)[:, None] * merged[1:])
        merged[0] += offset
    return merged


def weight_count(sizes: Sequence[int]) -> int:
    """The number of weights and biases, given the sizes of the input, hidden and output layers."""
    return sum((inputs + 1) * units for inputs, units in pairwise(sizes))


def as_layers(flat: Array, sizes: Sequence[int]) -> list[Array]:
    """Slice one flat vector of all the weights into a matrix per layer, without copying."""
    layers, start = [], 0
    for inputs, units in pairwise(sizes):
        layers.append(flat[start : start + (inputs + 1) * units].reshape(inputs + 1, units))
        start += layers[-1].size
    return layers


def _relu(a: Array, out: Array | None = None) -> Any:
    return np.maximum(a, 0, out=out)


def _sigmoid(a: Array, out: Array | None = None) -> Any:
    """The logistic function. Its input is floored at −40, or exp could overflow in single precision."""
    return np.divide(1, 1 + np.exp(-np.maximum(a, -40)), out=out)


def _step(h: Array) -> Any:
    return h > 0


def _tanh_secant(a: Array) -> Any:
    return np.divide(np.tanh(a), a, out=np.ones_like(a), where=a != 0)


ACTIVATIONS = {
    "relu": Activation(
        symbol="ReLU",
        function=_relu,
        slope=_step,
        written_slope=lambda h: call("sign", np.sign, h),
        secant=lambda a: 1.0 * _step(a),
        at_zero=0,
        gain=2**0.5,
        meaning="ReLU(…) is max(0, …)",
    ),
    "tanh": Activation(
        symbol="tanh",
        function=np.tanh,
        slope=lambda h: 1 - h * h,
        written_slope=lambda h: constant(1) - squared(h),
        secant=_tanh_secant,
        at_zero=0,
        gain=1,
    ),
    "sigmoid": Activation(
        symbol="σ",
        function=_sigmoid,
        slope=lambda h: h * (1 - h),
        written_slope=lambda h: h * (constant(1) - h),
        secant=lambda a: _tanh_secant(a / 2) / 4,  # since σ(a) − ½ = tanh(a / 2) / 2, with nothing to cancel
        at_zero=0.5,
        gain=2,
        meaning=SIGMOID,
    ),
}
