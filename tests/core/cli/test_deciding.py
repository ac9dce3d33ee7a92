"""The options and commands with which an analyst decides, reviews and ships."""

import csv
import runpy
import shlex
from pathlib import Path

import pytest

import core
from tests.core.cli.conftest import SEEDS


def test_costs_and_thresholds_are_saved_and_change_the_verdicts(shell):
    shell.json("train blobs --model logistic --set classes=2 --set noise=2 --out plain.perceptory")
    shell.json(
        "train blobs --model logistic --set classes=2 --set noise=2 --cost B,A=5 --out dear.perceptory"
    )
    plain, dear = (shell.json(f"evaluate {name}.perceptory") for name in ("plain", "dear"))
    (_, alarms), (misses, _) = dear["confusion"]
    assert dear["cost"] == pytest.approx((5 * misses + alarms) / dear["rows"])
    assert (dear["auc"], dear["log_loss"]) == (plain["auc"], plain["log_loss"])
    assert misses < plain["confusion"][1][0]
    assert "only one of them" in shell.refusal(
        "train seeds.csv --cost good,poor=5 --threshold 0.2 --out a.perceptory"
    )
    assert "TRUE,PREDICTED=N" in shell.refusal("train seeds.csv --cost good=5 --out a.perceptory")


def test_train_names_its_recipe_its_positive_class_and_its_metric(shell):
    rare = Path(__file__).parents[2] / "cases" / "rare-class.csv"
    line = f"train {shlex.quote(str(rare))} --model logistic --out a.perceptory"
    found = shell.json(line)
    assert [found[key] for key in ("model", "positive", "metric")] == ["logistic", "fraud", "f1"]
    assert found["features"] and found["settings"]["choose-threshold"] is True
    said = shell.text(line)
    assert "Judged by F1, with “fraud” as positive" in said and f"exceeds {found['threshold']}," in said
    assert f"{found['validation']['f1']['fraud']:.1%}" in said
    assert shell.json("train iris --out b.perceptory")["positive"] is None


def test_a_refit_gives_what_training_on_everything_gives_and_changes_no_file(shell):
    shell.json("train seeds.csv --model logistic --out a.perceptory")
    shell.json("train seeds.csv --model logistic --split 100/0/0 --out all.perceptory")
    before, expected = Path("a.perceptory").read_bytes(), shell.json("predict all.perceptory seeds.csv")
    assert shell.json("predict a.perceptory seeds.csv") != expected
    assert shell.json("predict a.perceptory seeds.csv --refit") == expected
    assert "refitted on all 10 labelled rows" in shell.err
    shell.text("export a.perceptory --refit --out seeds.py")
    found = runpy.run_path("seeds.py")["predict"]({"width": "1.0", "soil": "clay"})
    assert found["probabilities"] == pytest.approx(expected[0]["probabilities"])
    assert Path("a.perceptory").read_bytes() == before


def test_predict_says_when_the_model_has_not_learnt_from_the_latest_rows(shell):
    days = shlex.quote(str(Path(__file__).parents[2] / "cases" / "time-order.csv"))
    for split, is_said in (("time", True), ("random", False)):
        shell.json(f"train {days} --model baseline --split-by {split} --out a.perceptory")
        shell.json(f"predict a.perceptory {days} --reasons 0")
        assert ("latest rows" in shell.err) == is_said


def test_a_figure_that_needs_probabilities_is_null_without_them(shell):
    shell.json("train iris --model perceptron --out a.perceptory")
    assert shell.json("evaluate a.perceptory")["log_loss"] is None
    assert shell.json("review a.perceptory --suspect 1")[0]["probability"] is None


def test_released_keys_stay_accuracy_under_another_metric(shell):
    plain, by_auc = (shell.json(f"train iris --metric {m} --out a.perceptory") for m in ("accuracy", "auc"))
    assert all(plain[key] == by_auc[key] for key in ("train", "validation"))
    rows = shell.json("compare moons --metric log-loss")
    assert all(0 <= row["interval"][0] <= row["validation"] <= row["interval"][1] <= 1 for row in rows)


def test_auto_prints_the_recipe_that_it_saved(shell):
    said = shell.text("train circles --model auto --out a.perceptory")
    saved = core.open_saved("a.perceptory")
    assert said.startswith(f"Chose {saved.recipe.model} on columns")
    assert core.evaluate(saved).accuracy > 0.9
    assert "auto" in shell.refusal("tune circles --model auto --over k")


def test_importance_and_review_give_what_the_functions_give(shell):
    Path("seeds.csv").write_text(SEEDS.replace("3,2.0,sand,poor", "3,2.0,sand,") + "11,3.4,clay,\n")
    assert shell.json("inspect seeds.csv")["unlabelled"] == 2
    shell.json("train seeds.csv --model logistic --split 60/40/0 --out a.perceptory")
    saved = core.open_saved("a.perceptory")
    queue = shell.json("review a.perceptory --unlabelled 5")
    assert queue == [each._asdict() for each in core.review(saved, unlabelled=5)]
    assert {(each["item"], each["label"]) for each in queue} == {(11, None), (3, None)}
    ranked = shell.json("importance a.perceptory --metric log-loss")
    assert [
        (each["name"], each["importance"], tuple(each["interval"])) for each in ranked
    ] == core.importance(saved, metric="log-loss")
    assert "width" in shell.text("importance a.perceptory") and "11" in shell.text(
        "review a.perceptory --unlabelled 2"
    )


def test_an_export_runs_and_never_replaces_its_input(shell):
    shell.json("train seeds.csv --out a.perceptory")
    shell.text("export a.perceptory --out seeds.py")
    assert runpy.run_path("seeds.py")["predict"]({"width": "5.4", "soil": "sand"})["label"] == "good"
    shell.text("export a.perceptory --out seeds.sql --table farm.plots --dialect postgres")
    assert '"farm"."plots"' in Path("seeds.sql").read_text()
    assert shell.refusal("export a.perceptory --out seeds.csv")


def test_predictions_are_written_with_the_chosen_columns_and_an_unsure_band(shell):
    shell.json("train seeds.csv --model logistic --out a.perceptory")
    Path("new.csv").write_text("id,width,soil\n7,3.4,clay\n8,6,sand\n")
    shell.text("predict a.perceptory new.csv --out b.csv --columns id,grade=verdict,unsure --unsure 0.8")
    header, first, second = csv.reader(Path("b.csv").read_text("utf-8-sig").splitlines())
    assert (header, first[::2], second) == (["id", "grade", "unsure"], ["7", "yes"], ["8", "good", "no"])
    assert "no column “age”" in shell.refusal("predict a.perceptory new.csv --out b.csv --columns age")
