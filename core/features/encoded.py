"""The base of the feature groups that come from a pretrained encoder."""

from abc import abstractmethod
from typing import Any, Self

from core.base.errors import InputError
from core.base.frozen import Array, Matrix
from core.base.progress import report
from core.base.settings import Settings
from core.encoders import store
from core.encoders.catalogue import ENCODERS
from core.features.group import FeatureType, Group, Schema


class Encoded(Group):
    """Features that are an encoder's vector of each item. The group's `name` is the encoder's.

    A subclass implements `encode`, and its kind of item has a field `vectors`. Each vector is computed on
    first use and kept there, so the encoder is needed only for items that have none yet.
    """

    encoder: str
    """The hash of the encoder, as `Encoder.digest` gives it."""

    @classmethod
    def fit(cls, items: Any, settings: Settings) -> Self:
        """Use this version's encoder, unless the items were saved with only another one's vectors."""
        own, saved = ENCODERS[cls.name].digest, items.vectors.encoders
        return cls(own if own in saved or not saved else saved[0])

    @abstractmethod
    def encode(self, items: Any, row: int) -> Array:
        """Run the encoder, got from `store.loaded`, on one item. The result must depend on no other item."""

    @property
    def width(self) -> int:
        return ENCODERS[self.name].width

    @property
    def can_encode(self) -> bool:
        """Whether the encoder that made this group's vectors can be run on this computer."""
        return self.encoder == ENCODERS[self.name].digest and store.is_usable(ENCODERS[self.name])

    def require(self) -> None:
        """Raise an InputError that says what is needed, unless the group `can_encode`."""
        encoder = ENCODERS[self.name]
        if self.encoder != encoder.digest:
            raise InputError(
                f"This model was made with another “{self.name}” encoder ({self.encoder[:12]}) than this "
                f"version of Perceptory uses ({encoder.digest[:12]}). To classify new items, use the version "
                "that saved it, or train again from the original data."
            )
        store.require(encoder)

    def fill(self, items: Any) -> None:
        """Compute the vectors that the items lack. Those that are finished survive a cancellation."""
        missing = items.vectors.missing(self.encoder)
        if missing:
            self.require()
        for done, row in enumerate(missing):
            report(f"Encoding {items.described}", done / len(missing))
            if not items.vectors.has(self.encoder, row):  # another worker may have got there first
                items.vectors.keep(self.encoder, row, self.encode(items, row))

    def vectors(self, items: Any) -> Array:
        """The items' vectors, as float32 of shape (items, width)."""
        self.fill(items)
        matrix: Array = items.vectors.matrix(self.encoder, self.width)
        return matrix

    def schema(self) -> Schema:
        return Schema.uniform(tuple(f"{self.name} {j + 1}" for j in range(self.width)), FeatureType.REAL)

    def transform(self, items: Any) -> Matrix:
        return self.vectors(items)
