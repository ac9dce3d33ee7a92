"""The positive class, the metric and the threshold follow from the user's data."""

from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics as oracle

import core
from core.base.frozen import replace
from core.data.split import Part
from core.evaluation import scoring
from core.files.report import report
from core.selection import comparison
from core.selection.comparison import search
from core.training.experiment import set_up, train
from core.training.frame import Frame
from core.training.preparation import prepare
from core.training.recipe import Recipe
from core.training.thresholds import best_threshold
from core.views.working import working
from tests.datasets import SHORT_RUNS, matrix

RARE_CLASS = Path(__file__).parents[2] / "cases" / "rare-class.csv"
BALANCED = {"class-weight": "balanced"}


def two_classes(share, names=("fraud", "ok"), size=1000, seed=0):
    """The first name has this share of the items, and lies two deviations from the second."""
    random = np.random.default_rng(seed)
    is_first = random.permutation(size) < share * size
    return matrix(random.normal(is_first[:, None] * [2, 0], 1, (size, 2)), np.where(is_first, *names))


def positive_of(experiment):
    return experiment.classifier.classes[experiment.classifier.positive]


@pytest.mark.parametrize(
    ("share", "names", "given", "positive", "metric"),
    [
        (0.05, ("fraud", "ok"), {}, "fraud", "f1"),
        (0.2, ("fraud", "ok"), {}, "fraud", "accuracy"),
        (0.3, ("fraud", "ok"), {}, "ok", "accuracy"),
        (0.05, ("no", "yes"), {}, "yes", "accuracy"),
        (0.05, ("0", "1"), {}, "1", "accuracy"),
        (0.5, ("TRUE", "false"), {}, "TRUE", "accuracy"),
        (0.5, ("+", "-"), {}, "+", "accuracy"),
        (0.05, ("fraud", "ok"), {"threshold": 0.3}, "ok", "accuracy"),
        (0.05, ("fraud", "ok"), {"settings": {"cutoff": 1}}, "ok", "accuracy"),
        (0.05, ("fraud", "ok"), {"positive": "ok"}, "ok", "accuracy"),
        (0.05, ("fraud", "ok"), {"metric": "auc"}, "fraud", "auc"),
        (0.05, ("fraud", "ok"), {"costs": (("fraud", "ok", 5),)}, "fraud", "cost"),
        (0.05, ("fraud", "ok"), {"textbook": True}, "ok", "accuracy"),
    ],
)
def test_the_positive_class_and_the_metric_suit_the_problem(share, names, given, positive, metric):
    experiment = train(two_classes(share, names, 200), Recipe(model="naive-bayes", **given))
    assert (positive_of(experiment), experiment.recipe.metric) == (positive, metric)


def test_a_rare_class_is_judged_and_thresholded_for_itself():
    experiment = core.train(RARE_CLASS)
    rule, rows = experiment.classifier.rule, experiment.split.rows(Part.VALIDATION)
    assert (positive_of(experiment), experiment.recipe.metric, rule.source) == ("fraud", "f1", "folds")
    found = experiment.classifier.predict(experiment.dataset.items.take(rows))
    is_fraud, chances = experiment.dataset.labels[rows] == 0, found.probabilities[:, 0]
    assert ((found.labels == 0) == (chances > rule.threshold)).all()
    figure = oracle.f1_score(is_fraud, found.labels == 0)
    assert figure > 0.2 and figure > oracle.f1_score(is_fraud, chances > 0.5)
    page = report(experiment)
    assert f"{figure:.1%}" in page and f"exceeds {rule.threshold}, a threshold chosen on folds" in page


def test_the_threshold_owes_nothing_to_validation_or_test():
    setup = set_up(two_classes(0.05), Recipe(positive="fraud", metric="f1"))
    labels = np.where(setup.split.parts == Part.TRAIN, setup.dataset.labels, 1 - setup.dataset.labels)
    flipped = prepare(replace(setup.dataset, labels=labels), setup.split, setup.recipe)
    assert flipped.rule.threshold == setup.rule.threshold != 0.5


@pytest.mark.parametrize("metric", ["f1", "balanced-accuracy"])
def test_the_threshold_is_the_one_that_theory_gives_for_true_probabilities(metric):
    """That is half the best F1 or, for balanced accuracy, the share of the positive class."""
    random = np.random.default_rng(1)
    chances = 1 / (1 + np.exp(-random.normal(-4, 2, 50_000)))
    is_positive = random.random(len(chances)) < chances
    found = best_threshold(metric, is_positive, chances, np.ones(len(chances)))
    expected = oracle.f1_score(is_positive, chances > found) / 2 if metric == "f1" else is_positive.mean()
    assert found == pytest.approx(expected, rel=0.15)


