"""One table gives one model and one set of predictions, however it arrives."""

import csv
import json
from functools import partial

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import core
from core.files.lookup import expected_of
from core.readers.in_memory import inputs_from
from tests.core.readers.samples import cells

VALUES = {
    # A workbook keeps only fifteen digits, and three decimals could as well be thousands.
    "amount": st.floats(-1e6, 1e6)
    .map(lambda value: float(f"{value:.12g}"))
    .filter(lambda value: str(value)[-4:-3] != "."),
    "count": st.integers(-5, 3000),
    "flag": st.booleans(),
    "word": st.sampled_from(["red", "None", "a, b", 'say "no"', "naïve", "東京", "x;y"]),
}


@st.composite
def tables(draw):
    """Draws columns for training, with their labels, and other rows to predict."""
    kinds = draw(st.lists(st.sampled_from(list(VALUES)), min_size=2, max_size=4, unique=True))

    def columns(size, whole):
        return {
            kind: [draw(VALUES[kind] if row < whole else VALUES[kind] | st.none()) for row in range(size)]
            for kind in kinds
        }

    classes = draw(st.sampled_from([["no", "yes"], [0, 1], [False, True], [-1, 0, 1]]))
    new = columns(draw(st.integers(1, 4)), 0)
    new["ref"] = [f"r{row}" for row in range(len(new[kinds[0]]))]  # so that no row is blank
    return columns(6, 2) | {"label": (classes * 3)[:6]}, dict(reversed(new.items()))


def rows(columns):
    return list(zip(*columns.values(), strict=True))


def records(columns):
    return [dict(zip(columns, row, strict=True)) for row in rows(columns)]


def as_csv(columns, path, delimiter=",", point="."):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        written = ([str(c).replace(".", point) if type(c) is float else c for c in r] for r in rows(columns))
        csv.writer(file, delimiter=delimiter).writerows([columns, *written])


def as_xlsx(columns, path):
    book = openpyxl.Workbook()
    for row in (list(columns), *rows(columns)):
        book.active.append(row)
    book.save(path)


FILES = {
    "plain.csv": as_csv,
    "european.csv": partial(as_csv, delimiter=";", point=","),
    "book.xlsx": as_xlsx,
    "records.json": lambda columns, path: path.write_text(json.dumps(records(columns))),
    "table.parquet": lambda columns, path: pl.DataFrame(columns).write_parquet(path),
}
IN_MEMORY = {"dictionaries": records, "pandas": pd.DataFrame, "polars": pl.DataFrame}


def written(columns, folder):
    for name, write in FILES.items():
        write(columns, folder / name)
    return {name: folder / name for name in FILES}


def scores(experiment, items):
    return [sorted(prediction.scores.values()) for prediction in core.predict(experiment, items)]


@pytest.mark.filterwarnings("ignore::core.InputWarning")
@settings(max_examples=20, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
@given(tables())
def test_every_route_gives_the_same_predictions(tmp_path_factory, table):
    training, new = table
    features = {name: values for name, values in training.items() if name != "label"}
    datasets = {
        name: core.load(path) for name, path in written(training, tmp_path_factory.mktemp("old")).items()
    }
    datasets |= {name: core.from_items(make(features), training["label"]) for name, make in IN_MEMORY.items()}
    inputs = written(new, tmp_path_factory.mktemp("new"))
    inputs |= {name: make(new) for name, make in IN_MEMORY.items()}
    answers = {}
    for name, dataset in datasets.items():
        for column in {"amount", "count", "word"} & set(features):
            assert cells(dataset.items)[column] == features[column], name
        model = core.train(dataset, model="naive-bayes", split=(100, 0, 0))
        answers[name] = scores(model, inputs["dictionaries"])
        for route, items in inputs.items():
            assert scores(model, items) == answers[name], (name, route)
    # True and False are categories in a file, and the numbers 1 and 0 when they are trained on in memory.
    for alike in (FILES, IN_MEMORY) if "flag" in features else (datasets,):
        first, *others = (answers[name] for name in alike)
        assert others == [first] * len(others)


ANY_CELL = st.sampled_from(
    [
        *(None, pd.NA, np.nan, np.inf, 10**400, True, 0, 2, 2.0, 0.25, 45, -1e7),
        *(np.True_, np.uint8(2), np.float32(0.1)),
        *("", "?", "2", "2.0", "1,5", "1.250", "45%", "red", "Red ", "blue", "TRUE", b"red"),
    ]
)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    path = tmp_path_factory.mktemp("few") / "data.csv"
    path.write_text("size,share,colour,label\n1.5,10%,red,a\n3,50%,2,b\n2,30%,TRUE,a\n4,20%,green,b\n")
    return expected_of(core.train(path, model="naive-bayes", split=(100, 0, 0)))


@settings(max_examples=300, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
@given(
    st.lists(
        st.fixed_dictionaries(dict.fromkeys(["size", "share", "colour"], ANY_CELL)), min_size=1, max_size=2
    )
)
def test_the_short_cut_for_a_few_rows_gives_what_the_whole_typing_step_gives(expected, items):
    def outcome(whole):
        try:
            inputs = inputs_from(items, expected, labelled=whole)
        except core.InputError as error:
            return str(error)
        return cells(inputs.items), inputs.cautions

    assert outcome(False) == outcome(True)
