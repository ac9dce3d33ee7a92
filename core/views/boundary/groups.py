"""k-means clustering, to show what can be found without labels."""

from dataclasses import dataclass

import numpy as np

from core.base.frozen import Array
from core.base.progress import report

MOST_GROUPS = 10
_STARTS, _ROUNDS, _MOST_FITTED = 5, 50, 5000


@dataclass(frozen=True, eq=False)
class Groups:
    members: Array
    """Each item's cluster."""
    count: int
    agreement: float
    """Purity: the share of items whose class is the most common one in their cluster."""


def find_groups(x: Array, fitted: Array, labels: Array, count: int) -> Groups:
    """Cluster items by k-means fitted on the rows masked by `fitted`. The labels only score the result."""
    train = x[fitted][:: 1 + int(fitted.sum()) // _MOST_FITTED]
    count = min(max(count, 2), MOST_GROUPS, len(train))
    if not count:
        return Groups(np.zeros(len(x), np.intp), 0, np.nan)
    origin, random = train.mean(axis=0), np.random.default_rng(0)
    tries = [k_means(train - origin, count, random) for _ in range(_STARTS)]
    centres = min(tries, key=lambda tried: _distances(train - origin, tried).min(axis=1).sum())
    members = _distances(x - origin, centres).argmin(axis=1)
    matched = sum(np.bincount(labels[members == group], minlength=1).max() for group in range(count))
    return Groups(members, count, float(matched / len(x)))


def k_means(x: Array, count: int, random: np.random.Generator) -> Array:
    """Lloyd's algorithm, from centres chosen as in k-means++."""
    centres = x[[random.integers(len(x))]]
    while len(centres) < count:
        far = np.maximum(_distances(x, centres).min(axis=1), 1e-300)
        centres = np.vstack([centres, x[random.choice(len(x), p=far / far.sum())]])
    for _ in range(_ROUNDS):
        report("Finding groups")
        member = _distances(x, centres).argmin(axis=1) == np.arange(count)[:, None]
        sizes = member.sum(axis=1, keepdims=True)
        moved = np.where(sizes > 0, member @ x / np.maximum(sizes, 1), centres)
        if np.array_equal(moved, centres):
            break
        centres = moved
    return centres


def _distances(x: Array, centres: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", x, x)[:, None] - 2 * x @ centres.T + (centres**2).sum(axis=1))
