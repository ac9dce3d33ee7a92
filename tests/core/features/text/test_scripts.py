"""Whole models on text beyond ASCII: new ones, and those that format 1 saved."""

import json
from pathlib import Path

import numpy as np
import pytest

import core
from core.editing.changes import appended
from core.editing.typed import written
from core.training.experiment import Experiment
from core.training.preparation import prepare
from core.training.timeline import fit

CASES, RELEASED = Path(__file__).parent / "cases", Path(__file__).parent / "format-1"
# Version 0.1.0 saved these models and gave these scores, the second set after training on two more texts.
RECORDED = json.loads((RELEASED / "scores.json").read_text("utf-8"))
NEW, ADDED = RECORDED["new"], RECORDED["added"]


@pytest.mark.parametrize("name", ["unspaced-text.csv", "emoji.csv"])
def test_the_default_recipe_reads_chinese_and_emoji(name):
    assert core.evaluate(core.train(CASES / name)).accuracy > 0.9


@pytest.mark.parametrize(("name", "verdict"), [("turkish-capitals", "bad"), ("same-word-other-code", "good")])
def test_a_word_is_known_however_it_is_encoded(name, verdict):
    found = core.predict(core.train(CASES / name / "train.csv"), CASES / name / "new.csv")
    assert [each.label for each in found] == [verdict] * 4
    assert found[0].scores == found[1].scores
    assert all(each.probabilities[verdict] > 0.9 for each in found)


def scores(experiment):
    return np.array([list(each.scores.values()) for each in core.predict(experiment, NEW)])


def retrained(saved, dataset, split):
    setup = prepare(dataset, split, saved.recipe)
    return Experiment.of(setup, fit(setup))


@pytest.mark.parametrize("name", ["saved", "exported"])
def test_a_format_1_model_keeps_its_tokeniser_when_saved_again(name, tmp_path):
    opened = core.open_saved(RELEASED / f"{name}.perceptory")
    core.save(opened, tmp_path / "again.perceptory")
    core.export_model(opened, tmp_path / "shared.perceptory", keep_rare=True)
    for experiment in (opened, *map(core.open_saved, tmp_path.iterdir())):
        np.testing.assert_allclose(scores(experiment), RECORDED["scores"])


def test_a_format_1_model_is_scored_on_other_data_with_its_own_tokeniser():
    # Each text is labelled as version 0.1.0 classed it.
    labels = ["good" if good > bad else "bad" for bad, good in RECORDED["scores"]]
    opened, other = core.open_saved(RELEASED / "saved.perceptory"), core.from_items(NEW, labels)
    assert core.evaluate(opened, other).accuracy == 1
    np.testing.assert_allclose(opened.classifier.predict(other.items).scores, RECORDED["scores"])


def test_a_format_1_file_replays_to_the_model_that_it_holds():
    saved = core.open_saved(RELEASED / "saved.perceptory")
    np.testing.assert_allclose(
        scores(retrained(saved, saved.dataset, saved.split)), RECORDED["scores"], atol=1e-5
    )


def test_texts_added_to_a_format_1_file_are_counted_as_its_own_were():
    saved = core.open_saved(RELEASED / "saved.perceptory")
    joined = appended(saved.dataset, saved.split, core.from_items(list(ADDED), ADDED.values()))
    typed = written(saved.dataset, saved.split, np.zeros(0, int), 0, list(ADDED.items()))
    for edited in (joined, typed):
        np.testing.assert_allclose(
            scores(retrained(saved, *edited)), RECORDED["scores with the added"], atol=1e-5
        )


def test_a_new_model_keeps_the_new_tokeniser(tmp_path):
    trained = core.train(CASES / "unspaced-text.csv", features=["counts", "pairs"])
    core.export_model(trained, tmp_path / "model.perceptory")
    terms = core.explain(core.open_saved(tmp_path / "model.perceptory"), "好吃").terms
    assert {term.name for term in terms} == {"好", "吃", "好吃", "好 吃"}


def test_typed_messages_meet_every_word_of_the_bundled_counts():
    trained = core.train("spam")
    unusual = [word for word in trained.classifier.extractor.schema.names if not word.isascii()]
    assert {term.name for term in core.explain(trained, " ".join(unusual)).terms} == set(unusual) != set()


def test_pairs_are_refused_where_only_counts_are_kept():
    with pytest.raises(core.InputError, match="keeps only their counts"):
        core.train("spam", features=["counts", "pairs"])
