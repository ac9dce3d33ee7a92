"""What a word is: a run of letters and digits, lower-cased, or one `$` or `!`."""

import re
import unicodedata
from typing import Literal

from core.data.items import Message
from core.features.group import Span

WORDED: tuple[Literal["subject", "body"], ...] = ("subject", "body")
"""The fields whose words count. Addresses would give the label away."""

_WORD = re.compile(r"[$!]|[^ $!]+")


class _Blanking(dict[int, int]):
    """A table for `str.translate` that turns whatever is no part of a word into a space."""

    def __missing__(self, code: int) -> int:
        character = chr(code)
        # Accents and vowel signs belong to their letter, but the marks that style an emoji do not.
        accent = unicodedata.category(character) in ("Mn", "Mc") and not 0xFE00 <= code <= 0xFE0F
        self[code] = code if character.isalnum() or accent or character in "$!" else ord(" ")
        return self[code]


_BLANKING = _Blanking()


def words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFC", text.translate(_BLANKING).lower())
    return plain.replace("$", " $ ").replace("!", " ! ").split()


def wording(message: Message) -> str:
    return f"{message.subject}\n{message.body}" if message.subject else message.body


def placed_words(message: Message) -> list[tuple[str, Span]]:
    """Each word in reading order, with its place in the text as typed: lower-casing can change a length."""
    placed: list[tuple[str, Span]] = []
    for field in WORDED:
        text = getattr(message, field)
        spans = [Span(field, *match.span()) for match in _WORD.finditer(text.translate(_BLANKING))]
        placed += zip(words(text), spans, strict=True)
    return placed
