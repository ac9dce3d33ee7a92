"""The cells of the file that a dataset was read from, as they were written there.

Typing loses information: 007 becomes 7, a long ID is rounded, and some columns are left out. The source
table keeps all of it, so that exported labels join back to the file, and a split can use a left-out column.
Its rows never move. Each item records its row in `Dataset.source_rows`.
"""

import io
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

import numpy as np

from core.base import limits
from core.base.errors import InputError
from core.base.frozen import Array, Frozen, replace

if TYPE_CHECKING:
    from arro3 import core as arrow

NO_ROW = -1
"""The source row of an item that the user added."""


class SourceBlock(Frozen):
    """The raw cells of one column from one source file, stored compactly."""

    size: int
    data: Array
    """The bytes of a compressed Parquet file of text, or else numbers."""
    is_text: bool
    start: int = 0
    """The source row of its first cell."""
    decimals: int | None = None
    """If text is kept as its numbers, the fewest decimals that one is written with. Some need more."""
    exceptions: dict[int, str] = {}
    """The cells that are written otherwise than `decimals` says, by their position."""

    @classmethod
    def of(cls, cells: "arrow.ChunkedArray | Array") -> "SourceBlock":
        """Store text cells as compressed Parquet, and numbers as they are."""
        from arro3 import core as arrow
        from arro3.io import write_parquet

        if isinstance(cells, np.ndarray):
            return cls(len(cells), cells, is_text=False)
        file = io.BytesIO()
        write_parquet(
            arrow.Table.from_arrays([cells], names=["cell"]),
            file,
            compression="zstd(1)",
            dictionary_enabled=False,
            encoding="delta_length_byte_array",
            write_batch_size=16_384,
            data_page_row_count_limit=limits.ROWS.most,
        )
        return cls(len(cells), np.frombuffer(file.getvalue(), np.uint8), is_text=True)

    def chunks(self) -> "list[arrow.Array]":
        if not self.is_text:
            numbers = self.data.astype(str).tolist()
            return [_strings(["" if cell == "nan" else cell.removesuffix(".0") for cell in numbers])]
        if self.decimals is not None:
            return [self._formatted(self.decimals)]
        try:
            chunks = list(self._unpacked())
        except (InputError, KeyboardInterrupt, MemoryError):
            raise
        except BaseException:  # a panic in the Parquet reader is not an Exception
            chunks = []
        if sum(len(chunk) - chunk.null_count for chunk in chunks) != self.size:
            raise InputError("The saved copy of the source’s cells is damaged.")
        return chunks

    def _formatted(self, decimals: int) -> "arrow.Array":
        from arro3 import core as arrow

        values = self.data
        short = np.flatnonzero((values.round(decimals) == values) | np.isnan(values))
        others = [f"{value:.{decimals}f}" if value == value else "" for value in values[short].tolist()]
        others += self.exceptions.values()
        places = np.arange(self.size)
        places[short] = self.size + np.arange(len(short))
        places[list(self.exceptions)] = self.size + np.arange(len(short), len(others))
        shortest = arrow.Array(np.require(values, requirements=["A", "C"])).cast(arrow.DataType.string())
        return arrow.ChunkedArray([shortest, _strings(others)]).combine_chunks().take(arrow.Array(places))

    def _unpacked(self) -> "Iterator[arrow.Array]":
        from arro3 import core as arrow
        from arro3.io import read_parquet

        size = 0
        for batch in read_parquet(io.BytesIO(self.data.tobytes()), batch_size=16_384):
            limits.UNPACKED_SIZE.check(size := size + batch.nbytes)
            yield batch.column(0).cast(arrow.DataType.string())


class SourceColumn(Frozen):
    name: str
    heading: str
    """The name as the file has it, which may be empty or occur twice."""
    blocks: tuple[SourceBlock, ...]
    stored_as: str = ""
    """In a format that tells numbers from text, such as a workbook: "number", "date" or "text"."""
    edited: Array = np.zeros(0, np.intp)
    """The source rows whose cell the user has since changed."""

    def positions(self, rows: Array) -> Array:
        """Position of each source row among the blocks' cells, or −1 if it has no cell or was edited."""
        positions, before = np.full(len(rows), -1), 0
        for block in self.blocks:
            inside = (rows >= block.start) & (rows < block.start + block.size)
            positions[inside] = rows[inside] - block.start + before
            before += block.size
        positions[np.isin(rows, self.edited)] = -1
        return positions

    def cells(self, rows: Array) -> "arrow.Array":
        """The cells of these source rows, with an empty string wherever `positions` gives −1."""
        from arro3 import core as arrow

        chunks = [_strings([""]), *(chunk for block in self.blocks for chunk in block.chunks())]
        return arrow.ChunkedArray(chunks).combine_chunks().take(arrow.Array(self.positions(rows) + 1))

    def coded(self, rows: Array) -> tuple[list[str], Array]:
        """The distinct cells of these source rows, and the position of each row's cell among them."""
        from arro3 import core as arrow

        kinds = arrow.DataType
        coded = self.cells(rows).cast(kinds.dictionary(kinds.int32(), kinds.string()))
        distinct = list(arrow.dictionary_dictionary(coded).to_pylist())
        return distinct, arrow.dictionary_indices(coded).to_numpy()


class SourceTable(Frozen):
    """Every column of the source in its order, including the label. Typed-in and bundled data has none."""

    columns: tuple[SourceColumn, ...] = ()
    size: int = 0
    label: str = ""
    classes: tuple[str, ...] = ()
    labels: Array = np.zeros(0, np.int32)
    """The class that each cell of the column `label` was read as, by its position in `classes`."""

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def __getitem__(self, name: str) -> SourceColumn:
        return {column.name: column for column in self.columns}[name]

    def with_edits(self, names: Collection[str], rows: Array) -> "SourceTable":
        """Record that the user changed these columns' cells in these source rows."""
        columns = (
            replace(column, edited=np.union1d(column.edited, rows)) if column.name in names else column
            for column in self.columns
        )
        return replace(self, columns=tuple(columns))

    def renamed(self, old: str, new: str) -> "SourceTable":
        if old == new:
            return self
        table = self.making_way_for(new)
        columns = (replace(c, name=new, heading=new) if c.name == old else c for c in table.columns)
        return replace(table, columns=tuple(columns), label=new if table.label == old else table.label)

    def making_way_for(self, name: str) -> "SourceTable":
        """Rename a left-out column whose name the user has given to another column."""
        return self.renamed(name, f"{name} (source)") if name in self.names else self

    def joined(self, other: "SourceTable") -> "SourceTable":
        """Append the other table's rows, matching columns by name."""
        columns = {column.name: column for column in self.columns}
        for theirs in other.columns:
            ours = columns.get(theirs.name, replace(theirs, blocks=(), edited=theirs.edited[:0]))
            blocks = tuple(replace(block, start=block.start + self.size) for block in theirs.blocks)
            edited = np.append(ours.edited, theirs.edited + self.size)
            columns[theirs.name] = replace(ours, blocks=ours.blocks + blocks, edited=edited)
        return replace(self, columns=tuple(columns.values()), size=self.size + other.size)


def _strings(cells: list[str]) -> "arrow.Array":
    from arro3 import core as arrow

    return arrow.Array(cells, arrow.DataType.string())
