"""Rows as a CSV file or a workbook, which a spreadsheet can open without running any of it."""

import codecs
import csv
import io
import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import numpy as np
from arro3 import core as arrow

from core.base.errors import InputError
from core.base.frozen import Array
from core.files.atomic import replacing, write_bytes
from core.readers.cell_bytes import bytes_of
from core.readers.cells import coded, float_cells, plain_numbers, text_array, with_cells

_FORMULA = re.compile(r"\s*[=+\-@]")
_IS_SAFE_START = np.array([bytes([byte]).isalnum() or not byte for byte in range(256)])
"""For each byte, whether a cell that starts with it is surely no formula."""
_NUMBER = re.compile(r"\s*[+-]([0-9][0-9,]*\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?%?\s*")
MOVED_AT_ONCE = 1_000_000  # bytes
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_576, 16_384, 32_767  # the most that Excel holds
_COLUMN_WIDTH = 19  # characters, enough for a date with its time


def is_workbook(path: str | Path) -> bool:
    return Path(path).suffix.lower() == ".xlsx"


def write_rows(path: str | Path, rows: Iterable[Sequence[object]]) -> None:
    """Write a header and the rows after it: as a workbook if the name ends in .xlsx, and otherwise as CSV.

    A cell is a string, a number, a date or None. Strings stay text, however much they resemble a formula.

    Example: `write_rows("marks.xlsx", [["student", "mark"], ["007", 8.5]])`
    """
    (_write_workbook if is_workbook(path) else _write_csv)(path, iter(rows))


def _write_csv(path: str | Path, rows: Iterator[Sequence[object]]) -> None:
    header, delimiter = next(rows), _delimiter(path)
    lines = chain([header], rows)
    blocks = iter(lambda: csv_text(islice(lines, 1 + 100_000 // len(header)), delimiter), "")
    _write_utf8(path, (text.encode("utf-8", "replace") for text in blocks))


def write_columns(
    path: str | Path,
    header: Sequence[str],
    blocks: Iterable[Sequence[arrow.Array | Array]],
    numeric: Collection[int] = (),
) -> None:
    """Write the same CSV file as `write_rows`, many times faster, from blocks of rows given by column.

    A column is an Arrow array of text, or a NumPy array of floats. `numeric` gives the positions of
    any texts that are known to be bare numbers, and so need no search for formulas.
    """
    delimiter = _delimiter(path)
    first = csv_text([header], delimiter).encode("utf-8", "replace")
    _write_utf8(path, chain([first], (_csv_lines(block, delimiter, numeric) for block in blocks)))


def _delimiter(path: str | Path) -> str:
    return "\t" if Path(path).suffix.lower() == ".tsv" else ","


def _write_utf8(path: str | Path, pieces: Iterable[bytes]) -> None:
    with replacing(path) as file:
        is_marked = False
        for piece in pieces:
            # Excel needs the mark to read UTF-8, while other tools take it for part of the first name.
            if not is_marked and (is_marked := not piece.isascii()):
                _prepend(file, codecs.BOM_UTF8)
            file.write(piece)


def _prepend(file: IO[bytes], mark: bytes) -> None:
    """Insert bytes at the start of a file that is being written, and go back to its end."""
    for start in reversed(range(0, file.tell(), MOVED_AT_ONCE)):
        file.seek(start)
        piece = file.read(MOVED_AT_ONCE)
        file.seek(start + len(mark))
        file.write(piece)
    file.seek(0)
    file.write(mark)
    file.seek(0, io.SEEK_END)


def _csv_lines(columns: Sequence[arrow.Array | Array], delimiter: str, numeric: Collection[int]) -> bytes:
    """Join the cells into lines by picking them and their separators in order, all in one call of Arrow."""
    cells = [
        float_cells(own)
        if isinstance(own, np.ndarray)
        else own
        if j in numeric
        else _quoted(_inert_cells(own), delimiter, len(columns) == 1)
        for j, own in enumerate(columns)
    ]
    rows, width = len(cells[0]), len(cells)
    pieces = arrow.ChunkedArray([text_array([delimiter, "\r\n"]), *cells]).combine_chunks()
    order = np.zeros((rows, 2 * width), np.int32)
    order[:, ::2], order[:, -1] = 2 + np.arange(rows)[:, None] + rows * np.arange(width), 1
    return bytes_of(pieces.take(order.ravel()))[1][:-1].tobytes()


def _quoted(cells: arrow.Array, delimiter: str, is_alone: bool) -> arrow.Array:
    """Put quotes round the cells that need them, as the csv module does."""
    offsets, text = bytes_of(cells)
    marks = np.flatnonzero(np.logical_or.reduce([text == ord(mark) for mark in f'{delimiter}"\r\n']))
    needs_quotes = (np.diff(offsets) == 0) & is_alone  # which would otherwise be a blank line
    needs_quotes[offsets.searchsorted(marks, "right") - 1] = True
    rows = np.flatnonzero(needs_quotes)
    quoted = ['"' + cell.replace('"', '""') + '"' for cell in cells.take(rows).to_pylist()]
    return with_cells(cells, rows, text_array(quoted))


def _inert_cells(cells: arrow.Array) -> arrow.Array:
    offsets, text = bytes_of(cells)
    if _IS_SAFE_START[text[offsets[:-1]]].all():
        return cells
    words = np.flatnonzero(~np.isfinite(plain_numbers(cells)))
    distinct, codes = coded(cells.take(words))
    if not any(map(_FORMULA.match, distinct)):
        return cells
    return with_cells(cells, words, text_array([str(_inert(cell)) for cell in distinct]).take(codes))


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
