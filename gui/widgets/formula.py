"""A formula on screen, with the subscripts and superscripts of `core.base.markup`."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAbstractTextDocumentLayout, QFont, QPainter, QPaintEvent, QPalette, QTextDocument
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.base.bidi import escaped
from core.base.markup import formula_html
from gui.base import theme

FAMILIES = ["STIX Two Text", "Cambria", "Georgia", "DejaVu Serif", "serif"]
_PADDING = 7


class Formula(QWidget):
    """A formula, centred on a shaded panel and shrunk to fit, with `lines` of plain text below it."""

    def __init__(self, rule: str = "", lines: Sequence[str] = (), size: float = 15) -> None:
        super().__init__()
        self._size, self._document = size, QTextDocument(self, documentMargin=0)
        self._content: tuple[str, ...] = ()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.set(rule, lines)
        theme.events().changed.connect(self._lay_out)

    def set(self, rule: str, lines: Sequence[str] = ()) -> None:
        if (rule, *lines) != self._content:
            self._content = (rule, *lines)
            self.setAccessibleName(self.text())
            self._lay_out()

    def text(self) -> str:
        return "\n".join(filter(None, self._content))

    def _lay_out(self) -> None:
        font = QFont(FAMILIES, italic=True)
        font.setPixelSize(theme.pixels(self._size))
        rule, *lines = self._content
        before = self.sizeHint().height()
        self._document.setDefaultFont(font)
        rows = "<br>".join(filter(None, [formula_html(rule), *map(escaped, lines)]))
        self._document.setHtml(f"<div align='center' style='white-space: pre'>{rows}</div>")
        self._document.setTextWidth(-1)
        self._document.setTextWidth(self._document.idealWidth())
        if self.sizeHint().height() != before:
            self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return self._document.size().toSize() + QSize(2 * _PADDING, 2 * _PADDING)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, min(self.sizeHint().height(), theme.pixels(30)))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.text():
            return
        size, room = self._document.size(), QRectF(self.rect())
        shrink = min(1, (room.width() - 2 * _PADDING) / size.width(), (room.height() - 4) / size.height())
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, theme.colour("text"))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("well"))
            painter.drawRoundedRect(room, 6, 6)
            painter.translate(room.center())
            painter.scale(shrink, shrink)
            painter.translate(-size.width() / 2, -size.height() / 2)
            self._document.documentLayout().draw(painter, context)
