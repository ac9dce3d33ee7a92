"""The metrics by which a model can be judged. A recipe chooses one, which curves and searches go by."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from core.base.formatting import number, percent, signed
from core.base.frozen import Array
from core.models.scores import ScoreKind, Verdicts, least_cost, shares

Z = 1.959963984540054
"""The standard normal quantile for a two-sided 95% interval."""
_LEAST_PROBABILITY = float(np.finfo(float).eps)
"""The floor on probabilities, without which one confident mistake makes the log loss infinite."""
_RESAMPLES, _MOST_RESAMPLED = 60, 5000
RESAMPLED = f"± 1.96 deviations of the figure, over {_RESAMPLES} resamples of the items"
GUESSED = "the figure of giving every item one answer, chosen from the classes’ shares in training"


def effective_size(weights: Array) -> float:
    """Kish's effective sample size of weighted items: (Σ w)² / Σ w²."""
    return float(weights.sum() ** 2 / (weights @ weights)) if len(weights) else 0


def bootstrap(units: Array, count: int, random: np.random.Generator, share: float = 1) -> list[Array]:
    """Draw `count` cluster-bootstrap samples of item indices, each from this `share` of the units."""
    order, sizes = np.argsort(units, kind="stable"), np.unique_counts(units).counts
    ends, samples = sizes.cumsum(), []
    for chosen in random.integers(len(sizes), size=(count, max(1, round(share * len(sizes))))):
        shifts = np.repeat(ends[chosen] - sizes[chosen].cumsum(), sizes[chosen])
        samples.append(order[shifts + np.arange(len(shifts))])
    return samples


class Marked(NamedTuple):
    """Predictions with their true labels, from which metrics are computed. An unknown class is −1."""

    truth: Array
    verdicts: Verdicts
    positive: int
    costs: Array | None
    """The cost matrix, true × predicted classes. None means that every mistake costs 1."""
    weights: Array | None = None
    """Each item's sample weight. None means that each counts once."""
    units: Array | None = None
    """Each item's cluster of copies or group. Confidence intervals count a cluster as one item."""

    def take(self, rows: Array) -> "Marked":
        weights, units = (None if each is None else each[rows] for each in (self.weights, self.units))
        verdicts = self.verdicts.take(rows)
        return self._replace(truth=self.truth[rows], verdicts=verdicts, weights=weights, units=units)

    def mean(self, values: Array) -> float:
        return float(np.average(values, weights=self.weights))

    @property
    def effective_size(self) -> float:
        """The effective sample size, allowing for weights and for clusters of related items."""
        if self.units is not None:
            return effective_size(np.bincount(self.units, self.weights))
        return len(self.truth) if self.weights is None else effective_size(self.weights)

    def by_class(self) -> tuple[Array, Array, Array]:
        """Three weighted counts for each class: its true positives, its items, and its predictions."""
        classes, labels = self.verdicts.scores.shape[1], self.verdicts.labels
        weights = np.ones(len(labels)) if self.weights is None else self.weights
        found = np.bincount(labels, weights * (labels == self.truth), classes + 1)
        own = np.bincount(self.truth % (classes + 1), weights, classes + 1)
        given = np.bincount(labels, weights, classes + 1)
        return found, own, given


def accuracy(marked: Marked) -> float:
    return marked.mean(marked.verdicts.labels == marked.truth)


def balanced_accuracy(marked: Marked) -> float:
    found, own, _ = marked.by_class()
    return float(np.mean(found[own > 0] / own[own > 0]))


def f1(marked: Marked) -> float:
    found, own, given = marked.by_class()
    counted = np.flatnonzero(own + given)
    if marked.verdicts.scores.shape[1] == 2:
        counted = counted[counted == marked.positive]
    return float(np.mean(2 * found[counted] / (own + given)[counted])) if len(counted) else math.nan


def auc(marked: Marked) -> float:
    truth, verdicts = marked.truth, marked.verdicts
    if verdicts.scores.shape[1] == 2:
        return _area(truth == marked.positive, verdicts.lead(marked.positive), marked.weights)
    figures = verdicts.scores if verdicts.probabilities is None else verdicts.probabilities
    labels = np.unique(truth[truth >= 0]).tolist()
    areas = [_area(truth == label, figures[:, label], marked.weights) for label in labels]
    return float(np.mean(areas)) if areas else math.nan


def _area(is_own: Array, scores: Array, weights: Array | None) -> float:
    """The area under the ROC curve: the chance that a positive outscores a negative, with ties as half."""
    if is_own.all() or not is_own.any():
        return math.nan
    _, ranks = np.unique(scores, return_inverse=True)
    own, others = (
        np.bincount(ranks, side * (1 if weights is None else weights)) for side in (is_own, ~is_own)
    )
    return float(own @ (others.cumsum() - others / 2) / (own.sum() * others.sum()))


def log_loss(marked: Marked) -> float:
    if marked.verdicts.probabilities is None:
        return math.nan
    chances = marked.verdicts.chances_of(marked.truth) * (marked.truth >= 0)
    return 0.0 - marked.mean(np.log(np.maximum(chances, _LEAST_PROBABILITY)))


def cost(marked: Marked) -> float:
    if marked.costs is None:
        return 1 - accuracy(marked)
    return marked.mean(np.where(marked.truth >= 0, marked.costs[marked.truth, marked.verdicts.labels], 1))


