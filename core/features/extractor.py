"""The pipeline from items to a model's input matrix, and from a feature back to its place in the item."""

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
from core.data.items import KINDS, Items, Kind, Message, Table
from core.data.tokenisers import LATEST, Tokeniser
from core.encoders import store
from core.encoders.catalogue import ENCODERS
from core.features.conversions import Bin, Binarise, Conversions, Narrow, OneHot, Rescale
from core.features.group import FeatureType, Group, Schema, Span
from core.features.image.grid import OnOff, Pixels
from core.features.image.shape import Shape
from core.features.image.strokes import Strokes
from core.features.photo.colours import Colours
from core.features.photo.patches import EncodedPhoto
from core.features.table import TABLE_GROUPS, Columns, source_of
from core.features.text.bags import TEXT_GROUPS, Bag
from core.features.text.meaning import Meaning
from core.features.text.ngrams import Phrases, Spelling
from core.features.text.words import placed_words

IMAGE_GROUPS = (Strokes, Pixels, OnOff, Shape)
PHOTO_GROUPS = (EncodedPhoto, Colours)
GROUPS: dict[str, type[Group]] = {
    group.name: group
    for group in (*TABLE_GROUPS, *IMAGE_GROUPS, *PHOTO_GROUPS, *TEXT_GROUPS, Phrases, Spelling, Meaning)
}

_MOST_RENAMED = 5000
"""The most features that `schema_beside` renames for each row. More would be too slow."""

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
    """The feature groups that apply to these items, including those for any columns beside a text."""
    kinds = dict.fromkeys([items.kind, "table"] if items.table.columns else [items.kind])
    return [group for kind in kinds for group in GROUPS.values() if group.kind == kind]


def usual_features(kind: Kind) -> tuple[str, ...]:
    """The default features of a kind of item. For photographs, they are the encoder's if it is here."""
    is_encoded = kind == "photo" and store.is_usable(ENCODERS[EncodedPhoto.name])
    return (EncodedPhoto.name if is_encoded else KINDS[kind].default_features,)


def side_by_side(blocks: Sequence[Matrix]) -> Matrix:
    if len(blocks) == 1:
        return blocks[0]
    if all(isinstance(block, np.ndarray) for block in blocks):
        return np.hstack(blocks)
    return sparse.hstack(list(map(stored, blocks)), format="csr")


