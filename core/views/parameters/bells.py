"""A Gaussian feature's bell curves, over the histogram of the examples counted so far."""

from typing import NamedTuple

import numpy as np

from core.base.frozen import Array, dense
from core.models.bayes.likelihoods import Gaussian
from core.models.bayes.naive_bayes import NaiveBayes
from core.models.model import Model
from core.training.frame import Frame


class Bells(NamedTuple):
    feature: int
    means: Array
    variances: Array
    edges: Array
    histograms: Array
    """Classes × bins, as densities, so that they share the curves' scale."""
    grid: Array
    curves: Array


def gaussian(model: Model) -> Gaussian | None:
    likelihoods = model.likelihoods if isinstance(model, NaiveBayes) else ()
    return next((p for p in likelihoods if isinstance(p, Gaussian)), None)


def bells(frame: Frame, likelihood: Gaussian, position: int) -> Bells:
    """`position` counts among the likelihood's own features."""
    examples = frame.setup.examples
    means, variances = likelihood.means[:, position], likelihood.variances[:, position]
    column = dense(examples.x[:, [likelihood.features[position]]])[:, 0]
    known = column[~np.isnan(column)]
    # The bins come from the whole training part, so that they stay put as the playhead moves.
    edges = np.histogram_bin_edges(known, int(np.clip(np.sqrt(len(known)) * 1.5, 5, 40)))
    seen = examples.order()[: frame.step]
    values, labels = column[seen], examples.y[seen]
    counts = np.array([np.histogram(values[labels == y], edges)[0] for y in range(len(means))])
    histograms = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1) / np.diff(edges)
    around = means[:, None] + np.sqrt(variances)[:, None] * np.linspace(-3.5, 3.5, 61)
    grid = np.unique(np.append(around, np.linspace(edges[0], edges[-1], 100) if len(known) else []))
    curves = np.exp(likelihood.log_density(grid, np.array([position])))
    return Bells(int(likelihood.features[position]), means, variances, edges, histograms, grid, curves)
