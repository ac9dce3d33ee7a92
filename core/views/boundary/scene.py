"""Everything that the Boundary page draws of one model."""

import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.base.frozen import Array, dense, replace
from core.models.bayes.likelihoods import Gaussian
from core.models.bayes.naive_bayes import NaiveBayes
from core.models.linear.perceptron import Perceptron
from core.models.linear.weights import Linear
from core.models.model import Model
from core.training.classifier import Classifier
from core.training.frame import Frame
from core.views.boundary.plane import ColumnPlane, Plane
from core.views.boundary.regions import Regions, Window, regions


class Arrow(NamedTuple):
    """A weight vector as it acts on the plane: z = weights · (x, y) + bias."""

    label: int | None
    """None for the one vector of a two-class model."""
    weights: Array
    bias: float


class Ellipse(NamedTuple):
    label: int
    mean: Array
    deviation: Array


@dataclass(frozen=True, eq=False)
class Scene:
    frame: Frame
    plane: Plane
    regions: Regions
    ghost: Array | None
    """The borders before this step, if it moved them."""
    raw: Array | None
    """The borders of an averaged perceptron's raw weights."""
    arrows: tuple[Arrow, ...]
    ellipses: tuple[Ellipse, ...]


def scene(
    frame: Frame,
    plane: Plane,
    window: Window,
    seconds: float,
    earlier: Scene | None = None,
    playing: bool = False,
) -> Scene:
    """In about this long. Regions are taken from the earlier scene where the model draws the same ones."""
    model, deadline = frame.model, time.perf_counter() + seconds
    comparable = (
        earlier
        and not earlier.regions.rough
        and (earlier.frame.setup, earlier.plane, earlier.regions.window) == (frame.setup, plane, window)
    )

    def regions_of(other: Model) -> Regions:
        if earlier and comparable and _same(earlier.frame.model, other):
            return earlier.regions
        left = max(deadline - time.perf_counter(), seconds / 3)
        return regions(replace(frame.classifier, model=other), plane, window, left)

    own = regions_of(model)
    # When steps come faster than scenes, a ghost would only flicker.
    hurried = (
        playing and earlier and earlier.frame.setup is frame.setup and frame.step > earlier.frame.step + 1
    )
    previous = None if hurried else frame.previous
    ghost = (
        regions_of(previous).borders if previous and previous.step and not _same(previous, model) else None
    )
    if ghost is not None and np.array_equal(ghost, own.borders):
        ghost = None
    raw = None
    if isinstance(model, Perceptron) and model.lag is not None:
        raw = regions_of(model.unaveraged()).borders
    return Scene(
        frame, plane, own, ghost, raw, arrows(frame.classifier, plane), ellipses(frame.classifier, plane)
    )


def _same(a: Model, b: Model) -> bool:
    linear = (
        isinstance(a, Linear) and isinstance(b, Linear) and np.array_equal(a.coefficients, b.coefficients)
    )
    return a is b or linear


def arrows(classifier: Classifier, plane: Plane) -> tuple[Arrow, ...]:
    """None where the features bend the plane, since a weight vector then has no direction on it."""
    model = classifier.model
    if not isinstance(model, Linear) or not isinstance(plane, ColumnPlane) or len(classifier.classes) > 10:
        return ()
    x = dense(plane.features(classifier, np.array([[0.0, 0], [1, 0], [0, 1], [-2, 3]])))
    if not np.allclose(x[3] - x[0], 3 * (x[2] - x[0]) - 2 * (x[1] - x[0])):
        return ()
    slopes, biases = (x[1:3] - x[0]) @ model.coefficients[:, :-1].T, model.scores(x[:1])[0]
    labels: dict[int, int | None] = {1: None} if model.binary else {i: i for i in range(len(biases))}
    return tuple(Arrow(label, slopes[:, i], biases[i]) for i, label in labels.items() if slopes[:, i].any())


def ellipses(classifier: Classifier, plane: Plane) -> tuple[Ellipse, ...]:
    model = classifier.model
    if not isinstance(model, NaiveBayes) or not isinstance(plane, ColumnPlane):
        return ()
    for bells in model.likelihoods:
        names = [classifier.extractor.schema.names[j] for j in bells.features.tolist()]
        if isinstance(bells, Gaussian) and set(plane.axes) <= set(names):
            own = [names.index(axis) for axis in plane.axes]
            return tuple(
                Ellipse(label, bells.means[label, own], np.sqrt(bells.variances[label, own]))
                for label in np.flatnonzero(model.prior).tolist()
            )
    return ()
