import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from core.base.errors import InputError
from core.base.frozen import replace
from core.base.progress import Cancelled, watching
from core.evaluation.looks import exposure
from core.features.extractor import GROUPS
from core.files import storage
from core.files.storage import FORMAT, open_saved, save
from core.models import MODELS
from core.training.experiment import Experiment, set_up, train
from core.training.recipe import Recipe
from core.training.timeline import fit
from tests.core.files.formats.record import RECIPES, experiment
from tests.datasets import fingerprint, small_table, texts

FORMATS = Path(__file__).parent / "formats"
ROOT = Path(__file__).parents[3]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.perceptory"


def parts(path):
    with zipfile.ZipFile(path) as zipped:
        return [
            (json.loads if name.endswith("json") else bytes)(zipped.read(name)) for name in zipped.namelist()
        ]


@pytest.mark.parametrize("name", RECIPES)
def test_an_experiment_comes_back_whole(name, path):
    saved = experiment(name)
    save(saved, path)
    opened = open_saved(path)
    assert fingerprint(opened.dataset) == fingerprint(saved.dataset)
    assert np.array_equal(opened.split.parts, saved.split.parts)
    assert (opened.recipe, opened.note, exposure(opened).note, opened.page) == (
        saved.recipe,
        "Week 3",
        exposure(saved).note,
        "Try",
    )
    for ours, theirs in ((opened.dataset.items, saved.dataset.items), (opened.probe, saved.probe)):
        assert np.array_equal(opened.classifier.predict(ours).scores, saved.classifier.predict(theirs).scores)
    first = parts(path)
    save(opened, path)
    assert parts(path) == first


def test_training_goes_on_from_a_saved_playhead(path):
    taught = np.arange(90) < 3
    setup = set_up(replace(small_table(), taught=taught), Recipe(model="perceptron"))
    save(Experiment.of(setup, fit(setup, until=17)), path)
    opened = open_saved(path)
    model, straight = opened.classifier.model, fit(setup, until=60)
    assert model.step == 17
    assert np.array_equal(opened.dataset.taught, taught)
    assert np.array_equal(model.learn(setup.examples, 60).weights, straight.weights)


def test_any_text_can_be_saved(path):
    bodies = ["café 🙂 \0", "half a pair \ud83d"]
    save(replace(train(texts(["<b>", "=1"], bodies)), note="\udce9"), path)
    opened = open_saved(path)
    assert ([m.body for m in opened.dataset.items.messages], opened.note) == (bodies, "\udce9")


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_files_of_every_format_give_the_scores_that_they_gave(version):
    folder = FORMATS / str(version)
    scores = json.loads((folder / "scores.json").read_text())
    opened = {name: open_saved(folder / f"{name}.perceptory") for name in scores}
    for name, saved in opened.items():
        assert saved.classifier.predict(saved.probe).scores[0] == pytest.approx(scores[name], abs=1e-4), name
    exported = open_saved(folder / "exported.perceptory").classifier.predict(opened["naive-bayes-text"].probe)
    assert exported.scores[0] == pytest.approx(scores["naive-bayes-text"])


def test_the_recorded_files_cover_every_model_and_feature():
    recipes = [open_saved(path).recipe for path in FORMATS.glob("*/*.perceptory")]
    assert {recipe.model for recipe in recipes} == set(MODELS)
    assert {name for recipe in recipes for name in recipe.features} == set(GROUPS)


def test_a_cancelled_save_keeps_the_earlier_file(path):
    saved = experiment("baseline")
    path.write_bytes(b"earlier")

    def cancel(activity, fraction):
        if activity == "Writing" and fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled), watching(cancel):
        save(saved, path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (b"earlier", [path])


def test_what_could_not_be_opened_is_not_saved(path, monkeypatch):
    monkeypatch.setattr(storage, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match=r"was not written.*past the limit"):
        save(experiment("baseline"), path)
    assert not path.exists()


SAVER = """
import sys
from core.base.errors import InputError
from core.base.frozen import replace
from core.base.progress import watching
from core.files.storage import open_saved, save

changed = replace(open_saved(sys.argv[1]), note="second")
"""


def saver(path, ending):
    save(experiment("logistic-image"), path)
    command = [sys.executable, "-c", SAVER + ending, str(path)]
    return subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def test_a_kill_during_a_save_leaves_the_earlier_file_whole(path):
    ending = """
with watching(lambda activity, fraction: activity == "Writing" and fraction > 0.7 and input("halfway\\n")):
    save(changed, sys.argv[1])
"""
    with saver(path, ending) as process:
        assert process.stdout.readline() == "halfway\n"
        process.kill()
    (draft,) = path.parent.glob(".*.partial")
    assert draft.stat().st_size > 0
    assert open_saved(path).note == "Week 3"


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file size")
def test_a_disk_that_fills_leaves_the_earlier_file_whole(path):
    ending = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
try:
    save(changed, sys.argv[1])
except InputError as error:
    print(error)
"""
    with saver(path, ending) as process:
        message = process.communicate()[0]
    assert "could not be written" in message and "The earlier file is unchanged." in message
    assert (open_saved(path).note, list(path.parent.iterdir())) == ("Week 3", [path])


def test_a_full_disk_is_named_even_if_it_shows_only_at_the_last_flush(path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    save(experiment("baseline"), path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="the disk is full"):
        save(experiment("bandit"), path)
    assert open_saved(path).recipe.model == "baseline"


def test_what_could_not_be_opened_again_never_replaces_a_file(tmp_path):
    path, sound = tmp_path / "work.perceptory", train(small_table())
    save(sound, path)
    before = path.read_bytes()
    with pytest.raises(InputError, match=r"was not written.*strokes"):
        save(replace(sound, beside=Recipe(features=("strokes",))), path)
    assert path.read_bytes() == before
