"""The objective that logistic regression maximises, and one L-BFGS iteration on it."""

import dataclasses
from dataclasses import dataclass
from typing import Literal, Self, TypeVar

import numpy as np

from core.base.frozen import Array, Matrix, replace, with_values
from core.base.progress import report
from core.models.examples import Examples
from core.models.linear import lbfgs
from core.models.linear.lbfgs import LbfgsState, dot
from core.models.linear.preconditioner import Preconditioner, global_preconditioner, local_preconditioner
from core.models.linear.weights import Linear

M = TypeVar("M", bound=Linear)

_REFITS = (4, 12, 28, 60, 124)
"""The iterations at which L-BFGS refits its preconditioner."""
ROUGH_TOLERANCE = 1e-3
"""For many weights. Going on to the usual tolerance takes three times as long, and validates no better."""
MANY_WEIGHTS = 1000


@dataclass(frozen=True)
class Objective:
    """The mean log-likelihood of some examples, minus the penalty decay/2 · |w|², which spares the bias.

    Activations here are weight vectors × examples, since numpy reduces along a short last axis slowly.
    """

    x: Matrix
    y: Array
    binary: bool
    decay: float
    bias: bool
    weights: Array | None = None
    """Each example's weight divided by the mean weight of the training part, or None if unweighted."""
    penalty: float = 0
    """The penalty λ on the summed loss. `decay` is λ divided by the total weight of the examples."""
    tolerance: float = 1e-7
    """L-BFGS stops when an iteration improves the objective by less than this fraction."""
    precision: type = np.float64
    """The type of the activations and the gradients."""
    rare: float = 20
    """Which words `local_preconditioner` treats alike."""

    @classmethod
    def on(cls, examples: Examples, batch: Array | None, penalty: float, bias: bool) -> Self:
        """The objective on the examples at the indices in `batch`, or on all of them if it is None."""
        x, y, weights = examples.x, examples.positive_second.y, examples.weights
        if batch is not None:
            x, y, weights = x[batch], y[batch], examples.weights_of(batch)
        relative = None if weights is None else weights * (len(examples) / examples.total_weight)
        return cls(x, y, len(examples.classes) == 2, penalty / examples.total_weight, bias, relative, penalty)

    def suited_to_size(self, examples: Examples) -> Self:
        """With many weights, stop at the rough tolerance, for which single precision is usually enough."""
        if len(examples.schema) * (1 if self.binary else len(examples.classes)) < MANY_WEIGHTS:
            return self
        rough = dataclasses.replace(self, tolerance=ROUGH_TOLERANCE)
        if self.penalty < 1e-6 or (x := examples.derived(_in_single_precision)) is None:
            return rough
        return dataclasses.replace(rough, x=x, precision=np.float32)

    @property
    def memory(self) -> int:
        """Number of past moves that L-BFGS remembers. More are slower, and pay only near the optimum."""
        return 4 if self.tolerance >= 1e-3 else 10

    @property
    def _layout(self) -> Literal["C", "F"]:
        """The memory order of weights and gradients. Sparse products want a feature's weights together."""
        return "F" if self.precision is np.float32 and not isinstance(self.x, np.ndarray) else "C"

    def weighted(self, by_example: Array) -> Array:
        return by_example if self.weights is None else by_example * self.weights

    def activations(self, weights: Array) -> Array:
        z = self.x @ weights[:, :-1].T.astype(self.x.dtype, copy=False)
        return np.asarray(np.add(z.T, weights[:, -1:].astype(self.precision), order="C"))

    def _per_example(self, z: Array) -> tuple[Array, Array, Array]:
        """For each example: its true class's activation and the log-sum-exp, both shifted, and its errors."""
        z = np.vstack([np.zeros_like(z), z]) if self.binary else z
        z = z - z.max(axis=0)
        truth = self.y.astype(np.intp) * len(self.y) + np.arange(len(self.y))
        true_class = z.take(truth)
        odds = np.exp(np.maximum(z, -60, out=z), out=z)  # smaller odds would be slow denormals in float32
        evidence = odds.sum(axis=0)
        errors = np.divide(odds, -evidence, out=odds)  # this is −P(y | x), to which the true class adds 1
        errors.ravel()[truth] += 1
        return true_class, np.log(evidence), errors[int(self.binary) :]

    def errors(self, z: Array) -> Array:
        """The target minus the predicted probability, for each weight vector and example."""
        return self._per_example(z)[2]

    def likelihood(self, z: Array) -> tuple[float, Array]:
        """The weighted mean of log P(true class | x), and the weighted errors, from the activations."""
        true_class, log_evidence, errors = map(self.weighted, self._per_example(z))
        return float(true_class.sum() - log_evidence.sum()) / len(self.y), errors

    def penalised(self, weights: Array, likelihood: float, errors: Array) -> tuple[float, Array]:
        """The objective's value and gradient, from the results of `likelihood`."""
        w: Array = weights[:, :-1].astype(self.precision, copy=False)
        gradient: Array = np.empty(weights.shape, self.precision, self._layout)
        shares = (errors / len(self.y)).astype(self.x.dtype, copy=False)
        np.subtract(shares @ self.x, self.decay * w, out=gradient[:, :-1])
        is_single = self.precision is np.float32
        gradient[:, -1] = (shares @ np.ones_like(shares[0]) if is_single else errors.mean(axis=1)) * self.bias
        return likelihood - self.decay / 2 * dot(w, w), gradient

    def __call__(self, weights: Array) -> tuple[float, Array]:
        """The objective's value and gradient at these weights."""
        return self.penalised(weights, *self.likelihood(self.activations(weights)))

    def begin(self, weights: Array) -> LbfgsState:
        """The state of L-BFGS at these weights, with no history."""
        z = self.activations(weights)
        return LbfgsState(*self.penalised(weights, *self.likelihood(z)), z)

    def curvatures(self, z: Array) -> Array:
        """Each example's second derivative p (1 − p), averaged over the weight vectors."""
        errors = np.abs(self.errors(z))
        return self.weighted((errors * (1 - errors)).mean(axis=0))

    def resumed(
        self, examples: Examples, weights: Array, search: LbfgsState | None, iteration: int
    ) -> tuple[LbfgsState, Preconditioner]:
        """The state and the preconditioner for the next L-BFGS iteration, refitting the latter when due."""
        search = search or self.begin(weights)
        if iteration in _REFITS or not (iteration or isinstance(examples.x, np.ndarray)):
            refitted = local_preconditioner(
                examples, self.curvatures(search.activations), self.penalty, self.bias, self.rare
            )
            search = replace(search, preconditioner=refitted)
        return search, search.preconditioner or examples.derived(
            global_preconditioner, self.penalty, self.bias
        )

    def maximised(self, model: M, search: LbfgsState | None, examples: Examples, until: int) -> M:
        """Run L-BFGS up to the step `until`, on a linear model whose field `search` holds this state."""
        while model.step < until and not model.finished:
            report("Training")
            weights, search = self.iterate(
                model.weights, *self.resumed(examples, model.weights, search, model.step)
            )
            model = replace(
                model, weights=weights, search=search, step=model.step + 1, finished=search is None
            )
        return model

    def iterate(
        self, weights: Array, search: LbfgsState, precondition: Preconditioner
    ) -> tuple[Array, LbfgsState | None]:
        """Take one L-BFGS step. Returns the new weights, and the new state or None if it has converged."""
        ascent = lbfgs.direction(search, precondition)
        first_slope = dot(ascent, search.gradient)
        if not first_slope > 0:
            return weights, None
        shift, d = self.activations(ascent), ascent[:, :-1]
        along, length = dot(weights[:, :-1].astype(self.precision, copy=False), d), dot(d, d)
        z, likelihood, errors = search.activations, 0.0, shift

        def slope_at(distance: float) -> float:
            nonlocal z, likelihood, errors
            z = distance * shift
            z += search.activations
            likelihood, errors = self.likelihood(z)
            return dot(errors, shift) / len(self.y) - self.decay * (along + distance * length)

        distance = lbfgs.line_search(slope_at, first_slope)
        move = distance * ascent
        moved = np.add(weights, move, order=self._layout)
        value, gradient = self.penalised(moved, likelihood, errors)
        turn = search.gradient - gradient
        curvature = dot(move, turn)
        if curvature <= 0 or distance * first_slope <= self.tolerance * max(abs(value), 1e-2):
            return moved, None
        kept = slice(-self.memory, None)
        history = (
            (*search.moves, move)[kept],
            (*search.turns, turn)[kept],
            (*search.curvatures, curvature)[kept],
        )
        return moved, LbfgsState(value, gradient, z, search.preconditioner, *history)


def _in_single_precision(examples: Examples) -> Matrix | None:
    """The features as float32, or None if some are so large that their differences could be lost."""
    x = examples.x
    values = x if isinstance(x, np.ndarray) else x.data
    if max(values.max(initial=0), -values.min(initial=0)) > 1000:
        return None
    single = values.astype(np.float32, copy=False)
    return single if values is x else with_values(x, single)
