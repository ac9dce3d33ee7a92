"""Line plots, laid out as the elements of an SVG picture for a template to write."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.base.frozen import Array

_WIDTH, _HEIGHT = 400, 300
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 376, 30, 256
_MOST_POINTS = 600


class Line(NamedTuple):
    name: str
    x: Array | Sequence[float]
    y: Array | Sequence[float]
    style: str
    """Classes in the page's style sheet. With “dots”, every point is marked."""


class Mark(NamedTuple):
    tag: str
    attributes: dict[str, str | float]
    text: str = ""


class Plot(NamedTuple):
    name: str
    marks: Sequence[Mark]
    width: int = _WIDTH
    height: int = _HEIGHT


def plot(lines: Sequence[Line], x_label: str, y_label: str, last: int | None = None, low: float = 0) -> Plot:
    """Upward runs a share, from `low` to 1. Across runs a share too, or a count up to `last`."""

    def place(x: float, y: float) -> tuple[float, float]:
        across, up = x / (last or 1), (max(y, low) - low) / (1 - low)
        return round(_LEFT + across * (_RIGHT - _LEFT), 1), round(_BOTTOM - up * (_BOTTOM - _TOP), 1)

    parts = []
    for share in np.linspace(low, 1, 6).tolist():
        y = place(0, share)[1]
        parts += [
            Mark("path", {"class": "grid", "d": f"M{_LEFT} {y}H{_RIGHT}"}),
            _text(_LEFT - 6, y + 4, f"{share:.0%}", "end"),
        ]
    for tick in np.unique(np.linspace(0, last, 5).round()) if last else np.linspace(0, 1, 6):
        parts.append(_text(place(tick, 0)[0], _BOTTOM + 16, f"{tick:,.0f}" if last else f"{tick:.0%}"))
    for position, line in enumerate(lines):
        points = [place(x, y) for x, y in zip(line.x, line.y, strict=True) if not math.isnan(x + y)]
        points = points[: -1 : len(points) // _MOST_POINTS + 1] + points[-1:]
        style = {"class": line.style}
        parts.append(Mark("polyline", {**style, "points": " ".join(f"{x},{y}" for x, y in points)}))
        if "dots" in line.style:
            parts += [Mark("circle", {**style, "cx": x, "cy": y, "r": 3}) for x, y in points]
        key = _LEFT + 108 * position
        parts += [Mark("path", {**style, "d": f"M{key} 12h16"}), _text(key + 21, 16, line.name, "start")]
    parts.append(_text((_LEFT + _RIGHT) / 2, _HEIGHT - 8, x_label))
    parts.append(_text(-(_TOP + _BOTTOM) / 2, 12, y_label, transform="rotate(-90)"))
    return Plot(f"{y_label} against {x_label}", parts)


def _text(x: float, y: float, text: str, anchor: str = "middle", **more: str) -> Mark:
    return Mark("text", {"x": x, "y": y, "text-anchor": anchor, **more}, text)
