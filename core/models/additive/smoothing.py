"""The penalised Newton step for one column's curve, the evidence for its penalty, and its uncertainty.

The unknowns are an offset for each bin, a change of the base, and the slope. Among the offsets the system is
tridiagonal. It is bordered by the base, the slope, and the constraint that the offsets average zero, and is
solved through its Schur complement. See Wood (2017), “Generalized additive models”, chapters 4 and 6.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from core.base.frozen import Array
from core.models.additive.bins import BinnedColumn

_LEAST_CURVATURE = 1e-6


class Solution(NamedTuple):
    """The best curve under each of some penalties. Every array has an entry per penalty, then per score."""

    offsets: Array
    line: Array
    """The change of the base, and the new slope."""
    fit: Array
    """Twice the penalised log-likelihood that the curve gains over no curve."""
    cost: Array
    """The log of the factor by which the data narrows the prior on the curve, times two."""

    def evidence(self, inflation: float) -> Array:
        """The log marginal likelihood of each penalty, if the errors vary `inflation` times too much."""
        return np.asarray((self.fit / inflation - self.cost).sum(axis=1) / 2)


@dataclass(frozen=True, eq=False)
class Quadratic:
    """The log-likelihood as a function of one column's curve, to second order around the present curve.

    Each array has a row for each score: one for two classes, and otherwise one for each class.

    Args:
        column: The binned training values.
        errors: Σ (y − p) in each bin, and last among the missing values.
        curvatures: Σ p (1 − p), likewise.
        moments: Σ p (1 − p) x, likewise.
        slope_error: Σ (y − p) x over all the examples.
        slope_curvature: Σ p (1 − p) x² over all the examples.
        offsets: The present offsets.
        slope: The present slope, for each unit of `column.standard`.
        ridge: The penalty on the slope.
    """

    column: BinnedColumn
    errors: Array
    curvatures: Array
    moments: Array
    slope_error: Array
    slope_curvature: Array
    offsets: Array
    slope: Array
    ridge: float

    @classmethod
    def of(
        cls,
        column: BinnedColumn,
        errors: Array,
        curvatures: Array,
        offsets: Array,
        slope: Array,
        ridge: float,
    ) -> Self:
        """Sum each example's error and curvature, which are scores × examples."""
        g, h = column.sums(errors), column.sums(curvatures)
        if (x := column.standard) is None:
            return cls(column, g, h, 0 * h, 0 * slope, 0 * slope, offsets, slope, ridge)
        moments = curvatures * x
        return cls(column, g, h, column.sums(moments), errors @ x, moments @ x, offsets, slope, ridge)

    def _corner(self) -> tuple[Array, Array]:
        """The system's matrix and right side for the base, the slope and the constraint."""
        h, hx, slope = self.curvatures, self.moments, self.slope
        matrix, right = np.zeros((len(h), 3, 3)), np.zeros((len(h), 3))
        matrix[:, 0, 0] = h.sum(axis=1) + _LEAST_CURVATURE
        matrix[:, 0, 1] = matrix[:, 1, 0] = hx.sum(axis=1)
        matrix[:, 1, 1] = self.slope_curvature + self.ridge + _LEAST_CURVATURE
        right[:, 0] = (self.errors + hx * slope[:, None]).sum(axis=1) + np.vecdot(h[:, :-1], self.offsets)
        right[:, 1] = self.slope_error + self.slope_curvature * slope + np.vecdot(hx[:, :-1], self.offsets)
        return matrix, right

    def _border(self) -> Array:
        """How each offset couples to the corner's three unknowns, and then its right side."""
        g, h, hx = self.errors[:, :-1], self.curvatures[:, :-1], self.moments[:, :-1]
        right = g + h * self.offsets + hx * self.slope[:, None]
        return np.stack([h, hx, np.broadcast_to(self.column.shares, h.shape), right], axis=-1)

    def _bands(self, penalties: Array) -> tuple[Array, Array]:
        """The diagonal of H + λ S and its off-diagonal, padded with 0, as penalties × scores × bins."""
        penalties, stiffness = penalties[:, None, None], self.column.stiffness
        beside = np.zeros(1) if stiffness is None else np.append(stiffness, 0)
        on = 1 if stiffness is None else beside + np.append(0, stiffness)
        diagonal = self.curvatures[:, :-1] + _LEAST_CURVATURE + penalties * on
        return diagonal, np.broadcast_to(-penalties * beside, diagonal.shape)

    def straight(self) -> Solution:
        """The best line, which is the solution under an infinite penalty."""
        matrix, right = self._corner()
        matrix, right = matrix[None, :, :2, :2], right[None, :, :2]
        line = np.linalg.solve(matrix, right[..., None])[..., 0]
        return Solution(0 * self.offsets[None], line, np.vecdot(right, line), np.linalg.slogdet(matrix)[1])

    def solved(self, penalties: Array) -> Solution:
        """The best curve under each of these finite penalties."""
        (matrix, right), border = self._corner(), self._border()
        pivots, inner = _tridiagonal(*self._bands(penalties), border)
        products = border.mT @ inner
        schur, right = matrix - products[..., :3, :3], right - products[..., :3, 3]
        corner = np.linalg.solve(schur, right[..., None])
        shares, stiffness = self.column.shares, self.column.stiffness
        prior = (len(shares) - 1) * np.log(penalties)[:, None] + (
            0 if stiffness is None else np.log(stiffness).sum()
        )
        return Solution(
            offsets=inner[..., 3] - (inner[..., :3] @ corner)[..., 0],
            line=corner[..., :2, 0],
            fit=products[..., 3, 3] + np.vecdot(right, corner[..., 0]),
            cost=np.log(pivots).sum(axis=-1) + np.linalg.slogdet(schur)[1] - prior,
        )

    def under(self, penalty: float) -> Solution:
        return self.straight() if penalty == np.inf else self.solved(np.array([penalty]))

    def variances(self, penalty: float, bins: Array, standard: Array) -> Array:
        """The posterior variance of the curve at some points, given by their bins and standardised values."""
        matrix, _ = self._corner()
        if penalty == np.inf:
            return np.asarray(np.linalg.inv(matrix[:, :2, :2])[:, 1, 1:] * standard**2)
        border = self._border()[..., :3]
        diagonal, beside = (band[0] for band in self._bands(np.array([penalty])))
        forwards, inner = _tridiagonal(diagonal, beside, border)
        backwards, _ = _tridiagonal(diagonal[:, ::-1], np.roll(beside[:, ::-1], -1, axis=1), border)
        alone = 1 / (
            forwards + backwards[:, ::-1] - diagonal
        )  # the diagonal of the tridiagonal part's inverse
        away = standard[:, None] * (0, 1, 0) - inner[:, bins]
        coupled = np.vecdot(away @ np.linalg.inv(matrix - border.mT @ inner), away)
        return np.asarray(np.maximum(alone[:, bins] + coupled, 0))


def _tridiagonal(diagonal: Array, beside: Array, right: Array) -> tuple[Array, Array]:
    """Solve a stack of tridiagonal systems as one long one. Returns their pivots and their solutions."""
    from scipy.linalg.lapack import dptsv  # slow to import

    right = np.broadcast_to(right, (*diagonal.shape, right.shape[-1]))
    columns = np.moveaxis(right, -1, 0).reshape(-1, diagonal.size).T
    pivots, _, solution, _ = dptsv(diagonal.ravel(), beside.ravel()[:-1], columns)
    return pivots.reshape(diagonal.shape), solution.reshape(right.shape)
