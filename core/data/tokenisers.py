"""Defines what a word is. Counts and models name the tokeniser that made them, so none may change.

Tokeniser 1 takes runs of letters and digits in lower case, and each `$` and `!`. Tokeniser 2 does the same
with ASCII. Beyond it, it folds the ways to encode a word into one, takes each emoji as a word, and cuts
scripts without spaces into letters. Tokeniser 3 also drops the optional vowel marks of Arabic and Hebrew.
All cut the text as typed, so that every word has a place of its own.
"""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal

import numpy as np

from core.data.spelling import VOWEL_MARKS

if TYPE_CHECKING:
    from regex import Pattern

Tokeniser = Literal[1, 2, 3]
FIRST: Tokeniser = 1
LATEST: Tokeniser = 3

# U+0640, the tatweel, only stretches an Arabic word.
_INVISIBLE = r"[\p{Default_Ignorable_Code_Point}\u0640]"
_ATTACHED = rf"[\p{{M}}\p{{Grapheme_Extend}}\p{{GCB=SpacingMark}}{_INVISIBLE}]"
# Line_Break=SA is Unicode's name for Thai, Lao, Khmer, Burmese and their kin.
_UNSPACED = (
    r"[[\p{Han}[\p{L}&&[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Bopomofo}\p{Yi}\p{Javanese}"
    rf"\p{{Balinese}}\p{{Line_Break=SA}}]]]--{_ATTACHED}]"
)
_LETTER = rf"{_UNSPACED}{_ATTACHED}*+"
_ALPHANUMERIC = rf"[[\p{{Alphabetic}}\p{{N}}]--{_UNSPACED}--{_ATTACHED}]"
_SIGN = "[$!＄！﹩﹗︕]"
_PICTURE = r"[\p{Extended_Pictographic}\p{Emoji_Presentation}]"
_STYLING = r"[\p{Emoji_Modifier}\ufe0e\ufe0f\U000e0020-\U000e007f]*+"
# A digit, or a letter such as Ⓜ, is an emoji only where the next character says so.
_EMOJI = (
    r"\p{Regional_Indicator}{2}|[0-9#*]\ufe0f?\u20e3|"
    rf"(?:[{_PICTURE}--\p{{Alphabetic}}]|{_PICTURE}\ufe0f){_STYLING}(?:\u200d{_PICTURE}{_STYLING})*+"
)
_RUN = rf"(?:[a-zA-Z]++|(?!{_EMOJI}){_ALPHANUMERIC})(?:[a-zA-Z]++|(?!{_EMOJI}){_ALPHANUMERIC}|{_ATTACHED})*+"
_WORD = f"{_RUN}|{_LETTER}|{_SIGN}|{_EMOJI}"
_LETTER_PAIR = f"({_LETTER})(?=({_LETTER}))"
_IN_A_WORD = rf"[\p{{Alphabetic}}\p{{N}}{_UNSPACED}{_ATTACHED}{_SIGN}{_PICTURE}]"


def patterns(tokeniser: Tokeniser) -> dict[str, str]:
    """The regular expressions with which an exported model reproduces tokeniser 2 or later."""
    invisible = _INVISIBLE if tokeniser < 3 else f"[{_INVISIBLE}{VOWEL_MARKS.pattern}]"
    return {"word": _WORD, "letter pair": _LETTER_PAIR, "emoji": _EMOJI, "invisible": invisible}


def words(text: str, tokeniser: Tokeniser) -> list[str]:
    """Split a text into normalised words, in order. In a script without spaces, each letter is a word."""
    if text.isascii():
        lowered = text.encode().translate(_BLANKING).decode()
    elif tokeniser == FIRST or _is_plain(text):
        blanked = _blanked(text)
        lowered = blanked if blanked.isascii() else unicodedata.normalize("NFC", blanked.lower())
    else:
        return [_folded(word, tokeniser) for word in compiled(_WORD).findall(text)]
    return lowered.replace("$", " $ ").replace("!", " ! ").split()


def places(text: str, tokeniser: Tokeniser) -> tuple[list[int], list[int]]:
    """The start offsets and the stop offsets in `text` of the words that `words` finds. None overlap."""
    if tokeniser == FIRST or _is_plain(text):
        codes = np.frombuffer(f" {_blanked(text)} ".encode("utf-32-le"), np.uint32)
        inked, alone = codes != ord(" "), (codes == ord("$")) | (codes == ord("!"))
        joined = inked[:-1] & inked[1:] & ~(alone[:-1] | alone[1:])
        return np.flatnonzero(inked[1:] & ~joined).tolist(), np.flatnonzero(inked[:-1] & ~joined).tolist()
    found = list(compiled(_WORD).finditer(text))
    return [match.start() for match in found], [match.end() for match in found]


def letter_pairs(text: str, tokeniser: Tokeniser) -> Iterator[tuple[str, int, int]]:
    """Yield each pair of adjacent letters in a script without spaces, with its start and stop offsets."""
    if is_unspaced(beyond_ascii(text), tokeniser):
        for match in compiled(_LETTER_PAIR).finditer(text):
            yield _folded(match[1], tokeniser) + _folded(match[2], tokeniser), match.start(), match.end(2)


def tokens(text: str, tokeniser: Tokeniser) -> list[str]:
    """All the tokens that are counted in a text: its words, and then its letter pairs."""
    found = words(text, tokeniser)
    if not text.isascii():
        found += [pair for pair, _, _ in letter_pairs(text, tokeniser)]
    return found


def is_unspaced(text: str, tokeniser: Tokeniser) -> bool:
    """Whether the text contains a script without spaces, which this tokeniser splits into letters."""
    return tokeniser != FIRST and not text.isascii() and bool(compiled(_UNSPACED).search(text))


def _is_plain(text: str) -> bool:
    """Whether the text's only non-ASCII characters are punctuation, so the faster tokeniser 1 will do."""
    return text.isascii() or not compiled(_IN_A_WORD).search(beyond_ascii(text))


@lru_cache(maxsize=50_000)
def _folded(word: str, tokeniser: Tokeniser) -> str:
    if compiled(_EMOJI).match(word):
        return word.replace("\ufe0f", "").replace("\ufe0e", "")
    folded = unicodedata.normalize(
        "NFKD", compiled(patterns(tokeniser)["invisible"]).sub("", word)
    ).casefold()
    # Turkish pairs I with ı and İ with i. Nothing says which language a text is in, so all four become i.
    dotted = folded.replace("ı", "i").replace("i\u0307", "i")
    return unicodedata.normalize("NFKC", dotted).replace(" ", "")


@cache
def compiled(pattern: str) -> "Pattern[str]":
    import regex

    return regex.compile(pattern, regex.VERSION1)


@cache
def _separates(character: str) -> bool:
    """Whether a character separates words. Letters, digits, accents, "$" and "!" do not."""
    accent = unicodedata.category(character) in ("Mn", "Mc") and not "\ufe00" <= character <= "\ufe0f"
    return not (character.isalnum() or accent or character in "$!")


_ASCII = bytes(range(128))
_BLANKING = bytes(32 if code < 128 and _separates(chr(code)) else code for code in range(256)).lower()


def beyond_ascii(text: str) -> str:
    return "" if text.isascii() else text.encode(errors="replace").translate(None, _ASCII).decode()


def _blanked(text: str) -> str:
    """Replace each word separator with a space, and lower-case A to Z, keeping the text's length."""
    blanked = text.encode(errors="replace").translate(_BLANKING).decode()
    for separator in filter(_separates, set(beyond_ascii(text))):
        blanked = blanked.replace(separator, " ")
    return blanked
