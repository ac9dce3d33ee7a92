"""The legend of the plane: each class's marker and name."""

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui.base import theme
from gui.state.legend import Legend
from gui.widgets.labels import tooltip
from gui.widgets.plane.layers import marker


class ClassKey(QWidget):
    """A legend of class markers and names, with as many as fit on two lines."""

    def __init__(self, legend: Legend) -> None:
        super().__init__()
        self._legend = legend
        self.classes: tuple[str, ...] = ()

    def show_classes(self, classes: tuple[str, ...]) -> None:
        self.classes = classes
        self.setAccessibleName(", ".join(classes[:20]))
        self.setToolTip(tooltip(self.accessibleName()))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        metrics = QFontMetrics(theme.font(12))
        width = sum(theme.pixels(14) + metrics.horizontalAdvance(name[:16]) + 8 for name in self.classes[:40])
        return QSize(min(width + 8, most := theme.pixels(330)), metrics.height() * (1 + (width > most)))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(theme.font(12))
            painter.setPen(theme.colour("muted"))
            metrics, side = painter.fontMetrics(), theme.pixels(14)
            places, left, line = list[tuple[str, int, int]](), 8, 0
            for name in self.classes:
                width = side + metrics.horizontalAdvance(name[:16])
                if places and not line and left + width > self.width():
                    left, line = 8, 1
                places.append((name, left, line))
                left += width + 8
                if left > self.width() + 8:
                    break
            for name, left, place in places:
                middle = self.height() * (place + 0.5) / (line + 1)
                baseline = middle + (metrics.ascent() - metrics.descent()) / 2
                if left + side + metrics.horizontalAdvance(name[:16]) > self.width():
                    painter.drawText(QPointF(min(left, self.width() - side), baseline), "…")
                    break
                sign = marker(
                    self._legend.marker(name), self._legend.colour(name), theme.pixels(9), hollow=False
                )
                painter.drawPixmap(QPointF(left, middle - sign.deviceIndependentSize().height() / 2), sign)
                painter.drawText(QPointF(left + side, baseline), name[:16])
