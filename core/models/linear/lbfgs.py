"""L-BFGS, one iteration at a time, so that each iteration can be a step of the timeline.

Liu and Nocedal (1989), “On the limited memory BFGS method for large scale optimization”.
"""

from collections.abc import Callable

import numpy as np

from core.base.frozen import Array, Frozen
from core.models.linear.preconditioner import Preconditioner

_FLAT_ENOUGH = 0.1


class LbfgsState(Frozen):
    """What L-BFGS carries from one iteration to the next: the objective's value and gradient, and its
    history.
    """

    value: float
    gradient: Array
    activations: Array
    """Every example's z, kept so that the line search needs no product with the features."""
    preconditioner: Preconditioner | None = None
    """The preconditioner if it has been refitted during the run, or None for the global one."""
    moves: tuple[Array, ...] = ()
    """The latest changes of the weights, usually written s."""
    turns: tuple[Array, ...] = ()
    """The fall of the gradient over each move, usually written y."""
    curvatures: tuple[float, ...] = ()
    """The product s · y for each move."""


def dot(a: Array, b: Array) -> float:
    """Σ a × b over two matrices, which are read in the order in which `a` lies in memory."""
    return float(np.vdot(a.T, b.T) if a.flags.f_contiguous else np.vdot(a, b))


def direction(search: LbfgsState, precondition: Preconditioner) -> Array:
    """The search direction: the gradient times the estimated inverse Hessian, by the two-loop recursion."""
    pairs = list(zip(search.moves, search.turns, search.curvatures, strict=True))
    ascent, amounts = search.gradient.copy("K"), []
    for move, turn, curvature in reversed(pairs):
        amounts.append(dot(move, ascent) / curvature)
        ascent -= amounts[-1] * turn
    ascent = precondition(ascent)
    if not pairs:
        return 4 * ascent  # the curvature of the log-likelihood is at most a quarter
    _, turn, curvature = pairs[-1]
    ascent *= curvature / (dot(turn, precondition(turn)) or curvature)
    for (move, turn, curvature), amount in zip(pairs, reversed(amounts), strict=True):
        ascent += (amount - dot(turn, ascent) / curvature) * move
    return ascent


def line_search(slope_at: Callable[[float], float], first_slope: float) -> float:
    """The step length that nearly maximises a concave function, found from its slope along the line.

    The last length passed to `slope_at` is always the one returned.
    """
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
