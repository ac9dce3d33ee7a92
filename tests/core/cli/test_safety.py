"""No command replaces data, or gives a figure without what is known against it."""

import shutil
from pathlib import Path

import numpy as np
import pytest

TRAIN = "train seeds.csv --ignore id --out m.perceptory"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("report m.perceptory --out seeds.csv", "was made from"),
        ("report m.perceptory --out mail.csv", "another type of file"),
        ("predict m.perceptory new.csv --out seeds.csv", "was made from"),
        ("predict m.perceptory new.csv --out link.csv", "was made from"),
        ("predict m.perceptory new.csv --out page.HTML", "another type of file"),
        ("predict m.perceptory new.csv --out new.csv", "is read by this command"),
    ],
)
def test_an_output_never_replaces_data(shell, line, cause):
    shell.text(TRAIN)
    shutil.copy("seeds.csv", "new.csv")
    Path("link.csv").hardlink_to("seeds.csv")
    assert cause in shell.refusal(line)


def test_a_source_that_moved_is_known_by_its_name(shell):
    shell.text(TRAIN)
    Path("moved").mkdir()
    shutil.copy("seeds.csv", "new.csv")
    shutil.move("seeds.csv", "moved")
    assert "was made from" in shell.refusal("predict m.perceptory new.csv --out moved/seeds.csv")


def test_a_folder_s_own_files_are_safe_and_earlier_output_is_not(shell):
    for name in ("notes", "offers"):
        Path("texts", name).mkdir(parents=True)
        Path("texts", name, "one.txt").write_text(f"some {name} for you")
    for _ in range(2):
        shell.text("train texts --split 100/0/0 --out m.perceptory")
        shell.text("predict m.perceptory texts --out texts/verdicts.csv")
        shell.text("report m.perceptory --out texts/page.html")
    assert "is read by" in shell.refusal("predict m.perceptory texts --out texts/notes/one.txt")


def test_our_own_predictions_can_be_evaluated(shell):
    Path("signs.csv").write_text("x,class\n" + "".join(f"{i},{'+-'[i < 5]}\n" for i in range(10)))
    shell.text("train signs.csv --split 100/0/0 --out m.perceptory")
    shell.text("predict m.perceptory signs.csv --out verdicts.csv")
    assert "'+" in Path("verdicts.csv").read_text("utf-8-sig")
    found = shell.json("evaluate m.perceptory verdicts.csv")
    assert (found["classes"], found["accuracy"]) == (["+", "-"], 1)


def test_a_test_figure_says_that_only_the_window_counts_looks(shell):
    shell.text(TRAIN)
    assert "Only looks in the window are counted." in shell.text("evaluate m.perceptory --test")
    assert "Only looks in the window" in shell.json("evaluate m.perceptory --test")["looks"]


def test_rows_that_also_stand_in_training_are_not_scored(shell):
    lines = [f"{x},{y},{'ab'[int(1000 * x) % 2]}\n" for x, y in np.random.default_rng(0).random((80, 2))]
    Path("t.csv").write_text("x,y,class\n" + "".join(lines[:50]))
    Path("u.csv").write_text("x,y,class\n" + "".join(lines[30:]))
    assert "already in this data" in shell.refusal("train t.csv --test-data t.csv --out m.perceptory")
    shell.text("train t.csv --test-data u.csv --split 80/0/20 --model tree --out m.perceptory")
    assert shell.json("evaluate m.perceptory --test")["rows"] == 30
    shell.text("train t.csv --split 100/0/0 --model tree --out m.perceptory")
    other = shell.json("evaluate m.perceptory u.csv")
    assert (other["rows"], other["warnings"][0]) == (
        30,
        "Not scored: 20 points that the model was trained on.",
    )
    assert "50 of these 50 points also stand in the training part" in shell.text(
        "evaluate m.perceptory t.csv"
    )
