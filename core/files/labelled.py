"""A dataset as a CSV file or a workbook that joins back to its source, row for row.

Each cell is written as the source has it, including those of columns that were left out. Only what the user
has since changed or added, such as a new label, comes from the dataset itself.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.base.errors import InputError
from core.base.frozen import replace
from core.base.progress import report
from core.data.dataset import Dataset
from core.data.items import Images, Photos, Texts
from core.data.source import SourceColumn
from core.data.split import Split
from core.editing import typed
from core.editing.unlabelled import together
from core.files.spreadsheet import is_workbook, write_rows

_BLOCK = 100_000  # cells that are Python objects at one time
_EXCEL_DIGITS = 15
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}( [0-9]{2}:[0-9]{2}:[0-9.]+)?")


class _Column(NamedTuple):
    heading: str
    cells: Callable[[range], list[str]]
    stored_as: str = ""
    """"number", "date" or "text", if the source's format told them apart."""


def write_labelled(dataset: Dataset, path: str | Path) -> None:
    """Write all items, labelled or not, in the source's order: as CSV, or a workbook for .xlsx."""
    whole, _ = together(dataset, Split(np.zeros(len(dataset), np.int8)))
    if isinstance(whole.items, Texts) and not all(whole.items.messages):
        raise InputError("This data keeps only its texts’ word counts, so there are no texts to write.")
    if isinstance(whole.items, Images) and whole.items.stack is None and not whole.source_table.columns:
        raise InputError("These pictures differ in size, so they cannot share the columns of a table.")
    write_rows(path, _rows(_recounted(whole) if dataset.counted else whole, is_workbook(path)))


def _recounted(whole: Dataset) -> Dataset:
    """Collapse identical items back into the rows of a table of counts, summing their weights."""
    rows = whole.known_source_rows
    keys = np.column_stack([rows, whole.labels, whole.items.table.fingerprints.view(np.int64)])
    _, firsts, groups = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    order, name = np.argsort(firsts), whole.column_for("weight")
    joined = replace(whole.take(firsts[order]), weights=np.bincount(groups, whole.weights)[order])
    return joined.with_edited_cells([name], np.arange(len(joined)))


def _rows(whole: Dataset, for_workbook: bool) -> Iterator[Sequence[object]]:
    columns = _columns(whole)
    yield [column.heading for column in columns]
    step = 1 + _BLOCK // len(columns)
    blocks = [range(start, min(start + step, len(whole))) for start in range(0, len(whole), step)]
    types = [_cell_type(c, blocks, whole.conventions.decimal) if for_workbook else str for c in columns]
    for block in blocks:
        report("Writing the items", block.start / len(whole))
        yield from zip(
            *(map(own, c.cells(block)) for own, c in zip(types, columns, strict=True)), strict=True
        )


def _columns(whole: Dataset) -> list[_Column]:
    """The columns to write: the source's in order, then added ones. A label that was last stays last."""
    present, source = _present_cells(whole), whole.source_table
    if whole.conventions.bands and whole.label in source.names:  # the source holds amounts, and not classes
        present[f"{whole.label} band"] = present.pop(whole.label)
    label_is_last = whole.label in present and source.names[-1:] == [whole.label]
    columns = {own.name: _as_written(whole, own, present.get(own.name)) for own in source.columns}
    last = {whole.label: columns.pop(whole.label)} if label_is_last else {}
    added = [
        _Column(name, partial(_each, cell)) for name, cell in present.items() if name not in source.names
    ]
    return [*columns.values(), *_pixel_columns(whole), *added, *last.values()]


def _present_cells(whole: Dataset) -> dict[str, Callable[[int], str | None]]:
    """For each column that the dataset holds, by its source's name: a function from a row to its cell.

    A text that joins several of the source's columns goes into the first of them.
    """
    cells: dict[str, Callable[[int], str | None]] = {
        typed.source_names(whole, position)[0]: partial(typed.cell, whole, column=position)
        for position in range(len(typed.headers(whole)))
    }
    if isinstance(photos := whole.items, Photos):
        cells = {"file": lambda row: photos.photos[row].name or photos.summary(row)} | cells
    if name := whole.column_for("weight"):
        cells[name] = lambda row: typed.as_text(1.0 if whole.weights is None else float(whole.weights[row]))
    return cells


def _each(cell: Callable[[int], str | None], rows: range) -> list[str]:
    return [cell(row) or "" for row in rows]


def _as_written(whole: Dataset, column: SourceColumn, present: Callable[[int], str | None] | None) -> _Column:
    written = column.cells(whole.known_source_rows)
    changed = column.positions(whole.known_source_rows) < 0
    if column.name == whole.label:
        changed |= ~whole.has_source_label()

    def cells(rows: range) -> list[str]:
        found = list(written.slice(rows.start, len(rows)).to_pylist())
        if present:
            for offset in np.flatnonzero(changed[rows.start : rows.stop]).tolist():
                found[offset] = present(rows[offset]) or ""
        return found

    return _Column(column.heading, cells, column.stored_as)


def _pixel_columns(whole: Dataset) -> list[_Column]:
    if not isinstance(whole.items, Images) or whole.items.stack is None:
        return []
    pixels = whole.items.stack.reshape(len(whole), -1)

    def cells(pixel: int, rows: range) -> list[str]:
        return list(map(str, pixels[rows.start : rows.stop, pixel].tolist()))

    return [_Column(f"pixel{pixel}", partial(cells, pixel)) for pixel in range(pixels.shape[1])]


def _cell_type(column: _Column, blocks: list[range], decimal: str | None) -> Callable[[str], object]:
    """Choose how a workbook stores a column's cells, given the source's decimal mark."""
    # Numbers and dates that the source stored as such stay so. Text becomes numbers only if every cell of the
    # column would still read as it is written, which 007, 1.50 and 9007199254740993 would not.
    report("Checking the columns")
    cells = (cell for block in blocks for cell in column.cells(block) if cell)
    if column.stored_as == "date":
        return _as_date
    if column.stored_as == "number":
        return str if any(map(_is_long_integer, cells)) else _as_number
    if column.stored_as == "text":
        return str
    exact = (_reads_the_same(cell) and not (decimal == "," and "." in cell) for cell in cells)
    return _as_number if all(exact) else str


def _is_long_integer(cell: str) -> bool:
    return len(digits := cell.removeprefix("-")) > _EXCEL_DIGITS and digits.isdecimal()


def _reads_the_same(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) and "e" not in cell and f"{float(cell):.{_EXCEL_DIGITS}g}" == cell


def _as_number(cell: str) -> object:
    if not _NUMBER.fullmatch(cell):
        return cell
    return int(cell) if cell.removeprefix("-").isdecimal() else float(cell)


def _as_date(cell: str) -> object:
    if not _DATE.fullmatch(cell):
        return cell
    try:
        moment = datetime.fromisoformat(cell)
    except ValueError:  # text among the dates, such as 2021-02-30
        return cell
    return moment if " " in cell else moment.date()
