"""Square pictures: a 16×16 grid of coloured cells, and a sheet of neighbours."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from core.base.frozen import Array
from core.features.image.normalise import SIDE
from gui.base import theme
from gui.pages.drawing.sight import Neighbour
from gui.state.legend import Legend
from gui.widgets.items import picture_image, rgba_image
from gui.widgets.labels import tooltip
from gui.widgets.painting import elided
from gui.widgets.saving import saves_as_picture

_MOST_NEIGHBOURS = 16


class Layer(NamedTuple):
    opacities: Array
    colour: QColor
    dots: bool = False
    """Whether to draw the cells as circles, which tells apart two layers of similar colour."""


@contextmanager
def framed(painter: QPainter, area: QRectF, token: str = "line") -> Iterator[None]:
    """Draws a rounded border over whatever is painted inside it."""
    painter.save()
    painter.setClipRect(area.adjusted(1, 1, -1, -1))
    yield
    painter.restore()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(theme.colour(token))
    painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)


class Square(QWidget):
    """A container that sizes each of its children to the largest square that fits."""

    def __init__(self, *children: QWidget, least: int, centred: bool = False) -> None:
        super().__init__()
        self._children, self._centred = children, centred
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(least, least)
        for child in children:
            child.setParent(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = min(self.width(), self.height())
        for child in self._children:
            child.setGeometry((self.width() - side) // 2 if self._centred else 0, 0, side, side)


class CellSquare(QWidget):
    """A square widget of `across` × `across` cells, each of which has a tooltip and can be clicked."""

    clicked = Signal(int)

    def __init__(self, title: str) -> None:
        super().__init__()
        self.across = SIDE
        self.describe: Callable[[int], str] = lambda place: ""
        self.setAccessibleName(title)
        saves_as_picture(self, title)

    def _box(self, place: int) -> QRectF:
        (row, column), pitch = divmod(place, self.across), (self.width() - 2) / self.across
        return QRectF(1 + column * pitch, 1 + row * pitch, pitch, pitch)

    def _place(self, position: QPointF) -> int:
        cell = (np.array([position.y(), position.x()]) - 1) * self.across // (self.width() - 2)
        return int(cell.clip(0, self.across - 1) @ (self.across, 1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit(self._place(event.position()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(
                event.globalPos(), tooltip(self.describe(self._place(QPointF(event.pos())))), self
            )
            return True
        return super().event(event)


class PixelGrid(CellSquare):
    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.show_layers()

    def show_layers(
        self, *layers: Layer, outlined: Sequence[int] = (), selected: Sequence[int] = (), hint: str = ""
    ) -> None:
        self.layers, self.outlined, self.selected, self.hint = layers, outlined, selected, hint
        self.update()

    def _paint_squares(self, painter: QPainter, layer: Layer) -> None:
        pixels = np.empty((SIDE, SIDE, 4), np.uint8)
        pixels[..., :3] = layer.colour.red(), layer.colour.green(), layer.colour.blue()
        pixels[..., 3] = 255 * layer.opacities
        painter.drawImage(self.rect().adjusted(1, 1, -1, -1), rgba_image(pixels))

    def _paint_dots(self, painter: QPainter, layer: Layer) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(layer.colour)
        for place in np.flatnonzero(layer.opacities > 0.02).tolist():
            painter.setOpacity(layer.opacities.flat[place])
            painter.drawEllipse(self._box(place).adjusted(0.5, 0.5, -0.5, -0.5))
        painter.restore()

    def paintEvent(self, event: QPaintEvent) -> None:
        whole = QRectF(self.rect())
        with QPainter(self) as painter, framed(painter, whole):
            for layer in self.layers:
                (self._paint_dots if layer.dots else self._paint_squares)(painter, layer)
            for places, token, width in ((self.outlined, "text", 1), (self.selected, "accent", 2)):
                painter.setPen(QPen(theme.colour(token), width))
                for place in places:
                    painter.drawRect(self._box(place))
            painter.setPen(theme.colour("muted"))
            painter.setFont(theme.font(12))
            painter.drawText(
                whole.adjusted(6, 0, -6, 0),
                Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                self.hint,
            )


class NeighbourTiles(CellSquare):
    def __init__(self, legend: Legend) -> None:
        super().__init__("Nearest neighbours")
        self._legend = legend
        self.show_neighbours((), None)

    def show_neighbours(self, neighbours: Sequence[Neighbour], selected: int | None) -> None:
        self.neighbours, self._selected = neighbours[:_MOST_NEIGHBOURS], selected
        self.across = max(math.ceil(math.sqrt(len(self.neighbours))), 1)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setFont(theme.font(12 if self.across < 4 else 10, bold=True))
            for place, (picture, name) in enumerate(self.neighbours):
                box = self._box(place).adjusted(1.5, 1.5, -1.5, -1.5)
                painter.setPen(self._legend.colour(name))
                painter.setBrush(theme.colour("accent_wash" if place == self._selected else "card"))
                painter.drawRoundedRect(box, 5, 5)
                if picture is not None:
                    image = picture_image(picture)
                    fitted = QRectF(
                        QPointF(),
                        image.size().scaled(
                            box.size().toSize() - QSize(6, 6), Qt.AspectRatioMode.KeepAspectRatio
                        ),
                    )
                    fitted.moveCenter(box.center())
                    painter.drawImage(fitted, image)
                shown = elided(painter.fontMetrics(), name, int(box.width()) - 6)
                painter.drawText(box.adjusted(4, 1, 0, 0), shown)
