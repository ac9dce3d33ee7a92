"""Tables in the form that each model asks for."""

import numpy as np
import pytest
from pytest import approx
from scipy import sparse

from core.base.errors import InputError
from core.features.moments import moments, quantiles, sum_by_class
from core.training.experiment import set_up
from tests.datasets import homework, rows, table

BIRDS = table("AABB", mass=[1, 3, None, 8], site=["north", "south", "north", None])


def test_categories_become_switches_and_gaps_take_the_training_mean():
    setup = set_up(BIRDS, homework("logistic"))
    assert setup.extractor.schema.names == ("mass", "site = north", "site = south")
    assert setup.train.x == approx(np.array([[1, 1, 0], [3, 0, 1], [4, 1, 0], [8, 2 / 3, 1 / 3]]))
    assert setup.extractor.transform(rows(site=["east"], mass=[None]))[0] == approx([4, 2 / 3, 1 / 3])


def test_standardising_leaves_switches_alone():
    x = set_up(BIRDS, homework("logistic", standardize=True)).train.x
    assert x[[0, 1, 3], 0] == approx((np.array([1, 3, 8]) - 4) / np.std([1, 3, 8]))
    assert x[:3, 1].tolist() == [1, 0, 1]


def test_products_are_squares_and_pairs_of_number_columns():
    setup = set_up(table("AB", a=[2, 3], kind=["u", "v"], b=[5, 7]), homework("logistic", ["products"]))
    assert setup.extractor.schema.names == ("a²", "a × b", "b²")
    assert setup.train.x.tolist() == [[4, 10, 25], [9, 21, 49]]


def test_many_values_are_cut_into_bins_of_equal_frequency():
    setup = set_up(table("AB" * 20, a=np.arange(40) ** 2), homework("bayes-net", bins=4))
    assert np.bincount(setup.train.x[:, 0].astype(int)).tolist() == [10] * 4
    assert setup.extractor.schema.levels[0] == ("≤ 81", "81 to 361", "361 to 841", "> 841")


def test_a_number_is_on_above_its_training_mean():
    setup = set_up(table("AABB", a=[1, 2, 3, 10]), homework("naive-bayes", likelihood="bernoulli"))
    assert setup.extractor.schema.names == ("a > 4",)
    assert setup.train.x[:, 0].tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize(
    ("item", "message"),
    [(rows(mass=[1]), "“site” is missing"), (rows(mass=["x"], site=["north"]), "“mass” must hold numbers")],
)
def test_an_input_of_another_shape_is_refused(item, message):
    with pytest.raises(InputError, match=message):
        set_up(BIRDS, homework("logistic")).extractor.transform(item)


def test_moments_skip_gaps_and_keep_their_precision_far_from_zero():
    random = np.random.default_rng(0)
    x = random.normal([0, 1e9, 5, 0.1], [1, 1, 3, 0], (20_000, 4))
    x[random.random(len(x)) < 0.999, 2] = np.nan
    mean, deviation = moments(x)
    assert mean == approx(np.nanmean(x, axis=0))
    assert deviation[:3] == approx(np.nanstd(x, axis=0)[:3])
    assert deviation[3] == 0


def test_sparse_sums_equal_dense_ones():
    random = np.random.default_rng(0)
    x, y = random.poisson(0.3, (50, 6)).astype(float), random.choice([0, 2], 50)
    assert np.array(moments(sparse.csr_array(x))) == approx(np.array([x.mean(axis=0), x.std(axis=0)]))
    for form in (x, sparse.csr_array(x)):
        assert sum_by_class(form, y, 4).tolist() == [x[y == label].sum(axis=0).tolist() for label in range(4)]


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_weighted_moments_are_those_of_repeated_rows(form):
    random = np.random.default_rng(0)
    x, times = random.poisson(0.7, (50, 4)).astype(float), random.integers(1, 9, 50)
    x[::7, 1] = np.nan
    repeated = np.repeat(x, times, axis=0)
    expected = np.array([np.nanmean(repeated, axis=0), np.nanstd(repeated, axis=0)])
    assert np.array(moments(form(x), times.astype(float))) == approx(expected)
    assert np.array(moments(form(x), times / 1e6)) == approx(expected)


def test_weighted_quantiles_are_those_of_repeated_values():
    random = np.random.default_rng(0)
    values, times, shares = random.normal(size=30), random.integers(1, 9, 30), np.arange(1, 16) / 16
    expected = np.quantile(np.repeat(values, times), shares, method="lower")
    assert quantiles(values, shares, times.astype(float)).tolist() == expected.tolist()
