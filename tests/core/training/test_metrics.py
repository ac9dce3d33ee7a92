import numpy as np
import pytest
from sklearn import metrics as oracle
from sklearn.linear_model import LogisticRegression

import core
from core.data.split import Part
from core.training.metrics import METRICS
from core.training.timeline import Timeline
from tests.datasets import matrix


def overlapping(classes, size=300):
    """Classes of unequal size, which no model can part without mistakes."""
    random = np.random.default_rng(classes)
    y = random.choice(classes, size, p=np.arange(classes, 0, -1) ** 2 / (np.arange(classes + 1) ** 2).sum())
    return matrix(random.normal(y[:, None] * 0.8, 1, (size, 2)), y)


def held_out(experiment):
    rows = experiment.split.rows(Part.VALIDATION)
    return experiment.dataset.labels[rows], experiment.classifier.predict(experiment.dataset.items.take(rows))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("model", ["logistic", "tree"])
def test_every_metric_agrees_with_scikit_learn(model, classes):
    experiment = core.train(overlapping(classes), model=model, costs={("1", "0"): 5})
    (truth, found), ours = held_out(experiment), core.evaluate(experiment)
    chances, two = found.probabilities, classes == 2
    expected = {
        "accuracy": oracle.accuracy_score(truth, found.labels),
        "balanced-accuracy": oracle.balanced_accuracy_score(truth, found.labels),
        "f1": oracle.f1_score(truth, found.labels, average="binary" if two else "macro"),
        "auc": oracle.roc_auc_score(truth, chances[:, 1] if two else chances, multi_class="ovr"),
        "log-loss": oracle.log_loss(truth, chances),
        "cost": np.mean((truth != found.labels) * np.where((truth == 1) & (found.labels == 0), 5, 1)),
    }
    assert {name: each(ours.marked) for name, each in METRICS.items()} == pytest.approx(expected)
    public = (ours.balanced_accuracy, ours.auc, ours.log_loss, ours.cost)
    assert public == pytest.approx([expected[n] for n in ("balanced-accuracy", "auc", "log-loss", "cost")])


def test_an_interval_is_as_wide_as_the_figure_varies_between_samples():
    experiment = core.train(overlapping(2, 12_500), model="logistic", split=(20, 80, 0))
    marked, auc = core.evaluate(experiment).marked, METRICS["auc"]
    samples = [marked.take(rows) for rows in np.arange(10_000).reshape(40, -1)]
    widths = [np.diff(auc.interval(sample))[0] for sample in samples[:8]]
    assert np.mean(widths) == pytest.approx(2 * 1.96 * np.std(list(map(auc, samples))), rel=0.25)


def test_worked_example_7_a_miss_that_costs_five_moves_the_threshold_to_a_sixth():
    _, found = held_out(core.train(overlapping(2), model="logistic", costs={("1", "0"): 5}))
    chances = found.probabilities[:, 1]
    assert ((chances > 1 / 6) & (chances < 1 / 2)).any()
    assert (found.labels == (chances > 1 / 6)).all()


def test_of_many_classes_the_least_expected_cost_wins():
    _, found = held_out(
        core.train(overlapping(3), model="logistic", costs={(2, 0): 9, (2, 1): 6, (0, 1): 0.5})
    )
    expected = found.probabilities @ np.array([[0, 0.5, 1], [1, 0, 1], [9, 6, 0]])
    assert (found.labels == expected.argmin(axis=1)).all()
    assert (found.labels != found.probabilities.argmax(axis=1)).any()


def test_the_threshold_is_the_positive_classes():
    _, found = held_out(core.train(overlapping(2), model="naive-bayes", threshold=0.9, positive="0"))
    assert ((found.labels == 0) == (found.probabilities[:, 0] > 0.9)).all()


def test_balanced_class_weights_are_those_of_scikit_learn():
    settings = {"class-weight": "balanced", "real-shares": False, "penalty": 0, "standardize": False}
    dataset = overlapping(2)
    experiment = core.train(dataset, model="logistic", settings=settings, split=(100, 0, 0))
    x = np.column_stack([column.values for column in dataset.items.columns])
    peer = LogisticRegression(C=np.inf, class_weight="balanced", tol=1e-9).fit(x, dataset.labels)
    found = experiment.classifier.predict(dataset.items).probabilities
    np.testing.assert_allclose(found, peer.predict_proba(x), atol=5e-3)


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        ({"threshold": 0.3, "costs": {("1", "0"): 5}}, "only one of them"),
        ({"threshold": 0.3, "settings": {"cutoff": 1}}, "only one of them"),
        ({"threshold": 0.3, "model": "perceptron"}, "probabilities"),
        ({"costs": {("1", "0"): 5}, "model": "svm"}, "probabilities"),
        ({"threshold": 1.5}, "from 0 to 1"),
        ({"costs": {("1", "9"): 5}}, "no class “9”"),
        ({"costs": {("1", "0"): -1}}, "cost"),
        ({"costs": {"1": 5}}, "Give costs as"),
        ({"metric": "luck"}, "no metric “luck”"),
    ],
)
def test_a_way_of_deciding_that_cannot_work_is_refused(recipe, cause):
    with pytest.raises(core.InputError, match=cause):
        core.train(overlapping(2, 60), **recipe)


def test_the_curves_go_by_the_chosen_metric():
    experiment = core.train(overlapping(2), model="boosting", settings={"trees": 5}, metric="auc")
    timeline = Timeline.begin(experiment.setup()).advanced(5)
    assert timeline.snapshots[-1].chosen[1] == pytest.approx(core.evaluate(experiment).auc)
