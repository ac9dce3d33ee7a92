"""Everything that the Boundary page draws of one model."""

import math
import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.base.frozen import Array, dense, replace
from core.models.model import Model
from core.presenters.displays import Gaussians, WeightVectors
from core.training.classifier import FittedClassifier
from core.training.frame import Frame
from core.views.boundary.plane import ColumnPlane, Plane
from core.views.boundary.regions import Regions, Window, level_lines, regions

MOST_RESIDUALS, LEAST_RESIDUAL = 200, 0.1
_MOST_MARKED = 10
"""The most classes that each get an arrow or an ellipse. More would hide the regions."""


class Arrow(NamedTuple):
    """A weight vector as it acts on the plane: z = weights · (x, y) + bias."""

    label: int | None
    """The vector's class, or None for the one vector of a two-class model."""
    weights: Array
    bias: float


class Ellipse(NamedTuple):
    label: int
    mean: Array
    deviation: Array


class Residuals(NamedTuple):
    """The training items that are most wrong, in the order of their rows."""

    rows: Array
    sizes: Array
    """1 − P(true class) for each of those items."""


@dataclass(frozen=True, eq=False)
class Scene:
    frame: Frame
    plane: Plane
    regions: Regions
    ghost: Array | None
    """The decision boundary before this step, if the step moved it."""
    raw: Array | None
    """The decision boundary of the model's companion, such as an averaged perceptron's raw weights."""
    arrows: tuple[Arrow, ...]
    ellipses: tuple[Ellipse, ...]
    residuals: Residuals | None
    margins: Array | None
    """The margin lines, on which z is −1 or +1."""
    support: Array | None
    """The dataset's rows of the support vectors."""
    weights: tuple[Array, Array] | None
    """The rows of the training items, and their weights as multiples of the mean."""


def scene(
    frame: Frame,
    plane: Plane,
    window: Window,
    seconds: float,
    earlier: Scene | None = None,
    playing: bool = False,
) -> Scene:
    """Compute what the Boundary page draws in about `seconds`, reusing unchanged `earlier` regions."""
    model, deadline = frame.model, time.perf_counter() + seconds
    geometry = frame.presenter.geometry()

    def same(a: Model, b: Model) -> bool:
        """Whether two models of this run are known to draw the same regions."""
        ours, theirs = (frame.setup.presenter(each).geometry().vectors for each in (a, b))
        return a is b or bool(ours and theirs and np.array_equal(ours.by_class, theirs.by_class))

    comparable = (
        earlier
        and not earlier.regions.rough
        and (earlier.frame.setup, earlier.plane, earlier.regions.window) == (frame.setup, plane, window)
    )

    def regions_of(other: Model) -> Regions:
        if earlier and comparable and same(earlier.frame.model, other):
            return earlier.regions
        left = max(deadline - time.perf_counter(), seconds / 3)
        return regions(replace(frame.classifier, model=other), plane, window, left, bool(geometry.vectors))

    own = regions_of(model)
    # When steps come faster than scenes, a ghost would only flicker.
    hurried = (
        playing and earlier and earlier.frame.setup is frame.setup and frame.step > earlier.frame.step + 1
    )
    previous = None if hurried or (playing and geometry.support) else frame.previous
    ghost = regions_of(previous).borders if previous and previous.step and not same(previous, model) else None
    if ghost is not None and np.array_equal(ghost, own.borders):
        ghost = None
    raw = regions_of(geometry.companion).borders if geometry.companion else None
    classifier = frame.classifier
    marks = arrows(geometry.vectors, classifier, plane), ellipses(geometry.gaussians, classifier, plane)
    wrong = most_wrong(geometry.residuals(), frame.setup.example_rows) if geometry.residuals else None
    margins = support = None
    if geometry.support:
        support = frame.setup.example_rows[geometry.support()]
        if len(classifier.classes) == 2 and model.step:
            margins = level_lines(classifier, plane, window, max(own.spacing, 20 if playing else 8), (-1, 1))
    rows = frame.setup.example_rows
    weights = (rows, geometry.weights() * len(rows)) if geometry.weights else None
    return Scene(frame, plane, own, ghost, raw, *marks, wrong, margins, support, weights)


def most_wrong(sizes: Array, rows: Array) -> Residuals:
    """Pick the training items with the largest residuals, leaving out any that tie for the last place."""
    least = np.partition(sizes, -MOST_RESIDUALS)[-MOST_RESIDUALS] if len(sizes) > MOST_RESIDUALS else 0
    kept = sizes > max(least, LEAST_RESIDUAL)
    return Residuals(rows[kept], sizes[kept])


def arrows(vectors: WeightVectors | None, classifier: FittedClassifier, plane: Plane) -> tuple[Arrow, ...]:
    """The model's weight vectors as arrows on the plane. There are none if the features are nonlinear."""
    if not vectors or not isinstance(plane, ColumnPlane) or len(classifier.classes) > _MOST_MARKED:
        return ()
    x = dense(plane.features(classifier, np.array([[0.0, 0], [1, 0], [0, 1], [-2, 3]])))
    if not np.allclose(x[3] - x[0], 3 * (x[2] - x[0]) - 2 * (x[1] - x[0])):
        return ()
    weights = vectors.by_class[:, :-1].T
    slopes, biases = (x[1:3] - x[0]) @ weights, x[0] @ weights + vectors.by_class[:, -1]
    labels = {i: i for i in range(len(biases))} if vectors.shared is None else {vectors.shared: None}
    return tuple(Arrow(label, slopes[:, i], biases[i]) for i, label in labels.items() if slopes[:, i].any())


def shafts(arrows: tuple[Arrow, ...], window: Window) -> list[tuple[int | None, Array, Array]]:
    """Each arrow's class, tail and tip in pixels, at right angles to the boundary as that is drawn.

    The one arrow of a two-class model stands on the boundary. Several start from the origin.
    """
    middle, reach = np.array([window.width, window.height]) / 2, min(window.width, window.height) / 4.5
    slopes = [each.weights * (window.across, -window.down) for each in arrows]
    longest = max((math.hypot(*slope) for slope in slopes), default=0)
    origin, found = window.to_pixels(np.zeros(2)), []
    for each, slope in zip(arrows if longest else (), slopes, strict=False):
        tail = origin if (np.abs(origin - middle) < middle).all() else middle
        if each.label is None:
            tail = middle - slope / longest * (each.weights @ window.to_plane(middle) + each.bias) / longest
        found.append((each.label, tail, tail + slope / longest * reach))
    return found


def ellipses(gaussians: Gaussians | None, classifier: FittedClassifier, plane: Plane) -> tuple[Ellipse, ...]:
    if not gaussians or not isinstance(plane, ColumnPlane) or len(classifier.classes) > _MOST_MARKED:
        return ()
    names = [classifier.extractor.schema.names[j] for j in gaussians.features.tolist()]
    if not set(plane.axes) <= set(names):
        return ()
    own = [names.index(axis) for axis in plane.axes]
    return tuple(
        Ellipse(label, gaussians.means[label, own], np.sqrt(gaussians.variances[label, own]))
        for label in np.flatnonzero(gaussians.prior).tolist()
    )
