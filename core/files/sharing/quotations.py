"""Removes what one text repeats from another, so that a quotation does not make a rare word look common."""

import re
from collections import defaultdict
from itertools import chain, count

import numpy as np

from core.base.frozen import Array, replace
from core.base.hashing import ODD, mixed
from core.base.progress import report
from core.data.items import Message, Texts
from core.data.tokenisers import Tokeniser, places, words
from core.features.text.counting import measure
from core.splitting.copies.texts import REPLY_PREFIXES

_PASSAGE = 5
"""The number of consecutive words that make a passage."""
_ATTRIBUTION = re.compile(
    r"""
      ^[>\ ]*(?:From|To|Cc):(.*)      # a header of a forwarded message
    | ^((?:On\ .*\n)?.*)\bwrote:      # "On Monday, ... wrote:", which may be wrapped
    | ^(.*):\s*\n>                    # the same in any language, above quoted lines
    """,
    re.VERBOSE | re.MULTILINE,
)
"""A line in which a mail program names whom it quotes. The group that matched holds the name."""


def without_quotations(texts: Texts, public: Array | None) -> Texts:
    """The texts without the passages that an earlier one holds, attributions, and the subjects of replies.

    Those in the boolean mask `public` stay whole.
    """
    messages = [
        message if message and (public is None or not public[row]) else Message("")
        for row, message in enumerate(texts.messages)
    ]
    changed, tokeniser = {}, texts.tokeniser
    for row, repeated in enumerate(_repeated_words(messages, tokeniser)):
        message = messages[row]
        if repeated.any() or _is_reply(message) or _ATTRIBUTION.search(message.text):
            report("Looking for quotations", row / len(messages))
            changed[row] = _without(message, repeated, tokeniser)
    if not changed:
        return texts
    return texts.overwritten(np.array(list(changed)), measure(list(changed.values()), tokeniser=tokeniser))


def _repeated_words(messages: list[Message], tokeniser: Tokeniser) -> list[Array]:
    """For each message, a boolean mask of its words that lie in a passage of an earlier message."""
    numbers: defaultdict[str, int] = defaultdict(count(1).__next__)
    numbered = [[numbers[word] for word in words(message.text, tokeniser)] for message in messages]
    lengths = np.array([len(own) for own in numbered], np.intp)
    every, rows = (
        np.fromiter(chain.from_iterable(numbered), np.uint64),
        np.arange(len(lengths)).repeat(lengths),
    )
    starts = np.flatnonzero(rows[_PASSAGE - 1 :] == rows[: 1 - _PASSAGE])
    hashes = np.zeros(len(starts), np.uint64)
    for offset in range(_PASSAGE):
        hashes = mixed(hashes * ODD + every[starts + offset])
    _, first, passage = np.unique(hashes, return_index=True, return_inverse=True)
    quoting, repeated = starts[rows[starts[first[passage]]] < rows[starts]], np.zeros(len(every), bool)
    for offset in range(_PASSAGE):
        repeated[quoting + offset] = True
    return np.split(repeated, lengths.cumsum())[:-1]


def _is_reply(message: Message) -> bool:
    prefix, colon, _ = message.subject.partition(":")
    return bool(colon) and prefix.strip().lower() in REPLY_PREFIXES


def _without(message: Message, repeated: Array, tokeniser: Tokeniser) -> Message:
    """Blank the repeated words and the attributions. What is left of the subject joins the body."""
    characters = list(message.text)
    spans = np.transpose(places(message.text, tokeniser))[repeated].tolist()
    spans += [found.span(found.lastindex or 0) for found in _ATTRIBUTION.finditer(message.text)]
    for start, stop in [*spans, (0, len(message.subject) * _is_reply(message))]:
        characters[start:stop] = " " * (stop - start)
    return replace(message, subject="", body="".join(characters))
