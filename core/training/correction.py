"""Undoes what class weights do to a model's probabilities.

A model trained with class weights w believes that each class is w times as common as it is. So the real
P(class | x) is proportional to the model's P(class | x) / w. A *correction* holds −ln w for each class.
"""

import numpy as np

from core.base.frozen import Array, replace
from core.models.scores import ScoreKind, Verdicts, shares
from core.models.terms import Products, Terms

TERM = "real class shares"
NOTE = f"Training weighed the classes equally. The term “{TERM}” undoes that in the probabilities."


def balanced_weights(totals: Array) -> Array:
    """n / (classes × the class's count), as training weighs them. A class with no items has weight 1."""
    share = totals.sum() / np.count_nonzero(totals)
    return np.asarray(np.divide(share, totals, out=np.ones(len(totals)), where=totals > 0))


def correction_for(class_weights: Array, kind: ScoreKind, positive: int) -> Array:
    """Where the negative class of two scores 0, it still does after the correction."""
    logs = -np.log(class_weights)
    return np.asarray(logs - logs[1 - positive] if kind is ScoreKind.LOG_ODDS and len(logs) == 2 else logs)


def corrected_scores(scores: Array, kind: ScoreKind, correction: Array) -> Array:
    return shares(scores * np.exp(correction)) if kind is ScoreKind.SHARE else scores + correction


def corrected(verdicts: Verdicts, correction: Array, positive: int) -> Verdicts:
    return Verdicts.of(verdicts.kind, corrected_scores(verdicts.scores, verdicts.kind, correction), positive)


def with_correction_term(terms: Terms, kind: ScoreKind, correction: Array) -> Terms:
    """With one more term, so that the terms add up to the corrected scores."""
    adds, factors = correction, np.full(len(correction), np.nan)
    if kind is ScoreKind.SHARE:
        weighted = terms.base + terms.scores.sum(axis=0)
        factors = corrected_scores(weighted, kind, correction)
        adds = factors - weighted
    if is_product := isinstance(terms.style, Products):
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
