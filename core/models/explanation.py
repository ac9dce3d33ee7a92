"""One prediction's arithmetic, as data. Word tints, pixel maps and the arithmetic table are views of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.base.frozen import Array, Frozen
from core.features.group import Span
from core.features.photo.patches import REGIONS
from core.models.decision import DecisionRule
from core.models.scores import ScoreKind, Verdicts, difference
from core.models.terms import Terms


class PatchMap(NamedTuple):
    """How far one class is ahead of another, by place in a photograph: `base + patches.sum() == total`."""

    patches: Array
    """What each patch adds, as rows × columns. The patches are of one size, and cover the whole picture."""
    base: float
    total: float


class Explanation(Frozen, kw_only=True):
    """A verdict on one item, with terms such that `terms.base + terms.scores.sum(axis=0) == scores`."""

    classes: tuple[str, ...]
    label: int
    """Index of the predicted class."""
    scores: Array
    probabilities: Array | None
    kind: ScoreKind
    terms: Terms
    positive: int = 1
    rule: DecisionRule = DecisionRule()
    notes: tuple[str, ...] = ()
    spans: tuple[tuple[Span, ...], ...] = ()
    """For a text, the character ranges that each term comes from."""
    unseen: tuple[Span, ...] = ()
    """For a text, the character ranges of words that are not in the vocabulary."""
    pixel_shares: Array | None = None
    """For a drawing, each term's attribution to pixels, of shape (terms, 256)."""

    @property
    def verdict(self) -> str:
        return self.classes[self.label]

    @property
    def margin(self) -> float:
        """The positive class's log-odds or activation, which the cutoff applies to."""
        return self.lead(self.positive)

    def lead(self, label: int) -> float:
        """How far a class is ahead of the other classes, in log-odds or else in activation."""
        return float(Verdicts(self.kind, self.scores[None], np.zeros(1), None).lead(label)[0])

    @property
    def runner_up(self) -> int:
        """The highest-scoring class other than the predicted one, unless there is only one class."""
        ranked = np.argsort(-self.scores, kind="stable").tolist()
        return int(next((other for other in ranked if other != self.label), self.label))

    def margins(self, favoured: int, other: int) -> Array:
        """Each term's score for the class `favoured`, minus its score for the class `other`."""
        return difference(self.terms.scores[:, favoured], self.terms.scores[:, other])

    def pixel_map(self, favoured: int, other: int) -> Array:
        """Spread the terms' `margins` over a picture's 16×16 pixels."""
        margins = self.margins(favoured, other)
        finite = np.isfinite(margins)
        shares = np.zeros((len(margins), 256)) if self.pixel_shares is None else self.pixel_shares
        total = margins[finite] @ shares[finite]
        vetoes = np.sign(margins[~finite]) @ (shares[~finite] > 0)
        return np.where(vetoes != 0, np.copysign(np.inf, vetoes), total).reshape(16, 16)

    def patch_map(self, favoured: int, other: int) -> PatchMap | None:
        """A photograph's map of `favoured` against `other`. If there is none, the `notes` say why."""
        terms = self.terms
        if terms.patches is None:
            return None
        # The terms of the regions come first. Any that follow, such as a correction, are in no patch.
        base = terms.base + terms.scores[len(REGIONS) :].sum(axis=0)
        patches, base, total = (
            each[..., favoured] - each[..., other] for each in (terms.patches, base, self.scores)
        )
        return PatchMap(patches, float(base), float(total))

    def patches_by_class(self) -> dict[str, list[list[float]]] | None:
        """What each patch of a photograph adds to each class's score, row by row. None if there is no map."""
        patches = self.terms.patches
        return (
            None
            if patches is None
            else dict(zip(self.classes, patches.transpose(2, 0, 1).tolist(), strict=True))
        )


def impossibilities(classes: tuple[str, ...], scores: Array, terms: Terms) -> list[str]:
    """Notes that name the term which ruled out each class whose probability is exactly 0."""
    notes = []
    for label in np.flatnonzero(scores == -np.inf)[:3]:
        vetoes = np.flatnonzero(terms.scores[:, label] == -np.inf)
        if len(vetoes):
            cause = f"“{terms.style.reason(terms.names[vetoes[0]], terms.values[vetoes[0]])}”"
            notes.append(
                f"“{classes[label]}” is ruled out by {cause}, which has probability 0 in that class."
            )
        else:
            notes.append(f"“{classes[label]}” is ruled out by its prior of 0.")
    if (scores == -np.inf).all():
        notes.insert(0, "Every class is impossible, so the verdict is only the first class. Raise k above 0.")
    return notes


def by_class(classes: Sequence[str], figures: Array) -> dict[str, float]:
    return dict(zip(classes, figures.tolist(), strict=True))
