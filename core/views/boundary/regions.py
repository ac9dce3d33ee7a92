"""Computes a classifier's decision regions in a window, refining the grid only near their borders."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf

import numpy as np

from core.base.frozen import Array
from core.base.progress import report
from core.models.scores import Verdicts
from core.training.classifier import FittedClassifier
from core.views.boundary.plane import Plane

COARSEST, FINEST = 32, 2
"""The widest and the narrowest spacing of the grid, in pixels."""
_EVERYWHERE = 8
"""The finest spacing at which the whole window is classified, so that small islands are found."""
_LINE = 4
"""The spacing of the grid on which borders are traced."""
_HALVINGS = 5
_BLOCK = 4096


@dataclass(frozen=True)
class Window:
    """A rectangle of the plane, and its size on the screen."""

    left: float
    top: float
    across: float
    down: float
    """Units of the plane in one pixel."""
    width: int
    height: int

    def to_plane(self, pixels: Array) -> Array:
        return np.asarray(pixels * (self.across, -self.down) + (self.left, self.top))

    def to_pixels(self, points: Array) -> Array:
        return np.asarray((points - (self.left, self.top)) / (self.across, -self.down))


@dataclass(frozen=True, eq=False)
class Regions:
    window: Window
    spacing: int
    labels: Array
    """The predicted class at every `spacing` pixels."""
    confidence: Array | None
    """On the same grid: the predicted class's probability, rescaled so that an even share is 0."""
    borders: Array
    """The decision boundary as line segments on the plane, of shape (segments, 2 ends, 2)."""

    @property
    def rough(self) -> bool:
        return self.spacing > FINEST


@dataclass(frozen=True, eq=False)
class _Sampler:
    classifier: FittedClassifier
    plane: Plane
    window: Window

    def verdicts(self, pixels: Array) -> Iterator[Verdicts]:
        for start in range(0, len(pixels), self._block):
            report("Drawing the regions", start / len(pixels))
            points = self.window.to_plane(pixels[start : start + self._block])
            yield self.classifier.predict_features(self.plane.features(self.classifier, points))

    def __call__(self, pixels: Array) -> tuple[Array, Array]:
        labels, confidence = np.zeros(len(pixels), np.int16), np.full(len(pixels), np.nan, np.float32)
        for number, verdicts in enumerate(self.verdicts(pixels)):
            block = slice(number * self._block, (number + 1) * self._block)
            labels[block] = verdicts.labels
            if verdicts.probabilities is not None:
                even = 1 / max(len(self.classifier.classes), 2)
                confidence[block] = np.maximum((verdicts.chances_of(verdicts.labels) - even) / (1 - even), 0)
        return labels, confidence

    @cached_property
    def _block(self) -> int:
        return _BLOCK * 2 if len(self.classifier.extractor.schema) <= 16 else 256


