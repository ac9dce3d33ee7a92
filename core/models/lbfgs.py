"""L-BFGS, one iteration at a time, so that each can be a step of the timeline."""

from collections.abc import Callable

import numpy as np

from core.frozen import Array, Frozen

Objective = Callable[[Array], tuple[float, Array]]
"""Gives the value to maximise, and its gradient."""

_MEMORY = 10
_TOLERANCE = 1e-7


class Search(Frozen):
    value: float
    gradient: Array
    moves: tuple[Array, ...] = ()
    """The latest changes of the weights."""
    turns: tuple[Array, ...] = ()
    """How the gradient fell with each."""
    converged: bool = False


def iterate(
    objective: Objective, precondition: Callable[[Array], Array], weights: Array, search: Search
) -> tuple[Array, Search]:
    direction = _direction(search, precondition)
    slope = float(np.vdot(direction, search.gradient))
    for halvings in range(30 if slope > 0 else 0):
        move = direction * 0.5**halvings
        value, gradient = objective(weights + move)
        if value >= search.value + 1e-4 * slope * 0.5**halvings:
            break
    else:
        return weights, Search(search.value, search.gradient, converged=True)
    if slope <= _TOLERANCE * max(abs(value), 1e-2):
        return weights + move, Search(value, gradient, converged=True)
    moves, turns, turn = search.moves, search.turns, search.gradient - gradient
    if np.vdot(move, turn) > 1e-14 * slope:
        moves, turns = (*moves, move)[-_MEMORY:], (*turns, turn)[-_MEMORY:]
    return weights + move, Search(value, gradient, moves, turns)


def _direction(search: Search, precondition: Callable[[Array], Array]) -> Array:
    """The two-loop recursion: the gradient, times the inverse curvature that the latest moves imply."""
    pairs = [(move, turn, np.vdot(move, turn)) for move, turn in zip(search.moves, search.turns, strict=True)]
    direction, amounts = search.gradient.copy(), []
    for move, turn, curvature in reversed(pairs):
        amounts.append(np.vdot(move, direction) / curvature)
        direction -= amounts[-1] * turn
    direction = precondition(direction)
    if not pairs:
        return 4 * direction  # the curvature of the log-likelihood is at most a quarter
    _, turn, curvature = pairs[-1]
    direction *= curvature / np.vdot(turn, precondition(turn))
    for (move, turn, curvature), amount in zip(pairs, reversed(amounts), strict=True):
        direction += (amount - np.vdot(turn, direction) / curvature) * move
    return direction
