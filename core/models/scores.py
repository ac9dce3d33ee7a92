"""What a model's scores mean, and the probabilities and verdicts that follow from them."""

from collections.abc import Sequence
from enum import Enum

import numpy as np

from core.base.frozen import Array, Frozen

TIED = 1e-10
"""Relative tolerance within which two probabilities or expected costs count as equal."""


class ScoreKind(Enum):
    """What a model's scores mean, and therefore how probabilities are derived from them."""

    ACTIVATION = "activation"
    """The highest wins, and there are no probabilities."""
    LOG_ODDS = "log-odds"
    """The probabilities are the softmax of the scores."""
    LOG_JOINT = "log joint"
    """The score is log P(x, y), and the probabilities follow by Bayes' rule."""
    SHARE = "share"
    """The scores are the probabilities themselves, such as the shares of a vote."""

    @property
    def has_probabilities(self) -> bool:
        return self is not ScoreKind.ACTIVATION

    @property
    def logarithmic(self) -> bool:
        """Whether the difference of two scores is their classes' log-odds."""
        return self in (ScoreKind.LOG_ODDS, ScoreKind.LOG_JOINT)


class Verdicts(Frozen):
    """Predictions for some items: their scores, predicted labels, and probabilities if there are any."""

    kind: ScoreKind
    scores: Array
    """One score for each item and class."""
    labels: Array
    probabilities: Array | None

    @classmethod
    def of(cls, kind: ScoreKind, scores: Array, positive: int, labels: Array | None = None) -> "Verdicts":
        """Derive probabilities from scores, and labels too unless they are given.

        The highest score wins, and a tie goes to the first class. But between two classes, a tie of
        activations or log-odds goes to the negative one.
        """
        if kind is ScoreKind.LOG_JOINT or kind is ScoreKind.SHARE:
            probabilities = scores if kind is ScoreKind.SHARE else softmax(scores)
            if labels is None:
                by_class = probabilities.T
                labels = (by_class >= np.maximum.reduce(by_class) * (1 - TIED)).argmax(axis=0)
            return cls(kind, scores, labels, probabilities)
        if labels is None and scores.shape[1] == 2:
            labels = sides(scores[:, positive] > scores[:, 1 - positive], positive)
        labels = scores.argmax(axis=1) if labels is None else labels
        return cls(kind, scores, labels, finite_softmax(scores) if kind is ScoreKind.LOG_ODDS else None)

    @classmethod
    def joined(cls, blocks: Sequence["Verdicts"]) -> "Verdicts":
        if len(blocks) == 1:
            return blocks[0]
        scores, labels = np.vstack([b.scores for b in blocks]), np.concatenate([b.labels for b in blocks])
        probabilities = [block.probabilities for block in blocks if block.probabilities is not None]
        return cls(blocks[0].kind, scores, labels, np.vstack(probabilities) if probabilities else None)

    def take(self, rows: Array) -> "Verdicts":
        probabilities = None if self.probabilities is None else self.probabilities[rows]
        return Verdicts(self.kind, self.scores[rows], self.labels[rows], probabilities)

    def chances_of(self, labels: Array) -> Array:
        """Each item's probability of the class that `labels` gives for it."""
        assert self.probabilities is not None
        return np.asarray(self.probabilities[np.arange(len(labels)), labels])

    def lead(self, label: int | Array) -> Array:
        """For each item, how far a class is ahead of the others, in log-odds or else in activation.

        This ranks items better than probabilities do, which Naive Bayes mostly rounds to 0 or 1.
        """
        items = np.arange(len(self.scores))
        score = self.scores[items, label]
        if self.kind is ScoreKind.SHARE:
            return difference(log(score), log(1 - score))
        others = self.scores.astype(float)
        others[items, label] = -np.inf
        return difference(score, (np.logaddexp if self.kind.logarithmic else np.maximum).reduce(others.T))


