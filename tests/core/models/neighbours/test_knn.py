import numpy as np
import pytest
from pytest import approx
from sklearn.neighbors import KNeighborsClassifier

from core.training.experiment import set_up, train
from core.training.recipe import Recipe
from core.training.timeline import fit
from tests.datasets import homework, matrix, rows, small_pictures, small_texts, table


@pytest.mark.parametrize("distance", ["euclidean", "cosine"])
@pytest.mark.parametrize(("width", "offset"), [(2, 0), (20, 0), (20, 1000)])
@pytest.mark.parametrize("k", [1, 5, 40])
def test_votes_agree_with_scikit_learn(distance, width, offset, k):
    random = np.random.default_rng(0)
    x, probes = random.normal(offset * (distance == "euclidean"), 1, (2, 300, width))
    y = random.integers(3, size=300)
    model = fit(set_up(matrix(x, y), homework("knn", neighbours=k, distance=distance)))
    peer = KNeighborsClassifier(k, metric=distance).fit(x, y)
    assert model.predict(probes).probabilities == approx(peer.predict_proba(probes))
    assert model.nearest(probes)[1] == approx(peer.kneighbors(probes)[0], abs=1e-4)


@pytest.mark.parametrize("distance", ["euclidean", "cosine"])
@pytest.mark.parametrize(("build", "features"), [(small_texts, "tf-idf"), (small_pictures, "pixels")])
def test_distances_agree_on_texts_and_pictures(build, features, distance):
    setup = set_up(build(), Recipe(model="knn", features=(features,), settings={"distance": distance}))
    peer = KNeighborsClassifier(setup.settings["neighbours"], metric=distance).fit(
        setup.train.x, setup.train.y
    )
    assert fit(setup).nearest(setup.validation.x)[1] == approx(
        peer.kneighbors(setup.validation.x)[0], abs=1e-3
    )


def test_a_tied_vote_goes_to_the_nearer_neighbour():
    classifier = train(table("ABAB", a=[0, 3, 10, 20]), homework("knn", neighbours=2)).classifier
    explanation = classifier.explain(rows(a=[2]))
    assert explanation.verdict == "B"
    assert explanation.terms.examples.tolist() == [1, 0]
    assert explanation.terms.values == (1, 2)
    assert "tied" in explanation.notes[0]


@pytest.mark.parametrize("width", [2, 12])
def test_of_equally_distant_examples_the_earlier_is_nearer(width):
    x = np.random.default_rng(0).integers(3, size=(60, width)).astype(float)
    model = fit(set_up(matrix(x, np.arange(60) % 2), homework("knn", neighbours=4)))
    distances = ((x[:30, None] - x) ** 2).sum(axis=2)
    assert model.nearest(x[:30])[0].tolist() == distances.argsort(axis=1, kind="stable")[:, :4].tolist()


@pytest.mark.parametrize("scale", [1, 1e-25, 1e40])
def test_a_wide_table_has_the_neighbours_of_the_plain_rule(scale):
    random = np.random.default_rng(0)
    # Most examples differ by less than single precision can tell.
    x = random.normal(size=(4, 60)).repeat(50, axis=0) + 1e-9 * random.normal(size=(200, 60))
    x[:100] = 1e-25 * random.normal(size=(100, 60))
    y, probes = random.integers(3, size=200), x[::5] + scale * random.normal(size=(40, 60)) * 1e-9
    model = fit(set_up(matrix(x, y), homework("knn")))
    distances = np.linalg.norm(probes[:, None] - x, axis=2)
    assert model.nearest(probes)[1] == approx(np.sort(distances)[:, :5], rel=1e-9, abs=0)
