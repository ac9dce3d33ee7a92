import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from core.data.bundled import load_bundled
from core.data.split import Part
from core.training.experiment import set_up
from core.training.recipe import Recipe
from core.training.timeline import fit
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
