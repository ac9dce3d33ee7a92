"""Storage for one column's raw cells, and their fast parsing as numbers."""

import io
import re
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, compress
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from arro3 import core as arrow

from core.base.frozen import Array
from core.base.progress import report
from core.base.spool import Spool
from core.data.numbers import DecimalMark, is_missing

STRING, FLOAT = arrow.DataType.string(), arrow.DataType.float64()
_CODED = arrow.DataType.dictionary(arrow.DataType.int32(), STRING)
_SURROGATE = re.compile("[\ud800-\udfff]")
NUMBER_TYPES = (Real, Decimal)
Reader = Callable[[str], float | None]


class StoredNumber(str):
    """A cell that its source stores as a number, so that no decimal mark or unit applies to it."""

    __slots__ = ()


class DateCell(str):
    """A cell that a workbook stores as a date, spelt as in ISO 8601."""

    __slots__ = ()


def as_cell(value: Any) -> str:
    """Convert a value from a workbook, a DataFrame or Python to cell text. A missing value becomes ""."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if (
        value is None
        or type(value).__name__ in ("NAType", "MaskedConstant")
        or (not isinstance(value, np.ndarray) and value != value)
    ):
        return ""
    if isinstance(value, bool) or not isinstance(value, NUMBER_TYPES):
        return str(value)
    return StoredNumber(value if isinstance(value, Integral) else repr(float(value)).removesuffix(".0"))


class Cells(Sequence[str]):
    """One column's raw text cells, kept in Arrow arrays, which take a fifth of the memory of strings."""

    def __init__(self, cells: Sequence[str] = ()) -> None:
        self._chunks: list[arrow.Array | slice] = []
        self._starts = [0]
        self.spool: Spool | None = None
        """Once this is set, further chunks are kept there, and not in memory."""
        self.stored: dict[int, Array] = {}
        """For each chunk that holds any `StoredNumber`, a mask of those cells."""
        self.has_date_cells = False
        self.are_plain_numbers = False
        """Whether `parse_column` has found every cell to be a bare number, such as -1.5."""
        self.extend(cells)

    def extend(self, cells: Sequence[str]) -> None:
        types = set(map(type, cells))
        self.has_date_cells |= DateCell in types
        if StoredNumber in types:
            self.stored[len(self._chunks)] = np.array([type(cell) is StoredNumber for cell in cells])
        if cells:
            self.add_chunk(arrow.Array(cells, STRING))

    def add_chunk(self, chunk: arrow.Array) -> None:
        self._chunks.append(chunk if self.spool is None else self.spool.add(_packed(chunk)))
        self._starts.append(self._starts[-1] + len(chunk))

    def _chunk(self, position: int) -> arrow.Array:
        if not isinstance(chunk := self._chunks[position], slice):
            return chunk
        assert self.spool
        return _unpacked(self.spool[chunk])

    @property
    def chunks(self) -> list[arrow.Array]:
        return list(map(self._chunk, range(len(self._chunks))))

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(_strings, map(self._chunk, range(len(self._chunks)))))

    def __getitem__(self, row: Any) -> Any:
        position = bisect(self._starts, row) - 1
        return self._chunk(position)[int(row) - self._starts[position]].as_py()

    def take(self, rows: Array) -> arrow.Array:
        """The cells of some rows, of which there must be at least one."""
        first, stop = bisect(self._starts, rows.min()) - 1, bisect(self._starts, rows.max())
        cells, places = _joined(list(map(self._chunk, range(first, stop)))), rows - self._starts[first]
        return cells.slice(int(places[0]), len(rows)) if (np.diff(rows) == 1).all() else cells.take(places)

    def written(self) -> Iterator[str]:
        """Yield the cells that the source stores as text, skipping those that it stores as numbers."""
        for position in range(len(self._chunks)):
            cells = _strings(self._chunk(position))
            yield from compress(cells, ~self.stored[position]) if position in self.stored else cells

    def coded(self) -> tuple[list[str], Array]:
        """The distinct cells in order of appearance, and each cell's index among them."""
        return coded(_joined(self.chunks or [arrow.Array([], STRING)]))


def _packed(chunk: arrow.Array) -> bytes:
    from arro3.io import write_ipc_stream

    write_ipc_stream(arrow.Table.from_arrays([chunk], names=[""]), stream := io.BytesIO(), compression=None)
    return stream.getvalue()


def _unpacked(data: bytes) -> arrow.Array:
    from arro3.io import read_ipc_stream

    return read_ipc_stream(io.BytesIO(data)).read_next_batch().column(0)


def _joined(chunks: list[arrow.Array]) -> arrow.Array:
    return arrow.ChunkedArray(chunks).combine_chunks() if chunks[1:] else chunks[0]


def text_array(texts: list[str]) -> arrow.Array:
    """Strings as an Arrow array, with “?” for any character that UTF-8 cannot hold."""
    try:
        return arrow.Array(texts, STRING)
    except UnicodeError:
        return arrow.Array([text.encode(errors="replace").decode() for text in texts], STRING)


def cells_at(cells: Sequence[str], rows: Array) -> arrow.Array:
    return cells.take(rows) if isinstance(cells, Cells) else text_array([cells[row] for row in rows.tolist()])


def with_cells(cells: arrow.Array, rows: Array, others: arrow.Array) -> arrow.Array:
    """Replace the cells of `rows` with `others`."""
    if not len(rows):
        return cells
    places = np.arange(len(cells))
    places[rows] = len(cells) + np.arange(len(rows))
    return _joined([cells, others]).take(places)


