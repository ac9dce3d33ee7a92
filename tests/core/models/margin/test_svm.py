import numpy as np
import pytest
from pytest import approx
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, LinearSVC

from core.base.errors import InputError
from core.models.margin import dual, kernels
from core.models.margin.hinge import Hinge
from core.models.margin.svm import cost
from core.training.experiment import set_up, train
from core.training.recipe import Recipe
from core.training.timeline import fit
from tests.datasets import homework, matrix, table


def overlapping(seed, size=60, classes=2):
    random, y = np.random.default_rng(seed), np.arange(size) % classes
    return random.normal(size=(size, 3)) + np.eye(3)[y] * 1.5, y


def test_the_worked_margin():
    data = table(["-1", "-1", "+1"], a=[1, 2, 2], b=[1, 0, 3])
    model = train(data, homework("svm", c=1000)).classifier.model
    assert model.weights[0] == approx([0.4, 0.8, -2.2])
    assert np.abs(model.dual.signed[0]) == approx([0.4, 0, 0.4])
    assert 2 / np.hypot(*model.weights[0, :2]) == approx(5**0.5)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(("seed", "c"), [(0, 0.1), (1, 1.0), (2, 30.0)])
def test_pairs_end_at_scikit_learns_optimum(kernel, seed, c):
    x, y = overlapping(seed)
    model = train(matrix(x, y), homework("svm", kernel=kernel, c=c, gamma=0.4)).classifier.model
    peer = SVC(kernel=kernel, C=c, gamma=0.4, tol=1e-9).fit(x, y)
    assert model.finished
    assert model.predict(x).scores[:, 1] == approx(peer.decision_function(x), abs=1e-3)
    assert set(model.dual.support()) == set(peer.support_)


@pytest.mark.parametrize(
    ("degree", "solver", "within"), [(2, "pairs", 5e-3), (3, "pairs", 5e-3), (2, "bulk", 0.2)]
)
def test_the_polynomial_kernel_ends_at_scikit_learns_optimum(degree, solver, within):
    x, y = overlapping(degree)
    recipe = homework("svm", kernel="polynomial", degree=degree, c=0.1, solver=solver)
    peer = SVC(kernel="poly", degree=degree, gamma=1, coef0=1, C=0.1, tol=1e-9).fit(x, y)
    scores = train(matrix(x, y), recipe).classifier.model.predict(x).scores[:, 1]
    assert scores == approx(peer.decision_function(x), abs=within, rel=within / 10)


def test_the_quadratic_kernel_solves_xor_with_equal_multipliers():
    data = table(["-1", "+1", "+1", "-1"], a=[-1, -1, 1, 1], b=[-1, 1, -1, 1])
    model = train(data, homework("svm", kernel="polynomial")).classifier.model
    assert np.abs(model.dual.signed[0]) == approx([1 / 8] * 4, abs=1e-6)
    assert model.predict(np.array([[2.0, 3.0]])).scores[0, 1] == approx(-6, abs=1e-5)


def test_features_that_overflow_the_polynomial_kernel_are_refused():
    with pytest.raises(InputError, match="too large to raise to the power 10"):
        train(table("ab", x=[1, 1e9]), homework("svm", kernel="polynomial", degree=10))


def test_each_of_three_classes_has_its_own_machine():
    x, y = overlapping(3, classes=3)
    model = train(matrix(x, y), homework("svm", kernel="rbf", c=2, gamma=0.3)).classifier.model
    for label in range(3):
        peer = SVC(C=2, gamma=0.3, tol=1e-9).fit(x, y == label)
        assert model.predict(x).scores[:, label] == approx(peer.decision_function(x), abs=1e-3)


