"""Each model's file opens with the lecture's rule. Its fast form must give the same."""

import numpy as np
import pytest

from core.base.frozen import replace
from core.models.bayes.naive_bayes import posterior
from core.models.linear.logistic import gradient
from core.models.neighbours.knn import vote
from core.models.trees.tree import gain
from core.training.experiment import set_up
from tests.core.models.contract import trained_on
from tests.datasets import homework, matrix, small_table, table
from tests.frames import displayed, trained


def points(seed, size=40, width=3, classes=2):
    random = np.random.default_rng(seed)
    y = np.arange(size) % classes
    return random.normal(size=(size, width)) + y[:, None], y


@pytest.mark.parametrize("penalty", [0, 2])
def test_logistic_regression_follows_its_gradient(penalty):
    x, y = points(0)
    w, f = np.zeros(4), np.column_stack([x, np.ones(len(x))])
    for _ in range(3):
        w = w + 0.5 * gradient(w, f, y, penalty / len(y))
    recipe = homework("logistic", batch=40, passes=3, rate=0.5, penalty=penalty)
    assert trained(matrix(x, y), recipe).model.weights[0] == pytest.approx(w)


@pytest.mark.parametrize("width", [2, 10, 40])
@pytest.mark.parametrize("outlier", [0, 99999999])
def test_the_neighbours_vote_is_that_of_the_true_neighbours(width, outlier):
    x, y = points(1, 600, width, 3)
    x[17, 1] += outlier
    items = points(2, 60, width, 3)[0]
    scores = trained(matrix(x, y), homework("knn", neighbours=5)).model.predict(items).scores
    assert scores == pytest.approx(np.array([vote(x, y, item, 5, 3) for item in items]))


@pytest.mark.parametrize("seed", range(5))
def test_a_trees_first_split_has_the_largest_gain_with_gaps_on_their_better_side(seed):
    x, y = points(seed, classes=3)
    x[np.random.default_rng(seed).random(x.shape) < 0.2] = np.nan

    def gain_of(above):
        return gain(*(np.bincount(y[side], minlength=3) for side in (above, ~above)))

    sides = [(column > t) | (np.isnan(column) & up) for column in x.T for t in column for up in (False, True)]
    best = max(gain_of(above) for above in sides if 0 < above.sum() < len(y))
    tree = trained(matrix(x, y), homework("tree", depth=1)).model
    assert gain(*tree.counts[1:]) == pytest.approx(best)
    assert gain_of(tree.leaves(x) == 2) == pytest.approx(best)


def test_naive_bayes_gives_the_posterior_of_its_tables():
    frame = trained(table("ABBAB", f=list("uvvuu"), g=list("xxyzy")), homework("naive-bayes"))
    own = displayed(frame, "Tables")
    rows = [i for i, event in enumerate(own.events) if (event.name, event.value) in (("f", "u"), ("g", "x"))]
    expected = posterior(own.probabilities[0], own.probabilities[rows])
    assert frame.model.predict(frame.setup.train.x[:1]).probabilities[0] == pytest.approx(expected)


@pytest.mark.parametrize("model", ["baseline", "naive-bayes", "bayes-net", "logistic", "tree"])
def test_a_whole_weight_is_as_many_copies(model):
    setup = set_up(small_table(45), homework(model, **({"solver": "lbfgs"} if model == "logistic" else {})))
    examples, weights = setup.examples, np.arange(45) % 4 + 1
    copies = np.repeat(np.arange(45), weights)
    weighed = trained_on(setup, replace(examples, weights=weights.astype(float)))
    repeated = trained_on(setup, replace(examples, x=examples.x[copies], y=examples.y[copies], rows=None))
    found, expected = (own.predict(examples.x).probabilities for own in (weighed, repeated))
    assert found == pytest.approx(expected, abs=2e-3)
