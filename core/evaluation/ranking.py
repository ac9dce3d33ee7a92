"""ROC, precision–recall and calibration: how good the scores are, whatever the threshold."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted, percent
from core.base.frozen import Array
from core.evaluation.metrics import ratio, tally
from core.evaluation.scoring import Evaluation
from core.training.metrics import effective_size


@dataclass(frozen=True, eq=False)
class Ranking:
    """True and false positives at every threshold, from which ROC and precision–recall curves are drawn."""

    scores: Array
    """The distinct scores, descending. Point i of a curve calls the i highest of them positive."""
    tp: Array
    fp: Array

    @classmethod
    def of(cls, positive: Array, scores: Array, weights: Array | None = None) -> "Ranking":
        distinct, places = np.unique(-scores, return_inverse=True)
        tp, fp = tally(2 * (places + 1) + ~positive, weights, 2 * (len(distinct) + 1)).reshape(-1, 2).T
        return cls(-distinct, tp.cumsum(), fp.cumsum())

    @property
    def defined(self) -> bool:
        """Whether there are both positive and negative items, without which there is no ROC curve."""
        return bool(self.tp[-1] and self.fp[-1])

    @property
    def recall(self) -> Array:
        return ratio(self.tp, self.tp[-1])

    @property
    def false_positive_rate(self) -> Array:
        return ratio(self.fp, self.fp[-1])

    @property
    def precision(self) -> Array:
        return ratio(self.tp, self.tp + self.fp)

    @property
    def area(self) -> float:
        return float(np.trapezoid(self.recall, self.false_positive_rate)) if self.defined else np.nan

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall) @ self.precision[1:]) if self.tp[-1] else np.nan

    def point(self, cutoff: float) -> int:
        """The index of the curves' point for the rule that a positive's score must exceed `cutoff`."""
        return int(np.count_nonzero(self.scores > cutoff))

    def cutoff(self, point: int) -> float:
        """A round score threshold that gives this point on the curves."""
        finite = self.scores[np.isfinite(self.scores)]
        if not len(finite):
            return 0.0
        edges = np.concatenate([[finite[0] + 2], finite, [finite[-1] - 2]])
        place = int(np.clip(point - (self.scores[0] == np.inf), 0, len(finite)))
        high, low = edges[place : place + 2].tolist()
        if low < 0 < high:
            return 0.0
        roundings = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 18))
        return next((short for short in roundings if low < short < high), float(low))


def ranking(evaluation: Evaluation, label: int | None = None) -> Ranking:
    """The ROC data for the class `label` against the rest, by default for the positive class."""
    label = evaluation.classifier.positive if label is None else label
    is_own = evaluation.truth == evaluation.positions[label]
    return Ranking.of(is_own, evaluation.verdicts.lead(label), evaluation.weights)


def top_rows(classes: Sequence[str], leads: Array, count: int) -> Array:
    """The positions of the items likeliest to be positive, the likeliest first. Ties keep their order."""
    if len(classes) != 2:
        raise InputError(
            f"The top items are the likeliest to be positive, which needs two classes, not {len(classes)}."
        )
    if not isinstance(count, Integral) or count < 1:
        raise InputError("The number of top items must be a whole number from 1.")
    return np.argsort(-leads, kind="stable")[:count]


@dataclass(frozen=True, eq=False)
class Calibration:
    """A calibration curve: mean predicted probability and observed frequency in each non-empty bin."""

    claimed: Array
    observed: Array
    sizes: Array
    effective_size: float

    @classmethod
    def of(
        cls,
        happened: Array,
        probabilities: Array,
        bins: int = 10,
        weights: Array | None = None,
        equal_counts: bool = False,
    ) -> "Calibration":
        """Bin probabilities into equal widths or, as suits a rare class, with `equal_counts` by quantile."""
        weights = np.ones(len(happened)) if weights is None else weights
        edges = np.linspace(0, 1, bins + 1)[1:-1]
        places = np.searchsorted(np.quantile(probabilities, edges) if equal_counts else edges, probabilities)
        sizes, claimed, observed = (
            tally(places, weights * each, bins) for each in (1, probabilities, happened)
        )
        used = sizes > 0
        return cls(
            claimed[used] / sizes[used], observed[used] / sizes[used], sizes[used], effective_size(weights)
        )

    @property
    def summary(self) -> str:
        """A remark for the user that compares the mistakes that the model expects with those it makes."""
        items = self.sizes.sum()
        claimed, right = float(self.claimed @ self.sizes / items), float(self.observed @ self.sizes / items)
        noise = 2 * np.sqrt(max(claimed * (1 - claimed), 1 / self.effective_size) / self.effective_size)
        verdict = "Overconfident" if claimed > right else "Underconfident"
        opening = f"{verdict}: on" if abs(claimed - right) > noise else "On"
        expected = counted(round(items * (1 - claimed)), "mistake")
        return (
            f"{opening} average it is {percent(claimed)} sure, so it expects {expected}. "
            f"It makes {round(items * (1 - right)):,}."
        )


def calibration(evaluation: Evaluation) -> Calibration | None:
    """The calibration of the model's confidence in its predicted classes. None without probabilities."""
    verdicts = evaluation.verdicts
    if verdicts.probabilities is None or not len(evaluation):
        return None
    sure = verdicts.probabilities[np.arange(len(evaluation)), verdicts.labels]
    return Calibration.of(evaluation.truth == evaluation.predicted, sure, weights=evaluation.weights)
