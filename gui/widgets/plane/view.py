"""The interactive plane: it pans, zooms, and reports where the pointer or the keyboard's cursor acts."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QWheelEvent,
)

from core.base.frozen import Array
from core.views.boundary.regions import Window
from gui.state.legend import Legend
from gui.widgets.keys import ARROWS, ENTER
from gui.widgets.plane.picture import NOWHERE, PlanePicture
from gui.widgets.saving import saves_as_picture

_ZOOMS = {Qt.Key.Key_Plus: 1.25, Qt.Key.Key_Equal: 1.25, Qt.Key.Key_Minus: 0.8}
_DEEPEST_ZOOM = 1000


class PlaneView(PlanePicture):
    """A plane that pans and zooms by mouse or keyboard, and signals presses, drags and hovers in pixels."""

    pressed = Signal(object)
    dragged = Signal(object)
    released = Signal()
    hovered = Signal(object)
    opened = Signal(object)
    nudged = Signal(object)
    """The keyboard moved the cursor."""
    window_changed = Signal()

    def __init__(self, legend: Legend) -> None:
        super().__init__(legend)
        self._home, self.moved = NOWHERE, False
        self._grip: Array | None = None
        self._holding, self._fitted = False, self.shown.across
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setObjectName("plane")
        self.setMinimumSize(160, 90)
        self.setAccessibleName("The plane")
        self.setAccessibleDescription(
            "Arrow keys move the cursor, Space uses the tool, plus and minus zoom, Shift with arrows pans."
        )
        saves_as_picture(self, "Boundary")

    def near(self, pixel: Array, radius: float) -> Array:
        """Indices of the scatter's points within `radius` pixels of `pixel`, nearest first."""
        if not self.scatter:
            return np.zeros(0, np.intp)
        distances = np.hypot(*(self.shown.to_pixels(self.scatter.points) - pixel).T)
        close = np.flatnonzero(distances <= radius)
        return np.asarray(close[distances[close].argsort(kind="stable")])

    def fit(self) -> None:
        self._home, self.moved = self.scatter.points if self.scatter else NOWHERE, False
        self._frame_home()

    def _frame_home(self) -> None:
        points = self._home if len(self._home) else np.array([[-3.0, -3], [3, 3]])
        low, high = points.min(axis=0), points.max(axis=0)
        centre, size = (low + high) / 2, np.array([self.width(), self.height()])
        spans = np.where(high - low > 1e-9 * np.abs(centre), high - low, np.maximum(np.abs(centre), 2))
        pixel = np.maximum(spans, 1e-100) * (1.25 if len(points) > 12 else 1.8) / size
        if spans.max() <= 3 * spans.min():  # like units get one scale, so that angles and distances are true
            pixel[:] = pixel.max()
        self._fitted = pixel[0]
        left, top = centre + pixel * size * (-0.5, 0.5)
        self._set_window(Window(left, top, pixel[0], pixel[1], self.width(), self.height()))

    def _set_window(self, window: Window) -> None:
        self.show_window(window)
        self.window_changed.emit()

    def pan(self, by: Array) -> None:
        left, top = self.shown.to_plane(-by)
        self.moved = True
        self._set_window(replace(self.shown, left=left, top=top))

    def zoom(self, factor: float, about: Array) -> None:
        old = self.shown
        if 1 / _DEEPEST_ZOOM < self._fitted * factor / old.across < _DEEPEST_ZOOM:
            left, top = old.to_plane(about - about / factor)
            self.moved = True
            self._set_window(
                replace(old, left=left, top=top, across=old.across / factor, down=old.down / factor)
            )

    def grip(self, pixel: Array) -> None:
        """Make the rest of the current drag pan the view, starting from `pixel`."""
        self._grip = pixel

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.moved:
            self._set_window(replace(self.shown, width=self.width(), height=self.height()))
        else:
            self._frame_home()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (
            event.button() == Qt.MouseButton.MiddleButton
            or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            self.grip(_pixel(event.position()))
        elif event.button() == Qt.MouseButton.LeftButton:
            self._holding = True
            self.pressed.emit(_pixel(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        self.opened.emit(_pixel(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = self.pointer = _pixel(event.position())
        if self._grip is not None:
            self.pan(pixel - self._grip)
            self._grip = pixel
        else:
            (self.dragged if self._holding else self.hovered).emit(pixel)
        if self.reach:
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._let_go()

    def _let_go(self) -> None:
        self._grip, self._holding = None, False
        self.released.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.hovered.emit(None)
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0015 ** event.angleDelta().y(), _pixel(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, size = Qt.Key(event.key()), np.array([self.width(), self.height()])
        start = self.shown.to_pixels(self.probe[0]) if len(self.probe) else size / 2
        cursor = np.clip(start if self.pointer is None else self.pointer, 0, size)
        if key in ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.pan(-40 * np.array(ARROWS[key]))
        elif key in ARROWS:
            self.pointer = np.clip(cursor + 8 * np.array(ARROWS[key]), 0, size)
            (self.dragged if self._holding else self.nudged).emit(self.pointer)
        elif key in _ZOOMS:
            self.zoom(_ZOOMS[key], cursor)
        elif key == Qt.Key.Key_Home:
            self.fit()
        elif key in ENTER:
            self.opened.emit(cursor)
        elif key != Qt.Key.Key_Space:
            event.ignore()
        elif not event.isAutoRepeat():
            self.pointer, self._holding = cursor, True
            self.pressed.emit(cursor)
        self.update()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._let_go()


def _pixel(position: QPointF) -> Array:
    return np.array([position.x(), position.y()])
