import numpy as np
import pytest
from pytest import approx

from core.base.errors import InputError
from core.base.frozen import replace
from core.models.hand_set import HandSet
from core.models.network.backpropagation import forward, gradient
from core.training.experiment import set_up, train
from core.training.recipe import Recipe
from core.training.timeline import fit
from tests.datasets import homework, matrix, small_texts, table

BIAS = "(unit’s bias)"
WORKED = HandSet(
    weights={
        "h₁": {BIAS: 0, "a": 0.5, "b": -0.5},
        "h₂": {BIAS: -1, "a": 1, "b": 0.5},
        "1": {BIAS: 0.5, "(h₁)": 1, "(h₂)": -1},
    }
)


def test_the_worked_backpropagation():
    data = table(["1"], a=[1], b=[2]).with_classes(["0"])
    setup = set_up(data, replace(homework("network", rate=0.5), hand_set=WORKED))
    before, after, x = fit(setup, 0), fit(setup, 1), setup.train.x
    inputs, sums = forward(before.layers, before.activation, x)
    assert [*inputs[1][0], sums[1][0, 0]] == approx([0.3775, 0.7311, 0.1465], abs=5e-5)
    assert before.predict(x).probabilities[0, 1] == approx(0.5366, abs=5e-5)
    assert after.layers[0][1:].T.ravel() == approx([0.5545, -0.3911, 0.9544, 0.4089], abs=5e-5)
    assert after.layers[1][1:, 0] == approx([1.0875, -0.8306], abs=5e-5)
    assert after.predict(x).probabilities[0, 1] == approx(0.6612, abs=5e-5)


@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid"])
@pytest.mark.parametrize(
    ("hidden", "classes", "text"), [("3", 2, False), ("4,3,2", 3, False), ("3", 2, True)]
)
def test_a_step_follows_the_finite_difference_gradient(activation, hidden, classes, text):
    random = np.random.default_rng(1)
    data = small_texts(12) if text else matrix(random.normal(size=(12, 3)), np.arange(12) % classes)
    recipe = homework("network", activation=activation, hidden=hidden, batch=12, rate=1, penalty=0.7)
    setup = set_up(data, recipe)
    start = setup.untrained()
    start = replace(start, state=random.normal(0, 0.5, start.state.shape))

    def objective(state):
        model = replace(start, state=state)
        penalty = sum((layer[1:] ** 2).sum() for layer in model.layers) * 0.7 / 2 / 12
        return np.log(model.predict(setup.train.x).chances_of(setup.train.y)).mean() - penalty

    nudges = 1e-6 * np.eye(start.state.size)[:, None]
    slopes = [(objective(start.state + nudge) - objective(start.state - nudge)) / 2e-6 for nudge in nudges]
    assert (start.learn(setup.examples, 1).state - start.state)[0] == approx(slopes, abs=1e-6)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_squared_loss_steps_down_its_finite_difference_gradient(classes):
    x, y = np.random.default_rng(1).normal(size=(6, 3)), np.arange(6) % classes
    setup = set_up(matrix(x, y), homework("network", loss="squared", batch=6, rate=1))
    start, outputs = setup.untrained(), slice(classes == 2, None)
    targets = np.eye(classes)[y][:, outputs]

    def loss(state):
        o = 1 / (1 + np.exp(-replace(start, state=state).predict(x).scores[:, outputs]))
        return ((targets - o) ** 2).sum() / 2 / 6

    nudges = 1e-6 * np.eye(start.state.size)[:, None]
    slopes = [(loss(start.state - nudge) - loss(start.state + nudge)) / 2e-6 for nudge in nudges]
    assert (start.learn(setup.examples, 1).state - start.state)[0] == approx(slopes, abs=1e-6)
    plain = [
        gradient(start.layers, start.activation, *pair, squared=True) for pair in zip(x, targets, strict=True)
    ]
    assert np.mean([np.concatenate([g.ravel() for g in each]) for each in plain], axis=0) == approx(
        slopes, abs=1e-6
    )


@pytest.mark.parametrize("typed", ["0", "8,4,2,1", "many", "2000", ""])
def test_layer_sizes_are_checked(typed):
    with pytest.raises(InputError, match="one to three layers"):
        train(small_texts(12), Recipe(model="network", settings={"hidden": typed}))


def test_a_run_that_blows_up_stops_and_says_so():
    data = matrix(np.random.default_rng(0).normal(0, 1000, (20, 2)), np.arange(20) % 2)
    setup = set_up(data, homework("network", activation="relu", hidden="8,8", rate=1000, penalty=1000))
    model = fit(setup)
    assert np.isfinite(model.predict(setup.train.x).scores).all()
    assert "smaller learning rate" in setup.presenter(model).outcome()
