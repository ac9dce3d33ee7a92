"""Cells that are pasted or typed, read by the same rules as a file's."""

import io
from collections.abc import Sequence
from typing import Literal

from core.base.errors import InputError
from core.base.formatting import quoted
from core.data.items import Column
from core.readers.cells import Cells
from core.readers.formats.delimited import split_rows
from core.readers.grid import Grid
from core.readers.log import ReadLog
from core.readers.numbers import is_number
from core.readers.options import GUESS, Options
from core.readers.tables.fields import fields_of


def parse_pasted(text: str) -> list[list[str]]:
    """Rows of one width, from a spreadsheet's clipboard or from delimited text. Empty rows are left out."""
    # A single column of a spreadsheet has no tabs, and its decimal commas and spaces are not separators.
    lines = [line for line in io.StringIO(text, newline="") if line.strip()]
    commas = all(is_number(line) for line in lines[len(lines) > 1 :])
    spaces = not any(mark in text for mark in ",;|") and not all(
        is_number(line.split()[0]) for line in lines[1:] or lines
    )
    options = Options(separator="\t") if "\t" in text or commas or spaces else GUESS
    records = split_rows(lambda: io.StringIO(text, newline=""), ReadLog(options))
    rows = [[cell.strip() for cell in cells] for _, cells in records if "".join(cells).strip()]
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def type_column(name: str, cells: Sequence[str], kind: Literal["number", "category"] | None = None) -> Column:
    """Numbers if every cell is a number or a gap, and categories otherwise, unless `kind` says which."""
    grid = Grid([name], [Cells(cells)], range(1, len(cells) + 1), set(), "row")
    field = fields_of(grid, ReadLog(GUESS))[name]
    if kind == "category" or (kind is None and not field.is_numeric):
        return field.as_categories()
    if len(field.strays):
        if kind is None:
            return field.as_categories()
        raise InputError(f"{quoted(name)} has {field.cite(field.strays[0])}, which is not a number.")
    return field.as_numbers()
