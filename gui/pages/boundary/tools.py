"""Adding, spraying, moving and erasing points."""

import numpy as np
from PySide6.QtCore import QObject, QTimer

from core.base.frozen import Array
from core.data.dataset import Dataset
from core.data.split import Split
from core.editing import painting
from core.editing.changes import removed
from gui.state.controller import Controller
from gui.widgets.controls import Option
from gui.widgets.plane.view import PlaneView

TOOLS = {
    "probe": Option(
        "Test a point", "Click or drag to see the arithmetic there. Shift-drag pans, and the wheel zooms."
    ),
    "add": Option("Add points", "Click to add a training point of the chosen class."),
    "spray": Option("Spray", "Hold to spray training points of the chosen class."),
    "move": Option("Move", "Drag a point. Dragging the background pans."),
    "erase": Option("Erase", "Drag over points to erase them."),
}
REACH = {"add": 5, "spray": 28, "move": 10, "erase": 14}
"""The radius of each tool, in pixels."""


class Brush(QObject):
    """Applies the add, spray, move and erase tools to the data. Each press is one step of undo."""

    def __init__(self, controller: Controller, view: PlaneView) -> None:
        super().__init__(view)
        self.tool, self.class_name, self.axes = "probe", "", ("", "")
        self._controller, self._view = controller, view
        self._gesture: object = None
        self._at, self._held = np.zeros(2), -1
        self._random = np.random.default_rng(0)
        self._spray_timer = QTimer(self, interval=60)
        self._spray_timer.timeout.connect(self._apply)
        view.pressed.connect(self._press)
        view.dragged.connect(self._drag)
        view.released.connect(self._release)

    def _press(self, pixel: Array) -> None:
        if self.tool == "probe" or not self._view.scatter:
            return
        self._gesture, self._at = object(), pixel
        if self.tool == "spray":
            self._spray_timer.start()
        if self.tool != "move":
            self._apply()
        elif len(near := self._view.near(pixel, REACH["move"])):
            self._held = int(self._view.scatter.rows[near[0]])
        else:
            self._view.grip(pixel)

    def _drag(self, pixel: Array) -> None:
        far = np.hypot(*(pixel - self._at)) > REACH["spray"] / 2
        if self._gesture and (self.tool in ("move", "erase") or (self.tool == "spray" and far)):
            self._at = pixel
            self._apply()

    def _release(self) -> None:
        self._spray_timer.stop()
        self._gesture, self._held = None, -1

    def _apply(self) -> None:
        dataset, split = self._controller.dataset, self._controller.split
        if dataset is None or not split or dataset.noun != "point" or not self._view.isVisible():
            self._release()
        elif edited := self._edited(dataset, split):
            self._controller.edit(*edited, f"{self.tool} points", self._gesture)

    def _edited(self, dataset: Dataset, split: Split) -> tuple[Dataset, Split] | None:
        view, window = self._view, self._view.shown
        if self.tool == "erase":
            near = view.near(self._at, REACH["erase"])
            rows = view.scatter.rows[near] if view.scatter else near
            rows = rows[rows < len(dataset)]  # under k-means, unlabelled points are in sight too
            return removed(dataset, split, rows) if len(rows) else None
        spread = (
            self._random.normal(0, REACH["spray"] / 2, (2, 2)) if self.tool == "spray" else np.zeros((1, 2))
        )
        points = painting.tidy(window.to_plane(self._at + spread), (window.across, window.down))
        if self.tool != "move":
            return (
                painting.added(dataset, split, self.axes, points, self.class_name)
                if self.class_name
                else None
            )
        held = 0 <= self._held < len(dataset)
        return (painting.moved(dataset, self.axes, self._held, points[0]), split) if held else None
