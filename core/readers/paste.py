"""Parses cells that are pasted or typed, in the same way as a file's."""

import io
import re
from collections.abc import Sequence

from core.data.columns.base import ColumnKind
from core.data.items import Column
from core.data.numbers import is_number
from core.data.spelling import tidy
from core.features.novelty import Expected
from core.readers.cells import Cells
from core.readers.formats.delimited import split_text
from core.readers.log import ReadLog
from core.readers.options import GUESS, Options
from core.readers.tables.fields import lone_field
from core.readers.tables.labels import model_labels
from core.readers.tables.matching import model_column
from core.readers.tables.typed_columns import as_kind


def parse_pasted(text: str, width: int | None = 0) -> list[list[str]]:
    """Splits the clipboard's text into rows of one width, and leaves out empty rows.

    Spaces between words separate cells only if that gives rows of this `width`, or of any if it is None.
    """
    text = re.sub(r"(?m)^```\w*\s*?$", "", text)  # a chat or a web page fences a table in
    lines = [line.strip() for line in io.StringIO(text, newline="") if line.strip()]
    rows = _lined_up(lines, width) if not re.search(r"[\t;|]|(?<!\d),|,(?!\d)", text) else None
    if rows is None:
        # A single column of a spreadsheet has no tabs, and its decimal commas and spaces are not separators.
        commas = all(is_number(line) for line in lines[len(lines) > 1 :])
        words = not re.search("[,;|]", text) and not all(is_number(s.split()[0]) for s in lines[1:] or lines)
        options = Options(separator="\t") if "\t" in text or commas or words else GUESS
        rows = [cells for _, cells in split_text(text, ReadLog(options))]
    rows = [list(map(tidy, cells)) for cells in rows if "".join(cells).strip()]
    widest = max(map(len, rows), default=0)
    # A separator at the end of every line, unlike a spreadsheet's empty cell, opens no column.
    if "\t" not in text and widest > 2 and not any("".join(row[widest - 1 :]) for row in rows):
        widest -= 1
    return [(row + [""] * widest)[:widest] for row in rows]


def _lined_up(lines: list[str], width: int | None) -> list[list[str]] | None:
    """Split lines at runs of spaces, trying wide runs first. None unless that gives even rows."""
    lines = [line for line in lines if not re.fullmatch(r"[-=+ ]{3,}", line)]
    for gap in (" {2,}", " +") if '"' not in "".join(lines) else ():
        rows = [re.split(gap, line) for line in lines]
        if len(rows) > 2 and len(rows[0]) + 1 == len(rows[1]) and all(row[0].isdecimal() for row in rows[1:]):
            rows = [rows[0], *(row[1:] for row in rows[1:])]  # pandas and R print row numbers with no heading
        widths = set(map(len, rows))
        if len(widths) == 1 and min(widths) > 1 and width in (None, *widths):
            return rows
    return None


def type_column(name: str, cells: Sequence[str], kind: ColumnKind | None = None) -> Column:
    """Parse cells as a new column of this `kind`, or by default as numbers or dates if they all are."""
    return as_kind(lone_field(name, Cells(cells), ReadLog(GUESS, strict=True)), kind)


def type_like(name: str, cells: Sequence[str], expected: Expected) -> Column:
    """Parse more cells of an existing column by its type. A word in a numeric column is refused."""
    log = ReadLog(GUESS, expected, strict=True)
    return model_column(lone_field(name, Cells(cells), log), name, log)


def type_labels(cells: Sequence[str], expected: Expected) -> list[str]:
    """Match each cell to a class name as the dataset spells it. A missing value gives ""."""
    # The sheet shows the classes after any renaming, so a name that is typed there is taken at its word.
    log = ReadLog(Options(rename={name: name for name in expected.classes}), expected)
    return model_labels(lone_field(expected.layout.label, Cells(cells), log), log)
