from itertools import permutations

import numpy as np
import pytest
from pytest import approx

from core.base.frozen import replace
from core.training.experiment import set_up
from core.training.timeline import fit
from tests.datasets import homework, matrix, table


def every_stump(x, classes):
    """What each possible stump says of the examples, with missing values on either side."""
    for column in x.T:
        for limit in np.unique(column[~np.isnan(column)]):
            for below in (column <= limit, ~(column > limit)):
                yield from (np.where(below, *pair) for pair in permutations(range(classes), 2))
    yield from (np.full(len(x), label) for label in range(classes))


@pytest.mark.parametrize(("classes", "weighted"), [(2, False), (2, True), (4, True)])
def test_each_round_is_that_of_a_full_search_and_the_lectures_rule(classes, weighted):
    random = np.random.default_rng(classes)
    x, y = random.integers(6, size=(40, 3)).astype(float), np.arange(40) % classes
    x[random.random(40) < 0.2, 0] = np.nan
    counts = random.integers(1, 5, 40) * 1.0 if weighted else None
    setup = set_up(replace(matrix(x, y), weights=counts), homework("adaboost", trees=12))
    model, scores = fit(setup), np.zeros((40, classes))
    weights = np.full(40, 1 / 40) if counts is None else counts / counts.sum()
    for step in range(12):
        assert model.rewound(step).weights(setup.examples) == approx(weights)
        error = min(weights[says != y].sum() for says in every_stump(x, classes))
        says = model.round(step).says(setup.examples.x)
        assert (weights[says != y].sum(), model.errors[step]) == approx((error, error))
        samme = np.log((1 - error) / error) + np.log(classes - 1)
        scores[np.arange(40), says] += samme / 2 if classes == 2 else samme
        weights = weights * np.exp(samme * (says != y))
        weights /= weights.sum()
    expected = scores - scores[:, :1] if classes == 2 else scores
    assert model.predict(setup.examples.x).scores == approx(expected)


@pytest.mark.parametrize(
    ("data", "outcome", "right"),
    [
        (table("AABB", x=[1, 2, 3, 4]), "a stump makes no mistake", 4),
        (table("ABBA", a=[0, 0, 1, 1], b=[0, 1, 0, 1]), "no stump beats chance", 2),
    ],
)
def test_a_perfect_or_a_useless_stump_ends_the_run(data, outcome, right):
    setup = set_up(data, homework("adaboost"))
    model = fit(setup)
    assert model.step == 1 and outcome in setup.presenter(model).outcome()
    assert (model.predict(setup.examples.x).labels == data.labels).sum() == right
