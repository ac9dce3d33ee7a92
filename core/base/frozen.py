"""Immutable values with read-only arrays: safe to hand to another thread, and to save."""

from abc import ABC, ABCMeta, abstractmethod
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast, dataclass_transform

import msgspec
import numpy as np

if TYPE_CHECKING:
    Array: TypeAlias = np.ndarray[Any, Any]
    Matrix: TypeAlias = Any
else:
    Array = np.ndarray

    class Matrix(ABC):  # noqa: B024 (a saved field can name only one class, so this stands for both)
        """A matrix with one row per item: either a dense array or a sparse CSR array."""

        @classmethod
        def __subclasshook__(cls, kind):
            return kind.__name__ in ("ndarray", "csr_array")


class Tagged(ABC):
    """Base of a family of saved structs. On loading, `member` picks the subclass from the saved fields."""

    @classmethod
    @abstractmethod
    def member(cls, fields: dict[str, Any]) -> type: ...


class Packed(ABC):
    """Base of a saved value that is no struct, and so says itself how it is saved."""

    @abstractmethod
    def packed(self) -> dict[str, Any]:
        """The value as plain data and arrays."""

    @classmethod
    @abstractmethod
    def unpacked(cls, saved: Any, array: Callable[[str], Array]) -> "Packed":
        """Undo `packed`, or raise ValueError. `saved` has the arrays' names, which `array` loads."""


class _Meta(msgspec.StructMeta, ABCMeta):
    pass


@dataclass_transform(frozen_default=True, eq_default=False)
class Frozen(msgspec.Struct, metaclass=_Meta, frozen=True, eq=False, dict=True):
    """Base of immutable structs. Arrays passed to the constructor are made read-only, not copied."""

    def __post_init__(self) -> None:
        for value in msgspec.structs.astuple(self):
            if isinstance(value, np.ndarray):
                value.setflags(write=False)
            elif type(value).__name__ == "csr_array":
                value.sum_duplicates()  # scipy would otherwise sort in place, later
                for part in (value.data, value.indices, value.indptr):
                    part.setflags(write=False)


S = TypeVar("S", bound=msgspec.Struct)
F = TypeVar("F", bound=Callable[..., Any])


def replace(value: S, /, **changes: Any) -> S:
    return msgspec.structs.replace(value, **changes)


def memoised(function: F) -> F:
    """Decorator that caches results on the first argument, an immutable value, for as long as that lives."""

    @wraps(function)
    def cached(value: object, *arguments: object, **named: object) -> object:
        results, key = vars(value).setdefault("_results", {}), (function, *arguments, *named.values())
        if key not in results:
            results[key] = function(value, *arguments, **named)
        return results[key]

    return cast(F, cached)


def dense(matrix: Matrix) -> Array:
    array: Array = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    return array


def are_positions(values: Array, count: int, bound: int) -> bool:
    """Whether `values` is an array of `count` integer indices in `range(bound)`."""
    whole = values.shape == (count,) and values.dtype.kind in "iu"
    return whole and bool(((values >= 0) & (values < bound)).all())


def with_values(matrix: Matrix, values: Array) -> Matrix:
    """A CSR matrix with the same sparsity pattern as `matrix`, and `values` as its stored entries."""
    return type(matrix)((values, matrix.indices, matrix.indptr), matrix.shape)
