"""The categorical column type, for names from a list, such as towns."""

from collections.abc import Sequence
from functools import partial
from typing import Self

import numpy as np

from core.base.frozen import Array, replace
from core.base.sql import SqlCell
from core.data.columns.base import FEWEST_ROWS, MISSING, OTHER, ColumnType, Feature, FeatureRules
from core.data.numbers import DecimalMark
from core.data.spelling import plain

MOST_POOLED = 1 / 3
"""Categories of one row each are pooled by default only if they hold at most this share of the rows."""


class Category(ColumnType, tag="category", frozen=True):
    """A categorical column, whose values are indices into `categories`."""

    kind = "category"
    noun, example = "category", "red"
    is_ordered = False

    categories: tuple[str, ...] = ()
    declared: bool = False

    @property
    def is_plain(self) -> bool:
        return type(self) is Category

    def reader(self, decimal: DecimalMark) -> "partial[str]":
        return partial(plain)

    def sql(self, cell: SqlCell, decimal: DecimalMark) -> str:
        return cell.as_written

    def cell(self, value: float) -> str:
        return self.categories[int(value)]

    def typical(self, values: Array) -> tuple[float, Self]:
        if not len(values):
            return np.nan, replace(self, categories=(), declared=False)
        commonest = self.categories[np.bincount(values.astype(int)).argmax()]
        return 0, replace(self, categories=(commonest,), declared=False)

    def with_categories(self, categories: Sequence[str]) -> Self:
        return replace(self, categories=tuple(categories))

    def features(self, name: str, values: Array, rules: FeatureRules) -> list[Feature]:
        """One feature, with a level for each category that enough training rows have."""
        # A category that only validation or test has must not change |X| in Laplace's formula.
        missing = np.isnan(values)
        kept, pools = self.categories, False
        if not self.declared:
            codes, counts = np.unique(values[~missing].astype(int), return_counts=True)
            ranked = sorted(zip((-counts).tolist(), (self.categories[code] for code in codes), strict=True))
            # Where many rows have a value of their own, as with tickets, a pool would stand for no kind.
            is_tail = rules.min_category_rows > 2 or (counts == 1).sum() <= MOST_POOLED * counts.sum()
            fewest = rules.min_category_rows if is_tail else 1
            common = [category for count, category in ranked if -count >= fewest]
            kept = tuple(sorted(common[: rules.max_categories]))
            pools = fewest > 1 and (len(kept) < len(ranked) or OTHER in kept)
        marks_missing = rules.missing_as_value and bool(FEWEST_ROWS <= missing.sum() < len(values))
        # A category that is itself called “(other)” or “(missing)” joins that level.
        taken = [OTHER] * pools + [MISSING] * marks_missing
        kept = tuple(category for category in kept if category not in taken)
        return [Feature(name, name, self.kind, categories=kept, pools=pools, marks_missing=marks_missing)]
