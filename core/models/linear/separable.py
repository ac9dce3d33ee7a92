"""Whether any weights at all classify every training example rightly."""

import numpy as np

from core.base.frozen import dense
from core.models.examples import Examples

_MOST_CELLS = 200_000


def separable(examples: Examples, bias: bool) -> bool | None:
    """Decided by a linear program; None if that would take long."""
    classes, width = len(examples.classes), len(examples.schema) + 1
    if classes < 2 or len(examples) * (classes - 1) * classes * width > _MOST_CELLS:
        return None
    from scipy.optimize import linprog

    f = np.column_stack([dense(examples.x), np.full(len(examples), float(bias))])
    f /= np.maximum(np.abs(f).max(axis=0), 1e-300)
    # For each example and each wrong class: w_wrong · f − w_true · f ≤ −1.
    example, wrong = np.nonzero(np.arange(classes) != examples.y[:, None])
    constraints = np.zeros((len(example), classes, width))
    constraints[np.arange(len(example)), wrong] = f[example]
    constraints[np.arange(len(example)), examples.y[example]] = -f[example]
    result = linprog(
        np.zeros(classes * width),
        constraints.reshape(len(example), -1),
        -np.ones(len(example)),
        bounds=(None, None),
    )
    return {0: True, 2: False}.get(result.status)
