"""Makes a gradient step independent of the features' units, offsets and overlaps.

Only the step changes: the weights still belong to the features as shown, and the optimum is the same.
"""

import numpy as np

from core.features.moments import moments
from core.frozen import Array, Frozen, Matrix
from core.models.examples import Examples, squares

_WIDEST_FULL = 1000
_SAMPLE = 4000
_TYPICAL_CURVATURE = 0.02  # p·(1 − p) near the optimum
_SHRINKAGE = 0.05


def _squares(examples: Examples) -> Matrix:
    return squares(examples.x)


class Preconditioner(Frozen):
    mean: Array
    inverse: Array
    """Of the features' covariance, with the penalty's share: a matrix, or its diagonal for many features."""
    dimensions: float
    """The mean squared length of an example, as the step sees it."""
    bias: bool

    @classmethod
    def fit(cls, examples: Examples, penalty: float, bias: bool) -> "Preconditioner":
        x = examples.x
        mean, deviation = moments(x)
        if not bias:  # without a bias to absorb it, the mean is part of each feature's size
            mean, deviation = np.zeros_like(mean), np.hypot(mean, deviation)
        scale = np.sqrt(deviation**2 + penalty / (len(examples) * _TYPICAL_CURVATURE))
        scale[scale == 0] = np.inf
        if not isinstance(x, np.ndarray) or x.shape[1] > _WIDEST_FULL:
            return cls(mean, scale**-2.0, float(((deviation / scale) ** 2).sum()), bias)
        sample = (x[:: 1 + len(x) // _SAMPLE] - mean) / scale
        covariance = sample.T @ sample / len(sample)
        curvature = (1 - _SHRINKAGE) * covariance
        np.fill_diagonal(curvature, np.maximum(1, covariance.diagonal()))
        inverse = np.linalg.inv(curvature)
        return cls(mean, inverse / scale / scale[:, None], float((inverse * covariance).sum()), bias)

    @classmethod
    def local(cls, examples: Examples, curvatures: Array, penalty: float, bias: bool) -> "Preconditioner":
        """For texts, from the examples that are still in doubt. Long texts soon cease to be."""
        total = float(curvatures.sum()) + 1e-12
        share, ridge = curvatures / total, max(penalty / total, 1e-9)
        mean = (share @ examples.x) * bias
        variance = np.maximum(share @ examples.derived(_squares) - mean**2, 0)
        # Words occur together, so their own variances overstate how much their steps should differ.
        return cls(mean, 1 / np.sqrt((variance + ridge) * ridge), 0.0, bias)

    def __call__(self, gradient: Array) -> Array:
        step = np.empty_like(gradient)
        centred = gradient[:, :-1] - gradient[:, -1:] * self.mean
        step[:, :-1] = centred @ self.inverse if self.inverse.ndim == 2 else centred * self.inverse
        step[:, -1] = gradient[:, -1] - step[:, :-1] @ self.mean if self.bias else 0
        return step
