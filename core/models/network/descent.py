"""Backpropagation on a batch, and the two rules that move the weights: the plain step and Adam."""

import math
from typing import Any, NamedTuple

import numpy as np

from core.base.frozen import Array, Matrix
from core.base.settings import Settings
from core.models.examples import Examples
from core.models.network.activations import ACTIVATIONS
from core.models.network.backpropagation import as_layers

MEAN_KEPT, SQUARE_KEPT, EPSILON = 0.9, 0.999, 1e-8
"""These are β₁, β₂ and ε, as Kingma and Ba chose them for Adam."""
LONGEST = 1e15
"""Training stops before the weights grow longer than this, so that no score can overflow."""
_LEAST_LOG = -30
_FLUSH_EVERY, _NEGLIGIBLE = 64, 1e-20
"""Numbers that only decay end up subnormal, which a processor multiplies a hundred times as slowly."""


class Passes(NamedTuple):
    """One batch's way forward and back. Each array has a column for each example."""

    inputs: list[Array]
    """They are what each layer reads, after a first row of ones. A sparse batch has no rows in the first."""
    outputs: list[Array]
    """They are each hidden layer's h, and then the probabilities."""
    deltas: list[Array]
    """They are divided by the number of examples, so that their sums are means."""


def batch_at(examples: Examples, size: int, step: int) -> Array:
    pass_, place = divmod(step, math.ceil(len(examples) / size))
    return examples.order(pass_)[place * size : (place + 1) * size]


def narrowed(x: Matrix) -> tuple[Array, Matrix]:
    """The rows of the first layer that a sparse matrix needs, the bias first, and its columns for them."""
    used = np.zeros(x.shape[1] + 1, bool)
    used[0] = used[1:][x.indices] = True
    rows = np.flatnonzero(used)
    places = np.empty(len(used), x.indices.dtype)
    places[rows] = np.arange(-1, len(rows) - 1)
    return rows, type(x)((x.data, places[1:].take(x.indices), x.indptr), (x.shape[0], len(rows) - 1))


def precision_for(x: Matrix) -> Any:
    """Single precision is twice as fast, and will do unless a feature's square could overflow it."""
    values = x if isinstance(x, np.ndarray) else x.data
    return np.float32 if max(values.max(initial=0), -values.min(initial=0)) < 1e6 else np.float64


def _in_precision(examples: Examples, precision: Any) -> tuple[Matrix, Array | None]:
    """The features, and each example's weight over the mean weight."""
    x, weights = examples.x, examples.weights
    x = np.ascontiguousarray(x, precision) if isinstance(x, np.ndarray) else x.astype(precision)
    return x, None if weights is None else (weights / weights.mean()).astype(precision)


def adam_factors(step: int, steps: int) -> tuple[float, float]:
    """The share of the run that is left, and the correction for moments that started at 0."""
    return 1 - step / steps, math.sqrt(1 - SQUARE_KEPT ** (step + 1)) / (1 - MEAN_KEPT ** (step + 1))


class Descent:
    """A copy of the weights, and of Adam's moments, that training changes in place."""

    def __init__(self, examples: Examples, sizes: tuple[int, ...], settings: Settings, state: Array) -> None:
        """`state` has the weights as its first row. Under Adam, m and v follow."""
        self.state, self.examples, self.sizes = state.copy(), examples, sizes
        self.activation, self.rate = ACTIVATIONS[settings["activation"]], settings["rate"]
        self.size, self.penalty = settings["batch"], settings["penalty"]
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
        """These rows of the first layer are the ones in its gradient."""
        self._passes: dict[int, Passes] = {}

    def _room(self, count: int) -> Passes:
        precision, (features, *hidden, outputs) = self.state.dtype, self.sizes
        inputs = [np.ones((count, 1 if self._sparse else features + 1), precision).T]
        inputs += [np.ones((units + 1, count), precision) for units in hidden]
        results = [*(h[1:] for h in inputs[1:]), np.empty((outputs, count), precision)]
        self._passes[count] = Passes(inputs, results, [np.empty_like(each) for each in results])
        return self._passes[count]

    def backpropagate(self, batch: Array) -> Passes:
        """Fills `gradients` with the batch's mean gradient, less the penalty's."""
        inputs, outputs, deltas = passes = self._passes.get(len(batch)) or self._room(len(batch))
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

        delta = np.subtract(self.targets.take(self._y.take(batch), 1), _link(outputs[-1]), deltas[-1])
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
        """The batch and the first layer. Only a plain step's penalty reaches the words that are absent."""
        if self.decay and len(self.state) == 1:
            return self._x[batch], self._layers[0]
        self.rows, x = narrowed(self._x[batch])
        return x, self._layers[0].take(self.rows, axis=0)

    def run(self, start: int, stop: int, steps: int) -> int:
        """Takes these steps of a run. It gives `stop`, or the first step that made the weights too long."""
        move = _plain if len(self.state) == 1 else _adam
        first = [row[: self._dense_from].reshape(-1, self.sizes[1]) for row in self.state]
        with np.errstate(over="ignore", invalid="ignore"):
            for step in range(start, stop):
                self.backpropagate(batch_at(self.examples, self.size, step))
                rate = self.rate if move is _plain else self.rate * math.prod(adam_factors(step, steps))
                move(rate, self._gradient, *self._dense)
                squared_length = self._dense[0].dot(self._dense[0])
                if self._sparse:
                    moved = [each[self.rows] for each in first]
                    move(rate, self.gradients[0], *moved)
                    for each, own in zip(first, moved, strict=True):
                        each[self.rows] = own
                    squared_length += np.vdot(moved[0], moved[0])
                if not squared_length < LONGEST**2:
                    return step
                if move is _adam and not step % _FLUSH_EVERY:
                    for each in self._dense:
                        each[np.abs(each) < _NEGLIGIBLE] = 0
        return stop


def _link(z: Array) -> Array:
    """Turns the scores into probabilities, in place."""
    if len(z) > 1:
        z -= np.maximum.reduce(z)
    np.maximum(z, _LEAST_LOG, out=z)
    if len(z) > 1:
        np.exp(z, z)
        z /= np.add.reduce(z)
    else:
        np.exp(np.negative(z, z), z)
        z += 1
        np.reciprocal(z, z)
    return z


def _plain(rate: float, g: Array, w: Array) -> None:
    """w ← w + α g. Like `_adam`, it uses g up as room to work in."""
    g *= rate
    w += g


def _adam(rate: float, g: Array, w: Array, m: Array, v: Array) -> None:
    """w ← w + η m / (√v + ε), where m and v are running means of g and g²."""
    g *= 1 - MEAN_KEPT
    m *= MEAN_KEPT
    m += g
    g *= g
    g *= (1 - SQUARE_KEPT) / (1 - MEAN_KEPT) ** 2
    v *= SQUARE_KEPT
    v += g
    np.sqrt(v, g)
    g += EPSILON
    np.divide(m, g, g)
    g *= rate
    w += g
