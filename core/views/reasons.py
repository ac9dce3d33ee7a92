"""Reasons against the average item: how far each of a row's values moves its scores from the training mean.

A reason is a column's contribution, minus that column's mean contribution in training. So the reasons add up
exactly to the item's scores minus the mean scores, and a value that most items share can still be one.
Where a score is a sum over the columns, they are the Shapley values of Lundberg and Lee (2017).
"""

from itertools import compress, pairwise

import numpy as np

from core.base.bidi import isolated
from core.base.formatting import signed
from core.base.frozen import Array
from core.data.columns import Feature, Number
from core.data.items import Items, Table
from core.models.explanation import Explanation
from core.models.scores import Verdicts, probability_changes
from core.models.terms import Terms, TermStyle
from core.training.classifier import Average, FittedClassifier
from core.views.contributions import average_of, contributions, mixed

_ROUNDING = 1e-12
"""The size below which a reason is only the rounding error of a mean."""


class AgainstAverage(TermStyle):
    """The style for reasons. If the model has probabilities, the factors are the changes in those."""

    factors_add_up = True

    def __init__(self, has_probabilities: bool) -> None:
        self._has_probabilities = has_probabilities

    def headers(self, noun: str, names: tuple[str, str]) -> list[str]:
        return ["reason", "", *[f"% {names[0]}"] * self._has_probabilities]

    def factor_cells(self, ours: float, theirs: float) -> list[str]:
        return [signed(100 * ours, 1)]


