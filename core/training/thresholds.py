"""Chooses the threshold at which F1 or balanced accuracy is best, from probabilities of held-out items."""

import numpy as np

from core.base.frozen import Array
from core.models.scores import TIED, sigmoid

TUNED_METRICS = ("f1", "balanced-accuracy")
"""The metrics for which a threshold is tuned, since they are seldom best at a probability of 0.5."""
FOLDS = 5
FEWEST_IN_CLASS = 3
"""The training items that each class needs for a threshold to be tuned."""
ENOUGH_IN_CLASS = 300
"""The held-out items of each class after which the remaining folds are skipped."""
_BELOW_HALF = sorted({float(f"{chance:.2g}") for chance in sigmoid(np.arange(-20, 0, 0.05))} - {0.5})
_CANDIDATES = np.array([*_BELOW_HALF, 0.5, *(round(1 - chance, 12) for chance in reversed(_BELOW_HALF))])
"""Round probabilities, about evenly spaced in log-odds, so that the chosen one can be read and typed."""
_WIDEST_SMOOTHING = 0.5  # in log-odds
_AS_GOOD = 1e-4


def best_threshold(metric: str, is_positive: Array, chances: Array, weights: Array) -> float:
    """The threshold that maximises `metric`, given the items' probabilities of the positive class.

    With few positive items the metric is a jagged curve whose peak is partly luck, so the curve is smoothed
    first. Of thresholds that do equally well, the nearest to one half is taken. Both classes must be present.
    """
    hits, false_alarms = (_weight_above(chances[side], weights[side]) for side in (is_positive, ~is_positive))
    positives, negatives = weights[is_positive].sum(), weights[~is_positive].sum()
    if metric == "f1":
        figures = 2 * hits / (positives + hits + false_alarms)
    else:
        figures = (hits / positives + 1 - false_alarms / negatives) / 2

    places, log_odds = _log_odds(_CANDIDATES), _log_odds(chances)
    separation = abs(log_odds[is_positive].mean() - log_odds[~is_positive].mean())
    width = np.clip(separation / 8, 1e-3, _WIDEST_SMOOTHING)
    nearness = np.exp(-0.5 * ((places[:, None] - places) / width) ** 2) * np.gradient(places)
    smoothed = nearness @ figures / nearness.sum(axis=1)
    good = _CANDIDATES[smoothed >= smoothed.max() - _AS_GOOD]
    return float(good[np.abs(good - 0.5).argmin()])


def _weight_above(chances: Array, weights: Array) -> Array:
    order = np.argsort(chances)
    below = np.append(0, np.cumsum(weights[order]))
    return np.asarray(below[-1] - below[chances[order].searchsorted(_CANDIDATES * (1 + TIED), "right")])


def _log_odds(chances: Array) -> Array:
    bounded = np.clip(chances, _CANDIDATES[0], _CANDIDATES[-1])
    return np.asarray(np.log(bounded / (1 - bounded)))
