"""L-BFGS, one iteration at a time, so that each can be a step of the timeline."""

from collections.abc import Callable

import numpy as np

from core.base.frozen import Array, Frozen
from core.models.linear.preconditioner import Preconditioner

_FLAT_ENOUGH = 0.1


class Search(Frozen):
    value: float
    gradient: Array
    activations: Array
    """They are kept for every example, so that trying a step costs no product with the features."""
    preconditioner: Preconditioner | None = None
    """It is kept only where it is refitted as the search goes on."""
    moves: tuple[Array, ...] = ()
    """The latest changes of the weights."""
    turns: tuple[Array, ...] = ()
    """How the gradient fell with each."""
    curvatures: tuple[float, ...] = ()
    """Each move · its turn."""


def direction(search: Search, precondition: Preconditioner) -> Array:
    """The two-loop recursion: the gradient, times the inverse curvature that the latest moves imply."""
    pairs = list(zip(search.moves, search.turns, search.curvatures, strict=True))
    heading, amounts = search.gradient.copy(), []
    for move, turn, curvature in reversed(pairs):
        amounts.append(np.vdot(move, heading) / curvature)
        heading -= amounts[-1] * turn
    heading = precondition(heading)
    if not pairs:
        return 4 * heading  # the curvature of the log-likelihood is at most a quarter
    _, turn, curvature = pairs[-1]
    heading *= curvature / (np.vdot(turn, precondition(turn)) or curvature)
    for (move, turn, curvature), amount in zip(pairs, reversed(amounts), strict=True):
        heading += (amount - np.vdot(turn, heading) / curvature) * move
    return heading


def line_search(slope_at: Callable[[float], float], first_slope: float) -> float:
    """How far to go to be near the top of a concave function. The last distance tried is the one returned."""
    low, low_slope, high, high_slope, distance = 0.0, first_slope, np.inf, 0.0, 1.0
    rising = None
    for _ in range(60):
        slope = slope_at(distance)
        if abs(slope) <= _FLAT_ENOUGH * first_slope:
            return distance
        # An end that stays put counts for less each time (the Illinois rule), so a flat slope cannot stall.
        fade, rising = 0.5 if (slope > 0) == rising else 1, slope > 0
        if rising:
            low, low_slope, high_slope = distance, slope, high_slope * fade
        else:
            high, high_slope, low_slope = distance, slope, low_slope * fade
        if high == np.inf:
            distance /= max(1 - slope / first_slope, 0.1)
        else:  # where a straight line between the two slopes crosses zero, but not too near either end
            distance = low + (high - low) * min(max(low_slope / (low_slope - high_slope), 0.05), 0.95)
    slope_at(low)
    return low
