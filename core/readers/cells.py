"""A column of cells as they were written."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

BREAK = "\0"


class Cells(Sequence[str]):
    """Kept as a few long strings, since a string per cell would take ten times the memory."""

    def __init__(self, cells: Sequence[str] = ()) -> None:
        self.blocks: list[str] = []
        self._ends = [0]
        self._opened: tuple[int, list[str]] = (-1, [])
        self.extend(cells)

    def extend(self, cells: Sequence[str]) -> None:
        if not cells:
            return
        block = BREAK.join(cells)
        if block.count(BREAK) >= len(cells):
            block = BREAK.join(cell.replace(BREAK, "") for cell in cells)
        self.blocks.append(block)
        self._ends.append(self._ends[-1] + len(cells))

    def __len__(self) -> int:
        return self._ends[-1]

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(block.split(BREAK) for block in self.blocks)

    def __getitem__(self, row: Any) -> Any:
        if isinstance(row, slice):
            return [self[each] for each in range(len(self))[row]]
        row = range(len(self))[row]
        block = bisect_right(self._ends, row) - 1
        opened = self._opened
        if opened[0] != block:
            opened = self._opened = (block, self.blocks[block].split(BREAK))
        return opened[1][row - self._ends[block]]
