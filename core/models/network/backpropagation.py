"""The forward pass and backpropagation for one example, as the lecture writes them.

A layer is a matrix with a column for each unit: first its bias, and then a weight for each of its inputs.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from core.base.frozen import Array
from core.models.network.activations import Activation
from core.models.scores import sigmoid, softmax


def forward(layers: Sequence[Array], activation: Activation, x: Array) -> tuple[list[Array], list[Array]]:
    """What each layer reads, and the weighted sums that it makes of that. The last sums are the scores."""
    inputs, sums = [x], [layers[0][0] + x @ layers[0][1:]]
    for w in layers[1:]:
        inputs.append(activation.function(sums[-1]))
        sums.append(w[0] + inputs[-1] @ w[1:])
    return inputs, sums


def gradient(layers: Sequence[Array], activation: Activation, x: Array, y: Array) -> list[Array]:
    """The gradient of log P(y | x), layer by layer. A plain step is W ← W + α g.

    `y` is 1 at the output of the example's class, and 0 at any other. `Descent` is the fast form.
    """
    inputs, sums = forward(layers, activation, x)
    deltas = [y - (sigmoid(sums[-1]) if len(y) == 1 else softmax(sums[-1][None])[0])]
    for w, h in zip(layers[:0:-1], inputs[:0:-1], strict=True):
        deltas.insert(0, activation.slope(h) * (w[1:] @ deltas[0]))
    return [np.outer(np.append(1, h), delta) for h, delta in zip(inputs, deltas, strict=True)]


def effective_weights(layers: Sequence[Array], activation: Activation, x: Array) -> Array:
    """The one layer that gives this item the same scores as the whole network does.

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
    """`sizes` counts the features, each hidden layer's units, and the outputs."""
    return sum((inputs + 1) * units for inputs, units in pairwise(sizes))


def as_layers(flat: Array, sizes: Sequence[int]) -> list[Array]:
    """Views of a vector that holds one layer after another, so that one operation can move them all."""
    layers, start = [], 0
    for inputs, units in pairwise(sizes):
        layers.append(flat[start : start + (inputs + 1) * units].reshape(inputs + 1, units))
        start += layers[-1].size
    return layers
