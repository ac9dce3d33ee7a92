"""What logistic regression maximises, and one L-BFGS iteration towards its top."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from core.base.frozen import Array, Matrix, replace
from core.models.examples import Examples
from core.models.linear import lbfgs
from core.models.linear.lbfgs import Search
from core.models.linear.preconditioner import Preconditioner, local, overall

_REFITS = (4, 12, 28, 60, 124)
"""These are the iterations at which L-BFGS measures the curvature again."""


@dataclass(frozen=True)
class Objective:
    """The mean of log P(y | x, w), less decay/2 · |w|². The penalty spares the bias.

    Activations here are weight vectors × examples, since numpy reduces along a short last axis slowly.
    """

    tolerance: ClassVar[float] = 1e-7
    """L-BFGS stops once an iteration gains less than this share."""
    memory: ClassVar[int] = 10
    """L-BFGS keeps this many of its latest moves."""

    x: Matrix
    y: Array
    binary: bool
    decay: float
    bias: bool
    weights: Array | None = None
    """They are the examples' weights, over the mean weight of the whole training part."""
    penalty: float = 0
    """This is λ, of which `decay` is each example's share."""

    @classmethod
    def on(cls, examples: Examples, batch: Array | None, penalty: float, bias: bool) -> Self:
        """On a batch of the examples, or on all of them."""
        x, y, weights = examples.x, examples.positive_second.y, examples.weights
        if batch is not None:
            x, y, weights = x[batch], y[batch], examples.weights_of(batch)
        relative = None if weights is None else weights * (len(examples) / examples.total_weight)
        return cls(x, y, len(examples.classes) == 2, penalty / examples.total_weight, bias, relative, penalty)

    def weighted(self, by_example: Array) -> Array:
        return by_example if self.weights is None else by_example * self.weights

    def activations(self, weights: Array) -> Array:
        z = self.x @ weights[:, :-1].T.astype(self.x.dtype, copy=False)
        return np.asarray(np.add(z.T, weights[:, -1:], order="C"))

    def _per_example(self, z: Array) -> tuple[Array, Array, Array]:
        """The true class's activation less the largest, the log of the evidence, and the errors."""
        z = np.vstack([np.zeros_like(z), z]) if self.binary else z
        z = z - z.max(axis=0)
        truth = self.y.astype(np.intp) * len(self.y) + np.arange(len(self.y))
        own = z.take(truth)
        odds = np.exp(np.maximum(z, -60, out=z), out=z)  # smaller odds would be slow denormals in float32
        evidence = odds.sum(axis=0)
        errors = np.divide(odds, -evidence, out=odds)  # this is −P(y | x), to which the true class adds 1
        errors.ravel()[truth] += 1
        return own, np.log(evidence), errors[int(self.binary) :]

    def errors(self, z: Array) -> Array:
        """1[y = y*] − P(y | x), for each weight vector and example."""
        return self._per_example(z)[2]

    def likelihood(self, z: Array) -> tuple[float, Array]:
        """The mean of log P(y* | x), and the errors, both with each example counted by its weight."""
        own, log_evidence, errors = map(self.weighted, self._per_example(z))
        return float(own.sum() - log_evidence.sum()) / len(self.y), errors

    def penalised(self, weights: Array, likelihood: float, errors: Array) -> tuple[float, Array]:
        w, gradient = weights[:, :-1], np.empty_like(weights)
        gradient[:, :-1] = (errors / len(self.y)).astype(self.x.dtype, copy=False) @ self.x - self.decay * w
        gradient[:, -1] = errors.mean(axis=1) * self.bias
        return likelihood - self.decay / 2 * float(np.vdot(w, w)), gradient

    def __call__(self, weights: Array) -> tuple[float, Array]:
        """The value and its gradient."""
        return self.penalised(weights, *self.likelihood(self.activations(weights)))

    def begin(self, weights: Array) -> Search:
        z = self.activations(weights)
        return Search(*self.penalised(weights, *self.likelihood(z)), z)

    def curvatures(self, z: Array) -> Array:
        """Each example's p·(1 − p), averaged over the weight vectors."""
        errors = np.abs(self.errors(z))
        return self.weighted((errors * (1 - errors)).mean(axis=0))

    def resumed(
        self, examples: Examples, weights: Array, search: Search | None, iteration: int
    ) -> tuple[Search, Preconditioner]:
        """Where an L-BFGS iteration starts from."""
        search = search or self.begin(weights)
        if iteration in _REFITS or not (iteration or isinstance(examples.x, np.ndarray)):
            refitted = local(examples, self.curvatures(search.activations), self.penalty, self.bias)
            search = replace(search, preconditioner=refitted)
        return search, search.preconditioner or examples.derived(overall, self.penalty, self.bias)

    def iterate(
        self, weights: Array, search: Search, precondition: Preconditioner
    ) -> tuple[Array, Search | None]:
        """The next weights, and the search from there unless they are the optimum."""
        heading = lbfgs.direction(search, precondition)
        first_slope = float(np.vdot(heading, search.gradient))
        if not first_slope > 0:
            return weights, None
        shift, w, d = self.activations(heading), weights[:, :-1], heading[:, :-1]
        along, length = float(np.vdot(w, d)), float(np.vdot(d, d))
        z, likelihood, errors = search.activations, 0.0, shift

        def slope_at(distance: float) -> float:
            nonlocal z, likelihood, errors
            z = search.activations + distance * shift
            likelihood, errors = self.likelihood(z)
            return float(np.vdot(errors, shift)) / len(self.y) - self.decay * (along + distance * length)

        distance = lbfgs.line_search(slope_at, first_slope)
        move = distance * heading
        value, gradient = self.penalised(moved := weights + move, likelihood, errors)
        turn = search.gradient - gradient
        curvature = float(np.vdot(move, turn))
        if curvature <= 0 or distance * first_slope <= self.tolerance * max(abs(value), 1e-2):
            return moved, None
        kept = slice(-self.memory, None)
        history = (
            (*search.moves, move)[kept],
            (*search.turns, turn)[kept],
            (*search.curvatures, curvature)[kept],
        )
        return moved, Search(value, gradient, z, search.preconditioner, *history)
