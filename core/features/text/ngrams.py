"""TF-IDF of words, of word pairs and of the runs of letters within words: the default for a user's texts."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, compress, pairwise
from typing import ClassVar, Self

import numpy as np

from core.base import sparse
from core.base.entries import one_row
from core.base.frozen import Array, Matrix, memoised
from core.base.settings import Settings
from core.data.items import Message, Texts
from core.data.tokenisers import Tokeniser, tokens, words
from core.features.group import Schema, Span
from core.features.text.bags import MIN_DOCUMENTS, TfIdf, documents, placed_pairs, word_pairs
from core.features.text.words import WORDED, placed_tokens

MOST_TERMS, MOST_WEIGHTS = 200_000, 2_000_000
"""Limits on a group's vocabulary, and on terms × classes. The commonest terms are kept."""
MOST_RUN_ENTRIES = 20_000_000
"""The most nonzero counts of letter runs over all training texts. Past it, the commonest runs go."""


class Ngrams(TfIdf):
    """TF-IDF, always damped and at unit length, whose terms an explanation gathers by word."""

    settings = (MIN_DOCUMENTS,)

    @classmethod
    def fit(cls, items: Texts, settings: Settings) -> Self:
        terms, holders = cls._held(items)
        most = min(MOST_TERMS, MOST_WEIGHTS // settings.get("classes", 2))
        common = np.flatnonzero(holders >= settings.get(MIN_DOCUMENTS.name, 1))
        common = common[np.argsort(-holders[common], kind="stable")[:most]]
        # A word that only a hand-set parameter names is treated as being in one text.
        kept = dict.fromkeys(cls._named(settings.get("words", ()), items.tokeniser), 1)
        kept |= zip(map(terms.__getitem__, common.tolist()), holders[common].tolist(), strict=True)
        vocabulary = tuple(sorted(kept))
        idf = np.log(max(len(items), 1) / np.array([kept[term] for term in vocabulary], float))
        return cls(idf, damp=True, unit_length=True, vocabulary=vocabulary, tokeniser=items.tokeniser)

    @classmethod
    @abstractmethod
    def _held(cls, items: Texts) -> tuple[Sequence[str], Array]:
        """Candidate terms with their document frequencies, which are 0 for terms not worth keeping."""


class Phrases(Ngrams, tag="phrases"):
    name = "phrases"
    title = "Words and pairs"
    help = "TF-IDF of each word, and of each pair of neighbouring words that two training texts hold."
    term = "term"

    @classmethod
    def _terms(cls, items: Texts) -> tuple[Sequence[str], Matrix]:
        pairs, counts = word_pairs(items)
        return (*items.vocabulary, *pairs), sparse.hstack([items.counts, counts], format="csr")

    @classmethod
    def _held(cls, items: Texts) -> tuple[Sequence[str], Array]:
        terms, counts = cls._terms(items)
        holders = documents(counts)
        is_pair = np.arange(len(terms)) >= len(items.vocabulary)
        return terms, np.where(is_pair & (holders < 2), 0, holders)

    def _placed(self, message: Message) -> Iterable[tuple[str, Span]]:
        return chain(placed_tokens(message, self.tokeniser), placed_pairs(message, self.tokeniser))

    def features_by_word(self, message: Message) -> Iterator[tuple[str, Sequence[int], int]]:
        yield from super().features_by_word(message)
        known = self.positions
        for field in WORDED:
            for pair, times in Counter(pairwise(words(getattr(message, field), self.tokeniser))).items():
                if (feature := known.get(" ".join(pair))) is not None:
                    yield from ((word, (feature,), times) for word in pair)


def letter_runs(word: str) -> list[str]:
    """The runs of two to five letters in a word. `_` stands for its edge, and counts as a letter.

    >>> letter_runs("hi")
    ['_h', 'hi', 'i_', '_hi', 'hi_', '_hi_']
    """
    padded = f"_{word[: Spelling.longest_word]}_"
    return [padded[at : at + n] for n in Spelling.run_lengths for at in range(len(padded) - n + 1)]


@memoised
def _runs_by_word(items: Texts) -> tuple[list[str], Matrix]:
    """The texts' distinct letter runs in order of appearance, and the vocabulary × runs matrix of counts.

    This is `letter_runs` for all the words at once. A run's key is its last letter and the rest's number.
    """
    used = np.flatnonzero(documents(items.counts))
    padded = [f"_{items.vocabulary[j][: Spelling.longest_word]}_" for j in used.tolist()]
    text, sizes = "".join(padded), np.fromiter(map(len, padded), np.intp)
    letters = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.int64)
    word, at = np.repeat(used, sizes), np.arange(len(letters))
    room, run = np.repeat(sizes.cumsum(), sizes) - at, letters
    found, firsts, total = [], [], 0
    for length in Spelling.run_lengths:
        fits = room[at] >= length
        at = at[fits]
        keys = run[fits] << 21 | letters[at + length - 1]  # a code point has 21 bits
        distinct, run = np.unique(keys, return_inverse=True)
        first = np.full(len(distinct), len(text))
        np.minimum.at(first, run, at)
        found.append(np.array([word[at], total + run], np.int32))
        firsts.append((first, first + length))
        total += len(distinct)
    (rows, columns), (starts, stops) = np.hstack(found), np.hstack(firsts)
    order = np.lexsort((starts, stops - starts, word[starts]))
    runs = [
        text[start:stop] for start, stop in zip(starts[order].tolist(), stops[order].tolist(), strict=True)
    ]
    counts = sparse.csc_array((np.ones(len(rows), np.int32), (rows, columns)), (len(items.vocabulary), total))
    return runs, counts[:, order]