def test_a_saved_threshold_is_kept(tmp_path):
    experiment = core.train(two_classes(0.05))
    core.save(experiment, tmp_path / "a.perceptory")
    assert (
        core.open_saved(tmp_path / "a.perceptory").classifier.rule.threshold
        == experiment.classifier.rule.level
    )


@pytest.mark.parametrize(
    ("share", "given"), [(0.25, {"costs": (("fraud", "ok", 5),)}), (0.06, {}), (0.06, {"settings": BALANCED})]
)
def test_compare_and_the_search_go_by_the_metric_with_one_baseline(share, given):
    setup = set_up(two_classes(share, size=250), Recipe(**given))
    is_fraud = setup.validation.y == 0
    rows = [
        comparison.attempt(comparison.candidates(setup, model)[0], setup, {}).row()
        for model in ("baseline", "perceptron", "logistic")[:: 2 if setup.recipe.costs else 1]
    ]
    # Both under these costs and by F1, the best single answer is to flag every item.
    flag_all = (~is_fraud).mean() if setup.recipe.costs else oracle.f1_score(is_fraud, np.ones_like(is_fraud))
    assert [rows[0].scores.validation, *(row.scores.baseline for row in rows)] == pytest.approx(
        [flag_all] * (len(rows) + 1)
    )
    assert comparison.ranked(rows)[0].recipe.model != "baseline"
    if setup.recipe.costs:
        assert 0 < -search(setup).merit <= rows[-1].scores.validation


def test_costs_judge_the_warnings_and_the_importances():
    """Few items are likelier than not to be fraud, so this model is less accurate than the baseline."""
    experiment = core.train(two_classes(0.12), costs={("fraud", "ok"): 30})
    found = scoring.evaluate(experiment, Part.VALIDATION)
    assert found.metrics.accuracy < found.metrics.baseline
    assert not any("no better" in warning for warning in found.warnings)
    assert core.importance(experiment) == core.importance(experiment, metric="cost")


@pytest.mark.parametrize("model", ["logistic", "naive-bayes", "tree", "boosting", "knn", "network"])
@pytest.mark.parametrize("classes", [2, 3])
def test_class_weights_decide_the_verdict_and_a_term_takes_them_out_of_the_probabilities(model, classes):
    random = np.random.default_rng(classes)
    y = random.choice(classes, 300, p=[0.9, 0.1] if classes == 2 else [0.7, 0.2, 0.1])
    dataset, settings = (
        matrix(random.normal(y[:, None], 1, (300, 2)), y),
        BALANCED | SHORT_RUNS.get(model, {}),
    )
    ours, weighted = (
        core.train(dataset, model=model, settings=settings | {"real-shares": real}) for real in (True, False)
    )
    found, before = (each.classifier.predict(dataset.items) for each in (ours, weighted))
    # Boosting fits its rare items anyway, so it takes on only a part of the weights.
    factors = np.exp(ours.classifier.correction) if model == "boosting" else ours.training_counts
    expected = before.probabilities * factors
    assert found.probabilities == pytest.approx(expected / expected.sum(axis=1, keepdims=True))
    assert (found.labels == before.labels).all()

    item = dataset.items.take(np.array([int(before.probabilities.max(axis=1).argmin())]))
    explanation = ours.classifier.explain(item)
    assert explanation.terms.names[-1] == "real class shares"
    assert explanation.terms.base + explanation.terms.scores.sum(axis=0) == pytest.approx(explanation.scores)
    sections = working(Frame(ours.setup(), ours.classifier), item)
    assert sections[-1].lines[-1] == (f"verdict: {explanation.verdict}",)


@pytest.mark.parametrize(("model", "settings"), [("logistic", {}), ("forest", {"trees": 15})])
def test_with_class_weights_the_mean_probability_is_the_real_share(model, settings):
    experiment = core.train(two_classes(0.015, size=4000), model=model, settings=BALANCED | settings)
    fresh = two_classes(0.015, size=4000, seed=1)
    found = experiment.classifier.predict(fresh.items)
    assert found.probabilities[:, 0].mean() == pytest.approx(0.015, abs=0.005)
    assert (found.labels == 0).sum() > 2 * (found.probabilities[:, 0] > 0.5).sum()
