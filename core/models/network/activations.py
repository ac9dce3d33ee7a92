"""What a hidden unit makes of its weighted sum."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from core.base.frozen import Array
from core.models.expression import Expression, call, constant


class Activation(NamedTuple):
    symbol: str
    function: Callable[..., Array]
    """Like numpy's own functions, it may be given an array to write into."""
    slope: Callable[[Array], Array]
    """It gives the derivative from the unit's output h, which the forward pass has at hand."""
    written_slope: Callable[[Expression], Expression]
    secant: Callable[[Array], Array]
    """It gives (h(a) − h(0)) / a, or h′(0) where a is 0."""
    at_zero: float
    gain: float
    """Starting weights have this deviation, over the root of a unit's number of inputs."""


def _relu(a: Array, out: Array | None = None) -> Any:
    return np.maximum(a, 0, out=out)


def _sigmoid(a: Array, out: Array | None = None) -> Any:
    """The floor keeps exp from overflowing in single precision, and changes no result by more than 1e-17."""
    return np.divide(1, 1 + np.exp(-np.maximum(a, -40)), out=out)


def _step(h: Array) -> Any:
    return h > 0


def _tanh_secant(a: Array) -> Any:
    return np.divide(np.tanh(a), a, out=np.ones_like(a), where=a != 0)


ACTIVATIONS = {
    "relu": Activation(
        symbol="ReLU",
        function=_relu,
        slope=_step,
        written_slope=lambda h: call("sign", np.sign, h),
        secant=lambda a: 1.0 * _step(a),
        at_zero=0,
        gain=2**0.5,
    ),
    "tanh": Activation(
        symbol="tanh",
        function=np.tanh,
        slope=lambda h: 1 - h * h,
        written_slope=lambda h: constant(1) - h * h,
        secant=_tanh_secant,
        at_zero=0,
        gain=1,
    ),
    "sigmoid": Activation(
        symbol="σ",
        function=_sigmoid,
        slope=lambda h: h * (1 - h),
        written_slope=lambda h: h * (constant(1) - h),
        secant=lambda a: _tanh_secant(a / 2) / 4,  # since σ(a) − ½ = tanh(a / 2) / 2, with nothing to cancel
        at_zero=0.5,
        gain=2,
    ),
}
