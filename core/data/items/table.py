"""Rows of a table, held as columns or as one sparse matrix."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from core.base import limits, sparse
from core.base.errors import InputError
from core.base.formatting import number
from core.base.frozen import Array, Frozen, Matrix, are_positions, replace
from core.base.hashing import ODD, mixed, text_digests
from core.data.columns import AnyType, Number
from core.data.items.base import BaseItems, one_line

_TYPICAL_OF = 2000  # rows


class Column(Frozen):
    name: str
    values: Array
    """float64, with NaN for a missing value. The type says what the numbers mean."""
    type: AnyType = Number()

    def __post_init__(self) -> None:
        # Read-only as in `Frozen`, but without its search of the fields, which a wide table would notice.
        self.values.setflags(False)  # type: ignore[call-arg]

    @cached_property
    def span(self) -> tuple[float, float]:
        """The least and the greatest value. Both are NaN if a value is missing, or if there is none."""
        values = self.values if len(self.values) else [np.nan]
        return float(np.minimum.reduce(values)), float(np.maximum.reduce(values))

    @property
    def is_complete(self) -> bool:
        return not math.isnan(self.span[0])

    def cell(self, row: int) -> float | str | None:
        value = float(self.values[row])
        return None if np.isnan(value) else self.type.cell(value)

    def coded(self, categories: tuple[str, ...], other: float = np.nan, missing: float = np.nan) -> Array:
        """Recode the values as indices into `categories`, with `other` if unlisted and `missing` for NaN."""
        if categories is self.type.categories and np.isnan(missing):
            return self.values
        position = {category: i for i, category in enumerate(categories)}
        codes = np.array([*(position.get(own, other) for own in self.type.categories), missing], float)
        return codes[np.nan_to_num(self.values, nan=-1).astype(np.intp)]

    def hashes(self) -> Array:
        """A uint64 hash of each cell, which does not depend on how the categories are numbered."""
        missing = np.isnan(self.values)
        if self.type.is_ordered:
            known = (self.values + 0.0).view(np.uint64)  # adding zero turns −0 into 0
        else:
            names = text_digests((*self.type.categories, ""))
            known = names[np.where(missing, -1, self.values).astype(np.intp)]
        return np.where(missing, ODD, known)

    def is_sound(self, rows: int) -> bool:
        """Whether the column has `rows` values, and every category code is valid."""
        codes = np.zeros(0) if self.type.is_ordered else self.values[~np.isnan(self.values)]
        named = are_positions(codes.astype(np.intp), len(codes), len(self.type.categories))
        return self.values.shape == (rows,) and named

    def joined(self, other: "Column") -> Self:
        categories = tuple(dict.fromkeys(self.type.categories + other.type.categories))
        added = other.values if self.type.is_ordered else other.coded(categories)
        values = np.concatenate([self.values, added])
        return replace(self, values=values, type=self.type.with_categories(categories))


class Table(BaseItems, tag="table"):
    kind = "table"
    noun, described, evidence = "row", "rows of a table", "values"
    default_features = vector_features = "columns"
    needs_a_column = equal_by_chance = True

    columns: tuple[Column, ...]

    @staticmethod
    def of_numbers(rows: Array, names: Iterable[str]) -> "Table":
        """Copy an array of rows × columns into plain number columns."""
        columns = np.empty(rows.shape[::-1])
        for start in range(0, len(rows), 64):  # a few rows stay in the processor's cache while they are read
            columns[:, start : start + 64] = rows[start : start + 64].T
        return Table(tuple(map(Column, names, columns)))

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def __getitem__(self, name: str) -> Column:
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    @property
    def table(self) -> "Table":
        return self

    def with_table(self, table: "Table") -> "Table":
        return table

    def blank(self, count: int) -> "Table":
        return Table(tuple(replace(column, values=np.full(count, np.nan)) for column in self.columns))

    def first_cells(self, row: int) -> dict[str, str]:
        """A row's first twelve cells, formatted for display, by column name."""
        cells = {column.name: column.cell(row) for column in self.columns[:12]}
        return {
            name: "?" if cell is None else cell if isinstance(cell, str) else number(cell, 4)
            for name, cell in cells.items()
        }

    def summary(self, row: int) -> str:
        return one_line(", ".join(f"{name} {value}" for name, value in self.first_cells(row).items()))

    @cached_property
    def fingerprints(self) -> Array:
        found = np.zeros(len(self), np.uint64)
        for column in self.columns:
            found = mixed(found ^ column.hashes())
        return found

    def typical(self) -> "Table":
        """A one-row table of each column's median or mode. A column that is mostly missing stays missing."""

        def middle(column: Column) -> Column:
            values = column.values[:: 1 + len(self) // _TYPICAL_OF]
            filled = ~np.isnan(values)
            value, holding = column.type.typical(values[filled & (2 * filled.sum() >= len(values))])
            return Column(column.name, np.array([value], float), holding)

        return Table(tuple(map(middle, self.columns)))

    def filled_from(self, other: "Table") -> "Table":
        """Replace columns with the same-named ones from `other`."""
        return Table(tuple(other._by_name.get(column.name, column) for column in self.columns))

    def take(self, rows: Array) -> "Table":
        return Table(tuple(Column(column.name, column.values[rows], column.type) for column in self.columns))

    def joined(self, other: "Table") -> "Table":
        return Table(tuple(column.joined(other[column.name]) for column in self.columns))


class SparseTable(Table, tag="sparse-table"):
    """Number columns that are mostly zero, held as one CSR matrix.

    It can stand in for any table, but a column is made dense only when it is asked for, and is not kept.
    """

    names: tuple[str, ...]
    matrix: Matrix

    @classmethod
    def of(cls, matrix: Matrix, names: Sequence[str]) -> "SparseTable":
        """Copy a SciPy sparse matrix of any format."""
        limits.ROWS.check(matrix.shape[0])
        limits.SPARSE_COLUMNS.check(len(names))
        limits.CELLS.check(matrix.nnz)
        own = sparse.csr_array(matrix.reshape(-1, len(names)), dtype=float, copy=True)
        if (np.abs(own.data) > limits.LARGEST_NUMBER).any():
            raise InputError(f"The numbers must be finite, and at most {limits.LARGEST_NUMBER:g} in size.")
        return cls((), tuple(names), own)

    @property  # type: ignore[misc]
    def columns(self) -> "_SparseColumns":  # type: ignore[override]
        return _SparseColumns(self.names, self._by_column)

    @cached_property
    def _by_column(self) -> Matrix:
        return self.matrix.tocsc()

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    def __getitem__(self, name: str) -> Column:
        column: Column = self.columns[self._positions[name]]
        return column

    def __contains__(self, name: str) -> bool:
        return name in self._positions

    def take(self, rows: Array) -> "SparseTable":
        return replace(self, matrix=self.matrix[rows])

    def select(self, names: Sequence[str]) -> Matrix:
        return self.matrix if names == self.names else self.matrix[:, [self._positions[n] for n in names]]


class _SparseColumns(Sequence[Column]):
    def __init__(self, names: tuple[str, ...], by_column: Matrix) -> None:
        self._names, self._csc = names, by_column

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, index: Any) -> Any:
        position = range(len(self))[index]
        if isinstance(position, range):
            return tuple(map(self.__getitem__, position))
        values, entries = np.zeros(self._csc.shape[0]), slice(*self._csc.indptr[position : position + 2])
        values[self._csc.indices[entries]] = self._csc.data[entries]
        return Column(self._names[position], values)
