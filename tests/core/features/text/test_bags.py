from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize

from core.data.items import Message
from core.data.tokenisers import FIRST, LATEST, tokens
from core.features.extractor import Extractor
from core.features.text.bags import TEXT_GROUPS, Counts, Frequency, Letters, Pairs, Presence, TfIdf
from core.features.text.counting import measure
from core.features.text.words import placed_tokens, placed_words
from core.readers.one_message import sample_emails

BODIES = [sample.message.body for sample in sample_emails()]
TRAIN, UNSEEN = BODIES[::2], BODIES[1::2]
PATTERN = r"[^\W_]+|[$!]"


def texts(*bodies):
    return measure([Message(body) for body in bodies])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(), st.text("İßΣé\u0301🎉$! aא\n好ｶﾞ\u00ad"), st.sampled_from([FIRST, LATEST]))
def test_each_counted_token_has_a_span_that_holds_it(subject, body, tokeniser):
    message = Message(body, subject)
    placed = placed_tokens(message, tokeniser)
    for word, (field, start, stop) in placed:
        assert tokens(getattr(message, field)[start:stop], tokeniser)[-1] == word
    assert measure([message], tokeniser=tokeniser).bag(0) == Counter(word for word, _ in placed)


@pytest.mark.parametrize("joint", [" ", "\n", ",", "\t𝄞"])
def test_spans_stay_right_as_a_long_text_is_typed_into(joint):
    typed = [f"w{i}é" for i in range(1500)]
    for place in (1500, 700, 0):
        typed.insert(place, "more")
        body = joint.join(typed)
        placed = placed_words(Message(body), LATEST)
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


@pytest.mark.parametrize("group", [Counts, Letters, TfIdf, Pairs])
def test_words_outside_the_training_rows_are_unseen(group):
    fitted = group.fit(texts("red fox", "zzz").take(np.array([0])), {})
    assert not fitted.transform(texts("zzz")).nnz
    assert Extractor((fitted,)).unseen(Message("🦊 fox zzz")) == (("body", 0, 1), ("body", 6, 9))


@pytest.mark.parametrize("fewest", [1, 2])
def test_pairs_match_scikit_learn(fewest):
    oracle = CountVectorizer(token_pattern=PATTERN, ngram_range=(2, 2), min_df=fewest).fit(TRAIN)
    fitted = Pairs.fit(texts(*TRAIN), {"min-documents": fewest})
    assert list(fitted.vocabulary) == list(oracle.get_feature_names_out())
    np.testing.assert_array_equal(
        fitted.transform(texts(*UNSEEN)).toarray(), oracle.transform(UNSEEN).toarray()
    )


def test_a_pair_lies_over_both_words_and_within_one_field():
    fitted, message = Pairs.fit(texts("so not good"), {}), Message("Not, good not good", "so")
    assert fitted.vocabulary == ("not good", "so not")
    assert fitted.spans(message) == {0: [("body", 0, 9), ("body", 10, 18)]}
    assert fitted.transform(measure([message])).toarray().tolist() == [[2, 0]]


@pytest.mark.parametrize("group", [Counts, Letters, Pairs])
def test_every_count_has_a_place_in_any_script(group):
    message = Message("很好吃好吃 ﬁne 👍🏽👍🏽 ดีมาก Straße", "好吃！")
    fitted = group.fit(measure([message]), {})
    counts = fitted.transform(measure([message])).toarray()[0]
    assert {j: len(spans) for j, spans in fitted.spans(message).items()} == dict(enumerate(counts))


def test_words_of_hand_set_parameters_are_kept():
    assert Counts.fit(texts("now"), {"words": ["cash", "sender known"]}).vocabulary == ("cash", "now")


@pytest.mark.parametrize("group", TEXT_GROUPS)
@pytest.mark.parametrize("training", [(), ("",), ("same", "same")])
def test_next_to_nothing_gives_finite_features(group, training):
    fitted = group.fit(texts(*training), {})
    x = fitted.transform(texts("", "same other")).toarray()
    assert x.shape == (2, len(fitted.schema()))
    assert np.isfinite(x).all()
