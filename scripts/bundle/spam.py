"""The SpamAssassin corpus as counts: the text is its senders’ own, and holds personal details."""

from pathlib import Path

import numpy as np

from core.base.errors import InputError
from core.data.bundled import TITLES
from core.data.dataset import Dataset
from core.data.items import Message, Texts
from core.data.tokenisers import FIRST, words
from core.features.text.counting import measure
from core.features.text.cues import cue_values
from core.readers.formats.eml import parse_message

FEWEST_MESSAGES = 3
CREDIT = (
    "The Apache SpamAssassin public corpus of mail from 2002, labelled by its maintainers. The senders "
    "keep the copyright, so each message is only its word counts, its cue values and a number for its "
    "sender. Repeated and empty bodies were dropped, and so was every word found in fewer than three "
    "messages."
)


def build(sources: Path) -> dict[str, Dataset]:
    messages, labels = zip(*read_corpus(sources / "spamassassin"), strict=True)
    texts = _anonymous(measure(messages, mail=True, tokeniser=FIRST))
    return {"spam": Dataset.of(TITLES["spam"], texts, labels, credit=CREDIT)}


def read_corpus(folder: Path) -> list[tuple[Message, str]]:
    """The first message with each body, and its class."""
    distinct: dict[str, tuple[Message, str]] = {}
    for path in sorted(folder.glob("*/*.txt")):
        try:
            message = parse_message(path.read_bytes())
        except InputError:
            continue
        if body := " ".join(words(message.body, FIRST)):
            distinct.setdefault(body, (message, "spam" if path.parent.name.startswith("spam") else "safe"))
    return list(distinct.values())


def _anonymous(texts: Texts) -> Texts:
    """Words are renumbered from the commonest, which forgets their order and packs better."""
    holders = np.bincount(texts.counts.indices).tolist()
    common = (j for j, count in enumerate(holders) if count >= FEWEST_MESSAGES)
    kept = sorted(common, key=lambda j: (-holders[j], texts.vocabulary[j]))
    numbers = {"": ""}
    senders = tuple(numbers.setdefault(sender, str(len(numbers))) for sender in texts.senders)
    vocabulary = tuple(texts.vocabulary[j] for j in kept)
    return Texts(
        vocabulary, texts.counts[:, kept], cue_values(texts), senders, (None,) * len(texts), mail=True
    )
