"""What goes with the `meaning` features: when to offer them, and the training texts nearest to a text."""

from typing import NamedTuple

import numpy as np

from core.base.formatting import counted
from core.base.frozen import Array, memoised
from core.data.items import Items, Texts
from core.features.text.meaning import Meaning
from core.training.classifier import FittedClassifier, TrainingItems
from core.training.preparation import Setup

NEAREST = 3
FEW_IN_A_CLASS = 100
"""The mean number of training texts in a class up to which meanings are offered."""
_ENGLISH = {
    "and",
    "are",
    "from",
    "have",
    "how",
    "it",
    "my",
    "not",
    "that",
    "the",
    "this",
    "what",
    "with",
    "you",
}
"""Common English words that are rare in other languages. A third of the texts must hold one."""


class NearText(NamedTuple):
    row: int
    """Its index among the dataset's labelled items."""
    label: str
    similarity: float
    """The cosine between the two texts' meaning vectors."""
    text: str


def nearest_texts(classifier: FittedClassifier, item: Items) -> list[NearText]:
    """The training texts closest in meaning to one item. A model without meanings or items has none."""
    meaning, training = classifier.extractor.meaning, classifier.training
    if not (meaning and training and (vector := meaning.vectors(item)[0]).any()):
        return []
    similarities = _training_vectors(training, meaning) @ vector
    order = np.argsort(-similarities, kind="stable")[:NEAREST]
    return [
        NearText(row, classifier.classes[training.labels[row]], similarity, training.items.summary(row))
        for row, similarity in zip(training.rows[order].tolist(), similarities[order].tolist(), strict=True)
    ]


@memoised
def _training_vectors(training: TrainingItems, meaning: Meaning) -> Array:
    return meaning.vectors(training.items.take(training.rows))


def meaning_offer(setup: Setup) -> str:
    """A sentence that offers meanings for a user's English texts with few labels, and otherwise ""."""
    # Meanings made a mail filter worse on another company's mail, so mail gets no offer.
    texts, rows, classes = setup.dataset.items, setup.train.rows, len(setup.dataset.classes)
    if (
        not isinstance(texts, Texts)
        or texts.mail
        or setup.recipe.is_textbook_work
        or setup.extractor.meaning
        or not 1 < classes <= len(rows) <= FEW_IN_A_CLASS * classes
        or not all(texts.messages)
    ):
        return ""
    english = [j for j, word in enumerate(texts.vocabulary) if word in _ENGLISH]
    if np.count_nonzero(texts.counts[:, english].sum(axis=1)[rows]) < len(rows) / 3:
        return ""
    each = counted(round(len(rows) / classes), "training text")
    return f"With about {each} a class, meanings usually do better than words alone."
