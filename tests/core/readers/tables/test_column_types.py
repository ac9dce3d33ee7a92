"""Columns keep their meaning from the file to the verdict: dates, times, amounts, blanks and spellings."""

import csv
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas
import pytest

import core
from core.data.spelling import unify
from core.editing import columns, typed
from core.files.lookup import inputs_for

CASES = Path(__file__).parents[3] / "cases"


def accuracy(name, **recipe):
    return core.evaluate(core.train(CASES / name, **recipe)).accuracy


def verdicts(experiment, path):
    labels = experiment.classifier.predict(inputs_for(experiment, path).items).labels
    return [experiment.classifier.classes[label] for label in labels]


def as_written(name, column):
    with (CASES / name).open(encoding="utf-8") as file:
        return [row[column] for row in csv.DictReader(file, delimiter=";" if "dot" in name else ",")]


def with_labels(header, cells, separator=","):
    return "\n".join(
        [f"{header}{separator}class", *(f"{c}{separator}{'ab'[i % 2]}" for i, c in enumerate(cells))]
    )


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("missing-tells.csv", 0.85),
        ("missing-code.csv", 0.9),
        ("weekday.csv", 0.85),
        ("many-categories.csv", 0.95),
        ("durations.csv", 0.95),
        ("thousands-suffix.csv", 0.95),
        ("case-is-meaning.csv", 0.95),
    ],
)
def test_the_defaults_throw_no_information_away(name, least):
    assert accuracy(name) > least


@pytest.mark.parametrize(
    ("case", "options", "right"),
    [
        ("day-first", {"columns": {"sold": "number"}}, "early late early late"),
        ("day-first", {"date": "sold"}, "early late early late"),
        ("day-first", {}, "early late early late"),
        ("mixed-units", {}, "parcel letter parcel letter"),
        ("detection-limit", {}, "clean clean tainted"),
    ],
)
def test_new_rows_are_read_as_training_was_even_after_saving(case, options, right, tmp_path):
    core.save(core.train(core.load(CASES / case / "train.csv", **options)), tmp_path / "saved.perceptory")
    assert verdicts(core.open_saved(tmp_path / "saved.perceptory"), CASES / case / "new.csv") == right.split()


def test_suffixes_and_points_for_thousands_give_the_amounts_that_are_meant():
    cells = as_written("thousands-suffix.csv", "followers")
    meant = [float(cell[:-1]) * 1000 if cell.endswith("k") else float(cell) for cell in cells]
    assert core.load(CASES / "thousands-suffix.csv").items["followers"].values == pytest.approx(meant)
    meant = [int(cell.replace(".", "")) for cell in as_written("thousands-dot.csv", "amount")]
    assert core.load(CASES / "thousands-dot.csv").items["amount"].values.tolist() == meant


def test_three_decimals_beside_small_whole_numbers_stay_decimals(opened):
    column = opened(with_labels("x", ["1.250", "2", "3.125", "4", "12"] * 3, ";")).dataset.items["x"]
    assert column.values[:5].tolist() == [1.25, 2, 3.125, 4, 12]


def test_units_are_found_however_late_in_the_file_they_change(opened):
    reading = opened(with_labels("mass", [*(f"{n} g" for n in range(1, 900)), "1.5 kg", "2 kg"]))
    assert reading.dataset.items["mass"].values[-3:].tolist() == [899, 1500, 2000]
    assert "“mass” is read as numbers in “g”, converted from “kg”." in reading.warnings


def test_a_stray_unit_among_bare_numbers_is_not_taken_at_its_number(opened):
    reading = opened(with_labels("age", [*range(20, 60), "18 months", "12B"]))
    assert np.isnan(reading.dataset.items["age"].values[-2:]).all()


