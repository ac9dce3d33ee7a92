"""Rows as a CSV file or a workbook, which a spreadsheet can open without running any of it."""

import codecs
import csv
import io
import math
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import chain, islice
from pathlib import Path
from tempfile import SpooledTemporaryFile, TemporaryDirectory
from typing import Any

from core.base.errors import InputError
from core.files.atomic import replacing, write_bytes

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"\s*[+-]([0-9][0-9,]*\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?%?\s*")
_UNSPOOLED = 8_000_000  # bytes of CSV that wait in memory, and not in a temporary file
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_576, 16_384, 32_767  # the most that Excel holds
_COLUMN_WIDTH = 19  # characters, enough for a date with its time


def is_workbook(path: str | Path) -> bool:
    return Path(path).suffix.lower() == ".xlsx"


def write_rows(path: str | Path, rows: Iterable[Sequence[object]]) -> None:
    """Write a header and the rows after it: as a workbook if the name ends in .xlsx, and otherwise as CSV.

    A cell is a string, a number, a date or None. Strings stay text, however much they resemble a formula.

    Example: `write_rows("marks.xlsx", [["student", "mark"], ["007", 8.5]])`
    """
    (_write_workbook if is_workbook(path) else write_csv)(path, iter(rows))


def write_csv(path: str | Path, rows: Iterator[Sequence[object]]) -> None:
    """Write a header and rows as UTF-8 CSV, or with tabs if the name ends in .tsv."""
    header, plain, delimiter = next(rows), True, "\t" if Path(path).suffix.lower() == ".tsv" else ","
    lines = chain([header], rows)
    with replacing(path) as file, SpooledTemporaryFile(_UNSPOOLED) as body:
        while text := csv_text(islice(lines, 1 + 100_000 // len(header)), delimiter):
            plain &= text.isascii()
            body.write(text.encode("utf-8", "replace"))
        # Excel needs the mark to read UTF-8, while other tools take it for part of the first name.
        file.write(b"" if plain else codecs.BOM_UTF8)
        body.seek(0)
        shutil.copyfileobj(body, file)


def csv_text(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    """Format rows as CSV, with None as empty, and an apostrophe before text that looks like a formula."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def _write_workbook(path: str | Path, rows: Iterator[Sequence[object]]) -> None:
    from xlsxwriter import Workbook

    header, packed = next(rows), io.BytesIO()
    if len(header) > _SHEET_COLUMNS:
        raise _too_large(f"{_SHEET_COLUMNS:,} columns")
    with (
        TemporaryDirectory() as scratch,
        Workbook(packed, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}) as book,
    ):
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(header) - 1, _COLUMN_WIDTH)
        # Without a format, Excel shows a whole number of twelve digits as 1.23457E+11.
        patterns = {int: "0", date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss"}
        formats = {kind: book.add_format({"num_format": pattern}) for kind, pattern in patterns.items()}
        for row, cells in enumerate(chain([header], rows)):
            if row == _SHEET_ROWS:
                raise _too_large(f"{_SHEET_ROWS:,} rows")
            for column, cell in enumerate(cells):
                _write_cell(sheet, row, column, cell, formats.get(type(cell)))
    write_bytes(path, packed.getvalue())


def _write_cell(sheet: Any, row: int, column: int, cell: object, cell_format: object) -> None:
    if isinstance(cell, float) and not math.isfinite(cell):
        cell = "" if math.isnan(cell) else str(cell)
    if not isinstance(cell, str):
        sheet.write(row, column, cell, cell_format)
    elif cell and sheet.write_string(row, column, cell.encode("utf-8", "replace").decode()):
        raise _too_large(f"{_CELL_CHARACTERS:,} characters in a cell, and row {row + 1:,} has more")


def _too_large(limit: str) -> InputError:
    return InputError(f"A workbook holds at most {limit}. Write a CSV file instead.")
