"""Stratified random assignment of whole units to parts."""

import numpy as np

from core.base.frozen import Array


def stratified(labels: Array, units: Array, shares: tuple[float, ...], seed: int) -> Array:
    """Each item's part. Every class is shuffled and cut in these shares, and no unit is divided.

    A unit is a set of items that must share a part. It counts as being of its first item's class.
    """
    _, leaders, membership, sizes = np.unique(
        units, return_index=True, return_inverse=True, return_counts=True
    )
    shuffled = np.random.default_rng(seed).permutation(len(leaders))
    fractions = np.array(shares) / sum(shares)
    parts = np.zeros(len(leaders), np.int8)
    owed = np.zeros(len(shares))
    for label in np.unique(labels):
        members = shuffled[labels[leaders[shuffled]] == label]
        total = int(sizes[members].sum())
        quota = np.floor(fractions * total + 1e-9)
        quota[0] = max(quota[0], 1)  # even a class of one is trained on
        # What rounding withholds from a part in one class is made up in the next.
        owed += fractions * total - quota
        for _ in range(total - int(quota.sum())):
            part = np.argmax(np.where(fractions > 0, owed, -np.inf))
            quota[part] += 1
            owed[part] -= 1
        starts = np.cumsum(sizes[members]) - sizes[members]
        parts[members] = np.searchsorted(np.cumsum(quota), starts, side="right")
    return parts[membership]


def stratified_by_rarest(labels: Array, units: Array, shares: tuple[float, ...], seed: int) -> Array:
    """Like `stratified`, for units that may be large and hold several classes.

    A unit counts as being of its rarest class, so that a rare class is spread over the parts. Every class
    ends up in the first part, and no part that has a share stays empty if the first can spare a unit.
    """
    _, units = np.unique(units, return_inverse=True)
    if units.max(initial=-1) + 1 == len(units):
        return stratified(labels, units, shares, seed)
    by_rarity = np.argsort(np.bincount(labels), kind="stable")
    rarest = np.full(units.max() + 1, len(by_rarity))
    np.minimum.at(rarest, units, np.argsort(by_rarity)[labels])
    parts = stratified(by_rarity[rarest][units], units, shares, seed)

    for label in np.setdiff1d(labels, labels[parts == 0]):
        if not (labels[parts == 0] == label).any():
            parts[units == np.bincount(units[labels == label]).argmax()] = 0
    for part in np.setdiff1d(np.flatnonzero(shares), parts):
        for unit in np.random.default_rng(seed).permutation(np.unique(units[parts == 0])):
            if np.isin(labels[units == unit], labels[(parts == 0) & (units != unit)]).all():
                parts[units == unit] = part
                break
    return parts
