"""Draws a value for each feature, such as a weight, where that feature lies in the picture."""

from functools import cache

import numpy as np

from core.base.frozen import Array, dense, memoised
from core.data.items import Images
from core.features.extractor import Extractor
from core.features.image.grid import GridGroup, OnOff, Pixels
from core.features.image.normalise import SIDE, grids
from core.features.image.strokes import ARROWS, CELLS, Strokes
from core.training.preparation import Setup

_CELL = 15  # pixels across one region of stroke directions
_PATTERN_PICTURES = 4000
_RIDGE = 0.03


def pictured_group(extractor: Extractor) -> int | None:
    """The index of the feature group that can be drawn as a picture: pixels, or else strokes, or None."""
    for kinds in ((Pixels, OnOff), (Strokes,)):
        for position, group in enumerate(extractor.groups):
            if isinstance(group, kinds):
                return position
    return None


def pictures(extractor: Extractor, values: Array) -> Array:
    """Lay out each row of per-feature values as a picture, giving shape (rows, height, width)."""
    position = pictured_group(extractor)
    assert position is not None
    measured = np.zeros((len(values), len(extractor.measured)))
    measured[:, extractor.origins] = values
    own = measured[:, extractor.owners == position]
    if isinstance(extractor.groups[position], Strokes):
        return np.pad(own, ((0, 0), (0, 1)))[:, _edge_map()]
    return own.reshape(-1, SIDE, SIDE)


@cache
def _edge_map() -> Array:
    """The stroke feature that each pixel of the drawing shows, or −1. A cell is a ring of eight edges."""
    down, across = np.indices((_CELL, _CELL)) - _CELL // 2
    angles = np.arange(len(ARROWS))[:, None, None] * 2 * np.pi / len(ARROWS)
    upstream = down * np.sin(angles) - across * np.cos(angles)  # how far against each arrow a pixel lies
    on_ring = (upstream.max(axis=0) > 2.5) & (upstream.max(axis=0) < 6.5)
    regions = np.kron(np.arange(CELLS**2).reshape(CELLS, CELLS), np.ones((_CELL, _CELL), int))
    features = np.tile(upstream.argmax(axis=0), (CELLS, CELLS)) * CELLS**2 + regions
    return np.where(np.tile(on_ring, (CELLS, CELLS)), features, -1)


def patterns(setup: Setup, weights: Array) -> Array:
    """For each weight vector, how each pixel's ink goes with its score over the training pictures."""
    # Weights on edges make no picture by themselves. This covariance shows the digit that they respond to.
    return np.asarray(weights @ _covariances(setup)).reshape(-1, SIDE, SIDE)


def as_ink(setup: Setup, values: Array) -> Array:
    """For each vector, the picture that would have those features, by least squares on the training part.

    The map is linear, so a drawing's features look like the drawing, and the picture of a sum is exactly the
    sum of the pictures.
    """
    return np.asarray(values @ _decoder(setup)).reshape(-1, SIDE, SIDE)


@memoised
def _covariances(setup: Setup) -> Array:
    x, ink = _features_and_ink(setup)
    count = max(len(ink), 1)
    return np.asarray(x.T @ (ink - ink.sum(axis=0) / count) / count)


@memoised
def _decoder(setup: Setup) -> Array:
    x, ink = _features_and_ink(setup)
    gram = x.T.astype(float) @ x
    return np.linalg.solve(gram + _RIDGE * (gram.diagonal().mean() or 1) * np.eye(len(gram)), x.T @ ink)


def _features_and_ink(setup: Setup) -> tuple[Array, Array]:
    group, items = setup.extractor.groups[0], setup.measurements.items[0]
    assert isinstance(group, GridGroup) and isinstance(items, Images)
    some = slice(None, None, 1 + len(items) // _PATTERN_PICTURES)
    return dense(setup.train.x[some]), grids(items, group.centre)[some].reshape(-1, SIDE * SIDE)
