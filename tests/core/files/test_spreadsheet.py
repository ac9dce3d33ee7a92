import csv
import io

import pytest

from core.files.spreadsheet import csv_text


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
