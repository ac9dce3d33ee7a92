"""The training examples as a model receives them, and helpers for dense or sparse feature matrices."""

import math
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property, lru_cache
from typing import Any, TypeVar, TypeVarTuple

import numpy as np

from core.base.frozen import Array, Frozen, Matrix, replace, with_values
from core.features.group import Schema

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


class Examples(Frozen):
    """The features and labels of the training part, and the seeded order in which they are visited.

    Attributes:
        x: The features, as examples × features.
        y: Each example's class, as an index into `classes`.
        classes: The names of the classes.
        schema: The names and types of the features.
        seed: The source of all randomness in training.
        shuffle: Whether each pass visits the examples in a new random order.
        noun: What one example is called in messages.
        weights: How many ordinary examples each counts for, or None if all count once.
        positive: With two classes, the index of the one that counts as +1.
        rows: Each example's row in the dataset, or None if they are its rows in order.
        row_weights: The part of `weights` that came with the data. Means and spreads use only these.
        units: A number that the rows of one group, or the copies of one item, share. None if there is none.
    """

    x: Matrix
    y: Array
    classes: tuple[str, ...]
    schema: Schema
    seed: int = 0
    shuffle: bool = False
    noun: str = "example"
    weights: Array | None = None
    positive: int = 1
    rows: Array | None = None
    row_weights: Array | None = None
    units: Array | None = None

    def __len__(self) -> int:
        return len(self.y)

    def weight(self, example: int) -> float:
        return 1.0 if self.weights is None else float(self.weights[example])

    def weights_of(self, examples: Array) -> Array | None:
        return None if self.weights is None else self.weights[examples]

    @cached_property
    def total_weight(self) -> float:
        return float(len(self) if self.weights is None else self.weights.sum())

    def row_number(self, example: int) -> int:
        """The number of an example's row on the Data page, counted from 1."""
        return int(example if self.rows is None else self.rows[example]) + 1

    @cached_property
    def positive_second(self) -> "Examples":
        """The same examples, with two classes swapped if need be so that the positive one has label 1."""
        if len(self.classes) != 2 or self.positive:
            return self
        return replace(self, y=1 - self.y, classes=self.classes[::-1], positive=1)

    def class_counts_after(self, counts: Array, start: int, stop: int) -> Array:
        """Add to `counts` the classes of the examples seen from step `start` up to `stop` of the first pass.

        They are added one at a time, so the result does not depend on where training paused.
        """
        seen, counts = self.order()[start:stop], counts.copy()
        np.add.at(counts, self.y[seen], 1.0 if self.weights is None else self.weights[seen])
        return counts

    @cached_property
    def _memo(self) -> dict[Hashable, Any]:
        return {}

    def derived(self, derive: Callable[["Examples", *Ts], T], *arguments: *Ts) -> T:
        """Return `derive(self, *arguments)`, computing it only the first time that it is asked for."""
        return self.cached((derive, arguments), lambda: derive(self, *arguments))

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        """Return `make()`, computing it only the first time that this key is used on these examples."""
        if key not in self._memo:
            self._memo[key] = make()
        found: T = self._memo[key]
        return found

    def order(self, pass_: int = 0) -> Array:
        """Indices of the examples in the order of one pass, which depends only on the seed and the pass."""
        return _order(len(self), (self.seed, 2, pass_) if self.shuffle else None)

    def at(self, step: int) -> int:
        """Index of the example that is visited after `step` visits, counting on through later passes."""
        pass_, place = divmod(step, len(self))
        return int(self.order(pass_)[place])

    def batch(self, step: int, size: int = 1) -> Array:
        """Indices of the examples in the mini-batch that comes after `step` batches of this size."""
        pass_, place = divmod(step, math.ceil(len(self) / size))
        return self.order(pass_)[place * size : (place + 1) * size]

    def by_pass(self, start: int, stop: int) -> Iterator[tuple[int, Array]]:
        """Split the steps from `start` up to `stop` by pass. Yields each piece's first step and examples."""
        while start < stop:
            pass_, place = divmod(start, len(self))
            stretch = self.order(pass_)[place : place + stop - start]
            yield start, stretch
            start += len(stretch)

    def by_class(self, examples: Array) -> tuple[Matrix, Array, Array | None]:
        """The features, labels and weights of these examples, sorted by class."""
        if len(examples) == len(self) and (self.y[1:] >= self.y[:-1]).all():
            return self.x, self.y, self.weights
        examples = examples[self.y[examples].argsort(kind="stable")]
        return self.x[examples], self.y[examples], self.weights_of(examples)

    def row(self, example: int) -> tuple[Any, Array]:
        """One example's feature indices and values, as `entries` gives them."""
        return entries(self.x, example)


def entries(x: Matrix, row: int) -> tuple[Any, Array]:
    """The column indices and values of one row: every column if dense, and the stored ones if sparse."""
    if isinstance(x, np.ndarray):
        return slice(0, x.shape[1]), x[row].astype(float, copy=False)
    span = slice(x.indptr[row], x.indptr[row + 1])
    return x.indices[span], x.data[span]


def squared_lengths(x: Matrix) -> Array:
    """The squared Euclidean length of each row."""
    if isinstance(x, np.ndarray):
        return np.asarray(np.einsum("ij,ij->i", x, x))
    return np.asarray(squares(x) @ np.ones(x.shape[1]))


def scaled_rows(x: Matrix, by: Array) -> Matrix:
    """Multiply each row of a matrix by its entry in `by`."""
    if isinstance(x, np.ndarray):
        return x * by[:, None]
    return with_values(x, x.data * np.repeat(by, np.diff(x.indptr)))


def squares(x: Matrix) -> Matrix:
    """Squares each entry of a sparse matrix."""
    return with_values(x, x.data * x.data)


@lru_cache(maxsize=8)
def _order(size: int, seed: tuple[int, ...] | None) -> Array:
    order = np.arange(size) if seed is None else np.random.default_rng(seed).permutation(size)
    order.flags.writeable = False
    return order
