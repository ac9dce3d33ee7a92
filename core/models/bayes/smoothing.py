"""Scores Naive Bayes under many values of the smoothing k at once, by stacking them in one product."""

from collections.abc import Sequence

import numpy as np

from core.base.frozen import Array, Matrix, replace
from core.base.progress import report
from core.models.bayes.discrete import Bernoulli
from core.models.bayes.gaussian import Gaussian
from core.models.bayes.likelihoods import Likelihood
from core.models.scores import log

BLOCK_CELLS = 4_000_000


def accuracies(
    likelihoods: Sequence[Likelihood],
    priors: Array,
    ks: Sequence[float],
    samples: Sequence[tuple[Matrix, Array]],
) -> Array:
    """The accuracy under each k on each sample, as ks × samples.

    Every k must be above zero and have a row in `priors`, and no probability may be set by hand.
    """
    cells = sum(likelihood.counts.size for likelihood in likelihoods)
    if len(ks) > 1 and len(ks) * cells > BLOCK_CELLS:
        halves = (slice(len(ks) // 2), slice(len(ks) // 2, None))
        return np.vstack([accuracies(likelihoods, priors[half], ks[half], samples) for half in halves])
    priors, stacked = log(priors).ravel(), [_stacked(likelihood, ks) for likelihood in likelihoods]
    right = np.zeros((len(ks), len(samples)))
    size = max(1, BLOCK_CELLS // len(priors))
    for column, (features, y) in enumerate(samples):
        for start in range(0, len(y), size):
            report("")
            x = features if len(y) <= size else features[start : start + size]
            log_joint = np.tile(priors, (x.shape[0], 1))
            for likelihood in stacked:
                log_joint += likelihood.log_likelihood(likelihood.select(x))
            labels = log_joint.reshape(x.shape[0], len(ks), -1).argmax(axis=2)
            right[:, column] += (labels == y[start : start + size, None]).sum(axis=0)
    return right / [len(y) for _, y in samples]


def _stacked(likelihood: Likelihood, ks: Sequence[float]) -> Likelihood:
    """A likelihood with one copy of every class per k, each with that k's smoothing added to its counts."""
    least, counts = min(ks), likelihood.counts
    # A Bernoulli's second statistic counts both on and off, and a Gaussian is not smoothed.
    gains = [1, 2] if isinstance(likelihood, Bernoulli) else [0] if isinstance(likelihood, Gaussian) else [1]
    added = np.outer(gains, np.array(ks) - least)[:, :, None, None]
    stacked = (counts[:, None] + added).reshape(len(counts), -1, counts.shape[2])
    return replace(likelihood, counts=stacked, k=float(least))
