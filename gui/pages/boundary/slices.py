"""Which plane the page shows, and the items' places on it."""

from dataclasses import dataclass

from core.base.formatting import counted, percent
from core.data.items import Items, Table
from core.training.preparation import Setup
from core.views.boundary.plane import ColumnPlane, Plane, Scatter, on_columns, same_columns
from core.views.boundary.principal import PrincipalPlane, project


@dataclass(frozen=True, eq=False)
class Request:
    setup: Setup
    axes: tuple[str, str] | None
    probe: Items | None

    def matches(self, other: "Request") -> bool:
        return (self.setup, self.axes, self._held()) == (other.setup, other.axes, other._held())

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

    @classmethod
    def of(cls, request: Request) -> "Slice":
        setup, probe = request.setup, request.probe
        if request.axes:
            train = setup.measurements.items[0]
            assert isinstance(train, Table)
            through = probe if isinstance(probe, Table) and same_columns(probe, train) else train.typical()
            scatter = on_columns(setup.dataset, setup.split, request.axes)
            return cls(request, ColumnPlane(request.axes, through), scatter)
        projection = project(setup)
        return cls(request, projection.plane, projection.scatter)

    @property
    def others(self) -> int:
        """How many columns the model reads besides the two axes."""
        used = self.request.setup.columns
        return len(set(used) - set(self.request.axes)) if self.request.axes else 0

    @property
    def caption(self) -> str:
        caveat = "so a point’s region may not be its verdict."
        if isinstance(self.plane, PrincipalPlane):
            share = percent(self.plane.explained)
            return f"This is only a slice: it holds {share} of the spread, {caveat}"
        if self.others:
            values = "typical values" if self.request.probe is None else "the Try page’s values"
            held = counted(self.others, "other column")
            return f"This is only a slice, with {held} held at {values}, {caveat}"
        return ""
