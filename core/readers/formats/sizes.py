"""Counts a text's rows and cells without parsing it, so that one past a limit is refused at once."""

import re

import numpy as np

from core.base import limits
from core.base.json_outline import outline
from core.readers.formats.encoding import BLOCK, Text

_TITLES = 100  # lines that may stand round a table
_BLANK_LINE = re.compile(r"\n[ \t\r,;|]*(?=\n)")
_ALL_BUT_MARKS = bytes(set(range(256)) - set(b"[]{},"))
_ROWS_AS_LISTS = re.compile(rb"[^{]{0,10}?\[\s*[\[\"]")  # the first of which may be a header


def check_lines(text: Text, line_count: int, width: int = 1) -> None:
    """Blank lines, and line ends inside quotes, are told from rows only if there may be too many."""
    if line_count <= min(limits.ROWS.most, limits.CELLS.most // width):
        return
    rows, quoted = -_TITLES, 0
    for block in text():
        pieces = (block if "\n" in block else block.replace("\r", "\n")).split('"')
        outside = "x".join(pieces[quoted::2])
        quoted = (quoted + len(pieces) - 1) % 2
        rows += outside.count("\n") - len(_BLANK_LINE.findall(outside))
        limits.check_table(rows, width)


def check_json(data: bytes) -> None:
    """The rows are the documents, the values of the outermost one, or those of a list or column in that."""
    limits.PARSED_SIZE.check(len(data))
    header = int(bool(_ROWS_AS_LISTS.match(data)))
    depth, documents, cells, lengths = 0, 0, 0, {1: 0, 2: 0}
    for piece in outline(data[start : start + BLOCK] for start in range(0, len(data), BLOCK)):
        marks = np.frombuffer(piece.translate(None, _ALL_BUT_MARKS) or b" ", np.uint8)
        commas, opening = marks == ord(","), np.isin(marks, list(b"[{"))
        depths = depth + np.cumsum(opening) - np.cumsum(np.isin(marks, list(b"]}")))
        depth, cells = int(depths[-1]), cells + int(commas.sum())
        documents += int((opening & (depths == 1)).sum())
        for level, length in lengths.items():
            own, starts = commas & (depths == level), np.flatnonzero(opening & (depths == level))
            length += int(own[: starts[0] if len(starts) else None].sum())
            limits.ROWS.check(max(documents, length) - header)
            lengths[level] = 1 + int(own[starts[-1] :].sum()) if len(starts) else length
        limits.CELLS.check(cells)
