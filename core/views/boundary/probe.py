"""Explains the prediction at one point on the plane."""

from dataclasses import dataclass

import numpy as np

from core.base.frozen import Array, Matrix
from core.data.items import Items
from core.models.explanation import Explanation
from core.training.frame import Frame


@dataclass(frozen=True, eq=False)
class Probed:
    explanation: Explanation
    neighbours: Array
    """The dataset's rows of the neighbours or support vectors behind the prediction."""


def read(frame: Frame, x: Matrix, item: Items | None = None) -> Probed:
    """Explain the prediction at the features `x`, which belong to `item` if one is given."""
    explanation = frame.classifier.explain(item) if item is not None else frame.classifier.explain_features(x)
    examples, rows = explanation.terms.examples, frame.setup.example_rows
    neighbours = rows[examples] if examples is not None and len(rows) else np.zeros(0, np.intp)
    if len(neighbours) > 1:  # a far support vector adds next to nothing, and its spoke would only clutter
        sizes = np.abs(explanation.terms.scores).max(axis=1)
        neighbours = neighbours[sizes >= sizes.max() / 20]
    return Probed(explanation, neighbours)
