"""The interface of a feature group, such as `counts`, `strokes` or `columns`, and its schema."""

from abc import abstractmethod
from collections.abc import Collection
from enum import IntEnum
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from core.base.frozen import Array, Frozen, Matrix
from core.base.settings import Setting, Settings
from core.data.holders import Holders
from core.data.items import Kind, Message


class FeatureType(IntEnum):
    BINARY = 0
    COUNT = 1
    """A non-negative feature that adds up over an item: a count, or a weighted one such as TF-IDF."""
    REAL = 2
    CATEGORY = 3


class Schema(Frozen):
    """The name and type of each column of a feature matrix."""

    names: tuple[str, ...]
    types: Array
    levels: dict[int, tuple[str, ...]] = {}
    """For each CATEGORY feature, the names of its values 0, 1, 2…"""
    indicators: dict[int, tuple[str, str]] = {}
    """For each one-hot feature, by index: the column and the category that it indicates."""
    sparse: bool = False
    """Whether the features come from a sparse table, so that preprocessing must keep zeros as zeros."""

    @classmethod
    def uniform(cls, names: tuple[str, ...], kind: FeatureType) -> "Schema":
        return cls(names, np.full(len(names), kind, np.int8))

    def __len__(self) -> int:
        return len(self.names)

    def column(self, feature: int) -> str:
        """The name of the column behind a one-hot feature, or else the feature's own name."""
        return self.indicators[feature][0] if feature in self.indicators else self.names[feature]


class Span(NamedTuple):
    """A range of characters in one field of a message, counted in code points of the text as typed."""

    field: Literal["sender", "recipients", "subject", "body"]
    start: int
    stop: int


class Group(Frozen, tag_field="group"):
    """A named set of features for one kind of item. It is fitted on training items, and saved.

    A subclass is tagged with its `name`, which is the value of `--features`, and listed in
    `extractor.GROUPS`. The window shows its `title` and `help`. Its fields are what `fit` learns.

    >>> from core.data.items import Message
    >>> from core.features.text import bags, counting
    >>> counts = bags.Counts.fit(counting.measure([Message("win money")]), settings={})
    >>> counts.schema().names
    ('money', 'win')
    >>> counts.transform(counting.measure([Message("win, win big")])).toarray().tolist()
    [[0.0, 2.0]]
    """

    name: ClassVar[str]
    title: ClassVar[str]
    help: ClassVar[str]
    kind: ClassVar[Kind]
    term: ClassVar[str] = "word"
    """What to call one entry of its vocabulary, in messages about `without_rare`."""
    settings: ClassVar[tuple[Setting, ...]] = ()
    extra: ClassVar[bool] = False
    """Whether it usually supplements another group, so that the window offers it as a tick box."""
    mixed_units: ClassVar[bool] = False
    """Whether its features have unrelated scales, so that the `standardize` setting applies."""

    @classmethod
    @abstractmethod
    def fit(cls, items: Any, settings: Settings) -> Self:
        """Learn the group, such as its vocabulary, from the training `items`, which may be empty."""

    @abstractmethod
    def schema(self) -> Schema: ...

    @abstractmethod
    def transform(self, items: Any) -> Matrix:
        """Compute the items × features matrix: float64 for tables, float32 for pictures, CSR for texts."""

    def transform_training(self, items: Any) -> Matrix:
        """Compute the training items' features, leaving each item out of its own statistics."""
        return self.transform(items)

    def without_rare(self, items: Any, holders: Holders, named: Collection[str]) -> tuple[Self, set[str]]:
        """Drop the terms that only one of the training `items` has. Return the new group and those terms.

        `holders` says which items count as one, and the features `named` by the user stay. This protects
        privacy in a shared model, so a group that keeps words or addresses must override it.
        """
        return self, set()

    def spans(self, message: Message) -> dict[int, list[Span]]:
        """The text spans that produced each feature of the message, by the feature's index in this group."""
        return {}

    def pixel_shares(self, item: Any) -> Array | None:
        """Each feature's attribution to one picture's 256 pixels. A row sums to 1, or to 0 if none."""
        return None