def sides(is_positive: Array, positive: int) -> Array:
    """Turn a mask of the items that are positive into the labels of two classes."""
    return (is_positive if positive else ~is_positive).astype(np.intp)


def least_cost(probabilities: Array, costs: Array) -> Array:
    """For each item, the class with the lowest expected cost. `costs` is true × predicted classes."""
    expected = probabilities @ costs
    return np.asarray((expected <= expected.min(axis=1, keepdims=True) * (1 + TIED)).argmax(axis=1))


def softmax(scores: Array) -> Array:
    """Softmax of each row. Only a score of −∞ gives a probability of exactly 0, and all −∞ gives uniform."""
    if scores.min(initial=0) > -np.inf:
        return finite_softmax(scores)
    possible, best = scores > -np.inf, scores.max(axis=1, keepdims=True)
    hopeless = best == -np.inf
    odds = np.exp(np.maximum(scores - np.where(hopeless, 0, best), _LEAST_LOG)) * (possible | hopeless)
    most = np.where(possible.sum(axis=1, keepdims=True) > 1, _ALMOST_ONE, 1)
    return np.asarray(np.minimum(odds / odds.sum(axis=1, keepdims=True), most))


def finite_softmax(scores: Array) -> Array:
    """A faster `softmax`, for scores that are all finite."""
    odds = scores.T.copy()  # numpy reduces along a short last axis slowly
    odds -= np.maximum.reduce(odds)
    np.exp(np.maximum(odds, _LEAST_LOG, out=odds), out=odds)
    odds /= np.add.reduce(odds)
    return (np.minimum(odds, _ALMOST_ONE, out=odds) if len(odds) > 1 else odds).T


_LEAST_LOG, _ALMOST_ONE = np.array(-700.0), np.array(np.nextafter(1.0, 0.0))


def probability_changes(kind: ScoreKind, base: Array, terms: Array) -> Array:
    """Share out among some terms the change that they make to the probabilities, so that the shares add up.

    `base` has a score for each class, and `terms` and the result are items × terms × classes. The change in
    log P is shared out first, and the logarithmic mean of P before and after turns that into a change in P
    (Montgomery's decomposition). With two classes, each term's share is in proportion to its log-odds.
    """
    if kind is ScoreKind.SHARE:
        return terms
    before, after = (
        scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
        for scores in (base[None], base + np.einsum("itc->ic", terms))
    )
    distance = np.maximum(np.abs(after - before), 1e-300)
    mean = np.exp(np.maximum(before, after)) * -np.expm1(-distance) / distance
    shared = np.einsum("itc,ic->it", terms, mean / mean.sum(axis=1, keepdims=True))
    return np.asarray(mean[:, None] * (terms - shared[:, :, None]))


def sigmoid(z: Array) -> Array:
    """σ(z) = 1 / (1 + exp(−z)), in a form that cannot overflow."""
    return np.asarray(np.exp(-np.logaddexp(0, -z)))


def shares(counts: Array, k: float = 0) -> Array:
    """Normalise counts along the last axis, with Laplace smoothing k. All-zero counts give equal shares."""
    smoothed = counts + float(k)
    total = smoothed.sum(axis=-1, keepdims=True)
    if total.all():
        return np.asarray(smoothed / total)
    uniform = np.full(smoothed.shape, 1 / max(smoothed.shape[-1], 1))
    return np.asarray(np.divide(smoothed, total, out=uniform, where=total > 0))


def log(probabilities: Array) -> Array:
    """Natural logarithm that gives −∞ for 0 without a warning."""
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(probabilities))


def x_log_x(amounts: Array) -> Array:
    """x log x for each entry, taken as 0 at 0."""
    return np.asarray(amounts * np.log(np.maximum(amounts, 1e-300)))


def difference(a: Array, b: Array) -> Array:
    """a − b, except that equal infinities give 0 and not NaN."""
    return np.asarray(np.subtract(a, b, out=np.zeros(np.shape(a)), where=a != b))
