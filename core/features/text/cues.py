"""Hand-written spam features, such as capitals and links, each with its value and its text spans."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import filterfalse, repeat
from typing import NamedTuple, Self

import numpy as np

from core.base import sparse
from core.base.frozen import Array, Matrix, memoised, replace
from core.base.progress import report
from core.base.settings import Settings
from core.data.holders import Holders
from core.data.items import Message, Texts
from core.data.tokenisers import FIRST
from core.features.group import FeatureType, Group, Schema, Span
from core.features.text import signs
from core.features.text.words import WORDED


class Cue(NamedTuple):
    name: str
    type: FeatureType
    places: Callable[[Message], list[Span]]


def _in_text(find: Callable[[str], Iterable[signs.Stretch]]) -> Callable[[Message], list[Span]]:
    return lambda message: [Span(field, *at) for field in WORDED for at in find(getattr(message, field))]


_TEXT_CUES = (
    Cue("count of FREE", FeatureType.COUNT, _in_text(signs.free)),
    Cue("share of capitals", FeatureType.REAL, _in_text(signs.shouted)),
    Cue("money amounts", FeatureType.COUNT, _in_text(signs.money)),
    Cue("number of links", FeatureType.COUNT, _in_text(lambda text: (at[:2] for at in signs.links(text)))),
    Cue(
        "suspicious links",
        FeatureType.COUNT,
        _in_text(lambda text: signs.suspicious(text, signs.links(text))),
    ),
    Cue("disguised spellings", FeatureType.COUNT, _in_text(signs.disguised)),
)
CUES = (
    *_TEXT_CUES,
    Cue(
        "subject in capitals",
        FeatureType.BINARY,
        lambda m: [Span("subject", 0, len(m.subject))] * m.subject.isupper(),
    ),
    Cue("number of recipients", FeatureType.COUNT, lambda m: [Span("recipients", 0, len(m.recipients))]),
    Cue(
        "greeted by name",
        FeatureType.BINARY,
        lambda m: [Span("body", *at) for at in signs.greeting(m.body, m.recipients)],
    ),
    Cue("sender known", FeatureType.BINARY, lambda m: [Span("sender", 0, len(m.sender))]),
)
"""All cues, in the order of the columns of `Texts.cues`. Saved files depend on this order."""


@memoised
def cue_values(items: Texts) -> Array:
    """The messages × cues matrix of cue values, computed on first use because the search is slow."""
    return _looked_for(items) if np.isnan(items.cues).any() else items.cues


def _looked_for(items: Texts) -> Array:
    """Search every message for the cues, using its word counts to skip the two slowest searches."""
    # The counts are always the first tokeniser's, so that a message has the same cues for every model.
    items = items.recounted(FIRST)
    vocabulary, counts, messages = items.vocabulary, items.counts, items.messages
    mixed = [word for word in filterfalse(str.isalpha, vocabulary) if not word.isdigit()]
    marks = dict.fromkeys(filter(signs.SPELT_WITH_DIGITS.fullmatch, mixed), 1)
    for word in (*signs.CURRENCIES, *(word for word in mixed if word.endswith(signs.CURRENCIES))):
        marks[word] = marks.get(word, 0) | 2
    marked = np.fromiter(map(marks.get, vocabulary, repeat(0)), np.int32, len(vocabulary))
    with_digits, priced = ((counts @ (marked & bit)).tolist() for bit in (1, 2))
    values = items.cues.copy()
    for row, message in enumerate(messages):
        if row % 200 == 199:
            report("Looking for cues", row / len(messages))
        if message is None:
            continue
        text = message.text
        links = signs.links(text)
        values[row, :-1] = (
            len(signs.free(text)),
            signs.share_of_capitals(text),
            len(signs.money(text, bool(priced[row]))),
            len(links),
            len(list(signs.suspicious(text, links))),
            len(signs.disguised(text, bool(with_digits[row]))),
            message.subject.isupper(),
            len(signs.addresses(message.recipients)),
            len(signs.greeting(message.body, message.recipients)),
        )
    return values


def vouched(item: Texts) -> bool:
    """Whether the first message's sender was explicitly marked as known."""
    return bool(item.cues[0, -1])


def _digest(sender: str) -> str:
    """Hash a sender's address, so that a shared model does not list its owner's correspondents."""
    return hashlib.sha256(sender.encode()).hexdigest()[:16]


class Cues(Group, tag="cues"):
    name = "cues"
    title = "Spam cues"
    help = "Adds hand-made signs of spam, such as capitals, money amounts, links and an unknown sender."
    kind = "text"
    term = "sender"
    extra = True
    mixed_units = True

    mail: bool
    listed: tuple[str, ...]
    """Hashes of the senders that the user lists as known."""
    sent: dict[str, int]
    """The number of training messages from each sender, by the sender's hash."""

    @classmethod
    def fit(cls, items: Texts, settings: Settings) -> Self:
        listed = signs.addresses(" ".join(settings.get("known-senders", ())))
        return cls(
            items.mail, tuple(map(_digest, listed)), dict(Counter(map(_digest, filter(None, items.senders))))
        )

    @property
    def cues(self) -> tuple[Cue, ...]:
        return CUES if self.mail else _TEXT_CUES

    def schema(self) -> Schema:
        return Schema(
            tuple(cue.name for cue in self.cues), np.array([cue.type for cue in self.cues], np.int8)
        )

    def transform(self, items: Texts) -> Matrix:
        return self._values(items, own=0)

    def transform_training(self, items: Texts) -> Matrix:
        return self._values(items, own=1)

    def _values(self, items: Texts, own: int) -> Matrix:
        """The cue matrix. A sender is known if listed, or seen in more than `own` training messages."""
        values, listed = cue_values(items).astype(float), set(self.listed)
        known = [sender in listed or self.sent.get(sender, 0) > own for sender in map(_digest, items.senders)]
        values[:, -1] = np.maximum(values[:, -1], known)
        return sparse.csr_array(values[:, : len(self.cues)])

    def without_rare(self, items: Texts, holders: Holders, named: Collection[str]) -> tuple[Self, set[str]]:
        rare = set(map(_digest, holders.rare(items.senders))) & self.sent.keys()
        return replace(self, sent={key: count for key, count in self.sent.items() if key not in rare}), rare

    def spans(self, message: Message) -> dict[int, list[Span]]:
        return {j: cue.places(message) for j, cue in enumerate(self.cues)}