def test_the_bulk_solvers_end_near_the_optimum(monkeypatch):
    monkeypatch.setattr(dual, "BLOCK", 32)
    x, y = overlapping(4, 300)
    model = train(matrix(x, y), homework("svm", kernel="rbf", gamma=0.4, solver="bulk", c=1)).classifier.model
    assert model.predict(x).scores[:, 1] == approx(SVC(gamma=0.4).fit(x, y).decision_function(x), abs=0.06)
    w = train(matrix(x, y), homework("svm", solver="bulk", c=1)).classifier.model.weights[0]
    peer, sides = SVC(kernel="linear").fit(x, y), 2 * y - 1
    assert cost(w[:-1], x @ w[:-1] + w[-1], sides, 1) < 1.05 * cost(
        peer.coef_[0], peer.decision_function(x), sides, 1
    )


@pytest.mark.parametrize("kernel", ["rbf", "polynomial"])
def test_blocks_replay_whichever_rows_were_kept(monkeypatch, kernel):
    monkeypatch.setattr(dual, "BLOCK", 32)
    recipe = homework("svm", kernel=kernel, solver="bulk", c=1)
    roomy = fit(set_up(matrix(*overlapping(5, 203)), recipe))
    monkeypatch.setattr(kernels, "CACHE_BYTES", 5000)
    assert (
        fit(set_up(matrix(*overlapping(5, 203)), recipe)).dual.signed.tobytes() == roomy.dual.signed.tobytes()
    )


@pytest.mark.parametrize("classes", [2, 3])
def test_the_rounded_hinges_gradient_agrees_with_finite_differences(classes):
    examples = set_up(matrix(*overlapping(6, classes=classes)), homework("svm")).examples
    hinge = Hinge.on(examples, None, 0.5, bias=True)
    w = np.random.default_rng(0).normal(size=(1 if classes == 2 else 3, 4))
    nudges = 1e-6 * np.eye(w.size).reshape(-1, *w.shape)
    slopes = [(hinge(w + nudge)[0] - hinge(w - nudge)[0]) / 2e-6 for nudge in nudges]
    assert hinge(w)[1].ravel() == approx(slopes, abs=1e-6)


def test_too_many_examples_for_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(dual, "MOST_FOR_PAIRS", 50)
    with pytest.raises(InputError, match="Choose the bulk solver"):
        train(matrix(*overlapping(0)), homework("svm"))


@pytest.mark.parametrize(("classes", "width"), [(2, 3), (3, 3), (30, 40)])
def test_the_squared_hinge_ends_near_scikit_learns_optimum(classes, width):
    random, y = np.random.default_rng(0), np.arange(300) % classes
    x = random.normal(size=(classes, width))[y] / 2 + random.normal(size=(300, width))
    weights = train(matrix(x, y), homework("svm", squared=True, c=0.05)).classifier.model.weights
    peer = LinearSVC(C=0.05, intercept_scaling=100, dual=False, tol=1e-8).fit(x, y)
    sides = np.where(np.arange(classes)[classes == 2 :, None] == y, 1, -1)

    def total(w, b):
        return (w**2).sum() / 2 + 0.05 * (np.maximum(1 - sides * (w @ x.T + b[:, None]), 0) ** 2).sum()

    assert total(weights[:, :-1], weights[:, -1]) == approx(total(peer.coef_, peer.intercept_), rel=2e-3)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_one_more_row_changes_neither_the_accuracy_nor_the_work(kernel):
    random, y = np.random.default_rng(0), np.arange(2000) % 20
    x = 0.6 * random.normal(size=(20, 8))[y] + random.normal(size=(2000, 8))
    recipe = Recipe(model="svm", settings={"kernel": kernel}, split=(100, 0, 0))
    fewer, more = (train(matrix(x[:rows], y[:rows]), recipe).classifier for rows in (1000, 1001))
    fresh = matrix(x[1001:], y[1001:])
    scores = [(each.predict(fresh.items).labels == fresh.labels).mean() for each in (fewer, more)]
    peer = (LinearSVC() if kernel == "linear" else OneVsRestClassifier(SVC())).fit(x[:1000], y[:1000])
    assert scores[0] == approx(scores[1], abs=0.01)
    assert min(scores) > peer.score(x[1001:], y[1001:]) - 0.015
    assert fewer.model.step == approx(more.model.step, rel=0.3)
