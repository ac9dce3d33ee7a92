"""Features of a text's words: counts, presence, frequency, TF-IDF and letter triples."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from typing import ClassVar, Self

import numpy as np

from core.base import sparse
from core.base.frozen import Array, Matrix, with_values
from core.base.settings import Setting, Settings
from core.data.items import Message, Texts
from core.features.group import FeatureType, Group, Schema, Span
from core.features.text.counting import tally
from core.features.text.cues import Cues
from core.features.text.words import occurrences, placed_words, words

MIN_DOCUMENTS = Setting(
    "min-documents", "Fewest texts per word", 1,
    "Leaves out any word that fewer training texts than this hold.", 1, 10_000,
    stops=(1, 2, 3, 5, 10, 20, 50, 100),
)  # fmt: skip
DAMP = Setting(
    "damp",
    "Damp repeats",
    True,
    "Counts a word that occurs c times as 1 + log c, so that repeats matter less.",
)
UNIT_LENGTH = Setting(
    "unit-length",
    "Unit length",
    True,
    "Scales each text’s vector to length 1, so that long and short texts compare.",
)


def _divided(matrix: Matrix, by_row: Array) -> Matrix:
    """A row of zeros stays one."""
    return with_values(
        matrix, matrix.data / np.repeat(np.where(by_row > 0, by_row, 1), np.diff(matrix.indptr))
    )


def _documents(counts: Matrix) -> Array:
    """How many texts hold each term."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


class Bag(Group):
    """Features that forget the order of the words. A term that training never saw is ignored."""

    kind = "text"
    settings: ClassVar[tuple[Setting, ...]] = (MIN_DOCUMENTS,)
    feature_type: ClassVar[FeatureType] = FeatureType.COUNT

    vocabulary: tuple[str, ...]

    @classmethod
    def fit(cls, items: Texts, settings: Settings) -> Self:
        return cls(cls._vocabulary(items, settings))

    @classmethod
    def _terms(cls, items: Texts) -> tuple[Sequence[str], Matrix]:
        return items.vocabulary, items.counts

    @classmethod
    def _vocabulary(cls, items: Texts, settings: Settings) -> tuple[str, ...]:
        terms, counts = cls._terms(items)
        common = np.flatnonzero(_documents(counts) >= settings.get(MIN_DOCUMENTS.name, 1))
        named = (word for word in settings.get("words", ()) if words(word) == [word])
        return tuple(sorted({*map(terms.__getitem__, common.tolist()), *named}))

    @cached_property
    def positions(self) -> dict[str, int]:
        return {term: j for j, term in enumerate(self.vocabulary)}

    def schema(self) -> Schema:
        return Schema.uniform(self.vocabulary, self.feature_type)

    def counts(self, items: Texts) -> Matrix:
        """Texts × this vocabulary."""
        terms, counts = self._terms(items)
        moved = np.fromiter(map(self.positions.get, terms, repeat(-1)), np.int32, len(terms))
        columns = moved[counts.indices]
        seen = columns >= 0
        ends = counts.indptr - np.flatnonzero(~seen).searchsorted(counts.indptr).astype(np.int32)
        parts = counts.data[seen].astype(float), columns[seen], ends
        # Turning the matrix over and back puts each row in order, faster than sorting it.
        return sparse.csr_array(parts, (len(items), len(self.vocabulary))).tocsc().tocsr()

    def spans(self, message: Message) -> dict[int, list[Span]]:
        known = self.positions
        return {known[word]: spans for word, spans in occurrences(message).items() if word in known}

    def unseen(self, message: Message) -> list[Span]:
        known = self.positions
        return [span for word, spans in occurrences(message).items() if word not in known for span in spans]


class Counts(Bag, tag="counts"):
    name = "counts"
    title = "Word counts"
    help = "How often each word occurs."

    def transform(self, items: Texts) -> Matrix:
        return self.counts(items)


class Presence(Bag, tag="presence"):
    name = "presence"
    title = "Word presence"
    help = "Whether each word occurs at all."
    feature_type = FeatureType.BINARY

    def transform(self, items: Texts) -> Matrix:
        return self.counts(items).sign()


class Frequency(Bag, tag="frequency"):
    name = "frequency"
    title = "Word frequency"
    help = "Each word’s share of the text’s words (TF)."

    def transform(self, items: Texts) -> Matrix:
        counts = self.counts(items)
        return _divided(counts, counts.sum(axis=1))


class TfIdf(Bag, tag="tf-idf"):
    name = "tf-idf"
    title = "TF-IDF"
    help = (
        "Each word’s share of the text, times log(texts / texts that hold it), so that rare words weigh more."
    )
    settings = (MIN_DOCUMENTS, DAMP, UNIT_LENGTH)

    idf: Array
    damp: bool
    unit_length: bool

    @classmethod
    def fit(cls, items: Texts, settings: Settings) -> Self:
        counter = Counts.fit(items, settings)
        # A word that only a hand-set parameter names is treated as being in one text.
        idf = np.log(max(len(items), 1) / np.maximum(_documents(counter.counts(items)), 1))
        damp, unit_length = (bool(settings.get(s.name, s.default)) for s in (DAMP, UNIT_LENGTH))
        return cls(counter.vocabulary, idf, damp, unit_length)

    def transform(self, items: Texts) -> Matrix:
        counts = self.counts(items)
        if self.damp:
            counts = with_values(counts, 1 + np.log(counts.data))
        tf = _divided(counts, counts.sum(axis=1))
        x = with_values(tf, tf.data * self.idf[tf.indices])
        x.eliminate_zeros()
        return _divided(x, np.sqrt(x.power(2).sum(axis=1))) if self.unit_length else x


def triples(word: str) -> list[str]:
    """One for each letter, with its neighbours; `_` stands for the edge of the word."""
    padded = f"_{word}_"
    return [padded[i : i + 3] for i in range(len(word))]


class Letters(Bag, tag="letters"):
    name = "letters"
    title = "Letter triples"
    help = "How often each run of three letters occurs within words, which tells languages apart."

    @classmethod
    def _terms(cls, items: Texts) -> tuple[Sequence[str], Matrix]:
        used = np.flatnonzero(_documents(items.counts))
        terms, spelling = tally((triples(items.vocabulary[j]) for j in used.tolist()), len(used))
        return terms, items.counts[:, used] @ spelling

    def transform(self, items: Texts) -> Matrix:
        return self.counts(items)

    def spans(self, message: Message) -> dict[int, list[Span]]:
        """A triple lies at its middle letter, so that each letter has one colour."""
        found = defaultdict(list)
        for word, span in placed_words(message):
            as_typed = span.stop - span.start == len(word)
            for i, triple in enumerate(triples(word), span.start):
                if (j := self.positions.get(triple)) is not None:
                    found[j].append(Span(span.field, i, i + 1) if as_typed else span)
        return found

    def unseen(self, message: Message) -> list[Span]:
        return [
            span for word, span in placed_words(message) if self.positions.keys().isdisjoint(triples(word))
        ]


TEXT_GROUPS = (Counts, Presence, Frequency, TfIdf, Letters, Cues)
