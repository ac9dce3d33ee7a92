"""The effect of one column on a prediction, as plain data for a plot. It belongs to no one model."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from core.base.frozen import Array


class Effect(NamedTuple):
    """A curve over a number's values, or a bar for each of some categories."""

    x: Array
    """The curve's points, in order; a value that comes twice is a jump. Categories are at 0, 1, 2…"""
    y: Array
    categories: Sequence[str] = ()
    """The name of each bar. Empty for a curve."""
    band: tuple[Array, Array] | None = None
    """The lower and upper ends of the uncertainty band at each point."""
    counts: Array | None = None
    """The data's histogram: rows in equal intervals from the first `x` to the last, or in each category."""
    before: Array | None = None
    """Earlier values of `y`, to be drawn faintly beside them."""
    item: tuple[float, float] | None = None
    """The point at which the current item lies."""
    write: Callable[[float], str] | None = None
    """Writes a value of `x` on the axis, where a plain number would not do, as for a date."""
    level: float = 0
    """The value of `y` that means no effect. Bars grow from it."""
    span: tuple[float, ...] = ()
    """Values of `y` that the axis must reach, so that several plots can share a scale."""
