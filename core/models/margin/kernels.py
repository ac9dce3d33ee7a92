"""Kernels, which measure how alike two items are: a · b, (a · b + 1)^d, and the RBF exp(−γ |a − b|²)."""

from typing import Any

import numpy as np

from core.base.frozen import Array, Matrix, dense
from core.base.progress import report
from core.features.moments import moments
from core.models.examples import squared_lengths

CACHE_BYTES = 400_000_000
_TILE = 96
"""Number of kernel rows computed at a time."""
_LEAST_EXPONENT = -60
"""The floor on the kernel's exponent, which avoids slow subnormal numbers in single precision."""
LARGEST_POWER = 1e100
"""The cap on the polynomial kernel, which keeps every score finite."""


def polynomial(dot_products: Array, degree: int) -> Array:
    """The polynomial kernel (a · b + 1)^d."""
    most = LARGEST_POWER ** (1 / degree)
    return np.asarray(np.clip(dot_products.astype(float) + 1, -most, most) ** degree)


def default_gamma(x: Matrix, weights: Array | None = None) -> float:
    """One over the sum of the features' variances, at which two typical examples have a kernel of e⁻²."""
    return 1 / (float((moments(x, weights)[1] ** 2).sum()) or 1)


class Kernel:
    """Computes the kernel between items and some stored examples.

    It is the RBF kernel if γ is above 0, the polynomial one if the degree is, and else the dot product.
    """

    def __init__(self, stored: Matrix, gamma: float, degree: int, quick: bool = False) -> None:
        """With `quick`, single precision is used wherever that loses little accuracy."""
        self.gamma, self.degree, self._origin = gamma, degree, None
        if gamma and isinstance(stored, np.ndarray) and len(stored):
            # Far from zero, |a|² − 2 a·b + |b|² would lose the distance in rounding.
            self._origin = np.median(stored[:: 1 + len(stored) // 101].astype(float), axis=0)
        self._precision: Any = float
        self._lengths = squared_lengths(stored := self._prepared(stored))
        if quick and gamma and 1e-30 < gamma < 1000 / max(self._lengths.max(initial=0), 1e-20):
            self._precision = np.float32
        stored = stored.astype(self._precision, copy=False)
        self._stored = stored.T if isinstance(stored, np.ndarray) else stored.T.tocsr()

    def _prepared(self, x: Matrix) -> Matrix:
        return x.astype(float, copy=False) if self._origin is None else x - self._origin

    def __call__(self, x: Matrix) -> Array:
        """The kernel matrix, as items × stored examples."""
        x = self._prepared(x)
        if not self.gamma:
            products = dense(x @ self._stored)
            return polynomial(products, self.degree) if self.degree else products
        exponents = dense((x * (2 * self.gamma)).astype(self._precision, copy=False) @ self._stored)
        exponents -= (self.gamma * self._lengths).astype(self._precision)
        exponents -= (self.gamma * squared_lengths(x)).astype(self._precision)[:, None]
        return np.exp(np.clip(exponents, _LEAST_EXPONENT, 0, out=exponents), out=exponents)


class KernelRows:
    """Computes rows of a kernel matrix that is too large to hold, and caches the latest ones.

    Dense features are rounded to whole multiples of a small unit. Their distances and dot products are then
    exact, so no bit depends on which rows were computed together, and a run replays whatever is cached.
    """

    def __init__(self, x: Matrix, gamma: float, degree: int) -> None:
        self._x, self._degree, self._kept = x, degree, dict[int, Array]()
        if not isinstance(x, np.ndarray):
            self._sparse = Kernel(x, gamma, degree)
            return
        if degree:
            self._unit = (float(squared_lengths(x).max(initial=0)) or 1) ** 0.5 / 2**24
            self._x = np.rint(x.astype(float) / self._unit)
            return
        centred = x - x.mean(axis=0, dtype=float)
        longest = float(squared_lengths(centred).max(initial=0)) or 1
        # Single precision holds whole numbers up to 2²⁴, which is the square of twice this length.
        precision, length = (np.float32, 2000) if gamma * longest < 20 else (np.float64, 2**24)
        whole = np.rint(centred * (length / longest**0.5))
        lengths, ones = squared_lengths(whole), np.ones(len(x))
        self._x = np.column_stack([whole, lengths, ones]).astype(precision)
        self._stored = np.column_stack([2 * whole, -ones, -lengths]).astype(precision).T.copy()
        self._gamma, self._may_vanish = gamma * longest / length**2, 4 * gamma * longest > -_LEAST_EXPONENT

    def among(self, rows: Array, columns: Array | slice = slice(None)) -> Array:
        """The block of the kernel matrix at these rows and columns."""
        if not isinstance(self._x, np.ndarray):
            return np.asarray(self._sparse(self._x[rows])[:, columns])
        if self._degree:
            return polynomial(self._x[rows] @ self._x[columns].T * self._unit**2, self._degree)
        exponents = self._x[rows] @ self._stored[:, columns]
        exponents *= self._gamma
        if self._may_vanish:
            np.maximum(exponents, _LEAST_EXPONENT, out=exponents)
        return np.asarray(np.exp(exponents, out=exponents))

    def weighted_sum(self, rows: Array, weights: Array) -> Array:
        """The sum of these rows of the kernel matrix, each times its weight."""
        total = np.zeros(self._x.shape[0])
        for start in range(0, len(rows), 4 * _TILE):
            report("Training")
            tile_rows = slice(start, start + 4 * _TILE)
            found = self._rows(rows[tile_rows].tolist())
            part = np.zeros_like(found[0])
            for row, weight in zip(found, weights[tile_rows].tolist(), strict=True):
                part += weight * row
            total += part
        return total

    def _rows(self, wanted: list[int]) -> list[Array]:
        """Fetch rows through the cache, evicting the least recently used."""
        kept = self._kept
        found = {row: values for row in wanted if (values := kept.pop(row, None)) is not None}
        missing = [row for row in wanted if row not in found]
        for start in range(0, len(missing), _TILE):
            tile = missing[start : start + _TILE]
            found.update(zip(tile, map(np.copy, self.among(np.array(tile))), strict=True))
        kept.update(found)
        for row in list(kept)[: -CACHE_BYTES // found[wanted[0]].nbytes]:
            kept.pop(row, None)
        return [found[row] for row in wanted]

    def forget(self) -> None:
        """Empty the cache."""
        self._kept = {}
