import tracemalloc

import numpy as np
import pytest

import core
from core.base.limits import Limit
from core.training import room
from core.training.experiment import set_up
from core.training.recipe import Recipe
from core.training.timeline import fit
from tests.datasets import matrix, small_table, texts


def many_classes(classes, words):
    """Each class has two texts, with words of its own and one that all share."""
    bodies = [" ".join(["the", *(f"w{n}" for n in own)]) for own in np.arange(words).reshape(2 * classes, -1)]
    return texts([f"c{row // 2}" for row in range(len(bodies))], bodies)


def test_too_many_classes_by_features_are_refused_with_a_remedy_that_works():
    dataset, whole = many_classes(1000, 60_000), (100, 0, 0)
    for model in ("naive-bayes", "logistic"):
        with pytest.raises(core.InputError, match=r"1,000 classes × 60,001 features.*Raise min-documents"):
            core.train(dataset, model=model, features=["counts"], split=whole)
    fewer = core.train(dataset, model="naive-bayes", settings={"min-documents": 2}, split=whole)
    assert fewer.classifier.model.step == 2000


def test_the_default_for_texts_keeps_few_enough_terms_for_any_number_of_classes():
    setup = set_up(many_classes(1000, 60_000), Recipe(settings={"penalty": 1}, split=(100, 0, 0)))
    assert setup.untrained().weights.shape == (1000, 2 * 2000 + 1)


def test_too_many_scores_are_refused(monkeypatch):
    monkeypatch.setattr(room, "SCORES", Limit(100, "scores"))
    with pytest.raises(core.InputError, match=r"3 classes × 54 training items.*smaller share"):
        core.train(small_table())


@pytest.mark.parametrize(
    ("model", "settings"),
    [("naive-bayes", {}), ("perceptron", {"passes": 1}), ("logistic", {"solver": "gradient", "passes": 1})],
)
def test_a_footprint_is_near_what_training_and_scoring_take(model, settings):
    recipe = Recipe(model=model, features=("counts",), settings=settings, split=(100, 0, 0))
    setup = set_up(many_classes(100, 4000), recipe)
    tracemalloc.start()
    fit(setup).predict(setup.train.x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 0.5 < peak / (100 * 4001 * setup.model_class.spec.footprint(setup.settings)) < 1.5


def thousand_classes():
    random, y = np.random.default_rng(0), np.arange(4000) % 1000
    return matrix(random.normal(size=(1000, 3))[y] + random.normal(size=(4000, 3)), y)


@pytest.mark.parametrize(("model", "settings"), [("forest", {}), ("boosting", {"trees": 2000})])
def test_trees_that_would_not_fit_are_refused_before_the_first_step_in_little_memory(model, settings):
    setup = set_up(thousand_classes(), Recipe(model=model, settings=settings, split=(100, 0, 0)))
    tracemalloc.start()
    with pytest.raises(core.InputError, match="more than 800 MB"):
        setup.untrained()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6


def test_a_forest_is_not_refused_for_a_size_that_its_trees_could_reach_but_do_not():
    y = np.arange(20_000) % 50
    setup = set_up(matrix(y[:, None] + 0.0, y), Recipe(model="forest", bundled=True))
    assert setup.untrained().step == 0
