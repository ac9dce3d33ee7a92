"""One field of the editor, whose words take the colour of what they add."""

from collections.abc import Callable
from os.path import commonprefix

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextBlock,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QPlainTextEdit, QToolTip

from gui import theme
from gui.pages.message.marks import Marks, Run, Units, text_format
from gui.widgets.basics import tooltip

_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Home, Qt.Key.Key_End)
_MARGIN = 160
"""Characters: more than a line holds."""


class Highlighter(QSyntaxHighlighter):
    """Remembers each paragraph's runs, so that an edit keeps its colours until the new reading arrives."""

    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self._known: dict[int, tuple[str, list[Run]]] = {}
        self._paragraphs = 0

    def paint(self, block: QTextBlock, runs: list[Run]) -> None:
        if self._paragraphs != self.document().blockCount():  # their numbers have moved
            self._known, self._paragraphs = {}, self.document().blockCount()
        if self._known.get(block.blockNumber()) != (wanted := (block.text(), runs)):
            self._known[block.blockNumber()] = wanted
            self.rehighlightBlock(block)

    def highlightBlock(self, text: str) -> None:
        number = self.currentBlock().blockNumber()
        known, runs = self._known.get(number, ("", []))
        if known != text:
            runs = _carried(runs, known, text)
            self._known[number] = text, runs
        covered = 0
        for start, stop, look in runs:
            if start >= covered:
                self.setFormat(start, stop - start, text_format(look))
                covered = stop
                continue
            for position in range(start, stop):  # a cue's underline must leave the tint beneath it
                merged = self.format(position)
                merged.merge(text_format(look))
                self.setFormat(position, 1, merged)


def _carried(runs: list[Run], old: str, new: str) -> list[Run]:
    """The runs on either side of an edit."""
    head = len(commonprefix([old, new]))  # noqa: RUF071 (characters are meant)
    tail = len(commonprefix([old[head:][::-1], new[head:][::-1]]))  # noqa: RUF071
    units = Units(old).to_qt
    before, after, shift = units(head), units(len(old) - tail), Units(new).to_qt(len(new)) - units(len(old))
    return [
        (start, stop, look) if stop <= before else (start + shift, stop + shift, look)
        for start, stop, look in runs
        if stop <= before or start >= after
    ]


class Field(QPlainTextEdit):
    """Only the words in sight are tinted, since Qt lays out a paragraph afresh for each change of colour."""

    pointed = Signal(str, int)
    """The field's name and a character, which was clicked or reached with the arrow keys."""

    def __init__(self, name: str, title: str, placeholder: str, takes: Callable[[QMimeData], bool]) -> None:
        """`takes` is offered whatever is pasted or dropped, and says whether it has dealt with it."""
        super().__init__(placeholderText=placeholder, tabChangesFocus=True)
        self.name, self._takes = name, takes
        self.details: Callable[[str, int], str] = lambda name, offset: ""
        self._marks: Marks | None = None
        self._highlighter = Highlighter(self.document())
        self.setProperty("role", "bare")
        self.setAccessibleName(title)
        self.document().setDocumentMargin(2)
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.valueChanged.connect(self._paint, Qt.ConnectionType.QueuedConnection)  # not in mid-layout
        theme.events().changed.connect(self.restyle)
        self.restyle()

    def restyle(self) -> None:
        self.setStyleSheet(f"QPlainTextEdit {{ font-size: {theme.pixels(15)}px; }}")

    def set_text(self, text: str) -> None:
        """As an edit, so that Undo brings back what was there."""
        if text != self.toPlainText():
            cursor = QTextCursor(self.document())
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.insertText(text)
            self.moveCursor(QTextCursor.MoveOperation.Start)

    def mark(self, marks: Marks | None) -> None:
        self._marks = marks
        self._paint()

    def reveal(self, offset: int) -> None:
        cursor = self.textCursor()
        cursor.setPosition(min(Units(self.toPlainText()).to_qt(offset), self.document().characterCount() - 1))
        self.setTextCursor(cursor)

    def _paint(self) -> None:
        marks, text = self._marks, self.toPlainText()
        if marks and getattr(marks.reading.message, self.name) != text:
            return  # a newer reading is on its way
        units, (first, last) = Units(text), self._in_sight()
        block = self.document().findBlock(first)
        while block.isValid() and (origin := block.position()) <= last:
            start, stop = max(origin, first), min(origin + block.length() - 1, last)
            runs = marks.runs(self.name, units.from_qt(start), units.from_qt(stop)) if marks else []
            self._highlighter.paint(block, units.moved(runs, origin))
            block = block.next()

    def _in_sight(self) -> tuple[int, int]:
        """Rounded outwards, so that a little scrolling or typing changes nothing."""
        area = self.viewport().rect()
        first, last = (
            self.cursorForPosition(corner).position() for corner in (area.topLeft(), area.bottomRight())
        )
        return max(first // _MARGIN - 1, 0) * _MARGIN, (last // _MARGIN + 2) * _MARGIN

    def _character_at(self, point: QPoint) -> int:
        """−1 over empty space. Qt gives the nearest gap, which may be before the character or after it."""
        cursor = self.cursorForPosition(point)
        block, place = cursor.block(), cursor.positionInBlock()
        local = (
            point.toPointF() - self.blockBoundingGeometry(block).translated(self.contentOffset()).topLeft()
        )
        for line in (block.layout().lineForTextPosition(at) for at in (place, max(place - 1, 0))):
            if line.isValid() and line.naturalTextRect().contains(local):
                under = line.xToCursor(local.x(), line.CursorPosition.CursorOnCharacter)
                return Units(self.toPlainText()).from_qt(block.position() + under)
        return -1

    def _at_caret(self) -> int:
        text = self.toPlainText()
        offset = Units(text).from_qt(self.textCursor().position())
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
        if event.key() in _ARROWS:
            self.pointed.emit(self.name, -1 if self.textCursor().hasSelection() else self._at_caret())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._paint()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasUrls() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if not self._takes(source):
            self.insertPlainText(self._fitting(source.text()))
            self.ensureCursorVisible()

    def _fitting(self, text: str) -> str:
        return text


class HeaderField(Field):
    """One line."""

    def restyle(self) -> None:
        super().restyle()
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(theme.pixels(19) + 6)
        self.setMinimumWidth(60)

    def set_text(self, text: str) -> None:
        super().set_text(self._fitting(text))

    def _fitting(self, text: str) -> str:
        return " ".join(text.splitlines())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.focusNextChild()
        else:
            super().keyPressEvent(event)
