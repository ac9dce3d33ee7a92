"""Turns lists of terms into a matrix of their counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count

import numpy as np

from core.base import sparse
from core.base.entries import one_row
from core.base.frozen import Matrix
from core.base.progress import report


def tally(documents: Iterable[list[str]], total: int) -> tuple[tuple[str, ...], Matrix]:
    """Gives the distinct terms in order of appearance, and the documents × terms matrix of their counts."""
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
