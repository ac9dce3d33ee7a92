from fractions import Fraction
from itertools import product
from math import prod

import numpy as np
import pytest
from pytest import approx
from sklearn import naive_bayes as oracle

from core.base.errors import InputError
from core.base.frozen import dense
from core.training.experiment import set_up, train
from core.training.timeline import fit
from tests.datasets import homework, matrix, messages, rows, small_texts, table, texts


def laplace(count, total, k, size):
    return (count + k) / (total + k * size) if total + k else Fraction(1, size)


def exact_joints(labels, k, smooth_prior, likelihood):
    classes = sorted(set(labels))
    return [
        laplace(labels.count(y), len(labels), k * smooth_prior, len(classes)) * likelihood(y) for y in classes
    ]


def assert_agrees(explanation, joints):
    assert np.exp(explanation.scores) == approx([float(joint) for joint in joints], rel=1e-9, abs=0)
    assert explanation.label == joints.index(max(joints))
    if any(joints):
        posteriors = [float(joint / sum(joints)) for joint in joints]
        assert explanation.probabilities == approx(posteriors, rel=1e-9, abs=0)


CONVENTIONS = list(product([Fraction(0), Fraction(1, 2), Fraction(1), Fraction(3)], [False, True]))


@pytest.mark.parametrize(("k", "smooth_prior"), CONVENTIONS)
@pytest.mark.parametrize(
    ("likelihood", "values"),
    [("categorical", ["u", "v", "w"]), ("categorical", [0, 2, 5]), ("bernoulli", [0, 1])],
)
def test_tables_agree_with_exact_fractions(k, smooth_prior, likelihood, values):
    random = np.random.default_rng(0)
    cells = np.array([*values, *values, None], object)
    for _ in range(15):
        size = random.integers(1, 8)
        labels = [*"AB", *random.choice([*"ABC"], size).tolist()]
        columns = {name: [*values[:2], *random.choice(cells, size)] for name in "pqr"}
        recipe = homework("naive-bayes", likelihood=likelihood, k=float(k), smooth_prior=smooth_prior)
        classifier = train(table(labels, **columns), recipe).classifier
        for _ in range(4):
            item = {name: random.choice(cells) for name in columns}

            def chance(y, name, columns=columns, labels=labels, item=item):
                seen = [v for v, own in zip(columns[name], labels, strict=True) if own == y and v is not None]
                known = set(columns[name]) - {None}
                return laplace(seen.count(item[name]), len(seen), k, len(known)) if item[name] in known else 1

            joints = exact_joints(labels, k, smooth_prior, lambda y: prod(chance(y, name) for name in "pqr"))
            assert_agrees(classifier.explain(rows(**{name: [v] for name, v in item.items()})), joints)


@pytest.mark.parametrize(("k", "smooth_prior"), CONVENTIONS)
@pytest.mark.parametrize("likelihood", ["multinomial", "bernoulli"])
def test_texts_agree_with_exact_fractions(k, smooth_prior, likelihood):
    random = np.random.default_rng(1)
    for _ in range(15):
        labels = [*"AB", *random.choice([*"ABC"], random.integers(1, 5)).tolist()]
        *bags, item = (
            random.choice([*"stuvw"], random.integers(1, 5)).tolist() for _ in range(len(labels) + 1)
        )
        vocabulary = set().union(*bags)

        def chance(y, bags=bags, labels=labels, item=item, vocabulary=vocabulary):
            own = [bag for bag, label in zip(bags, labels, strict=True) if label == y]
            if likelihood == "multinomial":
                said = [word for bag in own for word in bag]
                return prod(
                    laplace(said.count(w), len(said), k, len(vocabulary)) for w in item if w in vocabulary
                )
            return prod(
                laplace(sum((w in bag) == (w in item) for bag in own), len(own), k, 2) for w in vocabulary
            )

        recipe = homework("naive-bayes", likelihood=likelihood, k=float(k), smooth_prior=smooth_prior)
        classifier = train(texts(labels, [" ".join(bag) for bag in bags]), recipe).classifier
        assert_agrees(
            classifier.explain(messages(" ".join(item))), exact_joints(labels, k, smooth_prior, chance)
        )


@pytest.mark.parametrize(
    ("features", "peer"),
    [("counts", oracle.MultinomialNB), ("tf-idf", oracle.MultinomialNB), ("presence", oracle.BernoulliNB)],
)
def test_texts_agree_with_scikit_learn(features, peer):
    setup = set_up(small_texts(classes=3), homework("naive-bayes", [features], k=0.3))
    x, y = setup.train.x, setup.train.y
    assert fit(setup).predict(x).probabilities == approx(peer(alpha=0.3).fit(x, y).predict_proba(x))


def test_bell_curves_agree_with_scikit_learn_over_several_blocks():
    random, y = np.random.default_rng(0), np.arange(5000) % 3
    x = random.normal(y[:, None], [1, 2, 3]) * [1, 1e3, 1e-3] + [0, 1e9, 0]
    model = fit(set_up(matrix(x, y), homework("naive-bayes")))
    peer = oracle.GaussianNB(var_smoothing=0).fit(x, y)
    assert model.likelihoods[0].variances == approx(peer.var_)
    assert model.predict(x).scores == approx(peer.predict_joint_log_proba(x))


def test_sparse_bell_curves_equal_dense_ones():
    recipe = homework("naive-bayes", likelihood="gaussian", variance_floor=0.1)
    setup = set_up(small_texts(), recipe)
    x = dense(setup.train.x)
    as_table = fit(set_up(matrix(x, setup.train.y), recipe))
    assert fit(setup).predict(setup.train.x).scores == approx(as_table.predict(x).scores)


def test_units_and_constants_change_no_prediction():
    x = np.array([[1.0, 5], [1, 6], [2, 7], [4, 5], [3, 6.5]])

    def probabilities(x):
        return fit(set_up(matrix(x, "AABBB"), homework("naive-bayes"))).predict(x).probabilities

    assert probabilities(x * [1e-9, 1e12]) == approx(probabilities(x))
    assert probabilities(np.column_stack([x, np.full(5, 0.1)])) == approx(probabilities(x))


def test_another_k_needs_no_recount():
    first, second = (set_up(small_texts(), homework("naive-bayes", k=k)) for k in (1, 0.05))
    x = first.train.x
    assert fit(first).retuned("k", 0.05).predict(x).scores.tolist() == fit(second).predict(x).scores.tolist()


def test_negative_counts_are_refused_by_name():
    with pytest.raises(InputError, match="“debt” has negative"):
        train(table("AB", debt=[-1, 2]), homework("naive-bayes", likelihood="multinomial"))
