"""Holds a tab's drawing. The controller owns it, since the undo history outlives any page."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.data.items import Images
from gui.pages.drawing.sketch import Drawing, Sheet
from gui.state.controller import Controller


class Pad(QObject):
    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller, self._sheet = controller, Sheet()
        self.drawing = Drawing()
        self.item: Images | None = None
        """The drawing as a model reads it; None if there is no ink."""
        self.used = False

    def change(self, drawing: Drawing, label: str, gesture: Hashable = None) -> None:
        undo, redo = partial(self._draw, self.drawing), partial(self._draw, drawing)
        self._draw(drawing)
        self._controller.history.record(label, undo, redo, gesture)

    def _draw(self, drawing: Drawing) -> None:
        self.put(drawing)
        if drawing.strokes and not drawing.sample:
            self._controller.mark_probe_made()

    def put(self, drawing: Drawing) -> None:
        """Set the drawing and make it the probe, without recording an undo step."""
        picture = self._sheet.picture(drawing)
        self.drawing, self.item, self.used = drawing, None if picture is None else Images.of([picture]), True
        self._controller.set_probe(self.item)
        self.changed.emit()

    def clear(self) -> None:
        if self.drawing.strokes or self.drawing.picture is not None:
            self.change(Drawing(), "Clear the canvas")
        self.used = True
