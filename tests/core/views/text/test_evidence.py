import re
from functools import cache

import numpy as np
import pytest

from core.base.frozen import replace
from core.data.dataset import Dataset
from core.data.items import Message
from core.evaluation.threshold import Costs
from core.features.text.counting import measure
from core.features.text.cues import cue_values
from core.models import MODELS
from core.models.decision import DecisionRule
from core.readers.one_message import sample_emails
from core.training.experiment import set_up
from core.training.frame import Frame
from core.training.recipe import Recipe
from core.training.timeline import fit
from core.views.text.details import Usage, cue_rows, word_details
from core.views.text.evidence import WordEvidence
from core.views.text.flip import flip

MESSAGES = [sample.message for sample in sample_emails()]
MAIL = Dataset.of(
    "mail", measure(MESSAGES, True), ["spam" if s.group == "Spam" else "safe" for s in sample_emails()]
)
PROBE = Message(
    "FREE 🎉 cash, your free prize: $5 at www.example.com. I think zzz", "Your ORDER", "a@example.com"
)


@cache
def trained(model, features, split=(100, 0, 0)):
    setup = set_up(MAIL, Recipe(model=model, features=tuple(features.split()), split=split))
    return Frame(setup, setup.classifier(fit(setup)))


def by_hand(text, **settings):
    dataset = Dataset.of("", measure([Message("cash cash now"), Message("lunch now")]), ["spam", "safe"])
    setup = set_up(dataset, Recipe(model="naive-bayes", split=(100, 0, 0), settings=settings))
    return WordEvidence.of(setup.classifier(fit(setup)), measure([Message(text)])), Usage.of(setup)


@pytest.mark.parametrize(
    "features",
    ["counts", "presence", "tf-idf cues", "letters counts", "counts pairs", "cues", "phrases spelling cues"],
)
@pytest.mark.parametrize("model", MODELS)
def test_the_running_total_ends_at_the_score(model, features):
    classifier, item = trained(model, features).classifier, measure([PROBE], True)
    evidence, (safe, spam) = WordEvidence.of(classifier, item), classifier.predict(item).scores[0]
    assert evidence.running_total[-1] == pytest.approx(spam - safe, abs=1e-5)
    assert len(evidence.running_total) == len(evidence.words) + 1 == 18


def test_each_word_adds_its_log_odds():
    evidence, usage = by_hand("Cash zzz cash lunch")
    cash, lunch = np.log((3 / 6) / (1 / 5)), np.log((1 / 6) / (2 / 5))
    assert evidence.adds == pytest.approx([cash, 0, cash, lunch])
    assert evidence.unseen.tolist() == [False, True, False, False]
    assert [evidence.word_at("body", offset) for offset in (-1, 0, 3, 4, 5, 99)] == [
        None,
        0,
        0,
        None,
        1,
        None,
    ]
    assert word_details(evidence, 0, usage).splitlines() == [
        "“cash”: 2 times here",
        "In training: 2 in spam, 0 in safe",
        "P(w | spam) = 0.5",
        "P(w | safe) = 0.2",
        "Adds +0.92 each time, +1.83 in all, towards spam",
    ]
    assert "ignored" in word_details(evidence, 1, usage)


def read(texts, text, features):
    dataset = Dataset.of("", measure(list(map(Message, texts))), ["bad", "good"])
    setup = set_up(dataset, Recipe(model="naive-bayes", split=(100, 0, 0), features=features))
    evidence = WordEvidence.of(setup.classifier(fit(setup)), measure([Message(text)]))
    return (
        evidence,
        dict(zip(evidence.explanation.terms.names, evidence.breakdown.adds, strict=False)),
        Usage.of(setup),
    )


def test_a_pair_is_shared_between_its_two_words():
    evidence, adds, usage = read(["not good", "very good food"], "not good, zzz good", ("counts", "pairs"))
    half, good = adds["not good"] / 2, adds["good"] / 2
    assert half < 0
    assert evidence.adds == pytest.approx([adds["not"] + half, good + half, 0, good])
    assert evidence.unseen.tolist() == [False, False, True, False]
    details = word_details(evidence, 1, usage)
    assert "\nnot good: value = 1, P(" in details and " here, " in details


