"""Naive Bayes under many values of k at once. Counts do not depend on k, so one product scores them all."""

from collections.abc import Sequence

import numpy as np

from core.base.frozen import Array, replace
from core.models.bayes.likelihoods import Bernoulli, Gaussian, Likelihood
from core.models.bayes.naive_bayes import NaiveBayes
from core.models.model import log
from core.training.preparation import Sample

_MOST_CELLS = 4_000_000


def accuracies(model: NaiveBayes, ks: Sequence[float], samples: Sequence[Sample]) -> Array:
    """Values of k × samples. Every k is above zero, and no table is set by hand."""
    cells = sum(likelihood.counts.size for likelihood in model.likelihoods)
    if len(ks) > 1 and len(ks) * cells > _MOST_CELLS:
        halves = (ks[: len(ks) // 2], ks[len(ks) // 2 :])
        return np.vstack([accuracies(model, half, samples) for half in halves])
    priors = np.concatenate([log(model.smoothed(k).prior) for k in ks])
    likelihoods = [_stacked(likelihood, ks) for likelihood in model.likelihoods]
    right = np.zeros((len(ks), len(samples)))
    size = max(1, _MOST_CELLS // len(priors))
    for column, sample in enumerate(samples):
        for start in range(0, len(sample), size):
            x = sample.x if len(sample) <= size else sample.x[start : start + size]
            log_joint = np.tile(priors, (x.shape[0], 1))
            for likelihood in likelihoods:
                log_joint += likelihood.log_likelihood(likelihood.select(x))
            labels = log_joint.reshape(x.shape[0], len(ks), -1).argmax(axis=2)
            right[:, column] += (labels == sample.y[start : start + size, None]).sum(axis=0)
    return right / [len(sample) for sample in samples]


def _stacked(likelihood: Likelihood, ks: Sequence[float]) -> Likelihood:
    """With a copy of every class for each k, whose counts already hold what that k adds beyond the least."""
    least, counts = min(ks), likelihood.counts
    # A Bernoulli's second statistic counts both on and off, and a bell curve is not smoothed.
    gains = [1, 2] if isinstance(likelihood, Bernoulli) else [0] if isinstance(likelihood, Gaussian) else [1]
    added = np.outer(gains, np.array(ks) - least)[:, :, None, None]
    stacked = (counts[:, None] + added).reshape(len(counts), -1, counts.shape[2])
    return replace(likelihood, counts=stacked, k=float(least))
