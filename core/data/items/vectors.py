"""The vectors that a pretrained encoder has made of some items, kept so that each is computed only once."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from core.base import limits
from core.base.frozen import Array, Packed


class Vectors(Packed):
    """A slot for each item, which holds its vector by the hash of the encoder that made it.

    A slot is filled once, and every collection that is taken or joined from this one shares it. So a vector
    made for a fold or a cancelled run is there too for the whole dataset, and for the undo history.

    >>> whole = Vectors.empty(3)
    >>> whole.take(np.array([2])).keep("abc", 0, np.ones(2))
    >>> whole.missing("abc")
    [0, 1]
    """

    def __init__(self, slots: tuple[dict[str, Array], ...] = ()) -> None:
        self._slots = slots

    @classmethod
    def empty(cls, count: int) -> Self:
        return cls(tuple({} for _ in range(count)))

    def __len__(self) -> int:
        return len(self._slots)

    def take(self, rows: Array) -> "Vectors":
        return Vectors(tuple(self._slots[row] for row in rows.tolist()))

    def joined(self, other: "Vectors") -> "Vectors":
        return Vectors(self._slots + other._slots)

    @property
    def encoders(self) -> list[str]:
        """The hashes of the encoders that made any of the vectors."""
        return sorted(set().union(*self._slots))

    def has(self, encoder: str, row: int) -> bool:
        return encoder in self._slots[row]

    def missing(self, encoder: str) -> list[int]:
        return [row for row, slot in enumerate(self._slots) if encoder not in slot]

    def keep(self, encoder: str, row: int, vector: Array) -> None:
        kept = np.array(vector, np.float32)
        kept.setflags(write=False)
        self._slots[row].setdefault(encoder, kept)

    def matrix(self, encoder: str, width: int) -> Array:
        """All the vectors, as float32 of shape (items, width). None may be missing."""
        return np.array([slot[encoder] for slot in self._slots], np.float32).reshape(len(self), width)

    def have_width(self, encoder: str, width: int) -> bool:
        return all(len(slot[encoder]) == width for slot in self._slots if encoder in slot)

    def packed(self) -> dict[str, Any]:
        saved = {}
        for encoder in self.encoders:
            known = np.array([encoder in slot for slot in self._slots])
            values = np.array([self._slots[row][encoder] for row in np.flatnonzero(known)])
            saved[encoder] = {"known": known, "values": values}
        return saved

    @classmethod
    def unpacked(cls, saved: Any, array: Callable[[str], Array]) -> Self:
        vectors = cls()
        for encoder, entries in saved.items():
            known, values = array(entries["known"]), array(entries["values"])
            limits.ROWS.check(len(known))
            vectors = vectors or cls.empty(len(known))
            fit = known.shape == (len(vectors),) and values.ndim == 2 and len(values) == known.sum()
            if not (fit and (known.dtype, values.dtype) == (bool, np.float32) and np.isfinite(values).all()):
                raise ValueError("the vectors do not fit the items")
            for row, vector in zip(np.flatnonzero(known).tolist(), values, strict=True):
                vectors._slots[row][encoder] = vector
        return vectors


NO_VECTORS = Vectors()
"""The default of a kind's `vectors` field, which `BaseItems` replaces by an empty slot for each item."""
