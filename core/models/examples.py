"""The training part as a model meets it."""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property, lru_cache
from typing import Any, TypeVar, TypeVarTuple

import numpy as np

from core.base.frozen import Array, Frozen, Matrix, with_values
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

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def _memo(self) -> dict[Hashable, Any]:
        return {}

    def derived(self, derive: Callable[["Examples", *Ts], T], *arguments: *Ts) -> T:
        """Remembers what a model works out from the examples alone, and needs at every step."""
        if (derive, arguments) not in self._memo:
            self._memo[derive, arguments] = derive(self, *arguments)
        found: T = self._memo[derive, arguments]
        return found

    def order(self, pass_: int = 0) -> Array:
        """From (seed, pass) alone, so that any step can be replayed."""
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

    def by_class(self, examples: Array) -> tuple[Matrix, Array]:
        """These examples' features and labels, class by class."""
        if len(examples) == len(self) and (self.y[1:] >= self.y[:-1]).all():
            return self.x, self.y
        examples = examples[self.y[examples].argsort(kind="stable")]
        return self.x[examples], self.y[examples]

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


def squares(x: Matrix) -> Matrix:
    """Of a sparse matrix's entries."""
    return with_values(x, x.data * x.data)


@lru_cache(maxsize=8)
def _order(size: int, seed: tuple[int, ...] | None) -> Array:
    order = np.arange(size) if seed is None else np.random.default_rng(seed).permutation(size)
    order.flags.writeable = False
    return order
