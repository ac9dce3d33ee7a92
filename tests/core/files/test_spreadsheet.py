import csv
import io

import numpy as np
import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from core import InputError
from core.files.spreadsheet import csv_text, write_columns, write_rows
from core.readers.cells import NumberCells, text_array


def read_back(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


@pytest.mark.parametrize("cell", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", " =1", "\t=1", "\r=1", "-", "-inf"])
def test_a_formula_stays_text(cell):
    assert read_back(csv_text([[cell]])) == [["'" + cell]]


@pytest.mark.parametrize("cell", ["-1", "+1", "-0.5", "-.5", "-1e-07", "+3,5", "-12%", "a=b", "", "−2"])
def test_numbers_and_ordinary_text_are_unchanged(cell):
    assert read_back(csv_text([[cell, -2.5, None]])) == [[cell, "-2.5", ""]]


@pytest.mark.parametrize("delimiter", [",", "\t"])
def test_separators_quotes_and_line_breaks_come_back(delimiter):
    rows = [["a,b", "c\td"], ['say "hi"', "one\ntwo\rthree"]]
    assert read_back(csv_text(rows, delimiter), delimiter) == rows


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.text('-+=@1.e, \t\r\n"é', max_size=4), st.floats()), min_size=1, max_size=20))
@example([("-inf", 1e-5), ("-1e999", 1e16), ("+nan", -0.0), ("-1.5", 1e-4), ("\ud800", 0.1), ("", 1e15)])
def test_blocks_of_columns_give_the_file_that_the_csv_module_writes(tmp_path_factory, rows):
    folder = tmp_path_factory.getbasetemp()
    blocks = [
        [text_array([text for text, _ in some]), np.array([number for _, number in some])]
        for some in (rows[:2], rows[2:])
        if some
    ]
    for name, width in (("csv", 2), ("tsv", 2), ("csv", 1)):
        header = ["=a", "b,"][:width]
        write_rows(folder / f"rows.{name}", [header, *(row[:width] for row in rows)])
        write_columns(folder / f"columns.{name}", header, (block[:width] for block in blocks))
        assert (folder / f"columns.{name}").read_bytes() == (folder / f"rows.{name}").read_bytes()


@pytest.mark.parametrize(
    "values",
    [
        np.array([0.0, -0.0, 3, 0.1, 1e-7, np.nan, 1e22, -np.inf]),
        np.array([0.1, 2], np.float32),
        np.array([2**62 + 1, -4]),
    ],
)
def test_stored_numbers_are_written_alike_singly_and_in_blocks(values):
    cells = NumberCells(values)
    assert cells.take(np.arange(len(values))).to_pylist() == list(cells)


def test_text_in_a_workbook_stays_text_with_no_guard(tmp_path):
    texts = ["=1+1", "{=1}", "@name", "007", "http://a.example", "<r>&</r>", " a\r\n\x01 ", "_x0041_"]
    write_rows(tmp_path / "a.XLSX", [texts, [1, 2.5, None, float("nan"), float("inf"), "\ud800", "", 0]])
    with (tmp_path / "a.XLSX").open("rb") as file:
        assert {cell.data_type for cell in openpyxl.load_workbook(file).active[1]} == {"s"}
        file.seek(0)
        sheet = CalamineWorkbook.from_filelike(file).get_sheet_by_index(0, load_merged_cells=False)
    assert sheet.to_python() == [texts, [1, 2.5, "", "", "inf", "?", "", 0]]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["text"], ["a" * 32_768]], "32,767 characters in a cell, and row 2"),
        ([["a"] * 16_385], "16,384 columns"),
        ([["a"], *[()] * 1_048_576], "1,048,576 rows"),
    ],
)
def test_what_a_workbook_cannot_hold_is_refused_and_not_cut(tmp_path, rows, cause):
    (path := tmp_path / "a.xlsx").write_text("earlier")
    with pytest.raises(InputError, match=cause):
        write_rows(path, rows)
    assert path.read_text() == "earlier"