def float_cells(values: Array) -> arrow.Array:
    """Write numbers as `repr` does. Arrow is faster, and agrees with it wherever it needs no exponent."""
    values = np.ascontiguousarray(values, float)
    rest = np.flatnonzero(~((np.abs(values) >= 1e-4) & (np.abs(values) < 1e15)) & (values != 0))
    return with_cells(arrow.Array(values).cast(STRING), rest, text_array([*map(repr, values[rest].tolist())]))


def coded(cells: arrow.Array) -> tuple[list[str], Array]:
    """The distinct cells in order of appearance, and each cell's index among them."""
    codes = cells.cast(_CODED)
    return distinct_cells(codes), arrow.dictionary_indices(codes).to_numpy()


def distinct_cells(chunk: arrow.Array) -> list[str]:
    return _listed(arrow.dictionary_dictionary(chunk.cast(_CODED)))


def _listed(chunk: arrow.Array) -> list[str]:
    return list(chunk.to_numpy())  # over twice as fast as `to_pylist`


def _strings(chunk: arrow.Array) -> Iterator[str]:
    """An Arrow array's cells as strings, converted lazily since most callers need only a few."""
    starts = range(0, len(chunk), 500)
    return chain.from_iterable(_listed(chunk.slice(at, min(500, len(chunk) - at))) for at in starts)


class NumberCells(Cells):
    """A column that its source stores wholly as numbers, with NaN for missing. It is never parsed."""

    def __init__(self, values: Array) -> None:
        super().__init__()
        self.values = values

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[str]:
        return map(as_cell, self.values)

    def __getitem__(self, row: Any) -> Any:
        return as_cell(self.values[row])

    def take(self, rows: Array) -> arrow.Array:
        values = self.values[rows]
        if values.dtype.kind in "iu":
            return arrow.Array(values).cast(STRING)
        whole = np.flatnonzero((values == np.rint(values)) | np.isnan(values))  # these have no decimal point
        # Their bits are compared, since −0 and 0 are written differently.
        bits, codes = np.unique(values[whole].astype(float).view(np.int64), return_inverse=True)
        written = text_array([*map(as_cell, bits.view(float))])
        return with_cells(float_cells(values), whole, written.take(codes))

    def coded(self) -> tuple[list[str], Array]:
        distinct, codes = np.unique(self.values, return_inverse=True)
        return list(map(as_cell, distinct)), codes


def cells_of(values: Sequence[Any] | Array) -> Cells:
    if isinstance(values, np.ndarray) and values.dtype.kind in "iuf":
        return NumberCells(np.ma.filled(values.astype(float), np.nan) if np.ma.isMA(values) else values)
    if (types := set(map(type, values))) <= {float, np.float64, type(None)}:
        return NumberCells(np.array(values, float))
    if types == {str} and all(map(str.isascii, values)):
        return Cells(list(values))
    return Cells(list(map(as_cell, values)))


class Parsed(NamedTuple):
    values: Array
    strays: Array
    """Indices of the cells that are neither numbers nor missing."""
    percents: Array
    is_plain: bool = True
    """Whether every cell is a plain number or missing, with no currency, unit or the like."""


def parse_column(cells: Cells, decimal: DecimalMark, read: Reader) -> Parsed:
    """Parse a column as numbers. Arrow converts the plain ones, and `read` is called for the rest."""
    if isinstance(cells, NumberCells):
        return Parsed(cells.values.astype(float), np.zeros(0, np.intp), np.zeros(0, np.intp))

    column, start, percents, is_plain = np.empty(len(cells)), 0, list[int](), True
    is_bare = decimal == "."
    for position, chunk in enumerate(cells.chunks):
        report("Reading numbers")
        values = column[start : start + len(chunk)]
        values[:] = plain_numbers(chunk if decimal == "." else _with_points(chunk))
        if decimal != "." and position in cells.stored:
            values[cells.stored[position]] = plain_numbers(chunk)[cells.stored[position]]
        if len(rest := np.flatnonzero(~np.isfinite(values))):
            texts, is_bare = chunk.take(rest).to_pylist(), False
            known = {text: _value_of(text, read) for text in set(texts)}
            values[rest] = list(map(known.__getitem__, texts))
            percents += (start + row for row, text in zip(rest.tolist(), texts, strict=True) if "%" in text)
            is_plain = is_plain and all(map(is_missing, known))
        start += len(chunk)
    cells.are_plain_numbers = is_bare
    strays = np.zeros(0, np.intp) if is_bare else np.flatnonzero(np.isnan(column) & np.signbit(column))
    column[strays] = np.nan
    return Parsed(column, strays, np.array(percents, np.intp), is_plain)


def _value_of(cell: str, read: Reader) -> float:
    """Parse one cell: NaN if it is missing, and NaN with its sign bit set if it is not a number."""
    return np.nan if is_missing(cell) else -np.nan if (value := read(cell)) is None else value


def plain_numbers(chunk: arrow.Array) -> Array:
    """Each cell's value if it is a bare number, such as -1.5e3, and otherwise NaN."""
    floats = chunk.cast(FLOAT)
    if floats.null_count == len(floats):
        return np.full(len(floats), np.nan)
    return np.array(floats.to_pylist(), float) if floats.null_count else floats.to_numpy()


def _with_points(chunk: arrow.Array) -> arrow.Array:
    """Replace decimal commas by points. A cell with a point, which marks thousands, is blanked."""
    return arrow.Array(["" if "." in cell else cell.replace(",", ".") for cell in chunk.to_pylist()], STRING)
