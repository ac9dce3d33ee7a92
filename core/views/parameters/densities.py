"""One feature's Gaussian density for each class, over the histogram of the examples counted so far."""

from typing import NamedTuple

import numpy as np

from core.base.frozen import Array, dense
from core.models.examples import Examples
from core.presenters.displays import Gaussians

MOST_CURVES = 12


class Densities(NamedTuple):
    labels: Array
    edges: Array
    histograms: Array
    """Classes × bins, as densities, so that they share the curves' scale."""
    grid: Array
    curves: Array


def densities(gaussians: Gaussians, examples: Examples, position: int, chosen: int = 0) -> Densities:
    """Histograms and fitted densities of Gaussian feature `position`, for `chosen` and the large classes."""
    ranked = np.argsort(-gaussians.prior, kind="stable").tolist()
    drawn = np.sort(list(dict.fromkeys([chosen, *ranked]))[:MOST_CURVES])
    means, variances = gaussians.means[drawn, position, None], gaussians.variances[drawn, position, None]
    column = dense(examples.x[:, [gaussians.features[position]]])[:, 0]
    known = column[~np.isnan(column)]
    # The bins come from the whole training part, so that they stay put as the playhead moves.
    edges = np.histogram_bin_edges(known, int(np.clip(np.sqrt(len(known)) * 1.5, 5, 40)))
    members = (gaussians.counted[examples.y[gaussians.counted] == label] for label in drawn)
    counts = np.array(
        [np.histogram(column[own], edges, weights=examples.weights_of(own))[0] for own in members]
    )
    totals = counts.sum(axis=1, keepdims=True)
    histograms = counts / np.where(totals > 0, totals, 1) / np.diff(edges)
    around = means + np.sqrt(variances) * np.linspace(-3.5, 3.5, 61)
    grid = np.unique(np.append(around, np.linspace(edges[0], edges[-1], 100) if len(known) else []))
    curves = np.exp(-((grid - means) ** 2) / (2 * variances)) / np.sqrt(2 * np.pi * variances)
    return Densities(drawn, edges, histograms, grid, curves)
