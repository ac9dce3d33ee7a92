"""Backpropagation on a batch, and the two rules that move the weights: the plain step and Adam."""

import math
from typing import Any, NamedTuple

import numpy as np

from core.base.frozen import Array, Matrix
from core.base.settings import Settings
from core.models.examples import Examples
from core.models.network.backpropagation import ACTIVATIONS, as_layers

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8
"""Adam's constants, from Kingma and Ba (2015), “Adam: a method for stochastic optimization”."""
LARGEST_NORM = 1e15
"""Training stops before the length of the weight vector passes this, so that no score can overflow."""
_LEAST_LOG = -30
_FLUSH_EVERY, _NEGLIGIBLE = 64, 1e-20
"""How often tiny numbers are set to 0, and what counts as tiny. Subnormal numbers are very slow."""


class Passes(NamedTuple):
    """The arrays of one batch's forward and backward pass, each with a column per example."""

    inputs: list[Array]
    """Each layer's inputs, below a row of ones for the bias. For a sparse batch the first has only the ones.
    """
    outputs: list[Array]
    """Each hidden layer's outputs h, and then the probabilities."""
    deltas: list[Array]
    """Each layer's errors δ, divided by the batch size so that summing them gives a mean."""


def used_columns(x: Matrix) -> tuple[Array, Matrix]:
    """Drop a sparse batch's empty columns. Returns the first layer's rows to keep, and the smaller batch."""
    used = np.zeros(x.shape[1] + 1, bool)
    used[0] = used[1:][x.indices] = True
    rows = np.flatnonzero(used)
    places = np.empty(len(used), x.indices.dtype)
    places[rows] = np.arange(-1, len(rows) - 1)
    return rows, type(x)((x.data, places[1:].take(x.indices), x.indptr), (x.shape[0], len(rows) - 1))


def precision_for(x: Matrix) -> Any:
    """The float type to train in: float32, which is twice as fast, unless the features could overflow it."""
    values = x if isinstance(x, np.ndarray) else x.data
    return np.float32 if max(values.max(initial=0), -values.min(initial=0)) < 1e6 else np.float64


def _in_precision(examples: Examples, precision: Any) -> tuple[Matrix, Array | None]:
    """The features, and the examples' weights divided by their mean, converted to this float type."""
    x, weights = examples.x, examples.weights
    x = np.ascontiguousarray(x, precision) if isinstance(x, np.ndarray) else x.astype(precision)
    return x, None if weights is None else (weights / weights.mean()).astype(precision)


def adam_factors(step: int, steps: int) -> tuple[float, float]:
    """Two factors of Adam's step size: a linear decay over the run, and the bias correction."""
    return 1 - step / steps, math.sqrt(1 - BETA_2 ** (step + 1)) / (1 - BETA_1 ** (step + 1))


