"""Pixel features of the 16×16 grid, and the base class of all feature groups for pictures."""

from typing import ClassVar, Self

import numpy as np

from core.base.frozen import Array
from core.base.settings import Setting, Settings
from core.data.items import Images, Kind
from core.features.group import FeatureType, Group, Schema
from core.features.image.normalise import CENTRE, SIDE, grids

THRESHOLD = Setting(
    "threshold",
    "On above",
    0.5,
    "A pixel is on if its grey level, from 0 for paper to 1 for ink, is above this.",
    high=1,
    stops=(0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9),
)
_PIXELS = tuple(f"pixel at row {row + 1}, column {column + 1}" for row, column in np.ndindex(SIDE, SIDE))


class GridGroup(Group):
    """Base of the feature groups for pictures. Fitting learns nothing, and only records the settings."""

    kind: ClassVar[Kind] = "image"
    settings: ClassVar[tuple[Setting, ...]] = (CENTRE,)
    centre: bool = True

    @classmethod
    def fit(cls, items: Images, settings: Settings) -> Self:
        return cls(**{setting.name: settings.get(setting.name, setting.default) for setting in cls.settings})


class Pixels(GridGroup, tag="pixels"):
    name = "pixels"
    title = "Grey pixels"
    help = "The grey level of each pixel of the 16×16 grid, from 0 for paper to 1 for ink."

    def schema(self) -> Schema:
        return Schema.uniform(_PIXELS, FeatureType.REAL)

    def transform(self, items: Images) -> Array:
        return grids(items, self.centre).reshape(-1, SIDE * SIDE)

    def pixel_shares(self, item: Images) -> Array:
        return np.eye(SIDE * SIDE)


class OnOff(GridGroup, tag="on-off"):
    name = "on-off"
    title = "On/off pixels"
    help = "Whether each pixel of the 16×16 grid is darker than a threshold."
    settings = (CENTRE, THRESHOLD)
    threshold: float = 0.5

    def schema(self) -> Schema:
        return Schema.uniform(_PIXELS, FeatureType.BINARY)

    def transform(self, items: Images) -> Array:
        return (grids(items, self.centre) > self.threshold).reshape(-1, SIDE * SIDE).astype(np.float32)

    def pixel_shares(self, item: Images) -> Array:
        return np.eye(SIDE * SIDE)
