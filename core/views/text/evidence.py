"""Maps a text's explanation onto its words, for highlighting."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from core.base.frozen import Array, replace
from core.data.items import Message, Texts
from core.features.group import Span
from core.features.text.bags import Bag, Letters, Pairs
from core.features.text.cues import Cues
from core.features.text.meaning import Meaning
from core.features.text.ngrams import Ngrams
from core.features.text.words import WORDED, placed_words
from core.models.explanation import Explanation
from core.models.scores import ScoreKind
from core.training.by_word import WordTerms
from core.training.classifier import FittedClassifier
from core.views.breakdown import Breakdown

_FULL_TINT = 3.0
"""The least log-odds that earns the deepest tint, so that a text of mild words looks mild."""


@dataclass(frozen=True, eq=False)
class WordEvidence:
    """What each word of a text adds to its prediction. `start` plus the sum of `adds` is the total."""

    classifier: FittedClassifier
    item: Texts
    message: Message
    """The text or, for an item that keeps only counts, its words, each as often as it occurs."""
    breakdown: Breakdown
    words: tuple[str, ...]
    spans: tuple[Span, ...]
    starts: Array
    """Where each word starts, with the body straight after the subject."""
    holders: Array
    """Word indices, each paired with the entry of `terms` that lies in that word."""
    terms: Array
    cues: tuple[int, ...]
    """Indices of the terms that are spam cues."""

    @classmethod
    def of(cls, classifier: FittedClassifier, item: Texts) -> "WordEvidence":
        message = item.readable(0)
        explanation = classifier.explain(replace(item, messages=(message,)))
        placed = placed_words(message, classifier.extractor.tokeniser)
        words, spans = zip(*placed, strict=True) if placed else ((), ())
        cues = _cue_terms(classifier, explanation)
        worded = [() if term in cues else own for term, own in enumerate(explanation.spans)]
        starts, places = _offsets(message, spans), list(chain.from_iterable(worded))
        begins = _offsets(message, places)
        ends = begins + np.array([stop - start for _, start, stop in places], np.intp)
        first, last = starts.searchsorted(begins, side="right") - 1, starts.searchsorted(ends) - 1
        terms = np.repeat(np.arange(len(worded)), [len(own) for own in worded])
        # A pair lies over two words, and each of them holds it.
        holders, terms = np.append(first, last[last > first]), np.append(terms, terms[last > first])
        groups = classifier.extractor.groups
        pieces = Pairs if isinstance(explanation.terms, WordTerms) else Letters | Pairs | Ngrams
        only_words = all(
            isinstance(group, Bag | Meaning) and not isinstance(group, pieces) for group in groups
        )
        breakdown = Breakdown.of(explanation, "word" if only_words else "feature")
        return cls(classifier, item, message, breakdown, words, spans, starts, holders, terms, cues)

    @property
    def explanation(self) -> Explanation:
        return self.breakdown.explanation

    @property
    def has_text(self) -> bool:
        return self.item.messages[0] is not None

    @property
    def additive(self) -> bool:
        """Whether the score is a sum over words, unlike a vote of neighbours or a path through a tree."""
        return not self.breakdown.ordered

    @cached_property
    def adds(self) -> Array:
        """Each word's contribution to the total. A term is shared equally among the words that it covers."""
        shares = self.breakdown.adds[self.terms] / np.bincount(self.terms)[self.terms]
        return _settled(np.bincount(self.holders, shares, len(self.words)))

    @cached_property
    def totals(self) -> dict[str, float]:
        """What all the occurrences of each word add."""
        totals = dict.fromkeys(self.words, 0.0)
        for word, adds in zip(self.words, self.adds.tolist(), strict=True):
            totals[word] += adds
        return totals

    @property
    def start(self) -> float:
        """The part of the total that no word adds: the prior or bias, cues, columns and absent words."""
        with np.errstate(invalid="ignore"):
            return float(_settled(np.delete(self.breakdown.adds, self.terms).sum()))

    @property
    def running_total(self) -> Array:
        """The cumulative score before any word, and then after each."""
        with np.errstate(invalid="ignore"):
            return _settled(np.cumsum(np.append(self.start, self.adds)))

    @cached_property
    def tints(self) -> Array:
        """Each word's highlight strength, from −1 for the other class to 1 for the favoured one."""
        largest = np.abs(self.adds[np.isfinite(self.adds)]).max(initial=0)
        least = _FULL_TINT if self.explanation.kind is ScoreKind.LOG_JOINT else 0
        if isinstance(self.classifier.extractor.groups[0], Ngrams):  # a word's value is then far below 1
            least /= 3
        return np.asarray(np.clip(self.adds / (max(largest, least) or 1), -1, 1))

    @cached_property
    def unseen(self) -> Array:
        """Boolean mask of the words that training never saw."""
        unseen = np.zeros(len(self.words), bool)
        unseen[self.starts.searchsorted(_offsets(self.message, self.explanation.unseen))] = True
        return unseen

    def terms_of(self, position: int) -> list[int]:
        """The terms that lie in a word, strongest first."""
        own = np.unique(self.terms[self.holders == position])
        return list(own[np.argsort(-np.abs(self.breakdown.adds[own]), kind="stable")].tolist())

    def places(self, term: int) -> tuple[Span, ...]:
        return self.explanation.spans[term] if self.has_text else ()

    def word_at(self, field: str, offset: int) -> int | None:
        """The position of the word that holds a character."""
        if field in WORDED and self.spans:
            wanted = offset + (len(self.message.subject) if field == "body" else 0)
            position = int(np.searchsorted(self.starts, wanted, side="right")) - 1
            span = self.spans[position]
            if span.field == field and span.start <= offset < span.stop:
                return position
        return None

    def words_within(self, field: str, start: int, stop: int) -> range:
        """The positions of the words that start in a stretch of a field."""
        shift = len(self.message.subject) if field == "body" else 0
        stop = min(stop, len(getattr(self.message, field)))
        return (
            range(*np.searchsorted(self.starts, (start + shift, stop + shift)))
            if field in WORDED
            else range(0)
        )

    def cues_at(self, field: str, offset: int) -> list[int]:
        return [
            term
            for term in self.cues
            if any(span.field == field and span.start <= offset < span.stop for span in self.places(term))
        ]


def _offsets(message: Message, spans: Iterable[Span]) -> Array:
    subject = len(message.subject)
    return np.array([start + subject if field == "body" else start for field, start, _ in spans], np.intp)


def _cue_terms(classifier: FittedClassifier, explanation: Explanation) -> tuple[int, ...]:
    extractor = classifier.extractor
    is_cue = np.array([isinstance(group, Cues) for group in extractor.groups])
    features = explanation.terms.features
    terms = np.flatnonzero(features >= 0)
    return tuple(terms[is_cue[extractor.owners[extractor.origins[features[terms]]]]].tolist())


def _settled(sums: Array) -> Array:
    """Replace NaN, as from ∞ − ∞ when both classes are ruled out, by 0."""
    return np.where(np.isnan(sums), 0.0, sums)
