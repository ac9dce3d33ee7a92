"""Counts each message's words once, so that any word feature can be had without reading it again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count

import numpy as np

from core.base import sparse
from core.base.frozen import Matrix
from core.base.progress import report
from core.data.items import Message, Texts
from core.features.text.cues import CUES
from core.features.text.signs import addresses
from core.features.text.words import full_text, words


def measure(messages: Sequence[Message], mail: bool = False, sender_known: bool = False) -> Texts:
    """`sender_known` vouches for every sender, whatever training says."""
    vocabulary, counts = tally((words(full_text(message)) for message in messages), len(messages))
    cues = np.full((len(messages), len(CUES)), np.nan, np.float32)
    cues[:, -1] = sender_known
    senders = tuple(next(iter(addresses(message.sender)), "") for message in messages)
    return Texts(vocabulary, counts, cues, senders, tuple(messages), mail)


def tally(documents: Iterable[list[str]], total: int) -> tuple[tuple[str, ...], Matrix]:
    """The distinct terms in order of appearance, and the documents × terms matrix of their counts."""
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
