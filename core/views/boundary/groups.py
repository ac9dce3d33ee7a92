"""k-means on the plane: the points that it reads, its run, and each step written out."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted, number, percent
from core.base.frozen import Array
from core.base.markup import plain_text
from core.base.worksheet import Section, operand, short
from core.data.dataset import NO_CLASS, Dataset
from core.data.split import Part, Split
from core.features.moments import LARGEST
from core.models.expression import LONGEST_VECTOR, written
from core.models.k_means import MOST_GROUPS, Start, k_means, nearest, seeded, squared_distances
from core.views.boundary.plane import MOST_POINTS, Scatter, open_rows
from core.views.boundary.principal import Projection

MOST_LISTED = 40
_MOST_FITTED = 5000


@dataclass(frozen=True, eq=False)
class Cloud:
    """The points of a scatter in all the coordinates that k-means reads."""

    scatter: Scatter
    columns: tuple[str, ...]
    x: Array
    basis: Array
    """The projection onto the plane, on which a point lies at (x − origin) @ basis."""
    origin: Array | float = 0
    spread: Array | float = 1
    """The divisor by which each column is scaled before distances are measured."""

    @classmethod
    def on_columns(
        cls,
        dataset: Dataset,
        split: Split,
        columns: tuple[str, ...],
        axes: tuple[str, ...],
        standardise: bool,
    ) -> "Cloud":
        """The items outside the test part, and then the unlabelled ones, whose rows are numbered on."""
        rows, waiting = open_rows(split), np.arange(min(len(dataset.unlabelled), MOST_POINTS))
        parts = [(dataset.items, rows), *[(dataset.unlabelled.items, waiting)] * bool(len(waiting))]
        x = np.vstack(
            [np.column_stack([own.table[name].values[at] for name in columns]) for own, at in parts]
        )
        known = np.isfinite(x).all(axis=1)
        x, rows = x[known], np.append(rows, len(dataset) + waiting)[known]
        labels = np.append(dataset.labels, np.full(len(waiting), len(dataset.classes)))[rows]
        validation = np.append(split.parts, np.full(len(waiting), Part.TRAIN))[rows] == Part.VALIDATION
        basis = np.array([[name == axis for axis in (*axes, "")[:2]] for name in columns], float)
        scatter = Scatter(x @ basis, rows, labels, validation, (*dataset.classes, NO_CLASS))
        spread = x.std(axis=0) if standardise and len(x) else 1
        return cls(scatter, columns, x, basis, spread=np.where(spread, spread, 1))

    @classmethod
    def on_principal_plane(cls, projection: Projection) -> "Cloud":
        x, plane = projection.coordinates, projection.plane
        names = tuple(f"({place})" for place in range(x.shape[1]))
        return cls(projection.scatter, names, x, plane.components.T, plane.mean)

    def on_plane(self, points: Array) -> Array:
        return np.asarray((points - self.origin) @ self.basis)

    def starting_at(self, centres: Array) -> Start:
        return Start(len(centres), 0, self.columns, tuple(map(tuple, centres.tolist())))

    def typed_start(self, text: str) -> Start:
        """Read centres that are typed as points, “(2, 10), (5, 8)”, or as row numbers, “1, 4”."""
        text, rows = text.lower().replace("−", "-"), self.scatter.rows.tolist()
        try:
            if points := re.findall(r"[(\[]([^()\[\]]*)[)\]]", text):
                centres = np.array([re.split(r"[\s,;]+", point.strip()) for point in points], float)
            else:
                numbers = re.split(r"[\s,;]+", re.sub("rows?|and", "", text).strip())
                centres = self.x[[rows.index(int(each) - 1) for each in numbers]]
            if centres.shape[1] == len(self.columns) and (np.abs(centres) < LARGEST).all():
                return self.starting_at(centres)
        except ValueError:
            pass
        raise InputError(
            f"Give up to {MOST_GROUPS} centres: as the numbers of rows on the plane, such as 1, 4, 7, "
            f"or as points in brackets, each with {counted(len(self.columns), 'number')}."
        )


class Stage(NamedTuple):
    """What the page shows of a run at one step."""

    run: "Run"
    step: int
    groups: Array
    working: list[Section]
    caption: str


@dataclass(frozen=True, eq=False)
class Run:
    """A run of k-means. After the start, step 0, odd steps assign the points and even ones move centres."""

    cloud: Cloud
    fitted: Array
    """Indices of the points that the centres follow: the training ones, thinned if they are many."""
    path: list[Array]
    """The centres at the start and after each round."""

    @classmethod
    def of(cls, cloud: Cloud, start: Start) -> "Run":
        fitted = np.flatnonzero(~cloud.scatter.validation)
        if not len(fitted := fitted[:: 1 + len(fitted) // _MOST_FITTED]):
            raise InputError("k-means needs some points, with a number in every column.")
        x, classes = cloud.x[fitted] / cloud.spread, sum(map(bool, cloud.scatter.classes))
        if start.centres and start.columns == cloud.columns:
            centres = np.array(start.centres) / cloud.spread
        else:
            count = start.count or (max(classes, 2) if classes else 3)
            centres = seeded(x, min(count, MOST_GROUPS, len(x)), start.seed)
        return cls(cloud, fitted, [each * cloud.spread for each in k_means(x, centres)])

    @property
    def titles(self) -> list[str]:
        rounds = range(1, len(self.path) + 1)
        return ["Start", *(f"Round {each}: {verb}" for each in rounds for verb in ("assign", "move"))][:-1]

    def stage(self, step: int | None) -> Stage:
        """The run at a step, or with None at its end."""
        last = len(self.titles) - 1
        step = last if step is None else min(step, last)
        return Stage(self, step, self.groups(step), self.working(step), self.caption(step))

    def groups(self, step: int) -> Array:
        """The index of each point's centre, or −1 before any are assigned."""
        x, spread = self.cloud.x, self.cloud.spread
        return nearest(x / spread, self.path[(step - 1) // 2] / spread) if step else np.full(len(x), -1)

    def working(self, step: int) -> list[Section]:
        groups, centres = self.groups(step)[self.fitted], self.path[step // 2]
        places = [(f"{centre_name(k)} = {point(centre)}",) for k, centre in enumerate(centres)]
        if not step:
            return [
                Section("The starting centres", lines=places, notes=["Drag a centre to start elsewhere."])
            ]
        x, spread = self.cloud.x[self.fitted], self.cloud.spread
        distances = np.sqrt(squared_distances(x / spread, centres / spread))
        cost = (distances[np.arange(len(x)), groups] ** 2).sum()
        notes = [f"The squared distances to the centres add up to {short(cost)}."]
        notes += ["Distances are between standardised columns."] * bool(np.any(spread != 1))
        if not step % 2:
            lines = [(self.mean_line(step // 2, k),) for k in range(len(centres))]
            return [Section("Each centre moves to the mean of its points", lines=lines, notes=notes)]
        changed = np.flatnonzero(groups != self.groups(step - 1)[self.fitted])
        told = f"{counted(len(changed), 'point')} changed group." if step > 1 else "A tie goes to the first."
        shown = np.arange(len(x)) if len(x) <= MOST_LISTED else changed[:MOST_LISTED]
        rows = [
            (f"{row + 1:,}", point(x[i]), *(number(d, 3) for d in distances[i]), centre_name(groups[i]))
            for i, row in zip(shown, self.cloud.scatter.rows[self.fitted[shown]], strict=True)
        ]
        header = ("row", "point", *(f"to {centre_name(k)}" for k in range(len(centres))), "joins")
        lines = [(told if len(changed) else "No point changed group, so the run is over.",), *zip(notes)]
        stressed = set(changed.tolist()) if step > 1 and len(x) <= MOST_LISTED else set()
        return [
            Section("Each point joins its nearest centre", lines=lines),
            *[Section("The final centres", lines=places)] * (not len(changed)),
            *[Section("Distances", header, rows, stressed=stressed)] * bool(rows),
        ]

    def mean_line(self, round_: int, k: int) -> str:
        """The arithmetic that gives one centre at the end of a round, counted from 1."""
        own = self.cloud.x[self.fitted][self.groups(2 * round_)[self.fitted] == k]
        sums = (f"({' + '.join(map(operand, column))}) / {len(own)}" for column in own.T)
        mean = (
            f"({', '.join(sums)})"
            if own.size <= 24 and len(self.fitted) <= MOST_LISTED
            else f"the mean of {counted(len(own), 'point')}"
        )
        result = point(self.path[round_][k])
        return f"{centre_name(k)} " + (
            f"= {mean} = {result}" if len(own) else f"has no points, and stays at {result}"
        )

    def caption(self, step: int) -> str:
        """A sentence on how many points have their group's commonest class, which k-means never saw."""
        scatter, count = self.cloud.scatter, len(self.path[0])
        has_class = np.array(list(map(bool, scatter.classes)))[scatter.labels]
        if not (step and has_class.any()):
            return ""
        labels, groups = scatter.labels[has_class], self.groups(step)[has_class]
        matched = sum(np.bincount(labels[groups == k], minlength=1).max() for k in range(count))
        return (
            f"Colours: {counted(count, 'group')} that k-means found without labels. "
            f"They match the classes (the shapes) for {percent(matched / len(labels))} of the points."
        )


def centre_name(index: int) -> str:
    return plain_text(f"μ_{{{index + 1}}}")


def point(values: Array) -> str:
    return f"({str(written(values[:LONGEST_VECTOR], 4))[1:-1]}{', …' * (len(values) > LONGEST_VECTOR)})"
