"""Which plane the page shows, and the items' places on it."""

from dataclasses import dataclass

import numpy as np

from core.base.formatting import counted, percent
from core.data.items import Items, Table
from core.training.preparation import Setup
from core.views.boundary.groups import Groups, find_groups
from core.views.boundary.plane import ColumnPlane, Plane, Scatter, on_columns, same_columns
from core.views.boundary.principal import PrincipalPlane, project


@dataclass(frozen=True, eq=False)
class Request:
    setup: Setup
    axes: tuple[str, str] | None
    probe: Items | None
    grouped: bool

    def matches(self, other: "Request") -> bool:
        same = (self.setup, self.axes, self.grouped) == (other.setup, other.axes, other.grouped)
        return same and self._held() == other._held()

    def _held(self) -> list[object]:
        """The probe's values in the columns that are not axes."""
        if not (self.axes and isinstance(self.probe, Table)):
            return []
        return [column.cell(0) for column in self.probe.columns if column.name not in self.axes]


@dataclass(frozen=True, eq=False)
class Slice:
    request: Request
    plane: Plane
    scatter: Scatter
    groups: Groups | None

    @classmethod
    def of(cls, request: Request) -> "Slice":
        setup, probe = request.setup, request.probe
        plane: Plane
        if request.axes:
            train = setup.measurements.items[0]
            assert isinstance(train, Table)
            through = probe if isinstance(probe, Table) and same_columns(probe, train) else train.typical()
            plane = ColumnPlane(request.axes, through)
            scatter = on_columns(setup.dataset, setup.split, request.axes)
            spread = (
                scatter.points.std(axis=0) if len(scatter.points) and setup.settings["standardize"] else 1
            )
            coordinates = scatter.points / np.where(spread, spread, 1)
        else:
            projection = project(setup)
            plane, scatter, coordinates = projection.plane, projection.scatter, projection.coordinates
        grouping = (coordinates, ~scatter.validation, scatter.labels, len(scatter.classes))
        return cls(request, plane, scatter, find_groups(*grouping) if request.grouped else None)

    @property
    def others(self) -> int:
        """How many columns the model reads besides the two axes."""
        used = self.request.setup.columns
        return len(set(used) - set(self.request.axes)) if self.request.axes else 0

    @property
    def caption(self) -> str:
        if self.groups:
            return (
                f"Colours: {counted(self.groups.count, 'group')} that k-means found without labels. "
                f"They match the classes (the shapes) for {percent(self.groups.agreement)} of the points."
            )
        caveat = "so a point’s region may not be its verdict."
        if isinstance(self.plane, PrincipalPlane):
            share = percent(self.plane.explained)
            return f"This is only a slice: it holds {share} of the spread, {caveat}"
        if self.others:
            values = "typical values" if self.request.probe is None else "the Try page’s values"
            held = counted(self.others, "other column")
            return f"This is only a slice, with {held} held at {values}, {caveat}"
        return ""
