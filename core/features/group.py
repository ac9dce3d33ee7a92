"""What every named group of features (`counts`, `strokes`, `columns`…) provides."""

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
    """Never negative, and adds up over an item: counts, and weighted counts such as TF-IDF."""
    REAL = 2
    CATEGORY = 3


class Schema(Frozen):
    """What each column of a feature matrix means."""

    names: tuple[str, ...]
    types: Array
    """int8 FeatureType values."""
    levels: dict[int, tuple[str, ...]] = {}
    """For each CATEGORY feature, the names of its values 0, 1, 2…"""
    indicators: dict[int, tuple[str, str]] = {}
    """For each feature that is on for one value of a category column: that column and that value."""
    sparse: bool = False
    """A table's zeros are not stored, so no conversion may turn a zero into anything else."""

    @classmethod
    def uniform(cls, names: tuple[str, ...], kind: FeatureType) -> "Schema":
        return cls(names, np.full(len(names), kind, np.int8))

    def __len__(self) -> int:
        return len(self.names)

    def column(self, feature: int) -> str:
        """The name under which a gap in this feature is known to the user."""
        return self.indicators[feature][0] if feature in self.indicators else self.names[feature]


class Span(NamedTuple):
    """A stretch of a message, in code points of the text as typed."""

    field: Literal["sender", "recipients", "subject", "body"]
    start: int
    stop: int


class Group(Frozen, tag_field="group"):
    """Fitted on the training items, and saved with the model. A subclass is tagged with its name."""

    name: ClassVar[str]
    title: ClassVar[str]
    help: ClassVar[str]
    kind: ClassVar[Kind]
    term: ClassVar[str] = "word"
    """What to call one of the things that `without_rare` forgets."""
    settings: ClassVar[tuple[Setting, ...]] = ()
    extra: ClassVar[bool] = False
    """Usually added to another group, so the window offers it as a tick box."""
    mixed_units: ClassVar[bool] = False
    """Its numbers have unrelated scales, so the `standardize` setting applies to them."""

    @classmethod
    @abstractmethod
    def fit(cls, items: Any, settings: Settings) -> Self:
        """From the training items alone, of which there may be none."""

    @abstractmethod
    def schema(self) -> Schema: ...

    @abstractmethod
    def transform(self, items: Any) -> Matrix:
        """float64 with NaN for gaps from tables, float32 from pictures, float64 CSR from texts."""

    def transform_training(self, items: Any) -> Matrix:
        """For the very items that were fitted on, where an item must not be its own evidence."""
        return self.transform(items)

    def without_rare(self, items: Any, holders: Holders, named: Collection[str]) -> tuple[Self, set[str]]:
        """Forgets whatever it keeps of the training `items` that only one of their `holders` has.

        The features that the user has `named` stay. It also returns what was forgotten.
        A group that keeps words or addresses must override this.
        """
        return self, set()

    def spans(self, message: Message) -> dict[int, list[Span]]:
        """Where in the message each feature lies, by its position in this group."""
        return {}

    def pixel_shares(self, item: Any) -> Array | None:
        """Features × 256, for one picture: each row sums to 1, or to 0 if no pixel produced the feature."""
        return None
