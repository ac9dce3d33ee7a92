import csv
from pathlib import Path

import numpy as np
import pytest

import core


@pytest.fixture
def ranked(shell):
    """The numbers of the rows of new.csv, the likeliest to leave first."""
    random = np.random.default_rng(0)
    calls = random.normal(size=(80, 2)).round(3)
    lines = [f"{a},{b},{'no' if a + b < 0.5 else 'yes'}" for a, b in calls]
    Path("old.csv").write_text("\n".join(["calls,bills,left", *lines]))
    Path("new.csv").write_text(
        "name,calls,bills\n" + "".join(f"n{n},{a},{b}\n" for n, (a, b) in enumerate(calls, 1))
    )
    shell.text("train old.csv --out model.perceptory")
    chances = [each["probabilities"]["yes"] for each in shell.json("predict model.perceptory new.csv")]
    return (np.argsort(chances)[::-1] + 1).tolist()


def test_the_top_items_come_likeliest_first_and_keep_their_numbers(shell, ranked):
    assert [each["item"] for each in shell.json("predict model.perceptory new.csv --top 5")] == ranked[:5]
    listed = shell.text("predict model.perceptory new.csv --top 2").splitlines()
    assert [int(line.split()[0]) for line in listed[1:]] == ranked[:2]
    shell.text("predict model.perceptory new.csv --top 500 --out top.csv")
    lines = csv.DictReader(Path("top.csv").read_text("utf-8-sig").splitlines())
    assert [line["name"] for line in lines] == [f"n{number}" for number in ranked]
    model = core.open_saved("model.perceptory")
    top, every = core.predict(model, "new.csv", top=3), core.predict(model, "new.csv")
    assert [(each.item, each.scores) for each in top] == [(n, every[n - 1].scores) for n in ranked[:3]]


def test_top_needs_two_classes_and_a_count(shell, ranked):
    assert "whole number from 1" in shell.refusal("predict model.perceptory new.csv --top 0")
    shell.text("train iris --out iris.perceptory")
    assert "needs two classes, not 3" in shell.refusal("predict iris.perceptory iris --top 3")
