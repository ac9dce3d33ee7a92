import runpy

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import core
from core.training.experiment import set_up
from core.training.recipe import Recipe
from core.training.refitting import refitted
from core.training.timeline import fit
from tests.datasets import matrix

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(300, 2))
Y = np.where(X[:, 0] + RANDOM.normal(size=300) > 2, "fraud", "ok")
ROWS = [{"x0": first, "x1": second} for first, second in X[:20]]


def test_a_refit_predicts_and_exports_what_scikit_learn_fits_on_every_item(tmp_path):
    experiment = core.train(matrix(X, Y), model="logistic", settings={"penalty": 0})
    expected = LogisticRegression(C=np.inf, tol=1e-9).fit(X, Y).predict_proba(X[:20])[:, 0]
    before, after = (
        [each.probabilities["fraud"] for each in core.predict(experiment, ROWS, refit=refit)]
        for refit in (False, True)
    )
    assert after == pytest.approx(expected, abs=2e-3) and before != pytest.approx(expected, abs=2e-3)
    core.export(experiment, tmp_path / "model.py", refit=True)
    predict = runpy.run_path(tmp_path / "model.py")["predict"]
    assert [predict(row)["probabilities"]["fraud"] for row in ROWS] == pytest.approx(after, abs=1e-6)


def test_a_refit_keeps_the_choices_that_were_validated():
    experiment = core.train(matrix(X, Y), model="knn")
    again = refitted(experiment)
    assert again.split.sizes() == (300, 0, 0)
    assert again.recipe.settings == experiment.recipe.settings
    assert (again.recipe.positive, again.recipe.metric, again.classifier.rule.source) == (
        "fraud",
        "f1",
        "folds",
    )


def test_a_model_that_was_stopped_early_is_refitted_as_far():
    setup = set_up(matrix(X, Y), Recipe(model="boosting", settings={"trees": 30}, metric="auc"))
    assert refitted(core.Experiment.of(setup, fit(setup, 4))).classifier.model.step == 4


def test_an_exported_model_cannot_be_refitted(tmp_path):
    core.export_model(core.train(matrix(X, Y)), tmp_path / "a.perceptory")
    with pytest.raises(core.InputError, match="no items to refit"):
        core.predict(core.open_saved(tmp_path / "a.perceptory"), ROWS, refit=True)
