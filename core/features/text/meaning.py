"""The `meaning` features: a pretrained encoder's vector of a whole text, and each word's share of it."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from core.base import limits
from core.base.errors import InputError
from core.base.frozen import Array, Matrix, replace
from core.base.settings import Setting, Settings
from core.data.items import Message, Texts
from core.data.tokenisers import Tokeniser, places, words
from core.encoders import store
from core.encoders.catalogue import ENCODERS
from core.encoders.sentence import MOST_TOKENS, SentenceEncoder
from core.features.encoded import Encoded

MEANING_WEIGHT = Setting(
    "meaning-weight", "Weight of meaning", 3.0,
    "Scales a text’s meaning vector against its word features. Both start at a length of 1.",
    0.01, 100, stops=(0.3, 1, 1.5, 2, 3, 5, 10),
)  # fmt: skip
_TOKENISER: Tokeniser = 3
"""What cuts a text into words for the encoder. Saved vectors depend on it, so it may not change."""
_MOST_CHARACTERS = 100 * MOST_TOKENS


class WordShares(NamedTuple):
    words: list[str]
    """The words that the encoder read, in order and with repeats."""
    shares: Array
    """Each word's part of the text's features, of shape (words, width)."""
    is_cut: bool
    """Whether the text goes on beyond what the encoder read."""


class Meaning(Encoded, tag="meaning"):
    """The features are weight × (a text's vector − the training mean), or 0 for an empty text.

    All vectors share a large common part. Left in, it would tint every word towards one class, and the bias
    would take that back.
    """

    name = "meaning"
    title = "Meaning"
    help = "A pretrained encoder’s vector of an English text, which links “money back” with “refund”."
    kind = "text"
    settings = (MEANING_WEIGHT,)
    extra = True

    weight: float = 1.0
    mean: Array | None = None

    @classmethod
    def fit(cls, items: Texts, settings: Settings) -> Self:
        if not all(items.messages):
            raise InputError(
                "Meanings need whole texts, but this data keeps only their word counts. "
                "Leave out the “meaning” features, or use data that has its texts."
            )
        subject = "For the “meaning” features, the training part"
        limits.ENCODED_TEXTS.check(len(items), subject)
        limits.ENCODED_WORDS.check(int(np.minimum(items.counts.sum(axis=1), MOST_TOKENS).sum()), subject)
        weight = float(settings.get(MEANING_WEIGHT.name, MEANING_WEIGHT.default))
        group = super().fit(items, settings)
        mean = group.vectors(items).sum(axis=0, dtype=float) / max(len(items), 1)
        return replace(group, weight=weight, mean=mean)

    def encode(self, items: Texts, row: int) -> Array:
        return self._encoder().read(_pieces(items.readable(row).text))[0]

    def transform(self, items: Texts) -> Matrix:
        vectors = self.vectors(items)
        return self.weight * (vectors - self.mean) * vectors.any(axis=1, keepdims=True)

    def word_shares(self, message: Message) -> WordShares:
        """Divide a text's features among its words."""
        pieces = list(_pieces(message.text))
        vector, by_token, owners = self._encoder().read(pieces)
        is_in_word = owners % 2 == 1
        by_token = by_token[is_in_word]
        # The words' tokens share the mean evenly, and what belongs to the punctuation and the text's ends.
        by_token += (vector - self.mean - by_token.sum(axis=0)) / max(len(by_token), 1)
        read, firsts = np.unique(owners[is_in_word], return_index=True)
        shares = self.weight * np.add.reduceat(by_token, firsts)
        is_cut = len(message.text) > _MOST_CHARACTERS or (
            len(owners) == MOST_TOKENS and any(map(str.strip, pieces[owners[-1] + 1 :]))
        )
        return WordShares([pieces[place] for place in read.tolist()], shares, is_cut)

    def _encoder(self) -> SentenceEncoder:
        return store.loaded(ENCODERS[self.name], SentenceEncoder)


def _pieces(text: str) -> Iterator[str]:
    """Cut a text into what precedes its first word, that word, what precedes the next, and so on."""
    text, done = text[:_MOST_CHARACTERS], 0
    for word, start, stop in zip(words(text, _TOKENISER), *places(text, _TOKENISER), strict=True):
        yield from (text[done:start], word)
        done = stop
    yield text[done:]
