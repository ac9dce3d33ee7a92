"""Photographs: pictures in colour, each kept as a small JPEG with the name of its file."""

import io
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from core.base.errors import InputError
from core.base.frozen import Array, Frozen
from core.base.hashing import digests
from core.data.items.base import BaseItems, one_line
from core.data.items.table import Table
from core.data.items.vectors import NO_VECTORS, Vectors

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_PIXELS, LONGEST_SIDE = 320 * 320, 1280
"""The bounds of a stored photograph. One of 4:3 is kept at 370 × 277 pixels, in about 25 kB."""


class Photo(Frozen, weakref=True):
    jpeg: Array
    """uint8: the bytes of a JPEG file that holds pixels alone, with no EXIF, position or comment."""
    name: str = ""

    @classmethod
    def of(cls, image: "Image", name: str = "") -> "Photo":
        """Keep the whole of an upright RGB image, shrunk to the bounds."""
        from PIL import Image

        width, height = image.size
        scale = min(1, (MOST_PIXELS / (width * height)) ** 0.5, LONGEST_SIDE / max(width, height))
        size = max(round(width * scale), 1), max(round(height * scale), 1)
        small, file = image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2), io.BytesIO()
        small.info = {}
        is_tiny = min(size) < 128  # so that it has no detail to spare
        small.save(file, "JPEG", quality=95 if is_tiny else 85, subsampling=0 if is_tiny else 2)
        return cls(np.frombuffer(file.getvalue(), np.uint8), name)

    def image(self, side: int | None = None) -> "Image":
        """Decode the photograph. With `side`, it is shrunk to fit a square of that size, which is quicker."""
        from PIL import Image, JpegImagePlugin

        try:
            image = JpegImagePlugin.JpegImageFile(io.BytesIO(self.jpeg.data))
            if max(image.size) > LONGEST_SIDE:
                raise ValueError
            if side:
                image.thumbnail((side, side), Image.Resampling.BICUBIC, reducing_gap=1)
            return image.convert("RGB")
        except (OSError, SyntaxError, ValueError):
            raise InputError(f"The saved copy of {self.name or 'a photograph'} is damaged.") from None

    @property
    def nbytes(self) -> int:
        return self.jpeg.nbytes

    @cached_property
    def fingerprint(self) -> np.uint64:
        return np.uint64(digests([self.jpeg.tobytes()])[0])


class Photos(BaseItems, tag="photo"):
    """Photographs. Collections share the `Photo` objects, so selecting and joining copy no pixels."""

    kind = "photo"
    noun, described, evidence = "photograph", "photographs", "regions"
    default_features = vector_features = "colours"
    is_pictured = True
    table: ClassVar[Table] = Table(())

    photos: tuple[Photo, ...]
    vectors: Vectors = NO_VECTORS

    @classmethod
    def of(cls, photos: Iterable[Photo]) -> "Photos":
        return cls(tuple(photos))

    def __len__(self) -> int:
        return len(self.photos)

    def take(self, rows: Array) -> "Photos":
        return Photos(tuple(self.photos[row] for row in rows.tolist()), self.vectors.take(rows))

    def joined(self, other: "Photos") -> "Photos":
        return Photos(self.photos + other.photos, self.vectors.joined(other.vectors))

    def blank(self, count: int) -> "Photos":
        from PIL import Image

        return Photos((Photo.of(Image.new("RGB", (16, 16), "grey")),) * count)

    def summary(self, row: int) -> str:
        return one_line(self.photos[row].name) or super().summary(row)

    def picture(self, row: int, side: int | None = None) -> Array:
        """The photograph as height × width × 3 pixels, shrunk to fit a square of `side` if that is given."""
        return np.asarray(self.photos[row].image(side))

    @cached_property
    def fingerprints(self) -> Array:
        return np.array([photo.fingerprint for photo in self.photos], np.uint64)

    def is_sound(self) -> bool:
        are_bytes = all(photo.jpeg.dtype == np.uint8 and photo.jpeg.ndim == 1 for photo in self.photos)
        return are_bytes and len(self.vectors) == len(self)
