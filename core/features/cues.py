"""Hand-made signs of spam, each with its value and its place in the message."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from core.data.items import Message, Texts
from core.features.group import FeatureType, Group, Schema, Span
from core.features.words import WORDED, placed_words, wording, words
from core.frozen import Array, Matrix
from core.progress import report
from core.settings import Settings

Stretches = list[tuple[int, int]]

_ADDRESS = re.compile(r"[\w.+'=%-]{1,64}@[\w-]+(?:\.[\w-]+)*")
_FREE = re.compile(r"FREE(?<!\wFREE)\b")
_CAPITALS = re.compile(r"[^\W\d_]+")
_AMOUNT = r"\d(?:[\d,.]{0,20}\d)?"
_SIGNS = "$£€¥₹"
_UNITS = ("dollars", "euros", "pounds", "usd", "eur", "gbp")
_SIGN_FIRST = re.compile(rf"[{_SIGNS}] ?{_AMOUNT}")
_MONEY = re.compile(rf"{_SIGN_FIRST.pattern}|{_AMOUNT} ?(?:[{_SIGNS}](?! ?\d)|(?i:{'|'.join(_UNITS)})\b)")
_LINK = re.compile(r"(?:https?://|www\.)(?:[^\s/@<>]{0,200}@)?([\w.-]*\w)[^\s<>\"()\[\]]*", re.IGNORECASE)
_NUMERIC_HOST = re.compile(r"[\d.]+|0x[\da-f.x]+")
_LINK_TEXT = re.compile(
    r"(?<![\w@.-])(?:https?://)?((?:[\w-]+\.)+[a-z]{2,})(?:/\S*)?(?:\s?<|\]\()\Z", re.IGNORECASE
)
_DISGUISED = re.compile(r"[a-z]+[0134]{1,2}[a-z]{2,}|[a-z]{2,}[0134]{1,2}[a-z]|(?:[a-z]+[013]){2}[a-z]*")
_GREETING = re.compile(r"\s*(?:(?:dear|hello|hi|hey|good \w+)[ ,]+([^\n,:!]{1,40})|(\w+)[,:])", re.IGNORECASE)
_NOT_UPPER = bytes(code for code in range(256) if not 65 <= code <= 90)
_NOT_LETTER = bytes(code for code in _NOT_UPPER if not 97 <= code <= 122)


def addresses(field: str) -> list[str]:
    """The distinct addresses in a From or To field, lower-cased."""
    return list(dict.fromkeys(_ADDRESS.findall(field.lower()))) if "@" in field else []


def _free(text: str) -> Stretches:
    return [match.span() for match in _FREE.finditer(text)]


def _money(text: str) -> Stretches:
    return [match.span() for match in _MONEY.finditer(text)]


def _links(text: str) -> Stretches:
    return [match.span() for match in _LINK.finditer(text)]


def _suspicious_links(text: str) -> Stretches:
    """A link's text stands before it, as in `bank.example <https://elsewhere.example>`."""
    found = []
    for link in _LINK.finditer(text):
        start, host = link.start(), link[1].lower()
        worded = text[start - 1 : start] in ("<", "(") and _LINK_TEXT.search(text, max(start - 200, 0), start)
        if worded and _site(worded[1].lower()) != _site(host):
            found.append((worded.start(), link.end()))
        elif _NUMERIC_HOST.fullmatch(host):
            found.append(link.span())
    return found


def _site(host: str) -> list[str]:
    return host.split(".")[-2:]


def _shouted(text: str) -> Stretches:
    return [match.span() for match in _CAPITALS.finditer(text) if len(match[0]) > 1 and match[0].isupper()]


def _share_of_capitals(text: str) -> float:
    if text.isascii():
        letters = text.encode().translate(None, _NOT_LETTER)
        return len(letters.translate(None, _NOT_UPPER)) / max(len(letters), 1)
    return sum(map(str.isupper, text)) / max(sum(map(str.isalpha, text)), 1)


def _greeting(message: Message) -> list[Span]:
    match = _GREETING.match(message.body) if message.recipients else None
    if not match:
        return []
    names = words(re.sub(r"@[\w.-]+", " ", message.recipients))
    greeted = match[1] or match[2]
    # “Dear someone@example.com” is what a program writes when it has no name.
    named = "@" not in greeted and any(len(word) > 1 and word in names for word in words(greeted))
    return [Span("body", *match.span(match.lastindex or 0))] if named else []


def _disguised(message: Message) -> list[Span]:
    return [span for word, span in placed_words(message) if _DISGUISED.fullmatch(word)]


