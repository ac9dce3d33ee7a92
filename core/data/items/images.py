"""Drawings: grey pictures of ink on paper."""

from functools import cached_property
from itertools import pairwise
from typing import ClassVar

import numpy as np

from core.base.frozen import Array
from core.base.hashing import digests
from core.data.items.base import BaseItems
from core.data.items.table import Table


class Images(BaseItems, tag="image"):
    """Greyscale pictures of any sizes, stored in one flat array. 0 is paper and 255 is ink."""

    kind = "image"
    noun, described, evidence = "drawing", "pictures", "measurements"
    default_features = vector_features = "strokes"
    is_pictured = True
    table: ClassVar[Table] = Table(())

    pixels: Array
    """uint8: the pixels of all pictures, flattened and concatenated."""
    shapes: Array
    """int32: each picture's height and width."""

    @classmethod
    def of(cls, pictures: Array | list[Array]) -> "Images":
        """Build from a uint8 stack (pictures × height × width), or from a list of 2-D uint8 arrays."""
        if isinstance(pictures, np.ndarray):
            return cls(
                pictures.reshape(-1), np.tile(np.array(pictures.shape[1:], np.int32), (len(pictures), 1))
            )
        flat = np.concatenate([np.zeros(0, np.uint8), *(picture.ravel() for picture in pictures)])
        return cls(flat, np.array([picture.shape for picture in pictures], np.int32).reshape(-1, 2))

    def __len__(self) -> int:
        return len(self.shapes)

    def __getitem__(self, row: int) -> Array:
        return self.pixels[self._starts[row] : self._starts[row + 1]].reshape(self.shapes[row])

    @cached_property
    def _starts(self) -> Array:
        return np.concatenate([[0], np.cumsum(self.shapes.prod(axis=1, dtype=np.int64))])

    @cached_property
    def stack(self) -> Array | None:
        """All pictures as one 3-D array, or None if their sizes differ."""
        if len(self) and (self.shapes == self.shapes[0]).all():
            return self.pixels.reshape(len(self), *self.shapes[0])
        return None

    def take(self, rows: Array) -> "Images":
        return Images.of([self[row] for row in rows.tolist()] if self.stack is None else self.stack[rows])

    def joined(self, other: "Images") -> "Images":
        return Images(
            np.concatenate([self.pixels, other.pixels]), np.concatenate([self.shapes, other.shapes])
        )

    def blank(self, count: int) -> "Images":
        return Images.of(np.zeros((count, 16, 16), np.uint8))

    def picture(self, row: int) -> Array:
        return self[row]

    @property
    def picture_bytes(self) -> int:
        return self.pixels.nbytes

    @cached_property
    def fingerprints(self) -> Array:
        pixels = self.pixels.data
        return digests(pixels[start:stop].tobytes() for start, stop in pairwise(self._starts.tolist()))

    def is_sound(self) -> bool:
        shapes = self.shapes
        return bool(
            shapes.shape == (len(self), 2)
            and shapes.dtype.kind in "iu"
            and (shapes > 0).all()
            and self.pixels.shape == (shapes.prod(axis=1, dtype=np.int64).sum(),)
            and self.pixels.dtype == np.uint8
        )
