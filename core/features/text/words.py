"""What a word is: a run of letters and digits, lower-cased, or one `$` or `!`."""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from itertools import repeat
from typing import Literal

import numpy as np

from core.data.items import Message
from core.features.group import Span

WORDED: tuple[Literal["subject", "body"], ...] = ("subject", "body")
"""The fields whose words count. Addresses would give the label away."""
_STRETCH = re.compile(r".{1,1500}[^ \n]*", re.DOTALL)


def words(text: str) -> list[str]:
    blanked = _blanked(text)
    plain = blanked if blanked.isascii() else unicodedata.normalize("NFC", blanked.lower())
    return plain.replace("$", " $ ").replace("!", " ! ").split()


def full_text(message: Message) -> str:
    return f"{message.subject}\n{message.body}" if message.subject else message.body


@lru_cache(maxsize=1)  # every view of one explanation asks for the same message
def placed_words(message: Message) -> tuple[tuple[str, Span], ...]:
    """Each word in reading order, with its place in the text as typed: lower-casing can change a length."""
    placed: list[tuple[str, Span]] = []
    for field in WORDED:
        for stretch in _STRETCH.finditer(getattr(message, field)):
            placed += _placed(field, stretch.start(), stretch[0])
    return tuple(placed)


@lru_cache(maxsize=16)  # typing leaves every stretch before the caret as it was
def _placed(field: str, offset: int, text: str) -> tuple[tuple[str, Span], ...]:
    codes = np.frombuffer(f" {_blanked(text)} ".encode("utf-32-le"), np.uint32)
    inked, alone = codes != ord(" "), (codes == ord("$")) | (codes == ord("!"))
    joined = inked[:-1] & inked[1:] & ~(alone[:-1] | alone[1:])
    starts, stops = ((offset + np.flatnonzero(side & ~joined)).tolist() for side in (inked[1:], inked[:-1]))
    ends = zip(repeat(field), starts, stops)
    spans = map(tuple.__new__, repeat(Span), ends)  # three times as fast as calling Span
    return tuple(zip(words(text), spans, strict=True))


@lru_cache(maxsize=1)
def occurrences(message: Message) -> dict[str, list[Span]]:
    """Each distinct word's places."""
    found = defaultdict(list)
    for word, span in placed_words(message):
        found[word].append(span)
    return dict(found)


@cache
def _separates(character: str) -> bool:
    """Accents and vowel signs belong to their letter, but the marks that style an emoji do not."""
    accent = unicodedata.category(character) in ("Mn", "Mc") and not "\ufe00" <= character <= "\ufe0f"
    return not (character.isalnum() or accent or character in "$!")


_ASCII = bytes(range(128))
_BLANKING = bytes(32 if code < 128 and _separates(chr(code)) else code for code in range(256)).lower()


def beyond_ascii(text: str) -> str:
    return "" if text.isascii() else text.encode(errors="replace").translate(None, _ASCII).decode()


def _blanked(text: str) -> str:
    """With a space for each separator, and A to Z lower-cased. Bytes translate far faster than a str."""
    blanked = text.encode(errors="replace").translate(_BLANKING).decode()
    for separator in filter(_separates, set(beyond_ascii(text))):
        blanked = blanked.replace(separator, " ")
    return blanked
