"""The features of a table's columns, the reasons that they give, and their form in exported code."""

from datetime import datetime, timedelta

import numpy as np
import pytest

import core
from benchmarks.agreement import agrees_in_python, in_sql
from core.base.frozen import replace
from core.features.table import AS_IN_LECTURES
from core.files.lookup import inputs_for
from core.training.experiment import set_up
from core.training.recipe import Recipe
from core.views.reasons import against_average
from tests.datasets import rows, table

START = datetime(2023, 1, 2)
HEADER = "sold,arrived,took,mass,price,lead,temp,town,class"


def untidy_rows(count, seed):
    """Saturdays, heavy parcels and missing temperatures are of class a."""
    random = np.random.default_rng(seed)
    for _ in range(count):
        sold = START + timedelta(minutes=int(random.integers(700 * 1440)))
        grams, cold = int(random.integers(10, 400)) * 10, random.random() < 0.1
        cells = [
            f"{sold:%d/%m/%Y %H:%M}",
            f"{sold + timedelta(hours=random.normal(0, 3)):%I:%M %p}",
            str(timedelta(seconds=int(random.integers(9000)))),
            f"{grams} g" if grams < 1000 else f"{grams / 1000} kg",
            f"{random.choice(['$', '€'])}{random.integers(1, 99)}",
            "<0.5" if random.random() < 0.2 else f"{random.uniform(0.5, 9):.2f}",
            "-999" if cold else f"{random.normal(10, 4):.1f}",
            f"town {random.zipf(1.7)}",
        ]
        cells = ["" if random.random() < 0.04 else cell for cell in cells]
        yield ",".join([*cells, "ba"[sold.weekday() == 5 or grams > 3500 or cold]])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("untidy")
    (folder / "train.csv").write_text("\n".join([HEADER, *untidy_rows(500, 0)]), "utf-8")
    strange = ["2031-05-03,23:59,10:00,3 lb,€3,>9,-999,nowhere,a", "1999-01-01 04:00,,,,,,,,b"]
    (folder / "new.csv").write_text("\n".join([HEADER, *untidy_rows(40, 1), *strange]), "utf-8")
    return folder


@pytest.mark.parametrize(
    "recipe",
    [
        {"model": "logistic"},
        {"model": "naive-bayes"},
        {"model": "naive-bayes", "settings": {"likelihood": "categorical"}},
        {"model": "boosting", "settings": {"trees": 5}},
    ],
    ids=str,
)
def test_exported_code_reads_every_type_from_the_cells_as_written(folder, recipe, tmp_path):
    experiment = core.train(folder / "train.csv", **recipe)
    assert [type(column.type).__name__ for column in experiment.dataset.items.columns] == [
        *("Date", "Clock", "Duration", "Number", "Number", "Unit", "Number", "Number", "Category")
    ]
    inputs = inputs_for(experiment, folder / "new.csv")
    written = [
        dict(zip(inputs.columns, row, strict=True)) for row in zip(*inputs.columns.values(), strict=True)
    ]
    agrees_in_python(experiment, inputs.items, written, tmp_path)
    stored = {name: [cell or None for cell in cells] for name, cells in inputs.columns.items()}
    stored |= {"temp": [cell and float(cell) for cell in stored["temp"]], "row": range(len(written))}
    for dialect in ("sqlite", "duckdb"):
        found = sorted(in_sql(experiment, rows(**stored), dialect, tmp_path), key=lambda row: row["row"])
        chances = experiment.classifier.predict(inputs.items).probabilities[:, 0]
        assert [row["P(a)"] for row in found] == pytest.approx(chances, abs=1e-9)


def test_a_date_gives_its_weekday_month_hour_and_elapsed_days(folder):
    experiment = core.train(folder / "train.csv", model="logistic", split=(100, 0, 0))
    known = experiment.dataset.items["sold"].values
    first, last = (datetime(1970, 1, 1) + timedelta(seconds=end(known)) for end in (np.nanmin, np.nanmax))
    first = first.replace(hour=0, minute=0)
    items, schema = inputs_for(experiment, folder / "new.csv").items, experiment.classifier.extractor.measured
    parts = (f"in days since {first:%Y-%m-%d}", "weekday", "month", "hour", "missing")
    assert schema.names[:5] == tuple(f"sold {part}" for part in parts)
    for row, measured in enumerate(experiment.classifier.measure(items)):
        if (cell := items["sold"].cell(row)) is None:
            assert np.isnan(measured[:4]).all() and measured[4] == 1
            continue
        sold = datetime.fromisoformat(cell)
        assert measured[0] == pytest.approx((min(max(sold, first), last) - first) / timedelta(1))
        assert [schema.levels[j][int(measured[j])] for j in (1, 2, 3)] == f"{sold:%A %B %H:00–%H:59}".split()


