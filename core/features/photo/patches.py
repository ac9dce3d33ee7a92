"""The grid of patches that covers a photograph, and the encoder's features on that grid."""

from abc import abstractmethod
from typing import ClassVar, Self
from weakref import WeakKeyDictionary

import numpy as np

from core.base.errors import MissingEncoder
from core.base.frozen import Array, replace
from core.base.settings import Settings
from core.data.items import Kind, Photo, Photos
from core.encoders import store
from core.encoders.catalogue import ENCODERS
from core.encoders.photo import PhotoEncoder
from core.features.encoded import Encoded
from core.features.group import Group

REGIONS = ("top left", "top", "top right", "left", "middle", "right", "bottom left", "bottom", "bottom right")
"""The names of the ninths of a picture."""
_PATCHES, _FEWEST_A_SIDE = 64, 3
_REMEMBERED = 1000
"""The most photographs whose patches are kept for their maps, at 50 kB each."""
_patches: WeakKeyDictionary[Photo, Array] = WeakKeyDictionary()


def grid_for(width: int, height: int) -> tuple[int, int]:
    """The rows and columns of about 64 patches that cover the whole picture, and are nearly square."""
    short = max(round((_PATCHES * min(width, height) / max(width, height)) ** 0.5), _FEWEST_A_SIDE)
    long = max(_PATCHES // short, short)
    return (short, long) if width > height else (long, short)


def region_shares(rows: int, columns: int) -> Array:
    """The share of each patch's area that lies in each of the REGIONS, as rows × columns × 9."""
    down, across = (
        np.eye(3).repeat(count, axis=0).reshape(count, 3, 3).mean(axis=1) for count in (rows, columns)
    )
    return np.asarray(np.einsum("ia,jb->ijab", down, across).reshape(rows, columns, len(REGIONS)))


def mean_of(vectors: Array) -> Array:
    """The mean of the rows, or zeros if there are none."""
    return np.asarray(vectors.sum(axis=0, dtype=float) / max(len(vectors), 1))


class PatchGroup(Group):
    """Base of the feature groups for photographs, whose features are the mean of the patches' own.

    Each group subtracts its `mean` over the training photographs. Otherwise what all photographs have in
    common would tint every patch towards one class, and the bias would take that back.
    """

    kind: ClassVar[Kind] = "photo"

    @abstractmethod
    def patches(self, photo: Photo) -> Array | None:
        """Each patch's features, as rows × columns × features, or None if they cannot be computed here."""


class EncodedPhoto(Encoded, PatchGroup, tag="photo"):
    name = "photo"
    title = "What it shows"
    help = "A pretrained encoder describes each patch of the photograph by 384 numbers, which are averaged."

    mean: Array | None = None

    @classmethod
    def fit(cls, items: Photos, settings: Settings) -> Self:
        group = super().fit(items, settings)
        return replace(group, mean=mean_of(group.vectors(items)))

    def transform(self, items: Photos) -> Array:
        return np.asarray(self.vectors(items) - self.mean)

    def encode(self, items: Photos, row: int) -> Array:
        return np.asarray(_encoded(items.photos[row]).mean(axis=(0, 1), dtype=np.float32))

    def patches(self, photo: Photo) -> Array | None:
        try:
            return _encoded(photo) - self.mean if self.can_encode else None
        except MissingEncoder:  # its files are damaged
            return None


def _encoded(photo: Photo) -> Array:
    """A photograph's patches. Those of the latest photographs are kept, for as long as each is in use."""
    if (patches := _patches.get(photo)) is None:
        image, encoder = photo.image(), store.loaded(ENCODERS[EncodedPhoto.name], PhotoEncoder)
        patches = _patches[photo] = encoder.patches(image, *grid_for(*image.size)).astype(np.float16)
        if len(_patches) > _REMEMBERED and (oldest := _patches.keyrefs()[0]()):
            _patches.pop(oldest, None)
    return patches
