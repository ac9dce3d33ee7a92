"""A photograph, with each patch tinted by what it adds for one class against another."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.base.formatting import signed
from core.base.frozen import Array
from core.models.explanation import PatchMap
from core.views.breakdown import Breakdown
from gui.base import theme
from gui.state.legend import Legend
from gui.widgets.items import picture_image
from gui.widgets.labels import name
from gui.widgets.pair import Key

_ARROWS = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}
_CENTRED = Qt.AlignmentFlag.AlignCenter
_GREYED = 0.85  # of the picture's own colour under the map, which would be taken for the classes' colours


class PhotoMap(QWidget):
    """A patch for the first class is a square, and one for the second a disc. The stronger, the fuller."""

    pointed = Signal()

    def __init__(self, title: str) -> None:
        super().__init__()
        self.adds: Array | None = None
        """What each patch adds for the first class, in rows and columns that cover the picture."""
        self.patch: tuple[int, int] | None = None
        """The row and column that the pointer or the arrow keys are on."""
        self.key = Key()
        """The map's legend, for the page to place."""
        self.hint, self.view = "", "map"
        self._image, self._grey = QImage(), QImage()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(96, 96)
        self.setMouseTracking(True)
        name(self, title)

    def show_picture(self, picture: Array | None) -> None:
        self._image = QImage() if picture is None else picture_image(picture)
        self._grey = self._image.convertToFormat(QImage.Format.Format_Grayscale8)
        self.update()

    def show_map(self, breakdown: Breakdown | None, legend: Legend) -> PatchMap | None:
        """Lay a prediction's map over the picture, if it has one, and return that map."""
        found = breakdown.explanation.patch_map(breakdown.favoured, breakdown.other) if breakdown else None
        adds = found.patches if found else None
        names = breakdown.names if breakdown and found else ()
        self.key.set([(f"for {each}", legend.colour(each)) for each in names])
        if adds is None or self.adds is None or adds.shape != self.adds.shape:
            self.patch = None
        self.adds = adds
        self.update()
        return found

    def choose(self, view: str) -> None:
        """Show the "map", the map with its "numbers", or the bare "picture"."""
        self.view = view
        self.update()

    @property
    def frame(self) -> QRectF:
        """Where the picture is drawn."""
        room = QRectF(self.rect()).adjusted(2, 2, -2, -2)
        if self._image.isNull():
            return room
        frame = QRectF(
            QPointF(), self._image.size().toSizeF().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        )
        frame.moveCenter(room.center())
        return frame

    def area_of(self, down: int, across: int) -> QRectF:
        assert self.adds is not None
        frame = self.frame
        width, height = frame.width() / self.adds.shape[1], frame.height() / self.adds.shape[0]
        return QRectF(frame.left() + across * width, frame.top() + down * height, width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            if self._image.isNull():
                painter.setPen(
                    QPen(theme.colour("accent" if self.hasFocus() else "faint"), 1, Qt.PenStyle.DashLine)
                )
                painter.drawRoundedRect(self.frame, 10, 10)
                painter.setFont(theme.font(16))
                painter.setPen(theme.colour("muted"))
                painter.drawText(
                    self.frame.adjusted(12, 0, -12, 0), _CENTRED | Qt.TextFlag.TextWordWrap, self.hint
                )
                return
            painter.drawImage(self.frame, self._image)
            if self.adds is not None and self.view != "picture":
                self._paint_map(painter, self.adds)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if self.patch:
                for colour, width in (("black", 4), ("white", 2)):
                    painter.setPen(QPen(QColor(colour), width))
                    painter.drawRect(self.area_of(*self.patch))
            if self.hasFocus():
                painter.setPen(QPen(theme.colour("accent"), 2))
                painter.drawRect(self.frame.adjusted(-1, -1, 1, 1))

    def _paint_map(self, painter: QPainter, adds: Array) -> None:
        painter.setOpacity(_GREYED)
        painter.drawImage(self.frame, self._grey)
        painter.setOpacity(1)
        largest = np.abs(adds[np.isfinite(adds)]).max(initial=0) or 1
        for (down, across), add in np.ndenumerate(adds):
            area, strength = self.area_of(down, across), min(abs(add) / largest, 1)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.faded(self.key.entries[bool(add < 0)][1], 0.75 * strength))
            painter.drawEllipse(area) if add < 0 else painter.drawRect(area)
            if self.view == "numbers":
                painter.setFont(theme.font(min(area.width() / 4 / theme.scale, 16), bold=True))
                painter.setPen(QColor("white"))
                written = painter.boundingRect(area, _CENTRED, signed(add))
                painter.fillRect(written.adjusted(-1, 0, 1, 0), QColor(0, 0, 0, 150))
                painter.drawText(area, _CENTRED, signed(add))

    def _point(self, patch: tuple[int, int] | None) -> None:
        if patch != self.patch:
            self.patch = patch
            self.pointed.emit()
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        patches = () if self.adds is None else np.ndindex(self.adds.shape)
        under = ((i, j) for i, j in patches if self.area_of(i, j).contains(event.position()))
        self._point(next(under, None))

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The first arrow key goes to the strongest patch, and later ones move from there."""
        if self.adds is None or event.key() not in _ARROWS:
            event.ignore()
            return
        shape = np.array(self.adds.shape)
        strongest = np.unravel_index(np.abs(self.adds).argmax(), self.adds.shape)
        down, across = np.add(self.patch, _ARROWS[Qt.Key(event.key())]) % shape if self.patch else strongest
        self._point((int(down), int(across)))
