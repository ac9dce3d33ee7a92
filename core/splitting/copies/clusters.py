"""Clusters items by equal keys or by similar pairs. A cluster is numbered by its first item."""

import numpy as np

from core.base.frozen import Array


def first_with_key(keys: Array) -> Array:
    """For each item, the index of the first with an equal key."""
    if ((ordered := np.sort(keys))[1:] > ordered[:-1]).all():
        return np.arange(len(keys))
    distinct, inverse = np.unique(keys, return_inverse=True)  # asking for the indices too takes a slower sort
    first = np.full(len(distinct), len(keys))
    np.minimum.at(first, inverse, np.arange(len(keys)))
    return np.asarray(first[inverse])


def leader_clusters(count: int, earlier: Array, later: Array) -> Array:
    """Cluster `count` items, given the similar pairs (Hartigan's leader algorithm).

    An item joins the earliest leader that it is similar to, and otherwise leads a cluster of its own.
    So every item is similar to its leader. Following chains of pairs would join items that share nothing.
    """
    leaders = list(range(count))
    order = np.lexsort((earlier, later))
    for first, item in zip(earlier[order].tolist(), later[order].tolist(), strict=True):
        if leaders[item] == item and leaders[first] == first:
            leaders[item] = first
    return np.array(leaders, np.intp)
