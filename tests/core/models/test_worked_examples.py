"""Textbooks' worked examples, with the values that a hand calculation gives."""

import numpy as np
import pytest
from pytest import approx

from core.base.frozen import dense, replace
from core.data.columns import Category
from core.data.dataset import Dataset
from core.data.items import Column, Table
from core.models.hand_set import BIAS, HandSet
from core.models.scores import softmax
from core.training.experiment import set_up, train
from core.training.timeline import fit
from tests.datasets import homework, messages, rows, table, texts


def no_rows(classes, *columns):
    return Dataset("by hand", Table(columns), np.zeros(0, np.int32), classes)


def yes_or_no(name):
    return Column(name, np.zeros(0), Category(("no", "yes"), declared=True))


def numbers(*names):
    return (Column(name, np.zeros(0)) for name in names)


def chances(spam, safe):
    return {"yes": {"spam": spam, "safe": safe}, "no": {"spam": 1 - spam, "safe": 1 - safe}}


@pytest.mark.parametrize(
    ("second", "safe_joint", "posterior"), [(0.07, 0.0294, 0.1404), (0.007, 0.00294, 0.6202)]
)
def test_bayes_rule(second, safe_joint, posterior):
    hand_set = HandSet({"spam": 0.4, "safe": 0.6}, {"a": chances(0.1, 0.7), "b": chances(0.12, second)})
    dataset = no_rows(("safe", "spam"), yes_or_no("a"), yes_or_no("b"))
    classifier = train(dataset, replace(homework("naive-bayes"), hand_set=hand_set)).classifier
    explanation = classifier.explain(rows(a=["yes"], b=["yes"]))
    assert np.exp(explanation.scores) == approx([safe_joint, 0.0048])
    assert explanation.probabilities[1] == approx(posterior, abs=5e-5)


COUNTING = table(
    ["spam", "spam", "spam", "safe", "safe"], known=["no", "no", "yes", "yes", "yes"], free=[2, 1, 2, 0, 1]
)


@pytest.mark.parametrize(("k", "smooth_prior", "spam"), [(0, False, 0.25), (1, False, 0.4), (1, True, 0.372)])
def test_counting(k, smooth_prior, spam):
    recipe = homework("naive-bayes", likelihood="categorical", k=k, smooth_prior=smooth_prior)
    verdicts = train(COUNTING, recipe).classifier.predict(rows(known=["yes"], free=[1]))
    assert verdicts.probabilities[0, 1] == approx(spam, abs=5e-4)


def test_a_zero_count_rules_a_class_out_and_is_named():
    classifier = train(COUNTING, homework("naive-bayes", likelihood="categorical", k=0)).classifier
    explanation = classifier.explain(rows(known=["yes"], free=[0]))
    assert explanation.terms.factors[1].tolist() == [1 / 2, 0]
    assert explanation.probabilities.tolist() == [1, 0]
    assert "“spam” is ruled out by “free = 0”" in explanation.notes[0]

    hopeless = classifier.explain(rows(known=["no"], free=[0]))
    assert hopeless.notes[0].startswith("Every class is impossible")
    assert not np.isnan(hopeless.probabilities).any()


@pytest.mark.parametrize(("k", "theta"), [(0, 2 / 3), (1, 3 / 5), (100, 102 / 203)])
def test_maximum_likelihood_and_laplace(k, theta):
    dataset = table(["spam", "spam", "safe"], anything=[1, 1, 1])
    assert train(dataset, homework("naive-bayes", k=k, smooth_prior=True)).classifier.model.prior[
        1
    ] == approx(theta)


def test_logs_survive_where_the_product_underflows():
    assert softmax(np.array([[0, 4.5]]))[0, 1] == approx(0.989, abs=5e-4)
    names = [f"f{j}" for j in range(400)]
    hand_set = HandSet({"spam": 0.5, "safe": 0.5}, dict.fromkeys(names, chances(0.001, 0.001)))
    dataset = no_rows(("safe", "spam"), *map(yes_or_no, names))
    classifier = train(dataset, replace(homework("naive-bayes"), hand_set=hand_set)).classifier
    explanation = classifier.explain(rows(**{name: ["yes"] for name in names}))
    assert explanation.terms.factors[:, 1].prod() == 0
    assert explanation.terms.scores[:, 1].sum() == approx(-2763.1, abs=0.05)
    assert explanation.probabilities == approx([0.5, 0.5])


