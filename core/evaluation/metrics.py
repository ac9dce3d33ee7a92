"""Everything that follows from a confusion matrix. A 0/0 is NaN, which is worded as “undefined”."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from core.base.display import Displayable
from core.base.formatting import listed, percent
from core.base.frozen import Array
from core.training.metrics import ACCURACY, METRICS, Marked, wilson

FORMULAS = {
    "Accuracy": ACCURACY.formula,
    "95% interval": "Wilson: (p + z²/2n ± z √(p(1 − p)/n + z²/4n²)) / (1 + z²/n), with z = 1.96",
    "Baseline": "the accuracy of always answering with the most common training class",
    "Precision": "TP / (TP + FP): of the items given this class, the share that belong to it",
    "Recall": "TP / (TP + FN): of the items that belong to this class, the share given it",
    "F1": "2 TP / (2 TP + FP + FN): the harmonic mean of precision and recall",
    "Macro average": "the plain mean over the classes for which the figure is defined",
    "TP": "true positives: positive items that were called positive",
    "TN": "true negatives: negative items that were called negative",
    "FP": "false positives: negative items that were called positive",
    "FN": "false negatives: positive items that were called negative",
    "False-positive rate": "FP / (FP + TN): the share of negative items that were called positive",
}


def ratio(above: Any, below: Any) -> Array:
    shape = np.broadcast_shapes(np.shape(above), np.shape(below))
    return np.asarray(np.divide(above, below, out=np.full(shape, np.nan), where=np.asarray(below) != 0))


def tally(positions: Array, weights: Array | None, size: int) -> Array:
    """A weighted `np.bincount` of `size` bins, which gives integers if the weights are whole."""
    counts = np.bincount(positions, weights, size)
    whole = weights is not None and not (weights % 1).any() and weights.sum() < 2**53
    return counts.astype(np.int64) if whole else counts


def macro(by_class: Array) -> float:
    return float(ratio(np.nansum(by_class), np.count_nonzero(~np.isnan(by_class))))


class Outcomes(NamedTuple):
    """True and false positives and negatives, for one class against the rest."""

    tp: float
    tn: float
    fp: float
    fn: float

    @property
    def false_positive_rate(self) -> float:
        return float(ratio(self.fp, self.fp + self.tn))


@dataclass(frozen=True, eq=False)
class Metrics(Displayable):
    classes: tuple[str, ...]
    confusion: Array
    """The weighted confusion matrix. Rows are true classes, and columns are predicted."""
    majority: int
    """The index of the commonest training class, which the baseline always predicts."""
    positive: int = 1
    marked: Marked | None = field(default=None, repr=False)
    """The predictions themselves, for the metrics that a confusion matrix cannot give."""

    @classmethod
    def of(
        cls,
        classes: tuple[str, ...],
        truth: Array,
        predicted: Array,
        majority: int,
        positive: int = 1,
        marked: Marked | None = None,
    ) -> "Metrics":
        size = len(classes)
        cells = tally(
            truth.astype(np.intp) * size + predicted, marked.weights if marked else None, size * size
        )
        return cls(classes, cells.reshape(size, size), majority, positive, marked)

    @cached_property
    def support(self) -> Array:
        return np.asarray(self.confusion.sum(axis=1))

    @property
    def rows(self) -> int:
        """The number of items, whatever their weights."""
        return len(self.marked.truth) if self.marked else int(self.total)

    @property
    def total(self) -> float:
        total: float = self.support.sum().item()
        return total

    @property
    def mistakes(self) -> float:
        wrong: float = self.confusion[~np.eye(len(self.classes), dtype=bool)].sum().item()
        return wrong

    @property
    def accuracy(self) -> float:
        return float(ratio(self.confusion.trace(), self.total))

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.accuracy, self.marked.effective_size if self.marked else self.rows)

    @property
    def baseline(self) -> float:
        return float(ratio(self.support[self.majority], self.total))

    @property
    def balanced_accuracy(self) -> float:
        return macro(self.recall)

    def _figure(self, name: str) -> float:
        return METRICS[name](self.marked) if self.marked else math.nan

    @cached_property
    def auc(self) -> float:
        return self._figure("auc")

    @cached_property
    def log_loss(self) -> float:
        return self._figure("log-loss")

    @cached_property
    def cost(self) -> float:
        return self._figure("cost")

    @cached_property
    def precision(self) -> Array:
        return ratio(self.confusion.diagonal(), self.confusion.sum(axis=0))

    @cached_property
    def recall(self) -> Array:
        return ratio(self.confusion.diagonal(), self.support)

    @cached_property
    def f1(self) -> Array:
        return ratio(2 * self.confusion.diagonal(), self.confusion.sum(axis=0) + self.support)

    @property
    def macro(self) -> tuple[float, float, float]:
        return macro(self.precision), macro(self.recall), macro(self.f1)

    def outcomes(self, positive: int | None = None) -> Outcomes:
        own = np.arange(len(self.classes)) == (self.positive if positive is None else positive)
        blocks = ((own, own), (~own, ~own), (~own, own), (own, ~own))
        return Outcomes(*(self.confusion[np.ix_(true, said)].sum().item() for true, said in blocks))

    @property
    def warnings(self) -> tuple[str, ...]:
        notes = (self._against_baseline(), self._imbalance(), self.never_predicted()) if self.rows else ()
        return tuple(note for note in notes if note)

    def _against_baseline(self) -> str:
        always = f"always answering “{self.classes[self.majority]}”, which scores {percent(self.baseline)}"
        if self.accuracy <= self.baseline:
            return f"The model is no better than {always}."
        if self.interval[0] <= self.baseline:
            return f"With so few items to score it on, the model is not clearly better than {always}."
        return ""

    def _imbalance(self) -> str:
        present = np.flatnonzero(self.support)
        worst = present[self.recall[present].argmin()]
        rare = self.support[worst] * 1.5 <= self.support.max()
        if not rare or self.accuracy - macro(self.recall) < 0.05:
            return ""
        return (
            f"The classes are unequal in size, so accuracy flatters: it is {percent(self.accuracy)}, "
            f"but the recall of “{self.classes[worst]}” is {percent(self.recall[worst])}."
        )

    def never_predicted(self) -> str:
        missed = np.flatnonzero(np.isnan(self.precision) & (self.support > 0))
        names = [self.classes[label] for label in missed]
        return f"Never predicted, so left out of macro precision: {listed(names, 5)}." if names else ""
