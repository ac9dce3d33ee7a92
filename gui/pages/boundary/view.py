"""The picture of the plane: it pans, zooms, and reports where the pointer or the keyboard's cursor acts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from core.boundary.plane import Scatter
from core.boundary.regions import Window
from core.boundary.scene import Scene
from core.frozen import Array
from gui import theme
from gui.legend import Legend
from gui.pages.boundary import layers, overlays
from gui.widgets.saving import saves_as_picture

NOWHERE = np.zeros((0, 2))
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ZOOMS = {Qt.Key.Key_Plus: 1.25, Qt.Key.Key_Equal: 1.25, Qt.Key.Key_Minus: 0.8}
_DEEPEST_ZOOM = 1000


class PlaneView(QWidget):
    """Its signals give places in pixels."""

    pressed = Signal(object)
    dragged = Signal(object)
    released = Signal()
    hovered = Signal(object)
    opened = Signal(object)
    nudged = Signal(object)
    """The keyboard moved the cursor."""
    window_changed = Signal()

    def __init__(self, legend: Legend) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setObjectName("plane")
        self.shown = Window(-4, 3, 0.01, 0.01, 800, 600)
        self.scene: Scene | None = None
        self.scatter: Scatter | None = None
        self.titles, self.message = ("", ""), ""
        self.probe, self.current, self.neighbours = NOWHERE, NOWHERE, NOWHERE
        """Points of the plane."""
        self.following = False
        """The probe is on this step's example, which the ring marks already."""
        self.reach = 0
        """The radius of the tool in hand, in pixels."""
        self.groups: Array | None = None
        self._legend, self._home, self._moved = legend, NOWHERE, False
        self._tint: QImage | None = None
        self._points: QImage | None = None
        self._pointer: Array | None = None
        self._grip: Array | None = None
        self._holding, self._fitted = False, self.shown.across
        self.setMinimumSize(240, 160)
        self.setAccessibleName("The plane")
        self.setAccessibleDescription(
            "Arrow keys move the cursor, Space uses the tool, plus and minus zoom, Shift with arrows pans."
        )
        saves_as_picture(self, "Boundary")

    def show_scene(self, scene: Scene | None) -> None:
        if not (scene and self.scene and scene.regions is self.scene.regions):
            self._tint = None
        self.scene = scene
        self.update()

    def show_scatter(self, scatter: Scatter | None, groups: Array | None = None) -> None:
        self.scatter, self.groups = scatter, groups
        self.redraw()

    def redraw(self) -> None:
        self._tint = self._points = None
        self.update()

    def near(self, pixel: Array, radius: float) -> Array:
        """Positions in the scatter, nearest first."""
        if not self.scatter:
            return np.zeros(0, np.intp)
        distances = np.hypot(*(self.shown.to_pixels(self.scatter.points) - pixel).T)
        close = np.flatnonzero(distances <= radius)
        return np.asarray(close[distances[close].argsort(kind="stable")])

    def fit(self) -> None:
        self._home, self._moved = self.scatter.points if self.scatter else NOWHERE, False
        self._frame_home()

    def _frame_home(self) -> None:
        points = self._home if len(self._home) else np.array([[-3.0, -3], [3, 3]])
        low, high = points.min(axis=0), points.max(axis=0)
        centre, size = (low + high) / 2, np.array([self.width(), self.height()])
        spans = np.where(high - low > 1e-9 * np.abs(centre), high - low, np.maximum(np.abs(centre), 2))
        pixel = np.maximum(spans, 1e-100) * (1.25 if len(points) > 12 else 1.8) / size
        if spans.max() < 3 * spans.min():  # like units get one scale, so that angles and distances are true
            pixel[:] = pixel.max()
        self._fitted = pixel[0]
        left, top = centre + pixel * size * (-0.5, 0.5)
        self._set_window(Window(left, top, pixel[0], pixel[1], self.width(), self.height()))

    def _set_window(self, window: Window) -> None:
        self.shown, self._points = window, None
        self.update()
        self.window_changed.emit()

    def pan(self, by: Array) -> None:
        left, top = self.shown.to_plane(-by)
        self._moved = True
        self._set_window(replace(self.shown, left=left, top=top))

    def zoom(self, factor: float, about: Array) -> None:
        old = self.shown
        if 1 / _DEEPEST_ZOOM < self._fitted * factor / old.across < _DEEPEST_ZOOM:
            left, top = old.to_plane(about - about / factor)
            self._moved = True
            self._set_window(
                replace(old, left=left, top=top, across=old.across / factor, down=old.down / factor)
            )

    def grip(self, pixel: Array) -> None:
        """The rest of this drag pans."""
        self._grip = pixel

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._moved:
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
        pixel = self._pointer = _pixel(event.position())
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
        self._pointer = None
        self.hovered.emit(None)
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0015 ** event.angleDelta().y(), _pixel(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, size = Qt.Key(event.key()), np.array([self.width(), self.height()])
        start = self.shown.to_pixels(self.probe[0]) if len(self.probe) else size / 2
        cursor = np.clip(start if self._pointer is None else self._pointer, 0, size)
        if key in _ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.pan(-40 * np.array(_ARROWS[key]))
        elif key in _ARROWS:
            self._pointer = np.clip(cursor + 8 * np.array(_ARROWS[key]), 0, size)
            (self.dragged if self._holding else self.nudged).emit(self._pointer)
        elif key in _ZOOMS:
            self.zoom(_ZOOMS[key], cursor)
        elif key == Qt.Key.Key_Home:
            self.fit()
        elif key == Qt.Key.Key_Return:
            self.opened.emit(cursor)
        elif key != Qt.Key.Key_Space:
            event.ignore()
        elif not event.isAutoRepeat():
            self._pointer, self._holding = cursor, True
            self.pressed.emit(cursor)
        self.update()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._let_go()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("well"))
            scene = self.scene if self.groups is None else None
            if scene:
                self._paint_regions(painter, scene)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            many = self.scatter and len(self.scatter.points) > layers.MOST_MARKERS
            if scene and not many:
                overlays.borders(painter, scene, self.shown)
            if self.scatter:
                painter.drawImage(0, 0, self._points or self._draw_points(self.scatter))
            if scene and many:
                overlays.borders(painter, scene, self.shown)
            self._paint_marks(painter, scene)
            overlays.axes(painter, self.shown, self.titles)
            painter.setFont(theme.font())
            above_probe = self.rect().adjusted(0, 0, 0, -self.height() // 3)
            painter.drawText(
                above_probe, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.message
            )
            self._round_corners(painter)

    def _colours(self, classes: Sequence[str]) -> list[QColor]:
        return [self._legend.colour(name) for name in classes]

    def _paint_regions(self, painter: QPainter, scene: Scene) -> None:
        """Where they belong, even if the view has moved since they were judged."""
        self._tint = self._tint or layers.tinted(scene.regions, self._colours(scene.frame.classifier.classes))
        box = layers.extent(scene.regions)
        corners = np.array([[box.left(), box.top()], [box.right(), box.bottom()]])
        first, last = self.shown.to_pixels(scene.regions.window.to_plane(corners)).tolist()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scene.regions.rough)
        painter.drawImage(QRectF(QPointF(*first), QPointF(*last)), self._tint)

    def _draw_points(self, scatter: Scatter) -> QImage:
        """A marker is always the class's. Its colour is the class's too, or else the group's."""
        shades = 1 if self.groups is None else int(self.groups.max(initial=0)) + 1
        looks = [
            (
                self._legend.marker(name),
                colour if self.groups is None else theme.class_colour(9 - group),
                hollow,
            )
            for name, colour in zip(scatter.classes, self._colours(scatter.classes), strict=True)
            for group in range(shades)
            for hollow in (False, True)
        ]
        styles = (
            2 * (scatter.labels * shades + (0 if self.groups is None else self.groups)) + scatter.validation
        )
        pixels, size = self.shown.to_pixels(scatter.points), (self.width(), self.height())
        self._points = layers.dotted(pixels, styles, looks, size, self.devicePixelRatioF())
        return self._points

    def _paint_marks(self, painter: QPainter, scene: Scene | None) -> None:
        window = self.shown
        if scene:
            colour = self._colours(scene.frame.classifier.classes).__getitem__
            overlays.ellipses(painter, scene, window, colour)
            overlays.arrows(painter, scene, window, colour)
            current = window.to_pixels(self.current[:64])
            overlays.rings(
                painter,
                current,
                *(
                    (12, overlays.stroke("text", 1.8))
                    if len(current) == 1
                    else (7, overlays.stroke("muted", 1))
                ),
            )
        for at in window.to_pixels(self.probe):
            neighbours = window.to_pixels(self.neighbours)
            spokes = np.stack([np.broadcast_to(at, neighbours.shape), neighbours], axis=1)
            overlays.segments(painter, spokes, overlays.stroke("accent", 1.2))
            overlays.rings(painter, neighbours, 8, overlays.stroke("accent", 1.4))
            if not self.following:
                overlays.cross(painter, at)
        if self.reach and self._pointer is not None:
            overlays.rings(
                painter, self._pointer[None], self.reach / theme.scale, overlays.stroke("muted", 1)
            )

    def _round_corners(self, painter: QPainter) -> None:
        """Clipping to a rounded rectangle would slow all the other drawing."""
        width, height = self.width(), self.height()
        corner = QPainterPath()
        corner.lineTo(8, 0)
        corner.quadTo(0, 0, 0, 8)
        for x, y in ((0, 0), (width, 0), (0, height), (width, height)):
            painter.save()
            painter.translate(x, y)
            painter.scale(-1 if x else 1, -1 if y else 1)
            painter.fillPath(corner, theme.colour("card"))
            painter.restore()
        if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
            painter.setPen(overlays.stroke("accent", 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)


def _pixel(position: QPointF) -> Array:
    return np.array([position.x(), position.y()])