def _in_wording(find: Callable[[str], Stretches]) -> Callable[[Message], list[Span]]:
    return lambda message: [Span(field, *at) for field in WORDED for at in find(getattr(message, field))]


def _whole(field: str) -> Callable[[Message], list[Span]]:
    return lambda message: [Span(field, 0, len(text))] if (text := getattr(message, field)) else []  # type: ignore[arg-type]


class Cue(NamedTuple):
    name: str
    type: FeatureType
    places: Callable[[Message], list[Span]]
    mail_only: bool = False


CUES = (
    Cue("count of FREE", FeatureType.COUNT, _in_wording(_free)),
    Cue("share of capitals", FeatureType.REAL, _in_wording(_shouted)),
    Cue("money amounts", FeatureType.COUNT, _in_wording(_money)),
    Cue("number of links", FeatureType.COUNT, _in_wording(_links)),
    Cue("suspicious links", FeatureType.COUNT, _in_wording(_suspicious_links)),
    Cue("disguised spellings", FeatureType.COUNT, _disguised),
    Cue("subject in capitals", FeatureType.BINARY, _whole("subject"), mail_only=True),
    Cue("number of recipients", FeatureType.COUNT, _whole("recipients"), mail_only=True),
    Cue("greeted by name", FeatureType.BINARY, _greeting, mail_only=True),
    Cue("sender known", FeatureType.BINARY, _whole("sender"), mail_only=True),
)
"""In the order of the columns of `Texts.cues`, which saved files hold."""
_TEXT_CUES = sum(not cue.mail_only for cue in CUES)


def cue_values(
    messages: Sequence[Message], vocabulary: tuple[str, ...], counts: Matrix, sender_known: bool
) -> Array:
    """Messages × cues. The word counts say which messages are worth searching."""

    def occurrences(wanted: Iterable[object]) -> list[int]:
        return list((counts @ np.fromiter(map(bool, wanted), np.int32, len(vocabulary))).tolist())

    disguised = occurrences(not word.isalpha() and _DISGUISED.fullmatch(word) for word in vocabulary)
    priced = occurrences(word.endswith(_UNITS) for word in vocabulary)

    def rows() -> Iterator[tuple[float, ...]]:
        for row, message in enumerate(messages):
            if row % 200 == 199:
                report("Looking for cues", row / len(messages))
            text = wording(message)
            links = len(_links(text))
            yield (
                len(_free(text)),
                _share_of_capitals(text),
                len(_money(text)) if priced[row] or any(sign in text for sign in _SIGNS) else 0,
                links,
                len(_suspicious_links(text)) if links else 0,
                disguised[row],
                message.subject.isupper(),
                len(addresses(message.recipients)),
                len(_greeting(message)),
                sender_known,
            )

    return np.array(list(rows()), np.float32).reshape(len(messages), len(CUES))


def _digest(sender: str) -> str:
    """Stands for an address, so that a shared model does not list its owner's correspondents."""
    return hashlib.sha256(sender.encode()).hexdigest()[:16]


class Cues(Group, tag="cues"):
    name = "cues"
    title = "Spam cues"
    help = "Adds hand-made signs of spam, such as capitals, money amounts, links and an unknown sender."
    kind = "text"
    extra = True
    mixed_units = True

    mail: bool
    listed: tuple[str, ...]
    """The senders that the user lists as known."""
    sent: dict[str, int]
    """How many training messages each sender sent."""

    @classmethod
    def fit(cls, items: Texts, settings: Settings) -> Self:
        listed = addresses(" ".join(settings.get("known-senders", ())))
        return cls(
            items.mail, tuple(map(_digest, listed)), dict(Counter(map(_digest, filter(None, items.senders))))
        )

    @property
    def cues(self) -> tuple[Cue, ...]:
        return CUES if self.mail else CUES[:_TEXT_CUES]

    def schema(self) -> Schema:
        return Schema(
            tuple(cue.name for cue in self.cues), np.array([cue.type for cue in self.cues], np.int8)
        )

    def transform(self, items: Texts) -> Matrix:
        return self._values(items, own=0)

    def transform_training(self, items: Texts) -> Matrix:
        return self._values(items, own=1)

    def _values(self, items: Texts, own: int) -> Matrix:
        """A sender is known by its other messages, so a training message does not count its own."""
        values, listed = items.cues.astype(float), set(self.listed)
        known = [sender in listed or self.sent.get(sender, 0) > own for sender in map(_digest, items.senders)]
        values[:, -1] = np.maximum(values[:, -1], known)
        return sparse.csr_array(values[:, : len(self.cues)])

    def spans(self, message: Message) -> dict[int, list[Span]]:
        return {j: cue.places(message) for j, cue in enumerate(self.cues)}
