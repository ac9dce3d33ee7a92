"""Gathers a text's terms by word, where a model reads runs of letters or meanings, which give hundreds.

A word gets its own term, half of each pair that it is in, the runs in its spelling, and its tokens' share of
the meaning vector. A run that several words hold is shared among them by how often each has it. So the
words add up to what the terms did.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress, count, pairwise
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
    words, _, (place, times, feature) = _occurrences(extractor, [message])
    kept = term_of[feature] >= 0
    times, part = times[kept], term_of[feature[kept]]
    used, place = np.unique(place[kept], return_inverse=True)
    shares = times / np.bincount(part, times)[part]
    matrix = sparse.csr_array((shares, (place, part)), (len(used), len(terms.names)))
    return tuple(words[j] for j in used), matrix


def _occurrences(extractor: Extractor, messages: Iterable[Message]) -> tuple[list[str], Array, Array]:
    """Find the raw features that each word of each message is part of.

    Returns:
        The distinct words of one message after another; the index at which each message's words start,
        and then their total; and three rows, which hold a word's index, a count and a feature.
    """
    bags = [(start, group) for start, group, _ in extractor.placed_groups() if isinstance(group, Bag)]
    words, starts, entries, features = list[str](), [0], list[int](), list[int]()
    for message in messages:
        places: defaultdict[str, int] = defaultdict(count(len(words)).__next__)
        for start, bag in bags:
            for word, own, times in () if isinstance(bag, Pairs) else bag.features_by_word(message):
                entries += places[word], times, start, len(own)
                features += own
        words += places
        starts.append(len(words))
    table = np.array(entries, np.intp).reshape(-1, 4).T
    found = np.repeat(table[:3], table[3], axis=1)
    found[2] += np.array(features, np.intp)
    return words, np.array(starts), found


def strongest_words(
    extractor: Extractor, messages: list[Message], gains: Matrix, most: int
) -> Iterator[list[tuple[str, float]]]:
    """Yield each message's `most` words that gain most, with their gains. This is quick for many messages.

    `gains` has a term for each message and raw feature. The terms are shared as in `gathered_by_word`.
    """
    words, starts, (place, times, feature) = _occurrences(extractor, messages)
    owner = np.repeat(np.arange(len(messages)), np.diff(starts))
    at = owner[place], feature
    totals: Array = np.zeros(len(words))
    if len(place):
        in_message = sparse.csr_array((times, at), gains.shape)[at]
        totals = np.bincount(place, times / in_message * gains[at], len(words))
    order = np.lexsort((-totals, owner))
    for start, stop in pairwise(starts.tolist()):
        yield [(words[j], float(totals[j])) for j in order[start:stop][:most].tolist() if totals[j] > 0]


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
