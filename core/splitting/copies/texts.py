"""Near copies of texts: the same message with other numbers, or quoted in a reply.

Two texts are compared by the Jaccard index of their sets of words. Candidate pairs come from MinHash with
banding (Broder 1997), so the work grows with the number of texts and not with the number of pairs.
"""

import re

import numpy as np

from core.base.frozen import Array, Matrix, with_values
from core.base.hashing import ODD, mixed
from core.base.progress import report
from core.data.items import Texts
from core.splitting.copies.clusters import leader_clusters

_BANDS, _HASHES_PER_BAND = 24, 4
"""MinHash banding. A pair with Jaccard index 0.7 is a candidate with chance 1 − (1 − 0.7⁴)²⁴, or 99.9%."""
_SIMILAR, _MANY_WORDS = 0.7, 8
"""The Jaccard index for near copies, and the shared words that it needs. Shorter texts must match fully."""
_FEWEST_WORDS = 3
_DIGIT, REPLY_PREFIXES = re.compile(r"\d"), {"re", "fw", "fwd", "aw", "wg", "sv", "tr"}
"""Copies differ in their words with digits, and in the prefixes of replies."""
_PAIRS_AT_ONCE, _WORDS_AT_ONCE, _BANDS_AT_ONCE = 50_000, 10_000, 4


def near_texts(texts: Texts) -> Array:
    words = _telling_words(texts)
    sizes = np.diff(words.indptr)
    rows = np.flatnonzero(sizes >= _FEWEST_WORDS)
    earlier, later = (rows[side] for side in _candidates(words[rows]))

    shared = np.zeros(len(earlier))
    for start in range(0, len(earlier), _PAIRS_AT_ONCE):
        report("Looking for copies")
        block = slice(start, start + _PAIRS_AT_ONCE)
        shared[block] = np.diff(words[earlier[block]].multiply(words[later[block]]).indptr)
    index = shared / (sizes[earlier] + sizes[later] - shared)
    similar = index >= np.where(shared >= _MANY_WORDS, _SIMILAR, 1)
    return leader_clusters(len(texts), earlier[similar], later[similar])


def _telling_words(texts: Texts) -> Matrix:
    """A 0/1 matrix of texts × words, without numbers, and without words that most texts hold."""
    holders = np.bincount(texts.counts.indices, minlength=len(texts.vocabulary))
    telling = np.array(
        [
            word not in REPLY_PREFIXES if word.isalpha() else not _DIGIT.search(word)
            for word in texts.vocabulary
        ],
        bool,
    )
    telling &= holders <= max(10, len(texts) / 2)
    words = with_values(texts.counts, telling[texts.counts.indices].astype(np.int8)).copy()
    words.eliminate_zeros()
    return words


def _candidates(words: Matrix) -> tuple[Array, Array]:
    """Pair each text with the first one that has the same minimum hashes, in any of the bands."""
    count, random = words.shape[0], np.random.default_rng(0)
    pairs, sizes = [np.zeros(0, np.intp)], np.diff(words.indptr)
    # Texts of similar length are hashed as one block, padded with their last words, which changes no minimum.
    widths, blocks = np.ceil(1.3 ** np.ceil(np.log(sizes) / np.log(1.3))).astype(int), []
    for width in np.unique_counts(widths).values:
        same = np.flatnonzero(widths == width)
        for rows in np.array_split(same, 1 + len(same) * width // _WORDS_AT_ONCE):
            places = words.indptr[rows] + np.minimum(np.arange(width)[:, None], sizes[rows] - 1)
            blocks.append((rows, words.indices[places].astype(np.intp)))
    hashes = np.empty((words.shape[1], _BANDS_AT_ONCE * _HASHES_PER_BAND), np.uint32)
    least = np.empty((count, hashes.shape[1]), np.uint32)
    for band in range(0, _BANDS if count else 0, _BANDS_AT_ONCE):
        report("Looking for copies", band / _BANDS)
        for column in hashes.T:
            column[:] = random.bit_generator.random_raw(len(column)) >> 32
        for rows, columns in blocks:
            least[rows] = hashes.take(columns, axis=0).min(axis=0)
        halves = least.view(np.uint64).T  # two of these hold a band's four hashes
        pairs += [
            _equal_keys(first * ODD + second) for first, second in zip(halves[::2], halves[1::2], strict=True)
        ]
    return np.divmod(np.unique_counts(np.concatenate(pairs)).values, max(count, 1))


def _equal_keys(keys: Array) -> Array:
    """Pair each hash with the first that equals it, as first × count + later."""
    bits = len(keys).bit_length()
    ordered = np.sort(mixed(keys) << bits | np.arange(len(keys), dtype=np.uint64))
    hashes, rows = ordered >> bits, (ordered & (1 << bits) - 1).astype(np.intp)
    later = np.flatnonzero(hashes[1:] == hashes[:-1]) + 1
    return np.asarray(rows[hashes.searchsorted(hashes[later])] * len(keys) + rows[later])
