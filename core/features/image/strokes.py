"""Histograms of edge direction over a coarse grid of overlapping cells, in the manner of HOG."""

import numpy as np

from core.base.frozen import Array
from core.base.progress import report
from core.data.items import Images
from core.features.group import FeatureType, Schema
from core.features.image.grid import GridGroup
from core.features.image.normalise import SIDE, grids

ARROWS = "→↗↑↖←↙↓↘"
"""The eight edge directions, each pointing from paper into ink: ↑ is the underside of a stroke."""
CELLS = 6
_CHUNK = 64  # grids at a time, which stay in the processor's cache
_SIDES = ("left", "lower-left", "bottom", "lower-right", "right", "upper-right", "top", "upper-left")
_NAMES = tuple(
    f"{side} edge, row {row + 1} col {column + 1}"
    for side in _SIDES
    for row, column in np.ndindex(CELLS, CELLS)
)


class Strokes(GridGroup, tag="strokes"):
    name = "strokes"
    title = "Stroke directions"
    help = f"How much of the ink's edge faces each of eight directions, in each of {CELLS}×{CELLS} regions."

    def schema(self) -> Schema:
        return Schema.uniform(_NAMES, FeatureType.REAL)

    def transform(self, items: Images) -> Array:
        stack = grids(items, self.centre)
        features = np.empty((len(stack), len(_NAMES)), np.float32)
        for start in range(0, len(stack), _CHUNK):
            report("Finding the strokes", start / len(stack))
            features[start : start + _CHUNK] = _histograms(stack[start : start + _CHUNK])
        return features

    def pixel_shares(self, item: Images) -> Array:
        """Attribute each feature to the pixels whose edges voted for it, or to its whole cell if none did."""
        votes = (edge_strengths(grids(item, self.centre)) * _POOL.T).astype(float)
        votes = np.where(votes.any(axis=2, keepdims=True), votes, _POOL.T).reshape(len(_NAMES), -1)
        shares: Array = votes / votes.sum(axis=1, keepdims=True)
        return shares


def _histograms(stack: Array) -> Array:
    """Sum edge strengths by cell and direction, and take square roots so that faint edges still count."""
    pooled = (edge_strengths(stack) @ _POOL).transpose(1, 0, 2).reshape(len(stack), -1)
    histograms: Array = np.sqrt(pooled)
    return histograms


def edge_strengths(stack: Array) -> Array:
    """Splits each Sobel gradient between the two directions beside it, giving directions × grids × pixels."""
    # The part along one direction is √2 times the lesser of the projections on its two neighbours, if
    # positive.
    gradients = (_SOBEL_DOWN @ stack @ _SOBEL_ACROSS).reshape(2, -1)
    projections = _DIRECTIONS @ gradients
    parts = np.minimum(projections[:-2], projections[2:])
    return parts.clip(0, np.inf, out=parts).reshape(len(ARROWS), len(stack), -1)


def _pool(blur: float = 0.5, inset: float = 1.8) -> Array:
    """The pixels × cells matrix of Gaussian pooling weights, so that an edge fades between cells."""
    centres, spacing = np.linspace(inset, SIDE - inset, CELLS, retstep=True)
    distances = (np.arange(SIDE)[:, None] + 0.5 - centres) / (blur * spacing)
    weights = np.where(np.abs(distances) < 3, np.exp(-(distances**2) / 2), 0)
    weights /= weights.sum(axis=0).max()
    return np.kron(weights, weights).astype(np.float32)


_SLOPE = np.eye(SIDE, k=1) - np.eye(SIDE, k=-1)
_SMOOTH = (np.eye(SIDE, k=1) + 2 * np.eye(SIDE) + np.eye(SIDE, k=-1)) / 4
_SOBEL_DOWN = np.array([[_SMOOTH], [-_SLOPE]], np.float32)
_SOBEL_ACROSS = np.array([[_SLOPE.T], [_SMOOTH]], np.float32)
# The eight directions, with the last one before them and the first one after.
_DIRECTIONS = np.array(
    [(1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0)], np.float32
)
_DIRECTIONS *= np.sqrt(2 / (_DIRECTIONS**2).sum(axis=1, keepdims=True))
_POOL = _pool()
