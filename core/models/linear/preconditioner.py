"""Preconditioning, which makes a gradient step independent of the features' units, offsets and correlations.

Only the step changes: the weights still belong to the features as shown, and the optimum is the same.
"""

import numpy as np

from core.base.frozen import Array, Frozen, Matrix
from core.features.moments import moments
from core.models.examples import Examples, squares

_WIDEST_FULL = 1000
_SAMPLE = 3000
_TYPICAL_CURVATURE = 0.02  # p·(1 − p) near the optimum
_SHRINKAGE = 0.05


class Preconditioner(Frozen):
    """Called on a gradient, returns the step that centred and whitened features would have taken."""

    mean: Array
    inverse: Array
    """The inverse of the features' penalised covariance, or only its diagonal if there are many."""
    dimensions: float
    """The mean squared length of an example after whitening."""
    bias: bool

    def __call__(self, gradient: Array) -> Array:
        step = np.empty_like(gradient)
        mean, inverse = (each.astype(gradient.dtype, copy=False) for each in (self.mean, self.inverse))
        centred = np.multiply(gradient[:, -1:], mean, out=step[:, :-1])
        np.subtract(gradient[:, :-1], centred, out=centred)
        if inverse.ndim == 2:
            step[:, :-1] = np.ascontiguousarray(centred) @ inverse
        else:
            centred *= inverse
        step[:, -1] = gradient[:, -1] - step[:, :-1] @ mean if self.bias else 0
        return step


def global_preconditioner(examples: Examples, penalty: float, bias: bool) -> Preconditioner:
    """A preconditioner fitted to the mean and covariance of all the examples."""
    x, weights = examples.x, examples.row_weights
    mean, deviation = moments(x, weights)
    if not bias:  # without a bias to absorb it, the mean is part of each feature's size
        mean, deviation = np.zeros_like(mean), np.hypot(mean, deviation)
    total = len(examples) if weights is None else weights.sum()
    scale = _scale(deviation**2, penalty / (total * _TYPICAL_CURVATURE))
    if not isinstance(x, np.ndarray) or x.shape[1] > _WIDEST_FULL:
        return Preconditioner(mean, scale**-2.0, float(((deviation / scale) ** 2).sum()), bias)
    some = slice(None, None, 1 + len(x) // _SAMPLE)
    sample = x[some] - mean
    if weights is not None:
        sample *= np.sqrt(weights[some] / weights[some].mean())[:, None]
    return _whitening(mean, sample / len(sample) ** 0.5, scale, bias)


def local_preconditioner(
    examples: Examples, curvatures: Array, penalty: float, bias: bool, rare: float
) -> Preconditioner:
    """A preconditioner fitted with each example weighted by its curvature, so to those still in doubt.

    Words whose variance is below `rare` times the mean variance all get about the same step size.
    """
    x, total = examples.x, float(curvatures.sum()) + 1e-12
    if examples.row_weights is not None:  # the curvatures are relative to the mean weight
        penalty /= float(examples.row_weights.mean())
    if not isinstance(x, np.ndarray):
        share = curvatures / total
        mean = (share @ x) * bias
        variance = np.maximum(share @ examples.derived(_squares) - mean**2, 0)
        # Words occur together, so their own variances overstate how much their steps should differ.
        ridge = max(penalty / total, rare * variance.sum() / max(len(variance), 1), 1e-12)
        return Preconditioner(mean, 1 / np.sqrt((variance + ridge) * ridge), 0.0, bias)
    if x.shape[1] > _WIDEST_FULL:
        return examples.derived(global_preconditioner, penalty, bias)
    # Evenly spaced draws in proportion to the curvature.
    draws = np.cumsum(curvatures).searchsorted((np.arange(_SAMPLE) + 0.5) / _SAMPLE * total)
    rows, times = np.unique(np.minimum(draws, len(x) - 1), return_counts=True)
    share = times / _SAMPLE
    mean = (share @ x[rows]) * bias
    centred = (x[rows] - mean) * np.sqrt(share)[:, None]
    # A feature that is constant among these few examples still varies among the others.
    variance = np.einsum("ij,ij->j", centred, centred) + 1e-3 * examples.derived(_variances)
    return _whitening(mean, centred, _scale(variance, penalty / total / len(examples.classes) ** 0.5), bias)


def _scale(variance: Array, ridge: float) -> Array:
    scale = np.sqrt(variance + ridge)
    return np.where(scale > 1e-50, scale, np.inf)


def _whitening(mean: Array, centred: Array, scale: Array, bias: bool) -> Preconditioner:
    """The full-matrix preconditioner for rows scaled so that `centred.T @ centred` is their covariance."""
    standard = centred / scale
    covariance = standard.T @ standard
    curvature = (1 - _SHRINKAGE) * covariance
    np.fill_diagonal(curvature, np.maximum(1, covariance.diagonal()))
    inverse = np.linalg.inv(curvature)
    return Preconditioner(mean, inverse / scale / scale[:, None], float((inverse * covariance).sum()), bias)


def _squares(examples: Examples) -> Matrix:
    return squares(examples.x)


def _variances(examples: Examples) -> Array:
    return np.asarray(moments(examples.x, examples.row_weights)[1] ** 2)
