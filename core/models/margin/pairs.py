"""Sequential minimal optimisation: move two multipliers at a time, so that Σ α y stays 0.

Here a multiplier carries its example's sign, as α y. An example's residual is y − Σ α y K, which is the bias
that would put it exactly on its margin. At the optimum, every example that has room to move agrees on it.
"""

from typing import NamedTuple

import numpy as np

from core.base.frozen import Array

FLATTEST = 1e-12
"""It stands in for the η of two examples that lie at the same place."""


class Pair(NamedTuple):
    i: int
    j: int
    eta: float
    """This is the squared distance between the two, as the kernel sees it."""
    size: float
    """α y rises by this for i, and falls by it for j."""


class Machine:
    """One class against the rest, while it trains. It changes the arrays that it is given."""

    def __init__(self, signed: Array, residuals: Array, limits: Array) -> None:
        """`limits` are C y, so each multiplier lies between 0 and its limit."""
        self.signed, self.residuals = signed, residuals
        self.low, self.high = np.minimum(limits, 0), np.maximum(limits, 0)
        self.find_room()

    def find_room(self) -> None:
        """Adding these to the residuals takes the examples that cannot move out of a search."""
        self._rises = np.where(self.signed < self.high, 0, -np.inf)
        self._falls = np.where(self.signed > self.low, 0, np.inf)

    def wishes(self) -> tuple[Array, Array]:
        """The residuals of the examples that can rise, and of those that can fall."""
        return self.residuals + self._rises, self.residuals + self._falls

    def violation(self) -> float:
        """By how much two examples that could move still disagree about the bias."""
        rising, falling = self.wishes()
        return float(rising.max(initial=-np.inf) - falling.min(initial=np.inf))

    def bias(self) -> float:
        """The mean residual on the margin, or else the middle of the range that the examples allow."""
        if (free := (self.signed > self.low) & (self.signed < self.high)).any():
            return float(self.residuals[free].mean())
        rising, falling = self.wishes()
        ends = [end for end in (rising.max(initial=-np.inf), falling.min(initial=np.inf)) if np.isfinite(end)]
        return float(np.mean(ends)) if ends else 0.0

    def best_pair(self, kernel: Array, halves: Array, tolerance: float) -> Pair | None:
        """The worst offender, with the partner that gains most (Fan, Chen and Lin, 2005).

        `halves` is half of the kernel's diagonal.
        """
        i = int((self.residuals + self._rises).argmax())
        gaps = self.residuals.item(i) - self.residuals
        gaps -= self._falls
        if not gaps.item(gaps.argmax()) + self._rises.item(i) > tolerance:
            return None
        half_etas = halves - kernel[i]
        half_etas += halves.item(i)
        np.maximum(half_etas, FLATTEST / 2, out=half_etas)
        j = int((gaps / np.sqrt(half_etas)).argmax())
        eta = 2 * half_etas.item(j)
        return Pair(i, j, eta, min(gaps.item(j) / eta, *self.room(i, j)))

    def room(self, i: int, j: int) -> tuple[float, float]:
        return self.high.item(i) - self.signed.item(i), self.signed.item(j) - self.low.item(j)

    def move(self, pair: Pair, kernel: Array) -> None:
        i, j, _, size = pair
        above, below = self.room(i, j)
        # One that reaches its bound is put exactly there, whatever the rounding.
        self.signed[i] = self.high[i] if size >= above * (1 - 1e-12) else self.signed[i] + size
        self.signed[j] = self.low[j] if size >= below * (1 - 1e-12) else self.signed[j] - size
        change = kernel[i] - kernel[j]
        change *= size
        self.residuals -= change
        for k in (i, j):
            own = self.signed.item(k)
            self._rises[k] = 0 if own < self.high.item(k) else -np.inf
            self._falls[k] = 0 if own > self.low.item(k) else np.inf
