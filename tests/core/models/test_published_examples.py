"""Seven published exercises. Each figure is read from the working that a student is shown."""

import numpy as np
import pytest
from pytest import approx

from core.base.frozen import replace
from core.base.worksheet import markdown
from core.models.hand_set import HandSet
from core.models.k_means import k_means
from core.models.network.units import UNIT_BIAS
from core.training.experiment import set_up
from core.training.timeline import fit
from tests.datasets import homework, play_tennis, table


def step_of(setup, number=1):
    """The step's quantities and updated parameters by their symbols, and its full working as text."""
    before = fit(setup, number - 1)
    step = before.describe_step(setup.examples, before.learn(setup.examples, number))
    shown = {each.symbol: each.value for each in step.working}
    return shown | {each.target.symbol: each.result for each in step.updates}, markdown(step.worksheet())


def test_one_logistic_step_from_jurafsky_and_martin():
    data = table(["1"], a=[3], b=[2]).with_classes(["0"])
    shown, _ = step_of(set_up(data, homework("logistic", rate=0.1)))
    assert shown["w"] == approx([0.05, 0.15, 0.1])


@pytest.mark.parametrize(("first", "weights"), [(0, [-2, 0.5]), (1, [-1, 0])])
def test_the_perceptron_that_updates_on_a_tie(first, weights):
    data = table("+-+", a=[-1, 1, -1], b=[-1, 0, 1.5]).take(np.roll([0, 1, 2], -first))
    setup = set_up(data, homework("perceptron", bias=False, zero_mistake=True))
    assert fit(setup).weights[0, :2].tolist() == weights
    assert "a tie, which counts as a mistake" in step_of(setup)[1]


def test_squared_error_backpropagation_from_han_and_kamber():
    weights = {
        "h₁": {UNIT_BIAS: -0.4, "a": 0.2, "b": 0.4, "c": -0.5},
        "h₂": {UNIT_BIAS: 0.2, "a": -0.3, "b": 0.1, "c": 0.2},
        "1": {UNIT_BIAS: 0.1, "(h₁)": -0.3, "(h₂)": -0.2},
    }
    recipe = replace(homework("network", loss="squared", rate=0.9), hand_set=HandSet(weights=weights))
    shown, _ = step_of(set_up(table(["1"], a=[1], b=[0], c=[1]).with_classes(["0"]), recipe))
    figures = [shown["o"], shown["δ"], shown["δ_{1}"], shown["δ_{2}"], *shown["w_{out}"]]
    assert figures == approx([0.4739, 0.1312, -0.0087, -0.0065, 0.2181, -0.2608, -0.1380], abs=5e-5)


def test_the_gini_index_from_tan_and_others():
    data = table("ABBB" + "A" * 8 + "A" + "B" * 7, car=["family"] * 4 + ["sports"] * 8 + ["luxury"] * 8)
    shown, text = step_of(set_up(data, homework("tree", criterion="gini", branches="all")))
    assert (shown["G_{after}"], shown["gain"]) == approx((0.1625, 0.5 - 0.1625))
    assert "| car | 0.1625 | 0.3375 |" in text


def test_the_gain_ratio_of_outlook():
    recipe = homework("tree", criterion="gain-ratio", branches="all", unit="bits")
    shown, text = step_of(set_up(play_tennis(), recipe))
    assert [shown["gain"], shown["H_{split}"], shown["ratio"]] == approx([0.2467, 1.5774, 0.1564], abs=1e-4)
    assert "| Outlook | 0.6935 | 0.2467 | 1.5774 | 0.1564 |" in text


def test_k_means_from_han_and_kamber():
    x = np.array([(2, 10), (2, 5), (8, 4), (5, 8), (7, 5), (6, 4), (1, 2), (4, 9)], float)
    path = k_means(x, x[[0, 3, 6]])
    assert path[1].tolist() == [[2, 10], [6, 6], [1.5, 3.5]]
    assert path[-1].ravel() == approx([3.667, 9, 7, 4.333, 1.5, 3.5], abs=5e-4)


@pytest.mark.parametrize(
    ("number", "stump", "error", "alpha"),
    [
        (1, "“+” if x ≤ 2.5, else “-”", 0.3, 0.4236),
        (2, "“+” if x ≤ 8.5, else “-”", 0.2143, 0.6496),
        (3, "“-” if x ≤ 5.5, else “+”", 0.1818, 0.7520),
    ],
)
def test_adaboost_from_li_hang(number, stump, error, alpha):
    shown, text = step_of(set_up(table("+++---+++-", x=list(range(10))), homework("adaboost")), number)
    assert (shown["ε"], shown["α"]) == approx((error, alpha), abs=5e-5)
    assert stump in text
