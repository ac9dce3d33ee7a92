import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize

from core.data.items import Message
from core.features.text.bags import TEXT_GROUPS, Counts, Frequency, Letters, Presence, TfIdf
from core.features.text.counting import measure
from core.features.text.words import placed_words, words
from core.readers.samples import sample_emails

BODIES = [sample.message.body for sample in sample_emails()]
TRAIN, UNSEEN = BODIES[::2], BODIES[1::2]
PATTERN = r"[^\W_]+|[$!]"


def texts(*bodies):
    return measure([Message(body) for body in bodies])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Win $5, NOW!!", "win $ 5 now ! !"),
        ("a_b it's x-1", "a b it s x 1"),
        ("caf\u00e9 cafe\u0301 CAFÉ", "café café café"),
        ("hi🎉there ❤️ 1️⃣", "hi there 1"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
        ("שלום, עולם", "שלום עולם"),
        ("a\u00a0b\u2028c\x00d\ud800e", "a b c d e"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(), st.text("İßΣé\u0301🎉$! aא\n"))
def test_each_span_holds_its_word_as_typed(subject, body):
    message = Message(body, subject)
    placed = placed_words(message)
    for word, (field, start, stop) in placed:
        assert unicodedata.normalize("NFC", getattr(message, field)[start:stop].lower()) == word
    assert sum(measure([message]).bag(0).values()) == len(placed)


@pytest.mark.parametrize("joint", [" ", "\n", ",", "\t🎉"])
def test_spans_stay_right_as_a_long_text_is_typed_into(joint):
    typed = [f"w{i}é" for i in range(1500)]
    for place in (1500, 700, 0):
        typed.insert(place, "more")
        body = joint.join(typed)
        placed = placed_words(Message(body))
        assert [word for word, _ in placed] == [body[span.start : span.stop] for _, span in placed] == typed


@pytest.mark.parametrize("fewest", [1, 2])
@pytest.mark.parametrize("group", [Counts, Presence, Frequency])
def test_bags_match_scikit_learn(group, fewest):
    oracle = CountVectorizer(token_pattern=PATTERN, binary=group is Presence, min_df=fewest).fit(TRAIN)
    expected = oracle.transform(UNSEEN).toarray()
    fitted = group.fit(texts(*TRAIN), {"min-documents": fewest})
    assert list(fitted.schema().names) == list(oracle.get_feature_names_out())
    ours = fitted.transform(texts(*UNSEEN)).toarray()
    np.testing.assert_allclose(ours, normalize(expected, "l1") if group is Frequency else expected)


@pytest.mark.parametrize("damp", [False, True])
def test_tf_idf_is_scikit_learns_without_the_added_one(damp):
    counter = CountVectorizer(token_pattern=PATTERN)
    oracle = TfidfTransformer(smooth_idf=False, sublinear_tf=damp).fit(counter.fit_transform(TRAIN))
    oracle.idf_ = oracle.idf_ - 1
    ours = TfIdf.fit(texts(*TRAIN), {"damp": damp, "unit-length": True}).transform(texts(*UNSEEN))
    np.testing.assert_allclose(ours.toarray(), oracle.transform(counter.transform(UNSEEN)).toarray())


def test_guardians_of_the_galaxy():
    films = texts(*(f"Guardians of the Galaxy{sequel}" for sequel in ("", " Vol. 2", " Vol. 3")))
    group = TfIdf.fit(films, {"damp": False, "unit-length": False})
    assert Frequency.fit(films, {}).transform(films).max(axis=1).toarray() == pytest.approx(
        [1 / 4, 1 / 6, 1 / 6]
    )
    assert group.vocabulary == ("2", "3", "galaxy", "guardians", "of", "the", "vol")
    assert group.idf == pytest.approx([1.0986, 1.0986, 0, 0, 0, 0, 0.4055], abs=5e-5)
    first, second, _ = group.transform(films).toarray()
    assert not first.any()
    assert second == pytest.approx([0.1831, 0, 0, 0, 0, 0, 0.0676], abs=5e-5)


def test_letter_triples_match_scikit_learn():
    lines = ["der die das ist", "el la los y es", "the a that is"]
    oracle = CountVectorizer(analyzer="char_wb", ngram_range=(3, 3)).fit(lines)
    group = Letters.fit(texts(*lines), {})
    ours = dict(zip(group.vocabulary, group.transform(texts("das ist a theist")).toarray()[0], strict=True))
    names = [name.replace(" ", "_") for name in oracle.get_feature_names_out()]
    assert ours == dict(zip(names, oracle.transform(["das ist a theist"]).toarray()[0], strict=True))


@pytest.mark.parametrize("group", [Counts, Letters, TfIdf])
def test_words_outside_the_training_rows_are_unseen(group):
    fitted = group.fit(texts("red fox", "zzz").take(np.array([0])), {})
    assert not fitted.transform(texts("zzz")).nnz
    assert fitted.unseen(Message("🦊 fox zzz")) == [("body", 6, 9)]


def test_words_of_hand_set_parameters_are_kept():
    assert Counts.fit(texts("now"), {"words": ["cash", "sender known"]}).vocabulary == ("cash", "now")


@pytest.mark.parametrize("group", TEXT_GROUPS)
@pytest.mark.parametrize("training", [(), ("",), ("same", "same")])
def test_next_to_nothing_gives_finite_features(group, training):
    fitted = group.fit(texts(*training), {})
    x = fitted.transform(texts("", "same other")).toarray()
    assert x.shape == (2, len(fitted.schema()))
    assert np.isfinite(x).all()
