import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import core
from tests.datasets import small_pictures

ROOT = Path(__file__).parents[2]
MANUAL = ROOT / "docs" / "api.md"


def test_the_examples_in_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert attempted and not failed


@pytest.mark.parametrize("name", core.__all__)
def test_every_public_name_exists_and_is_in_the_manual(name):
    assert callable(getattr(core, name))
    assert name in MANUAL.read_text("utf-8")


def test_importing_loads_nothing_heavy():
    script = "import sys, core, core.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


def test_a_matrix_is_a_table():
    x = np.array([[0, 1.0], [1, np.nan], [8, 1], [9, 2]])
    experiment = core.train(core.from_items(x, np.array([3, 3, 10, 10])), split=(100, 0, 0))
    assert [p.label for p in core.predict(experiment, [[0, None], {"column 2": 1, "column 1": 9}])] == [
        "3",
        "10",
    ]
    assert core.predict(experiment, []) == []


def test_a_stack_is_pictures():
    data = small_pictures(30)
    labels = [data.classes[label] for label in data.labels]
    experiment = core.train(core.from_items(data.items.stack, labels))
    assert core.explain(experiment, data.items[1].tolist()).label == "1"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda _: core.from_items([], []), "no items"),
        (lambda _: core.from_items(["a", "b"], [1]), "2 items, but 1 labels"),
        (lambda _: core.from_items(["a", 2], [1, 2]), "Item 2 must be a string"),
        (lambda _: core.from_items([np.full((2, 2), 0.5)], [1]), "whole numbers from 0"),
        (lambda _: core.from_items(["a", "b"], [1, None]), "Item 2 has no label"),
        (lambda _: core.from_items(["a", "b"], [np.nan, 1]), "Item 1 has no label"),
        (lambda _: core.from_items(["a"] * 1001, range(1001)), "1,000 classes"),
        (lambda _: core.train("blobs", seed=1.5), "seed a whole number"),
        (lambda _: core.train("blobs", split=(80, 20)), "three numbers"),
        (lambda _: core.load("data.csv", lable="y"), "“lable” is not an option"),
        (lambda _: core.load("data.csv", decimal=";"), "decimal"),
        (lambda _: core.load("iris", label="1"), "bundled"),
        (lambda trained: core.evaluate(trained, part="final"), "train, validation or test"),
        (lambda trained: core.predict(trained, [{"x₁": 1}]), "“x₂” is missing"),
        (lambda trained: core.predict(trained, [[1, 2, 3]]), "3 cells"),
        (lambda trained: core.explain(trained, [1, "two"]), "must hold numbers"),
        (lambda trained: core.explain(trained, [1, np.inf]), "must hold numbers"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    trained = core.train("blobs")
    with pytest.raises(core.InputError, match=cause):
        call(trained)


def test_parameters_have_the_names_in_the_manual():
    documented = dict(re.findall(r"`(\w+)\(([^`]*)\)`", MANUAL.read_text("utf-8")))
    for name in filter(str.islower, core.__all__):
        promised = re.findall(r"\w+", re.sub(r"=[^,]+", "", documented[name]))
        assert list(inspect.signature(getattr(core, name)).parameters) == promised


def test_a_recipe_given_in_numpy_values_opens_again(tmp_path):
    experiment = core.train("iris", split=np.array([80, 20, 0]), seed=np.int64(3))
    core.save(experiment, tmp_path / "iris.perceptory")
    opened = core.open_saved(tmp_path / "iris.perceptory")
    assert core.evaluate(opened).rows == 30
    assert core.predict(opened, "iris") == core.predict(experiment, "iris")


def test_an_exported_model_has_no_part_to_be_scored_on(tmp_path):
    core.export_model(core.train("iris"), tmp_path / "iris.perceptory")
    with pytest.raises(core.InputError, match="no items"):
        core.evaluate(core.open_saved(tmp_path / "iris.perceptory"))


@pytest.mark.parametrize("part", ["train", "validation", "test"])
def test_a_model_scores_each_part_alike_before_and_after_saving(part, tmp_path):
    fresh = core.train("iris", model="logistic")
    core.save(fresh, tmp_path / "iris.perceptory")
    saved = core.open_saved(tmp_path / "iris.perceptory")
    before, after = (core.evaluate(each, part=part) for each in (fresh, saved))
    assert np.array_equal(before.confusion, after.confusion)
    assert before.auc == after.auc
