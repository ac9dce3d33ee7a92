from itertools import product

import numpy as np
import pytest
from pytest import approx
from sklearn import linear_model as oracle

from core.base.frozen import dense, replace
from core.models.hand_set import BIAS, HandSet
from core.training.experiment import set_up
from core.training.frame import diagnosis, frame_at
from core.training.recipe import Recipe
from core.training.timeline import Timeline, fit
from tests.datasets import homework, matrix, small_pictures, small_texts, table


def plain_loop(examples, passes, bias=True, zero_positive=True, mira=False, cap=1.0, zero_mistake=False):
    """The lecture's algorithm in plain Python: the weights after each example, and whether it erred."""
    x, binary = dense(examples.x).tolist(), len(examples.classes) == 2
    w = [[0.0] * (len(x[0]) + 1) for _ in range(1 if binary else len(examples.classes))]
    for example in (example for pass_ in range(passes) for example in examples.order(pass_)):
        f, truth = [*x[example], float(bias)], examples.y[example]
        z = [sum(a * b for a, b in zip(row, f, strict=True)) for row in w]
        guess = int(z[0] >= 0 if zero_positive else z[0] > 0) if binary else z.index(max(z))
        rivals = [other for other in range(len(z)) if other != truth]
        if zero_mistake and binary:
            guess = truth if (2 * truth - 1) * z[0] > 0 else 1 - truth
        elif zero_mistake and z[truth] <= max(z[other] for other in rivals):
            guess = max(rivals, key=z.__getitem__)
        signs = {} if guess == truth else {0: 2 * int(truth) - 1} if binary else {truth: 1, guess: -1}
        length, tau = sum(value * value for value in f), 1
        if mira and signs and length:
            tau = min(cap, (1 - sum(sign * z[row] for row, sign in signs.items())) / (len(signs) * length))
        w = [[a + signs.get(i, 0) * tau * b for a, b in zip(row, f, strict=True)] for i, row in enumerate(w)]
        yield w, guess != truth


def assert_follows_the_plain_loop(setup, **conventions):
    model = fit(setup)
    history, wrong = zip(*plain_loop(setup.examples, setup.settings["passes"], **conventions), strict=True)
    assert model.weights.tolist() == history[-1]
    assert sum(model.mistakes) == sum(wrong)
    if setup.settings["averaged"]:
        assert model.predicting_weights() == approx(np.mean(history, axis=0), abs=1e-9)


@pytest.mark.parametrize(
    ("bias", "zero_positive", "averaged", "shuffle"), list(product([False, True], repeat=4))
)
def test_small_tables_under_every_convention(bias, zero_positive, averaged, shuffle):
    random = np.random.default_rng(0)
    conventions = {"bias": bias, "zero_positive": zero_positive}
    recipe = homework("perceptron", passes=6, averaged=averaged, shuffle=shuffle, **conventions)
    for classes in [2, 3, 4] * 8:
        size = random.integers(classes, 12)
        dataset = matrix(random.integers(-2, 3, (size, 3)), random.permutation(size) % classes)
        assert_follows_the_plain_loop(set_up(dataset, recipe), **conventions)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_tie_can_count_as_a_mistake(classes):
    random = np.random.default_rng(0)
    x = random.integers(-1, 2, (300, 3))
    recipe = homework("perceptron", passes=3, zero_mistake=True, averaged=True)
    for data in (matrix(x, x[:, :classes].argmax(axis=1)), small_texts(60, classes)):
        assert_follows_the_plain_loop(set_up(data, recipe), zero_mistake=True)


@pytest.mark.parametrize(("classes", "wrong", "whole"), list(product([2, 4], [0, 0.02, 0.3], [False, True])))
def test_fast_paths_change_no_bit(classes, wrong, whole):
    random = np.random.default_rng(1)
    x = random.normal(0, 2, (700, 12))
    x = x.round() if whole else x
    y = (x @ random.normal(size=(12, classes))).argmax(axis=1)
    y = np.where(random.random(len(y)) < wrong, random.integers(classes, size=len(y)), y)
    assert_follows_the_plain_loop(
        set_up(matrix(x, y), homework("perceptron", passes=3, averaged=True, shuffle=True))
    )


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("build", "features"), [(small_texts, "counts"), (small_pictures, "on-off"), (small_pictures, "strokes")]
)
def test_texts_and_pictures_follow_the_plain_loop(classes, build, features):
    dataset = build(120, classes)
    dataset = replace(dataset, labels=np.append(dataset.labels[:-4], dataset.labels[1:5]))
    recipe = homework("perceptron", [features], passes=3, averaged=True, shuffle=True)
    assert_follows_the_plain_loop(set_up(dataset, recipe))


def test_two_classes_agree_with_scikit_learn():
    random = np.random.default_rng(2)
    x, y = random.normal(size=(200, 5)), random.integers(2, size=200)
    y[0] = 0  # scikit-learn updates on z = 0 whatever the label
    peer = oracle.Perceptron(max_iter=4, tol=None, shuffle=False).fit(x, y)
    model = fit(set_up(matrix(x, y), homework("perceptron", passes=4)))
    assert model.weights[0] == approx([*peer.coef_[0], *peer.intercept_])


@pytest.mark.parametrize(("classes", "cap"), list(product([2, 3], [0.05, 100])))
def test_mira(classes, cap):
    x = np.random.default_rng(3).normal(size=(60, 4))
    setup = set_up(matrix(x, np.arange(60) % classes), homework("perceptron", passes=2, mira=True, cap=cap))
    *_, (weights, _) = plain_loop(setup.examples, 2, mira=True, cap=cap)
    assert fit(setup).weights == approx(np.array(weights))


def test_an_uncapped_mira_step_leaves_a_margin_of_one():
    setup = set_up(table("BAC", a=[3, 0, 1], b=[4, 1, 1]), homework("perceptron", mira=True))
    scores = fit(setup, 1).predict(setup.train.x).scores[0]
    assert scores[1] - scores[0] == approx(1)


def test_the_next_mistake_is_the_plain_loops():
    setup = set_up(small_texts(), Recipe(model="perceptron"))
    wrong = [step for step, (_, erred) in enumerate(plain_loop(setup.examples, 1), 1) if erred]
    assert [fit(setup, step).next_mistake(setup.examples) for step in wrong[:-1]] == wrong[1:]


def test_training_goes_on_from_weights_set_by_hand():
    recipe = replace(homework("perceptron"), hand_set=HandSet(weights={"B": {BIAS: -1, "a": 2, "b": 0.5}}))
    timeline = Timeline.begin(set_up(table("AB", a=[1, 0], b=[2, 1]), recipe)).advanced(1)
    assert frame_at(timeline, 1).last_step.updates[0].lines(3, 3) == [
        "[−1, 2, 0.5] + (−1 × [1, 1, 2]) = [−2, 1, −1.5]"
    ]


@pytest.mark.parametrize(
    ("labels", "passes", "note"),
    [("AAAB", 50, "Converged"), ("ABBA", 50, "Cannot converge"), ("AAAB", 1, "More passes would get there")],
)
def test_it_says_whether_it_can_converge(labels, passes, note):
    setup = set_up(table(labels, a=[0, 0, 1, 1], b=[0, 1, 0, 1]), homework("perceptron", passes=passes))
    assert note in diagnosis(Timeline.begin(setup).advanced(1000))