class Descent:
    """Trains a network in place, on a private copy of its weights and of Adam's moments."""

    def __init__(self, examples: Examples, sizes: tuple[int, ...], settings: Settings, state: Array) -> None:
        """Row 0 of `state` holds the weights. Under Adam, rows 1 and 2 hold the moments m and v."""
        self.state, self.examples, self.sizes = state.copy(), examples, sizes
        self.activation, self.rate = ACTIVATIONS[settings["activation"]], settings["rate"]
        self.size, self.penalty = settings["batch"], settings["penalty"]
        self.squared = settings.get("loss") == "squared"
        self.decay = self.penalty / examples.total_weight
        self._x, self.relative = examples.derived(_in_precision, state.dtype)
        self._y, self._sparse = examples.positive_second.y, not isinstance(self._x, np.ndarray)
        self.targets = np.eye(len(examples.classes), dtype=state.dtype)[-sizes[-1] :]
        self._layers = as_layers(self.state[0], sizes)
        # On text the first layer is handled apart, since only the rows of a batch's words are at stake.
        self._dense_from = self._layers[0].size if self._sparse else 0
        self._dense = tuple(self.state[:, self._dense_from :])
        self._gradient = np.empty_like(self._dense[0])
        self._penalised = np.full_like(self._gradient, self.decay)
        for layer in as_layers(self._penalised, sizes[self._sparse :]):
            layer[0] = 0
        self.gradients = [np.zeros(0)] * self._sparse + as_layers(self._gradient, sizes[self._sparse :])
        self.rows: Array | slice = slice(None)
        """Indices of the first layer's rows that `gradients[0]` covers."""
        self._passes: dict[int, Passes] = {}

    def _allocate(self, count: int) -> Passes:
        precision, (features, *hidden, outputs) = self.state.dtype, self.sizes
        inputs = [np.ones((count, 1 if self._sparse else features + 1), precision).T]
        inputs += [np.ones((units + 1, count), precision) for units in hidden]
        results = [*(h[1:] for h in inputs[1:]), np.empty((outputs, count), precision)]
        self._passes[count] = Passes(inputs, results, [np.empty_like(each) for each in results])
        return self._passes[count]

    def backpropagate(self, batch: Array) -> Passes:
        """Run a batch forward and back, leaving the gradient of the penalised objective in `gradients`."""
        inputs, outputs, deltas = passes = self._passes.get(len(batch)) or self._allocate(len(batch))
        layers, gradients, function = self._layers, self.gradients, self.activation.function
        if self._sparse:
            x, first = self._words(batch)
            np.add((x @ first[1:]).T, first[0, :, None], outputs[0])
        else:
            inputs[0][1:] = self._x.take(batch, axis=0).T
            np.dot(layers[0].T, inputs[0], outputs[0])
        for i in range(1, len(layers)):
            function(outputs[i - 1], outputs[i - 1])
            np.dot(layers[i].T, inputs[i], outputs[i])

        o = _link(outputs[-1], is_softmax=len(outputs[-1]) > 1 and not self.squared)
        delta = np.subtract(self.targets.take(self._y.take(batch), 1), o, deltas[-1])
        if self.squared:
            delta *= o * (1 - o)
        delta *= 1 / len(batch) if self.relative is None else self.relative.take(batch) / len(batch)
        for i in range(len(layers) - 1, 0, -1):
            np.dot(inputs[i], delta.T, gradients[i])
            delta = np.dot(layers[i][1:], delta, deltas[i - 1])
            delta *= self.activation.slope(outputs[i - 1])
        if self._sparse:
            by_word = x.T @ delta.T
            gradients[0] = np.vstack([delta.sum(axis=1), by_word - self.decay * first[1:]])
        else:
            np.dot(inputs[0], delta.T, gradients[0])
        if self.decay:
            self._gradient -= self._penalised * self._dense[0]
        return passes

    def _words(self, batch: Array) -> tuple[Matrix, Array]:
        """A sparse batch and the first layer, cut down to the batch's words unless the penalty needs them
        all.
        """
        if self.decay and len(self.state) == 1:
            return self._x[batch], self._layers[0]
        self.rows, x = used_columns(self._x[batch])
        return x, self._layers[0].take(self.rows, axis=0)

    def run(self, start: int, stop: int, steps: int) -> int:
        """Take the steps from `start` up to `stop`. Returns `stop`, or the step at which the weights
        diverged.
        """
        move = _plain if len(self.state) == 1 else _adam
        first = [row[: self._dense_from].reshape(-1, self.sizes[1]) for row in self.state]
        with np.errstate(over="ignore", invalid="ignore"):
            for step in range(start, stop):
                self.backpropagate(self.examples.batch(step, self.size))
                rate = self.rate if move is _plain else self.rate * math.prod(adam_factors(step, steps))
                move(rate, self._gradient, *self._dense)
                squared_length = self._dense[0].dot(self._dense[0])
                if self._sparse:
                    moved = [each[self.rows] for each in first]
                    move(rate, self.gradients[0], *moved)
                    for each, updated in zip(first, moved, strict=True):
                        each[self.rows] = updated
                    squared_length += np.vdot(moved[0], moved[0])
                if not squared_length < LARGEST_NORM**2:
                    return step
                if move is _adam and not step % _FLUSH_EVERY:
                    for each in self._dense:
                        each[np.abs(each) < _NEGLIGIBLE] = 0
        return stop


def _link(z: Array, is_softmax: bool) -> Array:
    """Turn scores into outputs in place, by their softmax or else by the sigmoid of each."""
    if is_softmax:
        z -= np.maximum.reduce(z)
    np.maximum(z, _LEAST_LOG, out=z)
    if is_softmax:
        np.exp(z, z)
        z /= np.add.reduce(z)
    else:
        np.exp(np.negative(z, z), z)
        z += 1
        np.reciprocal(z, z)
    return z


def _plain(rate: float, g: Array, w: Array) -> None:
    """The gradient step w ← w + α g, in place. It overwrites g."""
    g *= rate
    w += g


def _adam(rate: float, g: Array, w: Array, m: Array, v: Array) -> None:
    """Adam's step w ← w + η m / (√v + ε), in place, where m and v are running means of g and g²."""
    g *= 1 - BETA_1
    m *= BETA_1
    m += g
    g *= g
    g *= (1 - BETA_2) / (1 - BETA_1) ** 2
    v *= BETA_2
    v += g
    np.sqrt(v, g)
    g += EPSILON
    np.divide(m, g, g)
    g *= rate
    w += g
