"""`published_vectors.json` is from sentence-transformers/all-MiniLM-L6-v2, unquantised, run with PyTorch."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from core.base import limits
from core.base.errors import InputError
from core.base.frozen import dense, replace
from core.data.items import Column, Message, Table
from core.encoders import store
from core.encoders.catalogue import ENCODERS
from core.encoders.sentence import MOST_TOKENS, SentenceEncoder
from core.features.text.counting import measure
from core.features.text.meaning import Meaning
from core.files.storage import open_saved, save
from core.models import MODELS
from core.selection.comparison import Row, compare
from core.training.by_word import IN_CONTEXT, WHOLE_MEANING
from core.training.experiment import set_up, train
from core.training.frame import frame_at
from core.training.recipe import Recipe, reads_meaning
from core.training.timeline import Timeline
from core.views.step import step_view
from core.views.summary.drivers import drivers
from core.views.text.details import Usage, word_details
from core.views.text.evidence import WordEvidence
from core.views.text.flip import flip
from core.views.text.meanings import meaning_offer, nearest_texts
from tests.datasets import messages, queries, texts

pytestmark = pytest.mark.usefixtures("module_encoders")
RECIPE = Recipe(features=("meaning",), split=(100, 0, 0))
QUERIES = queries()


@pytest.fixture(scope="module")
def trained(module_encoders):
    return train(QUERIES, RECIPE)


def vectors(*bodies):
    items = messages(*bodies)
    return Meaning.fit(items, {}).vectors(items)


def adds_up(explanation):
    terms = explanation.terms
    return np.allclose(terms.base + terms.scores.sum(axis=0), explanation.scores, rtol=0, atol=1e-9)


def test_the_vectors_are_the_publishers_to_within_quantisation():
    published = json.loads((Path(__file__).parent / "published_vectors.json").read_text("utf-8"))
    cosines = vectors(*published) @ np.array([*published.values()]).T
    assert cosines.diagonal().min() > 0.97
    assert cosines[~np.eye(len(cosines), dtype=bool)].max() < 0.5


def test_a_vector_depends_on_its_own_words_in_their_order():
    alone, others = vectors("dog bites man"), vectors("man bites dog", "a longer text " * 9, "dog bites man")
    assert np.array_equal(alone[0], others[2]) and not np.allclose(alone[0], others[0], atol=1e-3)


def test_it_classifies_texts_that_share_no_word_with_their_class(trained):
    new = messages("shipment overdue", "repay cash", "credentials rejected")
    assert [trained.dataset.classes[y] for y in trained.classifier.predict(new).labels] == [
        "delivery", "refund", "login",
    ]  # fmt: skip


def test_a_words_term_is_its_tokens_share_of_the_score(trained):
    classifier, encoder = trained.classifier, store.loaded(ENCODERS["meaning"], SentenceEncoder)
    vector, tokens, _ = encoder.read(["24", "7", "24"])  # training has no letter run of these
    mean = classifier.extractor.meaning.vectors(QUERIES.items).mean(axis=0)
    tokens = 3 * (tokens + (vector - tokens.sum(axis=0) - mean) / 3)
    expected = np.array([tokens[0] + tokens[2], tokens[1]]) @ classifier.model.weights[:, -385:-1].T
    explanation = classifier.explain(messages("24 7 24"))
    assert explanation.terms.names == ("24", "7") and IN_CONTEXT in explanation.notes
    assert explanation.terms.scores == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    "message",
    [
        Message("Where's my parcel?! 😱😱"),
        Message("call me", subject="Lost password"),
        Message("我的包裹在哪里, Straße \ud83d"),
        Message("[SEP] [MASK]"),
        Message("?? ..."),
        Message(""),
    ],
)
def test_the_terms_of_any_text_add_up_and_name_no_dimension(trained, message):
    evidence = WordEvidence.of(trained.classifier, measure([message]))
    assert adds_up(evidence.explanation)
    assert evidence.start + evidence.adds.sum() == pytest.approx(evidence.breakdown.total)
    assert set(evidence.explanation.terms.names) == (set(evidence.words) or {WHOLE_MEANING})


def test_a_long_text_is_read_past_its_first_window_and_says_where_reading_stopped(trained):
    start = "word " * 300
    assert not np.allclose(*vectors(start + "refund " * 20, start + "password " * 20), atol=1e-2)
    whole, cut = (trained.classifier.explain(messages("word " * MOST_TOKENS + end)) for end in ("", "refund"))
    assert whole.notes == (IN_CONTEXT,)
    assert f"first {MOST_TOKENS:,} words" in cut.notes[0] and adds_up(cut) and "refund" in cut.terms.names


@pytest.mark.parametrize("model", MODELS)
def test_every_model_adds_up_or_says_why_it_cannot_read_meanings(model):
    recipe = replace(RECIPE, model=model, settings={"passes": 3} if model == "network" else {})
    if not reads_meaning(model):
        with pytest.raises(InputError, match=r"Leave out “meaning”, or choose one of: .*logistic"):
            train(QUERIES, recipe)
        return
    explanation = train(QUERIES, recipe).classifier.explain(messages("my money, now"))
    assert adds_up(explanation) and not any(name.startswith("meaning ") for name in explanation.terms.names)


@pytest.mark.parametrize(
    ("named", "used"),
    [
        ("meaning", "phrases spelling meaning"),
        ("meaning counts letters pairs", "counts letters pairs meaning"),
        ("meaning columns cues", "phrases spelling columns cues meaning"),
    ],
)
def test_it_stands_beside_the_named_word_features_or_else_the_default_ones(named, used):
    items = QUERIES.items.with_table(Table((Column("age", np.arange(18.0)),)))
    found = train(replace(QUERIES, items=items), replace(RECIPE, features=tuple(named.split())))
    explanation = found.classifier.explain(items, 0)
    assert " ".join(found.recipe.features) == used and adds_up(explanation)
    assert explanation.terms.names.count("parcel") == 1
    assert ("age" in explanation.terms.names) == ("columns" in named)


def test_counts_without_texts_and_too_many_texts_are_refused(monkeypatch):
    with pytest.raises(InputError, match="keeps only their word counts"):
        train(replace(QUERIES, items=replace(QUERIES.items, messages=(None,) * 18)), RECIPE)
    monkeypatch.setattr(limits, "ENCODED_WORDS", limits.Limit(50, "words"))
    with pytest.raises(limits.TooLarge, match="more than 50 words"):
        train(QUERIES, RECIPE)


def test_compare_gives_meanings_to_the_models_that_read_them():
    rows = compare(set_up(QUERIES, replace(RECIPE, split=(70, 30, 0))))
    used = {row.recipe.model: "meaning" in row.recipe.features for row in rows if isinstance(row, Row)}
    assert used["logistic"] and used["knn"] and not used["tree"] and not used["naive-bayes"]


def test_the_flip_and_a_words_details_are_true(trained):
    evidence = WordEvidence.of(trained.classifier, messages("reimburse my shipment"))
    found = flip(evidence)
    rest = messages(" ".join(word for word in evidence.words if word not in found.words))
    assert trained.classifier.explain(rest).verdict == found.verdict != evidence.explanation.verdict
    details = word_details(evidence, 2, Usage.of(trained.setup()))
    assert "Its meaning in this context" in details and "meaning 1" not in details


@pytest.mark.parametrize("model", ["logistic", "perceptron"])
def test_a_step_picks_words_as_its_examples(model):
    timeline = Timeline.begin(set_up(QUERIES, replace(RECIPE, model=model, settings={"meaning-weight": 50})))
    frame = frame_at(timeline.advanced(1), 1)
    names = [name for rule in step_view(frame, frame.last_step).rules for name, _ in rule.rows]
    assert names and not any("meaning " in name for name in names)


def test_the_summary_names_no_word_that_every_class_uses(trained):
    plots = list(drivers(trained.classifier, QUERIES, np.zeros(0, int), 10_000))
    leading = {word for plot in plots for word in re.findall("“(.*?)”", plot.sentence)}
    assert len(plots) == 3 and leading.isdisjoint({"i", "my", "the"}) and {"refund", "password"} & leading


def test_the_nearest_texts_are_the_training_texts_of_greatest_cosine():
    found, item = train(QUERIES, replace(RECIPE, split=(50, 50, 0))), messages("cash back please")
    rows = found.split.rows(0)
    cosines = (
        dense(vectors(*(QUERIES.items.messages[row].body for row in rows))) @ vectors("cash back please")[0]
    )
    nearest = nearest_texts(found.classifier, item)
    assert [near.row for near in nearest] == rows[np.argsort(-cosines)[:3]].tolist()
    assert (nearest[0].label, nearest[0].similarity) == ("refund", pytest.approx(cosines.max()))
    assert nearest_texts(found.classifier, messages("")) == []


def test_without_the_encoder_a_saved_text_is_still_explained(trained, tmp_path, no_encoders):
    save(trained, tmp_path / "queries.perceptory")
    scores = trained.classifier.explain(QUERIES.items, 0).scores
    no_encoders()
    opened = open_saved(tmp_path / "queries.perceptory")
    evidence = WordEvidence.of(opened.classifier, item := opened.dataset.items.take(np.array([0])))
    explanation = evidence.explanation
    assert np.array_equal(explanation.scores, scores) and adds_up(explanation)
    assert {"parcel", WHOLE_MEANING} < set(explanation.terms.names) and "encoder" in explanation.notes[0]
    assert nearest_texts(opened.classifier, item)[0].row == 0
    with pytest.raises(InputError, match="encoders --get meaning"):
        opened.classifier.predict(messages("a new text"))


def test_meanings_are_offered_only_for_a_users_few_english_texts_that_are_not_mail():
    def offer(dataset, **recipe):
        return meaning_offer(set_up(dataset, Recipe(model="perceptron", split=(100, 0, 0), **recipe)))

    assert "6 training texts a class" in offer(QUERIES)
    assert not offer(QUERIES, features=("meaning",)) and not offer(QUERIES, textbook=True)
    assert not offer(replace(QUERIES, items=replace(QUERIES.items, mail=True)))
    assert not offer(texts("abab", ["wo ist das Paket", "was kostet es", "het is weg", "to jest dom"]))
    assert not offer(texts("ab" * 101, [f"the text {n}" for n in range(202)]))