def wilson(share: float, items: float) -> tuple[float, float]:
    """The 95% Wilson score interval for a proportion observed in this many items."""
    if not items:
        return math.nan, math.nan
    centre = share + Z**2 / (2 * items)
    reach = Z * math.sqrt(share * (1 - share) / items + Z**2 / (4 * items**2))
    scale = 1 + Z**2 / items
    return (0.0 if share == 0 else (centre - reach) / scale, 1.0 if share == 1 else (centre + reach) / scale)


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    noun: str
    """The metric's name inside a sentence."""
    formula: str
    function: Callable[[Marked], float]
    is_loss: bool = False
    """Whether lower is better, with no upper bound. Every other metric lies between 0 and 1."""
    in_percent: bool = True
    flags_all: bool = False
    """Whether its two-class baseline always predicts the positive class, and not the commoner one."""

    def __call__(self, marked: Marked) -> float:
        return float(self.function(marked)) if len(marked.truth) else math.nan

    def baseline(
        self,
        truth: Array,
        counts: Sequence[float] | Array,
        positive: int,
        costs: Array | None,
        weights: Array | None = None,
    ) -> float:
        """The metric of the best constant prediction, chosen from the training `counts` of the classes."""
        chances, answer = shares(np.array([counts], float)), None
        if self.function is cost and costs is not None:
            answer = least_cost(chances, costs)
        elif self.flags_all and len(counts) == 2:
            answer = np.array([positive])
        guess = Verdicts.of(ScoreKind.SHARE, chances, positive, answer)
        return self(Marked(truth, guess.take(np.zeros(len(truth), np.intp)), positive, costs, weights))

    def merit(self, figure: float) -> float:
        """Convert a value of this metric to a sort key where higher is better, and NaN is worst."""
        return -math.inf if math.isnan(figure) else -figure if self.is_loss else figure

    def write(self, figure: float) -> str:
        if self.in_percent:
            return percent(figure)
        if self.is_loss or not 0 < figure < 1:
            return number(figure)
        return f"{figure:.3f}" if figure < 0.9995 else "> 0.999"

    def change(self, difference: float) -> str:
        """Format a signed difference in this metric, in percentage points if it is a percentage."""
        return signed(100 * difference, 1) if self.in_percent else signed(difference, 3)

    @property
    def worsening(self) -> str:
        return f"{'points of ' * self.in_percent}{self.noun} {'added' if self.is_loss else 'lost'}"

    def span(self, interval: tuple[float, float]) -> str:
        """Format an interval as "low to high", with enough decimals not to round to 0% or 100%."""
        if math.isnan(interval[0]):
            return "undefined"
        ends = list(map(self.write, interval))
        for decimals in range(1, 9) if self.in_percent else ():
            ends = [f"{end:.{decimals}%}" if 0 < end < 1 else percent(end) for end in interval]
            if all(0 < float(t[:-1]) < 100 or end in (0, 1) for t, end in zip(ends, interval, strict=True)):
                break
        return " to ".join(ends)

    def interval(self, marked: Marked) -> tuple[float, float]:
        """The metric's 95% confidence interval: Wilson's for accuracy, and otherwise by the bootstrap."""
        figure = self(marked)
        if self is ACCURACY or math.isnan(figure):
            return wilson(figure, marked.effective_size)
        items = len(marked.truth)
        units = np.arange(items) if marked.units is None else marked.units
        share = min(1, max(_MOST_RESAMPLED / items, 100 / marked.effective_size))
        samples = bootstrap(units, _RESAMPLES, np.random.default_rng(0), share)
        figures = [again for rows in samples if not math.isnan(again := self(marked.take(rows)))]
        return self.around(figure, Z * float(np.std(figures or 0)) * math.sqrt(share))

    def around(self, figure: float, reach: float) -> tuple[float, float]:
        return max(figure - reach, 0.0), figure + reach if self.is_loss else min(figure + reach, 1.0)

    def clearly_beats(self, interval: tuple[float, float], other: float) -> bool:
        """Whether the whole confidence interval is better than the value `other`."""
        return min(map(self.merit, interval)) > self.merit(other)


ACCURACY = Metric("accuracy", "Accuracy", "accuracy", "right answers / all items", accuracy)
_ALL = (
    ACCURACY,
    Metric(
        "balanced-accuracy", "Balanced accuracy", "balanced accuracy",
        "the mean, over the classes, of the share of its items that were found", balanced_accuracy,
    ),
    Metric(
        "f1", "F1", "F1",
        "2 TP / (2 TP + FP + FN), for the positive class of two, or else the mean over the classes", f1,
    ),
    Metric(
        "auc", "AUC", "AUC",
        "the area under the ROC curve; with more than two classes, the mean of each against the rest", auc,
        in_percent=False,
    ),
    Metric(
        "log-loss", "Log loss", "log loss", "the mean of −ln P(true class)", log_loss,
        is_loss=True, in_percent=False,
    ),
    Metric(
        "cost", "Cost", "cost", "the mean cost per item, where a mistake costs 1 unless it was given a cost",
        cost, is_loss=True, in_percent=False,
    ),
)  # fmt: skip
METRICS = {metric.name: metric for metric in _ALL}
F1_AGAINST_FLAGGING_ALL = replace(METRICS["f1"], flags_all=True)
"""F1 for a user's own data. Its baseline predicts all positive, since any noise beats an F1 of 0."""
