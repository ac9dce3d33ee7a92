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
    "rises with every row": np.cumsum(RANDOM.integers(1, 4, 200)),
    "filled only for the class “yes”": np.where(YES & (np.arange(200) % 2 == 0), RANDOM.random(200), np.nan),
    "empty only for the class “yes”": np.where(YES & (YES.cumsum() > 2), np.nan, RANDOM.random(200)),
    "alone gives the label away": np.where(YES, "left", "stayed"),
    "near copy of the label": np.where(YES ^ SLIPS, "left", "stayed"),
    "nearly gives it away": (YES ^ (np.arange(200) == 7)) * 5 + RANDOM.random(200),
}


@pytest.fixture(params=["file", "memory"])
def made(request, write):
    def made(values):
        table = pd.DataFrame({"noise": RANDOM.random(200), "odd": values})
        labels = np.where(YES, "yes", "no")
        if request.param == "memory":
            return core.from_items(table, labels)
        return core.load(write("data.csv", table.assign(label=labels).to_csv(index=False)))

    return made


@pytest.mark.parametrize("words", LEAKS)
def test_a_leak_is_flagged(made, words):
    dataset = made(LEAKS[words])
    assert warned(dataset, "“odd”", words)
    assert not warned(dataset, "“noise”")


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
def test_an_honest_column_is_not(made, values):
    assert not warned(made(values), "gnore it")


def test_a_leak_in_a_rare_class_of_a_large_table_is_found():
    fraud = np.arange(50_000) % 2500 == 0
    table = {"refund": np.where(fraud, 1.0, np.nan), "amount": RANDOM.random(50_000)}
    assert warned(core.from_items(table, fraud), "“refund” is filled only for the class “True”")
