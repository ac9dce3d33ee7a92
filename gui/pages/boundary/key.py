"""Which marker is which class."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui import theme
from gui.legend import Legend
from gui.pages.boundary.layers import marker


class ClassKey(QWidget):
    """As many classes as fit."""

    def __init__(self, legend: Legend) -> None:
        super().__init__()
        self._legend = legend
        self.classes: tuple[str, ...] = ()

    def show_classes(self, classes: tuple[str, ...]) -> None:
        self.classes = classes
        self.setAccessibleName(", ".join(classes[:20]))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(theme.font(12))
            painter.setPen(theme.colour("muted"))
            metrics, left = painter.fontMetrics(), 8.0
            baseline = (self.height() + metrics.ascent() - metrics.descent()) / 2
            for name in self.classes:
                text, side = name[:16], theme.pixels(15)
                if left + side + metrics.horizontalAdvance(text) + 10 > self.width():
                    painter.drawText(QPointF(left, baseline), "…")
                    break
                sign = marker(
                    self._legend.marker(name), self._legend.colour(name), theme.pixels(9), hollow=False
                )
                painter.drawPixmap(
                    QPointF(left, (self.height() - sign.deviceIndependentSize().height()) / 2), sign
                )
                painter.drawText(QPointF(left + side, baseline), text)
                left += side + metrics.horizontalAdvance(text) + 7
