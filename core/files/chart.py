"""Draws a scatter plot over a model's decision regions as SVG, on two columns or principal components."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from core.base.formatting import clipped, number, percent, round_ticks
from core.base.frozen import Array
from core.data.items import Table
from core.files.svg import Mark, SvgPlot, text
from core.presenters.displays import WeightVectors
from core.training.classifier import FittedClassifier
from core.training.preparation import Setup
from core.views.boundary.plane import ColumnPlane, Plane, Scatter, number_columns, on_columns
from core.views.boundary.principal import project
from core.views.boundary.regions import Window, regions
from core.views.boundary.scene import arrows, shafts

LEFT, TOP, WIDTH, HEIGHT = 56, 30, 448, 320
COLOURS = 10
_MOST_POINTS, _MOST_RINGS = 1500, 64


@dataclass(frozen=True, eq=False)
class Chart:
    plane: Plane
    axes: tuple[str, str]
    caption: str
    window: Window
    scatter: Scatter

    @classmethod
    def of(cls, setup: Setup, preferred: list[str] | None = None) -> "Chart | None":
        """A chart on two numeric columns that the model reads, `preferred` ones first. None if too few."""
        dataset, used = setup.dataset, set(setup.columns)
        numbers = [name for name in number_columns(dataset) if name in used]
        axes = list(dict.fromkeys(name for name in (*(preferred or ()), *numbers) if name in numbers))
        if not isinstance(dataset.items, Table) or len(axes) < 2:
            return None
        plane = ColumnPlane((axes[0], axes[1]), setup.measurements.items[0].table.typical())
        held = " The other columns are held at a typical row’s values." * (len(plane.through.columns) > 2)
        return cls._framed(plane, plane.axes, held, on_columns(dataset, setup.split, plane.axes))

    @classmethod
    def principal(cls, setup: Setup) -> "Chart | None":
        found = project(setup)
        slice_ = f" This is only a slice, which holds {percent(found.plane.explained)} of the spread."
        return cls._framed(found.plane, ("first component", "second component"), slice_, found.scatter)

    @classmethod
    def _framed(cls, plane: Plane, axes: tuple[str, str], caveat: str, scatter: Scatter) -> "Chart | None":
        if not len(scatter.points):
            return None
        low, high = scatter.points.min(axis=0), scatter.points.max(axis=0)
        size = np.where(high > low, high - low, 1) * 1.16
        left, top = ((low + high) / 2 + size * (-0.5, 0.5)).tolist()
        window = Window(left, top, size[0] / WIDTH, size[1] / HEIGHT, WIDTH, HEIGHT)
        hollow = " Hollow points are validation items." * bool(scatter.validation.any())
        return cls(plane, axes, f"The boundary.{hollow}{caveat}", window, scatter)

    def places(self, points: Array) -> Array:
        return np.asarray((self.window.to_pixels(points) + np.array([LEFT, TOP])).round(1))

    def regions(self, classifier: FittedClassifier) -> list[Mark]:
        """SVG paths for the decision regions: one filled path for each class, and one for the borders."""
        # On the principal plane a prediction is slow, and the picture is only a slice anyway.
        found = regions(classifier, self.plane, self.window, smooth=not isinstance(self.plane, ColumnPlane))
        pitch, paths = 2 * found.spacing, dict[int, str]()
        grid = found.labels[1 : HEIGHT // found.spacing : 2, 1 : WIDTH // found.spacing : 2]
        y = TOP
        for line, alike in groupby(map(tuple, grid.tolist())):
            x, tall = LEFT, pitch * len(list(alike))
            for label, run in groupby(line):
                wide = pitch * len(list(run))
                paths[label] = paths.get(label, "") + f"M{x} {y}h{wide}v{tall}h-{wide}z"
                x += wide
            y += tall
        ends = self.places(found.borders).clip((LEFT, TOP), (LEFT + WIDTH, TOP + HEIGHT)).tolist()
        border = "".join(f"M{a:g} {b:g}l{c - a:.3g} {d - b:.3g}" for (a, b), (c, d) in ends)
        marks = [Mark("path", {"class": f"region c{y % COLOURS}", "d": path}) for y, path in paths.items()]
        return [*marks, Mark("path", {"class": "border", "d": border})] if border else marks

    def rings(self, rows: Array | None) -> list[Mark]:
        """A ring around each of the dataset's `rows`, such as those that a step looked at."""
        places = [] if rows is None else self.places(self.scatter.of_rows(rows))[:_MOST_RINGS].tolist()
        return [Mark("circle", {"class": "current", "cx": x, "cy": y, "r": 8}) for x, y in places]

    def arrows(self, vectors: WeightVectors | None, classifier: FittedClassifier) -> list[Mark]:
        """A linear model's weight vectors as arrows named w, each moved into the chart if it lies outside."""
        marks = []
        for label, tail, tip in shafts(arrows(vectors, classifier, self.plane), self.window):
            along = (tip - tail) / (np.hypot(*(tip - tail)) or 1)
            ends, across = np.array([tail, tip + 18 * along]), along[::-1] * (4, -4)
            shift = np.maximum(-ends.min(axis=0), 0) - np.maximum(ends.max(axis=0) - (WIDTH, HEIGHT), 0)
            points = [tail, tip, tip - 9 * along + across, tip - 9 * along - across, tip + 10 * along]
            *corners, (x, y) = (np.array(points) + shift + (LEFT, TOP)).round(1).tolist()
            path = "M{} {}L{} {}m0 0L{} {}L{} {}z".format(*np.ravel(corners))
            style = {"class": "arrow" if label is None else f"arrow c{label % COLOURS}"}
            marks += [Mark("path", {**style, "d": path}), text(x, y + 4, "w", "middle", **style)]
        return marks

    def plot(self, regions: list[Mark]) -> SvgPlot:
        scatter, window, marks = self.scatter, self.window, list(regions)
        shown = slice(None, None, 1 + len(scatter.rows) // _MOST_POINTS)
        items = self.places(scatter.points[shown]).tolist(), scatter.labels[shown], scatter.validation[shown]
        for (x, y), label, held_out in zip(*items, strict=True):
            style = f"item c{label % COLOURS}" + " ring" * bool(held_out)
            marks.append(Mark("circle", {"class": style, "cx": x, "cy": y, "r": 3}))
        (left, top), (right, bottom) = window.to_plane(np.array([[0, 0], [WIDTH, HEIGHT]])).tolist()
        for at in round_ticks(left, right)[1:-1]:
            marks.append(text(self.places(np.array([at, 0]))[0], TOP + HEIGHT + 16, number(at, 4)))
        for at in round_ticks(bottom, top)[1:-1]:
            marks.append(text(LEFT - 6, self.places(np.array([0, at]))[1] + 4, number(at, 4), "end"))
        across, up = self.axes
        marks.append(text(LEFT + WIDTH / 2, TOP + HEIGHT + 34, across))
        marks.append(text(-TOP - HEIGHT / 2, 12, up, transform="rotate(-90)"))
        room = WIDTH / max(min(len(scatter.classes), COLOURS), 4)
        for label, name in enumerate(scatter.classes[:COLOURS]):
            marks.append(
                Mark("circle", {"class": f"item c{label}", "cx": LEFT + 4 + label * room, "cy": 12, "r": 4})
            )
            marks.append(text(LEFT + 12 + label * room, 16, clipped(name, int(room / 7) - 1), "start"))
        return SvgPlot(f"{up} against {across}", marks, LEFT + WIDTH + 8, TOP + HEIGHT + 42)