@pytest.mark.parametrize(
    ("spelt", "units"), [(("${}", "¥{}"), ("$", "¥")), (("{}.00 CR", "{}.00 DR"), ("cr", "dr"))]
)
def test_units_that_cannot_be_converted_stand_beside_the_amount(write, spelt, units):
    path = write("a.csv", with_labels("sum", [spelt[n % 2 ^ (n > 52)].format(n // 2 + 1) for n in range(60)]))
    experiment = core.train(path)
    table = experiment.dataset.items
    assert [(table["sum"].cell(row), table["sum unit"].cell(row)) for row in (0, 3)] == [
        (1, units[0]),
        (2, units[1]),
    ]
    cells = [spelt[1].format(7), spelt[0].format(7)]
    assert verdicts(experiment, write("new.csv", "\n".join(["sum", *cells]))) == ["b", "a"]
    assert [each.label for each in core.predict(experiment, [[cell] for cell in cells])] == ["b", "a"]


def test_a_tree_can_tell_dear_from_cheap_in_each_currency():
    assert accuracy("two-currencies.csv", model="tree") > 0.95


def test_an_input_in_another_currency_is_pointed_out(write):
    experiment = core.train(write("a.csv", with_labels("price", [f"${n * 7 % 40}" for n in range(40)])))
    (warning,) = inputs_for(experiment, write("new.csv", "price\n€12\n$7")).warnings
    assert warning.startswith("“price” has amounts in “€”, but training had only “$”.")


def test_a_code_for_missing_is_said_and_can_be_kept():
    taken, kept = (core.load(CASES / "missing-code.csv", keep_codes=keep) for keep in (False, True))
    coded = [cell == "-999" for cell in as_written("missing-code.csv", "night_temp")]
    assert np.isnan(taken.items["night_temp"].values).tolist() == coded
    assert (kept.items["night_temp"].values == -999).tolist() == coded
    assert [any("--keep-codes" in each for each in data.warnings) for data in (taken, kept)] == [True, False]


def test_dates_that_read_either_way_get_a_message_and_an_option(opened):
    content = with_labels("sold", ["03/04/2024", "05/06/2024", "07/08/2024"] * 2)
    guessed, told = opened(content), opened(content, date_order="dmy")
    assert (guessed.dataset.items["sold"].cell(0), told.dataset.items["sold"].cell(0)) == (
        "2024-03-04",
        "2024-04-03",
    )
    assert [any("--date-order dmy" in each for each in r.warnings) for r in (guessed, told)] == [True, False]
    assert "date_order" in guessed.preview.adjustable


def test_one_late_cell_settles_the_order_of_dates(opened):
    reading = opened(with_labels("sold", [*["03/04/2024", "05/06/2024"] * 300, "13/06/2024"]))
    assert reading.dataset.items["sold"].cell(0) == "2024-04-03"
    assert not any("first" in warning for warning in reading.warnings)


def test_an_input_whose_dates_contradict_training_is_read_its_own_way(write):
    experiment = core.train(CASES / "day-first" / "train.csv")
    inputs = inputs_for(experiment, write("new.csv", "sold,x\n02/11/2023,0\n12/25/2023,0"))
    assert [inputs.items["sold"].cell(row) for row in (0, 1)] == ["2023-02-11", "2023-12-25"]
    assert "month first, unlike in training" in inputs.warnings[0]


def test_a_column_that_is_named_as_dates_but_holds_none_is_refused(opened):
    with pytest.raises(core.InputError, match=r"“town” holds no dates\. It has “Leeds”"):
        opened(with_labels("town", ["Leeds", "Porto"]), date=("town",))


def test_a_dataframes_times_are_typed_as_a_files_are():
    moments = pandas.date_range("2024-03-01 08:30", periods=30, freq="31h", tz="Europe/Paris")
    frame = pandas.DataFrame({"at": moments, "took": moments - moments[0], "clock": moments.time})
    frame.loc[2] = None
    for table in (
        core.load(frame.assign(label=[0, 1] * 15)).items,
        core.from_items(frame, [0, 1] * 15).items,
    ):
        assert [column.cell(1) for column in table.columns] == ["2024-03-02 15:30", "31:00:00", "15:30"]
        assert [column.cell(2) for column in table.columns] == [None] * 3


def test_a_date_beside_short_texts_leaves_them_the_text(opened):
    days = [date(2024, 1, 1) + timedelta(n) for n in range(40)]
    dataset = opened(
        with_labels("note,sent", [f"please call number {n},{day}" for n, day in enumerate(days)])
    ).dataset
    assert dataset.layout.columns == {"note": "text", "sent": "date"}


def test_genotypes_are_three_categories():
    assert core.load(CASES / "case-is-meaning.csv").items["genotype"].type.categories == ("AA", "Aa", "aa")


@pytest.mark.parametrize(
    ("spellings", "names"),
    [
        ("spam Spam spam. ham", "spam spam spam ham"),
        ("AaBb AABB aabb other Other", "AaBb AABB aabb other other"),
        ("mW MW y Y no NO", "mW MW y y no no"),
        ("Master's Master’s part-time part–time", "Master's Master's part-time part-time"),
        ("مدرس مُدَرِّس", "مدرس مدرس"),
        ("عَلَم عِلْم", "عَلَم عِلْم"),
    ],
)
def test_spellings_merge_only_where_that_loses_nothing(spellings, names):
    spellings = spellings.split()
    assert unify(spellings, -np.arange(len(spellings)), merge=True) == names.split()


@pytest.mark.parametrize(("known", "typed"), [("Master's", "Master’s"), ("مدرس", "مُدَرِّس"), ("مُدَرِّس", "مدرس")])
def test_a_category_is_known_in_other_typography(write, known, typed):
    experiment = core.train(write("a.csv", with_labels("degree", [known, "none"] * 10)))
    inputs = inputs_for(experiment, write("new.csv", f"degree\n{typed}"))
    assert (inputs.items["degree"].cell(0), inputs.warnings) == (known, ())


def test_a_needed_column_that_is_wholly_empty_is_named(write):
    experiment = core.train(CASES / "missing-tells.csv")
    empty = inputs_for(experiment, write("a.csv", "employer,income,age\nself,,40\nprivate,NA,50"))
    assert [warning.split(",")[0] for warning in empty.cautions] == ["No row has a value in “income”"]
    assert not inputs_for(experiment, write("b.csv", "employer,income,age\nself,,40\nprivate,45,50")).cautions
    with pytest.warns(core.InputWarning, match="No row has a value in “income”"):
        core.predict(experiment, [{"employer": "self", "income": None, "age": age} for age in (40, 50)])


def test_dates_are_edited_and_retyped_as_they_are_shown():
    dataset = core.load(CASES / "day-first" / "train.csv")
    split, first = core.train(dataset).split, np.array([0])
    dataset, _ = typed.written(dataset, split, first, 0, [["2/11/2023 8:05"]])
    assert typed.cell(dataset, 0, 0) == "2023-11-02 08:05"
    with pytest.raises(core.InputError, match="“soon” is not a date"):
        typed.written(dataset, split, first, 0, [["soon"]])
    back = columns.as_kind(columns.as_kind(dataset, 0, "category"), 0, "date")
    assert back.items["sold"].values.tolist() == dataset.items["sold"].values.tolist()
