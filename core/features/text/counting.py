"""Tokenises and counts messages once, so that no word feature needs to read them again."""

from collections.abc import Sequence

import numpy as np

from core.data.items import Message, Texts
from core.data.items.texts import tally
from core.data.tokenisers import LATEST, Tokeniser, tokens
from core.features.text.cues import CUES
from core.features.text.signs import addresses


def measure(
    messages: Sequence[Message], mail: bool = False, sender_known: bool = False, tokeniser: Tokeniser = LATEST
) -> Texts:
    """Build `Texts` from messages by counting their words. `sender_known` marks every sender as known."""
    vocabulary, counts = tally((tokens(message.text, tokeniser) for message in messages), len(messages))
    cues = np.full((len(messages), len(CUES)), np.nan, np.float32)
    cues[:, -1] = sender_known
    senders = tuple(message.sender and next(iter(addresses(message.sender)), "") for message in messages)
    return Texts(vocabulary, counts, cues, senders, tuple(messages), mail, tokeniser)