@pytest.mark.parametrize("model", ["logistic", "boosting"])
def test_a_weekday_is_a_reason_in_words_and_the_reasons_add_up(folder, model):
    experiment = core.train(folder / "train.csv", model=model)
    usual = {column.name: column.cell(0) for column in experiment.dataset.items.typical().columns}
    saturday = core.explain(experiment, usual | {"sold": "2 March 2024 10:15"})
    assert (
        max(saturday.reasons, key=lambda term: term.scores["a"] - term.scores["b"]).name
        == "sold is a Saturday"
    )
    items = inputs_for(experiment, folder / "new.csv").items
    for row in (0, len(items) - 1, int(np.isnan(items["sold"].values).argmax())):
        found = against_average(experiment.classifier, items, row)
        assert found.terms.base + found.terms.scores.sum(axis=0) == pytest.approx(found.scores)
        assert len(set(found.terms.names)) == len(found.terms.names)


def test_the_commonest_weekday_can_be_a_reason_too():
    days = [f"2024-01-{day:02}" for day in (*range(1, 29), 6, 13)] * 3
    weekend = ["ba"[datetime.fromisoformat(day).weekday() == 5] for day in days]
    experiment = core.train(core.from_items({"sold": days}, weekend), model="logistic", split=(100, 0, 0))
    reasons = dict(core.explain(experiment, {"sold": "2024-01-20"}).reasons)
    assert reasons["sold is a Saturday"]["a"] - reasons["sold is a Saturday"]["b"] > 2


def test_a_small_table_gets_no_more_parts_of_a_date_than_it_can_learn():
    days = [f"2024-01-{day:02}" for day in range(1, 15)]
    experiment = core.train(core.from_items([[day] for day in days], "ab" * 7), split=(100, 0, 0))
    assert experiment.classifier.extractor.measured.names == ("column 1 in days since 2024-01-01",)


def towns():
    town = ["Leeds"] * 30 + ["Porto"] * 20 + ["Ely", "Hay", "Rye"] + [None] * 7
    return table("ab" * 30, town=town, size=[None] * 5 + [*range(55)], age=[None] * 4 + [*range(56)])


def test_missing_is_a_level_and_a_flag_and_rare_categories_are_pooled():
    classifier = core.train(towns(), model="logistic", split=(100, 0, 0)).classifier
    schema = classifier.extractor.measured
    assert schema.names == ("town", "size", "size missing", "age")
    assert schema.levels[0] == ("Leeds", "Porto", "(other)", "(missing)")
    new = rows(town=["Porto", "Ely", "Oslo", None], size=[1, None, 2, 3], age=[1] * 4)
    assert classifier.measure(new)[:, [0, 2]].tolist() == [[1, 0], [2, 1], [2, 0], [3, 0]]
    claims = [set(classifier.explain(new, row).terms.claims) for row in (1, 3)]
    assert {"town = Ely, which is rare", "size is missing"} <= claims[0]
    assert "town is missing" in claims[1]


def test_a_column_in_which_many_rows_are_alone_is_pooled_only_on_request():
    tickets = table("ab" * 30, ticket=[f"T{n}" for n in [*range(30), *[100, 101, 102] * 10]])
    for settings, levels in (({}, 33), ({"min-category-rows": 3}, 4)):
        classifier = core.train(tickets, settings=settings, split=(100, 0, 0)).classifier
        assert len(classifier.extractor.measured.levels[0]) == levels


@pytest.mark.parametrize("recipe", [Recipe(textbook=True), Recipe(settings=AS_IN_LECTURES)])
def test_textbook_work_has_one_feature_for_each_column_as_it_stands(recipe):
    schema = set_up(towns(), replace(recipe, split=(100, 0, 0))).extractor.measured
    assert (schema.names, schema.levels[0]) == (
        ("town", "size", "age"),
        ("Ely", "Hay", "Leeds", "Porto", "Rye"),
    )
