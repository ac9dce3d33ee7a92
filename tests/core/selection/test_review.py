"""Importance, the labelling queue, suspect labels and the quick search."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import core
from core.base.frozen import replace
from core.data.split import Part
from core.selection.comparison import compare, ranked
from core.training.experiment import set_up
from core.training.recipe import Recipe
from tests.datasets import matrix, small_pictures, small_table, small_texts, small_tickets


def test_importance_is_what_shuffling_a_column_costs():
    random = np.random.default_rng(0)
    x = random.normal(size=(2000, 3))
    y = x @ [2, 0.8, 0] + random.logistic(size=2000) > 0
    experiment = core.train(matrix(x, y), model="logistic", metric="auc")
    rows = experiment.split.rows(Part.VALIDATION)

    def area(shown):
        return roc_auc_score(
            y[rows], experiment.classifier.predict(matrix(shown, y[rows]).items).scores[:, 1]
        )

    found = core.importance(experiment)
    assert [each.name for each in found] == ["x0", "x1", "x2"]
    for j, (_, loss, (low, high)) in enumerate(found):
        shuffled = [np.where(np.arange(3) == j, random.permutation(x[rows]), x[rows]) for _ in range(20)]
        assert loss == pytest.approx(area(x[rows]) - np.mean(list(map(area, shuffled))), abs=0.02)
        assert (low < loss < high, low > 0) == (True, j < 2)
    assert core.importance(experiment, metric="log-loss")[0].importance > 0.3


def test_a_text_is_shuffled_as_one_column():
    found = core.importance(core.train(small_tickets(150), features=["counts", "columns"]))
    assert {each.name for each in found} == {"body", "length", "mass", "site", "ringed"}
    assert {each.name: each.importance for each in found}["body"] > 0.1


@pytest.mark.parametrize(
    ("data", "split", "cause"),
    [(small_pictures, (60, 20, 20), "Pictures"), (small_table, (100, 0, 0), "share")],
)
def test_importance_says_why_it_cannot_be_measured(data, split, cause):
    with pytest.raises(core.InputError, match=cause):
        core.importance(core.train(data(30), split=split))


def test_the_queue_starts_with_the_smallest_margin_and_counts_the_sources_rows():
    whole = small_texts(90, 3)
    bodies = [each.body for each in whole.items.messages]
    labels = [None if row % 4 == 1 else whole.classes[label] for row, label in enumerate(whole.labels)]
    experiment = core.train(core.from_items(bodies, labels, unlabelled=True), model="logistic")
    predictions = dict(enumerate(core.predict(experiment, bodies), 1))
    margins = {n: np.diff(sorted(each.probabilities.values()))[-1] for n, each in predictions.items()}
    found = core.review(experiment, unlabelled=5)
    assert [each.item for each in found] == sorted(range(2, 91, 4), key=margins.get)[:5]
    for item, label, verdict, probability in found:
        own = predictions[item]
        assert (label, verdict, probability) == (None, own.label, pytest.approx(own.probabilities[own.label]))


@pytest.mark.parametrize("model", ["naive-bayes", "knn", "svm"])
def test_planted_labels_are_the_first_suspects_and_no_test_item_is_among_them(model):
    experiment = core.train(small_texts(120), model=model)
    parts, labels = experiment.split, experiment.dataset.labels.copy()
    planted = [*parts.rows(Part.TRAIN)[[3, 30]], parts.rows(Part.VALIDATION)[2]]
    labels[[*planted, *parts.rows(Part.TEST)[:3]]] ^= 1
    wrong = replace(experiment, dataset=replace(experiment.dataset, labels=labels))
    found = core.review(wrong, suspect=1000)
    assert {each.item - 1 for each in found[:3]} == set(planted)
    assert all(each.label != each.verdict for each in found[:3])
    assert {each.item - 1 for each in found} == set(np.flatnonzero(parts.parts != Part.TEST))


def test_auto_finds_a_recipe_that_trains_back_to_the_same_model():
    x = np.random.default_rng(0).normal(size=(400, 2))
    dataset = matrix(x, x[:, 0] * x[:, 1] > 0)
    found, best = core.train(dataset, model="auto"), ranked(compare(set_up(dataset, Recipe())))[0]
    assert core.evaluate(found).accuracy >= best.scores.validation - 0.02 > 0.9
    recipe = found.recipe
    again = core.train(dataset, model=recipe.model, features=recipe.features, settings=recipe.settings)
    assert (
        again.classifier.predict(dataset.items).scores == found.classifier.predict(dataset.items).scores
    ).all()
