import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.datasets import load_iris
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import core
import perceptory
from core.models import MODELS
from perceptory import Classifier
from tests.datasets import SHORT_RUNS, small_pictures, small_texts

IRIS = load_iris(return_X_y=True)
EXEMPT = {
    "knn": {
        "check_classifiers_train": "A tied vote goes to the nearer neighbour, and not to the first class."
    },
    "bandit": {
        "check_classifiers_train": "It is only told whether its guess was right, and scores under 83%."
    },
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", MODELS)
def test_it_passes_scikit_learns_own_checks(model):
    estimator = Classifier(model, settings=SHORT_RUNS.get(model))
    results = check_estimator(estimator, expected_failed_checks=EXEMPT.get(model), on_fail=None)
    assert len(results) > 45
    failed = {each["check_name"] for each in results if each["status"] in ("failed", "xfail")}
    assert failed == set(EXEMPT.get(model, ()))


def test_in_a_pipeline_it_gives_scikit_learns_probabilities():
    ours = Classifier("logistic", settings={"penalty": 1, "standardize": False})
    found, expected = (
        make_pipeline(StandardScaler(), last).fit(*IRIS).predict_proba(IRIS[0])
        for last in (ours, LogisticRegression(tol=1e-9))
    )
    assert found == pytest.approx(expected, abs=2e-3)


def test_a_grid_goes_over_models_and_single_settings():
    grid = [{"model": ["baseline"]}, {"model": ["tree"], "settings__depth": [1, 3]}]
    search = GridSearchCV(Classifier(), grid, cv=3).fit(*IRIS)
    assert search.cv_results_["mean_test_score"][:2] == pytest.approx([1 / 3, 2 / 3], abs=0.02)
    assert search.best_estimator_.experiment_.recipe.settings["depth"] == 3


@pytest.mark.parametrize(
    "frame", [pd.DataFrame, pl.DataFrame, lambda own: list(zip(*own.values(), strict=True))]
)
def test_columns_keep_their_types_and_labels_their_order(frame):
    rows = frame({"size": [1.0, 2, 3, 7, 8, 9], "kind": list("uuvvww")})
    labels = np.array(["10", "10", "9", "9", "100", "100"])
    fitted = Classifier("tree").fit(rows, labels)
    assert list(fitted.experiment_.dataset.layout.columns.values()) == ["number", "category"]
    assert fitted.predict(rows).tolist() == labels.tolist()
    assert fitted.classes_[fitted.predict_proba(rows).argmax(axis=1)].tolist() == labels.tolist()


def test_texts_and_pictures_need_no_transformer():
    texts, pictures = small_texts(), small_pictures(30)
    bodies = [message.body for message in texts.items.messages]
    for items in (bodies, pd.Series(bodies)):
        assert cross_val_score(Classifier(), items, texts.labels, cv=2).min() > 0.9
    counted = make_pipeline(CountVectorizer(), Classifier("perceptron"))
    assert cross_val_score(counted, bodies, texts.labels, cv=2, scoring="roc_auc").min() > 0.9
    grids = pictures.items.pixels.reshape(-1, 20, 20)
    assert cross_val_score(Classifier("knn"), grids, pictures.labels, cv=2).min() > 0.9


def test_the_decision_function_is_the_second_classs_whichever_is_positive():
    x, y = IRIS[0][50:], IRIS[1][50:]
    fitted = Classifier("perceptron", settings={"cutoff": 1}, positive=1).fit(x, y)
    assert ((fitted.decision_function(x) > 0) == (fitted.predict(x) == 2)).all()


def test_perceptory_is_core_and_needs_no_scikit_learn():
    assert all(getattr(perceptory, name) is getattr(core, name) for name in core.__all__)
    script = (
        "import sys; sys.modules['sklearn'] = None; from perceptory import *; "
        "print(evaluate(train('iris')).rows); import perceptory; perceptory.Classifier"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (ran.stdout.strip(), "pip install scikit-learn" in ran.stderr) == ("30", True)