class Reasons:
    """The reasons of a block of items: one for each column, and for each part of a date.

    Attributes:
        scores: What each reason adds, as items × reasons × classes. Not finite where a class is ruled out.
    """

    def __init__(
        self, classifier: FittedClassifier, average: Average, items: Items, verdicts: Verdicts
    ) -> None:
        self._classifier, self._average, self._items, self._verdicts = classifier, average, items, verdicts
        self._table = classifier.extractor.with_parts(items.table)
        self.scores = contributions(classifier, items, average.typical) - average.contributions
        for name, part in classifier.extractor.parts.items():  # a missing date is one reason
            missing, own = np.isnan(self._table[name].values), average.names.index(name)
            self.scores[missing, average.names.index(part.column)] += self.scores[missing, own]
            self.scores[missing, own] = 0
        self._is_finite = np.isfinite(self.scores).all(axis=(1, 2)) & np.isfinite(verdicts.scores).all(axis=1)

    def terms(self, row: int) -> Terms | None:
        """One item's reasons, with the words of its text if it has one. None if a class is ruled out."""
        if not self._is_finite[row]:
            return None
        acting = np.flatnonzero(np.abs(self.scores[row]).max(axis=1) > _ROUNDING).tolist()
        columns = (self._table[self._average.names[reason]] for reason in acting)
        names = [self._feature(column.name).stated(column.cell(row)) for column in columns]
        base_name, base, scores = "the average item", self._average.scores, self.scores[row, acting]
        if not isinstance(self._items, Table):
            words, adds = self._words(row)
            names, scores = names + words, np.vstack([scores, adds])
            base_name, base = "average columns, no words", self._verdicts.scores[row] - scores.sum(axis=0)
        kind = self._verdicts.kind
        start = Verdicts.of(kind, base[None], self._classifier.positive).probabilities
        return Terms(
            style=AgainstAverage(kind.has_probabilities),
            base_name=base_name,
            base=base,
            base_factors=None if start is None else start[0],
            names=tuple(names),
            values=(None,) * len(names),
            scores=scores,
            factors=None if start is None else probability_changes(kind, base, scores[None])[0],
            features=np.full(len(names), -1),
        )

    def _feature(self, name: str) -> Feature:
        return self._classifier.extractor.parts.get(name) or Feature(name, name)

    def _words(self, row: int) -> tuple[list[str], Array]:
        """The model's own terms for a text's words, as they are beside typical columns."""
        classifier, typical = self._classifier, self._average.typical
        assert typical
        none_own = np.zeros((1, len(typical.columns)), bool)
        own = classifier.explain(
            mixed(classifier, self._items.take(np.array([row])), typical, none_own)
        ).terms
        is_word = np.append(~classifier.extractor.cells[classifier.extractor.origins], False)[own.features]
        return list(compress(own.names, is_word)), own.scores[is_word]

    def strongest(self, most: int) -> list[list[str] | None]:
        """Each item's `most` strongest reasons for its verdict, in words; None if a class is ruled out."""
        if not isinstance(self._items, Table):
            return [self._strongest_of(row, most) for row in range(len(self._items))]
        scores = (
            self.scores if self._is_finite.all() else np.where(self._is_finite[:, None, None], self.scores, 0)
        )
        order, gains = self._ranked(self._average.scores, scores, self._verdicts.labels, most)
        items, ranks = np.nonzero(gains > _ROUNDING)
        reasons, words = order[items, ranks], np.empty(len(items), object)
        by_reason = np.argsort(reasons)
        for own in np.split(by_reason, np.flatnonzero(np.diff(reasons[by_reason])) + 1) if len(items) else ():
            words[own] = self._claims(self._average.names[reasons[own[0]]], items[own])
        worded = (words + self._amounts(gains[items, ranks])).tolist()
        spans = pairwise(items.searchsorted(np.arange(len(order) + 1)).tolist())
        return [
            worded[start:stop] if ok else None
            for (start, stop), ok in zip(spans, self._is_finite.tolist(), strict=True)
        ]

    def _claims(self, name: str, rows: Array) -> Array:
        """What these items hold in one column or part of a date, such as "age = 31"."""
        column, stated = self._table[name], self._feature(name).stated
        values, places = np.unique(column.values[rows], return_inverse=True)
        known = values[~np.isnan(values)].tolist()
        if isinstance(column.type, Number):  # nearly all differ, so only their digits are written each time
            opening = isolated(stated(""))
            claims = [f"{opening}{value:.7g}" for value in known]
        else:
            claims = [isolated(stated(column.type.cell(value))) for value in known]
        return np.asarray(np.array([*claims, isolated(stated(None))], object)[places])

    def _strongest_of(self, row: int, most: int) -> list[str] | None:
        if not (terms := self.terms(row)):
            return None
        (order,), (gains,) = self._ranked(terms.base, terms.scores[None], self._verdicts.labels[[row]], most)
        claims = np.array([isolated(terms.names[term]) for term in order], object)
        return [*(claims + self._amounts(gains))[gains > _ROUNDING]]

    def _ranked(self, base: Array, scores: Array, labels: Array, most: int) -> tuple[Array, Array]:
        """Each item's strongest reasons, and what they add to its label's probability or else its lead."""
        kind, rows = self._verdicts.kind, np.arange(len(labels))
        if kind.has_probabilities:
            gains = probability_changes(kind, base, scores)[rows, :, labels]
        else:
            others = base + scores.sum(axis=1)
            others[rows, labels] = -np.inf
            gains = scores[rows, :, labels] - scores[rows, :, others.argmax(axis=1)]
        order = np.argsort(-gains, axis=1, kind="stable")[:, :most]
        return order, np.take_along_axis(gains, order, axis=1)

    def _amounts(self, gains: Array) -> Array:
        """Each gain as it follows its reason, such as " (+12.4 points)"."""
        if not self._verdicts.kind.has_probabilities:
            return np.array([f" ({gain:+.3g})" for gain in gains.tolist()], object)
        points, places = np.unique((100 * gains).round(1), return_inverse=True)
        written = [f" (+{each:.1f} points)" if each else " (< 0.1 points)" for each in points.tolist()]
        return np.asarray(np.array(written, object)[places])


def in_points(reasons: Terms) -> tuple[Array, Array] | tuple[None, None]:
    """The probabilities at the mean scores, and the percentage points that each reason adds to them."""
    if (
        not isinstance(reasons.style, AgainstAverage)
        or reasons.base_factors is None
        or reasons.factors is None
    ):
        return None, None
    return reasons.base_factors, 100 * reasons.factors


def against_average(classifier: FittedClassifier, items: Items, row: int = 0) -> Explanation:
    """Explain one item by its reasons. For a picture, or a text alone, those are the model's own terms."""
    item = items.take(np.array([row]))
    if average := average_of(classifier):
        verdicts = classifier.predict(item)
        if terms := Reasons(classifier, average, item, verdicts).terms(0):
            return classifier.explained(verdicts, 0, terms)
    return classifier.explain(item)
