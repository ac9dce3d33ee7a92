"""The three kinds of item: rows of a table, texts and pictures."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar, Literal, Self

import msgspec
import numpy as np

from core.base import limits, sparse
from core.base.errors import InputError
from core.base.frozen import Array, Frozen, Matrix, replace
from core.data.columns import AnyType, Number
from core.data.tally import tally
from core.data.tokenisers import FIRST, Tokeniser, tokens

Kind = Literal["table", "text", "image"]
_TYPICAL_OF = 2000  # rows


class Column(Frozen):
    name: str
    values: Array
    """float64, with NaN for a gap. The type says what the numbers mean."""
    type: AnyType = Number()

    def cell(self, row: int) -> float | str | None:
        value = float(self.values[row])
        return None if np.isnan(value) else self.type.cell(value)

    def coded(self, categories: tuple[str, ...], other: float = np.nan, gap: float = np.nan) -> Array:
        """Positions in another list of categories, with `other` for a category that it lacks."""
        if categories is self.type.categories and np.isnan(gap):
            return self.values
        position = {category: i for i, category in enumerate(categories)}
        codes = np.array([*(position.get(own, other) for own in self.type.categories), gap], float)
        return codes[np.nan_to_num(self.values, nan=-1).astype(np.intp)]

    def joined(self, other: "Column") -> Self:
        categories = tuple(dict.fromkeys(self.type.categories + other.type.categories))
        added = other.values if self.type.is_ordered else other.coded(categories)
        values = np.concatenate([self.values, added])
        return replace(self, values=values, type=self.type.with_categories(categories))


class Table(Frozen, tag="table"):
    kind: ClassVar[Kind] = "table"
    columns: tuple[Column, ...]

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
        """Every kind of item has a table of its columns, which may have none."""
        return self

    def with_table(self, table: "Table") -> "Table":
        return table

    def gaps(self, rows: int) -> "Table":
        """The same columns, with so many rows of gaps."""
        return Table(tuple(replace(column, values=np.full(rows, np.nan)) for column in self.columns))

    def typical(self) -> "Table":
        """One row, of each number's median and each category column's most common value.

        A column that is mostly gaps has a gap.
        """

        def middle(column: Column) -> Column:
            values = column.values[:: 1 + len(self) // _TYPICAL_OF]
            filled = ~np.isnan(values)
            value, holding = column.type.typical(values[filled & (2 * filled.sum() >= len(values))])
            return Column(column.name, np.array([value], float), holding)

        return Table(tuple(map(middle, self.columns)))

    def filled_from(self, other: "Table") -> "Table":
        """These columns, but each is the other's if it has one of that name."""
        return Table(tuple(other._by_name.get(column.name, column) for column in self.columns))

    def take(self, rows: Array) -> "Table":
        return Table(tuple(replace(column, values=column.values[rows]) for column in self.columns))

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
        """The matrix of these columns."""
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


class Message(msgspec.Struct, frozen=True, omit_defaults=True):
    """An email, or any text, which then has only a body."""

    body: str
    subject: str = ""
    sender: str = ""
    recipients: str = ""

    @property
    def text(self) -> str:
        """The subject and the body, whose words count alike."""
        return f"{self.subject}\n{self.body}" if self.subject else self.body


