"""Files that the release of format 2 saved from a user's own table.

The table has blanks, units, a code for missing, dates read as numbers, and over 500 towns.
"""

import json
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

import core
from core.base.archive import CONTENTS
from core.training.experiment import set_up
from core.training.timeline import fit
from core.views.exercises.posing import pose

FOLDER = Path(__file__).parent / "formats" / "2-own"
SCORES = json.loads((FOLDER / "scores.json").read_text())

pytestmark = pytest.mark.filterwarnings("ignore::core.InputWarning")


def opened(name):
    return core.open_saved(FOLDER / f"{name}.perceptory")


@pytest.mark.parametrize("name", SCORES)
def test_a_file_is_read_and_scored_as_it_was(name):
    scores = [list(each.scores.values()) for each in core.predict(opened(name), FOLDER / "new.csv")]
    assert np.array(scores) == pytest.approx(np.array(SCORES[name]), abs=1e-6)


@pytest.mark.parametrize("name", ["logistic", "naive-bayes", "lesson"])
def test_a_replay_arrives_at_the_saved_model(name):
    saved = opened(name)
    setup = saved.setup()
    replayed, items = setup.classifier(fit(setup)), saved.dataset.items
    assert replayed.predict(items).scores == pytest.approx(saved.classifier.predict(items).scores, abs=1e-4)
    assert np.array_equal(replayed.predict(items).labels, saved.classifier.predict(items).labels)
    assert replayed.classes[replayed.positive] == "stayed"


def test_a_stop_with_no_saved_split_keeps_its_parts_and_its_features():
    saved = opened("lesson")
    first, second = saved.stops
    setup = set_up(second.dataset, second.recipe)
    assert (first.note, second.note, second.step) == ("Watch it learn.", "Now a tree.", 3)
    assert np.array_equal(setup.split.parts, first.split.parts)
    assert not any(state.recipe.is_textbook_work for state in (saved, first, second))
    assert setup.extractor.measured.levels == saved.classifier.extractor.measured.levels


def test_an_exercise_is_still_posed():
    saved = opened("exercise")
    assert (saved.exercise.asks, saved.exercise.practice) == ("posterior:ripe", ("Naive Bayes", 7))
    assert pose(saved.setup(), saved.exercise).solution


@pytest.mark.parametrize(("homework", "penalty"), [(False, 0.3), (True, 0)])
def test_an_untrained_textbook_recipe_keeps_its_penalty(tmp_path, homework, penalty):
    beside = {"model": "logistic", "features": ["columns"], "textbook": True, "homework": homework}
    path = tmp_path / "beside.perceptory"
    with ZipFile(FOLDER / "lesson.perceptory") as old, ZipFile(path, "w") as new:
        for entry in old.namelist():
            data = old.read(entry)
            new.writestr(
                entry, json.dumps(json.loads(data) | {"beside": beside}) if entry == CONTENTS else data
            )
    assert core.open_saved(path).beside.resolved("table", 100)["penalty"] == penalty


def test_the_solvers_keep_the_settings_that_they_had():
    svm = core.open_saved(FOLDER.with_name("2") / "svm-linear.perceptory")
    assert svm.setup().settings["squared"] is False
    assert opened("logistic").setup().settings["tolerance"] == 1e-7