class Extractor(Frozen):
    """A fitted feature pipeline: `groups` compute raw features, and `conversions` preprocess them."""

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
        """Yield (index of its first raw feature, group, schema) for each feature group."""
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
        """The description of each raw feature that comes from a single table column, by its index."""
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
        """Names of the columns whose rare and unseen categories are pooled as "(other)"."""
        return frozenset(each.column for each in self.column_features.values() if each.pools)

    @cached_property
    def parts(self) -> dict[str, Feature]:
        """The features derived from a column, such as a date's weekday, by name."""
        return {each.name: each for each in self.column_features.values() if each.part not in ("", FLAG)}

    def with_parts(self, table: Table) -> Table:
        """Add a column to the table for each derived feature in `parts`, such as a date's weekday."""
        added = tuple(source_of(each, table) for name, each in self.parts.items() if name not in table)
        return Table((*table.columns, *added)) if added else table

    @cached_property
    def schema(self) -> Schema:
        """The names and types of the features after preprocessing, as the model gets them."""
        return reduce(lambda schema, conversion: conversion.describe(schema), self.conversions, self.measured)

    def schema_beside(self, measured: Array) -> Schema:
        """The `schema`, with thresholds in its names precise enough to be true of the raw row `measured`."""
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
        """Boolean mask of the raw features whose missing values are imputed with the training mean."""
        fills = any(isinstance(step, Rescale) for step in self.conversions)
        spread = all(step.spreads_missing for step in self.conversions if isinstance(step, OneHot))
        return np.asarray(fills & (spread | (self.measured.types != FeatureType.CATEGORY)))

    @property
    def standardises(self) -> bool:
        rescales = (step for step in self.conversions if isinstance(step, Rescale))
        return any(step.shift.any() or (step.scale != 1).any() for step in rescales)

    @cached_property
    def origins(self) -> Array:
        """For each of the model's input features, the index of the raw feature that it comes from."""
        origins = np.arange(len(self.measured))
        for conversion in self.conversions:
            if (step := conversion.origins()) is not None:
                origins = origins[step]
        return origins

    @cached_property
    def owners(self) -> Array:
        """For each raw feature, the index in `groups` of the group that computes it."""
        return np.repeat(np.arange(len(self.groups)), [len(schema) for schema in self._schemas])

    @cached_property
    def cells(self) -> Array:
        """Boolean mask of the raw features that come from a table's columns."""
        return np.array([group.kind == "table" for group in self.groups])[self.owners]

    @cached_property
    def words(self) -> Array:
        """Boolean mask of the raw features that count a word, or some other piece of a text."""
        return np.array([isinstance(group, Bag) for group in self.groups])[self.owners]

    @cached_property
    def meaning(self) -> Meaning | None:
        return next((group for group in self.groups if isinstance(group, Meaning)), None)

    @cached_property
    def of_meaning(self) -> Array:
        """Boolean mask of the model's input features that are a meaning vector's, and so name no word."""
        return np.array([group is self.meaning for group in self.groups])[self.owners[self.origins]]

    @cached_property
    def dense_width(self) -> int:
        """An estimate of the most values that one item's features occupy in memory, not counting words."""
        if any(isinstance(step, Narrow) for step in self.conversions) or not self._bags:
            return len(self.schema) if self._bags else max(len(self.schema), len(self.measured))
        always_stored = int((self.cells[self.origins] | self.of_meaning).sum())
        return always_stored + _RUNS_IN_A_LONG_TEXT * self.reads_letter_runs

    @property
    def reads_letter_runs(self) -> bool:
        return any(isinstance(group, Spelling) for group in self.groups)

    @property
    def is_explained_by_word(self) -> bool:
        """Whether a text has so many features that an explanation sums their terms for each word."""
        return self.reads_letter_runs or self.meaning is not None

    @property
    def narrowing(self) -> str:
        """A sentence saying that the model uses only some of the features, or "" if it uses them all."""
        kept = len(np.unique(self.origins))
        if kept < len(self.measured) and any(isinstance(step, Narrow) for step in self.conversions):
            return f"This model uses only the {kept:,} most telling of {len(self.measured):,} features."
        return ""

    def spans(self, message: Message, features: Array) -> tuple[tuple[Span, ...], ...]:
        """The text spans in the message that produced each of these features. Index −1 gives none."""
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
        return self._bags[0].tokeniser if self._bags else LATEST

    def unseen_words(self, words: Iterable[str]) -> list[str]:
        """The distinct words among these that the model ignores because training never saw them."""
        unseen = list(dict.fromkeys(words)) if self._bags else []
        for bag in self._bags:
            unseen = list(filterfalse(bag.knows, unseen))
        return unseen

    def unseen(self, message: Message) -> tuple[Span, ...]:
        """The spans of the message's words that training never saw."""
        placed = placed_words(message, self.tokeniser)
        unseen = set(self.unseen_words(dict(placed)))
        return tuple(span for word, span in placed if word in unseen)

    def pixel_shares(self, item: Items, features: Array) -> Array:
        """Each feature's attribution to the 256 pixels, of shape (features, 256). Index −1 gives zeros."""
        shares = np.zeros((len(self.measured) + 1, 256))
        for start, group, schema in self.placed_groups():
            if (own := group.pixel_shares(item)) is not None:
                shares[start : start + len(schema)] = own
        return np.asarray(shares[np.append(self.origins, -1)[features]])
