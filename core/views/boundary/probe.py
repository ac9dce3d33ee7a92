"""The arithmetic at one place on the plane."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.base.frozen import Array, Matrix, dense
from core.models.linear.weights import Linear
from core.training.classifier import Classifier
from core.training.explanation import Explanation
from core.training.frame import Frame


class Angle(NamedTuple):
    """w · f(x) = |w| |f(x)| cos θ, with the bias as one more feature."""

    weights: float
    features: float
    degrees: float


@dataclass(frozen=True, eq=False)
class Probed:
    explanation: Explanation
    angle: Angle | None
    neighbours: Array
    """Rows of the dataset."""


def read(frame: Frame, x: Matrix) -> Probed:
    explanation = frame.classifier.explain_features(x)
    examples, rows = explanation.terms.examples, frame.setup.example_rows
    neighbours = rows[examples] if examples is not None and len(rows) else np.zeros(0, np.intp)
    return Probed(explanation, angle(frame.classifier, x, explanation.label), neighbours)


def angle(classifier: Classifier, x: Matrix, label: int) -> Angle | None:
    """To the one weight vector of two classes, or else to the verdict's."""
    model = classifier.model
    if not isinstance(model, Linear):
        return None
    w, f = model.coefficients[1 if model.binary else label], np.append(dense(x)[0], model.number("bias"))
    lengths = float(np.linalg.norm(w)), float(np.linalg.norm(f))
    if not all(lengths):
        return None
    return Angle(*lengths, float(np.degrees(np.arccos(np.clip((w / lengths[0]) @ (f / lengths[1]), -1, 1)))))
