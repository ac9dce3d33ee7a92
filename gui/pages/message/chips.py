"""Shows a message that keeps only its word counts as a bag of coloured word chips."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QModelIndex, QRectF, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QHelpEvent, QPainter
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from gui.base import theme
from gui.pages.message.marks import TextMarks
from gui.widgets.labels import tooltip
from gui.widgets.table import Index


class Chip(NamedTuple):
    word: str
    start: int
    """The offset of the word's first occurrence in the message."""
    strength: float
    unseen: bool


class Chips(QListView):
    """A message's words as tinted chips, strongest first, with the same clicks and tooltips as its text."""

    pointed = Signal(str, int)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("chips")
        self.details: Callable[[str, int], str] = lambda name, offset: ""
        self.marks: TextMarks | None = None
        self.chips: list[Chip] = []
        self._texts, self._marking = QStringListModel(self), False
        self.setModel(self._texts)
        self.setItemDelegate(_ChipPainter(self))
        self.setAccessibleName("The message’s words")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setSpacing(2)

    def mark(self, marks: TextMarks) -> None:
        reading, same = marks.reading, self.marks and self.marks.reading is marks.reading
        self.marks, self._marking = marks, True
        if not same:
            bag, totals = reading.item.bag(0), reading.totals
            first = {word: position for position, word in reversed(list(enumerate(reading.words)))}
            words = sorted(totals, key=lambda word: -abs(totals[word]))
            # A few strong words must not wash out all the rest.
            full = min(abs(totals[words[len(words) // 20]]), 1e300) if words else 0
            self.chips = [
                Chip(
                    word,
                    reading.spans[first[word]].start,
                    max(-1, min(totals[word] / (full or 1), 1)),
                    reading.unseen[first[word]],
                )
                for word in words
            ]
            self._texts.setStringList(
                [word[:30] + (f" ×{bag[word]}" if bag.get(word, 1) > 1 else "") for word in words]
            )
        name = None if marks.selected is None else reading.explanation.terms.names[marks.selected]
        if rows := [row for row, chip in enumerate(self.chips) if chip.word == name]:
            self.setCurrentIndex(self._texts.index(rows[0]))
        self._marking = False
        self.viewport().update()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and not self._marking:
            self.pointed.emit("body", self.chips[current.row()].start)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            index: QModelIndex = self.indexAt(event.pos())
            text = self.details("body", self.chips[index.row()].start) if index.isValid() else ""
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().viewportEvent(event)


class _ChipPainter(QStyledItemDelegate):
    def __init__(self, view: Chips) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(self._view.fontMetrics().horizontalAdvance(index.data()) + 16, theme.pixels(23))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        chip = self._view.chips[index.row()]
        marks = self._view.marks
        current = index == self._view.currentIndex()
        assert marks
        area, font = QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), self._view.font()
        font.setStrikeOut(chip.word in marks.struck)
        outline = painter.pen()
        outline.setColor(theme.colour("muted" if chip.unseen else "line"))
        outline.setStyle(Qt.PenStyle.DotLine if chip.unseen else Qt.PenStyle.SolidLine)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(outline)
        painter.setBrush(theme.colour("accent") if current else marks.tint(chip.strength))
        painter.drawRoundedRect(area, 6, 6)
        painter.setFont(font)
        painter.setPen(theme.colour("on_accent" if current else "text"))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, index.data())
        painter.restore()