def test_tf_idf():
    title = "Guardians of the Galaxy"
    dataset = texts(["a", "b", "b"], [title, f"{title} Vol. 2", f"{title} Vol. 3"])

    def vectors(features):
        setup = set_up(dataset, homework("logistic", [features]))
        names = setup.extractor.schema.names
        return [{word: v for word, v in zip(names, row, strict=True) if v} for row in dense(setup.train.x)]

    frequencies, weighted = vectors("frequency"), vectors("tf-idf")
    assert list(frequencies[0].values()) == approx([1 / 4] * 4)
    assert list(frequencies[1].values()) == approx([1 / 6] * 6)
    assert weighted[0] == {}
    assert weighted[1] == approx({"vol": 0.0676, "2": 0.1831}, abs=5e-5)


def by_hand(classes, weights, item):
    recipe = replace(homework("logistic"), hand_set=HandSet(weights=weights))
    return train(no_rows(classes, *numbers(*item)), recipe).classifier.explain(rows(**item))


def test_sigmoid():
    explanation = by_hand(("-1", "+1"), {"+1": {BIAS: -3, "a": 4, "b": 2}}, {"a": [2], "b": [0]})
    assert explanation.scores.tolist() == [0, 5]
    assert explanation.probabilities[1] == approx(0.9933, abs=5e-5)


def test_softmax():
    explanation = by_hand(("A", "B", "C"), {"A": {"f": 5}, "B": {"f": 6}, "C": {"f": -2}}, {"f": [1]})
    assert explanation.probabilities == approx([0.2689, 0.7309, 0.0002], abs=5e-5)
    assert softmax(np.array([[0, 1.7]]))[0, 1] == approx(1 / (1 + np.exp(-1.7)))


def test_multiclass_perceptron():
    dataset = table("ABC", a=[1, 0, 1], b=[0, 1, 1])
    model = train(dataset, homework("perceptron", passes=1, bias=False)).classifier.model
    assert model.weights[:, :-1].tolist() == [[0, -1], [-1, 0], [1, 1]]


def test_an_update_moves_its_own_activation_by_the_squared_length():
    setup = set_up(table("AB", a=[3, 0], b=[4, 1]), homework("perceptron"))
    before, after = (fit(setup, step).predict(setup.train.x).scores[0, 1] for step in (0, 1))
    assert before - after == 1 + 3**2 + 4**2


def test_baseline():
    labels = ["safe"] * 66 + ["spam"] * 34
    classifier = train(texts(labels, labels), homework("baseline")).classifier
    verdicts = classifier.predict(messages("spam", "safe"))
    assert verdicts.labels.tolist() == [0, 0]
    assert verdicts.probabilities[0] == approx([0.66, 0.34])


def test_the_perceptron_of_the_berkeley_notes():
    data = table("-+++-", a=[1, 3, 2, 3, 2], b=[1, 2, 4, 4, 3])
    recipe = replace(homework("perceptron", passes=1), hand_set=HandSet(weights={"+": {BIAS: -1}}))
    model = train(data, recipe).classifier.model
    assert model.written(model.weights[0]).tolist() == [-1, 1, -1]


def test_gaussian_naive_bayes_with_sample_variances():
    data = table(
        ["male"] * 4 + ["female"] * 4,
        height=[6, 5.92, 5.58, 5.92, 5, 5.5, 5.42, 5.75],
        weight=[180, 190, 170, 165, 100, 150, 130, 150],
        foot=[12, 11, 12, 10, 6, 8, 7, 9],
    )
    classifier = train(data, homework("naive-bayes", variance="sample")).classifier
    joints = np.exp(classifier.explain(rows(height=[6], weight=[130], foot=[8])).scores)
    assert joints == approx([5.378e-4, 6.197e-9], rel=1e-4)
