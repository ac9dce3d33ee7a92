"""Columns that would score well, but say nothing about a new item."""

import numpy as np
import pandas as pd
import pytest

import core
from tests.core.readers.samples import warned

RANDOM = np.random.default_rng(0)
YES = RANDOM.random(200) < 0.3
SLIPS = np.arange(200) % 40 == 0
LEAKS = {
    "numbers the rows": np.cumsum(RANDOM.integers(1, 3, 200)),
    "filled only for the class “yes”": np.where(YES & (YES.cumsum() > 9), RANDOM.random(200), np.nan),
    "one to one": np.where(YES, "left", "stayed"),
}
STRONG = {
    "empty only for the class “yes”": np.where(YES & (YES.cumsum() > 2), np.nan, RANDOM.random(200)),
    "near copy of the label": np.where(YES ^ SLIPS, "left", "stayed"),
    "nearly gives it away": (YES ^ (np.arange(200) == 7)) * 5 + RANDOM.random(200),
}


@pytest.fixture(params=["file", "memory"])
def made(request, write):
    def made(values, rows=200):
        table = pd.DataFrame({"noise": RANDOM.random(200), "odd": values})[:rows]
        labels = np.where(YES, "yes", "no")[:rows]
        if request.param == "memory":
            return core.from_items(table, labels)
        return core.load(write("data.csv", table.assign(label=labels).to_csv(index=False)))

    return made


def features(dataset):
    return core.train(dataset).setup().columns


@pytest.mark.parametrize("words", LEAKS)
def test_a_leak_is_left_out(made, words):
    dataset = made(LEAKS[words])
    assert words in dataset.left_out["odd"]
    assert warned(dataset, "“odd”", words)
    assert features(dataset) == ("noise",)


@pytest.mark.parametrize("words", LEAKS)
def test_a_small_table_keeps_it(made, words):
    assert features(made(LEAKS[words], rows=49)) == ("noise", "odd")


@pytest.mark.parametrize("words", STRONG)
def test_a_very_strong_column_is_kept_and_named(made, words):
    dataset = made(STRONG[words])
    assert warned(dataset, "“odd”", words)
    assert not warned(dataset, "“noise”")
    assert features(dataset) == ("noise", "odd")


@pytest.mark.parametrize(
    "values",
    [
        YES * 2 + RANDOM.normal(size=200),
        np.where(YES ^ (np.arange(200) % 5 == 0), "left", "stayed"),
        np.where(np.arange(200) == YES.argmax(), 1.0, np.nan),
        np.sort(RANDOM.integers(0, 50, 200)),
    ],
    ids=["telling number", "telling category", "one cell", "sorted"],
)
def test_an_honest_column_gets_no_role(made, values):
    assert not made(values).roles


def test_the_only_column_is_kept():
    assert features(core.from_items({"odd": LEAKS["one to one"]}, YES)) == ("odd",)


def test_naming_its_type_keeps_a_leak(write):
    table = pd.DataFrame({"noise": RANDOM.random(200), "odd": LEAKS["one to one"], "label": YES})
    dataset = core.load(write("data.csv", table.to_csv(index=False)), columns={"ODD": "category"})
    assert features(dataset) == ("noise", "odd")
    assert dataset.roles["odd"].restored


def test_a_leak_in_a_rare_class_of_a_large_table_is_found():
    fraud = np.arange(50_000) % 2500 == 0
    table = {"refund": np.where(fraud, 1.0, np.nan), "amount": RANDOM.random(50_000)}
    assert core.from_items(table, fraud).left_out == {"refund": "it is filled only for the class “True”"}