def regions(
    classifier: FittedClassifier, plane: Plane, window: Window, seconds: float = inf, smooth: bool = False
) -> Regions:
    """Compute the decision regions as finely as `seconds` allows. `smooth` ones need fewer samples."""
    sample, spacing, deadline = _Sampler(classifier, plane, window), COARSEST, time.perf_counter() + seconds
    shape = (-(-window.height // spacing) + 1, -(-window.width // spacing) + 1)
    started = time.perf_counter()
    labels, confidence = (a.reshape(shape) for a in sample(_pixels(np.ones(shape, bool), spacing)))
    pace = (time.perf_counter() - started) / labels.size
    borders, finest_whole = None, 2 * _EVERYWHERE if smooth else _EVERYWHERE
    while spacing > FINEST:
        left = deadline - time.perf_counter()
        everywhere = spacing > finest_whole and 6 * labels.size * pace < left
        unsure = _unsure(labels, everywhere)
        if 2 * pace * np.count_nonzero(unsure) > left:
            break
        labels, confidence, spacing = _doubled(labels), _blended(confidence), spacing // 2
        labels[unsure], confidence[unsure] = sample(_pixels(unsure, spacing))
        if spacing == _LINE:
            borders = _borders(sample, labels, spacing, _HALVINGS)
    if borders is None:
        borders = _borders(sample, labels, spacing, _HALVINGS if time.perf_counter() < deadline else 2)
    return Regions(window, spacing, labels, None if np.isnan(confidence[0, 0]) else confidence, borders)


def _pixels(chosen: Array, spacing: int) -> Array:
    down, across = np.divmod(np.flatnonzero(chosen), chosen.shape[1])
    return np.column_stack([across * float(spacing), down * float(spacing)])


def _doubled(grid: Array) -> Array:
    return grid.repeat(2, axis=0).repeat(2, axis=1)[:-1, :-1].copy()


def _blended(grid: Array) -> Array:
    finer = np.empty((2 * len(grid) - 1, 2 * grid.shape[1] - 1), grid.dtype)
    finer[::2, ::2] = grid
    finer[::2, 1::2] = (grid[:, :-1] + grid[:, 1:]) / 2
    finer[1::2] = (finer[:-2:2] + finer[2::2]) / 2
    return finer


def _unsure(labels: Array, everywhere: bool) -> Array:
    """A mask, on the grid twice as fine, of the new points in or around cells whose corners disagree."""
    corner = labels[:-1, :-1]
    mixed = (
        (corner != labels[1:, :-1]) | (corner != labels[:-1, 1:]) | (corner != labels[1:, 1:]) | everywhere
    )
    unsure = np.zeros((2 * len(labels) - 1, 2 * labels.shape[1] - 1), bool)
    unsure[1::2, 1::2] = mixed
    for edge in (unsure[:-1:2, 1::2], unsure[2::2, 1::2], unsure[1::2, :-1:2], unsure[1::2, 2::2]):
        edge |= mixed
    return unsure


def level_lines(
    classifier: FittedClassifier, plane: Plane, window: Window, spacing: int, levels: Sequence[float]
) -> Array:
    """Contour lines, as segments, where the positive class's score equals each of `levels`."""
    shape = (-(-window.height // spacing) + 1, -(-window.width // spacing) + 1)
    sample = _Sampler(classifier, plane, window)
    found = sample.verdicts(_pixels(np.ones(shape, bool), spacing))
    z, lines = np.concatenate([verdicts.scores[:, classifier.positive] for verdicts in found]), []
    for level in levels:
        starts, near, step = _crossed(z.reshape(shape) > level, spacing)
        first, last = z[np.concatenate(starts)], z[np.concatenate([starts[0] + 1, starts[1] + shape[1]])]
        lines.append(_joined(starts, near + step * ((level - first) / (last - first))[:, None], shape))
    return window.to_plane(np.concatenate(lines))


def _crossed(labels: Array, spacing: int) -> tuple[list[Array], Array, Array]:
    """Find the grid edges whose ends differ in class. Return their indices, start pixels and directions."""
    level, upright = np.zeros((2, *labels.shape), bool)
    level[:, :-1], upright[:-1] = labels[:, :-1] != labels[:, 1:], labels[:-1] != labels[1:]
    starts = [np.flatnonzero(level), np.flatnonzero(upright)]
    near = np.vstack([_pixels(level, spacing), _pixels(upright, spacing)])
    return starts, near, np.repeat(np.eye(2) * spacing, [len(starts[0]), len(starts[1])], axis=0)


def _borders(sample: _Sampler, labels: Array, spacing: int, halvings: int) -> Array:
    """Trace the decision boundary as segments by marching squares, finding each crossing by bisection."""
    starts, near, step = _crossed(labels, spacing)
    own = labels.ravel()[np.concatenate(starts)]
    for _ in range(halvings if len(near) else 0):
        step = step / 2
        near += step * (sample(near + step)[0] == own)[:, None]
    return sample.window.to_plane(_joined(starts, near + step / 2, labels.shape))


def _joined(starts: list[Array], crossings: Array, shape: tuple[int, ...]) -> Array:
    """Gives the segments that join the crossings of each cell."""
    width, size = shape[1], shape[0] * shape[1]
    # Each crossed edge lies between two cells, which are numbered like their top left corners.
    cells = np.concatenate([starts[0], starts[1], starts[0] - width, starts[1] - 1])
    inside = (cells >= 0) & (cells < size - width) & (cells % width < width - 1)
    order = np.argsort(cells[inside], kind="stable")
    cells, ends = cells[inside][order], np.vstack([crossings, crossings])[inside][order]
    _, first, member, counts = np.unique(cells, return_index=True, return_inverse=True, return_counts=True)
    simple = first[counts == 2]
    centres = np.column_stack([np.bincount(member, ends[:, axis]) for axis in (0, 1)]) / counts[:, None]
    meeting = counts[member] > 2  # where three regions meet, each border runs to the middle
    return np.concatenate([
        np.stack([ends[simple], ends[simple + 1]], axis=1),
        np.stack([ends[meeting], centres[member[meeting]]], axis=1),
    ])  # fmt: skip
