"""Gathers a text's terms by word, where a model reads runs of letters or meanings, which give hundreds.

A word gets its own term, half of each pair that it is in, the runs in its spelling, and its tokens' share of
the meaning vector. A run that several words hold is shared among them by how often each has it. So the
words add up to what the terms did.
"""

from collections import Counter, defaultdict
from itertools import chain, compress
from typing import Any

import numpy as np

from core.base import sparse
from core.base.frozen import Array, Matrix
from core.data.items import Message
from core.data.tokenisers import tokens
from core.features.extractor import Extractor
from core.features.group import Span
from core.features.text.bags import Bag, Pairs
from core.features.text.meaning import Meaning
from core.features.text.words import placed_tokens
from core.models.terms import Terms, TermStyle

WHOLE_MEANING = "(meaning of the text)"
"""The name of the one term for a meaning vector that cannot be divided among words."""
IN_CONTEXT = "Each word’s term is for the word in its context."


class WordStyle(TermStyle):
    def headers(self, noun: str, names: tuple[str, str]) -> list[str]:
        return [noun, "count" if noun == "word" else "value"]


class WordTerms(Terms, kw_only=True):
    """A prediction's terms, summed into one for each word, followed by any that belong to no word."""

    words: tuple[str, ...]
    parts: Terms
    """The model's own terms, before they were gathered."""
    shares: Matrix
    """The share of each original term that each word gets, of shape (words, parts)."""


def gathered_by_word(terms: Terms, extractor: Extractor, message: Message) -> Terms:
    """Sum a text's terms into one for each word. Terms of no word, such as a column's, follow unchanged."""
    if not terms.style.per_feature:
        return terms
    times, notes = Counter(tokens(message.text, extractor.tokeniser)), terms.notes
    words, shares = _shares(terms, extractor, message)
    if extractor.meaning:
        own = np.flatnonzero(np.append(extractor.of_meaning, False)[terms.features])
        parts, said = _meaning_by_word(extractor.meaning, message, times)
        dimensions = terms.features[own] - extractor.of_meaning.argmax()
        words, shares = _with_meaning(words, shares, terms, own, {w: p[dimensions] for w, p in parts.items()})
        notes += said
    if not words:
        return terms
    is_other = np.bincount(shares.indices, minlength=len(terms.names)) == 0
    counts = [float(times[word]) or None for word in words]
    columns = {feature.name for feature in extractor.column_features.values()}
    names = [f"“{word}”" if word in columns else word for word in words]
    return WordTerms(
        style=WordStyle(),
        base_name=terms.base_name,
        base=terms.base,
        names=(*names, *compress(terms.names, is_other)),
        values=(*counts, *compress(terms.values, is_other)),
        scores=np.vstack([shares @ terms.scores, terms.scores[is_other]]),
        features=np.append(terms.features[shares.indices[shares.indptr[:-1]]], terms.features[is_other]),
        notes=notes,
        cells=terms.cells and (*counts, *compress(terms.cells, is_other)),
        claims=terms.claims and (*names, *compress(terms.claims, is_other)),
        words=words,
        parts=terms,
        shares=shares,
    )


def _shares(terms: Terms, extractor: Extractor, message: Message) -> tuple[tuple[str, ...], Matrix]:
    """The words in which any of the terms lie, and the share of each term that each of them gets."""
    term_of = np.full(len(extractor.measured), -1)
    own = np.flatnonzero(terms.features >= 0)
    term_of[extractor.origins[terms.features[own]]] = own
    positions: dict[str, int] = {}
    entries = [np.zeros((3, 0), np.intp)]  # rows of a word's position, a count and a term
    for start, group, _ in extractor.placed_groups():
        if not isinstance(group, Bag) or isinstance(group, Pairs):
            continue
        if found := list(group.features_by_word(message)):
            holders, features, times = zip(*found, strict=True)
            places = [positions.setdefault(word, len(positions)) for word in holders]
            parts = term_of[start + np.fromiter(chain.from_iterable(features), np.intp)]
            entries.append(np.vstack([np.repeat([places, times], list(map(len, features)), axis=1), parts]))
    stacked = np.hstack(entries)
    place, count, part = stacked[:, stacked[2] >= 0]
    used, place = np.unique(place, return_inverse=True)
    shares = count / np.bincount(part, count)[part]
    words = list(positions)
    matrix = sparse.csr_array((shares, (place, part)), (len(used), len(terms.names)))
    return tuple(words[j] for j in used), matrix


def _meaning_by_word(
    meaning: Meaning, message: Message, times: Counter[str]
) -> tuple[dict[str, Array], tuple[str, ...]]:
    """Each distinct word's part of the meaning features, and notes on how to read them."""
    if times and not meaning.can_encode:
        return {}, ("The encoder is needed to divide the meaning among the words.",)
    read, shares, is_cut = meaning.word_shares(message) if times else ([], np.zeros(0), False)
    parts: dict[str, Any] = {}
    for word, share in zip(read, shares, strict=True):
        if word in times:  # an older tokeniser may have cut the text otherwise
            parts[word] = parts.get(word, 0) + share
    limit = f"The meaning is of the first {len(read):,} words only."
    return parts, (*[limit] * is_cut, *[IN_CONTEXT] * bool(parts))


def _with_meaning(
    words: tuple[str, ...], shares: Matrix, terms: Terms, own: Array, parts: dict[str, Array]
) -> tuple[tuple[str, ...], Matrix]:
    """Add to `shares` each word's share of the terms at `own`, which is its part of their values."""
    if not len(own):
        return words, shares
    values = np.array([terms.values[term] for term in own.tolist()], float)
    parts = parts or {WHOLE_MEANING: values}
    fractions = np.array([*parts.values()]) / np.where(values == 0, np.inf, values)
    # The vector may have been saved by a computer that rounds differently. The words share the difference.
    fractions += (1 - fractions.sum(axis=0)) / len(parts)
    places = {word: place for place, word in enumerate(dict.fromkeys([*words, *parts]))}
    rows, earlier = np.repeat([places[word] for word in parts], len(own)), shares.tocoo()
    at = np.append(earlier.row, rows), np.append(earlier.col, np.tile(own, len(parts)))
    entries = np.append(earlier.data, fractions), at
    return tuple(places), sparse.csr_array(entries, (len(places), len(terms.names)))


def term_spans(terms: Terms, extractor: Extractor, message: Message) -> tuple[tuple[Span, ...], ...]:
    if not isinstance(terms, WordTerms):
        return extractor.spans(message, terms.features)
    places = defaultdict(list)
    for word, span in placed_tokens(message, extractor.tokeniser):
        places[word].append(span)
    others = extractor.spans(message, terms.features[len(terms.words) :])
    return *(tuple(places[word]) for word in terms.words), *others
