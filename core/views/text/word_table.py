"""One text's words, each with its count, TF, IDF and TF-IDF in the textbook's forms."""

from typing import NamedTuple

import numpy as np

from core.data.items import Texts
from core.features.text.bags import TfIdf
from core.training.preparation import Setup


class Word(NamedTuple):
    word: str
    times: int
    tf: float
    """The term frequency. Like `idf`, it is NaN for a word that training never saw."""
    idf: float

    @property
    def tf_idf(self) -> float:
        return self.tf * self.idf


def word_table(setup: Setup, row: int) -> list[Word]:
    """The words of the text at `row`, each with its count, TF and IDF, the most frequent first."""
    texts, training = setup.dataset.items, setup.measurements.items[0]
    assert isinstance(texts, Texts) and isinstance(training, Texts)
    weigh = TfIdf.fit(training, setup.settings)
    bag = texts.bag(row)
    length = sum(times for word, times in bag.items() if word in weigh.positions)
    return [
        Word(word, times, times / length, float(weigh.idf[weigh.positions[word]]))
        if word in weigh.positions
        else Word(word, times, np.nan, np.nan)
        for word, times in sorted(bag.items(), key=lambda pair: -pair[1])
    ]
