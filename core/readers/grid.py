"""Any table before its columns are understood: names, and cells as written."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import listed, quoted
from core.readers.cells import Cells
from core.readers.log import ReadLog
from core.readers.options import DecimalMark, Role
from core.readers.results import PREVIEW_ROWS, Heading
from core.readers.spelling import folded, tidy

Record = tuple[int, list[str]]
"""A row's line number and its cells."""

_BLOCK = 10_000  # cells, which stay in the processor's cache while rows become columns


@dataclass
class Grid:
    names: list[str]
    columns: list[Cells]
    lines: Sequence[int]
    unnamed: set[str]
    """The columns that have no name in the file, and are called “column 3”."""
    unit: str = "line"
    decimal: DecimalMark | None = None
    """Set where the format fixes it."""
    label: str | None = None
    """Set where the format has a place for it."""
    roles: dict[str, Role] = field(default_factory=dict)
    categories: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """These two are what the file declares."""

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def headless(self) -> bool:
        return len(self.unnamed) == len(self.names)

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def named(self, name: str) -> str | None:
        """The column with this name, or else the only one that differs from it in case or spaces."""
        if name in self.names:
            return name
        alike = [own for own in self.names if folded(own) == folded(name)]
        return alike[0] if len(alike) == 1 else None

    def find(self, column: str) -> str:
        """By name, or by number from 1."""
        if name := self.named(column):
            return name
        if column.isdecimal() and 1 <= int(column) <= len(self.names):
            return self.names[int(column) - 1]
        raise InputError(f"There is no column {quoted(column)}. The columns are {listed(self.names, 12)}.")


def gather(header: Sequence[str], records: Iterable[Record], log: ReadLog, unit: str = "line") -> Grid:
    """From rows that are all as wide as the header."""
    limits.COLUMNS.check(len(header))
    names, unnamed = _names(header, log)
    columns, lines = [Cells() for _ in names], array("q")
    for block in _blocks(iter(records), max(200, _BLOCK // max(len(names), 1))):
        numbers, rows = zip(*block, strict=True)
        if not lines:
            log.columns = [Heading(name) for name in names]
            log.rows, log.lines = rows[:PREVIEW_ROWS], numbers[:PREVIEW_ROWS]
        lines.extend(numbers)
        limits.check_table(len(lines), len(names))
        for column, cells in zip(columns, zip(*rows, strict=True), strict=True):
            column.extend(cells)
    if not lines or not names:
        raise InputError("It has no rows of data.")
    return Grid(names, columns, lines, unnamed, unit)


def _blocks(records: Iterator[Record], size: int) -> Iterator[list[Record]]:
    while block := list(islice(records, size)):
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
