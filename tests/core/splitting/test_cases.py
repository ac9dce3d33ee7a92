"""Files on which a random split shows a figure that new data does not bear out."""

import json
from pathlib import Path

import numpy as np
import pytest

import perceptory
from core.cli import run
from core.data.split import Part

CASES = Path(__file__).parents[2] / "cases"


def accuracy(name, **recipe):
    """The validation accuracy, as the mean over a few splits."""
    data = perceptory.load(CASES / name)
    return np.mean([perceptory.evaluate(perceptory.train(data, seed=s, **recipe)).accuracy for s in range(3)])


def parts_of(values, experiment):
    return {value: set(experiment.split.parts[np.array(values) == value]) for value in set(values)}


def first_cells(name):
    return [line.split(",")[0] for line in (CASES / name).read_text().splitlines()[1:]]


@pytest.fixture
def trained(capsys, tmp_path):
    def trained(name, *options):
        assert run(["train", str(CASES / name), "--out", str(tmp_path / "m.perceptory"), *options]) == 0
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in options else out

    return trained


@pytest.mark.parametrize("model", ["", "forest"])
def test_the_figure_on_repeated_customers_holds_on_new_ones(model):
    experiment = perceptory.train(CASES / "repeated-customers/train.csv", model=model)
    assert {len(p) for p in parts_of(first_cells("repeated-customers/train.csv"), experiment).values()} == {1}
    assert "customer_id" not in experiment.setup().columns
    fresh = perceptory.evaluate(experiment, CASES / "repeated-customers/new.csv").accuracy
    assert accuracy("repeated-customers/train.csv", model=model) == pytest.approx(fresh, abs=0.05)


def test_the_command_says_what_its_figure_is_of(trained):
    assert "is on 600 rows from 60 customers that it has not seen" in trained("repeated-customers/train.csv")
    assert trained("repeated-customers/train.csv", "--json")["split"] == {
        "kind": "group",
        "column": "customer_id",
    }


@pytest.mark.parametrize(
    ("options", "kind", "column"),
    [
        ("--split-by random", "random", None),
        ("--textbook", "random", None),
        ("--split-by time", "time", "month"),
        ("--time AGE", "time", "age"),
        ("--group 4", "group", "income"),
        ("--group income --time month --split-by time", "time", "month"),
    ],
)
def test_options_choose_the_splitter(trained, options, kind, column):
    found = trained("repeated-customers/train.csv", *options.split(), "--json")
    assert found["split"] == {"kind": kind, "column": column}


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        ({"group": "nobody"}, "no column “nobody”"),
        ({"time": "scan"}, "neither dates nor numbers"),
        ({"split_by": "time"}, "--time COLUMN"),
        ({"split_by": "size"}, "auto, group, time, random"),
    ],
)
def test_a_split_that_cannot_be_made_is_refused(recipe, cause):
    with pytest.raises(perceptory.InputError, match=cause):
        perceptory.train(CASES / "replicates.csv", **recipe)


def test_the_scans_of_a_sample_share_a_part():
    samples = [cell.split("_")[0] for cell in first_cells("replicates.csv")]
    experiment = perceptory.train(CASES / "replicates.csv")
    assert {len(parts) for parts in parts_of(samples, experiment).values()} == {1}


def test_the_latest_rows_are_held_out(trained):
    parts = perceptory.train(CASES / "time-order.csv").split.parts
    assert parts.tolist() == [Part.TRAIN] * 252 + [Part.VALIDATION] * 84 + [Part.TEST] * 84
    assert first_cells("time-order.csv")[252] == "2023-09-10"
    assert "84 later rows, from 10 Sep 2023" in trained("time-order.csv")


@pytest.mark.parametrize(
    ("name", "model", "most"),
    [
        ("repeated-rows.csv", "forest", 0.62),
        ("templated-texts.csv", "", 0.7),
        ("near-copy-pictures.zip", "", 0.7),
        ("filter-tag", "", 0.66),
        ("known-afterwards.csv", "", 0.8),
        ("row-number.csv", "", 0.65),
        ("label-in-flags.csv", "", 0.3),
    ],
)
def test_what_is_only_memorised_or_given_away_scores_near_chance(name, model, most):
    assert accuracy(name, model=model) < most


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("known-afterwards.csv", {"cancel_reason"}),
        ("row-number.csv", {"n"}),
        ("label-in-flags.csv", {f"is_{x}" for x in ("dent", "crack", "stain", "scratch", "warp", "chip")}),
    ],
)
def test_leaks_are_listed(name, columns):
    assert perceptory.load(CASES / name).left_out.keys() == columns


def test_a_restored_leak_is_named_beside_the_figure(trained, capsys):
    assert "Inflated" not in trained("row-number.csv")
    assert "Inflated by the leak “n”" in trained("row-number.csv", "--number", "n")
    assert run(["compare", str(CASES / "row-number.csv"), "--number", "n"]) == 0
    assert "Inflated by the leak “n”" in capsys.readouterr().out


def test_columns_that_spell_the_class_get_the_figure_without_them(trained):
    ignored = [word for name in ("strain", "dose", "diet") for word in ("--ignore", name)]
    without = trained("label-in-parts.csv", *ignored, "--json")["validation"]["accuracy"]
    assert f"Without “strain”, “dose”, “diet”, the accuracy is {without:.1%}" in trained("label-in-parts.csv")


def test_a_bundled_set_is_textbook_work_however_it_is_given():
    by_name, loaded = perceptory.train("iris"), perceptory.train(perceptory.load("iris"))
    assert by_name.split.parts.tolist() == loaded.split.parts.tolist()
