import numpy as np
import pytest
from pytest import approx
from scipy.special import expit, log_softmax
from sklearn.linear_model import LogisticRegression

from core.base.frozen import dense
from core.training.experiment import set_up
from core.training.frame import diagnosis
from core.training.recipe import Recipe
from core.training.timeline import Timeline, fit
from tests.datasets import homework, matrix, small_pictures, small_table, small_texts, table


def optimum(setup):
    solver = "newton-cholesky" if setup.dataset.kind == "table" else "newton-cg"
    peer = LogisticRegression(
        C=1 / setup.settings["penalty"], fit_intercept=setup.settings["bias"], solver=solver, tol=1e-10
    )
    return peer.fit(dense(setup.train.x).astype(float), setup.train.y)


def loss(setup, scores, weights):
    x, y = setup.train.x, setup.train.y
    scores = scores(x) if scores(x).ndim == 2 else np.column_stack([np.zeros(len(y)), scores(x)])
    likelihood = log_softmax(scores, axis=1)[np.arange(len(y)), y].sum()
    return (setup.settings["penalty"] / 2 * (weights**2).sum() - likelihood) / len(y)


CASES = [
    (small_table, "columns", {}),
    (small_table, "columns", {"standardize": False}),
    (small_table, "columns", {"bias": False}),
    (small_texts, "counts", {}),
    (small_texts, "tf-idf", {}),
    (small_texts, "frequency", {}),
    (small_pictures, "pixels", {}),
]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(("build", "features", "settings"), CASES)
@pytest.mark.parametrize(("solver", "slack"), [("lbfgs", 1e-5), ("gradient", 0.01)])
def test_default_settings_reach_scikit_learns_optimum(classes, build, features, settings, solver, slack):
    recipe = Recipe(model="logistic", features=(features,), settings={**settings, "solver": solver})
    setup = set_up(build(150, classes), recipe)
    model, peer = fit(setup), optimum(setup)
    ours = loss(setup, model.scores, model.weights[:, :-1])
    assert ours < loss(setup, peer.decision_function, peer.coef_) + slack
    if solver == "lbfgs":
        assert model.finished
        x = setup.train.x
        assert model.predict(x).probabilities == approx(peer.predict_proba(x), abs=2e-3)


def test_the_textbook_step_is_the_gradient():
    x, y = np.array([[1.0, 2], [3, -1], [0, 1]]), np.array([1, 0, 1])
    setup = set_up(matrix(x, y), homework("logistic", batch=1, rate=0.1, penalty=0, passes=2))
    w = np.zeros(3)
    for example in [0, 1, 2] * 2:
        f = np.append(x[example], 1)
        w += 0.1 * (y[example] - expit(w @ f)) * f
    assert fit(setup).weights[0] == approx(w)


def test_separable_classes_have_no_optimum_without_a_penalty():
    setup = set_up(table("AABB", a=[0, 1, 3, 4]), homework("logistic", solver="lbfgs", penalty=0))
    timeline = Timeline.begin(setup).advanced(1000)
    assert diagnosis(timeline).startswith("Cannot converge")
    assert np.isfinite(timeline.latest.weights).all()


def test_a_wild_learning_rate_gives_no_nan():
    setup = set_up(small_table(), homework("logistic", rate=1000, penalty=1e9))
    assert np.isfinite(fit(setup).predict(setup.train.x).probabilities).all()


@pytest.mark.parametrize("unit", [1, 1e60])
def test_with_many_weights_it_stops_sooner_and_still_near_the_optimum(unit):
    random, y = np.random.default_rng(0), np.arange(600) % 10
    x = random.normal(size=(10, 100))[y] / 4 + random.normal(size=(600, 100))
    x[:, 0] *= unit  # past what single precision can hold
    settings = {"penalty": 3, "standardize": False}
    setups = [
        set_up(matrix(x, y), Recipe(model="logistic", settings=settings | own))
        for own in ({}, {"tolerance": 1e-9})
    ]
    rough, exact = map(fit, setups)
    losses = [loss(setups[0], model.scores, model.weights[:, :-1]) for model in (rough, exact)]
    assert rough.step < exact.step / 1.5
    assert losses[0] == approx(losses[1], rel=5e-3)
