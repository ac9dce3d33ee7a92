import re

import numpy as np
import pytest

from core.base.frozen import replace
from core.data.bundled import load_bundled, mail_of_today
from core.data.tokenisers import words
from core.features.text.counting import measure
from core.features.text.cues import CUES, cue_values
from core.features.text.signs import addresses
from core.readers.one_message import sample_emails
from core.training.experiment import set_up
from core.training.recipe import Recipe
from core.training.timeline import fit


@pytest.mark.parametrize(
    ("name", "classes", "gaps"),
    [
        ("iris", {"setosa": 50, "versicolor": 50, "virginica": 50}, 0),
        ("penguins", {"Adelie": 152, "Chinstrap": 68, "Gentoo": 124}, 19),
        ("votes", {"democrat": 267, "republican": 168}, 392),
    ],
)
def test_tables_have_their_published_sizes(name, classes, gaps):
    dataset = load_bundled(name)
    assert dataset.class_counts() == classes
    assert sum(np.isnan(column.values).sum() for column in dataset.items.columns) == gaps
    assert "CC" in dataset.credit


def test_spam_holds_counts_and_nothing_personal():
    texts = load_bundled("spam").items
    assert set(texts.messages) == {None}
    assert all(sender.isdigit() for sender in filter(None, texts.senders))
    assert np.bincount(texts.counts.indices).min() >= 3
    assert words(" ".join(texts.vocabulary), texts.tokeniser) == list(texts.vocabulary)
    assert texts.cues.shape[1] == len(CUES)


def test_mail_is_spam_followed_by_the_messages_of_today():
    spam, mail, today = load_bundled("spam"), load_bundled("mail"), mail_of_today()
    assert len(today) == 696 and mail.items.messages == (*spam.items.messages, *today)
    assert [mail.classes[label] for label in mail.labels[len(spam) :]] == list(today.values())
    assert mail.items.bag(7) == spam.items.bag(7) and "model-written and model-labelled" in mail.credit
    assert np.array_equal(cue_values(mail.items)[len(spam) :], cue_values(measure(list(today), mail=True)))
    for message in today:
        hosts = re.findall(r"(?:@|//)([\w.-]*\w)", f"{message.sender} {message.text}")
        assert hosts and all(host.endswith(".example.com") for host in hosts)


def test_a_message_of_today_weighs_more_in_training_but_not_in_the_figures():
    setup = set_up(replace(load_bundled("mail"), bundled=True), Recipe())
    is_today = setup.train.rows >= len(load_bundled("spam"))
    assert (setup.recipe.model, setup.recipe.features) == ("naive-bayes", ("phrases",))
    assert np.array_equal(setup.examples.weights, np.where(is_today, 10, 1))
    assert setup.validation.weights is None


@pytest.mark.parametrize(("name", "least"), [("spam", 0.97), ("mail", 0.96)])
def test_the_default_recipe_sorts_validation_and_the_plain_samples(name, least):
    setup = set_up(load_bundled(name), Recipe(data=name))
    classifier = setup.classifier(fit(setup))
    assert (classifier.predict_features(setup.validation.x).labels == setup.validation.y).mean() >= least
    plain = [sample for sample in sample_emails() if sample.group != "Hard cases"]
    verdicts = classifier.predict(measure([sample.message for sample in plain], mail=True))
    assert verdicts.labels.tolist() == [sample.group == "Spam" for sample in plain]


def test_samples_name_no_real_address():
    for _, _, message in sample_emails():
        found = addresses(f"{message.sender} {message.recipients} {message.body}")
        assert {address.partition("@")[2] for address in found} == {"example.com"}
