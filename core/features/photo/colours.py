"""Features of a photograph that need no encoder: its colours, and the directions of its edges."""

from typing import Self

import numpy as np

from core.base.frozen import Array, memoised
from core.base.progress import report
from core.base.settings import Settings
from core.data.items import Photo, Photos
from core.features.group import FeatureType, Schema
from core.features.photo.patches import REGIONS, PatchGroup, grid_for, mean_of, region_shares

_CELL = 8  # pixels across a patch
_HUES = {"red": 15, "orange": 40, "yellow": 70, "green": 160, "cyan": 200, "blue": 255, "purple": 295}
_HUES |= {"pink": 345}
"""Each hue, with the angle on the colour wheel at which it ends."""
_COLOURS = (
    *(f"{tone} {hue}" for hue in _HUES for tone in ("dark", "pale", "bright")),
    *("black", "dark grey", "light grey", "white"),
)
_EDGES = ("upright edges", "rising edges", "level edges", "falling edges")
_NAMES = (
    *_COLOURS,
    *(f"{colour} in the middle" for colour in _COLOURS),
    *(f"{edges} ({region})" for region in REGIONS for edges in _EDGES),
)


class Colours(PatchGroup, tag="colours"):
    name = "colours"
    title = "Colours and edges"
    help = (
        "How much of each colour the photograph and its middle have, and which way each region’s edges run."
    )

    mean: Array

    @classmethod
    def fit(cls, items: Photos, settings: Settings) -> Self:
        return cls(mean_of(_measured(items)))

    def schema(self) -> Schema:
        return Schema.uniform(_NAMES, FeatureType.REAL)

    def transform(self, items: Photos) -> Array:
        return np.asarray(_measured(items) - self.mean)

    def patches(self, photo: Photo) -> Array:
        values, weights = _patches(photo)
        return np.asarray((values - self.mean) * weights)


def _measured(items: Photos) -> Array:
    x = np.zeros((len(items), len(_NAMES)), np.float32)
    for row, photo in enumerate(items.photos):
        if row % 50 == 49:
            report("Measuring colours", row / len(items))
        x[row] = _features(photo)
    return x


@memoised
def _features(photo: Photo) -> Array:
    values, weights = _patches(photo)
    return np.asarray((values * weights).mean(axis=(0, 1)))


def _patches(photo: Photo) -> tuple[Array, Array]:
    """Each patch's value of each feature, and its weight in it: 1 on average, and 0 outside its region."""
    from PIL import Image

    image = photo.image()
    rows, columns = grid_for(*image.size)
    small = image.resize((columns * _CELL, rows * _CELL), Image.Resampling.BOX)
    patch = np.arange(rows * columns).reshape(rows, columns).repeat(_CELL, axis=0).repeat(_CELL, axis=1)

    def histograms(codes: Array, count: int, weights: Array | None = None) -> Array:
        """Each patch's share of each code, under a square root so that a little of something counts."""
        totals = np.bincount((patch * count + codes).ravel(), weights, rows * columns * count)
        return np.asarray(np.sqrt(totals / _CELL**2).reshape(rows, columns, count))

    colours = histograms(_colour_codes(np.asarray(small.convert("HSV"))), len(_COLOURS))
    down, across = np.gradient(np.asarray(small.convert("L")) / 255)
    direction = np.rint(np.arctan2(down, across) / np.pi * len(_EDGES)).astype(int) % len(_EDGES)
    edges = histograms(direction, len(_EDGES), np.hypot(down, across).ravel())
    inside = len(REGIONS) * region_shares(rows, columns)
    middle = inside[..., [REGIONS.index("middle")] * len(_COLOURS)]
    weights = np.dstack([np.ones(colours.shape), middle, inside.repeat(len(_EDGES), axis=2)])
    return np.dstack([colours, colours, np.tile(edges, len(REGIONS))]), weights


def _colour_codes(hsv: Array) -> Array:
    """Each pixel's index in _COLOURS."""
    hue, saturation, value = np.moveaxis(hsv / 255, 2, 0)
    tone = np.where(value < 0.5, 0, np.where(saturation < 0.55, 1, 2))
    coloured = 3 * (np.searchsorted([*_HUES.values()], 360 * hue) % len(_HUES)) + tone
    grey = 3 * len(_HUES) + np.searchsorted([0.2, 0.5, 0.75], value)
    return np.asarray(np.where((saturation < 0.2) | (value < 0.15), grey, coloured))
