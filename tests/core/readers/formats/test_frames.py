"""Parquet, and the statistics packages' files that are refused by name."""

import io
import json
from datetime import date
from decimal import Decimal

import polars as pl
import pytest
from arro3 import core as arrow
from arro3.io import write_parquet

import core
from core.base.errors import InputError
from tests.core.readers.samples import bodies, cells, labels, warned, zipped


def parquet(columns, **details):
    data = io.BytesIO()
    pl.DataFrame(columns).write_parquet(data, **details)
    return data.getvalue()


@pytest.mark.parametrize("compression", ["uncompressed", "snappy", "gzip", "zstd", "lz4", "brotli"])
def test_every_type_of_column(opened, compression):
    columns = {
        "whole": [1, None, 3],
        "small": pl.Series([0.5, 1.125, None], dtype=pl.Float32),
        "money": [Decimal("1.250"), None, Decimal("980.000")],
        "flag": [True, False, None],
        "colour": pl.Series(["red", None, "blue"], dtype=pl.Categorical),
        "day": [date(2024, 1, day) for day in (1, 2, 3)],
        "nothing": [None] * 3,
        "label": ["a", "b", "a"],
    }
    reading = opened(parquet(columns, compression=compression), "any name")
    assert cells(reading.dataset.items) == {
        "whole": [1, None, 3],
        "small": [0.5, 1.125, None],
        "money": [1.25, None, 980],
        "flag": ["True", "False", None],
        "colour": ["red", None, "blue"],
        "day": ["2024-01-01", "2024-01-02", "2024-01-03"],
    }
    assert not warned(reading, "decimal")


def test_nested_values_become_columns(opened):
    columns = {"size": [{"w": 1.5}, {"w": 2.5}], "at": [[1, 2], [3, 4]], "label": ["a", "b"]}
    dataset = opened(parquet(columns), "a.parquet").dataset
    assert cells(dataset.items) == {"size.w": [1.5, 2.5], "at.1": [1, 3], "at.2": [2, 4]}


def test_texts_in_an_archive_with_the_index_that_pandas_adds(opened):
    columns = {"text": ["a fine film", "a dull plot"], "label": [1, 0], "__index_level_0__": [7, 3]}
    dataset = opened(zipped({"train.parquet": parquet(columns)}), "set.zip").dataset
    assert (bodies(dataset.items), labels(dataset)) == (columns["text"], ["1", "0"])


def test_the_index_that_pandas_adds_is_neither_a_feature_nor_the_label(opened):
    columns = {"x": [0.5, 1.5, 2.5, 3.5], "kind": list("abab"), "__index_level_0__": [7, 3, 12, 5]}
    layout = opened(parquet(columns), "a.parquet").dataset.layout
    assert (list(layout.columns), layout.label) == (["x"], "kind")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.parquet", parquet({"x": [1, 2], "k": [0, 1]})[:-20], "Parquet file that is damaged"),
        ("a.parquet", parquet({"x": [], "k": []}), "no rows"),
        ("a.sav", b"$FL2@(#) IBM SPSS STATISTICS\0", "SPSS file.*Export it as CSV"),
        ("a.zsav", b"$FL3@(#) IBM SPSS STATISTICS\0", "SPSS file"),
        ("a.por", b"ASCII SPSS PORT FILE", "SPSS file"),
        ("a.csv", b"<stata_dta><header><release>118</release>", "Stata file.*Export it as CSV"),
        ("a.dta", b"r\x02\x01\0\x02\0", "Stata file"),
        ("a.zip", zipped({"survey.sav": b"$FL2@(#) IBM SPSS\0"}), "SPSS file"),
    ],
    ids=range(8),
)
def test_refusals(opened, name, content, cause):
    with pytest.raises(InputError, match=cause):
        opened(content, name)


@pytest.mark.parametrize("more", [{}, {"at": [[1, 2], [3, 4]] * 2}])
def test_an_index_that_repeats_is_no_feature_in_parquet_or_arrow(opened, more):
    columns = {"x": [0.5, 1.5, 2.5, 3.5], "kind": list("abab"), "__index_level_0__": [0, 1, 0, 1]}
    frame = pl.DataFrame(columns)
    datasets = [core.load(frame), core.load(arrow.Table.from_arrow(frame))]
    for dataset in (*datasets, opened(parquet(more | columns), "a.parquet").dataset):
        assert dataset.label == "kind"
        assert set(dataset.layout.columns) - {"at.1", "at.2"} == {"x"}


def test_a_named_index_is_not_taken_for_the_label(opened):
    frame = pl.DataFrame({"x": [0.5, 1.5, 2.5, 3.5], "kind": list("abab"), "shop": list("nnss")})
    data = io.BytesIO()
    write_parquet(frame, data, key_value_metadata={"pandas": json.dumps({"index_columns": ["shop"]})})
    assert opened(data.getvalue(), "a.parquet").dataset.label == "kind"
