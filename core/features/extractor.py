"""From items to the matrix that a model reads, and from a feature back to its place in the item."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import compress, filterfalse
from operator import or_
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from core.base import sparse
from core.base.entries import stored
from core.base.frozen import Array, Frozen, Matrix, dense
from core.base.settings import Setting
from core.data.columns.base import FLAG, Feature
from core.data.items import Items, Message, Table
from core.data.tokenisers import LATEST, Tokeniser
from core.features.conversions import Bin, Binarise, Conversions, Narrow, OneHot, Rescale
from core.features.group import FeatureType, Group, Schema, Span
from core.features.image.grid import OnOff, Pixels
from core.features.image.shape import Shape
from core.features.image.strokes import Strokes
from core.features.table import TABLE_GROUPS, Columns, source_of
from core.features.text.bags import TEXT_GROUPS, Bag
from core.features.text.ngrams import Phrases, Spelling
from core.features.text.words import placed_words

IMAGE_GROUPS = (Strokes, Pixels, OnOff, Shape)
GROUPS: dict[str, type[Group]] = {
    group.name: group for group in (*TABLE_GROUPS, *IMAGE_GROUPS, *TEXT_GROUPS, Phrases, Spelling)
}

_MOST_RENAMED = 5000
"""Naming more features than this afresh would be too slow for each row."""

if TYPE_CHECKING:
    AnyGroup: TypeAlias = Group
else:
    AnyGroup = reduce(or_, GROUPS.values())

STANDARDIZE = Setting(
    "standardize", "Standardise", True,
    "Shifts and scales each number to mean 0 and deviation 1 on train, so that units do not matter.",
)  # fmt: skip
COLUMN_WEIGHT = Setting(
    "column-weight", "Weight of columns", 1.0,
    "Scales the columns beside a text. Below 1, the penalty holds their weights down more than the words’.",
    0.001, 1000, stops=(0.01, 0.03, 0.1, 0.3, 1, 3),
)  # fmt: skip
_RUNS_IN_A_LONG_TEXT = 2000


def groups_for(items: Items) -> list[type[Group]]:
    """Lists the groups that can measure these items. A text also takes those of the columns beside it."""
    kinds = dict.fromkeys([items.kind, "table"] if items.table.columns else [items.kind])
    return [group for kind in kinds for group in GROUPS.values() if group.kind == kind]


def side_by_side(blocks: Sequence[Matrix]) -> Matrix:
    if len(blocks) == 1:
        return blocks[0]
    if all(isinstance(block, np.ndarray) for block in blocks):
        return np.hstack(blocks)
    return sparse.hstack(list(map(stored, blocks)), format="csr")


class Extractor(Frozen):
    """Fitted on train. The groups measure an item, and the conversions give the model's form."""

    groups: tuple[AnyGroup, ...]
    conversions: Conversions = ()

    def measure(self, items: Items) -> Matrix:
        return side_by_side([group.transform(items) for group in self.groups])

    def convert(self, x: Matrix) -> Matrix:
        for conversion in self.conversions:
            x = conversion.apply(x)
        return x

    def transform(self, items: Items) -> Matrix:
        return self.convert(self.measure(items))

    @cached_property
    def _schemas(self) -> list[Schema]:
        return [group.schema() for group in self.groups]

    def placed_groups(self) -> Iterator[tuple[int, Group, Schema]]:
        """Each group, after the position of its first measured feature and before its schema."""
        start = 0
        for group, schema in zip(self.groups, self._schemas, strict=True):
            yield start, group, schema
            start += len(schema)

    @cached_property
    def measured(self) -> Schema:
        if len(self.groups) == 1:
            return self._schemas[0]
        names = [name for schema in self._schemas for name in schema.names]
        if self.cells.any():  # a word goes in quotes if a column has its name
            columns = set(compress(names, self.cells))
            names = [
                f"“{n}”" if n in columns and not cell else n
                for n, cell in zip(names, self.cells, strict=True)
            ]
        return Schema(
            tuple(names),
            np.concatenate([schema.types for schema in self._schemas]),
            {
                start + j: levels
                for start, _, schema in self.placed_groups()
                for j, levels in schema.levels.items()
            },
            sparse=any(schema.sparse for schema in self._schemas),
        )

    @cached_property
    def column_features(self) -> dict[int, Feature]:
        """The measured features that each come from one column, by their positions."""
        groups = ((start, group) for start, group, _ in self.placed_groups() if isinstance(group, Columns))
        return {j: feature for start, group in groups for j, feature in enumerate(group.features, start)}

    @cached_property
    def known_categories(self) -> dict[str, tuple[str, ...]]:
        """The categories that have a level of their own, for each column of categories."""
        features = self.column_features.values()
        return {
            each.column: each.categories
            for each in features
            if each.kind == "category" and each.categories is not None
        }

    @cached_property
    def pooled(self) -> frozenset[str]:
        """The columns in which every category without a level of its own counts as one."""
        return frozenset(each.column for each in self.column_features.values() if each.pools)

    @cached_property
    def parts(self) -> dict[str, Feature]:
        """The features that are a part of a column, such as a date's weekday, by their names."""
        return {each.name: each for each in self.column_features.values() if each.part not in ("", FLAG)}

    def with_parts(self, table: Table) -> Table:
        """The table with a column for each of `parts`."""
        added = tuple(source_of(each, table) for name, each in self.parts.items() if name not in table)
        return Table((*table.columns, *added)) if added else table

    @cached_property
    def schema(self) -> Schema:
        """The features as the model gets them."""
        return reduce(lambda schema, conversion: conversion.describe(schema), self.conversions, self.measured)

    def schema_beside(self, measured: Array) -> Schema:
        """As `schema`, with the limits in its names written finely enough to be true of this table row."""
        if len(self.schema) > _MOST_RENAMED or not any(
            isinstance(s, Bin | Binarise) for s in self.conversions
        ):
            return self.schema
        schema, row = self.measured, measured[None]
        for conversion in self.conversions:
            schema, row = conversion.describe_beside(schema, row[0]), dense(conversion.apply(row))
        return schema

    @cached_property
    def filled(self) -> Array:
        """Marks the measured features in which a gap is taken as the training mean."""
        fills = any(isinstance(step, Rescale) for step in self.conversions)
        spread = all(step.spreads_gaps for step in self.conversions if isinstance(step, OneHot))
        return np.asarray(fills & (spread | (self.measured.types != FeatureType.CATEGORY)))

    @property
    def standardises(self) -> bool:
        rescales = (step for step in self.conversions if isinstance(step, Rescale))
        return any(step.shift.any() or (step.scale != 1).any() for step in rescales)

    @cached_property
    def origins(self) -> Array:
        """For each of the model's features, the measured feature that it comes from."""
        origins = np.arange(len(self.measured))
        for conversion in self.conversions:
            if (step := conversion.origins()) is not None:
                origins = origins[step]
        return origins

    @cached_property
    def owners(self) -> Array:
        """For each measured feature, its group's position in `groups`."""
        return np.repeat(np.arange(len(self.groups)), [len(schema) for schema in self._schemas])

    @cached_property
    def cells(self) -> Array:
        """Marks the measured features that come from a table's columns."""
        return np.array([group.kind == "table" for group in self.groups])[self.owners]

    @cached_property
    def words(self) -> Array:
        """Marks the measured features that count a word, or some other piece of a text."""
        return np.array([isinstance(group, Bag) for group in self.groups])[self.owners]

    @cached_property
    def dense_width(self) -> int:
        """The most numbers that an item's features can take up, words aside."""
        if any(isinstance(step, Narrow) for step in self.conversions) or not self._bags:
            return len(self.schema) if self._bags else max(len(self.schema), len(self.measured))
        return int(self.cells[self.origins].sum()) + _RUNS_IN_A_LONG_TEXT * self.reads_letter_runs

    @property
    def reads_letter_runs(self) -> bool:
        return any(isinstance(group, Spelling) for group in self.groups)

    @property
    def narrowing(self) -> str:
        """Says so, if the model could not use every feature."""
        kept = len(np.unique(self.origins))
        if kept < len(self.measured) and any(isinstance(step, Narrow) for step in self.conversions):
            return f"This model uses only the {kept:,} most telling of {len(self.measured):,} features."
        return ""

    def spans(self, message: Message, features: Array) -> tuple[tuple[Span, ...], ...]:
        """Where each of these features lies in the message; −1 stands for no feature."""
        origins = np.append(self.origins, -1)[features]
        found = {
            start + j: spans
            for start, group, schema in self.placed_groups()
            if ((start <= origins) & (origins < start + len(schema))).any()
            for j, spans in group.spans(message).items()
        }
        return tuple(tuple(found.get(origin, ())) for origin in origins.tolist())

    @cached_property
    def _bags(self) -> list[Bag]:
        return [group for group in self.groups if isinstance(group, Bag)]

    @property
    def tokeniser(self) -> Tokeniser:
        """The tokeniser that cuts every text for this model."""
        return self._bags[0].tokeniser if self._bags else LATEST

    def unseen_words(self, words: Iterable[str]) -> list[str]:
        """Lists, once each, the words that are ignored because training never saw them."""
        unseen = list(dict.fromkeys(words)) if self._bags else []
        for bag in self._bags:
            unseen = list(filterfalse(bag.knows, unseen))
        return unseen

    def unseen(self, message: Message) -> tuple[Span, ...]:
        """Where the ignored words lie."""
        placed = placed_words(message, self.tokeniser)
        unseen = set(self.unseen_words(dict(placed)))
        return tuple(span for word, span in placed if word in unseen)

    def pixel_shares(self, item: Items, features: Array) -> Array:
        """How each of these features is shared among the 256 pixels; −1 stands for no feature."""
        shares = np.zeros((len(self.measured) + 1, 256))
        for start, group, schema in self.placed_groups():
            if (own := group.pixel_shares(item)) is not None:
                shares[start : start + len(schema)] = own
        return np.asarray(shares[np.append(self.origins, -1)[features]])