class Texts(Frozen, tag="text"):
    """Messages with their word counts. `core.features.text.counting.measure` builds them."""

    kind: ClassVar[Kind] = "text"
    vocabulary: tuple[str, ...]
    counts: Matrix
    """CSR, int32: messages × vocabulary."""
    cues: Array
    """float32: messages × cues, with NaN for those that can still be looked for in the text."""
    senders: tuple[str, ...]
    """A lower-case address, an anonymous number, or empty."""
    messages: tuple[Message | None, ...]
    """None where only the counts are kept."""
    mail: bool = False
    tokeniser: Tokeniser = FIRST
    """The tokeniser that made the counts. A file that names none was counted by the first."""
    table: Table = Table(())
    """These columns stand beside the texts, with a row for each."""

    def __len__(self) -> int:
        return len(self.messages)

    @cached_property
    def memo(self) -> dict[Hashable, Any]:
        """What has since been found in these texts."""
        return {}

    def with_table(self, table: Table) -> "Texts":
        return replace(self, table=table)

    def bag(self, row: int) -> dict[str, int]:
        span = slice(*self.counts.indptr[row : row + 2])
        words = (self.vocabulary[word] for word in self.counts.indices[span])
        return dict(zip(words, self.counts.data[span].tolist(), strict=True))

    def readable(self, row: int) -> Message:
        """The message or, where only its counts are kept, its words, each as often as it occurs."""
        return self.messages[row] or Message(" ".join(f"{word} " * n for word, n in self.bag(row).items()))

    def recounted(self, tokeniser: Tokeniser) -> "Texts":
        """The same messages as that tokeniser counts them."""
        if tokeniser == self.tokeniser:
            return self
        if tokeniser not in self.memo:
            # The tokenisers agree on ASCII, so only the other messages are read again.
            beyond = self.counts @ np.array([not word.isascii() for word in self.vocabulary], np.int32)
            rows = np.flatnonzero(
                [not m.text.isascii() if m else n > 0 for m, n in zip(self.messages, beyond, strict=True)]
            )
            documents = (tokens(self.readable(row).text, tokeniser) for row in rows.tolist())
            vocabulary, counts = tally(documents, len(rows))
            marked = replace(self, tokeniser=tokeniser)
            fresh = replace(marked.take(rows), vocabulary=vocabulary, counts=counts)
            self.memo[tokeniser] = marked.overwritten(rows, fresh)
        recounted: Texts = self.memo[tokeniser]
        return recounted

    def overwritten(self, rows: Array, other: "Texts") -> "Texts":
        """The same texts, with the other's in place of these rows."""
        order = np.arange(len(self))
        order[rows] = len(self) + np.arange(len(rows))
        return self.joined(other).take(order)

    def take(self, rows: Array) -> "Texts":
        return replace(
            self,
            counts=self.counts[rows],
            cues=self.cues[rows],
            table=self.table.take(rows),
            senders=tuple(self.senders[row] for row in rows.tolist()),
            messages=tuple(self.messages[row] for row in rows.tolist()),
        )

    def joined(self, other: "Texts") -> "Texts":
        """These texts and then the other's, with the tokeniser and the columns of these."""
        other = other.recounted(self.tokeniser)
        cells = self.table.gaps(len(other)).filled_from(other.table)
        position = {word: i for i, word in enumerate(self.vocabulary)}
        moved = np.array([position.setdefault(word, len(position)) for word in other.vocabulary], np.int32)
        blocks = [
            sparse.csr_array((counts.data, words, counts.indptr), (counts.shape[0], len(position)))
            for counts, words in (
                (self.counts, self.counts.indices),
                (other.counts, moved[other.counts.indices]),
            )
        ]
        return replace(
            self,
            vocabulary=tuple(position),
            counts=sparse.vstack(blocks, format="csr"),
            cues=np.concatenate([self.cues, other.cues]),
            table=self.table.joined(cells),
            senders=self.senders + other.senders,
            messages=self.messages + other.messages,
        )

    def identities(self) -> list[Hashable]:
        """One key for each message. Messages with the same words, in any order, have equal keys."""
        words, counts, ends = self.counts.indices, self.counts.data, self.counts.indptr.tolist()
        return [(words[a:b].tobytes(), counts[a:b].tobytes()) for a, b in pairwise(ends)]


class Images(Frozen, tag="image"):
    """Pictures of any sizes, laid end to end. 0 is paper and 255 is ink."""

    kind: ClassVar[Kind] = "image"
    table: ClassVar[Table] = Table(())
    pixels: Array
    """uint8, flat."""
    shapes: Array
    """int32: each picture's height and width."""

    @classmethod
    def of(cls, pictures: Array | list[Array]) -> "Images":
        """From a uint8 stack (pictures × height × width), or a list of 2-D uint8 arrays."""
        if isinstance(pictures, np.ndarray):
            return cls(
                pictures.reshape(-1), np.tile(np.array(pictures.shape[1:], np.int32), (len(pictures), 1))
            )
        flat = np.concatenate([np.zeros(0, np.uint8), *(picture.ravel() for picture in pictures)])
        return cls(flat, np.array([picture.shape for picture in pictures], np.int32).reshape(-1, 2))

    def __len__(self) -> int:
        return len(self.shapes)

    def __getitem__(self, row: int) -> Array:
        return self.pixels[self._starts[row] : self._starts[row + 1]].reshape(self.shapes[row])

    @cached_property
    def _starts(self) -> Array:
        return np.concatenate([[0], np.cumsum(self.shapes.prod(axis=1, dtype=np.int64))])

    @cached_property
    def stack(self) -> Array | None:
        """All pictures as one 3-D array, if they have one size."""
        if len(self) and (self.shapes == self.shapes[0]).all():
            return self.pixels.reshape(len(self), *self.shapes[0])
        return None

    @cached_property
    def memo(self) -> dict[Hashable, Any]:
        """Normalised forms of these pictures, which several features share."""
        return {}

    def take(self, rows: Array) -> "Images":
        return Images.of([self[row] for row in rows.tolist()] if self.stack is None else self.stack[rows])

    def joined(self, other: "Images") -> "Images":
        return Images(
            np.concatenate([self.pixels, other.pixels]), np.concatenate([self.shapes, other.shapes])
        )

    def identities(self) -> list[bytes]:
        ends, pixels = self._starts.tolist(), self.pixels.data
        return [pixels[start:stop].tobytes() for start, stop in pairwise(ends)]


Items = Table | SparseTable | Texts | Images
