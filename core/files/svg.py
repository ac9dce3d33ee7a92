"""Line plots and maps, laid out as the elements of an SVG picture for a template to write."""

import base64
import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.base.formatting import clipped, number, round_ticks
from core.base.frozen import Array
from core.data.items import Photo
from core.presenters.effects import Effect
from core.training.timeline import Timeline
from core.views.breakdown import Breakdown
from core.views.summary.pictures import SummaryPlot

_WIDTH, _HEIGHT = 400, 300
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 376, 30, 256
_MOST_POINTS = 600


class SvgLine(NamedTuple):
    name: str
    x: Array | Sequence[float]
    y: Array | Sequence[float]
    style: str
    """The line's CSS classes. With “dots”, every point is marked."""


class Axis(NamedTuple):
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]


SHARES = Axis(0, 1, [(fifths / 5, f"{fifths / 5:.0%}") for fifths in range(6)])


class Mark(NamedTuple):
    tag: str
    attributes: dict[str, str | float]
    text: str = ""


class SvgPlot(NamedTuple):
    name: str
    marks: Sequence[Mark]
    width: int = _WIDTH
    height: int = _HEIGHT


def plot(
    lines: Sequence[SvgLine],
    x_label: str,
    y_label: str,
    axis: Axis = SHARES,
    span: tuple[float, float] = (0, 1),
    write: Callable[[float], str] = "{:.0%}".format,
) -> SvgPlot:
    """Lay out a line plot whose vertical axis covers `span`. A line with no name is not in the legend."""
    low, *_, high = ticks = round_ticks(*span, 5)

    def place(x: float, y: float) -> tuple[float, float]:
        across, up = (x - axis.low) / (axis.high - axis.low), (min(max(y, low), high) - low) / (high - low)
        return round(_LEFT + across * (_RIGHT - _LEFT), 1), round(_BOTTOM - up * (_BOTTOM - _TOP), 1)

    parts = []
    for share in ticks:
        y = place(0, share)[1]
        parts += [
            Mark("path", {"class": "grid", "d": f"M{_LEFT} {y}H{_RIGHT}"}),
            text(_LEFT - 6, y + 4, write(share), "end"),
        ]
    parts += [text(place(at, 0)[0], _BOTTOM + 16, words) for at, words in axis.ticks]
    for position, line in enumerate(lines):
        points = [place(x, y) for x, y in zip(line.x, line.y, strict=True) if not math.isnan(x + y)]
        points = points[: -1 : len(points) // _MOST_POINTS + 1] + points[-1:]
        style = {"class": line.style}
        parts.append(Mark("polyline", {**style, "points": " ".join(f"{x},{y}" for x, y in points)}))
        if "dots" in line.style:
            parts += [Mark("circle", {**style, "cx": x, "cy": y, "r": 3}) for x, y in points]
        if line.name:
            key = _LEFT + 108 * position
            parts += [Mark("path", {**style, "d": f"M{key} 12h16"}), text(key + 21, 16, line.name, "start")]
    parts.append(text((_LEFT + _RIGHT) / 2, _HEIGHT - 8, x_label))
    parts.append(text(-(_TOP + _BOTTOM) / 2, 12, y_label, transform="rotate(-90)"))
    return SvgPlot(f"{y_label} against {x_label}", parts)


def text(x: float, y: float, text: str, anchor: str = "middle", **more: str) -> Mark:
    return Mark("text", {"x": x, "y": y, "text-anchor": anchor, **more}, text)


def of_run(timeline: Timeline) -> SvgPlot:
    """Plot the training curves: the chosen metric at each step so far, with its baseline."""
    metric, step = timeline.setup.recipe.chosen_metric, timeline.latest.step
    snapshots = (*timeline.snapshots, timeline.measure(timeline.latest))
    steps, (train, validation) = [s.step for s in snapshots], zip(*(s.chosen for s in snapshots), strict=True)
    lines = [
        SvgLine("train", steps, train, ""),
        SvgLine("baseline", (0, step), (timeline.baseline,) * 2, "guide"),
    ]
    lines += [SvgLine("validation", steps, validation, "main")] if len(timeline.setup.validation) else []
    settled = [y for line in lines for y in line.y[1:] if math.isfinite(y)] or [0]
    span = (0, max(settled) or 1) if metric.is_loss else (0.5 * (min(settled) >= 0.5), 1)
    write = "{:.0%}".format if metric.in_percent else number
    last = max(step, 1)
    axis = Axis(0, last, [(at, f"{at:,.0f}") for at in np.unique(np.linspace(0, last, 5).round())])
    return plot(lines, f"steps, of one {timeline.plan.unit} each", metric.noun, axis, span, write)


def of_picture(picture: SummaryPlot) -> SvgPlot:
    """Plot one of the summary's curves or bar charts."""
    effect = picture.effect
    if effect.categories:
        return SvgPlot(picture.title, list(_bars(effect, picture.write)))
    x, y, grey = effect.x, effect.y, effect.y if effect.before is None else effect.before
    ticks = [(at, (effect.write or number)(at)) for at in round_ticks(x[0], x[-1], 5) if x[0] <= at <= x[-1]]
    lines = [SvgLine("", x, grey, "guide"), SvgLine("", x, y, "main")]
    lines += [SvgLine("", effect.item[:1], effect.item[1:], "main dots")] if effect.item else []
    low, high = min(*y, *grey, 0), max(*y, *grey, *effect.span)
    drawn = plot(lines, *picture.axes, Axis(x[0], x[-1], ticks), (low, max(high, low + 0.01)), picture.write)
    return drawn._replace(name=picture.title)


def _bars(effect: Effect, write: Callable[[float], str]) -> Iterator[Mark]:
    """Yield the marks of a horizontal bar chart: each category's name, its bar and its value."""
    left, pitch = 130, (_HEIGHT - _TOP) / max(len(effect.y), 8)
    longest = max((*effect.y, *effect.span)) or 1
    for place, (name, figure) in enumerate(zip(effect.categories, effect.y.tolist(), strict=True)):
        y, length = round(_TOP + pitch * place), round(figure / longest * (_RIGHT - 20 - left))
        yield text(left - 6, y + 4, clipped(name, 20), "end")
        yield Mark(
            "path",
            {"class": "bar", "d": f"M{left} {y}h{length}", "style": f"stroke-width: {0.6 * pitch:.0f}"},
        )
        yield text(left + length + 6, y + 4, write(figure), "start")


def across(step: int, last: int) -> float:
    """The x coordinate of a step in the plot of a run."""
    return round(_LEFT + step / max(last, 1) * (_RIGHT - _LEFT), 1)


def of_grid(values: Array, name: str, above: str, below: str, opacity: float = 1) -> SvgPlot:
    """A grid of values as squares in two CSS classes, by their sign. The largest get the full colour."""
    sizes = np.abs(values)
    # A few extreme values would wash out the rest, so full colour is reached a little below the largest.
    strengths = (
        opacity * np.minimum(sizes / (0.7 * sizes[np.isfinite(sizes)].max(initial=0) or 1), 1)
    ).round(2)
    marks = [
        Mark(
            "path",
            {
                "class": f"pixel {above if values[y, x] > 0 else below}",
                "d": f"M{x} {y}h1v1h-1z",
                "opacity": strengths[y, x],
            },
        )
        for y, x in np.argwhere(strengths > 0).tolist()
    ]
    return SvgPlot(name, marks, values.shape[1], values.shape[0])


def of_photo(
    photo: Photo, breakdown: Breakdown, colours: tuple[str, str], private: bool = False
) -> list[SvgPlot]:
    """A photograph, and its map laid over it if it has one. Of a `private` one, only the map is drawn."""
    width, height = photo.image().size
    source = f"data:image/jpeg;base64,{base64.b64encode(photo.jpeg.data).decode()}"
    image = Mark("image", {"href": source, "width": width, "height": height})
    figures = [] if private else [SvgPlot("The photograph", [image], width, height)]
    if found := breakdown.explanation.patch_map(breakdown.favoured, breakdown.other):
        # Most patches speak a little for the verdict, so squares are drawn, which set the strongest apart.
        grid = of_grid(found.patches * np.abs(found.patches), "What each patch adds", *colours, opacity=0.7)
        stretched = {"transform": f"scale({width / grid.width:g} {height / grid.height:g})"}
        marks = [] if private else [Mark("image", {**image.attributes, "class": "under"})]
        marks += [Mark("path", {**mark.attributes, **stretched}) for mark in grid.marks]
        figures.append(SvgPlot(grid.name, marks, width, height))
    return figures
