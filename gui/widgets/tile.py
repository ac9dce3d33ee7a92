"""A large button with a picture, a title and a line of description."""

from collections.abc import Sequence
from dataclasses import asdict
from string import Template

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from gui.base import theme

_PADDING = 16


class Tile(QAbstractButton):
    """A large button with a picture, a title and a description.

    The `drawing` is SVG, in which `$names` stand for the theme's colours and font. The tile leaves room for
    the longest of `descriptions`, so that tiles which stand together line up.
    """

    title_size = 17

    def __init__(self, title: str, description: str, drawing: str, descriptions: Sequence[str]) -> None:
        super().__init__(text=title)
        self._description, self._descriptions, self._drawing = description, descriptions, Template(drawing)
        self.setAccessibleDescription(self._description)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        lit, wrap = self.underMouse() or self.hasFocus(), Qt.TextFlag.TextWordWrap
        inner = self.rect().adjusted(_PADDING, 0, -_PADDING, -12)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("accent" if lit else "line"), 1.5 if lit else 1))
            painter.setBrush(theme.colour("card"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 12, 12)
            painter.setFont(theme.font())
            painter.setPen(theme.colour("muted"))
            tallest = max(painter.boundingRect(inner, wrap, text).height() for text in self._descriptions)
            painter.drawText(inner.adjusted(0, inner.height() - tallest, 0, 0), wrap, self._description)
            painter.setFont(theme.font(self.title_size, bold=True))
            fitting = inner.width() / (painter.fontMetrics().horizontalAdvance(self.text()) + 12)
            painter.setFont(
                theme.font(self.title_size * min(fitting, 1), bold=True)
            )  # so as to take one line
            painter.setPen(theme.colour("accent" if lit else "text"))
            title = QRect(
                inner.left(),
                inner.bottom() - tallest - theme.pixels(self.title_size + 8),
                inner.width(),
                self.height(),
            )
            painter.drawText(title, wrap, self.text())
            self._paint_picture(painter, QRectF(8, 8, self.width() - 16, title.top() - 18))

    def _paint_picture(self, painter: QPainter, area: QRectF) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("accent_wash" if self.underMouse() else "well"))
        painter.drawRoundedRect(area, 8, 8)
        colours = dict(zip(("blue", "orange", "green"), theme.tokens.classes, strict=False))
        drawing = self._drawing.substitute(asdict(theme.tokens), font=theme.font().family(), **colours)
        renderer = QSvgRenderer(drawing.encode())
        renderer.setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)
        renderer.render(painter, area.adjusted(4, 4, -4, -4))
