"""A contour map of the loss over two weights."""

from typing import NamedTuple

import numpy as np

from core.base.frozen import Array
from core.presenters.displays import Landscape

BANDS = 14
_COMPUTED, _DRAWN = 33, 385
"""The points along each side at which the loss is computed, and to which it is interpolated."""
_LISTED = 200


class Contours(NamedTuple):
    landscape: Landscape
    corners: Array
    """The minimum and maximum of the two weights on the map."""
    bands: Array
    """Each place's band, from 0 at the lowest loss. The rows go up the second weight."""
    levels: Array
    """The loss at each contour line, from the lowest."""
    losses: Array


def contours(landscape: Landscape) -> Contours:
    from scipy.interpolate import RectBivariateSpline

    low, high = landscape.extent
    reach = max((high - low).max() * 0.85, np.abs(landscape.extent).max() / 100) or 1
    corners = (low + high) / 2 + np.array([[-reach], [reach]])
    first, second = np.meshgrid(*np.linspace(corners[0], corners[1], _COMPUTED).T)
    places = np.tile(landscape.path[-1], (first.size, 1))
    places[:, 0], places[:, 1] = first.ravel(), second.ravel()
    computed = np.nan_to_num(landscape.loss(places), posinf=1e300).reshape(first.shape)
    coarse, fine = np.linspace(0, 1, _COMPUTED), np.linspace(0, 1, _DRAWN)
    heights = RectBivariateSpline(coarse, coarse, computed, kx=2, ky=2)(fine, fine)
    # The levels lie closer together near the bottom, so that a bowl has evenly spaced rings.
    levels = computed.min() + np.ptp(computed) * (np.arange(1, BANDS) / BANDS) ** 2.5
    bands = levels.searchsorted(heights).astype(np.uint8)
    return Contours(landscape, corners, bands, levels, landscape.loss(landscape.path[-_LISTED:]))
