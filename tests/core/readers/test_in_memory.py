"""Lists, rows and DataFrames are typed as files are."""

import warnings
from collections import namedtuple
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from arro3 import core as arrow
from scipy.sparse import csr_array

import core
from tests.core.readers.samples import cells, warned

FRAMES = {
    "pandas": pd.DataFrame,
    "polars": pl.DataFrame,
    "lazy": pl.LazyFrame,
    "arrow": lambda columns: arrow.Table.from_arrow(pl.DataFrame(columns)),
    "lists": dict,
}
frames = pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
ROW = {"member": "TRUE", "cabin": "2", "sex": "female", "age": 30.0, "usage": "45%"}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Each column bears on the class, so that any cell that is misread changes the scores."""
    random, lines = np.random.default_rng(0), ["member,cabin,sex,age,usage,label"]
    for member, cabin, sex, age, usage in random.integers(0, [2, 3, 2, 50, 100], (200, 5)).tolist():
        label = "yes" if member + cabin + sex + age / 25 + usage / 50 > 4 else "no"
        words = ("FALSE", "TRUE")[member], ("1", "2", "deck")[cabin], ("male", "female")[sex]
        lines.append(f"{','.join(words)},{age + 18},{usage}%,{label}")
    path = tmp_path_factory.mktemp("memory") / "train.csv"
    path.write_text("\n".join(lines))
    core.save(core.train(path), path.with_suffix(".perceptory"))
    return core.open_saved(path.with_suffix(".perceptory"))


def rounded(prediction):
    """The last digit of a sum depends on how many rows are multiplied at once."""
    return {name: round(score, 10) for name, score in prediction.scores.items()}


def scores(experiment, items):
    with warnings.catch_warnings(action="error", category=core.InputWarning):
        return [rounded(prediction) for prediction in core.predict(experiment, items)]


@pytest.fixture
def from_file(trained, write):
    return scores(trained, write("new.csv", f"{','.join(ROW)}\nTRUE,2,female,30,45%\n"))


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"member": True},
        {"member": np.True_},
        {"member": 1},
        {"member": "yes"},
        {"cabin": 2.0},
        {"cabin": np.int8(2)},
        {"sex": "Female "},
        {"sex": b"female"},
        {"age": "30"},
        {"age": Decimal(30)},
        {"usage": 0.45},
    ],
    ids=str,
)
def test_a_value_means_what_its_cell_means_in_a_file(trained, from_file, change):
    assert scores(trained, [ROW | change]) == from_file


@frames
def test_a_frames_columns_are_matched_by_name(trained, from_file, frame):
    assert scores(trained, frame({name: [ROW[name]] for name in reversed(ROW)})) == from_file


def test_a_row_with_names_is_matched_by_them(trained, from_file):
    turned = dict(reversed(ROW.items()))
    table = pd.DataFrame([turned])
    rows = [pd.Series(turned), namedtuple("Row", turned)(**turned), *table.itertuples(), *table.to_records()]
    assert scores(trained, rows) == from_file * 4
    assert scores(trained, table.iloc[0]) == from_file
    assert [rounded(core.explain(trained, item)) for item in (table, table.iloc[0])] == from_file * 2


@pytest.mark.parametrize("gap", [pd.NA, pd.NaT, np.nan, np.ma.masked, Decimal("NaN"), "", "?"], ids=repr)
def test_every_kind_of_missing_value_is_a_gap(trained, from_file, gap):
    found = scores(trained, [ROW | {"age": gap, "sex": gap}, ROW | {"age": None, "sex": None}, ROW])
    assert found[0] == found[1] != from_file[0]


def test_pandas_own_types(trained, from_file):
    types = {"member": "boolean", "cabin": "Int64", "sex": "category", "age": "Float64", "usage": "string"}
    table = pd.DataFrame([ROW | {"member": True, "cabin": 2}, {}]).astype(types)
    assert scores(trained, table) == from_file + scores(trained, [dict.fromkeys(ROW)])


def test_a_bare_number_among_percentages_is_pointed_out(trained, from_file):
    with pytest.warns(core.InputWarning, match="had percent signs"):
        assert list(map(rounded, core.predict(trained, [ROW | {"usage": 45}]))) == from_file


@pytest.mark.parametrize("exported", [False, True])
def test_far_values_and_unseen_categories_are_pointed_out(trained, tmp_path, exported):
    if exported:
        core.export_model(trained, tmp_path / "model.perceptory")
        trained = core.open_saved(tmp_path / "model.perceptory")
    with pytest.warns(core.InputWarning) as raised:
        usual, far, unseen = core.predict(trained, [ROW, ROW | {"age": 3000}, ROW | {"sex": "other"}])
    assert usual.warnings == ()
    assert warned(far, "“age”", "3000 is far outside the training range, 19 to 67")
    assert warned(unseen, "“sex”", "has not seen “other”")
    assert {str(warning.message) for warning in raised} == {*far.warnings, *unseen.warnings}
    assert {warning.filename for warning in raised} == {__file__}
    with pytest.warns(core.InputWarning, match="far outside"):
        assert core.explain(trained, ROW | {"age": 3000}).warnings == far.warnings
    with pytest.warns(core.InputWarning, match="far outside"):
        core.evaluate(trained, core.from_items([ROW | {"age": 3000}], ["yes"]))


@frames
def test_a_text_model_reads_a_frames_texts_and_not_its_names(write, frame):
    reviews = core.train(write("a.csv", "text,label\nfine film,good\ndull plot,poor\n"), split=(100, 0, 0))
    texts = ["dull plot again", "a fine film", "dull"]
    assert scores(reviews, frame({"id": [1, 2, 3], "text": texts})) == scores(reviews, texts)
    assert scores(reviews, pd.Series(texts)) == scores(reviews, pl.Series(texts)) == scores(reviews, texts)


@frames
def test_training_on_a_frame_keeps_numbers_and_strings_apart(frame):
    columns = {"size": [1.5, None, 3.0], "code": ["1", "02", None], "flag": [True, False, None]}
    dataset = core.from_items(frame(columns), "aba")
    assert cells(dataset.items) == columns
    assert list(dataset.layout.columns.values()) == ["number", "category", "number"]


def test_decimals_and_missing_values_are_numbers_in_training():
    dataset = core.from_items([{"x": Decimal("1.5"), "y": True}, {"x": pd.NA, "y": pd.NA}], "ab")
    assert cells(dataset.items) == {"x": [1.5, None], "y": [1, None]}


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ([1.0, 0.0, 1], {"0": 1, "1": 2}),
        ([b"no", b"yes", "no"], {"no": 2, "yes": 1}),
        (np.array([[0], [1], [0]]), {"0": 2, "1": 1}),
        (pd.DataFrame({"y": ["a", "b", "a"]}), {"a": 2, "b": 1}),
        (pd.Series(["a", "b", "a"], [5, 3, 1], "category"), {"a": 2, "b": 1}),
        (pl.Series([True, False, True]), {"False": 1, "True": 2}),
        (arrow.Array([1, 2, 1], arrow.DataType.int8()), {"1": 2, "2": 1}),
    ],
    ids=range(7),
)
def test_labels_of_any_type(labels, classes):
    assert core.from_items([[1], [2], [3]], labels).class_counts() == classes


@pytest.mark.parametrize(
    ("items", "labels", "cause"),
    [
        ([[1], [2]], ["a", pd.NA], "Item 2 has no label"),
        ([[1], [2]], np.eye(2), "Item 1 has 2 labels"),
        (pd.DataFrame([[1, 2], [3, 4]], columns=["x", "x"]), "ab", "same name"),
        ({"x": [1, 2], "y": [1]}, "ab", "differ in length"),
        (pd.DataFrame({"x": []}), [], "no items"),
    ],
    ids=range(5),
)
def test_refusals(items, labels, cause):
    with pytest.raises(core.InputError, match=cause):
        core.from_items(items, labels)


@pytest.mark.filterwarnings("ignore:The model does not use")
@pytest.mark.parametrize("frame", [pd.read_csv, pl.read_csv], ids=["pandas", "polars"])
def test_a_frame_that_holds_its_labels_is_loaded_and_scored_as_its_file_is(write, frame):
    rows = (f"{n},{n * 7 % 100}%,{'ab'[n % 3 > 0]},{'ny'[n * 7 % 100 > 40]}\n" for n in range(40))
    path = write("data.csv", "id,usage,site,kept\n" + "".join(rows))
    from_file, from_frame = core.load(path, label="kept"), core.load(frame(path), label="kept")
    assert (from_frame.layout, cells(from_frame.items)) == (from_file.layout, cells(from_file.items))
    model = core.train(frame(path))
    assert (
        core.evaluate(model, frame(path)).confusion.tolist() == core.evaluate(model, path).confusion.tolist()
    )
    with pytest.raises(core.InputError, match="use from_items"):
        core.train([[1, 2], [3, 4]])


@pytest.mark.filterwarnings("ignore::core.InputWarning")
@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, csr_array])
def test_columns_without_names_are_taken_in_order(make):
    model, x = core.train("iris"), np.array([[5, 3.4, 1.5, 0.2], [6.7, 3, 5.8, 2.2]])
    assert [prediction.label for prediction in core.predict(model, make(x))] == ["setosa", "virginica"]


@pytest.mark.parametrize("options", [None, {}, {"rename": {"a": "b", "b": "a", "d": ""}}], ids=str)
def test_renames_are_saved_and_applied_once(write, options):
    path = write("data.csv", "x,k\n1,a\n4,b\n8,c\n9,c\n6,d\n")
    renamed = core.load(path, rename={"a": "b", "b": "a", "d": ""})
    model = core.train(renamed, model="knn", settings={"neighbours": 1}, split=(100, 0, 0))
    core.save(model, path.with_suffix(".perceptory"))
    other = path if options is None else core.load(path, **options)
    with warnings.catch_warnings(action="ignore", category=core.InputWarning):
        metrics = core.evaluate(core.open_saved(path.with_suffix(".perceptory")), other)
    assert (metrics.rows, metrics.accuracy) == (4, 1)
