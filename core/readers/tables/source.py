"""Keeps a source's cells with the dataset that was typed from them."""

from collections.abc import Mapping

import numpy as np
from arro3 import core as arrow

from core.base.frozen import Array
from core.data.items import Table
from core.data.source import Block, SourceColumn, SourceTable
from core.readers.cells import STRING, Cells, NumberCells


def source_table(columns: Mapping[str, Cells], typed: Table, headings: Mapping[str, str]) -> SourceTable:
    numeric = {name for name, cells in columns.items() if cells.stored or isinstance(cells, NumberCells)}
    kept = []
    for name, cells in columns.items():
        if not isinstance(cells, NumberCells):
            block = Block.of(arrow.ChunkedArray(cells.chunks, STRING))
        elif name in typed and _same_floats(cells.values, typed[name].values):
            block = Block.of(typed[name].values)  # one array serves both, in memory and in the saved file
        else:
            block = Block.of(cells.values.copy())
        stored_as = "number" if name in numeric else "text" if numeric else ""
        stored_as = "date" if cells.has_date_cells else stored_as
        kept.append(SourceColumn(name, headings.get(name, name), (block,), stored_as))
    return SourceTable(tuple(kept), max(map(len, columns.values())))


def _same_floats(stored: Array, typed: Array) -> bool:
    return stored.dtype == typed.dtype and np.array_equal(stored, typed, equal_nan=True)
