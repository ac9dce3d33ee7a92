import numpy as np
import pytest

from core.data.bundled import load_bundled
from core.data.tokenisers import words
from core.features.text.counting import measure
from core.features.text.cues import CUES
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


def test_the_default_recipe_sorts_validation_and_the_plain_samples():
    setup = set_up(load_bundled("spam"), Recipe())
    classifier = setup.classifier(fit(setup))
    assert (classifier.predict_features(setup.validation.x).labels == setup.validation.y).mean() >= 0.97
    plain = [sample for sample in sample_emails() if sample.group != "Hard cases"]
    verdicts = classifier.predict(measure([sample.message for sample in plain], mail=True))
    assert verdicts.labels.tolist() == [sample.group == "Spam" for sample in plain]


def test_samples_name_no_real_address():
    for _, _, message in sample_emails():
        found = addresses(f"{message.sender} {message.recipients} {message.body}")
        assert {address.partition("@")[2] for address in found} == {"example.com"}
