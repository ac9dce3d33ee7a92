"""The labels most likely to be wrong, to be corrected in place."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QShowEvent

from core.base.formatting import counted, percent
from core.editing.changes import relabelled
from core.selection.review import FOLDS, Finding, suspects
from core.training.preparation import Setup
from gui.base import theme
from gui.pages.data.class_keys import ClassKeys
from gui.state.controller import Controller
from gui.widgets.controls import button, saved_as
from gui.widgets.keys import ENTER
from gui.widgets.labels import label
from gui.widgets.layout import column, row
from gui.widgets.study import Study
from gui.widgets.table import Cell, TableView
from gui.widgets.thumbnails import Thumbnails

LISTED = 200
_HEADERS = ("row", "item", "label", "verdict", "probability")


class Suspects(Study[Finding]):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Find suspects", f"Trains on all but each of {FOLDS} folds, twice.")
        self._side = 96 if controller.kind == "photo" else 22  # pixels, of a thumbnail
        self.table, self.keys = TableView("Suspect labels", self._side + 4), ClassKeys(controller.legend)
        self._thumbnails = Thumbnails(self.table, self.worker())
        saved_as(self.table, "data.suspects")
        self.note = label(role="muted", wrap=True)
        self.agree = button("Take the verdict (Enter)", self._agree, "Replaces the label with the verdict.")
        self.look = button("Open in Try", self._open, "Shows the item with its arithmetic.")
        tools = row((self.keys.other, 1), self.agree, self.look, self.progress, self.button, spacing=4)
        self.setLayout(column(self.banner, (self.table, 1), self.note, self.keys, tools, spacing=4))
        self.keys.chosen.connect(self._correct)
        self.table.installEventFilter(self)

    def work(self) -> Callable[[Setup], Iterable[Finding]]:
        return partial(suspects, count=LISTED)

    def _conditions(self, question: object) -> object:
        """What the results depend on: the items but not their labels, so a correction keeps the list."""
        dataset = self.controller.dataset
        return None if dataset is None else dataset.items, self.controller.split, question

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not (self.results or self.running):
            self.run()
        self.table.setFocus()

    def refresh(self) -> None:
        dataset, legend = self.controller.dataset, self.controller.legend
        found = self.results if self.finished and dataset is not None else []

        side = theme.pixels(self._side)

        def cell(place: int, column: int) -> Cell | str:
            assert dataset is not None
            each, items = found[place], dataset.items
            if column == 1:
                return Cell(items.summary(each.row), picture=self._thumbnails.of(items, each.row, side))
            if column == 2:
                now = dataset.classes[dataset.labels[each.row]]
                return Cell(
                    now if now == each.label else f"{now} (was {each.label})",
                    now,
                    legend.colour(now),
                    bold=True,
                )
            if column == 3:
                return Cell(each.verdict, colour=legend.colour(each.verdict))
            return percent(each.probability) if column else f"{each.row + 1:,}"

        self.table.show_cells(
            _HEADERS[: 4 if found and found[0].probability is None else 5], len(found), cell, {0, 4}, 1
        )
        if found and not self.table.currentIndex().isValid():
            self.table.selectRow(0)
        for control in (self.keys, self.keys.other, self.agree, self.look):
            control.setVisible(bool(found))
        self.keys.offer(() if dataset is None else dataset.classes)
        self.button.setEnabled(not self.obstacle())
        if found:
            doubted = counted(sum(each.label != each.verdict for each in found), "label")
            self.note.setText(
                f"Models trained without them disagree with {doubted} here, the least believed first."
            )
        else:
            idle = (
                self.obstacle()
                or "Lists the labels outside the test part that the other items speak against."
            )
            self.note.setText("Training…" if self.running else idle)

    @property
    def _chosen(self) -> Finding | None:
        place = self.table.currentIndex().row()
        return self.results[place] if 0 <= place < len(self.results) else None

    def _correct(self, name: str) -> None:
        dataset, split, place = (
            self.controller.dataset,
            self.controller.split,
            self.table.currentIndex().row(),
        )
        if (chosen := self._chosen) and dataset is not None and split:
            if name != dataset.classes[dataset.labels[chosen.row]]:
                self.controller.edit(relabelled(dataset, [chosen.row], [name]), split, "Correct a label")
            self.table.selectRow(min(place + 1, len(self.results) - 1))
            self.table.setFocus()

    def _agree(self) -> None:
        if chosen := self._chosen:
            self._correct(chosen.verdict)

    def _open(self) -> None:
        if (chosen := self._chosen) and (dataset := self.controller.dataset) is not None:
            self.controller.open_item(dataset, chosen.row)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() in ENTER:
            self._agree()
        return event.key() in ENTER or self.keys.take(event)
