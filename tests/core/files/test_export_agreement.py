"""The app, the Python module, SQLite and DuckDB agree on every row, or else the export is refused."""

import math
import runpy
import warnings
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import core
from benchmarks.databases import ENGINES, disagreements, file_table, trained
from benchmarks.untidy import Column, Table, awkward_tables, untidy_table
from core.base.frozen import replace
from core.data.columns import TYPES
from core.files.sharing import shared

CASES = Path(__file__).parents[2] / "cases"
AWKWARD = awkward_tables()
pytestmark = pytest.mark.filterwarnings("ignore::core.InputWarning")


def assert_agreement(experiment, table, folder, keep_rare=True, engines=("python", "sqlite", "duckdb")):
    for name in engines:
        with ENGINES[name]() as run:
            assert not disagreements(experiment, table, folder, name, run, keep_rare), name


def of_one_column(cells, **options):
    """A table whose column `x` has these cells, and then plain numbers."""
    cells = [*cells, *(str(n) for n in range(len(cells), 60))]
    return Table({"x": Column(cells)}, ["ab"[n > 29] for n in range(60)], 60, {"label": "class", **options})


@pytest.mark.parametrize(("seed", "model"), [(0, "logistic"), (1, "additive"), (5, "tree")])
def test_untidy_tables_with_every_type_of_column(seed, model, tmp_path):
    table = untidy_table(seed)
    experiment = trained(table, tmp_path, model)
    layout, features = experiment.classifier.layout, experiment.classifier.extractor.column_features
    assert {type(layout.type_of(each.column)) for each in features.values()} == set(TYPES)
    assert_agreement(experiment, table, tmp_path)


def test_curves_of_every_type_of_column(tmp_path):
    table = untidy_table(3)
    # Made to bend, since these columns tell too little of the class to earn it.
    experiment = core.train(trained(table, tmp_path, "tree").dataset, model="additive")
    model = experiment.classifier.model
    bent = replace(model, offsets=np.random.default_rng(0).normal(size=model.offsets.shape) / 3)
    experiment = replace(experiment, classifier=replace(experiment.classifier, model=bent))
    assert len(bent.portable().curves) > 10
    assert_agreement(experiment, table, tmp_path)


def test_the_default_export_agrees_with_the_model_that_was_trained_without_rare_categories(tmp_path):
    table = untidy_table(2)
    dataset = core.load(table.write(tmp_path / "train.csv", table.trained_on), **table.options)
    experiment = core.train(dataset, model="logistic", settings={"min-category-rows": 1})
    own, public = (
        set(each.classifier.extractor.known_categories["towns"])
        for each in (experiment, shared(experiment).experiment)
    )
    assert own > public
    assert_agreement(experiment, table, tmp_path, keep_rare=False)
    for name in ("model.py", "model.sql"):
        code = (tmp_path / name).read_text("utf-8").lower()
        assert not [town for town in own - public if f"'{town.lower()}'" in code]


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_names_and_stored_types(name, tmp_path):
    experiment = trained(AWKWARD[name], tmp_path, "naive-bayes")
    assert len(experiment.classifier.extractor.column_features) >= len(AWKWARD[name].columns)
    # DuckDB has no limit on a function's arguments, and takes seconds to plan for so many classes.
    engines = ["sqlite"] if name == "130 classes" else ["python", "sqlite", "duckdb"]
    assert_agreement(experiment, AWKWARD[name], tmp_path, engines=engines)


@pytest.mark.parametrize("name", ["sql-spellings.csv", "sql-true-false.csv"])
def test_a_files_own_rows(name, tmp_path):
    assert_agreement(core.train(CASES / name), file_table(CASES / name), tmp_path)


def test_a_model_without_its_items_still_knows_the_usual_spellings(tmp_path):
    table = AWKWARD["merged spellings"]
    core.export_model(trained(table, tmp_path, "logistic"), tmp_path / "bare.perceptory")
    assert_agreement(core.open_saved(tmp_path / "bare.perceptory"), table, tmp_path, engines=["sqlite"])


def test_a_disagreement_is_found(tmp_path):
    table = AWKWARD["yes and no"]
    swapped = table._replace(columns={"x": table.columns["x"]._replace(values=[True] * 60)})
    with ENGINES["sqlite"]() as run:
        assert len(disagreements(trained(table, tmp_path, "tree"), swapped, tmp_path, "sqlite", run)) == 30


def test_one_column_may_have_the_other_decimal_mark(tmp_path):
    columns = {
        name: Column([f"{n}{mark}5" for n in range(60)]) for name, mark in zip("xyz", "..,", strict=True)
    }
    table = Table(columns, ["ab"[n % 7 > 2] for n in range(60)], 60, {"label": "class"}, ";")
    assert_agreement(trained(table, tmp_path, "logistic"), table, tmp_path, engines=["python", "sqlite"])


def test_percentages_may_be_stored_without_their_sign(tmp_path):
    cells, values = zip(*((f"{n}%", n) for n in range(10, 70)), strict=True)
    table = of_one_column([])._replace(columns={"x": Column(cells, "integer", values)})
    experiment = trained(table, tmp_path, "logistic")
    assert_agreement(experiment, table, tmp_path)
    assert "training value of each column of percentages" in " ".join(
        core.export(experiment, tmp_path / "a.sql")
    )


