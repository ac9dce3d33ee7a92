"""k-means: give each point to its nearest centre, move each centre to the mean of its points, and repeat.

It reads no labels, so it is a view of the data and not one of the classifiers. Lloyd (1982), “Least squares
quantization in PCM”.
"""

import msgspec
import numpy as np

from core.base.frozen import Array
from core.base.progress import report

MOST_GROUPS, MOST_ROUNDS = 10, 50
_TIED = 1e-9


def squared_distances(x: Array, centres: Array) -> Array:
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(x, centres, "sqeuclidean"))


def nearest(x: Array, centres: Array) -> Array:
    """The index of each point's nearest centre. Of equally near ones, the first wins."""
    distances = squared_distances(x, centres)
    return np.asarray((distances <= distances.min(axis=1, keepdims=True) * (1 + _TIED)).argmax(axis=1))


def k_means(x: Array, centres: Array) -> list[Array]:
    """The centres at the start and after each round, until no point changes group. An empty one stays put."""
    path, groups = [centres], np.zeros(0)
    while len(path) <= MOST_ROUNDS and not np.array_equal(groups, groups := nearest(x, path[-1])):
        report("Finding groups")
        means = (x[groups == k].mean(axis=0) if k in groups else old for k, old in enumerate(path[-1]))
        path.append(np.array(list(means)))
    return path


def seeded(x: Array, count: int, seed: int) -> Array:
    """Starting centres by k-means++, which favours points far from those already chosen.

    Seed 0 takes the best of five such starts. Any other takes one, so that a bad start can be shown.
    """
    random = np.random.default_rng(seed)

    def drawn() -> Array:
        centres = x[[random.integers(len(x))]]
        while len(centres) < count:
            far = np.maximum(squared_distances(x, centres).min(axis=1), 1e-300)
            centres = np.vstack([centres, x[random.choice(len(x), p=far / far.sum())]])
        return centres

    starts = [drawn() for _ in range(1 if seed else 5)]
    return min(starts, key=lambda start: squared_distances(x, k_means(x, start)[-1]).min(axis=1).sum())


class Start(msgspec.Struct, frozen=True, omit_defaults=True):
    """How a run of k-means starts: from `centres` if it runs on their `columns`, and else from the seed."""

    count: int = 0
    """The number of centres to draw. With 0, one for each class, or three if there are no classes."""
    seed: int = 0
    columns: tuple[str, ...] = ()
    centres: tuple[tuple[float, ...], ...] = ()

    def __post_init__(self) -> None:
        fits = all(len(centre) == len(self.columns) for centre in self.centres)
        if not fits or min(self.count, self.seed) < 0 or max(self.count, len(self.centres)) > MOST_GROUPS:
            raise ValueError("the centres of k-means do not fit their columns, or are too many")
