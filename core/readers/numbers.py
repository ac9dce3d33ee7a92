"""A whole column of cells as numbers."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from arro3 import core as arrow

from core.base.frozen import Array
from core.base.progress import report
from core.data.numbers import DecimalMark, is_gap
from core.readers.cells import FLOAT, STRING, Cells, NumberCells

Reader = Callable[[str], float | None]


class Parsed(NamedTuple):
    values: Array
    """Every cell that is not a number has NaN."""
    strays: Array
    """These rows hold neither a number nor a gap."""
    percents: Array
    """These rows end in a percent sign."""
    is_plain: bool = True
    """No number has a currency, a unit or anything else that Arrow does not read."""


def parse_column(cells: Cells, decimal: DecimalMark, read: Reader) -> Parsed:
    """Arrow converts the plain numbers, and only the other cells are parsed one by one."""
    if isinstance(cells, NumberCells):
        return Parsed(cells.values.astype(float), np.zeros(0, np.intp), np.zeros(0, np.intp))

    @cache
    def value_of(cell: str) -> float:
        """NaN for a gap, and NaN with its sign set for anything else that is no number."""
        return np.nan if is_gap(cell) else -np.nan if (value := read(cell)) is None else value

    column, start, percents, is_plain = np.empty(len(cells)), 0, list[int](), True
    for position, chunk in enumerate(cells.chunks):
        report("Reading numbers")
        values = column[start : start + len(chunk)]
        values[:] = _floats(chunk if decimal == "." else _with_points(chunk))
        if decimal != "." and position in cells.stored:
            values[cells.stored[position]] = _floats(chunk)[cells.stored[position]]
        if len(rest := np.flatnonzero(~np.isfinite(values))):
            texts = chunk.take(rest).to_pylist()
            values[rest] = list(map(value_of, texts))
            percents += (start + row for row, text in zip(rest.tolist(), texts, strict=True) if "%" in text)
            is_plain = is_plain and all(map(is_gap, set(texts)))
            value_of.cache_clear()
        start += len(chunk)
    strays = np.flatnonzero(np.isnan(column) & np.signbit(column))
    column[strays] = np.nan
    return Parsed(column, strays, np.array(percents, np.intp), is_plain)


def _floats(chunk: arrow.Array) -> Array:
    floats = chunk.cast(FLOAT)
    return np.array(floats.to_pylist(), float) if floats.null_count else floats.to_numpy()


def _with_points(chunk: arrow.Array) -> arrow.Array:
    """A cell that has a point already is blanked, since its point marks thousands."""
    return arrow.Array(["" if "." in cell else cell.replace(",", ".") for cell in chunk.to_pylist()], STRING)
