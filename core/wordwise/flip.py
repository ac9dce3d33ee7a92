"""What would flip it: a few words whose removal changes the verdict."""

from dataclasses import dataclass

import numpy as np

from core import sparse
from core.data.items import Message, Texts
from core.features.cues import cue_values, vouched
from core.features.measure import measure
from core.features.words import WORDED
from core.frozen import Array, Matrix, dense, replace
from core.progress import report
from core.wording import counted, percent
from core.wordwise.reading import Reading

MOST_WORDS = 25
_AT_ONCE = 5
_NAMED = 6


@dataclass(frozen=True)
class Flip:
    words: tuple[str, ...]
    """Strongest first."""
    verdict: str
    """Without them."""
    probability: float | None

    @property
    def sentence(self) -> str:
        named = [f"“{word[:24]}”" for word in self.words[:_NAMED]]
        if len(self.words) > _NAMED:
            named.append(counted(len(self.words) - _NAMED, "more word"))
        listed = " and ".join(filter(None, (", ".join(named[:-1]), named[-1])))
        chance = "" if self.probability is None else f" ({percent(self.probability)})"
        return f"Without {listed} it would be {self.verdict}{chance}."


def flip(reading: Reading) -> Flip | None:
    """Takes out the words that favour the verdict, strongest first, and scores what is left each time.

    Subtracting their terms would not do: a removal also changes the other frequencies, and the cues.
    """
    label = reading.explanation.label
    side = 1 if label == reading.ledger.favoured else -1
    support = {word: side * adds for word, adds in reading.totals.items() if side * adds > 0}
    # One word must stay, since an empty text has no verdict.
    ranked = sorted(support, key=lambda word: -support[word])[: min(MOST_WORDS, len(reading.totals) - 1)]
    turns = {word: turn for turn, word in enumerate(ranked)}
    ranks = _ranks(reading, turns)
    whole = measure([reading.message], reading.item.mail, vouched(reading.item))
    counts, word_turns = dense(whole.counts), np.array([turns.get(w, len(turns)) for w in whole.vocabulary])
    for done in range(0, len(ranked), _AT_ONCE):
        report("Looking for words that would flip it")
        sizes = range(done + 1, min(done + _AT_ONCE, len(ranked)) + 1)
        left = sparse.csr_array(counts * (word_turns >= np.array(sizes)[:, None]))
        messages = tuple(_without(reading.message, ranks, n) for n in sizes)
        verdicts = reading.classifier.predict(_variants(reading, whole, left, messages))
        for row in np.flatnonzero(verdicts.labels != label):
            flipped = int(verdicts.labels[row])
            chance = None if verdicts.probabilities is None else float(verdicts.probabilities[row, flipped])
            return Flip(tuple(ranked[: sizes[row]]), reading.classifier.classes[flipped], chance)
    return None


def _ranks(reading: Reading, turns: dict[str, int]) -> dict[str, Array]:
    """For each character of each field, its word's turn to be removed."""
    ranks: dict[str, Array] = {
        f: np.full(len(getattr(reading.message, f)), len(turns), np.int8) for f in WORDED
    }
    for word, (field, start, stop) in zip(reading.words, reading.spans, strict=True):
        if word in turns:
            ranks[field][start:stop] = turns[word]
    return ranks


def _without(message: Message, ranks: dict[str, Array], removed: int) -> Message:
    def blanked(field: str) -> str:
        codes = np.frombuffer(getattr(message, field).encode("utf-32-le", "replace"), "<u4").copy()
        codes[ranks[field] < removed] = ord(" ")
        return codes.tobytes().decode("utf-32-le")

    return replace(message, **{field: blanked(field) for field in WORDED})


def _variants(reading: Reading, whole: Texts, counts: Matrix, messages: tuple[Message, ...]) -> Texts:
    """The cues are looked for afresh, unless the item has no text to find them in."""
    cues = (whole.cues if reading.has_text else cue_values(reading.item)).repeat(len(messages), axis=0)
    senders = reading.item.senders * len(messages)
    return replace(whole, counts=counts, cues=cues, senders=senders, messages=messages)
