"""A large table whose typed values wait in a temporary file until they are predicted."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from core.base.frozen import Array, replace
from core.base.spool import Spool
from core.data.items import Column, Table


class SpooledColumns(Sequence[Column]):
    """Columns of equal length, each read from the spool whenever it is asked for."""

    def __init__(self, columns: Iterable[Column]) -> None:
        self._spool, self._empty, self.rows = Spool(), list[Column](), 0
        for column in columns:
            self._spool.add(column.values.tobytes())
            self._empty.append(replace(column, values=np.zeros(0)))
            self.rows = len(column.values)

    def __len__(self) -> int:
        return len(self._empty)

    def __getitem__(self, position: Any) -> Any:
        return self.between(position, 0, self.rows)

    def between(self, position: int, start: int, stop: int) -> Column:
        """The rows from `start` to `stop` of one column."""
        column, before = self._empty[position], position * self.rows
        return replace(column, values=np.frombuffer(self._spool[8 * (before + start) : 8 * (before + stop)]))


class SpooledTable(Table, tag="spooled-table"):
    """A table to be predicted in blocks: `take` gives an ordinary table. It is never saved."""

    columns: SpooledColumns  # type: ignore[assignment]

    def __len__(self) -> int:
        return self.columns.rows

    def take(self, rows: Array) -> Table:
        start, stop = int(rows.min()), int(rows.max()) + 1
        columns, places = (
            (self.columns.between(j, start, stop) for j in range(len(self.columns))),
            rows - start,
        )
        return Table(tuple(replace(column, values=column.values[places]) for column in columns))
