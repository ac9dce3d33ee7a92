"""A number per feature, drawn where that feature lies in the picture."""

from functools import cache

import numpy as np

from core.features.extractor import Extractor
from core.features.grid import OnOff, Pixels
from core.features.normalise import SIDE
from core.features.strokes import ARROWS, CELLS, Strokes
from core.frozen import Array

_CELL = 15  # pixels across one region of stroke directions


def pictured_group(extractor: Extractor) -> int | None:
    """The position of the group whose features have places; pixels are preferred to strokes."""
    for kinds in ((Pixels, OnOff), (Strokes,)):
        for position, group in enumerate(extractor.groups):
            if isinstance(group, kinds):
                return position
    return None


def pictures(extractor: Extractor, values: Array) -> Array:
    """From rows × the model's features to rows × height × width."""
    position = pictured_group(extractor)
    assert position is not None
    measured = np.zeros((len(values), len(extractor.measured)))
    measured[:, extractor.origins] = values
    own = measured[:, extractor.owners == position]
    if isinstance(extractor.groups[position], Strokes):
        return np.pad(own, ((0, 0), (0, 1)))[:, _edge_map()]
    return own.reshape(-1, SIDE, SIDE)


@cache
def _edge_map() -> Array:
    """Each pixel's feature, or −1. A region is a ring of eight edges, as if its middle were ink."""
    down, across = np.indices((_CELL, _CELL)) - _CELL // 2
    angles = np.arange(len(ARROWS))[:, None, None] * 2 * np.pi / len(ARROWS)
    upstream = down * np.sin(angles) - across * np.cos(angles)  # how far against each arrow a pixel lies
    on_ring = (upstream.max(axis=0) > 2.5) & (upstream.max(axis=0) < 6.5)
    regions = np.kron(np.arange(CELLS**2).reshape(CELLS, CELLS), np.ones((_CELL, _CELL), int))
    features = np.tile(upstream.argmax(axis=0), (CELLS, CELLS)) * CELLS**2 + regions
    return np.where(np.tile(on_ring, (CELLS, CELLS)), features, -1)
