"""The raw table that every tabular format is read into: column names, and cells as written."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, islice
from typing import Any

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import listed, quoted
from core.base.spool import Spool
from core.data.numbers import DecimalMark
from core.data.spelling import folded, tidy
from core.readers.cells import Cells, distinct_cells
from core.readers.log import PREVIEW_ROWS, Heading, ReadLog
from core.readers.options import Role

_BLOCK = 10_000  # cells, which stay in the processor's cache while rows become columns
MOST_UNSPOOLED = 4_000_000
"""The number of cells past which a table is kept in a temporary file, if the log allows that."""
Record = tuple[int, list[str]]
"""One row of a file: its line number and its cells."""


@dataclass(frozen=True)
class Batch:
    """Many rows of one width, on successive lines, which the compiled reader has split into columns."""

    lines: range
    columns: list[Any]

    def may_hold(self, *rows: Sequence[str]) -> bool:
        """Whether any of these rows might be in the batch, judging by each column's distinct cells."""
        for j in reversed(range(len(self.columns))):
            cells = set(map(str.strip, distinct_cells(self.columns[j])))
            if not (rows := tuple(row for row in rows if row[j].strip() in cells)):
                return False
        return True


def unbatched(records: Iterable[Record | Batch]) -> Iterator[Record]:
    for record in records:
        if isinstance(record, Batch):
            rows = zip(*(column.to_pylist() for column in record.columns), strict=True)
            yield from zip(record.lines, map(list, rows), strict=True)
        else:
            yield record


@dataclass
class Grid:
    names: list[str]
    columns: list[Cells]
    lines: Sequence[int]
    unnamed: set[str]
    """The columns that have no name in the file, and so are called “column 3” or the like."""
    unit: str = "line"
    decimal: DecimalMark | None = None
    label: str | None = None
    roles: dict[str, Role] = field(default_factory=dict)
    categories: dict[str, tuple[str, ...]] = field(default_factory=dict)
    header: Sequence[str] = ()
    """The names as the file has them."""

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def headless(self) -> bool:
        return len(self.unnamed) == len(self.names)

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def named(self, name: str) -> str | None:
        """The column with this name, or else the only one that matches ignoring case and spaces, or None."""
        alike = self._by_folded_name.get(folded(name), [])
        return name if name in alike else alike[0] if len(alike) == 1 else None

    @cached_property
    def _by_folded_name(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for name in self.names:
            groups.setdefault(folded(name), []).append(name)
        return groups

    def find(self, column: str) -> str:
        """Resolve a column's name, or its number from 1, to its exact name, or raise InputError."""
        if name := self.named(column):
            return name
        if column.isdecimal() and 1 <= int(column) <= len(self.names):
            return self.names[int(column) - 1]
        raise InputError(f"There is no column {quoted(column)}. The columns are {listed(self.names, 12)}.")


def gather(
    header: Sequence[str], records: Iterable[Record | Batch], log: ReadLog, unit: str = "line"
) -> Grid:
    limits.COLUMNS.check(len(header))
    names, unnamed = _names(header, log)
    columns, lines = [Cells() for _ in names], array("q")
    for block in _blocks(records, max(200, _BLOCK // max(len(names), 1))):
        if isinstance(block, Batch):
            lines.extend(block.lines)
            for column, chunk in zip(columns, block.columns, strict=True):
                column.add_chunk(chunk)
        else:
            numbers, rows = zip(*block, strict=True)
            if not lines:
                log.columns = [Heading(name) for name in names]
                log.rows, log.lines = rows[:PREVIEW_ROWS], numbers[:PREVIEW_ROWS]
            lines.extend(numbers)
            for column, cells in zip(columns, zip(*rows, strict=True), strict=True):
                column.extend(cells)
        limits.check_table(len(lines), len(names))
        if log.spools and len(lines) * len(names) > MOST_UNSPOOLED and columns[0].spool is None:
            spool = Spool()
            for column in columns:
                column.spool = spool
    if not lines or not names:
        raise InputError("It has no rows of data.")
    return Grid(names, columns, lines, unnamed, unit, header=header)


def gather_columns(header: Sequence[str], columns: list[Cells], log: ReadLog) -> Grid:
    names, unnamed = _names(header, log)
    log.columns, log.lines = [Heading(name) for name in names], range(1, len(columns[0]) + 1)
    log.rows = list(islice(zip(*columns, strict=True), PREVIEW_ROWS))
    return Grid(names, columns, log.lines, unnamed, "row", header=header)


def _blocks(records: Iterable[Any], size: int) -> Iterator[list[Record] | Batch]:
    for kind, run in groupby(records, type):
        if kind is Batch:
            yield from run
        else:
            while block := list(islice(run, size)):
                yield block


def _names(header: Sequence[str], log: ReadLog) -> tuple[list[str], set[str]]:
    names: dict[str, None] = {}
    unnamed = set()
    for position, cell in enumerate(header, 1):
        written = " ".join(tidy(cell).split())
        name = written or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        if not written:
            unnamed.add(name)
        elif name != written:
            log.warn(f"Column {position} is also named {quoted(written)}, so it is called {quoted(name)}.")
        names[name] = None
    return list(names), unnamed
