"""Bag-of-words features: counts, presence, frequency, TF-IDF, letter triples and word pairs."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, count, pairwise, repeat
from typing import ClassVar, Self

import numpy as np

from core.base import sparse
from core.base.entries import one_row
from core.base.errors import InputError
from core.base.frozen import Array, Matrix, memoised, replace, with_values
from core.base.settings import Setting, Settings
from core.data.bundled import MASKS
from core.data.holders import Holders
from core.data.items import Message, Texts
from core.data.items.texts import tally
from core.data.tokenisers import FIRST, Tokeniser, tokens, words
from core.features.group import FeatureType, Group, Schema, Span
from core.features.text.cues import Cues
from core.features.text.words import WORDED, placed_tokens, placed_words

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
    """Divide each row of a CSR matrix, in place, by its entry in `by_row`. A row of zeros stays as it is."""
    matrix.data /= np.repeat(np.where(by_row > 0, by_row, 1), np.diff(matrix.indptr))
    return matrix


def documents(counts: Matrix) -> Array:
    """Each term's document frequency: the number of texts that contain it."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


class Bag(Group, kw_only=True):
    """Base of the bag-of-words feature groups, which ignore word order and terms unseen in training."""

    kind = "text"
    settings: ClassVar[tuple[Setting, ...]] = (MIN_DOCUMENTS,)
    feature_type: ClassVar[FeatureType] = FeatureType.COUNT

    vocabulary: tuple[str, ...]
    tokeniser: Tokeniser = FIRST
    """The tokeniser used for the training texts, and therefore for every later input."""

    @classmethod
    def fit(cls, items: Texts, settings: Settings) -> Self:
        return cls(vocabulary=cls._vocabulary(items, settings), tokeniser=items.tokeniser)

    @classmethod
    def _terms(cls, items: Texts) -> tuple[Sequence[str], Matrix]:
        """The texts' distinct terms, and the texts × terms matrix of their counts."""
        return items.vocabulary, items.counts

    @classmethod
    def _named(cls, names: Iterable[str], tokeniser: Tokeniser) -> Iterable[str]:
        """Pick the names of hand-set parameters that join the vocabulary, even if no text has them."""
        return (name for name in names if name in tokens(name, tokeniser))

    def _placed(self, message: Message) -> Iterable[tuple[str, Span]]:
        return placed_tokens(message, self.tokeniser)

    def knows(self, word: str) -> bool:
        """Whether the word contributes to any feature of this group."""
        return word in self.positions

    @classmethod
    def _vocabulary(cls, items: Texts, settings: Settings) -> tuple[str, ...]:
        terms, counts = cls._terms(items)
        common = np.flatnonzero(documents(counts) >= settings.get(MIN_DOCUMENTS.name, 1))
        named = cls._named(settings.get("words", ()), items.tokeniser)
        return tuple(sorted({*map(terms.__getitem__, common.tolist()), *named}))

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each term's feature index. An explicit word maps to its mask's index if only that is known."""
        own = dict(zip(self.vocabulary, count()))
        return own | {word: own[mask] for word, mask in MASKS.items() if mask in own and word not in own}

    def schema(self) -> Schema:
        return Schema.uniform(self.vocabulary, self.feature_type)

    def counts(self, items: Texts) -> Matrix:
        terms, counts = self._terms(items.recounted(self.tokeniser))
        if len(items) == 1:
            own: dict[int, int] = {}
            for term, times in zip(counts.indices.tolist(), counts.data.tolist(), strict=True):
                if (column := self.positions.get(terms[term])) is not None:
                    own[column] = own.get(column, 0) + times
            known = sorted(own)
            return one_row(
                np.array([own[j] for j in known], float), np.array(known, np.int32), len(self.vocabulary)
            )
        # Turning the matrix over and back puts each row in order, faster than sorting it.
        ordered = self._in_vocabulary(terms, counts).tocsc().tocsr()
        if len(self.positions) > len(self.vocabulary):  # a text may hold both a word and its mask
            ordered.sum_duplicates()
        return ordered

    def _in_vocabulary(self, terms: Sequence[str], counts: Matrix) -> Matrix:
        """Move each column of CSR counts to its term's feature, and drop unknown terms. Rows are unsorted."""
        moved = np.fromiter(map(self.positions.get, terms, repeat(-1)), np.int32, len(terms))
        columns = moved[counts.indices]
        seen = columns >= 0
        ends = counts.indptr - np.flatnonzero(~seen).searchsorted(counts.indptr).astype(np.int32)
        parts = counts.data[seen].astype(float), columns[seen], ends
        return sparse.csr_array(parts, (counts.shape[0], len(self.vocabulary)))

    def transform(self, items: Texts) -> Matrix:
        return self.counts(items)

    def without_rare(self, items: Texts, holders: Holders, named: Collection[str]) -> tuple[Self, set[str]]:
        rare = holders.count(self.counts(items)) < 2
        rare[[j for j, term in enumerate(self.vocabulary) if term in named]] = False
        return self._keeping(~rare), set(compress(self.vocabulary, rare))

    def _keeping(self, kept: Array) -> Self:
        return replace(self, vocabulary=tuple(compress(self.vocabulary, kept)))

    def features_by_word(self, message: Message) -> Iterator[tuple[str, Sequence[int], int]]:
        """Yield a word of the message, the indices of features that it is part of, and how often it is."""
        known = self.positions
        for word, times in Counter(tokens(message.text, self.tokeniser)).items():
            if word in known:
                yield word, (known[word],), times

    def spans(self, message: Message) -> dict[int, list[Span]]:
        known, found = self.positions, defaultdict(list)
        for term, span in self._placed(message):
            if term in known:
                found[known[term]].append(span)
        return found


