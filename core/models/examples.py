"""The training part as a model meets it."""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property, lru_cache
from typing import Any, TypeVar, TypeVarTuple

import numpy as np

from core.base.frozen import Array, Frozen, Matrix, replace, with_values
from core.features.group import Schema

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


class Examples(Frozen):
    x: Matrix
    y: Array
    classes: tuple[str, ...]
    schema: Schema
    seed: int = 0
    shuffle: bool = False
    noun: str = "example"
    weights: Array | None = None
    """They say how many ordinary examples each counts for, and are None if every one counts once."""
    positive: int = 1
    """With two classes, this one is +1."""
    rows: Array | None = None
    """They give each example's row in the dataset."""
    row_weights: Array | None = None
    """The part of `weights` that came with the data. A feature's mean and spread count by these alone."""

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
        """As the Data page numbers it, from 1."""
        return int(example if self.rows is None else self.rows[example]) + 1

    @cached_property
    def positive_second(self) -> "Examples":
        """The same examples, relabelled if need be so that of two classes the positive one is 1."""
        if len(self.classes) != 2 or self.positive:
            return self
        return replace(self, y=1 - self.y, classes=self.classes[::-1], positive=1)

    def tallied(self, counts: Array, start: int, stop: int) -> Array:
        """The class counts after these steps of the first pass, added one by one so that replay is exact."""
        seen, counts = self.order()[start:stop], counts.copy()
        np.add.at(counts, self.y[seen], 1.0 if self.weights is None else self.weights[seen])
        return counts

    @cached_property
    def _memo(self) -> dict[Hashable, Any]:
        return {}

    def derived(self, derive: Callable[["Examples", *Ts], T], *arguments: *Ts) -> T:
        """Remembers what a model works out from the examples alone, and needs at every step."""
        return self.remembered((derive, arguments), lambda: derive(self, *arguments))

    def remembered(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._memo:
            self._memo[key] = make()
        found: T = self._memo[key]
        return found

    def order(self, pass_: int = 0) -> Array:
        """The order follows from the seed and the pass alone, so that any step can be replayed."""
        return _order(len(self), (self.seed, 2, pass_) if self.shuffle else None)

    def at(self, step: int) -> int:
        """The example that comes next after `step` have been seen."""
        pass_, place = divmod(step, len(self))
        return int(self.order(pass_)[place])

    def stretches(self, start: int, stop: int) -> Iterator[tuple[int, Array]]:
        """The examples from one step up to another, pass by pass, each stretch with its first step."""
        while start < stop:
            pass_, place = divmod(start, len(self))
            stretch = self.order(pass_)[place : place + stop - start]
            yield start, stretch
            start += len(stretch)

    def by_class(self, examples: Array) -> tuple[Matrix, Array, Array | None]:
        """These examples' features, labels and weights, class by class."""
        if len(examples) == len(self) and (self.y[1:] >= self.y[:-1]).all():
            return self.x, self.y, self.weights
        examples = examples[self.y[examples].argsort(kind="stable")]
        return self.x[examples], self.y[examples], self.weights_of(examples)

    def row(self, example: int) -> tuple[Any, Array]:
        return entries(self.x, example)


def entries(x: Matrix, row: int) -> tuple[Any, Array]:
    """An index of a row's features and their values: all of them, or a sparse row's stored ones."""
    if isinstance(x, np.ndarray):
        return slice(0, x.shape[1]), x[row].astype(float, copy=False)
    span = slice(x.indptr[row], x.indptr[row + 1])
    return x.indices[span], x.data[span]


def squared_lengths(x: Matrix) -> Array:
    if isinstance(x, np.ndarray):
        return np.asarray(np.einsum("ij,ij->i", x, x))
    return np.asarray(squares(x) @ np.ones(x.shape[1]))


def scaled_rows(x: Matrix, by: Array) -> Matrix:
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
