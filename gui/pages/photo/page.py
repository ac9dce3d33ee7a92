"""A photograph under the map of its evidence, beside the verdict and the sum that leads to it."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QShowEvent

from core.base.formatting import addend
from core.data.dataset import Dataset
from core.data.items import Items, Photos
from core.models.explanation import Explanation
from core.training.frame import Frame
from core.views.readiness import still_needed
from gui.base.problems import describe
from gui.pages.photo.sum import SumCard
from gui.state.controller import Controller
from gui.widgets.arithmetic import ArithmeticCard
from gui.widgets.controls import Option, Segments, button, menu_button, saved_as
from gui.widgets.keys import ENTER
from gui.widgets.labels import Elided, label
from gui.widgets.layout import GAP, Card, column, row, scrolling
from gui.widgets.page import Page
from gui.widgets.photo_map import PhotoMap
from gui.widgets.picture_input import PictureMenu, Source, accept_pictures, photograph_in
from gui.widgets.teach import teach_button
from gui.widgets.verdict import VerdictCard

_VIEWS = {
    "map": Option("Map", "Tints each patch by what it adds to the score."),
    "numbers": Option("Numbers", "Writes on each patch what it adds to the score."),
    "picture": Option("Picture", "Shows the picture with nothing over it."),
}


class PhotoMenu(PictureMenu):
    def load(self, source: Source) -> None:
        self.reading.ask(lambda: Photos.of([photograph_in(source)]), self._arrived)

    def show_example(self, dataset: Dataset, row: int) -> None:
        self.put(dataset.items.take(np.array([row])), "Load a picture")

    def _arrived(self, item: Items) -> None:
        self.controller.tell("")
        self.put(item, "Load a picture")
        self.controller.mark_probe_made()

    def clear(self) -> None:
        self.reading.cancel()
        if self.controller.probe is not None:
            self.put(None, "Clear the picture")

    def put(self, item: Items | None, action: str) -> None:
        """Make `item` the probe, as a step that can be undone."""
        undo, redo = (partial(self.controller.set_probe, each) for each in (self.controller.probe, item))
        redo()
        self.controller.history.record(action, undo, redo)


class PhotoPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._menu, self._worker = PhotoMenu(controller, self), self.worker()
        self._pictured: Items | None = None
        self._explanation: Explanation | None = None
        self.photo, self.reading = PhotoMap("The picture and its map"), Elided(role="muted")
        self.photo.setObjectName("photo")
        self.photo.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.photo.hint = "Drop a picture here, paste one, or press Enter to open one."
        self.views = Segments(_VIEWS)
        saved_as(self.views, "try.map")
        clear = button("Clear", self._menu.clear, "Takes the picture away.")
        clear.setObjectName("clear")
        buttons = row(clear, teach_button(controller, lambda: controller.probe), None, self.views, spacing=4)
        card = Card("Photograph", (self.photo, 1), self.photo.key, self.reading, buttons, spacing=4)
        tip = "A picture from a file, the clipboard or the data."
        card.header.addWidget(menu_button("Load", self._menu.fill, tip, "flat"))
        self.verdict, self.sum = VerdictCard(controller.legend, 5), SumCard(controller.legend)
        self.notice = label(wrap=True)
        self.verdict.body.addWidget(self.notice)
        self.arithmetic = ArithmeticCard(controller)
        results = scrolling(column(self.verdict, self.sum, (self.arithmetic, 1000), None, spacing=GAP))
        self.setLayout(row((card, 1), (results, 1), spacing=GAP))

        self.follow(controller.probe_changed, controller.choices_changed)
        self.views.chosen.connect(self.photo.choose)
        self.sum.pair.changed.connect(self._show)
        self.photo.pointed.connect(self._read_patch)
        self.setAcceptDrops(True)

    def refresh(self) -> None:
        controller = self.controller
        item, frame, dataset = controller.probe, controller.frame, controller.dataset
        if item is not self._pictured:
            self._pictured = item
            self._worker.cancel()
            self.photo.show_picture(None if item is None else item.picture(0))
            self._deliver(None)
        needed = "" if dataset is None or controller.exported else still_needed(dataset)
        if item is None or not frame or needed:
            self._worker.cancel()
            self._deliver(None, needed)
        else:
            work, deliver = partial(frame.classifier.explain, item), partial(self._explained, frame)
            self._worker.ask(work, deliver, self._fail, patient=True)

    def _explained(self, frame: Frame, explanation: Explanation) -> None:
        self.sum.show_neighbours(explanation, None if self.controller.exported else frame.setup)
        self._deliver(explanation)

    def _fail(self, error: Exception) -> None:
        self._deliver(None, describe(error))

    def _deliver(self, explanation: Explanation | None, notice: str = "") -> None:
        self._explanation = explanation
        self.notice.setText(notice)
        self.notice.setVisible(bool(notice))
        self._show()

    def _show(self) -> None:
        explanation, legend = self._explanation, self.controller.legend
        self.verdict.show_explanation(
            explanation, "No picture yet." if self._pictured is None else "None yet."
        )
        contest = explanation if explanation and len(explanation.classes) > 1 else None
        hint = "The arithmetic appears here with the verdict."
        self.arithmetic.show_explanation(contest, self.sum.pair.of(contest), hint=hint)
        breakdown = self.arithmetic.table.breakdown
        found = self.photo.show_map(breakdown, legend)
        self.sum.setVisible(bool(breakdown))
        if breakdown:
            self.sum.show_sum(breakdown, found)
        if not found:
            self.arithmetic.notes.hide()  # the sum's card gives them in full
        self.views.setEnabled(bool(found or not breakdown))
        self._read_patch()

    def _read_patch(self) -> None:
        adds, patch, breakdown = self.photo.adds, self.photo.patch, self.arithmetic.table.breakdown
        text = "" if adds is None else "Point at a patch, or use the arrow keys, to read what it adds."
        if adds is not None and patch and breakdown:
            side = breakdown.names[bool(adds[patch] < 0)]
            text = f"Row {patch[0] + 1}, column {patch[1] + 1}: {addend(adds[patch])}, for {side}"
        self.reading.setText(text)
        self.photo.setAccessibleDescription(text or self.photo.hint)

    def arrange(self) -> None:
        self.arithmetic.setHidden(self.cramped)
        self.verdict.fit(self.room.height())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.controller.probe is None:
            self.photo.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.photo.hasFocus():
            self._menu.open()
        else:
            event.ignore()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_pictures(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if accept_pictures(event):
            self._menu.take(event.mimeData())