def test_a_word_that_is_in_no_pair_is_not_unseen():
    evidence, _, _ = read(["awful", "very good"], "awful", ("counts", "pairs"))
    assert evidence.unseen.tolist() == [False]


def test_letters_without_spaces_share_their_pair_and_can_flip_it():
    evidence, adds, _ = read(["难吃", "好看"], "难吃好", ("counts",))
    half = adds["难吃"] / 2
    assert evidence.adds == pytest.approx([adds["难"] + half, adds["吃"] + half, adds["好"]])
    found = flip(evidence)
    assert (found.words, found.verdict) == (("难", "吃"), "good")


def test_impossible_classes_give_no_nan():
    evidence, _ = by_hand("cash lunch now", k=0)
    assert evidence.tints[:2].tolist() == [1, -1]
    assert not np.isnan(evidence.running_total).any()


def without(message, removed):
    def strip(text):
        return re.sub(r"[^\W_]+|[$!🎉]", lambda word: " " if word[0].lower() in removed else word[0], text)

    return measure([replace(message, body=strip(message.body), subject=strip(message.subject))], True)


@pytest.mark.parametrize(
    ("model", "features"),
    [
        ("naive-bayes", "counts"),
        ("logistic", "tf-idf"),
        ("perceptron", "presence"),
        ("naive-bayes", "letters cues"),
        ("naive-bayes", "counts pairs"),
    ],
)
def test_a_flip_flips_and_needs_its_last_word(model, features):
    classifier, flips = trained(model, features).classifier, 0
    for message in [PROBE, *MESSAGES]:
        evidence = WordEvidence.of(classifier, measure([message], True))
        if found := flip(evidence):
            flips += 1
            assert classifier.explain(without(message, found.words)).verdict == found.verdict
            assert (
                classifier.explain(without(message, found.words[:-1])).verdict
                == evidence.explanation.verdict
                != found.verdict
            )
    assert flips >= 2


def test_the_flip_by_hand():
    assert flip(by_hand("cash cash lunch")[0]).sentence == "Without “cash” it would be safe (70.6%)."
    assert flip(by_hand("cash")[0]) is None


def test_a_message_kept_as_counts_reads_as_its_text_does():
    classifier, item = trained("naive-bayes", "counts cues").classifier, measure([PROBE], True)
    text, bag = (
        WordEvidence.of(classifier, item),
        WordEvidence.of(classifier, replace(item, messages=(None,), cues=cue_values(item))),
    )
    assert bag.totals == pytest.approx(text.totals)
    assert bag.start == pytest.approx(text.start)


@pytest.mark.parametrize("model", ["naive-bayes", "logistic", "bayes-net", "knn"])
def test_every_cue_has_a_row(model):
    evidence = WordEvidence.of(trained(model, "cues").classifier, measure([PROBE], True, sender_known=True))
    rows = {row.name: row for row in cue_rows(evidence)}
    assert [rows[name].value for name in ("count of FREE", "suspicious links", "sender known")] == [
        "1",
        "0",
        "yes",
    ]
    assert sum(row.adds for row in rows.values()) == pytest.approx(
        evidence.breakdown.adds[list(evidence.cues)].sum()
    )


@pytest.mark.parametrize("model", ["naive-bayes", "perceptron", "knn", "tree"])
def test_a_thresholds_cost_is_what_the_classifier_then_gets_wrong(model):
    frame = trained(model, "counts", (50, 50, 0))
    costs, validation = Costs.of(frame), frame.setup.validation
    for cutoff, mistakes in zip(costs.cutoffs, costs.mistakes.T, strict=True):
        rule = DecisionRule("cutoff", costs.positive, cutoff) if cutoff else DecisionRule()
        wrong = replace(frame.classifier, rule=rule).predict_features(validation.x).labels != validation.y
        assert np.bincount(validation.y[wrong], minlength=2).tolist() == mistakes.tolist()
    assert [costs.title(0), costs.title(1)] == ["Good mail lost", "Spam let through"]
    assert Costs.of(trained(model, "counts")) is None
