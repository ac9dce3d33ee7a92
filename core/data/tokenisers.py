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
    """What an exported model needs to cut a text as this tokeniser does, from the second on."""
    invisible = _INVISIBLE if tokeniser < 3 else f"[{_INVISIBLE}{VOWEL_MARKS.pattern}]"
    return {"word": _WORD, "letter pair": _LETTER_PAIR, "emoji": _EMOJI, "invisible": invisible}


def words(text: str, tokeniser: Tokeniser) -> list[str]:
    """Lists the words in reading order. In a script without spaces, each letter is one."""
    if text.isascii():
        lowered = text.encode().translate(_BLANKING).decode()
    elif tokeniser == FIRST or _is_plain(text):
        blanked = _blanked(text)
        lowered = blanked if blanked.isascii() else unicodedata.normalize("NFC", blanked.lower())
    else:
        return [_folded(word, tokeniser) for word in compiled(_WORD).findall(text)]
    return lowered.replace("$", " $ ").replace("!", " ! ").split()


def places(text: str, tokeniser: Tokeniser) -> tuple[list[int], list[int]]:
    """Finds where each of `words` starts, and where each stops. No two overlap."""
    if tokeniser == FIRST or _is_plain(text):
        codes = np.frombuffer(f" {_blanked(text)} ".encode("utf-32-le"), np.uint32)
        inked, alone = codes != ord(" "), (codes == ord("$")) | (codes == ord("!"))
        joined = inked[:-1] & inked[1:] & ~(alone[:-1] | alone[1:])
        return np.flatnonzero(inked[1:] & ~joined).tolist(), np.flatnonzero(inked[:-1] & ~joined).tolist()
    found = list(compiled(_WORD).finditer(text))
    return [match.start() for match in found], [match.end() for match in found]


def letter_pairs(text: str, tokeniser: Tokeniser) -> Iterator[tuple[str, int, int]]:
    """Yields each two letters that touch in a script without spaces, with their start and stop."""
    if is_unspaced(beyond_ascii(text), tokeniser):
        for match in compiled(_LETTER_PAIR).finditer(text):
            yield _folded(match[1], tokeniser) + _folded(match[2], tokeniser), match.start(), match.end(2)


def tokens(text: str, tokeniser: Tokeniser) -> list[str]:
    """Lists everything that is counted: the words, and then the letter pairs."""
    found = words(text, tokeniser)
    if not text.isascii():
        found += [pair for pair, _, _ in letter_pairs(text, tokeniser)]
    return found


def is_unspaced(text: str, tokeniser: Tokeniser) -> bool:
    """Tells whether the text holds a script that this tokeniser cuts into letters."""
    return tokeniser != FIRST and not text.isascii() and bool(compiled(_UNSPACED).search(text))


def _is_plain(text: str) -> bool:
    """Tells whether all that lies beyond ASCII is punctuation, so that the faster tokeniser 1 will do."""
    return text.isascii() or not compiled(_IN_A_WORD).search(beyond_ascii(text))


@lru_cache(maxsize=50_000)
def _folded(word: str, tokeniser: Tokeniser) -> str:
    """Gives the one spelling that stands for every case, width and encoding of a word."""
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
    """Accents and vowel signs belong to their letter, but the marks that style an emoji do not."""
    accent = unicodedata.category(character) in ("Mn", "Mc") and not "\ufe00" <= character <= "\ufe0f"
    return not (character.isalnum() or accent or character in "$!")


_ASCII = bytes(range(128))
_BLANKING = bytes(32 if code < 128 and _separates(chr(code)) else code for code in range(256)).lower()


def beyond_ascii(text: str) -> str:
    return "" if text.isascii() else text.encode(errors="replace").translate(None, _ASCII).decode()


def _blanked(text: str) -> str:
    """Puts a space for each separator, and lower-cases A to Z. Bytes translate far faster than a str."""
    blanked = text.encode(errors="replace").translate(_BLANKING).decode()
    for separator in filter(_separates, set(beyond_ascii(text))):
        blanked = blanked.replace(separator, " ")
    return blanked
