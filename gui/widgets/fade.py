"""An overlay that fades outdated results."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui.base import theme


class Fade(QWidget):
    """Paints a translucent sheet over a widget, and lets the mouse through.

    A QGraphicsOpacityEffect would look the same, but Qt crashes if one is removed while it is being drawn.
    """

    def __init__(self, covered: QWidget) -> None:
        super().__init__(covered, visible=False)
        self._covered = covered
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def cover(self) -> None:
        self.setGeometry(self._covered.rect())
        self.raise_()
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("window", 0.65))
