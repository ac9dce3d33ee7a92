"""Finds the format that a column's numbers were written in, so that its cells need no second copy."""

import numpy as np
from arro3 import core as arrow

from core.base.frozen import Array
from core.data.source import SourceBlock
from core.readers.cell_bytes import bytes_of
from core.readers.cells import Cells

_LONGEST = 15  # characters; a float keeps this many digits exactly
_POWERS = 10.0 ** np.arange(1, _LONGEST)
_MOST_EXCEPTIONS = 0.005  # of the cells


def as_formatted(cells: Cells, values: Array) -> SourceBlock | None:
    """Store the cells as their values and a format, or return None if too many are written otherwise.

    Every cell must be a bare number or missing, and `values` must be what they were parsed as.
    """
    decimals, is_padded, start = np.empty(len(values), np.int8), np.empty(len(values), bool), 0
    for chunk in cells.chunks:
        rows = slice(start, start := start + len(chunk))
        decimals[rows], is_padded[rows] = _decimals(chunk, values[rows])
        if (decimals[rows] < 0).mean() > 0.5:
            return None
    # A format suits the cells with just its number of decimals, and those with more that do not end in 0.
    counts = np.bincount(2 * decimals + is_padded + 2, minlength=2 * _LONGEST + 4)[2:]
    least = int((counts[1::2] + counts[-2::-2].cumsum()[::-1]).argmax())
    rest = np.flatnonzero((decimals < least) | (is_padded & (decimals > least)))
    if len(rest) > _MOST_EXCEPTIONS * len(values):
        return None
    exceptions = {row: cells[row] for row in rest.tolist()}
    return SourceBlock(len(values), values, is_text=True, decimals=least, exceptions=exceptions)


def _decimals(chunk: arrow.Array, values: Array) -> tuple[Array, Array]:
    """Each cell's number of decimals, and whether it ends in 0.

    It is −1 unless the cell is as Python would write it, apart from final zeros. An empty cell suits any.
    """
    offsets, text = bytes_of(chunk)
    lengths, sizes = np.diff(offsets), np.abs(values)
    whole = np.signbit(values) + np.int32(1)  # the characters before the point
    for power in _POWERS[np.fmax.reduce(sizes) >= _POWERS]:
        whole += sizes >= power
    decimals = lengths - whole - 1
    has_point = text.take(offsets[:-1] + whole, mode="clip") == ord(".")
    is_usual = ((decimals == -1) | (has_point & (decimals > 0))) & (lengths <= _LONGEST)
    is_usual &= (sizes >= 1e-4) | (sizes == 0)  # smaller numbers get an exponent
    others = np.flatnonzero((text < ord("-")) | (text > ord("9")))
    is_usual[offsets.searchsorted(others[:-1], "right") - 1] = False
    decimals = np.where(is_usual, np.maximum(decimals, 0), -1)
    decimals[lengths == 0] = _LONGEST
    return decimals, (text.take(offsets[1:] - 1) == ord("0")) & (lengths > 0)
