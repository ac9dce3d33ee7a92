"""Texts and emails, with their word counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, count

import msgspec
import numpy as np

from core.base import sparse
from core.base.entries import one_row
from core.base.frozen import Array, Matrix, memoised, replace
from core.base.hashing import text_digests
from core.base.progress import report
from core.data.items.base import LINE_LENGTH, BaseItems, one_line
from core.data.items.table import Table
from core.data.items.vectors import NO_VECTORS, Vectors
from core.data.tokenisers import FIRST, Tokeniser, tokens


class Message(msgspec.Struct, frozen=True, omit_defaults=True):
    """An email, or any text, which then has only a body."""

    body: str
    subject: str = ""
    sender: str = ""
    recipients: str = ""

    @property
    def text(self) -> str:
        return f"{self.subject}\n{self.body}" if self.subject else self.body


class Texts(BaseItems, tag="text"):
    """Messages with their word counts. `core.features.text.counting.measure` builds them."""

    kind = "text"
    noun, described, evidence = "text", "texts", "words"
    default_features, vector_features, default_model = "counts", "tf-idf", "naive-bayes"

    vocabulary: tuple[str, ...]
    counts: Matrix
    """CSR, int32: messages × vocabulary."""
    cues: Array
    """float32: each message's hand-written spam cues. NaN means that one is still to be found in the text."""
    senders: tuple[str, ...]
    """Each message's sender: a lower-case address, an anonymous number, or ""."""
    messages: tuple[Message | None, ...]
    """Each message's text, or None where only its word counts are kept."""
    mail: bool = False
    tokeniser: Tokeniser = FIRST
    """The tokeniser that made the counts. A file that names none was counted by the first."""
    table: Table = Table(())
    """Extra columns that accompany the texts, with a row for each."""
    vectors: Vectors = NO_VECTORS

    def __len__(self) -> int:
        return len(self.messages)

    def with_table(self, table: Table) -> "Texts":
        return replace(self, table=table)

    def bag(self, row: int) -> dict[str, int]:
        span = slice(*self.counts.indptr[row : row + 2])
        words = (self.vocabulary[word] for word in self.counts.indices[span])
        return dict(zip(words, self.counts.data[span].tolist(), strict=True))

    def readable(self, row: int) -> Message:
        """The message or, where only its counts are kept, its words, each as often as it occurs."""
        return self.messages[row] or Message(" ".join(f"{word} " * n for word, n in self.bag(row).items()))

    def recounted(self, tokeniser: Tokeniser) -> "Texts":
        """The same messages, with their words counted by another tokeniser."""
        return self if tokeniser == self.tokeniser else self._recounted(tokeniser)

    @memoised
    def _recounted(self, tokeniser: Tokeniser) -> "Texts":
        # The tokenisers agree on ASCII, so only the other messages are read again.
        beyond = self.counts @ np.array([not word.isascii() for word in self.vocabulary], np.int32)
        rows = np.flatnonzero(
            [not m.text.isascii() if m else n > 0 for m, n in zip(self.messages, beyond, strict=True)]
        )
        documents = (tokens(self.readable(row).text, tokeniser) for row in rows.tolist())
        vocabulary, counts = tally(documents, len(rows))
        marked = replace(self, tokeniser=tokeniser)
        fresh = replace(marked.take(rows), vocabulary=vocabulary, counts=counts)
        return marked.overwritten(rows, fresh)

    def overwritten(self, rows: Array, other: "Texts") -> "Texts":
        """A copy in which the texts at `rows` are replaced by those of `other`."""
        order = np.arange(len(self))
        order[rows] = len(self) + np.arange(len(rows))
        return self.joined(other).take(order)

    def take(self, rows: Array) -> "Texts":
        return replace(
            self,
            counts=self.counts[rows],
            cues=self.cues[rows],
            table=self.table.take(rows),
            vectors=self.vectors.take(rows),
            senders=tuple(self.senders[row] for row in rows.tolist()),
            messages=tuple(self.messages[row] for row in rows.tolist()),
        )

    def joined(self, other: "Texts") -> "Texts":
        """Append the other's texts, keeping this collection's tokeniser and columns."""
        other = other.recounted(self.tokeniser)
        cells = self.table.blank(len(other)).filled_from(other.table)
        position = {word: i for i, word in enumerate(self.vocabulary)}
        moved = np.array([position.setdefault(word, len(position)) for word in other.vocabulary], np.int32)
        blocks = [
            sparse.csr_array((counts.data, words, counts.indptr), (counts.shape[0], len(position)))
            for counts, words in (
                (self.counts, self.counts.indices),
                (other.counts, moved[other.counts.indices]),
            )
        ]
        return replace(
            self,
            vocabulary=tuple(position),
            counts=sparse.vstack(blocks, format="csr"),
            cues=np.concatenate([self.cues, other.cues]),
            table=self.table.joined(cells),
            vectors=self.vectors.joined(other.vectors),
            senders=self.senders + other.senders,
            messages=self.messages + other.messages,
        )

    def blank(self, count: int) -> "Texts":
        counts = sparse.csr_array((count, 0), dtype=np.int32)
        cues = np.zeros((count, self.cues.shape[1]), np.float32)
        texts = Texts((), counts, cues, ("",) * count, (Message(""),) * count, self.mail, self.tokeniser)
        return texts.with_table(self.table.blank(count))

    def summary(self, row: int) -> str:
        """The start of a message or, where only its counts are kept, its most frequent words."""
        if message := self.messages[row]:
            return one_line(" · ".join(filter(None, (message.subject, message.body[: 4 * LINE_LENGTH]))))
        bag = self.bag(row)
        words = sorted(bag, key=lambda word: (len(word) < 5, -bag[word]))
        return one_line(" ".join(words[: LINE_LENGTH // 5]))

    @cached_property
    def fingerprints(self) -> Array:
        """A hash of each text's word counts and columns. The order of the words does not affect it."""
        used = np.flatnonzero(np.bincount(self.counts.indices))
        words = np.zeros(len(self.vocabulary), np.uint64)
        words[used] = text_digests(self.vocabulary[word] for word in used.tolist())
        # A sum takes no notice of the vocabulary's order, which differs between datasets.
        totals = np.zeros(len(self.counts.data) + 1, np.uint64)
        np.cumsum(words[self.counts.indices] * self.counts.data.astype(np.uint64), out=totals[1:])
        found = np.diff(totals[self.counts.indptr])
        return np.asarray(found ^ self.table.fingerprints if self.table.columns else found)

    def is_sound(self) -> bool:
        rows = len(self)
        return (
            isinstance(self.counts, sparse.csr_array)
            and self.counts.shape == (rows, len(self.vocabulary))
            and self.cues.ndim == 2
            and len(self.cues) == len(self.senders) == len(self.vectors) == rows
        )


def tally(documents: Iterable[list[str]], total: int) -> tuple[tuple[str, ...], Matrix]:
    """Count terms. Return the vocabulary in order of appearance, and the documents × terms count matrix."""
    if total == 1:
        (own,) = map(Counter, documents)
        return tuple(own), one_row(
            np.fromiter(own.values(), np.int32), np.arange(len(own), dtype=np.int32), len(own)
        )
    position: defaultdict[str, int] = defaultdict(count().__next__)
    lengths = [0]

    def watched() -> Iterator[list[str]]:
        for row, terms in enumerate(documents):
            if row % 200 == 199:
                report("Counting words", row / total)
            lengths.append(len(terms))
            yield terms

    columns = np.fromiter(map(position.__getitem__, chain.from_iterable(watched())), np.int32)
    parts = np.ones(len(columns), np.int32), columns, np.cumsum(lengths, dtype=np.int32)
    # Turning the matrix over brings each term's repeats together, far faster than sorting the rows.
    by_term = sparse.csr_array(parts, (total, len(position))).tocsc()
    by_term.sum_duplicates()
    return tuple(position), by_term.tocsr()
