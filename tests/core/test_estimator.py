import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.datasets import load_iris
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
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
UNLIKE_COPIES = {
    **dict.fromkeys(
        ("perceptron", "bandit", "network"), "A weight makes one larger step, not several steps."
    ),
    "knn": "A neighbour of weight 2 has two votes, but takes one place among the nearest.",
    "forest": "Its samples are drawn at random.",
    **dict.fromkeys(("logistic", "additive", "svm"), "The solver stops within 1e-6, not the 1e-7 asked for."),
}
AS_COPIES = {f"check_sample_weight_equivalence_on_{form}_data" for form in ("dense", "sparse")}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", MODELS)
def test_it_passes_scikit_learns_own_checks(model):
    estimator = Classifier(model, settings=SHORT_RUNS.get(model))
    results = check_estimator(estimator, expected_failed_checks=EXEMPT.get(model), on_fail=None)
    assert len(results) > 45
    failed = {each["check_name"] for each in results if each["status"] in ("failed", "xfail")}
    assert failed - (AS_COPIES if model in UNLIKE_COPIES else set()) == set(EXEMPT.get(model, ()))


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


@pytest.mark.filterwarnings("ignore::core.InputWarning")
@pytest.mark.parametrize("model", ["naive-bayes", "bayes-net", "logistic", "svm", "tree", "boosting"])
def test_a_weight_gives_the_model_that_as_many_copies_give(model):
    frame = pd.DataFrame(IRIS[0], columns=list("abcd")).assign(e=list("uvw") * 50)
    frame.loc[::9, "c"] = np.nan
    times = np.random.default_rng(0).integers(0, 5, 150)
    copies = np.repeat(np.arange(150), times)
    weighted = Classifier(model).fit(frame, IRIS[1], sample_weight=times)
    repeated = Classifier(model).fit(frame.iloc[copies], IRIS[1][copies])
    found, expected = (
        np.array([list(each.scores.values()) for each in core.predict(fitted.experiment_, frame)])
        for fitted in (weighted, repeated)
    )
    assert found == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("box", [pd.Series, pd.DataFrame])
@pytest.mark.parametrize(("dtype", "classes"), [("Int64", ("0", "1")), ("boolean", ("False", "True"))])
@pytest.mark.filterwarnings("ignore:A column-vector")
def test_nullable_labels_keep_their_names(box, dtype, classes):
    fitted = Classifier().fit(IRIS[0][:100], box(IRIS[1][:100]).astype(dtype))
    assert fitted.experiment_.dataset.classes == classes
    assert tuple(map(str, fitted.predict(IRIS[0][[0, 99]]))) == classes


@pytest.mark.parametrize("columns", [["sold", "price", "code"], ["remark", "price"]])
def test_a_frame_is_typed_as_load_types_it(columns):
    texts, random = small_texts(), np.random.default_rng(0)
    count = len(texts)
    frame = pd.DataFrame(
        {
            "sold": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 900, count), "D"),
            "price": [f"${price:.2f}" for price in random.uniform(5, 90, count)],
            "code": [f"A{row:04}" for row in range(count)],
            "remark": [message.body for message in texts.items.messages],
        }
    )[columns]
    fitted = Classifier().fit(frame, texts.labels)
    expected = core.train(core.load(frame.assign(label=texts.labels)), split=(100, 0, 0))
    assert fitted.experiment_.dataset.layout.columns == expected.dataset.layout.columns
    assert "category" not in expected.dataset.layout.columns.values()
    chances = [list(each.probabilities.values()) for each in core.predict(expected, frame)]
    assert fitted.predict_proba(frame) == pytest.approx(np.array(chances))


def test_a_frames_labels_are_never_merged_or_taken_from_its_columns():
    labels = np.array(["yes", "Yes", "1", "no", "NA"] * 4)
    frame = pd.DataFrame({"class": list("abcde") * 4})
    assert Classifier("tree").fit(frame, labels).predict(frame).tolist() == labels.tolist()


@pytest.mark.parametrize("model", ["", "naive-bayes"])
def test_a_sparse_matrix_is_never_made_dense(model):
    random = np.random.default_rng(0)
    x = sparse.random_array((3000, 15_000), density=0.002, format="csr", rng=random)
    y = x @ random.normal(size=15_000) > 0
    tracemalloc.start()
    try:
        accuracy = Classifier(model).fit(x, y).score(x, y)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert accuracy > 0.95
    assert peak < 3000 * 15_000 * 8 / 10


@pytest.mark.parametrize(
    "ensemble",
    [
        lambda member: VotingClassifier([("own", make_pipeline(StandardScaler(), member))]),
        lambda member: StackingClassifier([("own", member)], cv=2),
        lambda member: BaggingClassifier(member, n_estimators=1),
        OneVsRestClassifier,
    ],
    ids=["voting", "stacking", "bagging", "one-vs-rest"],
)
def test_a_named_class_is_refused_where_an_ensemble_renumbers_the_labels(ensemble):
    x, y = IRIS[0][50:], IRIS[1][50:]
    for rule in ({"positive": 1, "threshold": 0.05}, {"costs": {(1, 0): 9}}):
        with pytest.raises(core.InputError, match="renumbers the labels"):
            ensemble(Classifier(**rule)).fit(x, y)
        assert ensemble(Classifier(**rule)).fit(x, y - 1).score(x, y - 1) > 0.7


def test_in_an_ensemble_a_threshold_alone_is_the_second_classs():
    x, y = IRIS[0][50:], IRIS[1][50:]
    voted = VotingClassifier([("own", Classifier(threshold=0.05))]).fit(x, y).predict(x)
    assert voted.tolist() == Classifier(positive=2, threshold=0.05).fit(x, y).predict(x).tolist()
