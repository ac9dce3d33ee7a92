"""What every type of column provides."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar, Literal, NamedTuple, Self

import msgspec
import numpy as np

from core.base.frozen import Array
from core.base.sql import SqlCell
from core.data.numbers import DecimalMark

ColumnKind = Literal["number", "category", "date"]
DateOrder = Literal["dmy", "mdy", "ymd"]
MISSING, OTHER = "(missing)", "(other)"
"""The levels that stand for a missing value, and for the pooled categories."""
FLAG = "missing"
"""The part of a column that is 1 where its value is missing."""
FEWEST_ROWS = 5
"""A flag needs this many missing values in training, and a part this many rows for each of its levels."""


class FeatureRules(NamedTuple):
    """The settings that bear on the features of a column."""

    missing_as_value: bool
    min_category_rows: int
    max_categories: int


class Part(NamedTuple):
    """A category that follows from a column's value, such as the weekday of a date."""

    levels: tuple[str, ...]
    position: Callable[[Any], Any]
    """From a value to a position in `levels`, by arithmetic alone, so that it runs on arrays and in SQL."""
    phrase: str
    """What a reason says after the column's name, with {} for the level."""


class Feature(msgspec.Struct, frozen=True, omit_defaults=True):
    """One feature that a model reads from a column, as it was fitted on the training rows."""

    name: str
    column: str
    kind: ColumnKind = "number"
    """The kind of the column."""
    part: str = ""
    """A key of the type's `parts`, or FLAG. It is empty for the column's own value."""
    phrase: str = "= {}"
    categories: tuple[str, ...] | None = None
    """The categories that have a level of their own. None if the feature is a number."""
    pools: bool = False
    """Every other category takes the level OTHER."""
    marks_missing: bool = False
    """A missing value takes the level MISSING."""
    scale: tuple[float, float, float] | None = None
    """(low, high, step): the value is held between low and high, and counted in steps from low."""

    @property
    def levels(self) -> tuple[str, ...]:
        return (*(self.categories or ()), *[OTHER] * self.pools, *[MISSING] * self.marks_missing)

    @property
    def spare_levels(self) -> tuple[float, float]:
        """The positions in `levels` of any other category and of a missing value. NaN leaves a gap."""
        count = len(self.categories or ())
        return count if self.pools else np.nan, count + self.pools if self.marks_missing else np.nan

    def stated(self, cell: float | str | None) -> str:
        """A reason, such as "age = 31" or "order_date is a Saturday"."""
        if cell is None:
            return f"{self.column} is missing"
        if self.part == FLAG:
            return f"{self.column} is not missing"
        return f"{self.column} {self.phrase.format(cell if isinstance(cell, str) else f'{cell:.7g}')}"


class ColumnType(msgspec.Struct, frozen=True, omit_defaults=True, tag_field="type"):
    """A column holds floats, with NaN for a missing value, and its type says what they mean.

    A subclass is tagged with its name. Its fields are what training found out about the column's spelling,
    and are saved, so that every later input is read alike.
    """

    kind: ClassVar[ColumnKind] = "number"
    """What the user is told that the column holds."""
    noun: ClassVar[str]
    """What to call one value, such as "date"."""
    example: ClassVar[str]
    is_ordered: ClassVar[bool] = True
    """Its values can be sorted and averaged."""
    parts: ClassVar[dict[str, Part]] = {}

    @property
    def categories(self) -> tuple[str, ...]:
        """The names of the values 0, 1, 2… An ordered type has none."""
        return ()

    @property
    def declared(self) -> bool:
        """Whether the categories were listed beforehand, so that each counts even if no row has it."""
        return False

    @property
    def is_plain(self) -> bool:
        """Whether its `kind` says all that reading a cell takes."""
        return False

    @classmethod
    def recognised(cls, name: str, cells: Sequence[str]) -> Self | None:
        """The type of a column with these distinct cells, if their spelling shows that it is this one."""
        return None

    def suited_to(self, name: str, cells: Sequence[str], order: DateOrder | None) -> tuple[Self, str]:
        """The type that reads these distinct cells of one input, and a warning if that takes a guess."""
        return self, ""

    def source(self, name: str) -> str:
        """The input's column from whose cells the column of this name is read."""
        return name

    def reader(self, decimal: DecimalMark) -> "partial[Any]":
        """A function from a cell to its value, or to None if the cell has none.

        Its source is copied into exported Python, so it may use nothing but the standard library.
        """
        raise NotImplementedError

    def sql(self, cell: SqlCell, decimal: DecimalMark) -> str:
        """An expression for what `reader` gives. If SQL cannot give that, raise `cell.refusal`."""
        raise NotImplementedError

    def cell(self, value: float) -> float | str:
        """The value as a reason or a row states it. `reader` reads it back."""
        return value

    def written(self, value: float, decimal: DecimalMark = ".", digits: int = 15) -> str:
        """The value as it would be typed."""
        return str(self.cell(value))

    def brief(self, value: float) -> str:
        """The value as an axis or a sentence gives it."""
        return self.written(value, digits=10)

    def typical(self, values: Array) -> tuple[float, Self]:
        """The middle one of these values, of which none is missing, with a type that holds it."""
        return float(np.median(values)) if len(values) else np.nan, self

    def with_categories(self, categories: Sequence[str]) -> Self:
        """The same type with other categories, if it has any."""
        return self

    def own_feature(self, name: str, known: Array) -> Feature:
        return Feature(name, name, self.kind)

    def features(self, name: str, values: Array, rules: FeatureRules) -> list[Feature]:
        """The features of a column with these training values: its own value, its parts, and a flag."""
        gaps = np.isnan(values)
        known = values[~gaps] if gaps.any() else values
        features = [self.own_feature(name, known)]
        for key, part in self.parts.items():
            seen = np.unique(part.position(known)).astype(int)
            if len(seen) > 1 and len(known) >= FEWEST_ROWS * len(seen):
                levels = tuple(part.levels[position] for position in seen)
                features.append(Feature(f"{name} {key}", name, self.kind, key, part.phrase, levels))
        if rules.missing_as_value and gaps.sum() >= FEWEST_ROWS and len(known):
            features.append(Feature(f"{name} missing", name, self.kind, FLAG))
        return features


def mostly(read: Callable[[str], object], cells: Sequence[str]) -> bool:
    """Whether more than four in five of these cells can be read."""
    return sum(read(cell) is not None for cell in cells) > 0.8 * len(cells)
