"""Chooses logistic regression's penalty for texts, and the weight of any columns beside them, on folds.

The measure is the log loss of held-out items. Accuracy hardly changes with the penalty, but the
probabilities do: too little makes the model overconfident, and too much makes it timid.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from core.base.frozen import Array, Matrix, replace, with_values
from core.base.settings import Settings, Value
from core.features.extractor import COLUMN_WEIGHT
from core.models.examples import Examples
from core.models.linear.logistic import PENALTY, TOLERANCE, Logistic
from core.models.linear.objective import ROUGH_TOLERANCE
from core.training.fitting import trained

FEWEST_ITEMS = 50
"""The training texts needed for cross-validation. With fewer, the default values are used."""
FOLDS, ENOUGH_HELD_OUT, MOST_IN_FOLDS = 5, 1000, 10_000
"""The most folds, the held-out items after which no more are run, and the most items sampled for them."""
_RANGES = {PENALTY.name: (1e-4, 10), COLUMN_WEIGHT.name: (0.01, 1)}
_STEP = 3
"""The ratio between neighbouring values of the search."""


@dataclass(eq=False)
class HeldOutFold:
    """One fold's features, with any columns at a weight of 1."""

    examples: Examples
    x: Matrix
    y: Array
    weights: Array | None
    is_column: Array
    """Boolean mask of the features that come from the columns beside the text."""
    latest: Array | None = None
    """The weights of the latest fit, from which the next one starts."""

    def losses(self, settings: Settings) -> tuple[float, float]:
        """Fit with these settings. Return the held-out items' summed log loss, and their total weight."""
        examples, x, scale = self.examples, self.x, np.ones(len(self.is_column) + 1)
        if self.is_column.any():
            scale[:-1][self.is_column] = settings[COLUMN_WEIGHT.name]
            train, x = (with_values(own, own.data * scale[own.indices]) for own in (examples.x, x))
            examples = replace(examples, x=train)
        model = Logistic.start(examples, {**settings, TOLERANCE.name: ROUGH_TOLERANCE})
        if self.latest is not None:
            model = replace(model, weights=self.latest / scale)
        fitted = trained(model, examples, activity="Choosing the penalty")
        self.latest = fitted.parameters()["weights"] * scale
        chances = np.asarray(fitted.predict(x).probabilities)[np.arange(len(self.y)), self.y]
        # No penalty can help an item whose class the fold never trained on.
        weights = np.isin(self.y, examples.y) * (1.0 if self.weights is None else self.weights)
        return float(-weights @ np.log(chances + 1e-12)), float(weights.sum())


def best_on(folds: list[HeldOutFold], settings: Settings, names: list[str]) -> dict[str, Value]:
    """The values of the named settings that give the least held-out log loss, found one at a time."""
    best = {name: float(settings[name]) for name in names}

    def loss(name: str, value: float) -> float:
        total, weight = np.sum([fold.losses({**settings, **best, name: value}) for fold in folds], axis=0)
        return float(total / (weight or 1))

    # With two settings, the first is chosen again once the second is known.
    for name in [*names, *names[:-1]]:
        best[name] = _minimum(partial(loss, name), best[name], *_RANGES[name])
    return {**best}


def _minimum(loss: Callable[[float], float], start: float, low: float, high: float) -> float:
    """Minimise `loss` on a log scale, by walking downhill and fitting a parabola. Round to one digit."""

    @cache
    def at(place: int) -> float:
        value = start * _STEP**place
        return loss(value) if low / _STEP < value < high * _STEP else math.inf

    place = 0
    for direction in (-1, 1):
        while at(place) > at(place + direction):
            place += direction
    before, middle, after = at(place - 1), at(place), at(place + 1)
    bend = before - 2 * middle + after
    vertex = place + ((before - after) / (2 * bend) if 0 < bend < math.inf else 0)
    return float(f"{min(max(start * _STEP**vertex, low), high):.1g}")
