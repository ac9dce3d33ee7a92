from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from core.data.items import Message
from core.data.tokenisers import LATEST, words
from core.features.text import ngrams
from core.features.text.counting import measure
from core.features.text.ngrams import Phrases, Spelling
from core.readers.one_message import sample_emails

BODIES = [sample.message.body for sample in sample_emails() if sample.message.body.isascii()]
TRAIN, UNSEEN = BODIES[:12], BODIES[12:]


def texts(*bodies):
    return measure([Message(body) for body in bodies])


def words_and_pairs(text):
    own = words(text, LATEST)
    return own + [" ".join(two) for two in pairwise(own)]


def runs(text):
    found = CountVectorizer(analyzer="char_wb", ngram_range=(2, 5)).build_analyzer()
    return [run.replace(" ", "_") for run in found(" ".join(words(text, LATEST)))]


@pytest.mark.parametrize(("group", "terms"), [(Phrases, words_and_pairs), (Spelling, runs)])
def test_the_features_are_tf_idf_of_scikit_learns_counts(group, terms):
    holders = Counter(term for text in TRAIN for term in set(terms(text)))
    kept = sorted(t for t, n in holders.items() if n > 1 or (group is Phrases and " " not in t))
    counts = CountVectorizer(analyzer=terms, vocabulary=kept).transform(UNSEEN).toarray()
    damped = np.where(counts > 0, 1 + np.log(np.maximum(counts, 1)), 0)
    expected = normalize(damped * np.log(len(TRAIN) / np.array([holders[term] for term in kept])))
    fitted = group.fit(texts(*TRAIN), {})
    assert list(fitted.vocabulary) == kept
    assert fitted.transform(texts(*UNSEEN)).toarray() == pytest.approx(expected)
    assert fitted.transform(texts(UNSEEN[0])).toarray() == pytest.approx(expected[:1])


def test_a_run_is_named_so_that_it_is_not_taken_for_a_word():
    names = Spelling.fit(texts("the", "the"), {}).schema().names
    assert {"_th…", "…the…", "…he_", "_the_"} < set(names)


def test_the_commonest_runs_go_first_from_a_very_large_corpus(monkeypatch):
    monkeypatch.setattr(ngrams, "MOST_RUN_ENTRIES", 2000)
    fitted = Spelling.fit(texts(*TRAIN), {})
    assert 1000 < fitted.counts(texts(*TRAIN)).nnz <= 2000 and "e_" not in fitted.vocabulary


@pytest.mark.parametrize("group", [Phrases, Spelling])
@pytest.mark.parametrize("training", [(), ("",), ("same", "same")])
def test_next_to_nothing_gives_finite_features(group, training):
    fitted = group.fit(texts(*training), {})
    x = fitted.transform(texts("", "same other")).toarray()
    assert x.shape == (2, len(fitted.schema())) and np.isfinite(x).all()
