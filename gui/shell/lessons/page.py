"""The Lessons page: every bundled lesson as a picture, by topic and in order, with the reader's progress."""

from functools import partial
from itertools import groupby

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from core.files.lessons import Lesson, lessons
from gui.base import theme
from gui.shell.lessons import progress
from gui.widgets.controls import button
from gui.widgets.dialogs import QuestionDialog
from gui.widgets.labels import label
from gui.widgets.layout import GAP, column, row, scrolling
from gui.widgets.tile import Tile


class LessonTile(Tile):
    title_size = 14

    def __init__(self, number: int, lesson: Lesson, summaries: list[str]) -> None:
        super().__init__(f"{number}. {lesson.title}", lesson.summary, lesson.picture(), summaries)
        self.setObjectName(f"lesson-{lesson.name}")
        self.lesson, self.status = lesson, ""

    def refresh(self) -> None:
        read = self.lesson.stops - len(progress.unread(self.lesson))
        self.status = "✓ Read" if read == self.lesson.stops else f"{read} of {self.lesson.stops}" * bool(read)
        self.setAccessibleDescription(f"{self.lesson.summary} {self.status}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.status:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setFont(theme.font(12, bold=True))
                width = painter.fontMetrics().horizontalAdvance(self.status) + 16
                badge = QRect(self.width() - width - 12, 12, width, theme.pixels(20))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour("accent"))
                painter.drawRoundedRect(badge, 6, 6)
                painter.setPen(theme.colour("on_accent"))
                painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, self.status)


class LessonsPage(QWidget):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("tab")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        course, topics = lessons(), column(spacing=GAP)
        summaries = [lesson.summary for lesson in course]
        self._tiles = [LessonTile(number, lesson, summaries) for number, lesson in enumerate(course, 1)]
        self._grids: list[tuple[QGridLayout, list[LessonTile]]] = []
        for topic, tiles in groupby(self._tiles, lambda tile: tile.lesson.group):
            self._grids.append((grid := QGridLayout(), list(tiles)))
            grid.setSpacing(GAP)
            topics.addWidget(label(topic.upper(), "heading"))
            topics.addLayout(grid)
            topics.addSpacing(GAP)
        for tile in self._tiles:
            tile.clicked.connect(partial(self._choose, tile.lesson))
        self._read, self._next = label(role="muted"), course[0]
        self._go_on = button("", lambda: self._choose(self._next), role="primary")
        self._forget = button("Forget my progress…", self._ask_to_forget, role="flat")
        heading = row(label("Lessons", "verdict"), (self._read, 1), self._forget, self._go_on, spacing=GAP)
        self.setLayout(column(heading, (scrolling(topics), 1), spacing=GAP, margin=2 * GAP))
        theme.events().changed.connect(self._arrange)

    def _choose(self, lesson: Lesson, _checked: bool = False) -> None:
        self.chosen.emit(lesson)

    def refresh(self) -> None:
        """Update the reader's progress, and point the main button at the first begun or unread lesson."""
        for tile in self._tiles:
            tile.refresh()
        left = [tile for tile in self._tiles if progress.unread(tile.lesson)]
        begun = any(tile.status for tile in self._tiles)
        self._read.setText(f"{len(self._tiles) - len(left)} of {len(self._tiles)} read")
        self._next = min(left or self._tiles, key=lambda tile: not tile.status).lesson
        self._go_on.setText(f"{'Continue' if begun else 'Start'}: {self._next.title}")
        self._go_on.setVisible(bool(left))
        self._forget.setVisible(begun)

    def _ask_to_forget(self) -> None:
        def forget() -> None:
            progress.forget()
            self.refresh()

        QuestionDialog(
            self, "Forget your progress?", "Every lesson will be marked as unread.", {"Forget": forget}
        )

    def _arrange(self) -> None:
        """Put as many lessons in a row as fit."""
        columns = max(self.width() // theme.pixels(295), 1)
        for grid, tiles in self._grids:
            for place, tile in enumerate(tiles):
                tile.setFixedHeight(theme.pixels(176))
                grid.addWidget(tile, *divmod(place, columns))
            for index in range(max(grid.columnCount(), columns)):
                grid.setColumnStretch(index, int(index < columns))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
