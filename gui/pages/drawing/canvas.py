"""The drawing surface: mouse, touch, tablet and keyboard all make the same strokes."""

from PySide6.QtCore import QCoreApplication, QEvent, QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QFocusEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPointingDevice,
    QSinglePointEvent,
    QTabletEvent,
    QTouchEvent,
)
from PySide6.QtWidgets import QWidget

from core.features.image.normalise import SIDE
from gui.base import theme
from gui.pages.drawing.pad import Pad
from gui.pages.drawing.sketch import Drawing, Point, Sheet, Stroke
from gui.pages.drawing.tiles import framed
from gui.widgets.controls import Option
from gui.widgets.keys import ARROWS
from gui.widgets.labels import Elided
from gui.widgets.layout import column

TOOLS = {
    "pen": Option("Pen", "Draws a smooth line. The right button erases."),
    "pixels": Option("Pixels", "Paints the 16×16 cells directly."),
    "erase": Option("Erase", "Rubs out ink, or whole cells after Pixels."),
}
_TOUCHES = (QEvent.Type.TouchBegin, QEvent.Type.TouchUpdate, QEvent.Type.TouchEnd, QEvent.Type.TouchCancel)


class Canvas(QWidget):
    def __init__(self, pad: Pad) -> None:
        super().__init__()
        self._pad, self._sheet = pad, Sheet()
        self._cells = self._erasing = False
        self._drawn: Drawing | None = None
        """The drawing as the stroke in progress last left it, or None while the pen is up."""
        self._gesture, self._finger = object(), 0
        self._key_cell: tuple[int, int] | None = None
        self.caption = Elided(role="muted")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.caption.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(column(None, self.caption, margin=6))
        self.setObjectName("canvas")
        self.setAccessibleName("Drawing canvas")
        self.setAccessibleDescription("The arrow keys move the pen, and Space puts it down or lifts it.")
        self.setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)  # the right button erases
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        pad.changed.connect(self.update)

    def choose(self, tool: str) -> None:
        """Switch to the pen, pixels or erase tool. After pixels, the eraser takes whole cells."""
        self._erasing = tool == "erase"
        self._cells = self._cells if self._erasing else tool == "pixels"
        self.update()

    @property
    def _down(self) -> bool:
        """Whether a stroke is in progress. Undo, or a picture that has just loaded, ends one too."""
        return self._drawn is self._pad.drawing

    def _press(self, point: Point, erases: bool = False) -> None:
        self._gesture = object()
        self._draw(self._pad.drawing.begun(Stroke((point,), self._cells, erases or self._erasing)))

    def _move(self, point: Point) -> None:
        if self._down and point != self._pad.drawing.strokes[-1].points[-1]:
            self._draw(self._pad.drawing.continued(point))

    def _lift(self) -> None:
        self._drawn = None

    def _draw(self, drawing: Drawing) -> None:
        self._drawn = drawing
        self._pad.change(drawing, "Erase" if drawing.strokes[-1].erases else "Draw", self._gesture)

    def _fraction(self, position: QPointF) -> Point:
        return position.x() / self.width(), position.y() / self.height()

    def _follow(self, event: QSinglePointEvent) -> None:
        point, self._key_cell = self._fraction(event.position()), None
        if event.isBeginEvent() or event.type() == QEvent.Type.MouseButtonDblClick:
            turned_over = event.pointerType() == QPointingDevice.PointerType.Eraser
            self._press(point, turned_over or event.button() == Qt.MouseButton.RightButton)
        else:
            self._move(point)
        if event.isEndEvent():
            self._lift()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._follow(event)

    mouseMoveEvent = mouseReleaseEvent = mousePressEvent

    def tabletEvent(self, event: QTabletEvent) -> None:
        event.accept()
        self._follow(event)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            # Qt merges the moves that arrive during a repaint, which cuts the corners off a quick stroke.
            merging = Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents
            QCoreApplication.setAttribute(merging, event.type() == QEvent.Type.Leave)
        if event.type() not in _TOUCHES or not isinstance(event, QTouchEvent):
            return super().event(event)
        if event.pointingDevice().type() == QPointingDevice.DeviceType.TouchPad:
            return False  # it moves the pointer, and its clicks arrive as a mouse's
        if event.type() == QEvent.Type.TouchBegin:
            self._finger = event.point(0).id()  # a palm that lands later must not take the pen
            self._press(self._fraction(event.point(0).position()))
        elif finger := event.pointById(self._finger):
            self._move(self._fraction(finger.position()))
        if event.type() in (QEvent.Type.TouchEnd, QEvent.Type.TouchCancel):
            self._lift()
        event.accept()
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Space and event.key() not in ARROWS:
            super().keyPressEvent(event)
            return
        (column, row), (right, down) = self._key_cell or (SIDE // 2,) * 2, ARROWS.get(event.key(), (0, 0))
        self._key_cell = (min(max(column + right, 0), SIDE - 1), min(max(row + down, 0), SIDE - 1))
        point = ((self._key_cell[0] + 0.5) / SIDE, (self._key_cell[1] + 0.5) / SIDE)
        if event.key() in ARROWS:
            self._move(point)
        elif not self._down:
            self._press(point)
        else:
            self._lift()
        self.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._key_cell = (SIDE // 2, SIDE // 2)
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self._key_cell:
            self._key_cell = None
            self._lift()
        super().focusOutEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        whole, cell = QRectF(self.rect()), self.width() / SIDE
        with QPainter(self) as painter, framed(painter, whole, "accent" if self._key_cell else "border"):
            painter.setPen(QPen(theme.colour("line", 1 if self._cells else 0.55), 1))
            for offset in (round(line * cell) + 0.5 for line in range(1, SIDE)):
                painter.drawLines(
                    [QLineF(offset, 0, offset, whole.height()), QLineF(0, offset, whole.width(), offset)]
                )
            ink = self._sheet.ink(self._pad.drawing, round(self.width() * self.devicePixelRatioF()))
            painter.drawImage(whole, _tinted(ink))
            if self._key_cell:
                self._paint_key_cursor(painter, QRectF(QPointF(*self._key_cell) * cell, QSizeF(cell, cell)))

    def _paint_key_cursor(self, painter: QPainter, cell: QRectF) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(theme.colour("accent"), 2))
        painter.drawEllipse(cell)
        painter.setFont(theme.font(12))
        hint = "Arrows move · Space " + ("lifts the pen" if self._down else "starts a stroke")
        painter.drawText(self.rect().adjusted(0, 6, 0, 0), Qt.AlignmentFlag.AlignHCenter, hint)


def _tinted(ink: QImage) -> QImage:
    image = ink.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    with QPainter(image) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(image.rect(), theme.colour("text"))
    return image
