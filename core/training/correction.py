"""Undoes what class weights do to a model's probabilities.

A model trained with class weights w believes that each class is w times as common as it is. So the real
P(class | x) is proportional to the model's P(class | x) / w. A *correction* holds −ln w for each class.

That holds if the model took the weights on in full. One that can fit its rare items anyway, such as a
forest, takes on only a part, which is measured on held-out items.
"""

import numpy as np

from core.base.frozen import Array, replace
from core.models.decision import DecisionRule
from core.models.scores import ScoreKind, Verdicts, shares
from core.models.terms import ProductStyle, Terms

TERM = "real class shares"
NOTE = f"Training weighed the classes equally. The term “{TERM}” undoes that in the probabilities."
_POWERS = np.linspace(0, 1, 51)
_BEYOND_CHANCE = 3.3
"""The gain in log-likelihood at which one fitted parameter is significant at the 1% level."""


def balanced_weights(totals: Array) -> Array:
    """Balanced class weights, n / (classes × the class's total). A class with no items has weight 1."""
    share = totals.sum() / np.count_nonzero(totals)
    return np.asarray(np.divide(share, totals, out=np.ones(len(totals)), where=totals > 0))


def effective_weights(class_weights: Array, labels: Array, chances: Array, weights: Array) -> Array:
    """The class weights, raised to the power from 0 to 1 that best gives the held-out items' class shares.

    `chances` are the weighted model's probabilities for those items, and `weights` the items' own.
    The power stays 1 unless another is clearly better.
    """
    if not len(labels):
        return class_weights
    weights = weights / weights.mean()
    totals = np.bincount(labels, weights, len(class_weights))
    likelihoods = np.array(
        [totals @ np.log(weights @ shares(chances / class_weights**power) + 1e-12) for power in _POWERS]
    )
    is_clear = likelihoods.max() - likelihoods[-1] > _BEYOND_CHANCE
    return np.asarray(class_weights ** _POWERS[likelihoods.argmax()]) if is_clear else class_weights


def correction_for(class_weights: Array, kind: ScoreKind, positive: int) -> Array:
    """The log offsets, −ln w, that undo class weights. For two-class log-odds, the negative's is 0."""
    logs = -np.log(class_weights)
    return np.asarray(logs - logs[1 - positive] if kind is ScoreKind.LOG_ODDS and len(logs) == 2 else logs)


def rule_by_weights(correction: Array, positive: int) -> DecisionRule:
    """The decision rule that, on corrected probabilities, reproduces the class-weighted model's labels."""
    costs = np.exp(-correction)[:, None] * (1 - np.eye(len(correction)))
    return DecisionRule("weights", positive, costs=costs)


def corrected_scores(scores: Array, kind: ScoreKind, correction: Array) -> Array:
    return shares(scores * np.exp(correction)) if kind is ScoreKind.SHARE else scores + correction


def corrected(verdicts: Verdicts, correction: Array, positive: int) -> Verdicts:
    return Verdicts.of(verdicts.kind, corrected_scores(verdicts.scores, verdicts.kind, correction), positive)


def with_correction_term(terms: Terms, kind: ScoreKind, correction: Array) -> Terms:
    """Append a term for the class-weight correction, so that the terms add up to the corrected scores."""
    adds, factors = correction, np.full(len(correction), np.nan)
    if kind is ScoreKind.SHARE:
        weighted = terms.base + terms.scores.sum(axis=0)
        factors = corrected_scores(weighted, kind, correction)
        adds = factors - weighted
    if is_product := isinstance(terms.style, ProductStyle):
        factors = correction
    return replace(
        terms,
        names=(*terms.names, TERM),
        values=(*terms.values, 1.0 if is_product else None),
        scores=np.vstack([terms.scores, adds]),
        features=np.append(terms.features, -1),
        factors=None if terms.factors is None else np.vstack([terms.factors, factors]),
        cells=(*terms.cells, None) if terms.cells else (),
        claims=(*map(terms.reason, range(len(terms.names))), TERM),
        notes=(*terms.notes, NOTE),
    )
