"""Rows that count for several items."""

import csv
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import core
from core.base.errors import InputError
from core.base.frozen import replace
from core.data.weights import divided_counts
from tests.datasets import small_table, table

COUNTS = Path(__file__).parents[2] / "cases" / "count-column"


@pytest.fixture
def written(tmp_path):
    def written(text):
        (tmp_path / "data.csv").write_text(text)
        return tmp_path / "data.csv"

    return written


def test_a_column_of_counts_is_pointed_out():
    assert any("--weight Freq" in warning for warning in core.load(COUNTS / "train.csv").warnings)


def test_an_ordinary_column_named_weight_is_not(written):
    path = written("weight,count,kind\n" + "".join(f"{50 + n},{n % 4},{'ab'[n % 2]}\n" for n in range(30)))
    assert not any("--weight" in warning for warning in core.load(path).warnings)


@pytest.mark.filterwarnings("ignore::core.InputWarning")
@pytest.mark.parametrize("seed", range(3))
def test_a_table_of_counts_is_split_and_scored_as_its_items_are(written, seed):
    with (COUNTS / "train.csv").open() as file:
        header, *rows = csv.reader(file)
    one_by_one = [header[:-1], *(row[:-1] for row in rows for _ in range(int(row[-1])))]
    expected = core.train(written("\n".join(map(",".join, one_by_one))), seed=seed)
    model = core.train(core.load(COUNTS / "train.csv", weight="Freq"), seed=seed)
    assert [each.label for each in core.predict(model, COUNTS / "new.csv")] == ["no", "yes", "no", "yes"]
    found, wanted = core.evaluate(model), core.evaluate(expected)
    assert (found.confusion.tolist(), found.interval) == (wanted.confusion.tolist(), wanted.interval)


def test_another_table_of_counts_is_scored_by_its_items(written):
    model = core.train(core.load(COUNTS / "train.csv", weight="Freq"))
    other = written("deck,sex,age,class,Freq\ncrew,f,child,yes,90\ncrew,f,child,no,10\n")
    with warnings.catch_warnings(action="error"):
        metrics = core.evaluate(model, other)
    assert (metrics.rows, metrics.accuracy) == (100, 0.9)


def test_large_counts_are_divided_into_fewer_items_with_the_same_totals():
    counts = [3_000_001, 5, 1, 77_777]
    divided = divided_counts(replace(table("abab", x=list("uuvv")), weights=np.array(counts, float)))
    assert np.bincount(divided.places, divided.weights).tolist() == counts
    assert len(divided) < 20_100
    assert np.ptp(divided.weights[divided.places == 0]) <= 1


def test_survey_weights_are_not_divided():
    dataset = replace(small_table(), weights=np.arange(1.0, 91))
    assert divided_counts(dataset) is dataset


def test_the_weight_is_no_feature_and_a_row_of_weight_zero_is_no_item(written):
    dataset = core.load(written("x,w,kind\n1,0.5,a\n2,0,a\n3,2,b\n4,1,b\n"), weight="w")
    assert (list(dataset.layout.columns), dataset.weights.tolist()) == (["x"], [0.5, 2, 1])


@pytest.mark.parametrize("weight", ["-1", "", "many", "1e16"])
def test_a_bad_weight_is_refused_by_its_line(written, weight):
    with pytest.raises(InputError, match="in line 3, but a weight is a number"):
        core.load(written(f"x,w,kind\n1,1,a\n2,{weight},a\n3,2,b\n4,1,b\n"), weight="w")


def test_figures_count_each_item_by_its_weight():
    dataset = replace(small_table(), weights=np.arange(90) % 5 + 1.0)
    model = core.train(dataset, model="baseline")
    rows = np.flatnonzero(model.split.parts == 1)
    totals = Counter(np.repeat(dataset.labels[rows], dataset.weights[rows].astype(int)).tolist())
    assert core.evaluate(model).support.tolist() == [totals[label] for label in range(3)]
