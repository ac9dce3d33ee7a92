"""Widgets that describe a split: its chart, what validation covers, and the columns that were left out."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.base.formatting import quoted
from core.training.preparation import Setup
from core.views.split import ColumnNote, SplitPicture, column_notes
from gui.base import theme
from gui.state.controller import Controller
from gui.widgets.controls import button
from gui.widgets.labels import Elided, label, restyle
from gui.widgets.layout import column, empty, row

PART_COLOURS = {"train": "faint", "validation": "accent", "test": "border"}
_MOST_NOTES = 30


class SplitChart(QWidget):
    """A chart of the split, with a bar for each group, period or stretch of the file, coloured by part."""

    def __init__(self) -> None:
        super().__init__()
        self.picture: SplitPicture | None = None
        self.setAccessibleName("Picture of the split")

    def show_picture(self, picture: SplitPicture | None) -> None:
        self.picture = picture
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(200, theme.pixels(110))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture is None:
            return
        with QPainter(self) as painter:
            painter.setFont(theme.font(12))
            line = painter.fontMetrics().height() + 4
            area = QRectF(self.rect()).adjusted(0, line + 4, 0, -2 * line)
            self._paint_key(painter, self.picture, line)
            self._paint_bars(painter, self.picture, area)
            self._paint_axis(painter, self.picture, area, line)

    def _paint_key(self, painter: QPainter, picture: SplitPicture, line: int) -> None:
        left = 0.0
        for (part, token), count in zip(PART_COLOURS.items(), picture.sizes, strict=True):
            if count:
                painter.fillRect(QRectF(left, line / 2 - 5, 10, 10), theme.colour(token))
                text = f"{count:,} {part}"
                painter.setPen(theme.colour("text"))
                painter.drawText(
                    QRectF(left + 15, 0, self.width(), line), Qt.AlignmentFlag.AlignVCenter, text
                )
                left += 31 + painter.fontMetrics().horizontalAdvance(text)

    def _paint_bars(self, painter: QPainter, picture: SplitPicture, area: QRectF) -> None:
        step, scale = (
            area.width() / len(picture.counts),
            area.height() / max(picture.counts.sum(axis=1).max(), 1),
        )
        for bar, counts in enumerate(picture.counts.tolist()):
            left, right, bottom = round(bar * step), round((bar + 1) * step), area.bottom()
            for count, token in zip(counts, PART_COLOURS.values(), strict=True):
                bottom -= count * scale
                painter.fillRect(
                    QRectF(left, bottom, max(right - left - 1, 1), count * scale), theme.colour(token)
                )

    def _paint_axis(self, painter: QPainter, picture: SplitPicture, area: QRectF, line: int) -> None:
        painter.setPen(theme.colour("muted"))
        taken: list[QRectF] = []
        for place, text in picture.ticks:
            width = painter.fontMetrics().horizontalAdvance(text) + 2
            left = min(max(place * area.width() - width / 2, 0), area.width() - width)
            box = QRectF(left, area.bottom(), width, line)
            if not any(box.adjusted(-8, 0, 8, 0).intersects(other) for other in taken):
                taken.append(box)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        below = QRectF(0, area.bottom() + line * bool(taken), area.width(), line)
        painter.drawText(below, Qt.AlignmentFlag.AlignCenter, picture.caption)


class ScopeLabel(Elided):
    """A label that says which items the validation figures are measured on, and warns of any leak."""

    def show_scope(self, setup: Setup | None) -> None:
        self.setVisible(setup is not None)
        if setup:
            leak = setup.recipe.leak_warning(setup.dataset)
            scope = f"Validation is on {setup.scope}." * bool(len(setup.validation))
            self.setText(f"{leak}. " * bool(leak) + scope)
            restyle(self, "role", "warning" if leak else "muted")


class ColumnNotes(QWidget):
    """Lists each column that is left out or suspect, with its reason and a button to reverse the choice."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self._lines = controller, column(spacing=4)
        self.notes: list[ColumnNote] = []
        self.setLayout(self._lines)

    def refresh(self) -> None:
        dataset = self._controller.dataset
        notes = [] if dataset is None else column_notes(dataset, self._controller.recipe)
        if notes == self.notes:
            return
        self.notes = notes
        empty(self._lines)
        for note in notes[:_MOST_NOTES]:
            line = row((label(note.words, wrap=True), 1))
            if note.action and not self._controller.exported:
                change = button(note.action, partial(self._change, note), "Undo takes it back.")
                change.setAccessibleName(f"{note.action} {note.column}")
                line.addWidget(change)
            self._lines.addLayout(line)
        if len(notes) > _MOST_NOTES:
            self._lines.addWidget(label(f"There are {len(notes) - _MOST_NOTES:,} more.", "muted"))

    def _change(self, note: ColumnNote) -> None:
        dataset, split = self._controller.dataset, self._controller.split
        if dataset is not None and split:
            changed = dataset.with_roles({note.column: note.changed})
            self._controller.edit(changed, split, f"{note.action} {quoted(note.column)}")
