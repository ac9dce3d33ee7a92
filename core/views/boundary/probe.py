"""Explains the prediction at one point on the plane."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.base.frozen import Array, Matrix, dense
from core.data.items import Items, Table
from core.models.explanation import Explanation
from core.presenters.displays import WeightVectors
from core.training.frame import Frame


class Angle(NamedTuple):
    """The lengths of w and f(x), and the angle θ in w · f(x) = |w| |f(x)| cos θ. The bias is a feature."""

    weights: float
    features: float
    degrees: float


@dataclass(frozen=True, eq=False)
class Probed:
    explanation: Explanation
    angle: Angle | None
    neighbours: Array
    """The dataset's rows of the neighbours or support vectors behind the prediction."""


def read(frame: Frame, x: Matrix, item: Items | None = None) -> Probed:
    """Explain the prediction at the features `x`, which belong to `item` if one is given."""
    explanation = (
        frame.classifier.explain(item) if isinstance(item, Table) else frame.classifier.explain_features(x)
    )
    examples, rows = explanation.terms.examples, frame.setup.example_rows
    neighbours = rows[examples] if examples is not None and len(rows) else np.zeros(0, np.intp)
    if len(neighbours) > 1:  # a far support vector adds next to nothing, and its spoke would only clutter
        sizes = np.abs(explanation.terms.scores).max(axis=1)
        neighbours = neighbours[sizes >= sizes.max() / 20]
    vectors = frame.presenter.geometry().vectors
    return Probed(explanation, angle(vectors, x, explanation.label) if vectors else None, neighbours)


def angle(vectors: WeightVectors, x: Matrix, label: int) -> Angle:
    """The angle from `x` to the weight vector of class `label`, or to the single one of two classes."""
    w = vectors.by_class[label if vectors.shared is None else vectors.shared]
    f = np.append(dense(x)[0], vectors.bias)
    lengths = float(np.linalg.norm(w)), float(np.linalg.norm(f))
    cosine = np.clip((w / lengths[0]) @ (f / lengths[1]), -1, 1) if all(lengths) else np.nan
    return Angle(*lengths, float(np.degrees(np.arccos(cosine))))
