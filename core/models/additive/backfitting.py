"""Refits one column's curve to the errors that the whole model still makes."""

from typing import NamedTuple, Self

import numpy as np

from core.base.frozen import Array
from core.models.additive.bins import BinnedColumn
from core.models.additive.smoothing import Quadratic
from core.models.examples import Examples

_BENDS = 2.0 ** np.arange(6, -15, -1)
"""The penalties that a number's curve may take, from nearly straight to nearly free."""
_SHRINKS = 2.0 ** np.arange(14)
"""The multiples of logistic regression's penalty that a category's values may take."""
_DOUBLING_COST = 0.35
"""The log evidence that it takes to move the penalty one place further from logistic regression."""
_THIN_DOUBLING_COST = 2
"""The same for a column of tiny categories, which is shrunk only when it is clearly noise."""
_CHANGE_COST = 0.3
"""The log evidence that it takes to change a penalty at all, so that it cannot swing between two values."""
_MOST_STIFFENING = 2
"""The most by which a curve's penalty grows in a step. From a good fit, flattening looks too cheap."""
_CELLS_AT_ONCE = 500_000


def targets(examples: Examples) -> Array:
    """1 where an example has the class of a score and else 0, as scores × examples."""
    classes = len(examples.classes)
    return np.asarray(examples.positive_second.y == np.arange(int(classes == 2), classes)[:, None], float)


class Fitted(NamedTuple):
    """How the model does on the training examples. Arrays are scores × examples."""

    z: Array
    p: Array
    likelihood: float
    """The weighted sum of log P(true class)."""

    @classmethod
    def of(cls, z: Array, examples: Examples) -> Self:
        held = np.minimum(z, 700) if len(z) == 1 else z - z.max(axis=0)
        odds = np.exp(held)
        total = odds[0] + 1 if len(z) == 1 else odds.sum(axis=0)
        logs = np.einsum("kn,kn->n", examples.derived(targets), held) - np.log(total)
        likelihood = logs.sum() if examples.weights is None else logs @ examples.weights
        return cls(z, np.divide(odds, total, out=odds), float(likelihood))


class Move(NamedTuple):
    """A Newton step on one curve, and the share of it that was taken."""

    base: Array
    slope: Array
    offsets: Array
    z: Array
    share: float
    after: Fitted


class Refit:
    """One column's curve, ready to be fitted again while the other columns stand still.

    Args:
        column: The column's training values.
        examples: The training part.
        fitted: The whole model's present scores.
        offsets: The curve's offsets, as scores × bins.
        slope: Its slope for each score, in the column's own units.
        ridge: Logistic regression's penalty on a weight.
    """

    def __init__(
        self,
        column: BinnedColumn,
        examples: Examples,
        fitted: Fitted,
        offsets: Array,
        slope: Array,
        ridge: float,
    ) -> None:
        self.column, self.examples, self.fitted = column, examples, fitted
        self._errors, curvatures = examples.derived(targets) - fitted.p, fitted.p * (1 - fitted.p)
        self._weighted = self._errors
        if examples.weights is not None:
            self._weighted, curvatures = self._errors * examples.weights, curvatures * examples.weights
        self.quadratic = Quadratic.of(
            column, self._weighted, curvatures, offsets, slope * column.scale, ridge
        )

    def inflation(self) -> float:
        """How many times more the bins' errors vary than those of independent examples of weight 1 would.

        Ten rows of one customer, or one row of weight ten, are not ten pieces of evidence.
        """
        cells, errors = self.column.cells, self._weighted
        if cells is None and self.examples.weights is None:
            return 1.0
        together = errors if cells is None else np.array([np.bincount(cells, row) for row in errors])
        return float((np.vdot(together, together) + 1e-12) / (np.vdot(errors, self._errors) + 1e-12))

    def best_penalty(self, present: float, smoothing: float, columns: int) -> float:
        """The penalty with the most evidence, where logistic regression has the benefit of the doubt.

        Args:
            present: The column's penalty so far. It is infinite for a straight line.
            smoothing: Multiplies the penalty that the evidence picks for a number's curve.
            columns: How many columns there are. Among more, a chance pattern is likelier.
        """
        examples, quadratic, shares = self.examples, self.quadratic, self.column.shares
        if self.column.stiffness is None:
            if examples.row_weights is not None:  # rows that are counts would seem to hold little evidence
                return present
            # The evidence for tiny categories is understated, so they get half the penalty that it picks.
            smoothing, cost = (0.5, _THIN_DOUBLING_COST) if self.column.is_thin else (1, _DOUBLING_COST)
            candidates = max(quadratic.ridge, 1e-6) * _SHRINKS / smoothing
            # With many classes, columns that tell the same would each seem needless, and all be shrunk.
            cost *= len(quadratic.errors)
        elif len(shares) < 3:
            return np.inf
        else:
            candidates, cost = _BENDS * examples.total_weight / len(examples), _DOUBLING_COST
        inflation, blocks = self.inflation(), 1 + len(candidates) * quadratic.errors.size // _CELLS_AT_ONCE
        some = np.array_split(candidates, min(blocks, len(candidates)))
        merit = np.concatenate([quadratic.solved(each).evidence(inflation) for each in some])
        merit += _CHANGE_COST * (candidates * smoothing == present) - cost * np.arange(len(merit))
        if present == np.inf:
            straight = quadratic.straight().evidence(inflation)[0] + np.log(columns + 1) / 2
            if merit.max() < straight:
                return np.inf
        elif self.column.stiffness is not None:
            merit[candidates * smoothing > present * _MOST_STIFFENING] = -np.inf
        return float(candidates[merit.argmax()] * smoothing)

    def move(self, penalty: float) -> Move:
        """The Newton step under this penalty, halved until it gains a fair part of what it promises."""
        column, now = self.column, self.quadratic
        best = now.under(penalty)
        base, slope = best.line[0].T
        slope, offsets = slope - now.slope, best.offsets[0] - now.offsets
        z = np.column_stack([offsets + base[:, None], base]).take(column.bins, axis=1)
        if column.standard is not None:
            z += slope[:, None] * column.standard

        def cost(share: float) -> float:
            bent = 0 if penalty == np.inf else penalty * column.roughness(now.offsets + share * offsets)
            return float(bent + now.ridge * np.sum((now.slope + share * slope) ** 2)) / 2

        # The cost is quadratic, so its central difference is its exact slope.
        promise = np.vdot(self._weighted, z) - (cost(1) - cost(-1)) / 2
        start = self.fitted.likelihood - cost(0)
        for share in (0.5**halvings for halvings in range(30)):
            after = Fitted.of(self.fitted.z + share * z, self.examples)
            if after.likelihood - cost(share) >= start + share * promise / 4 - 1e-9 * (1 + abs(start)):
                break
        return Move(base, slope / column.scale, offsets, z, share, after)
