"""The picture of the plane: regions, points, and the marks over them."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPaintEvent,
)
from PySide6.QtWidgets import QWidget

from core.base.frozen import Array
from core.views.boundary.plane import Scatter
from core.views.boundary.regions import Window
from core.views.boundary.scene import Scene
from gui.base import theme
from gui.state.legend import Legend
from gui.widgets.plane import layers, overlays

NOWHERE = np.zeros((0, 2))
_MOST_SPOKES = 400


def _group_colour(group: int) -> QColor:
    return theme.class_colour((8 - group) % 10) if group >= 0 else theme.colour("muted")


class PlanePicture(QWidget):
    def __init__(self, legend: Legend) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.shown = Window(-4, 3, 0.01, 0.01, 800, 600)
        self.scene: Scene | None = None
        self.scatter: Scatter | None = None
        self.groups: Array | None = None
        """Each point's group under k-means, or −1 before it has one."""
        self.centres: list[Array] = []
        """The centres of k-means at its start, and after each round so far."""
        self.weights: tuple[Array, Array] | None = None
        """The training rows and their weights, as in `Scene`.

        A point's area is proportional to its weight.
        """
        self.titles, self.message = ("", ""), ""
        self.probe, self.current, self.neighbours = NOWHERE, NOWHERE, NOWHERE
        """The plane coordinates of the probe, this step's examples, and the probe's neighbours."""
        self.wrong, self.residuals = NOWHERE, np.zeros(0)
        """The points that the model still gets wrong, and the size of each error."""
        self.support = NOWHERE
        self.others: Sequence[Array] = ()
        """The final decision boundaries of other runs, as line segments."""
        self.following = False
        """Whether the probe is on this step's example, which a ring marks already."""
        self.pointer: Array | None = None
        self.reach = 0
        """The radius of the current tool, in pixels."""
        self._legend = legend
        self._tint: QImage | None = None
        self._points: QImage | None = None

    def show_window(self, window: Window) -> None:
        self.shown, self._points = window, None
        self.update()

    def show_scene(self, scene: Scene | None) -> None:
        if not (scene and self.scene and scene.regions is self.scene.regions):
            self._tint = None
        self.scene, self.weights = scene, self.weights if scene else None
        self.update()

    def mark_scene(self, scene: Scene, current: bool = True) -> None:
        """Show a scene, and mark its current, wrong and support points unless the data has since changed."""
        scatter, rows, wrong, ringed = self.scatter, scene.frame.rows, scene.residuals, scene.support
        self.current = self.wrong = self.support = NOWHERE
        self.residuals, self.weights = np.zeros(0), scene.weights if current else None
        if scatter and current:
            self.current = NOWHERE if rows is None else scatter.of_rows(rows)
            self.support = NOWHERE if ringed is None else scatter.of_rows(ringed)
            if wrong:
                self.wrong, self.residuals = (
                    scatter.of_rows(wrong.rows),
                    wrong.sizes[np.isin(wrong.rows, scatter.rows)],
                )
        self.show_scene(scene)

    def show_scatter(self, scatter: Scatter | None, groups: Array | None = None) -> None:
        self.scatter, self.groups = scatter, groups
        self.redraw()

    def redraw(self) -> None:
        self._tint = self._points = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("well"))
            scene = self.scene if self.groups is None else None
            if scene:
                self._paint_regions(painter, scene)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            many = self.scatter and len(self.scatter.points) > layers.MOST_MARKERS
            if scene and not many:
                overlays.borders(painter, scene, self.shown, self.others)
            if self.scatter:
                self._paint_points(painter, self.scatter)
            if scene and many:
                overlays.borders(painter, scene, self.shown, self.others)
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
        """Paint the tinted class regions, in the right place even if the view has since moved."""
        self._tint = self._tint or layers.tinted(scene.regions, self._colours(scene.frame.classifier.classes))
        box = layers.extent(scene.regions)
        corners = np.array([[box.left(), box.top()], [box.right(), box.bottom()]])
        first, last = self.shown.to_pixels(scene.regions.window.to_plane(corners)).tolist()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scene.regions.rough)
        painter.drawImage(QRectF(QPointF(*first), QPointF(*last)), self._tint)

    def _paint_points(self, painter: QPainter, scatter: Scatter) -> None:
        is_svg = painter.paintEngine().type() == QPaintEngine.Type.SVG
        if (is_svg or self.weights) and len(scatter.points) <= layers.MOST_MARKERS:
            layers.outlined(painter, *self._markers(scatter), self.sizes(scatter)[self._in_sight(scatter)])
            return
        if self._points is None:
            size = self.width(), self.height()
            self._points = layers.dotted(*self._markers(scatter), size, self.devicePixelRatioF())
        painter.drawImage(0, 0, self._points)

    def sizes(self, scatter: Scatter) -> Array:
        """Each point's diameter, as a multiple of the usual one. A few weighted points are drawn larger."""
        sizes = np.ones(len(scatter.rows))
        if self.weights:
            rows, weights = self.weights
            _, shown, weighted = np.intersect1d(scatter.rows, rows, return_indices=True)
            sizes[shown] = np.sqrt(weights[weighted]).clip(0.4, 4) * (2 if len(rows) <= 40 else 1)
        return sizes

    def _in_sight(self, scatter: Scatter) -> Array:
        pixels = self.shown.to_pixels(scatter.points)
        return np.asarray(((pixels > -8) & (pixels < (self.width() + 8, self.height() + 8))).all(axis=1))

    def _markers(self, scatter: Scatter) -> tuple[Array, Array, list[tuple[str, QColor, bool]]]:
        """The pixel position and style index of each visible point, and the look of each style.

        A marker's shape is its class's. Its colour is the class's too, or else its k-means group's.
        """
        shades = 1 if self.groups is None else int(self.groups.max(initial=0)) + 2
        looks = [
            (
                self._legend.marker(name),
                colour if self.groups is None else _group_colour(group - 1),
                hollow,
            )
            for name, colour in zip(scatter.classes, self._colours(scatter.classes), strict=True)
            for group in range(shades)
            for hollow in (False, True)
        ]
        styles = (
            2 * (scatter.labels * shades + (0 if self.groups is None else self.groups + 1))
            + scatter.validation
        )
        inside = self._in_sight(scatter)
        return self.shown.to_pixels(scatter.points[inside]), styles[inside], looks

    def _paint_marks(self, painter: QPainter, scene: Scene | None) -> None:
        window = self.shown
        if scene:
            colour = self._colours(scene.frame.classifier.classes).__getitem__
            overlays.ellipses(painter, scene, window, colour)
            overlays.arrows(painter, scene, window, colour)
            overlays.halos(painter, window.to_pixels(self.wrong), self.residuals)
            if len(self.support) <= layers.MOST_MARKERS:
                layers.ringed(painter, window.to_pixels(self.support), self.devicePixelRatioF())
            current = window.to_pixels(self.current[:64])
            if len(current) == 1:
                overlays.rings(painter, current, 12, overlays.stroke("text", 1.8))
            else:
                overlays.rings(painter, current, 7, overlays.stroke("muted", 1))
        if self.centres and self.scatter and self.groups is not None:
            path, points = window.to_pixels(np.array(self.centres)), window.to_pixels(self.scatter.points)
            for k, centre in enumerate(path[-1] if len(points) <= _MOST_SPOKES else ()):
                spokes = np.stack(np.broadcast_arrays(centre, points[self.groups == k]), axis=1)
                overlays.segments(painter, spokes, overlays.stroke(theme.faded(_group_colour(k), 0.35), 1))
            overlays.centres(painter, path, _group_colour)
        for at in window.to_pixels(self.probe):
            neighbours = window.to_pixels(self.neighbours)
            spokes = np.stack([np.broadcast_to(at, neighbours.shape), neighbours], axis=1)
            overlays.segments(painter, spokes, overlays.stroke("accent", 1.2))
            overlays.rings(painter, neighbours, 8, overlays.stroke("accent", 1.4))
            if not self.following:
                overlays.cross(painter, at)
        if self.reach and self.pointer is not None:
            overlays.rings(painter, self.pointer[None], self.reach / theme.scale, overlays.stroke("muted", 1))

    def _round_corners(self, painter: QPainter) -> None:
        """Paint over the corners to round them, since clipping is slow, and draw the focus outline."""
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
