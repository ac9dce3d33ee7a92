"""Counterfactuals for a text: a few words whose removal changes the verdict."""

from dataclasses import dataclass

import numpy as np

from core.base.formatting import counted, percent
from core.base.frozen import Array, replace
from core.base.progress import report
from core.data.items import Message, Texts
from core.features.text.counting import measure
from core.features.text.cues import cue_values, vouched
from core.features.text.words import WORDED
from core.views.text.evidence import WordEvidence

MOST_WORDS = 25
_AT_ONCE = 5
_NAMED = 6


@dataclass(frozen=True)
class Flip:
    words: tuple[str, ...]
    verdict: str
    """The predicted class once the words are removed."""
    probability: float | None

    @property
    def sentence(self) -> str:
        named = [f"“{word[:24]}”" for word in self.words[:_NAMED]]
        if len(self.words) > _NAMED:
            named.append(counted(len(self.words) - _NAMED, "more word"))
        listed = " and ".join(filter(None, (", ".join(named[:-1]), named[-1])))
        chance = "" if self.probability is None else f" ({percent(self.probability)})"
        return f"Without {listed} it would be {self.verdict}{chance}."


def flip(evidence: WordEvidence) -> Flip | None:
    """Takes out the words that favour the verdict, strongest first, and scores what is left each time."""
    # Subtracting their terms would not do, since a removal also changes the frequencies, pairs and cues.
    label = evidence.explanation.label
    side = 1 if label == evidence.breakdown.favoured else -1
    support = {word: side * adds for word, adds in evidence.totals.items() if side * adds > 0}
    # One word must stay, since an empty text has no verdict.
    ranked = sorted(support, key=lambda word: -support[word])[: min(MOST_WORDS, len(evidence.totals) - 1)]
    turns = {word: turn for turn, word in enumerate(ranked)}
    ranks = _ranks(evidence, turns)
    for done in range(0, len(ranked), _AT_ONCE):
        report("Looking for words that would flip it")
        sizes = range(done + 1, min(done + _AT_ONCE, len(ranked)) + 1)
        messages = tuple(_without(evidence.message, ranks, n) for n in sizes)
        verdicts = evidence.classifier.predict(_variants(evidence, messages))
        for row in np.flatnonzero(verdicts.labels != label):
            flipped = int(verdicts.labels[row])
            chance = None if verdicts.probabilities is None else float(verdicts.probabilities[row, flipped])
            return Flip(tuple(ranked[: sizes[row]]), evidence.classifier.classes[flipped], chance)
    return None


def _ranks(evidence: WordEvidence, turns: dict[str, int]) -> dict[str, Array]:
    """For each character of each field, its word's turn to be removed."""
    ranks: dict[str, Array] = {
        f: np.full(len(getattr(evidence.message, f)), len(turns), np.int8) for f in WORDED
    }
    for word, (field, start, stop) in zip(evidence.words, evidence.spans, strict=True):
        if word in turns:
            ranks[field][start:stop] = turns[word]
    return ranks


def _without(message: Message, ranks: dict[str, Array], removed: int) -> Message:
    def blanked(field: str) -> str:
        codes = np.frombuffer(getattr(message, field).encode("utf-32-le", "replace"), "<u4").copy()
        codes[ranks[field] < removed] = ord(" ")
        return codes.tobytes().decode("utf-32-le")

    return replace(message, **{field: blanked(field) for field in WORDED})


def _variants(evidence: WordEvidence, messages: tuple[Message, ...]) -> Texts:
    """Build items from edited versions of the message, keeping its sender and its columns."""
    item = evidence.item
    fresh = measure(messages, item.mail, vouched(item), evidence.classifier.extractor.tokeniser)
    cues = fresh.cues if evidence.has_text else cue_values(item).repeat(len(messages), axis=0)
    cells = item.table.take(np.zeros(len(messages), np.intp))
    return replace(fresh, cues=cues, senders=item.senders * len(messages), table=cells)
