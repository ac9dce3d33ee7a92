"""Finds where a message's words lie in its text as typed."""

import re
from functools import lru_cache
from itertools import repeat
from typing import Literal

from core.data.items import Message
from core.data.tokenisers import Tokeniser, letter_pairs, places, words
from core.features.group import Span

WORDED: tuple[Literal["subject", "body"], ...] = ("subject", "body")
"""The fields of a message whose words are counted. Addresses would give the label away."""
_STRETCH = re.compile(r".{1,1500}[^ \n]*", re.DOTALL)


@lru_cache(maxsize=1)  # every view of one explanation asks for the same message
def placed_words(message: Message, tokeniser: Tokeniser) -> tuple[tuple[str, Span], ...]:
    """Each word of the subject and body with its span, in reading order. No two spans overlap."""
    placed: list[tuple[str, Span]] = []
    for field in WORDED:
        for stretch in _STRETCH.finditer(getattr(message, field)):
            placed += _placed(field, stretch.start(), stretch[0], tokeniser)
    return tuple(placed)


@lru_cache(maxsize=16)  # typing leaves every stretch before the caret as it was
def _placed(field: str, offset: int, text: str, tokeniser: Tokeniser) -> tuple[tuple[str, Span], ...]:
    starts, stops = (map(offset.__add__, side) for side in places(text, tokeniser))
    ends = zip(repeat(field), starts, stops)
    spans = map(tuple.__new__, repeat(Span), ends)  # three times as fast as calling Span
    return tuple(zip(words(text, tokeniser), spans, strict=True))


def placed_tokens(message: Message, tokeniser: Tokeniser) -> tuple[tuple[str, Span], ...]:
    """Each word with its span, and then each letter pair of a script without spaces with its span."""
    return placed_words(message, tokeniser) + tuple(
        (pair, Span(field, start, stop))
        for field in WORDED
        for pair, start, stop in letter_pairs(getattr(message, field), tokeniser)
    )
