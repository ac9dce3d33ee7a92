"""A column's training values, grouped into the bins that each get an offset of their own."""

import math
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from core.base.formatting import number
from core.base.frozen import Array, Matrix, dense
from core.features.group import FeatureType
from core.models.examples import Examples

FEWEST_IN_BIN = 5
_GRID = 8192  # cells
_LEEWAY = 2
"""To reach a rounder number, an edge may pass this many values, or a quarter of a bin if that is more."""


def bin_edges(values: Array, most: int) -> Array:
    """The upper edges of at most `most` bins, of which the last has the edge ∞.

    Each value gets a bin if there are few. Otherwise half of the edges divide the rows evenly, and half the
    distinct values, so that a long tail has bins too. No edge gives away one row's value: it is the roundest
    number among its neighbours, and every bin holds at least FEWEST_IN_BIN values.

    >>> bin_edges(np.array([3.1, 4.7, 5.2, 6.9, 8.3, 11.6, 12.4, 13.8, 17.5, 19.1]), 2).tolist()
    [10.0, inf]
    """
    values = np.sort(values)
    cuts = np.flatnonzero(values[1:] > values[:-1]) + 1
    leeway = max(_LEEWAY, len(cuts) // most // 4)
    if len(cuts) >= most:
        shares = np.arange(1, most // 2 + 1) / (most // 2 + 1)
        by_rows = cuts.searchsorted(shares * len(values)).clip(max=len(cuts) - 1)
        cuts = cuts[np.union1d(by_rows, (shares[: (most - 1) // 2] * len(cuts)).astype(int))]
    lows, highs = (values.take(cuts + shift, mode="clip").tolist() for shift in (-1 - leeway, leeway))
    candidates = np.unique(list(map(_roundest, lows, highs)))
    edges, taken = [], 0
    for edge, below in zip(
        candidates.tolist(), values.searchsorted(reach(candidates), "right").tolist(), strict=True
    ):
        if min(below - taken, len(values) - below) >= FEWEST_IN_BIN:
            edges.append(edge)
            taken = below
    return np.array([*edges, np.inf])


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits that is at least `low` and below `high`."""
    middle, coarsest = low + 0.499 * (high - low), -math.floor(math.log10(high - low)) - 1
    rounded = (round(middle, digits) + 0.0 for digits in range(coarsest, coarsest + 3))
    return next((number for number in rounded if low <= number < high), low)


def bin_names(edges: Array, digits: int = 12, between: str = "> {} and ≤ {}") -> list[str]:
    """The values that each bin holds, such as "> 30 and ≤ 35"."""
    limits = [number(edge, digits) for edge in edges[:-1].tolist()]
    if not limits:
        return ["any value"]
    return [f"≤ {limits[0]}", *(between.format(*pair) for pair in pairwise(limits)), f"> {limits[-1]}"]


def reach(edges: Array) -> Array:
    """The edges as they are compared: a hair higher, so that rounding cannot move a value off a round edge.

    One file may hold 0.1 in single precision, and in another 1100 g may come to 1.1000000000000001 kg.
    """
    return np.asarray(edges + np.minimum(1e-7 * np.abs(edges), 1e-4))


def bins_of(values: Array, edges: Array, is_category: bool) -> Array:
    """Each value's bin, counted from 0. A missing value gets the number after the last bin."""
    return np.fmin(values, len(edges)).astype(np.intp) if is_category else _searched(reach(edges), values)


def _searched(edges: Array, values: Array) -> Array:
    """`edges.searchsorted(values)`, which a grid answers except in the cells that hold an edge."""
    if len(values) < _GRID or len(edges) < 8:
        return edges.searchsorted(values)
    values, low, scale = values.astype(float, copy=False), edges[0], _GRID / max(edges[-2] - edges[0], 1e-100)

    def cells(x: Array) -> Array:  # NaN falls in the last
        return np.asarray(np.fmin(np.maximum((x - low) * scale + 1, 0), _GRID + 2), np.intp)

    counts = np.bincount(cells(edges), minlength=_GRID + 3)
    bins = np.where(counts, -1, counts.cumsum()).take(cells(values))
    unsure = np.flatnonzero(bins < 0)
    bins[unsure] = edges.searchsorted(values[unsure])
    return bins


def values_of(x: Matrix, feature: int) -> Array:
    return np.ascontiguousarray(dense(x[:, feature : feature + 1])[:, 0], float)


def shared_units(examples: Examples) -> Array | None:
    """Each example's group or cluster of copies, or None if nearly every example stands alone."""
    units = examples.units
    return (
        units if units is not None and np.count_nonzero(np.bincount(units + 1)) < 0.99 * len(units) else None
    )


def edges_of(examples: Examples, feature: int, most: int) -> Array:
    """A number's `bin_edges`. A value that one customer has in many rows counts once."""
    values = values_of(examples.x, feature)
    known = ~np.isnan(values)
    if (units := examples.derived(shared_units)) is None:
        return bin_edges(values[known], most)
    return bin_edges(np.unique(units[known] + 1j * values[known]).imag, most)


class BinnedColumn(NamedTuple):
    """One feature of the training examples, in the form in which its curve is fitted."""

    bins: Array
    """Each example's bin, as `bins_of` gives it."""
    shares: Array
    """The share of the known values that each bin holds."""
    standard: Array | None = None
    """Each example's standardised value, or 0 if it is missing. None for a category, which has no slope."""
    scale: float = 1
    """The unit of `standard`."""
    stiffness: Array | None = None
    """The weight in the penalty of each difference between neighbouring offsets. None for a category."""
    cells: Array | None = None
    """Numbers the examples so that those of one group in one bin are alike. None if there are no groups."""

    @classmethod
    def of(cls, examples: Examples, feature: int, edges: Array, centre: float, scale: float) -> Self:
        values, slots = values_of(examples.x, feature), len(edges) + 1
        is_category = examples.schema.types[feature] == FeatureType.CATEGORY
        bins = bins_of(values, edges, is_category)
        sizes = np.bincount(bins, examples.row_weights, slots)[:-1]
        column = cls(bins.astype(np.int32), sizes / sizes.sum())
        if (units := examples.derived(shared_units)) is not None:
            column = column._replace(cells=np.unique_inverse(units * np.int64(slots) + bins).inverse_indices)
        if is_category:
            return column
        standard = (values - centre) / scale
        standard[np.isnan(standard)] = 0
        distances = np.diff(np.bincount(bins, standard)[: slots - 1] / np.bincount(bins)[: slots - 1])
        # Bins that lie far apart may differ more: half of the curve's length goes by value, and half by rank.
        lengths = (distances / (distances.sum() or 1) + 1 / max(len(distances), 1)) / 2
        return column._replace(standard=standard, scale=scale, stiffness=1 / lengths)

    @property
    def is_thin(self) -> bool:
        """Whether over a tenth of the examples are in bins of fewer than FEWEST_IN_BIN, as tickets are."""
        sizes = np.bincount(self.bins, minlength=len(self.shares) + 1)[:-1]
        return bool(sizes[sizes < FEWEST_IN_BIN].sum() > len(self.bins) / 10)

    def sums(self, by_example: Array) -> Array:
        """Add up an array of scores × examples by bin. The last sum is that of the missing values."""
        bins = self.bins.astype(np.intp)
        return np.array([np.bincount(bins, row, len(self.shares) + 1) for row in by_example])

    def roughness(self, offsets: Array) -> float:
        """What λ multiplies: the squared differences of offsets, or the squared values of categories."""
        squares = offsets**2 if self.stiffness is None else np.diff(offsets) ** 2 * self.stiffness
        return float(squares.sum())
