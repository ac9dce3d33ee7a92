"""What there is to say about one word or term of a reading."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core import sparse
from core.data.items import Texts
from core.features.cues import Cues
from core.features.group import FeatureType
from core.frozen import Matrix
from core.preparation import Setup
from core.wording import counted, number
from core.wordwise.reading import Reading

_MOST_TERMS = 8


@dataclass(frozen=True, eq=False)
class Usage:
    """How often each class uses each word in the training part, where a taught text counts by its weight."""

    setup: Setup
    positions: dict[str, int]
    counts: Matrix

    @classmethod
    def of(cls, setup: Setup) -> "Usage":
        texts, rows = setup.dataset.items, setup.example_rows
        assert isinstance(texts, Texts)
        shape = len(setup.dataset.classes), len(texts)
        members = sparse.csr_array((np.ones(len(rows), np.int32), (setup.dataset.labels[rows], rows)), shape)
        return cls(setup, {word: j for j, word in enumerate(texts.vocabulary)}, members @ texts.counts)

    def count(self, word: str, label: int) -> int:
        return int(self.counts[label, self.positions[word]]) if word in self.positions else 0


def word_details(reading: Reading, position: int, usage: Usage) -> str:
    """Its counts, its probabilities or weight, and what it adds."""
    ledger, word, terms = reading.ledger, reading.words[position], reading.terms_of(position)
    times = reading.words.count(word)
    lines = [f"“{word[:60]}”: {counted(times, 'time')} here"]
    if reading.unseen[position] and not terms:
        return f"{lines[0]}\nIt is not among the words kept from training, so it is ignored."
    if usage.counts.nnz:
        pair = zip(ledger.names, (ledger.favoured, ledger.other), strict=True)
        lines.append(
            "In training: "
            + ", ".join(f"{usage.count(word, i):,} in {name}" for name, i in dict(pair).items())
        )
    if not terms:
        return "\n".join([*lines, "It has no term of its own in this verdict."])
    if len(terms) == 1:
        lines += _factors(reading, terms[0])
    else:
        lines += [
            f"{ledger.cells(term)[0]}: {', '.join(_factors(reading, term))}" for term in terms[:_MOST_TERMS]
        ]
    together = f" each time, {ledger.signed(reading.totals[word])} in all" if times > 1 else ""
    return "\n".join([*lines, _adds(reading, reading.adds[position], together)])


def term_details(reading: Reading, term: int, usage: Usage) -> str:
    name = reading.explanation.terms.names[term]
    if name in reading.totals and len(reading.terms_of(position := reading.words.index(name))) == 1:
        return word_details(reading, position, usage)
    return "\n".join([name, *_factors(reading, term), _adds(reading, reading.ledger.adds[term])])


class CueRow(NamedTuple):
    name: str
    value: str
    adds: float
    term: int | None


def cue_rows(reading: Reading) -> list[CueRow]:
    """Every cue, even one with no term: a count of zero adds nothing."""
    extractor, features = reading.classifier.extractor, reading.explanation.terms.features
    group = next(group for group in extractor.groups if isinstance(group, Cues))
    measured = [extractor.measured.names[extractor.origins[features[term]]] for term in reading.cues]
    rows = []
    for cue, value in zip(group.cues, group.transform(reading.item).toarray()[0].tolist(), strict=True):
        terms = [term for term, name in zip(reading.cues, measured, strict=True) if name == cue.name]
        shown = ("no", "yes")[int(value)] if cue.type == FeatureType.BINARY else number(value)
        rows.append(CueRow(cue.name, shown, float(reading.ledger.adds[terms].sum()), next(iter(terms), None)))
    return rows


def _factors(reading: Reading, term: int) -> list[str]:
    pairs = zip(reading.ledger.headers()[1:-1], reading.ledger.cells(term)[1:-1], strict=True)
    return [f"{header} = {cell}" for header, cell in pairs if cell and header != "count"]


def _adds(reading: Reading, adds: float, together: str = "") -> str:
    towards = f", towards {reading.ledger.names[int(adds < 0)]}" if adds else ""
    return f"Adds {reading.ledger.signed(adds)}{together}{towards}"