class Counts(Bag, tag="counts"):
    name = "counts"
    title = "Word counts"
    help = "How often each word occurs."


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
    settings: ClassVar[tuple[Setting, ...]] = (MIN_DOCUMENTS, DAMP, UNIT_LENGTH)

    idf: Array
    damp: bool
    unit_length: bool

    @classmethod
    def fit(cls, items: Texts, settings: Settings) -> Self:
        counter = Counts.fit(items, settings)
        # A word that only a hand-set parameter names is treated as being in one text.
        idf = np.log(max(len(items), 1) / np.maximum(documents(counter.counts(items)), 1))
        damp, unit_length = (bool(settings.get(s.name, s.default)) for s in (DAMP, UNIT_LENGTH))
        return cls(idf, damp, unit_length, vocabulary=counter.vocabulary, tokeniser=counter.tokeniser)

    def _keeping(self, kept: Array) -> Self:
        return replace(super()._keeping(kept), idf=self.idf[kept])

    def transform(self, items: Texts) -> Matrix:
        x = self.counts(items)  # changed in place, since it may take hundreds of megabytes
        if self.damp:
            np.log(x.data, out=x.data)
            x.data += 1
        x = _divided(x, x.sum(axis=1))
        x.data *= self.idf[x.indices]
        x.eliminate_zeros()
        return _divided(x, np.sqrt(with_values(x, x.data**2).sum(axis=1))) if self.unit_length else x


def triples(word: str) -> list[str]:
    """A word's character trigrams, with `_` marking its start and end."""
    padded = f"_{word}_"
    return [padded[i : i + 3] for i in range(len(word))]


class Letters(Bag, tag="letters"):
    name = "letters"
    title = "Letter triples"
    help = "How often each run of three letters occurs within words, which tells languages apart."
    term = "letter triple"

    @classmethod
    def _terms(cls, items: Texts) -> tuple[Sequence[str], Matrix]:
        used = np.flatnonzero(documents(items.counts))
        terms, spelling = tally((triples(items.vocabulary[j]) for j in used.tolist()), len(used))
        return terms, items.counts[:, used] @ spelling

    def _placed(self, message: Message) -> Iterable[tuple[str, Span]]:
        """Yield each trigram with the span of its middle letter, or of its word if folding resized that."""
        for word, span in placed_tokens(message, self.tokeniser):
            as_typed = span.stop - span.start == len(word)
            for i, triple in enumerate(triples(word), span.start):
                yield triple, Span(span.field, i, i + 1) if as_typed else span

    def features_by_word(self, message: Message) -> Iterator[tuple[str, Sequence[int], int]]:
        known = self.positions
        for word, times in Counter(tokens(message.text, self.tokeniser)).items():
            yield word, [known[triple] for triple in triples(word) if triple in known], times

    def knows(self, word: str) -> bool:
        return not self.positions.keys().isdisjoint(triples(word))


@memoised
def word_pairs(items: Texts) -> tuple[Sequence[str], Matrix]:
    """The distinct word bigrams and the texts × bigrams counts. A text kept only as counts has none."""

    def pairs_in(message: Message | None) -> list[str]:
        fields = (words(getattr(message, field), items.tokeniser) for field in WORDED if message)
        return [" ".join(two) for own in fields for two in pairwise(own)]

    return tally(map(pairs_in, items.messages), len(items))


def placed_pairs(message: Message, tokeniser: Tokeniser) -> Iterable[tuple[str, Span]]:
    for (first, start), (second, end) in pairwise(placed_words(message, tokeniser)):
        if start.field == end.field:
            yield f"{first} {second}", Span(start.field, start.start, end.stop)


class Pairs(Bag, tag="pairs"):
    name = "pairs"
    title = "Word pairs"
    help = "How often each two words stand side by side, which tells “not good” from “good”."
    term = "word pair"
    extra = True

    @classmethod
    def _terms(cls, items: Texts) -> tuple[Sequence[str], Matrix]:
        if not all(items.messages):
            raise InputError(
                "Word pairs need the order of the words, but this data keeps only their counts. "
                "Leave out the “pairs” features, or use data that has its texts."
            )
        return word_pairs(items)

    @classmethod
    def _named(cls, names: Iterable[str], tokeniser: Tokeniser) -> Iterable[str]:
        """Add no hand-set names to the vocabulary, since one such as “sender known” may be a cue's."""
        return ()

    def _placed(self, message: Message) -> Iterable[tuple[str, Span]]:
        return placed_pairs(message, self.tokeniser)

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(" ".join(self.vocabulary).split(" "))

    def knows(self, word: str) -> bool:
        return word in self._words


TEXT_GROUPS = (Counts, Presence, Frequency, TfIdf, Letters, Pairs, Cues)
