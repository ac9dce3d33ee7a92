"""A SciPy matrix as a table. The same numbers in a dense array are the oracle."""

import numpy as np
import pytest
from scipy import sparse

import core

RANDOM = np.random.default_rng(0)
X = RANDOM.integers(-1, 4, (120, 12)) * (RANDOM.random((120, 12)) < 0.3) * 1.0
X[:, :3] = X[:, :3] > 0
Y = (X @ RANDOM.normal(size=12) > 0).astype(int)
X[3, 8] = X[5, 1] = np.nan


def scores(model, items):
    return np.array([list(each.scores.values()) for each in core.predict(model, items)])


@pytest.mark.filterwarnings("ignore::core.InputWarning")
@pytest.mark.parametrize("model", ["naive-bayes", "logistic", "svm", "knn", "tree", "bayes-net"])
def test_it_gives_the_model_that_a_dense_array_gives(model):
    found, expected = (
        core.train(core.from_items(x, Y), model=model, split=(100, 0, 0)) for x in (sparse.coo_matrix(X), X)
    )
    for trained, items in ((found, sparse.csc_array(X)), (found, X), (expected, sparse.csr_array(X))):
        assert scores(trained, items) == pytest.approx(scores(expected, X), abs=0.01)


@pytest.mark.parametrize("recipe", [("logistic", {}), ("naive-bayes", {"likelihood": "bernoulli"})], ids=str)
def test_its_model_is_saved_explained_and_exported_like_any_other(tmp_path, recipe):
    data = core.from_items(sparse.csr_array(-X), Y)
    core.save(core.train(data, model=recipe[0], settings=recipe[1]), tmp_path / "a.perceptory")
    model = core.open_saved(tmp_path / "a.perceptory")
    assert model.dataset.items["column 5"].values.tolist() == (-X[:, 4]).tolist()
    assert core.evaluate(model, data).rows == len(Y)
    found = core.explain(model, -X[0])
    assert found.base["1"] + sum(term.scores["1"] for term in found.terms) == pytest.approx(found.scores["1"])
    core.export(model, tmp_path / "model.py")
    exec((tmp_path / "model.py").read_text(), module := {"__name__": "model"})
    rows = [dict(zip(model.dataset.layout.columns, row, strict=True)) for row in (-X).tolist()]
    verdicts = [each.label for each in core.predict(model, sparse.csr_array(-X))]
    assert [module["predict"](row)["label"] for row in rows] == verdicts


def test_the_callers_matrix_stays_writable_and_infinity_is_refused():
    matrix = sparse.csr_array(X)
    core.from_items(matrix, Y)
    matrix.data[0] = np.inf
    with pytest.raises(core.InputError, match="must be finite"):
        core.from_items(matrix, Y)
