import csv
from pathlib import Path

import pytest

from core.files.storage import open_saved
from core.models import MODELS

SEEDS = "train seeds.csv --ignore id --split 100/0/0 --out m.perceptory"
MAIL = "train mail.csv --text text --split 100/0/0 --out m.perceptory"


def test_inspect_says_what_was_read_and_what_was_guessed(shell):
    found = shell.json("inspect seeds.csv --ignore id")
    assert found == {
        "kind": "table",
        "unlabelled": 0,
        "rows": 10,
        "classes": {"good": 4, "poor": 6},
        "columns": {"width": "number", "soil": "category"},
        "left_out": {},
        "warnings": found["warnings"],
    }
    assert "label: grade" in shell.err
    assert "separator: comma" in shell.text("inspect seeds.csv")


def test_inspect_lists_what_was_skipped(shell):
    Path("gaps.csv").write_text("x,y\n1,a\n2,\n3,b\n")
    assert shell.json("inspect gaps.csv --label y --skipped")["skipped"][0]["where"] == "line 3"
    assert "line 3" in shell.text("inspect gaps.csv --label y --skipped").splitlines()[-1]


def test_train_and_evaluate_agree_and_change_no_file(shell):
    trained = shell.json("train iris --out m.perceptory")
    before = Path("m.perceptory").read_bytes()
    assert (trained["train"]["rows"], trained["validation"]["baseline"]) == (90, pytest.approx(1 / 3))
    assert shell.json("evaluate m.perceptory") == trained["validation"]
    parts = [trained["train"], trained["validation"], shell.json("evaluate m.perceptory --test")]
    whole = shell.json("evaluate m.perceptory iris")
    assert whole["confusion"] == [
        [sum(p["confusion"][i][j] for p in parts) for j in range(3)] for i in range(3)
    ]
    assert "macro average" in shell.text("evaluate m.perceptory")
    assert Path("m.perceptory").read_bytes() == before


def test_an_empty_part_is_null(shell):
    assert shell.json(SEEDS)["validation"] is None
    assert "has no validation items" in shell.refusal("evaluate m.perceptory")


def test_a_separate_file_can_be_the_test_part(shell):
    Path("later.csv").write_text("grade,soil,width\ngood,sand,5.1\npoor,peat,1.3\npoor,sand,5.9\n")
    shell.text(f"{SEEDS} --test-data later.csv")
    assert shell.json("evaluate m.perceptory --test")["confusion"] == [[1, 0], [1, 1]]


def test_a_warning_about_the_test_file_is_given_once(shell):
    Path("later.csv").write_text("grade,soil,width\ngood,sand,5.1\npoor,peat,1.3\n")
    shell.text(f"{SEEDS} --test-data later.csv")
    assert shell.err.count("“peat”") == 1


@pytest.mark.parametrize(
    ("settings", "spam"), [("k=0", 0.25), ("k=1", 0.4), ("k=1 --set smooth-prior=true", 0.372)]
)
def test_the_counting_homework(shell, settings, spam):
    Path("rows.csv").write_text(
        "known,free,class\nno,2,spam\nno,1,spam\nyes,2,spam\nyes,0,safe\nyes,1,safe\n"
    )
    Path("query.csv").write_text("free,known\n1,yes\n")
    recipe = f"--model naive-bayes --set likelihood=categorical --set {settings} --split 100/0/0"
    shell.text(f"train rows.csv {recipe} --out m.perceptory")
    assert shell.json("predict m.perceptory query.csv")[0]["probabilities"]["spam"] == pytest.approx(
        spam, abs=5e-4
    )


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("training", "data"), [(SEEDS, "seeds.csv"), (MAIL, "mail.csv")])
def test_every_model_explains_what_it_predicts(shell, model, training, data):
    shell.text(f"{training} --model {model}")
    predicted, found = (
        shell.json(f"predict m.perceptory {data}")[1],
        shell.json(f"explain m.perceptory {data} --item 2"),
    )
    assert (found["label"], found["scores"]) == (predicted["label"], pytest.approx(predicted["scores"]))
    assert (found["probabilities"] is None) == (model in ("perceptron", "bandit", "svm", "adaboost"))
    for name, score in found["scores"].items():
        assert found["base"][name] + sum(t["scores"][name] for t in found["terms"]) == pytest.approx(score)
    assert f"Verdict: {predicted['label']}" in shell.text(f"explain m.perceptory {data} --item 2 --terms 1")
    assert predicted["label"] in shell.text(f"predict m.perceptory {data}").splitlines()[2]


