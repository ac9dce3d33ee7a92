"""Each type reads the spellings that people use, and so do its Python and SQL forms."""

import sqlite3
from datetime import date, datetime, timedelta

import duckdb
import numpy as np
import pytest
import sqlglot

import core
from core.base.errors import InputError
from core.base.sql import Sql, SqlCell, chained
from core.data.columns import TYPES, Date, Number
from core.data.columns.clock import Clock
from core.data.columns.date import Days
from core.data.columns.duration import Duration
from core.data.columns.number import missing_code
from core.data.columns.unit import Unit
from core.files.export.embedding import Embedded
from core.readers.paste import type_column


def at(*fields):
    return (datetime(*fields) - datetime(1970, 1, 1)).total_seconds()


GRAMS = Number.of_amounts(["850 g", "20 g", "1.2 kg"])
SPELLINGS = [
    (Date(), "2024-02-29", at(2024, 2, 29)),
    (Date(), "2024-02-29T13:05:09.25+02:00", at(2024, 2, 29, 13, 5, 9)),
    (Date(), "2024-02-29 13:05+02:00", at(2024, 2, 29, 13, 5)),
    (Date(), "1900/3/1 7:05 PM", at(1900, 3, 1, 19, 5)),
    (Date(), "2024年2月9日", at(2024, 2, 9)),
    (Date(), "3 Mar 2021", at(2021, 3, 3)),
    (Date(), "03-MAR-65", at(1965, 3, 3)),
    (Date(), "Saturday, September 21st, 2024 at 12:10 a.m.", at(2024, 9, 21, 0, 10)),
    (Date(), "Tue, 3 Jan 2023 10:22:11 +0100 (CET)", at(2023, 1, 3, 10, 22, 11)),
    (Date(), "14. März 2022", at(2022, 3, 14)),
    (Date(), "14. MÄRZ 2022", at(2022, 3, 14)),
    (Date(), "1 de agosto de 2022", at(2022, 8, 1)),
    (Date(), "2023-11", at(2023, 11, 1)),
    (Date(), "11/2023", at(2023, 11, 1)),
    (Date(), "Nov 2023", at(2023, 11, 1)),
    (Date(), "20240131", at(2024, 1, 31)),
    (Date(), "45322", at(2024, 1, 31)),
    (Date(), "1706659261", at(2024, 1, 31, 0, 1, 1)),
    (Date(), "1706659261999", at(2024, 1, 31, 0, 1, 1)),
    (Date("dmy"), "02/11/2023", at(2023, 11, 2)),
    (Date("mdy"), "02/11/2023", at(2023, 2, 11)),
    (Date("dmy"), "2.11.23 8:15", at(2023, 11, 2, 8, 15)),
    (Date("ymd"), "23-11-02", at(2023, 11, 2)),
    (Date("dmy", last_year=1984), "15/3/35", at(1935, 3, 15)),
    (Date("dmy", last_year=2026), "15/3/26", at(2026, 3, 15)),
    (Date("dmy", last_year=2090), "15/3/55", at(2055, 3, 15)),
    (Date("dmy"), "2023-02-11", at(2023, 2, 11)),
    (Date("mdy"), "13/02/2023", None),
    (Date(), "02/11/2023", None),
    (Date(), "2021-02-30", None),
    (Date(), "2021-02-03 25:00:00", None),
    (Date(), "9999-12-31", None),
    (Date(), "soon", None),
    (Days(Date("dmy")), "02/01/1970 12:00", 1.5),
    (Days(), "19000.5", 19000.5),
    (Clock(), "17:30", 17.5),
    (Clock(), "5:30 PM", 17.5),
    (Clock(), "12:15:36am", 0.26),
    (Clock(), "9pm", 21),
    (Clock(), "24:00", 0),
    (Clock(), "25:00", None),
    (Clock(), "#DIV/0!", None),
    (Duration(), "00:21:50", 1310),
    (Duration(), "100:00:01", 360_001),
    (Duration(), "3:45.25", 225.25),
    (Duration(), "-0:05", -5),
    (Duration(), "2 days 03:00:00", 183_600),
    (Duration(), "-1 day, 23:00:00", -3600),
    (Duration(), "95", 95),
    (Duration(), "long", None),
    (Duration(in_words=True), "1h 30m", 5400),
    (Duration(in_words=True), "3 min 20,5 s", 200.5),
    (Duration(in_words=True), "PT1H30M", 5400),
    (GRAMS, "1.2 kg", 1200),
    (GRAMS, "1,200g", 1200),
    (GRAMS, "2 lbs", 907.18474),
    (GRAMS, "15", 15),
    (GRAMS, "15 months", None),
    (Number.of_amounts(["20 m²"]), "75 m2", 75),
    (Number.of_amounts(["20 кг"]), "75 КГ", 75),
    (Number(), "(1,234.50)", -1234.5),
    (Number(), "1,00,000", 100_000),
    (Number(), "−2.5E-3", -0.0025),
    (Number(), "3,5", None),
    (Number(), "12B", None),
    (Number(currencies=("$",)), " $ - ", 0),
    (Number(currencies=("$",)), "-USD 5", -5),
    (GRAMS, "< 5 mg", 0.0025),
    (Number.of_amounts(["866", "5.5k"]), "$1.25M", 1_250_000),
    (Number(unit="%"), "12.5%", 0.125),
    (Number(has_limits=True), "<0.5", 0.25),
    (Number(has_limits=True), "≥ 90", 90),
    (Number(has_limits=True), "65+", 65),
    (Unit(("$", "¥")), "¥7535", "¥"),
    (Unit(("$", "€")), "12 EUR", "€"),
    (Unit(("cr", "dr")), "55.00 DR", "dr"),
]


