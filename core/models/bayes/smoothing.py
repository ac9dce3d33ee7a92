"""Naive Bayes under many values of k at once. Counts do not depend on k, so one product scores them all."""

from collections.abc import Sequence

import numpy as np

from core.base.frozen import Array, Matrix, replace
from core.models.bayes.discrete import Bernoulli
from core.models.bayes.gaussian import Gaussian
from core.models.bayes.likelihoods import Likelihood
from core.models.scores import log

_MOST_CELLS = 4_000_000


def accuracies(
    own: Sequence[Likelihood], priors: Array, ks: Sequence[float], samples: Sequence[tuple[Matrix, Array]]
) -> Array:
    """Values of k × samples. Every k is above zero and has a row of `priors`, and nothing is set by hand."""
    cells = sum(likelihood.counts.size for likelihood in own)
    if len(ks) > 1 and len(ks) * cells > _MOST_CELLS:
        halves = (slice(len(ks) // 2), slice(len(ks) // 2, None))
        return np.vstack([accuracies(own, priors[half], ks[half], samples) for half in halves])
    priors, likelihoods = log(priors).ravel(), [_stacked(likelihood, ks) for likelihood in own]
    right = np.zeros((len(ks), len(samples)))
    size = max(1, _MOST_CELLS // len(priors))
    for column, (features, y) in enumerate(samples):
        for start in range(0, len(y), size):
            x = features if len(y) <= size else features[start : start + size]
            log_joint = np.tile(priors, (x.shape[0], 1))
            for likelihood in likelihoods:
                log_joint += likelihood.log_likelihood(likelihood.select(x))
            labels = log_joint.reshape(x.shape[0], len(ks), -1).argmax(axis=2)
            right[:, column] += (labels == y[start : start + size, None]).sum(axis=0)
    return right / [len(y) for _, y in samples]


def _stacked(likelihood: Likelihood, ks: Sequence[float]) -> Likelihood:
    """With a copy of every class for each k, whose counts already hold what that k adds beyond the least."""
    least, counts = min(ks), likelihood.counts
    # A Bernoulli's second statistic counts both on and off, and a Gaussian is not smoothed.
    gains = [1, 2] if isinstance(likelihood, Bernoulli) else [0] if isinstance(likelihood, Gaussian) else [1]
    added = np.outer(gains, np.array(ks) - least)[:, :, None, None]
    stacked = (counts[:, None] + added).reshape(len(counts), -1, counts.shape[2])
    return replace(likelihood, counts=stacked, k=float(least))
