"""The items behind a cell of the confusion matrix."""

import numpy as np
from PySide6.QtCore import QModelIndex, QSize, Qt
from PySide6.QtWidgets import QListView, QSizePolicy

from core.base.formatting import counted, percent, signed
from core.base.frozen import Array
from core.evaluation.scoring import Evaluation
from gui.base import theme
from gui.state.controller import Controller
from gui.widgets.controls import button, saved_as
from gui.widgets.labels import Elided, label, name
from gui.widgets.layout import Card, Stack
from gui.widgets.table import Cell, TableView
from gui.widgets.thumbnails import Thumbnails

_SIDE, _PHOTO_SIDE = 36, 112  # pixels, of a thumbnail


class SnugTable(TableView):
    def __init__(self, title: str, row_height: int = 24) -> None:
        super().__init__(title, row_height)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(4 * row_height + 8)

    def fit_columns(self, needed: list[int]) -> None:
        """Set the column widths so that the table never scrolls sideways. The first takes what is left."""
        room = self.viewport().width()
        widths = [
            width - 8 * (sum(needed) > room) if column in self.cells.numeric else min(width, room // 3)
            for column, width in enumerate(needed)
        ][1:]
        for column, width in enumerate([max(room - sum(widths), 40), *widths]):
            self.setColumnWidth(column, width)


class MistakeList(Card):
    def __init__(self, controller: Controller) -> None:
        self.caption, self.table = Elided(role="muted"), SnugTable("Items")
        saved_as(self.table, "evaluate.items")
        self.gallery = QListView(viewMode=QListView.ViewMode.IconMode, uniformItemSizes=True)
        self.gallery.setModel(self.table.cells)
        self.gallery.setMovement(QListView.Movement.Static)
        self.gallery.setResizeMode(QListView.ResizeMode.Adjust)
        self.gallery.setLayoutMode(QListView.LayoutMode.Batched)
        self.gallery.setStyleSheet("QListView::item { padding: 0; }")
        name(self.gallery, "Pictures")
        self.nothing = label(role="empty")
        self._views = Stack(self.table, self.gallery, self.nothing)
        super().__init__("Mistakes", self.caption, (self._views, 1), spacing=4)
        self.back = button("All mistakes", tip="Lists the mistakes of every cell again.", role="flat")
        self.header.addWidget(self.back)
        self._controller, self._thumbnails = controller, Thumbnails(self.gallery, controller.worker(self))
        self._evaluation: Evaluation | None = None
        self._listed: Array = np.zeros(0, int)
        self.table.row_activated.connect(self._open)
        self.gallery.clicked.connect(self._open_picture)
        self.gallery.activated.connect(self._open_picture)

    def show_items(self, evaluation: Evaluation, cell: tuple[int, int] | None) -> None:
        self._evaluation, self._listed = evaluation, evaluation.listing(cell)
        classes, count = evaluation.dataset.classes, len(self._listed)
        self.heading.setText(f"“{classes[cell[0]]}” CALLED “{classes[cell[1]]}”" if cell else "MISTAKES")
        self.back.setVisible(cell is not None)
        self.caption.setText(
            f"{counted(count, evaluation.dataset.noun)}, most confident first" if count else ""
        )
        self.nothing.setText("No item falls in this cell." if cell else "No mistakes.")
        pictures = evaluation.dataset.items.is_pictured
        self._views.show_view(self.nothing if not count else self.gallery if pictures else self.table)
        self._fill(evaluation, self._listed, mixed=cell is None)

    def _fill(self, evaluation: Evaluation, listed: Array, mixed: bool) -> None:
        items, classes, verdicts = evaluation.dataset.items, evaluation.dataset.classes, evaluation.verdicts
        legend, side = self._controller.legend, theme.pixels(_PHOTO_SIDE if items.kind == "photo" else _SIDE)

        gap = "\n" if items.kind == "photo" else " "  # its classes are words, and need a line each

        def cell(row: int, column: int) -> Cell:
            at = listed[row]
            item = evaluation.rows[at]
            true = classes[evaluation.truth[at]]
            said = classes[evaluation.predicted[at]]
            if verdicts.probabilities is None:
                value = float(evaluation.confidence[at])
                sure = signed(value, 1)
            else:
                value = float(verdicts.probabilities[at, verdicts.labels[at]])
                sure = percent(value)
            tip = f"True class “{true}”, predicted “{said}” ({sure}). Click to open it in Try."
            if column:
                right = column == 1 + mixed
                return (
                    Cell(sure, value, tip=tip) if right else Cell(said, colour=legend.colour(said), tip=tip)
                )
            if picture := self._thumbnails.of(items, item, side):
                return Cell(f"{true}{gap}→ {said}" if mixed else sure, tip=tip, picture=picture)
            text = items.summary(item)
            # A row goes without its columns' names, which would fill so narrow a card.
            values = f"{item + 1}: {' · '.join(items.table.first_cells(item).values())}"
            return Cell(values if items.kind == "table" else text, tip=f"{text}\n{tip}")

        sureness = "lead" if verdicts.probabilities is None else "sure"
        headers = (evaluation.dataset.noun, *(["called"] if mixed else []), sureness)
        self.gallery.setIconSize(QSize(side, side))
        self.gallery.setGridSize(
            QSize(side + theme.pixels(14), side + theme.pixels(22 if gap == " " else 40))
        )
        self.gallery.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.show_cells(headers, len(listed), cell, numeric={len(headers) - 1})
        self.gallery.doItemsLayout()

    def _open_picture(self, index: QModelIndex) -> None:
        self._open(index.row())

    def _open(self, row: int) -> None:
        if self._evaluation:
            self._controller.open_item(
                self._evaluation.dataset, int(self._evaluation.rows[self._listed[row]])
            )