def in_database(own, text, dialect):
    cell = SqlCell("x", "item.x", dialect, "step")
    value = own.sql(cell, ".")
    query = chained({f"step_{n}": step for n, step in enumerate(cell.steps)}, [value], dialect)
    if dialect not in ("sqlite", "duckdb"):
        return sqlglot.parse_one(query, dialect)
    database = sqlite3.connect(":memory:") if dialect == "sqlite" else DUCKDB
    return database.execute(f"SELECT ({query}) FROM (SELECT ? AS x) AS item", [text]).fetchone()[0]


DUCKDB = duckdb.connect()


@pytest.mark.parametrize(("own", "text", "value"), SPELLINGS, ids=[text for _, text, _ in SPELLINGS])
def test_a_cell_has_one_value_in_the_app_in_python_and_in_sql(own, text, value):
    code, module = Embedded(), {}
    reader = code.reference(own.reader("."))
    imports = "import math, re, unicodedata\nfrom datetime import *\nfrom functools import *\n"
    exec(f"from __future__ import annotations\n{imports}{code.source()}\nread = {reader}", module)
    found = [own.reader(".")(text), module["read"](text)]
    if own == Duration(in_words=True):
        with pytest.raises(InputError, match="durations in words in “x”"):
            in_database(own, text, "sqlite")
    else:
        found += [in_database(own, text, dialect) for dialect in ("sqlite", "duckdb")]
    assert found == [pytest.approx(value, rel=1e-13) if isinstance(value, int | float) else value] * len(
        found
    )


def test_every_type_is_among_those_spellings_and_has_sql_for_every_dialect():
    tried = {type(own): own for own, _, _ in SPELLINGS if own != Duration(in_words=True)}
    assert {each.__name__ for each in TYPES if each not in tried} == {"Category"}
    assert all(in_database(own, "", dialect) for own in tried.values() for dialect in ("postgres", "spark"))


@pytest.mark.parametrize(
    ("own", "text", "value"), [each for each in SPELLINGS if each[0].is_ordered and each[2]]
)
def test_what_is_shown_reads_back(own, text, value):
    assert own.reader(",")(own.written(value, ",")) == pytest.approx(value, rel=1e-13)


@pytest.mark.parametrize(
    "text", ["Tue Jan 03 10:22:11 +0000 2023", "Tue Jan  3 10:22:11 UTC 2023", "03/Jan/2023:10:22:11 -0700"]
)
def test_a_time_may_stand_inside_a_date_though_not_in_sql(text):
    column = type_column("logged", [text])
    assert column.values.tolist() == [at(2023, 1, 3, 10, 22, 11)]
    with pytest.raises(InputError, match="“x”"):
        in_database(column.type, text, "sqlite")


def test_a_dates_parts_are_the_calendars():
    random = np.random.default_rng(0)
    days = [
        date(1899, 12, 25) + timedelta(int(n)) for n in (*range(800), *random.integers(-1e5, 1.4e5, 2000))
    ]
    moments = [datetime(day.year, day.month, day.day, day.day % 24, 59) for day in days]
    seconds = np.array([at(*moment.timetuple()[:5]) for moment in moments])
    database = sqlite3.connect(":memory:")
    for name, spelt in (("weekday", "%A"), ("month", "%B"), ("hour", "%H:00–%H:59")):
        part = Date.parts[name]
        query = f"SELECT {part.position(Sql('value'))} FROM json_each(?)"
        in_sql = [row[0] for row in database.execute(query, [str(seconds.tolist())])]
        for positions in (part.position(seconds), in_sql):
            assert [part.levels[int(i)] for i in positions] == [moment.strftime(spelt) for moment in moments]


