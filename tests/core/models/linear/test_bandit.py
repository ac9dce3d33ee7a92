import numpy as np
from pytest import approx

from core.models.linear.bandit import play
from core.presenters.linear import REWARD
from core.training.experiment import set_up
from core.training.timeline import fit
from tests.datasets import homework, matrix

SETTINGS = {"explore": 0.3, "bias": True}
START = np.array([[1.0, 0, 0], [0, 0, 0], [0, -1, 0]])
ROW = (slice(0, 2), np.array([2.0, 3]))


def after(truth, uniform):
    weights = START.copy()
    return play(weights, ROW, truth, uniform, SETTINGS), weights


def test_on_average_it_makes_the_perceptrons_update():
    lucks = (np.arange(300) + 0.5) / 300
    mean = np.mean([after(2, uniform)[1] for uniform in lucks], axis=0)
    assert mean - START == approx(np.array([[-2, -3, -1], [0, 0, 0], [2, 3, 1]]))
    assert np.bincount([after(2, uniform)[0].pick for uniform in lucks]).tolist() == [240, 30, 30]


def test_a_wrong_pick_tells_nothing_of_the_true_class():
    assert after(1, 0.9)[1].tolist() == after(2, 0.9)[1].tolist()


def test_its_reward_nears_the_most_that_exploring_allows():
    y = np.arange(300) % 3
    x = np.random.default_rng(0).normal(3 * np.eye(3)[y], 0.3)
    model = fit(setup := set_up(matrix(x, y), homework("bandit", explore=0.3, passes=10)))
    assert setup.presenter(model).curves()[REWARD] == approx(0.8, abs=0.04)
    assert (model.predict(x).labels == y).all()
