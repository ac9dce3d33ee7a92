"""One field of the editor, whose words take the colour of what they add."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QMimeData, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCursor,
    QTransform,
)
from PySide6.QtWidgets import QPlainTextEdit, QToolTip

from gui.base import theme
from gui.pages.message.marks import Highlight, TextMarks, Tints, Utf16Offsets, carried
from gui.widgets.keys import ARROWS, ENTER
from gui.widgets.labels import tooltip

_CARET_KEYS = (*ARROWS, Qt.Key.Key_Home, Qt.Key.Key_End)
_MARGIN = 160
"""How many characters beyond the visible text are tinted too. It is more than a line holds."""


class MessageField(QPlainTextEdit):
    """A text box that tints each word by its contribution. Only the visible words are tinted, for speed."""

    pointed = Signal(str, int)
    """Carries the field's name, and the offset of the character that was clicked or reached by key."""

    def __init__(self, name: str, title: str, placeholder: str, takes: Callable[[QMimeData], bool]) -> None:
        """Build the field. `takes` sees what is pasted or dropped, and returns whether it handled that."""
        super().__init__(placeholderText=placeholder, tabChangesFocus=True)
        self.name, self._takes = name, takes
        self.details: Callable[[str, int], str] = lambda name, offset: ""
        self._marks: TextMarks | None = None
        self.highlights: list[Highlight] = []
        self._tints = Tints()
        self.document().contentsChange.connect(self._shift_highlights)
        self.setProperty("role", "bare")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName(title)
        self.document().setDocumentMargin(2)
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.valueChanged.connect(self._mark_in_sight, Qt.ConnectionType.QueuedConnection)  # after layout
        theme.events().changed.connect(self.restyle)
        self.restyle()

    def restyle(self) -> None:
        self.setStyleSheet(f"QPlainTextEdit {{ font-size: {theme.pixels(15)}px; }}")

    def set_text(self, text: str) -> None:
        """Replace the text as an ordinary edit, so that Undo brings back what was there."""
        if text != self.toPlainText():
            cursor = QTextCursor(self.document())
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.insertText(text)
            self.moveCursor(QTextCursor.MoveOperation.Start)

    def mark(self, marks: TextMarks | None) -> None:
        self._marks = marks
        self._mark_in_sight()

    def reveal(self, offset: int) -> None:
        cursor = self.textCursor()
        cursor.setPosition(
            min(Utf16Offsets(self.toPlainText()).to_qt(offset), self.document().characterCount() - 1)
        )
        self.setTextCursor(cursor)

    def _mark_in_sight(self) -> None:
        marks, text = self._marks, self.toPlainText()
        if marks and getattr(marks.reading.message, self.name) != text:
            return  # a newer reading is on its way
        units, area = Utf16Offsets(text), self.viewport().rect()
        first, last = (self.cursorForPosition(at).position() for at in (area.topLeft(), area.bottomRight()))
        # Rounded outwards, so that a little scrolling or typing changes nothing.
        first, last = max(first // _MARGIN - 1, 0) * _MARGIN, (last // _MARGIN + 2) * _MARGIN
        start, stop = units.from_qt(first), units.from_qt(last)
        before, self.highlights = (
            self.highlights,
            units.moved(marks.highlights(self.name, start, stop)) if marks else [],
        )
        # A key seldom changes more than one line's marks.
        if changed := set(before) ^ set(self.highlights):
            top = self._line_at(min(each[0] for each in changed)).top()
            bottom = self._line_at(max(each[1] for each in changed)).bottom()
            self.viewport().update(0, top - 2, area.width(), bottom - top + 4)

    def _line_at(self, position: int) -> QRect:
        cursor = QTextCursor(self.document())
        cursor.setPosition(min(position, self.document().characterCount() - 1))
        return self.cursorRect(cursor)

    def _shift_highlights(self, position: int, removed: int, added: int) -> None:
        self.highlights = carried(self.highlights, position, removed, added)

    def paintEvent(self, event: QPaintEvent) -> None:
        block, area = self.firstVisibleBlock(), event.rect()
        with QPainter(self.viewport()) as painter:
            while self.highlights and block.isValid():
                box = self.blockBoundingGeometry(block).translated(self.contentOffset())
                if box.y() > area.bottom():
                    break
                if box.bottom() >= area.top() and block.length() > 1:
                    painter.setTransform(QTransform.fromTranslate(box.x(), box.y()))
                    self._tints.paint(
                        painter, block, area.top() - box.y(), area.bottom() - box.y(), self.highlights
                    )
                block = block.next()
        super().paintEvent(event)

    def _character_at(self, point: QPoint) -> int:
        """The offset of the character under `point`, or −1 over empty space."""
        cursor = self.cursorForPosition(point)
        block, place = cursor.block(), cursor.positionInBlock()
        local = (
            point.toPointF() - self.blockBoundingGeometry(block).translated(self.contentOffset()).topLeft()
        )
        for line in (block.layout().lineForTextPosition(at) for at in (place, max(place - 1, 0))):
            if line.isValid() and line.naturalTextRect().contains(local):
                under = line.xToCursor(local.x(), line.CursorPosition.CursorOnCharacter)
                return Utf16Offsets(self.toPlainText()).from_qt(block.position() + under)
        return -1

    def _at_caret(self) -> int:
        text = self.toPlainText()
        offset = Utf16Offsets(text).from_qt(self.textCursor().position())
        return offset if text[offset : offset + 1].isalnum() else offset - 1

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(
                event.globalPos(), tooltip(self.details(self.name, self._character_at(event.pos()))), self
            )
            return True
        return super().viewportEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not self.textCursor().hasSelection():
            self.pointed.emit(self.name, self._character_at(event.position().toPoint()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_I and event.modifiers() == Qt.KeyboardModifier.ControlModifier:
            below = self.viewport().mapToGlobal(self.cursorRect().bottomLeft())
            QToolTip.showText(below, tooltip(self.details(self.name, self._at_caret())), self)
            return
        super().keyPressEvent(event)
        if event.key() in _CARET_KEYS:
            self.pointed.emit(self.name, -1 if self.textCursor().hasSelection() else self._at_caret())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._mark_in_sight()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasUrls() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if not self._takes(source):
            self.insertPlainText(self._cleaned(source.text()))
            self.ensureCursorVisible()

    def _cleaned(self, text: str) -> str:
        return text


class HeaderField(MessageField):
    """A one-line message field, for the sender, the recipients or the subject."""

    def restyle(self) -> None:
        super().restyle()
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(theme.pixels(19) + 6)
        self.setMinimumWidth(60)

    def set_text(self, text: str) -> None:
        super().set_text(self._cleaned(text))

    def _cleaned(self, text: str) -> str:
        return " ".join(text.splitlines())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.focusNextChild()
        else:
            super().keyPressEvent(event)
