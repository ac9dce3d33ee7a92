import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import StandardScaler

from core.data.bundled import load_bundled
from core.data.split import Part
from core.training.experiment import set_up
from core.training.recipe import Recipe
from core.training.timeline import fit
from core.views.boundary.groups import find_groups
from core.views.boundary.principal import project


def test_the_plane_is_scikit_learn_s_on_the_standardised_training_part():
    setup = set_up(load_bundled("iris"), Recipe())
    scaled = StandardScaler().fit_transform(setup.measurements.matrices[0])
    oracle, found = PCA(2).fit(scaled), project(setup)
    assert found.plane.explained == pytest.approx(oracle.explained_variance_ratio_.sum())
    assert np.abs(found.scatter.of_rows(setup.train.rows)) == pytest.approx(np.abs(oracle.transform(scaled)))
    assert not set(found.scatter.rows) & set(setup.split.rows(Part.TEST))


def test_the_middle_of_the_plane_is_the_mean_item():
    setup = set_up(load_bundled("iris"), Recipe(model="naive-bayes"))
    middle = project(setup).plane.features(setup.classifier(fit(setup)), np.zeros((1, 2)))
    assert middle[0] == pytest.approx(setup.train.x.mean(axis=0))


@pytest.mark.parametrize("model", ["naive-bayes", "bayes-net", "logistic", "tree"])
def test_a_slice_through_categories_gives_most_items_their_own_verdict(model):
    setup = set_up(load_bundled("votes"), Recipe(model=model))
    classifier, found = setup.classifier(fit(setup)), project(setup)
    on_plane = classifier.predict_features(
        found.plane.features(classifier, found.scatter.of_rows(setup.train.rows))
    )
    assert (on_plane.labels == classifier.predict_features(setup.train.x).labels).mean() > 0.85


def test_groups_are_scikit_learn_s_whatever_the_labels():
    random = np.random.default_rng(0)
    labels = random.integers(4, size=200)
    x = random.normal(size=(4, 6))[labels] * 5 + random.normal(size=(200, 6))
    everything = np.ones(200, bool)
    groups = find_groups(x, everything, labels, 4)
    assert adjusted_rand_score(groups.members, KMeans(4, n_init=5, random_state=0).fit_predict(x)) == 1
    assert groups.agreement == 1
    shuffled = find_groups(x, everything, random.permutation(labels), 4)
    assert np.array_equal(shuffled.members, groups.members)
    assert shuffled.agreement < 0.5