class Spelling(Ngrams, tag="spelling"):
    """TF-IDF of the character n-grams within words, which are found once for each distinct word."""

    name = "spelling"
    title = "Spelling"
    help = "TF-IDF of each run of two to five letters within words, which links “refund” with “refunded”."
    term = "letter run"
    run_lengths: ClassVar[tuple[int, ...]] = (2, 3, 4, 5)
    longest_word: ClassVar[int] = 30
    """Only this many letters of a word give runs. A longer word is a code or a link."""

    @classmethod
    def _held(cls, items: Texts) -> tuple[Sequence[str], Array]:
        runs, spelling = _runs_by_word(items)
        at_most = np.minimum(documents(items.counts) @ spelling.sign(), len(items))
        at_most[at_most < 2] = 0
        rarest_first = np.argsort(at_most, kind="stable")
        kept = at_most > 0
        kept[rarest_first[np.cumsum(at_most[rarest_first]) > MOST_RUN_ENTRIES]] = False
        holders = np.diff((items.counts.tocsc() @ spelling[:, np.flatnonzero(kept)]).indptr)
        return list(compress(runs, kept)), np.where(holders < 2, 0, holders)

    @classmethod
    def _named(cls, names: Iterable[str], tokeniser: Tokeniser) -> Iterable[str]:
        return ()

    @cached_property
    def positions(self) -> dict[str, int]:
        return {run: j for j, run in enumerate(self.vocabulary)}

    @cached_property
    def _features_of(self) -> Callable[[str], tuple[int, ...]]:
        known = self.positions

        @lru_cache(maxsize=100_000)
        def features_of(word: str) -> tuple[int, ...]:
            return tuple(known[run] for run in letter_runs(word) if run in known)

        return features_of

    def schema(self) -> Schema:
        """Name each letter run as “…fun…” or “_re…”, so that it cannot be taken for a word."""
        names = (f"…{run}…".replace("…_", "_").replace("_…", "_") for run in self.vocabulary)
        return Schema.uniform(tuple(names), self.feature_type)

    def counts(self, items: Texts) -> Matrix:
        items = items.recounted(self.tokeniser)
        if len(items) == 1:  # while a text is typed, its words' features are remembered
            found = (self._features_of(word) * times for word, times in items.bag(0).items())
            known, times = np.unique_counts(np.fromiter(chain.from_iterable(found), np.int32))
            return one_row(times.astype(float), known, len(self.vocabulary))
        runs, spelling = _runs_by_word(items)
        # A product by columns needs turning over only once to put each row in order.
        by_run = items.counts.tocsc() @ self._in_vocabulary(runs, spelling.tocsr()).tocsc()
        return by_run.tocsr()

    def knows(self, word: str) -> bool:
        return bool(self._features_of(word))

    def _placed(self, message: Message) -> Iterable[tuple[str, Span]]:
        for word, span in placed_tokens(message, self.tokeniser):
            yield from ((self.vocabulary[feature], span) for feature in self._features_of(word))

    def features_by_word(self, message: Message) -> Iterator[tuple[str, Sequence[int], int]]:
        for word, times in Counter(tokens(message.text, self.tokeniser)).items():
            yield word, self._features_of(word), times
