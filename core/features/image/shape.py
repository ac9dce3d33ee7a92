"""Features of a drawing's overall shape, such as its loops and symmetry."""

import numpy as np

from core.base.frozen import Array
from core.base.progress import report
from core.data.items import Images
from core.features.group import FeatureType, Schema
from core.features.image.grid import GridGroup
from core.features.image.normalise import SIDE, aspect_ratios, grids

_ON = 0.4  # low enough that a thin slanting line stays in one piece
_CHUNK = 1000
_ROWS, _COLUMNS = np.indices((SIDE, SIDE)).reshape(2, -1)
_REGIONS = np.array([_ROWS >= 0, _ROWS < SIDE / 2, _COLUMNS < SIDE / 2], np.float32)
_NAMES = (
    "loops",
    "separate pieces",
    "aspect ratio",
    "left–right symmetry",
    "top–bottom symmetry",
    "amount of ink",
    "ink in the top half",
    "ink in the left half",
)


class Shape(GridGroup, tag="shape"):
    name = "shape"
    title = "Shape"
    help = "Loops, separate pieces, width over height as drawn, symmetry, and how much ink lies where."
    extra = True
    mixed_units = True

    def schema(self) -> Schema:
        return Schema.uniform(_NAMES, FeatureType.REAL)

    def transform(self, items: Images) -> Array:
        stack, ratios = grids(items, self.centre), aspect_ratios(items)
        features = np.empty((len(stack), len(_NAMES)), np.float32)
        for start in range(0, len(stack), _CHUNK):
            report("Measuring the shapes", start / len(stack))
            rows = slice(start, start + _CHUNK)
            features[rows] = _measurements(stack[rows], ratios[rows])
        return features

    def pixel_shares(self, item: Images) -> Array:
        """Attribute the ink features to the inked pixels. Features of the whole shape get no pixels."""
        ink = np.zeros((len(_NAMES), SIDE * SIDE))
        ink[-len(_REGIONS) :] = _REGIONS * grids(item, self.centre).ravel()
        totals = ink.sum(axis=1, keepdims=True)
        shares: Array = ink / np.where(totals > 0, totals, 1)
        return shares


def _measurements(stack: Array, ratios: Array) -> Array:
    on = stack > _ON
    paper = np.pad(~on, ((0, 0), (1, 1), (1, 1)), constant_values=True)
    ink, top, left = _REGIONS @ stack.reshape(len(stack), -1).T
    total = np.where(ink > 0, ink, 1)
    return np.column_stack(
        [
            _count_regions(paper, diagonal=False) - 1,  # all but the paper round the outside
            _count_regions(on, diagonal=True),
            ratios,
            np.minimum(stack, stack[:, :, ::-1]).sum(axis=(1, 2)) / total,
            np.minimum(stack, stack[:, ::-1]).sum(axis=(1, 2)) / total,
            ink / SIDE**2,
            top / total,
            left / total,
        ]
    )


def _count_regions(masks: Array, diagonal: bool) -> Array:
    from scipy import ndimage  # slow to import, and only this group needs it

    touching = np.zeros((3, 3, 3), bool)
    touching[1] = ndimage.generate_binary_structure(2, 2 if diagonal else 1)
    labels, _ = ndimage.label(masks, touching)
    # Regions are numbered in reading order, so each picture's numbers follow those of the one before.
    return np.diff(np.maximum.accumulate(labels.max(axis=(1, 2))), prepend=0)
