"""What becomes a class, and what does not."""

from pathlib import Path

import pytest

import core
from core.base.errors import InputError
from core.readers import Options, read
from tests.core.readers.samples import labels, warned

CASES = Path(__file__).parents[3] / "cases"


def labelled(names):
    return "x,label\n" + "".join(f"{row % 7 + 0.5},{name}\n" for row, name in enumerate(names * 3))


def test_subtotals_are_no_classes():
    reading = read(CASES / "subtotals.csv")
    assert reading.dataset.class_counts() == {"online": 40, "retail": 40, "trade": 40}
    assert [item.reason for item in reading.skipped] == ["a total of other rows"] * 4


def test_true_and_one_are_one_class():
    assert read(CASES / "label-true-or-one.csv").dataset.class_counts() == {"False": 100, "True": 100}


def test_na_beside_yes_and_no_is_no_label_unless_merging_is_off():
    dataset = read(CASES / "label-not-known.csv").dataset
    assert (dataset.classes, len(dataset.unlabelled)) == (("no", "yes"), 60)
    assert read(CASES / "label-not-known.csv", Options(merge=False)).dataset.class_counts()["NA"] == 60


def test_tags_in_any_order_are_one_class():
    reading = read(CASES / "tags-in-any-order.csv")
    assert len(reading.dataset.classes) == 6
    assert warned(reading, "several tags", "--no-merge")


@pytest.mark.parametrize(
    "names",
    [
        ["EU", "NA", "AS"],
        ["+", "-", "0"],
        ["Total", "Partial", "Annular"],
        ["T", "F", "N"],
        ["en|fr", "fr|en"],
    ],
    ids=" ".join,
)
def test_real_classes_that_look_like_false_ones_stay(opened, names):
    assert labels(opened(labelled(names)).dataset) == names * 3


@pytest.mark.parametrize("label", [None, "price"])
def test_an_amount_as_the_label_is_refused_with_bands_that_work(label):
    with pytest.raises(InputError, match="--bands 190000,320000"):
        core.load(CASES / "price-as-label.csv", label=label)
    dataset = core.load(CASES / "price-as-label.csv", label=label, bands=[190_000, 320_000])
    assert (dataset.label, dataset.classes) == ("price", ("< 190000", "190000 to < 320000", ">= 320000"))
    assert min(dataset.class_counts().values()) > len(dataset) / 4


def test_a_value_on_a_cut_falls_in_the_band_above_it(opened):
    dataset = opened(labelled([-3, 9.5, 10, 100, ""]), bands=(-2, 10)).dataset
    assert labels(dataset) == ["< -2", "-2 to < 10", ">= 10", ">= 10"] * 3
    assert len(dataset.unlabelled) == 3


def test_other_data_is_cut_into_the_models_bands(write):
    path = write("a.csv", "x,y\n" + "".join(f"{n % 20},{n % 20 * 1.5}\n" for n in range(60)))
    model = core.train(core.load(path, bands=[15]), model="tree")
    other = write("b.csv", "x,y\n1,2\n18,31.5\n19,14.9\n")
    assert core.evaluate(model, other).confusion.tolist() == [[1, 1], [0, 1]]


@pytest.mark.parametrize(
    ("names", "bands", "message"),
    [([1, 5, 9], (6, 2), "rising numbers"), (["a", "b"], (1,), "does not hold numbers")],
)
def test_bands_that_cannot_be_cut_are_refused(opened, names, bands, message):
    with pytest.raises(InputError, match=message):
        opened(labelled(names), label="label", bands=bands)


def test_in_rs_titanic_the_label_is_survival_and_not_the_ticket(opened):
    content = (
        "Class,Sex,Survived,Freq\n1st,Male,No,118\nCrew,Male,No,670\n1st,Male,Yes,57\nCrew,Male,Yes,192\n"
    )
    assert opened(content, weight="Freq").dataset.label == "Survived"
