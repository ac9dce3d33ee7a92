"""Thickens or thins strokes, so that a biro and a marker leave the same picture."""

import numpy as np

from core.base.frozen import Array

MARGIN = 2
"""A picture needs this many pixels of paper on each side, since a stroke's edge can move that far."""
_WIDTH = 3.6  # pixels
_GAIN = 1.4  # a thin line is darkest only where it crosses itself, and the rest must become full ink too


def even_pen(stack: Array) -> Array:
    """Redraws square float32 pictures of any darkness in ink of 1, with a pen of the standard width."""
    count, side, _ = stack.shape
    ink = stack.reshape(count, -1)
    ink = np.minimum(ink * (_GAIN / np.maximum(ink.max(axis=1, keepdims=True), 1e-6)), 1)
    growth = (_WIDTH - _pen_width(ink, side)) / 2
    for step in range(MARGIN):
        for change, amount in ((_thickened, growth - step), (_thinned, -growth - step)):
            rows = np.flatnonzero(amount > 0)
            if len(rows):
                before = ink[rows]
                ink[rows] = before + (change(before, side) - before) * np.minimum(amount[rows, None], 1)
    return np.reshape(ink, stack.shape)


def _pen_width(ink: Array, side: int) -> Array:
    """Estimates the pen's width: a long stroke's area is its width times half its outline."""
    across, down = ink[:, 1 : -side + 1] - ink[:, :-side], ink[:, side:] - ink[:, :-side]
    outline = np.sqrt(across * across + down * down).sum(axis=1)
    width: Array = 2 * ink.sum(axis=1) / np.maximum(outline, 1e-6)
    return width


def _thickened(ink: Array, side: int) -> Array:
    return _among_neighbours(np.maximum, ink, side)


def _thinned(ink: Array, side: int) -> Array:
    """Takes a pixel off each edge of the ink, but keeps lines that are too thin to survive that."""
    eroded = _among_neighbours(np.minimum, ink, side)
    thinned: Array = eroded + ink - _thickened(eroded, side)
    return thinned


def _among_neighbours(pick: np.ufunc, ink: Array, side: int) -> Array:
    """Gives each pixel the greatest or least value in the 3×3 square round it.

    The margins keep rows and pictures apart, so the whole stack is treated as one line of pixels.
    """
    flat, result = ink.ravel(), ink.flatten()
    for step in (1, side):
        pick(result[step:], flat[:-step], out=result[step:])
        pick(result[:-step], flat[step:], out=result[:-step])
    return result.reshape(ink.shape)
