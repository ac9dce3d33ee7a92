"""Finds the signs of spam in a text.

Each pattern opens with a literal and only then looks behind it, since that lets `re` skip through the text.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.data.tokenisers import FIRST, beyond_ascii, words

Stretch = tuple[int, int]

_ADDRESS = re.compile(r"[\w.+'=%-]{1,64}@[\w-]+(?:\.[\w-]+)*")
_FREE = re.compile(r"FREE(?<!\wFREE)\b")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_SMALL, _CAPITAL = 1, 2
_CASES = bytes(_CAPITAL if 65 <= code <= 90 else _SMALL * (97 <= code <= 122) for code in range(256))

_AMOUNT = r"\d(?:[\d,.]{0,20}\d)?"
_PRICES = {sign: re.compile(rf"{re.escape(sign)}(?: ?{_AMOUNT})?") for sign in "$£€¥₹"}
_AMOUNT_BEFORE = re.compile(rf"{_AMOUNT} ?(?:[mb]illion )?\Z", re.IGNORECASE)
CURRENCIES = ("dollars", "euros", "usd", "eur", "gbp")
_CURRENCY = re.compile(rf"(?<![a-z])(?:{'|'.join(CURRENCIES)})\b", re.IGNORECASE)

_HOST_AND_PATH = r"([\w.-]*\w)[^\s<>\"()\[\]]*"
_SCHEMED = re.compile(
    rf"://(?:(?<=http://)|(?<=(https)://))(?:[^\s/@<>]{{0,200}}+@)?{_HOST_AND_PATH}", re.IGNORECASE
)
_BARE = re.compile(rf"www\.(?<![\w/.@-]www\.){_HOST_AND_PATH}")
_NUMERIC_HOST = re.compile(r"[\d.]+|0x[\da-f.x]+")
_NAMED_HOST = re.compile(r"[(\[]?(?:https?://)?((?:[\w-]+\.)+[a-z]{2,})(?:/.*)?\]?")

SPELT_WITH_DIGITS = re.compile(
    r"[a-z]+[0134]{1,2}[a-z]{2,}[013]?|[a-z]{2,}(?:[013]{1,2}[a-z]|33)|(?:[a-z]+[0134]){2}[a-z]+"
)
_INNER_DIGIT = re.compile(r"[0134](?<=[a-zA-Z].)[0134a-zA-Z]")
_INNER_SYMBOLS = [
    re.compile(rf"{symbol}(?<=[a-zA-Z].)[a-zA-Z]{{1,4}}+(?![\w@-]|\.\w)") for symbol in (r"\$", "@")
]
_CHUNK_START, _CHUNK_END = (
    re.compile(r"[\s\"“(]([\w$@]*)\Z"),
    re.compile(r"([\w$@]{0,20})[.,;:!?\"”)]*(?!\S)"),
)
_GREETING = re.compile(r"\s*(?:(?:dear|hello|hi|hey|good \w+)[ ,]+([^\n,:!]{1,40})|(\w+)[,:])", re.IGNORECASE)


class Link(NamedTuple):
    start: int
    stop: int
    host: str


def addresses(field: str) -> list[str]:
    return list(dict.fromkeys(_ADDRESS.findall(field.lower()))) if "@" in field else []


def free(text: str) -> list[Stretch]:
    return [match.span() for match in _FREE.finditer(text)]


def shouted(text: str) -> list[Stretch]:
    return [match.span() for match in _LETTERS.finditer(text) if match[0].isupper()]


def share_of_capitals(text: str) -> float:
    cases, other = text.encode(errors="replace").translate(_CASES), beyond_ascii(text)
    capitals = cases.count(_CAPITAL)
    letters = int(np.count_nonzero(np.frombuffer(cases, np.uint8))) + sum(map(str.isalpha, other))
    return (capitals + sum(map(str.isupper, other))) / max(letters, 1)


def money(text: str, in_words: bool = True) -> list[Stretch]:
    """Find the spans of amounts such as “$5” and “5 €”, and with `in_words` also “5 dollars”."""
    units = [match for sign, price in _PRICES.items() if sign in text for match in price.finditer(text)]
    ends: dict[int, int] = {}
    for unit in [*units, *(_CURRENCY.finditer(text) if in_words else ())]:
        start, stop = unit.span()
        if unit[0][-1].isdigit():
            ends[start] = stop
            continue
        amount = _AMOUNT_BEFORE.search(text, max(start - 30, 0), start)
        if amount and amount.start() - 1 not in ends:  # “$5 dollars” is one amount
            ends[amount.start()] = stop
    return list(ends.items())


def links(text: str) -> list[Link]:
    schemed = [Link(m.start() - (5 if m[1] else 4), m.end(), m[2]) for m in _SCHEMED.finditer(text)]
    return schemed + [Link(*match.span(), match[1]) for match in _BARE.finditer(text)]


def suspicious(text: str, found: list[Link]) -> Iterator[Stretch]:
    """Yield the spans of links that go to a numeric host, or whose visible text names another site."""
    for start, stop, host in found:
        if text.endswith(("<", "]("), 0, start):
            before = text[max(start - 200, 0) : start - 1].removesuffix(" ")
            shown = before.rpartition(" ")[2].rpartition("\n")[2]
            if (named := _NAMED_HOST.fullmatch(shown.lower())) and _site(named[1]) != _site(host.lower()):
                yield max(start - 200, 0) + len(before) - len(shown), stop
                continue
        if host[0].isdigit() and _NUMERIC_HOST.fullmatch(host.lower()):
            yield start, stop


def _site(host: str) -> list[str]:
    return host.split(".")[-2:]


def disguised(text: str, with_digits: bool = True) -> list[Stretch]:
    """Find the spans of obfuscated words such as “ca$h”, and with `with_digits` also “v1agra”."""
    found = set()
    for pattern in [*_INNER_SYMBOLS, _INNER_DIGIT] if with_digits else _INNER_SYMBOLS:
        for hit in pattern.finditer(text):
            at = hit.start()
            tail = _CHUNK_END.match(text, at)
            head = tail and _CHUNK_START.search(text[at - 20 : at] if at >= 20 else f" {text[:at]}")
            if head and tail and _is_disguise(head[1] + tail[1]):
                found.add((at - len(head[1]), tail.end(1)))
    return sorted(found)


def _is_disguise(word: str) -> bool:
    """Whether a word hides letters as digits or symbols, unlike product names such as “Shop4Less”."""
    if "mp3" in word.lower() or not (word[1:].islower() or word.isupper()):
        return False
    return bool(SPELT_WITH_DIGITS.fullmatch(word.lower().replace("$", "0").replace("@", "0")))


def greeting(body: str, recipients: str) -> list[Stretch]:
    """The span of the recipient's name in the body's opening greeting, as a list of one or none."""
    match = _GREETING.match(body) if recipients else None
    # “Dear someone@example.com” is what a program writes when it has no name.
    if not match or "@" in match[0]:
        return []
    names = words(re.sub(r"@[\w.-]+", " ", recipients), FIRST)
    part = 1 if match[1] else 2
    named = any(len(word) > 1 and word in names for word in words(match[part], FIRST))
    return [match.span(part)] if named else []