def test_a_workbooks_stored_dates_numbers_and_flags_are_no_reason_to_refuse(tmp_path):
    table, book = untidy_table(3, rows=80), openpyxl.Workbook()
    stored = {name: values for name, (_, values) in table.stored(natively=True).items()}
    for row in [list(stored), *zip(*stored.values(), strict=True)]:
        book.active.append([None if cell != cell else cell for cell in row])
    book.save(tmp_path / "book.xlsx")
    experiment = core.train(core.load(tmp_path / "book.xlsx", **table.options), model="logistic")
    core.export(experiment, tmp_path / "model.sql", keep_rare=True)
    with ENGINES["sqlite"]() as run:
        _, rows = run(table.stored(natively=True), (tmp_path / "model.sql").read_text("utf-8"))
    wanted = [each.probabilities for each in core.predict(experiment, tmp_path / "book.xlsx")]
    np.testing.assert_allclose([row[-1] for row in rows], [[*own.values()][-1] for own in wanted], atol=1e-6)


def test_a_table_too_wide_for_the_database_is_refused(tmp_path):
    wide = core.from_items(np.random.default_rng(0).normal(size=(10, 900)), ["a", "b"] * 5)
    experiment = core.train(wide, model="naive-bayes")
    with pytest.raises(core.InputError, match="1,800 columns at once, and postgres allows 1,664"):
        core.export(experiment, tmp_path / "model.sql", dialect="postgres")


def query(table, folder, dialect):
    core.export(trained(table, folder, "naive-bayes"), folder / "model.sql", dialect=dialect)
    return (folder / "model.sql").read_text("utf-8")


def test_postgres_keeps_long_classes_apart_in_63_bytes(tmp_path):
    lines = query(AWKWARD["long names"], tmp_path, "postgres").splitlines()
    titles = [line.split('"')[1].encode() for line in lines if ' AS "P(' in line]
    assert len({title[:63] for title in titles}) == len(titles) == 2


def test_spark_is_given_no_variable_to_substitute(tmp_path):
    text = query(AWKWARD["a variable of Spark's"], tmp_path, "spark")
    assert "('$' || '{x}')" in text
    assert "${" not in text


@pytest.mark.parametrize("dialect", ["postgres", "spark"])
def test_nan_is_a_gap_in_the_databases_that_rank_it_above_all_numbers(dialect, tmp_path):
    assert "CAST('NaN' AS DOUBLE" in query(AWKWARD["NaN"], tmp_path, dialect)


@pytest.mark.parametrize(
    ("table", "value", "as_written"),
    [
        (AWKWARD["a decimal comma"], Decimal("1.234"), "1,234"),
        (AWKWARD["a decimal comma"], np.float32(1.375), "1,375"),
        (AWKWARD["NaN"], np.float32("nan"), ""),
        (of_one_column(["2020-01-01"]), "2020-01-01", ""),
        (of_one_column(["1000", "7"] * 9, columns={"x": "category"}), "1,000", "1000"),
        (AWKWARD["dates as numbers"], "2021-02-30", ""),
    ],
)
def test_python_reads_a_value_as_the_app_does(table, value, as_written, tmp_path):
    experiment = trained(table, tmp_path, "logistic")
    core.export(experiment, tmp_path / "model.py", keep_rare=True)
    with warnings.catch_warnings(action="ignore"):
        found = runpy.run_path(tmp_path / "model.py")["predict"]({"x": value})
    (wanted,) = core.predict(experiment, [{"x": as_written}])
    assert all(math.isclose(found["probabilities"][c], p) for c, p in wanted.probabilities.items())


def two_columns(first, second):
    number = AWKWARD["NaN"].columns["x"]
    return AWKWARD["NaN"]._replace(columns={first: number, second: number})


@pytest.mark.parametrize(
    ("table", "name", "dialect", "message"),
    [
        (of_one_column(["１２"]), "a.sql", "duckdb", "SQL cannot read “１２” in “x”"),
        (of_one_column([f"{n}%" for n in range(57)] + ["1"]), "a.py", "sqlite", "cannot read “1” in “x”"),
        (of_one_column([f"{n}h 5m" for n in range(60)]), "a.sql", "sqlite", "durations in words in “x”"),
        (two_columns("size", "SIZE"), "a.sql", "sqlite", "cannot tell “size” from “SIZE”"),
        (two_columns("я" * 32 + "1", "я" * 32 + "2"), "a.sql", "postgres", "cannot tell “яяя"),
        (two_columns("${x}", "y"), "a.sql", "spark", r"“\$\{x\}” for a variable"),
    ],
)
def test_what_would_be_misread_is_refused_by_its_column(table, name, dialect, message, tmp_path):
    with pytest.raises(core.InputError, match=message):
        core.export(trained(table, tmp_path, "logistic"), tmp_path / name, dialect=dialect)
    assert not (tmp_path / name).exists()
