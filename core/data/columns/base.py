"""The interface of a column type, and the description of a feature made from a column."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, ClassVar, Literal, NamedTuple, Self

import msgspec
import numpy as np

from core.base.frozen import Array
from core.base.sql import SqlCell
from core.data.numbers import DecimalMark

ColumnKind = Literal["number", "category", "date"]
DateOrder = Literal["dmy", "mdy", "ymd"]
MISSING, OTHER = "(missing)", "(other)"
"""Names of the levels that stand for a missing value, and for the pooled rare categories."""
FLAG = "missing"
"""The `Feature.part` of a missing-value indicator, which is 1 where the column has no value."""
FEWEST_ROWS = 5
"""Training rows needed for a missing-value indicator, and for each level of a derived category."""


class FeatureRules(NamedTuple):
    missing_as_value: bool
    min_category_rows: int
    max_categories: int


class ColumnPart(NamedTuple):
    """A categorical feature derived from a column's value, such as the weekday of a date."""

    levels: tuple[str, ...]
    position: Callable[[Any], Any]
    """Maps a value to an index in `levels`, by arithmetic alone, so that it runs on arrays and in SQL."""
    phrase: str
    """Template for what an explanation says after the column's name, with {} for the level."""


class Feature(msgspec.Struct, frozen=True, omit_defaults=True):
    """One feature that a model reads from a column, as it was fitted on the training rows."""

    name: str
    column: str
    kind: ColumnKind = "number"
    part: str = ""
    """A key of the type's `parts`, or FLAG. It is empty for the column's own value."""
    phrase: str = "= {}"
    categories: tuple[str, ...] | None = None
    """The categories that have a level of their own. None if the feature is a number."""
    pools: bool = False
    """Whether all categories outside `categories` share the level OTHER."""
    marks_missing: bool = False
    scale: tuple[float, float, float] | None = None
    """(low, high, step): the value is clipped to [low, high], and measured in steps from low."""

    @property
    def levels(self) -> tuple[str, ...]:
        return (*(self.categories or ()), *[OTHER] * self.pools, *[MISSING] * self.marks_missing)

    @property
    def spare_levels(self) -> tuple[float, float]:
        """Indices in `levels` for an unlisted category and for a missing value; NaN if it has no level."""
        count = len(self.categories or ())
        return count if self.pools else np.nan, count + self.pools if self.marks_missing else np.nan

    def stated(self, cell: float | str | None) -> str:
        """Describe a value for an explanation, such as "age = 31" or "order_date is a Saturday"."""
        if cell is None:
            return f"{self.column} is missing"
        if self.part == FLAG:
            return f"{self.column} is not missing"
        return f"{self.column} {self.phrase.format(cell if isinstance(cell, str) else f'{cell:.7g}')}"


class ColumnType(msgspec.Struct, frozen=True, omit_defaults=True, tag_field="type"):
    """Says how a column's cells are parsed into floats, shown, made into features and exported.

    A column holds floats, with NaN for a missing value. A subclass is tagged with its name. Its fields
    record what training found out about the column's format, and are saved, so that later inputs are read
    alike. It must define `noun`, `example`, `reader` and `sql`, and `recognised` to be detected.

    >>> from core.data.columns.clock import Clock
    >>> clock = Clock.recognised("start", ["9:15", "5:30 pm"])
    >>> clock.reader(".")("5:30 pm"), clock.cell(17.5)
    (17.5, '17:30')
    """

    kind: ClassVar[ColumnKind] = "number"
    """What the user is told that the column holds."""
    noun: ClassVar[str]
    """What to call one value, such as "date"."""
    example: ClassVar[str]
    is_ordered: ClassVar[bool] = True
    parts: ClassVar[dict[str, ColumnPart]] = {}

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
        """Whether it is a plain number or category, with no format or unit that must be remembered."""
        return False

    @classmethod
    def recognised(cls, name: str, cells: Sequence[str]) -> Self | None:
        """Detect this type from a column's `name` and distinct `cells`. Return an instance, or None."""
        return None

    def suited_to(self, name: str, cells: Sequence[str], order: DateOrder | None) -> tuple[Self, str]:
        """Adapt the type to one input's distinct `cells`, given the date `order` that the user chose.

        Return the adapted type and a warning, which is empty unless that took a guess.
        """
        return self, ""

    def source(self, name: str) -> str:
        """Name of the input column whose cells are read for the column `name`. Usually it is the same."""
        return name

    def reader(self, decimal: DecimalMark) -> "partial[Any]":
        """Return a function that parses a cell, given the `decimal` mark. It gives None if it cannot.

        Its source is copied into exported Python, so it may use nothing but the standard library.
        """
        raise NotImplementedError

    def sql(self, cell: SqlCell, decimal: DecimalMark) -> str:
        """Return SQL that parses `cell` as `reader` does. If SQL cannot, raise `cell.refusal`."""
        raise NotImplementedError

    def cell(self, value: float) -> float | str:
        """Convert a stored value to the number or text that a row shows, and that `reader` can parse."""
        return value

    def written(self, value: float, decimal: DecimalMark = ".", digits: int = 15) -> str:
        """Format a value as a user would type it."""
        return str(self.cell(value))

    def brief(self, value: float) -> str:
        """Format a value briefly, for an axis or a sentence."""
        return self.written(value, digits=10)

    def typical(self, values: Array) -> tuple[float, Self]:
        """The median of non-missing values, or a category's mode, with a type that can represent it."""
        return float(np.median(values)) if len(values) else np.nan, self

    def with_categories(self, categories: Sequence[str]) -> Self:
        return self

    def own_feature(self, name: str, known: Array) -> Feature:
        return Feature(name, name, self.kind)

    def features(self, name: str, values: Array, rules: FeatureRules) -> list[Feature]:
        """The features of a column with these training values: its value, its `parts`, and a missing flag."""
        missing = np.count_nonzero(is_missing := np.isnan(values))
        known = values[~is_missing] if missing else values
        features = [self.own_feature(name, known)]
        for key, part in self.parts.items():
            seen = np.unique(part.position(known)).astype(int)
            if len(seen) > 1 and len(known) >= FEWEST_ROWS * len(seen):
                levels = tuple(part.levels[position] for position in seen)
                features.append(Feature(f"{name} {key}", name, self.kind, key, part.phrase, levels))
        if rules.missing_as_value and missing >= FEWEST_ROWS and len(known):
            features.append(Feature(f"{name} missing", name, self.kind, FLAG))
        return features


def mostly(read: Callable[[str], object], cells: Sequence[str]) -> bool:
    """Whether `read` parses more than 80% of the cells."""
    failures = accumulate(read(cell) is None for cell in cells)
    return len(cells) > 0 and all(len(cells) - count > 0.8 * len(cells) for count in failures)
