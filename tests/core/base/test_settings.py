import pytest

from core.base.errors import InputError
from core.base.formatting import number, percent, probability
from core.models import MODELS
from core.training.experiment import train
from core.training.recipe import Recipe
from tests.datasets import small_table


def test_typed_text_takes_each_settings_own_type():
    typed = {"passes": " 3 ", "averaged": "TRUE", "cap": "1e-2"}
    settings = Recipe(model="perceptron", settings=typed).completed("table").settings
    assert repr(settings) == repr({"passes": 3, "averaged": True, "cap": 0.01})


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (Recipe(model="oracle"), "no model “oracle”"),
        (Recipe(features=("counts",)), "not a feature of table data"),
        (Recipe(split=(50, 20, 20)), "add up to 100"),
        (Recipe(settings={"k": 1}), "“k” is not a setting of additive"),
        (Recipe(settings={"passes": 2.5}), "passes must be a whole number from 0"),
        (Recipe(settings={"penalty": "nan"}), "penalty must be a number"),
        (Recipe(model="logistic", settings={"bias": 1}), "true or false"),
        (Recipe(model="logistic", settings={"solver": "newton"}), "one of gradient, lbfgs"),
        (Recipe(settings={"solver": "gradient"}), "For solver, give --model logistic"),
    ],
)
def test_a_bad_recipe_names_its_fault(recipe, message):
    with pytest.raises(InputError, match=message):
        train(small_table(), recipe)


@pytest.mark.parametrize("model", MODELS)
def test_every_default_and_slider_stop_is_within_bounds(model):
    for setting in Recipe(model=model, data="blobs").completed("table").defaults("table", 100):
        for value in (setting.default, *setting.stops):
            assert setting.check(value) == value


def test_only_certainty_is_written_as_certainty():
    assert [percent(share) for share in (0, 1e-9, 0.5, 1 - 1e-9, 1)] == [
        "0%",
        "< 0.1%",
        "50.0%",
        "> 99.9%",
        "100%",
    ]
    assert [probability(0.99999), probability(1), number(-1234.5678)] == ["> 0.999", "1", "−1,235"]
