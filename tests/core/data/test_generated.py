import numpy as np
import pytest

from core.data.generated import GENERATORS
from core.training.experiment import built_in, set_up
from core.training.recipe import Recipe
from core.training.timeline import fit


def accuracy(recipe):
    setup = set_up(built_in(recipe), recipe)
    return (fit(setup).predict(setup.validation.x).labels == setup.validation.y).mean()


@pytest.mark.parametrize("name", GENERATORS)
def test_size_noise_and_seed(name):
    def points(seed, noise):
        dataset = built_in(Recipe(data=name, seed=seed, settings={"size": 1001, "noise": noise}))
        assert sorted(dataset.class_counts().values()) == [500, 501]
        return np.array([column.values for column in dataset.items.columns])

    assert points(0, 0.5).tolist() == points(0, 0.5).tolist() != points(1, 0.5).tolist()
    assert (points(0, 0.5) - points(0, 0)).std() == pytest.approx(0.5, rel=0.05)


@pytest.mark.parametrize("name", ["blobs", "circles", "spiral"])
def test_ten_classes_can_be_told_apart(name):
    assert (
        accuracy(Recipe(data=name, model="knn", settings={"classes": 10, "size": 3000, "noise": 0.02})) > 0.95
    )


@pytest.mark.parametrize("name", ["xor", "circles"])
def test_products_let_a_linear_model_bend(name):
    assert accuracy(Recipe(data=name)) < 0.75
    assert accuracy(Recipe(data=name, features=("columns", "products"))) > 0.95


def test_the_first_show_has_corrections_in_several_passes_and_then_converges():
    recipe = Recipe(data="blobs", model="perceptron")
    model = fit(set_up(built_in(recipe), recipe))
    assert model.finished
    assert len(model.mistakes) >= 4
    assert sum(model.mistakes) >= 8
