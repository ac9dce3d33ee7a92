"""An array of numbers takes shortcuts through typing and screening, which must change nothing."""

import warnings

import numpy as np
import pytest

import core
from core.data.items import Table
from core.splitting.copies.rows import copied_rows


def noise(rows, columns, classes=2, seed=0):
    random = np.random.default_rng(seed)
    return random.normal(size=(rows, columns)), random.integers(classes, size=rows)


@pytest.mark.parametrize("odd", [0.5, np.nan, -999, 2000])
def test_an_array_is_read_as_its_rows_are(odd):
    x, y = noise(150, 3)
    x[:5, 1] = odd
    quick, plain = core.from_items(x, y), core.from_items(x.tolist(), [*y.tolist()[:-1], y[-1]])
    assert (quick.layout, quick.warnings, quick.classes) == (plain.layout, plain.warnings, plain.classes)
    for ours, theirs in zip(quick.items.columns, plain.items.columns, strict=True):
        np.testing.assert_array_equal(ours.values, theirs.values)
    x[:] = 0
    assert quick.items.columns[0].values.all()


@pytest.mark.parametrize("odd", [0.5, np.nan, 50])
def test_an_array_is_predicted_as_its_rows_are(odd):
    x, y = noise(60, 3)
    model, rows = core.train(core.from_items(x, y), model="logistic"), np.array([[0.1, odd, 0.3], x[0]])
    with warnings.catch_warnings(action="ignore"):
        quick, plain = core.predict(model, rows), core.predict(model, rows.tolist())
    assert quick == plain
    assert bool(quick[0].warnings) == (odd == 50)


def test_features_of_a_tall_and_wide_array_are_its_values_standardised():
    x, y = noise(14_000, 20)
    x[3, 17] = np.nan
    train = core.train(core.from_items(x, y), model="perceptron", settings={"passes": 1}).setup().train
    own = x[train.rows]
    expected = np.nan_to_num((own - np.nanmean(own, axis=0)) / np.nanstd(own, axis=0))
    np.testing.assert_allclose(train.x, expected, atol=1e-9)


@pytest.mark.parametrize("classes", [2, 10])
def test_a_glance_at_a_few_rows_misses_no_leak_among_ordinary_columns(classes):
    x, y = noise(3000, 30, classes)
    random = np.random.default_rng(1)
    for column in range(20):  # near copies of the label, as weak as are still reported
        x[:, column] = (y + (random.permutation(3000) < 175)) % classes
    x[:, 20], x[:, 21] = y + random.random(3000), random.permutation(3000)
    roles = core.from_items(x, y).roles
    assert list(roles) == [f"column {j}" for j in range(1, 23)]
    assert roles["column 22"].reason == "it numbers the rows"


def test_copies_in_a_wide_table_are_the_rows_that_are_equal_in_every_column():
    x, _ = noise(200, 80)
    x[100:180], x[::100, 5] = x[:80], np.nan
    x[np.arange(110, 180), np.arange(70)] += 1  # each of these differs from its original in one column
    expected = np.arange(200)
    expected[100:110] -= 100
    np.testing.assert_array_equal(copied_rows(Table.of_numbers(x, map(str, range(80)))), expected)
