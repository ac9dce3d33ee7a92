"""Files of the kinds that trouble users of similar tools, each with its right result."""

import numpy as np
import pytest

import core
from core.readers import Options, read
from core.readers.formats.eml import parse_message
from core.readers.formats.picture import read_picture
from tests.core.readers.samples import CASES, cells, warned

ONE_EACH = {"B": 1, "C": 1}
PETS = {"кошки", "собаки"}


@pytest.mark.parametrize(
    ("name", "classes", "columns"),
    [
        ("orange-header.tab", {"raw": 20, "ripe": 20}, ["width", "firm"]),
        ("survey-header.csv", {"No": 18, "Yes": 22}, ["Q1", "Q2"]),
        ("pandas-named-index.json", {"no": 6, "yes": 6}, ["size", "colour", "weight"]),
        ("bare-nan.json", {"no": 5, "yes": 6}, ["size", "colour"]),
        ("merged-label.xlsx", {"no": 6, "yes": 6}, None),
        ("arff-comment.arff", {"no": 1, "yes": 1}, ["a"]),
        ("arff-date-S.arff", ONE_EACH, ["d", "e", "f"]),
        ("arff-nan.arff", ONE_EACH, ["a"]),
        ("arff-small-weight.arff", ONE_EACH, ["a"]),
        ("arff-spaced-values.arff", {"no": 1, "yes": 1}, ["a"]),
        ("jfif", {"a": 2, "b": 2}, []),
        ("thunderbird", {"Inbox": 2, "Junk": 2}, []),
    ],
)
def test_rows_classes_and_columns(name, classes, columns):
    dataset = core.load(CASES / name)
    assert dataset.class_counts() == classes
    assert columns in (None, list(dataset.layout.columns))


def first(name, **options):
    return {column: own[0] for column, own in cells(core.load(CASES / name, **options).items).items()}


def test_amounts_with_signs_and_units_are_numbers():
    assert first("signed-money.csv") == {"amount": -1332, "rate": 0.125}
    assert first("unit-cells.csv") == {"mileage": 15.9, "term": "60 months"}


def test_codes_with_leading_zeros_are_categories():
    assert first("zero-led-codes.csv") == {"zip": "02581", "age": 52}


def test_the_decimal_mark_applies_to_a_workbooks_text_cells():
    assert first("text-decimal-comma.xlsx", decimal=",")["size"] == 2.1
    assert first("text-decimal-comma.xlsx")["size"] == 2.1 or warned(
        core.load(CASES / "text-decimal-comma.xlsx"), "set the decimal mark"
    )


def test_nan_is_a_gap_in_json_and_arff():
    columns = cells(core.load(CASES / "bare-nan.json").items)
    assert (columns["size"][1], columns["colour"][2]) == (None, None)
    assert first("arff-nan.arff") == {"a": None}


def test_a_nameless_rising_column_is_left_out():
    dataset = core.load(CASES / "index-leak.csv")
    assert list(dataset.layout.columns) == ["p", "q"]
    assert warned(dataset, "Left out “column 1”", "ID")


def test_classes_that_differ_only_in_case_can_be_kept_apart(write):
    assert set(core.load(CASES / "case-is-meaning.csv").classes) == {"AA", "Aa", "aa"}
    elements = write("a.csv", "mass,class\n28,CO\n59,Co\n")
    with pytest.raises(core.InputError, match=r"spellings are merged.*--no-merge"):
        core.load(elements)
    assert core.load(elements, merge=False).classes == ("CO", "Co")


def test_a_statements_preamble_is_not_its_header():
    reading = read(CASES / "statement-preamble.csv", Options(skip_ragged=True))
    assert reading.dataset.class_counts() == {"food": 6, "wages": 6}


def test_a_locked_workbook_is_not_called_damaged():
    with pytest.raises(core.InputError, match="locked with a password"):
        core.load(CASES / "locked.xlsx")


@pytest.mark.parametrize("name", ["windows-cp866.zip", "unicode-path-field.zip"])
def test_names_in_a_windows_archive_are_right_or_the_option_is_named(name):
    dataset = core.load(CASES / name)
    assert set(dataset.classes) == PETS or warned(dataset, "garbled", "--name-encoding")


def test_the_encoding_of_names_can_be_given():
    dataset = core.load(CASES / "windows-cp866.zip", name_encoding="cp866")
    assert set(dataset.classes) == PETS
    assert not warned(dataset, "garbled")


def body(name):
    return parse_message((CASES / "mail" / name).read_bytes()).body


@pytest.mark.parametrize("name", ["base64-with-footer", "forwarded", "html-with-footer"])
def test_a_footer_or_a_forward_does_not_hide_the_body(name):
    assert "Win a" in body(f"spam/{name}.eml")
    assert "cruise" in body(f"spam/{name}.eml")


def test_words_are_neither_cut_nor_run_together():
    assert "An extraordinary day" in body("ham/flowed.eml")
    assert "café" in body("ham/charset-comment.eml")
    assert {"Lunch", "when", "noon", "Ann"} <= set(body("ham/html-blocks.eml").split())


def verdicts(name, **options):
    trained = core.train(core.load(CASES / name / "train.csv", **options))
    return [prediction.label for prediction in core.predict(trained, CASES / name / "new.csv")]


def test_a_dropped_percent_sign_is_put_back():
    with pytest.warns(core.InputWarning, match=r"had percent signs in training.*10 is 10%"):
        assert verdicts("percent-dropped") == ["low", "low", "high"]


def test_the_decimal_mark_of_training_is_remembered():
    with pytest.warns(core.InputWarning, match="“5.200” is read as 5200, as in training"):
        assert verdicts("decimal-forgotten") == ["high", "high"]


def test_one_and_zero_are_true_and_false():
    assert verdicts("true-or-one") == ["False", "True"] * 3
    trained = core.train(CASES / "true-or-one/train.csv")
    assert core.evaluate(trained, CASES / "true-or-one/new.csv").accuracy == 1


def test_a_code_that_lost_its_zero_is_the_same_category():
    assert verdicts("category-respelt", columns={"zip": "category"}) == ["far", "near"] * 4


def test_lines_that_start_with_their_label_are_scored_as_they_were_trained():
    metrics = core.evaluate(core.train(CASES / "label-first-lines.txt"), CASES / "label-first-lines.txt")
    assert (metrics.rows, metrics.accuracy) == (40, 1)


@pytest.fixture(scope="module")
def digits():
    mnist = core.load("mnist")
    return core.train(mnist.take(np.arange(0, len(mnist), len(mnist) // 2000)))


def test_a_pnm_file_is_a_picture(digits):
    assert len(core.predict(digits, CASES / "one.pnm")) == 1
    assert read_picture((CASES / "one.pnm").read_bytes()).max() == 255


@pytest.mark.parametrize("name", ["photo-desk", "photo-shadow"])
def test_neither_a_desk_nor_a_shadow_is_ink(digits, name):
    assert [prediction.label for prediction in core.predict(digits, CASES / name)] == list("012347")
