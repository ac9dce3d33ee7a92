"""Near copies of pictures: one drawing that was shifted, turned a little, scaled or saved again.

No fixed distance tells these from two people's neat 1s. Pictures count as copies when they are far closer
to each other than to their other neighbours, since only then does a copy in training flatter a model.
"""

from collections.abc import Iterator

import numpy as np

from core.base.frozen import Array
from core.base.progress import report
from core.data.items import Images
from core.features.image.normalise import SIDE, grids
from core.splitting.copies.clusters import leader_clusters

_NEIGHBOURS = 30
"""The rank of the neighbour whose distance is a picture's yardstick, unless its class's is less."""
_SURELY_NEAR, _NEAR = 1 / 8, 1 / 2.5
"""Thresholds for a copy, as shares of a picture's usual distance. The wider needs many evident copies."""
_MANY_COPIES = 0.1
_BLUR = 0.7  # pixels
_CELL = 1000  # pictures


def near_pictures(images: Images, labels: Array) -> Array:
    vectors = _vectors(images)
    neighbours, distances = nearest(vectors)
    usual = np.minimum(distances[:, -1], _class_medians(vectors, labels))
    shares = distances / np.maximum(usual, 1e-6)[:, None]
    has_many = (shares[:, 0] < _SURELY_NEAR).mean() >= _MANY_COPIES
    own, rank = np.nonzero(shares < (_NEAR if has_many else _SURELY_NEAR))
    other = neighbours[own, rank]
    return leader_clusters(len(images), np.minimum(own, other), np.maximum(own, other))


def _vectors(images: Images) -> Array:
    """Centred, blurred pictures of unit length, so that 1 − a · b is their correlation distance."""
    steps = np.arange(SIDE, dtype=np.float32)
    blur = np.exp(-((steps[:, None] - steps) ** 2) / (2 * _BLUR**2))
    vectors = (blur @ grids(images, centre=True) @ blur).reshape(len(images), -1)
    vectors -= vectors.mean(axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))


def nearest(vectors: Array) -> tuple[Array, Array]:
    """The indices of each unit vector's nearest others, and their distances, nearest first."""
    count = min(_NEIGHBOURS, len(vectors) - 1)
    neighbours, distances = np.zeros((len(vectors), count), np.intp), np.ones((len(vectors), count))
    for rows, others in _cells(vectors):
        report("Looking for copies")
        apart = np.where(rows[:, None] == others, 2, 1 - vectors[rows] @ vectors[others].T)
        found = min(count, len(others))
        nearest = np.argpartition(apart, found - 1, axis=1)[:, :found]
        apart = np.take_along_axis(apart, nearest, axis=1)
        neighbours[rows, :found] = others[np.take_along_axis(nearest, apart.argsort(axis=1), axis=1)]
        distances[rows, :found] = np.sort(apart, axis=1)
    return neighbours, distances


def _cells(vectors: Array) -> Iterator[tuple[Array, Array]]:
    """Yield blocks of picture indices, each with its candidates for an approximate neighbour search."""
    # Random pictures serve as centres. A block holds pictures that have the same nearest centre, and is
    # searched against all that have this centre among their nearest three.
    centres = np.random.default_rng(0).choice(len(vectors), 1 + len(vectors) // _CELL, replace=False)
    closest = np.argsort(-vectors @ vectors[centres].T, axis=1)[:, :3]
    for centre in range(len(centres)):
        rows, others = np.flatnonzero(closest[:, 0] == centre), np.nonzero(closest == centre)[0]
        for start in range(0, len(rows), _CELL):
            yield rows[start : start + _CELL], others


def _class_medians(vectors: Array, labels: Array) -> Array:
    medians = np.ones(len(vectors))
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        sample = rows[:: 1 + len(rows) // 100]
        medians[rows] = np.quantile(1 - vectors[rows] @ vectors[sample].T, 0.5, axis=1, method="higher")
    return medians
