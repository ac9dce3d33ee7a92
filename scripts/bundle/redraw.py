"""Pictures from the pen digits, of which only eight points survive, evenly spaced along the pen's path.

The points were stretched to a square and the path runs on through the air where the pen was lifted. So a
digit gets a likely width, and the lifts that belong to a 1, 4, 5 or 7 are found again from its shape.
"""

import numpy as np
from PIL import Image, ImageDraw
from scipy.interpolate import CubicHermiteSpline

from core.base.frozen import Array

SIDE = 28
_BOX = 20  # as in MNIST
_ZOOM = 8
_LEVELS = 17  # 16 shades look the same as 256 and take half the room


def redraw(points: Array, digit: int, random: np.random.Generator) -> Array:
    """28×28 uint8, from 8 × (x, y) between 0 and 100 with y upward."""
    strokes = [_curve(stroke) for stroke in strokes_of(points, digit)]
    width = random.uniform(*_widths(points, digit))
    return _drawn([stroke * (width, -1) for stroke in strokes], pen=random.uniform(1.7, 2.5))


def strokes_of(points: Array, digit: int) -> list[Array]:
    """The stretches during which the pen touched the paper."""
    lifts = {1: _one, 4: _four, 5: _five, 7: _seven}
    return lifts[digit](points) if digit in lifts else [points]


def _widths(points: Array, digit: int) -> tuple[float, float]:
    """The range of width over height. A 1 with neither flag nor foot was a thin line."""
    if digit != 1:
        return 0.45, 0.85
    if _has_foot(points):
        return 0.4, 0.75
    return (0.25, 0.65) if points[0, 1] < 85 else (0.05, 0.3)


def _has_foot(points: Array) -> bool:
    return bool(points[-2:, 1].max() < 25 and points[-1, 0] - points[-2, 0] > 25)


def _one(points: Array) -> list[Array]:
    """The foot is a bar of its own, under the stem."""
    if not _has_foot(points):
        return [points]
    end = int(np.argmax((points[:, 1] < 25) & (np.arange(8) > points[:, 1].argmax())))
    left = points[end:][points[end:, 0].argmin()]
    if end > 5 or left[0] > points[end, 0] + 5:
        return [points]
    start = (min(left[0], points[end, 0] - 15), points[-2, 1])
    return [points[: end + 1], np.array([start, points[-1]])]


def _four(points: Array) -> list[Array]:
    """If the pen doubles back from the end of the bar, it is on its way to the top of the stem."""
    end = 3 + int(points[3:6, 0].argmax())
    if points[end, 0] - points[6, 0] < 12 or points[end + 1 : 7, 1].max() < points[end, 1] + 4:
        return [points]
    top = points[end + 1 + points[end + 1 : 7, 1].argmax()]
    upward = points[6] - points[7]
    return [
        points[: end + 1],
        np.array([points[6] + upward * ((top[1] + 10 - points[6, 1]) / max(upward[1], 20)), points[7]]),
    ]


def _five(points: Array) -> list[Array]:
    """If it ends at the top, the pen flew there from the end of the bowl, to add the cap."""
    if points[-1, 1] < 60:
        return [points]
    end = int(points[:, 1].argmin())
    if end < 5 and points[end + 1, 1] < 25:
        end += 1
    start = points[6] if points[6, 1] > points[0, 1] - 5 else points[0]
    return [points[: end + 1], np.array([start, points[7]])]


def _seven(points: Array) -> list[Array]:
    """If it ends above its foot, the pen flew back up to cross the stem."""
    foot = int(points[:, 1].argmin())
    if foot not in (4, 5) or points[-1, 1] < 20:
        return [points]
    stem = points[: foot + 1]
    crossing = np.interp(points[-1, 1], stem[:1:-1, 1], stem[:1:-1, 0])
    left = min(points[foot + 1 :, 0].min(), crossing - 25)
    height = max(points[6, 1], points[7, 1] - 10)
    return [stem, np.array([(left, height), points[7]])]


def _curve(points: Array) -> Array:
    """A smooth line through the points, which keeps the sharpest turns as corners."""
    steps = np.diff(points, axis=0)
    before, after = np.vstack([steps[:1], steps]), np.vstack([steps, steps[-1:]])
    times = np.arange(len(points))
    curve: Array = CubicHermiteSpline(times, points, (before + after) / 2)(
        np.linspace(0, times[-1], 6 * len(times))
    )
    return curve


def _drawn(strokes: list[Array], pen: float) -> Array:
    path = np.vstack(strokes)
    low, high = path.min(axis=0), path.max(axis=0)
    scale, radius = _ZOOM * (_BOX - pen) / (high - low).max(), _ZOOM * pen / 2
    sheet = Image.new("L", (SIDE * _ZOOM, SIDE * _ZOOM))
    draw = ImageDraw.Draw(sheet)
    for stroke in strokes:
        line = ((stroke - (low + high) / 2) * scale + SIDE * _ZOOM / 2).tolist()
        draw.line([tuple(point) for point in line], 255, round(2 * radius))
        for point in line:
            draw.circle(point, radius - 0.5, 255)
    return (np.round(np.asarray(sheet.reduce(_ZOOM)) / _LEVELS) * _LEVELS).astype(np.uint8)
