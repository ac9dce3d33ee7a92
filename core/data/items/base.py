"""What every kind of item provides, so that other code need not ask which kind it holds."""

from abc import abstractmethod
from typing import Any, ClassVar, Literal, Self

import msgspec

from core.base.formatting import clipped
from core.base.frozen import Array, Frozen
from core.data.items.vectors import Vectors

Kind = Literal["table", "text", "image", "photo"]
LINE_LENGTH = 160  # characters


class BaseItems(Frozen):
    """A collection of items of one kind, such as rows or texts. A subclass's fields are what gets saved.

    A subclass sets the class variables below and implements the abstract methods. It also has a `table` of
    the columns that accompany its items, which may have no columns.

    >>> import numpy as np
    >>> from core.data.items import Column, Table
    >>> rows = Table((Column("age", np.array([31.0, 58.0])),))
    >>> rows.joined(rows.blank(1)).take(np.array([2, 0]))["age"].values.tolist()
    [nan, 31.0]
    """

    kind: ClassVar[Kind]
    noun: ClassVar[str]
    """What to call one item, such as "row"."""
    described: ClassVar[str]
    """What to call them in a message, such as "rows of a table"."""
    evidence: ClassVar[str]
    """What to call the parts of an item that an explanation lists, such as "words"."""
    default_features: ClassVar[str]
    vector_features: ClassVar[str]
    """The feature group that suits linear and distance-based models."""
    default_model: ClassVar[str] = "logistic"
    needs_a_column: ClassVar[bool] = False
    """Whether nothing is left to learn from when every column is left out."""
    equal_by_chance: ClassVar[bool] = False
    """Whether two items can be equal although neither is a copy of the other."""
    is_pictured: ClassVar[bool] = False
    """Whether the items are shown by their `picture`, and explained by a map over it."""

    def __post_init__(self) -> None:
        """Give each item an empty slot, in a kind that has a field `vectors` and was given none."""
        super().__post_init__()
        if "vectors" in self.__struct_fields__ and not self.vectors:  # type: ignore[attr-defined]
            msgspec.structs.force_setattr(self, "vectors", Vectors.empty(len(self)))

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def take(self, rows: Array) -> "BaseItems":
        """Select the items at the indices `rows`, in that order."""

    @abstractmethod
    def joined(self, other: Any) -> "BaseItems":
        """Append the items of `other`, which are of the same kind."""

    @abstractmethod
    def blank(self, count: int) -> "BaseItems":
        """Make `count` empty items with the same columns as these, and none of their contents."""

    @property
    @abstractmethod
    def fingerprints(self) -> Array:
        """A uint64 hash of each item's contents alone, so that it is the same in any dataset."""

    def is_sound(self) -> bool:
        """Whether the fields other than columns are consistent, as those of a damaged file may not be."""
        return True

    def with_table(self, table: Any) -> Self:
        """Replace the columns that accompany the items. A kind that holds no columns returns itself."""
        return self

    def summary(self, row: int) -> str:
        """Describe the item at index `row` in one line of text."""
        return f"{self.noun} {row + 1:,}"

    def picture(self, row: int) -> Array | None:
        """One item as uint8 pixels: height × width of ink, or height × width × 3 of colour."""
        return None

    @property
    def picture_bytes(self) -> int:
        """The bytes of memory that the pictures take, all of which an edit copies."""
        return 0


def one_line(text: str) -> str:
    return clipped(" ".join(text.split()), LINE_LENGTH)
