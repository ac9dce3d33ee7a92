"""What every kind of item provides, so that other code need not ask which kind it holds."""

from abc import abstractmethod
from typing import Any, ClassVar, Literal, Self

from core.base.formatting import clipped
from core.base.frozen import Array, Frozen

Kind = Literal["table", "text", "image"]
LINE_LENGTH = 160  # characters


class BaseItems(Frozen):
    """Any number of items of one kind. The fields of a subclass are what gets saved.

    A subclass also has a `table` of the columns that stand beside its items, which may have no columns.
    """

    kind: ClassVar[Kind]
    noun: ClassVar[str]
    """What to call one item, such as "row"."""
    described: ClassVar[str]
    """What to call them in a message, such as "rows of a table"."""
    evidence: ClassVar[str]
    """What the reasons for a verdict show of an item, such as "words"."""
    default_features: ClassVar[str]
    """The group of features that a recipe uses if it names none."""
    vector_features: ClassVar[str]
    """The group of features that suits models of weights and distances."""
    default_model: ClassVar[str] = "logistic"
    needs_a_column: ClassVar[bool] = False
    """Whether nothing is left to learn from when every column is left out."""
    equal_by_chance: ClassVar[bool] = False
    """Whether two items can be equal although neither is a copy of the other."""
    is_pictured: ClassVar[bool] = False
    """Whether the items are shown by their `picture`, and explained by a map over it."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def take(self, rows: Array) -> "BaseItems":
        """The items at these positions, in that order."""

    @abstractmethod
    def joined(self, other: Any) -> "BaseItems":
        """These items, followed by the others of the same kind."""

    @abstractmethod
    def blank(self, count: int) -> "BaseItems":
        """So many empty items with the same columns. They hold none of these items' contents."""

    @property
    @abstractmethod
    def fingerprints(self) -> Array:
        """A uint64 for each item, made from its contents alone, so that it is the same in any dataset."""

    def is_sound(self) -> bool:
        """Whether the fields other than columns fit each other, as those of a damaged file may not."""
        return True

    def with_table(self, table: Any) -> Self:
        """The same items beside another table's columns. A kind that holds no columns stays as it is."""
        return self

    def summary(self, row: int) -> str:
        """One item in a line of text."""
        return f"{self.noun} {row + 1:,}"

    def picture(self, row: int) -> Array | None:
        """One item as uint8 pixels: height × width of ink, or height × width × 3 of colour."""
        return None

    @property
    def picture_bytes(self) -> int:
        """The memory that the pictures take, all of which an edit copies."""
        return 0


def one_line(text: str) -> str:
    return clipped(" ".join(text.split()), LINE_LENGTH)