@pytest.mark.parametrize(
    ("name", "cells", "tag"),
    [
        ("x", ["08:15", "17:40", "23:05"], "Clock"),
        ("x", ["1:15 am", "2:40 am"], "Clock"),
        ("x", ["00:21:50", "01:13:46"], "Duration"),
        ("x", ["08:15", "17:40", "11:00", "12:00", "13:00", "14:00", "43:05"], "Duration"),
        ("lap time", ["08:15", "17:40"], "Duration"),
        ("x", ["1h 30m", "45m", "2h"], "Duration"),
        ("order date", ["20240131", "20240201"], "Date"),
        ("order", ["20240131", "20240201"], "Number"),
        ("x", ["2023.05", "2023.11"], "Number"),
        ("x", ["1.2.3", "2.0.1"], "Category"),
        ("x", ["10-12", "1-2", "2:1"], "Category"),
        ("x", ["May", "June"], "Category"),
        ("x", ["1 2 10", "3 4 12"], "Category"),
        ("x", ["0", "1", "2", "3+"], "Category"),
        ("x", ["<=50K", ">50K"], "Category"),
        ("x", ["36 months", "60 months"], "Category"),
    ],
)
def test_a_column_gets_the_type_that_its_spelling_shows(name, cells, tag):
    assert type(type_column(name, cells * 3).type).__name__ == tag


@pytest.mark.parametrize(
    ("others", "candidate", "times", "is_code"),
    [
        ((-5, 30), -999, 1, True),
        ((0, 5000), -999, 3, True),
        ((0, 27), 999, 30, True),
        ((-5, 30), -99.9, 4, True),
        ((-900, 4000), -999, 3, False),
        ((0, 41310), 99999, 30, False),
        ((5, 60), 999, 1, False),
        ((0, 30), -1, 30, False),
        ((0, 9), 99, 30, False),
    ],
)
def test_only_nines_far_from_all_else_are_a_code_for_missing(others, candidate, times, is_code):
    values = np.append(np.linspace(*others, 40), [candidate] * times + [np.nan])
    assert missing_code(values) == (candidate if is_code else None)


@pytest.mark.parametrize(("heading", "kind"), [("order_date", "date"), ("income", "number")])
def test_a_spreadsheets_serial_days_are_dates_under_a_heading_that_says_so(tmp_path, heading, kind):
    rows = "".join(f"{45292 + 3 * n},{n % 7},{'ab'[n % 2]}\n" for n in range(30))
    (path := tmp_path / "serial.csv").write_text(f"{heading},size,label\n{rows}")
    column = core.load(path).items.table[heading]
    assert (column.type.kind, column.cell(0)) == (kind, "2024-01-01" if kind == "date" else 45292)


@pytest.mark.parametrize(
    ("name", "years"),
    [
        ("date of birth", range(1931, 2021)),
        ("DOB", range(1931, 1938)),
        ("Geburtstag", range(1925, 2005)),
        ("matures", range(2025, 2056)),
        ("sold", [1985, 1986, 2019, 2020]),
    ],
)
def test_two_digit_years_fall_in_the_century_that_the_column_implies(name, years):
    rows = [{name: f"15/3/{year % 100:02}"} for year in years]
    column = core.from_items(rows, ["ab"[year % 2] for year in years]).items.table[name]
    assert column.values.tolist() == [at(year, 3, 15) for year in years]
    # One new cell says nothing of its century, so it is read as in training.
    for row, value in zip(rows, column.values, strict=True):
        assert column.type.suited_to(name, [row[name]], None)[0].reader(".")(row[name]) == value


@pytest.mark.parametrize(("ages", "new_age"), [(range(19, 37), 82), (range(6), -3)])
def test_a_later_birth_date_is_in_the_past_unless_training_had_young_children(ages, new_age):
    year = date.today().year
    trained, _ = Date().suited_to("dob", [f"15/3/{(year - age) % 100:02}" for age in ages], None)
    assert trained.reader(".")(f"15/3/{(year - new_age) % 100:02}") == at(year - new_age, 3, 15)
