import csv
import random

import pytest

import core
from core.data.screening.individuals import personal_details
from core.training.experiment import train
from core.training.recipe import Recipe

PEOPLE = ["Ann Quillfeather", "Omar Vexley", "Zed Thrumble", "Priya Oskarn", "Ulf Yarrowby", "Maria Drossel"]
STRANGERS = ["Xolani Mbeki", "Thuy Tran", "Oyelaran Ade", "Siddhesh Rao", "Aroha Ngata", "Tuva Ek"]
NAMES, PHONES, IDENTIFIERS = "names of individuals", "phone numbers", "personal identifiers"


@pytest.mark.parametrize(
    ("heading", "cells", "details"),
    [
        ("patient", STRANGERS, NAMES),
        ("Name", STRANGERS, NAMES),
        ("PatientName", STRANGERS * 9, NAMES),
        ("surname", ["Okafor", "Lindqvist", "Haddad"], NAMES),
        ("who", PEOPLE, NAMES),
        ("x3", ["Braund, Mr. Owen", "Cumings, Mrs. John", "Heikkinen, Miss. Laina"], NAMES),
        ("Фамилия", ["Иванова", "Петров", "Сидоров"], NAMES),
        ("contact", ["ann@example.org", "Bo <bo@mail.example.com>"], "e-mail addresses"),
        ("x1", ["(555) 010-0142", "+44 7700 900123", "555-010-0177"], PHONES),
        ("mobile", ["7700900123", "7700900456"], PHONES),
        ("home_address", ["12 Elm Road", "7 Mill Lane", "3 High St"], "addresses"),
        ("x2", ["078-05-1120", "219-09-9999"], IDENTIFIERS),
        ("NHS number", [str(4010232137 + 97 * n) for n in range(6)], IDENTIFIERS),
        ("patient", [f"P{n:03}" for n in range(6)], IDENTIFIERS),
    ],
)
def test_personal_details_are_recognised(heading, cells, details):
    assert personal_details(heading, cells) == details


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("phone", ["yes", "no"] * 5),
        ("contact", ["cellular", "telephone", "unknown"] * 9),
        ("phone bill", ["12345.678", "23456.789"]),
        ("city", ["Victoria", "Charlotte", "Santa Clara", "Sofia", "Alexandra", "Alice Springs"]),
        ("street", ["Pave", "Grvl"] * 9),
        ("address", ["U", "R"] * 9),
        ("customer", ["New customer", "Loyal customer"] * 9),
        ("guardian", ["mother", "father", "other"] * 9),
        ("mother", ["160", "171", "158", "166", "175", "169"]),
        ("product name", ["Blue Kettle", "Red Lamp", "Oak Table", "Tin Mug", "Wool Rug"]),
        ("name", ["apple", "pear", "plum"] * 9),
        ("month", ["April", "May", "June", "July", "August"] * 3),
        ("hotel", ["Albert Hotel", "George Hotel", "Victoria Hotel", "Edward Hotel"] * 3),
        ("when", ["2020-01-05", "2021-11-30", "03-04-2020"]),
    ],
)
def test_ordinary_columns_are_not(heading, cells):
    assert personal_details(heading, cells) == ""


def loaded(tmp_path, options=None, **columns):
    with (path := tmp_path / "clinic.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return core.load(path, **options or {})


CLINIC = {"patient": PEOPLE + STRANGERS, "age": [30, 61, 45, 70] * 3, "outcome": ["well", "ill"] * 6}


def features(dataset, **recipe):
    return train(dataset, Recipe(**recipe)).classifier.extractor.measured.names


def test_names_in_a_small_table_are_no_feature_and_new_rows_need_none(tmp_path):
    data = loaded(tmp_path, **CLINIC)
    assert data.left_out == {"patient": f"it holds {NAMES}"}
    assert any("“patient”" in warning and NAMES in warning for warning in data.warnings)
    assert features(data) == ("age",)
    assert core.predict(core.train(data), [{"age": 68}])[0].label == "ill"


def test_textbook_work_and_a_named_type_keep_the_column(tmp_path):
    assert "patient" in features(loaded(tmp_path, **CLINIC), textbook=True)
    assert "patient" in features(loaded(tmp_path, {"columns": {"patient": "category"}}, **CLINIC))


def test_a_table_of_names_alone_keeps_them(tmp_path):
    assert features(loaded(tmp_path, patient=CLINIC["patient"], outcome=CLINIC["outcome"])) == ("patient",)


@pytest.mark.parametrize(("heading", "form"), [("reach", "+4477009{:05}"), ("tel", "55{:05}")])
def test_phone_numbers_that_are_read_as_numbers_are_no_feature(tmp_path, heading, form):
    numbers = [form.format(n) for n in random.Random(0).sample(range(99_999), 12)]
    amounts = [4_000_000_000 + 7_654_321 * n for n in range(12)]
    data = loaded(tmp_path, **{heading: numbers}, turnover=amounts, outcome=CLINIC["outcome"])
    assert features(data) == ("turnover",)


def test_full_names_do_not_join_the_text(tmp_path):
    notes = [f"the cough has lasted for {n} days now" for n in range(12)]
    names = [f"Dr {name}" for name in CLINIC["patient"]]
    data = loaded(tmp_path, patient=names, notes=notes, outcome=CLINIC["outcome"])
    assert data.text_columns == ("notes",) and "patient" in data.left_out


def test_a_name_on_several_rows_becomes_their_group(tmp_path):
    names = [f"{given.split()[0]} {family.split()[1]}" for given in PEOPLE for family in STRANGERS] * 3
    draw = random.Random(0)
    spent, outcomes = [draw.random() for _ in names], draw.choices("ab", k=len(names))
    data = loaded(tmp_path, name=names, spent=spent, outcome=outcomes)
    assert (data.column_for("group"), features(data)) == ("name", ("spent",))