def test_an_impossible_class_scores_null(shell):
    shell.text(f"{MAIL} --model naive-bayes --set k=0")
    found = shell.json("explain m.perceptory --message 'Free money'")
    assert (found["label"], found["scores"]["safe"], found["probabilities"]["safe"]) == ("spam", None, 0)
    assert [term["name"] for term in found["terms"]] == ["free", "money"]


def test_predict_writes_a_spreadsheet_after_the_source_is_gone(shell):
    shell.text(SEEDS)
    Path("seeds.csv").unlink()
    Path("new.csv").write_text("soil,remark,width\npeat,=1+1,5.4\nclay,,\n")
    assert "2 items labelled" in shell.text("predict m.perceptory new.csv --out verdicts.csv")
    assert "peat" in shell.err
    rows = list(csv.DictReader(Path("verdicts.csv").read_text().splitlines()))
    assert [(row["remark"], row["verdict"]) for row in rows] == [("'=1+1", "good"), ("", "poor")]


def test_an_exported_model_serves_other_data(shell):
    assert "vocabulary" in shell.text(f"{MAIL} --without-items --keep-rare --note 'For the class'")
    assert not len(open_saved("m.perceptory").dataset)
    assert shell.json("evaluate m.perceptory mail.csv")["accuracy"] == 1
    assert shell.json("predict m.perceptory --message prize")[0]["label"] == "spam"
    assert "For the class" in shell.text("inspect m.perceptory")
    assert "exported model" in shell.refusal("evaluate m.perceptory --test")


def test_tune_saves_the_best_value(shell):
    found = shell.json("tune iris --model tree --over depth --values 1,3 --out m.perceptory")
    assert (found["setting"], found["best"], [t["value"] for t in found["trials"]]) == ("depth", 3, [1, 3])
    assert shell.json("evaluate m.perceptory")["accuracy"] == found["trials"][1]["validation"]
    assert "Best on 3 folds: --set k=" in shell.text("tune votes --model naive-bayes --over k --folds 3")


def test_each_row_of_compare_can_be_trained_again(shell):
    ranking = shell.json("compare moons --seed 3 --set size=60")
    assert {row["model"] for row in ranking} == set(MODELS)
    assert [row["validation"] for row in ranking] == sorted(
        (row["validation"] for row in ranking), reverse=True
    )
    for row in ranking:
        settings = " ".join(f"--set {name}={value}" for name, value in row["settings"].items())
        recipe = f"--model {row['model']} --features {','.join(row['features'])} {settings}"
        again = shell.json(f"train moons --seed 3 {recipe} --out m.perceptory")
        assert (again["train"]["accuracy"], again["validation"]["accuracy"]) == (
            row["train"],
            row["validation"],
        )
    assert "baseline" in shell.text("compare seeds.csv")


def test_report_writes_one_page(shell):
    shell.text("train iris --out m.perceptory --note '<b>Week 3'")
    shell.text("report m.perceptory --out page.html")
    assert "&lt;b&gt;Week 3" in Path("page.html").read_text("utf-8")


def test_a_bundled_set_can_be_labelled(shell):
    shell.text("train iris --out iris.perceptory")
    verdicts = shell.json("predict iris.perceptory iris")
    assert (len(verdicts), verdicts[0]["label"]) == (150, "setosa")


@pytest.mark.parametrize(("model", "name", "value"), [("logistic", "penalty", 0), ("svm", "c", 1000)])
def test_textbook_takes_a_homework_tabs_settings_and_keeps_the_shares(shell, model, name, value):
    assert shell.run(f"train iris --textbook --model {model} --out lecture.perceptory") == 0
    saved = open_saved("lecture.perceptory")
    assert (saved.recipe.settings[name], saved.split.sizes()) == (value, (90, 30, 30))
