"""The items, the feature matrix, the labelling queue or the suspect labels, with a card beside them."""

from functools import cached_property

from PySide6.QtGui import QShowEvent

from gui.base import theme
from gui.pages.data.classes import ClassesPanel
from gui.pages.data.drawings import DrawingsPanel
from gui.pages.data.matrix import MatrixPanel
from gui.pages.data.panel import ItemsPanel
from gui.pages.data.photos import PhotosPanel
from gui.pages.data.queue import GainCurve, Queue
from gui.pages.data.rows import RowsPanel
from gui.pages.data.split import SplitPanel
from gui.pages.data.suspects import Suspects
from gui.pages.data.words import WordsPanel
from gui.state.controller import Controller
from gui.widgets.controls import Option, Segments, saved_as
from gui.widgets.layout import GAP, Card, Stack, column, row
from gui.widgets.page import Page

_PANELS: dict[str, type[ItemsPanel]] = {"image": DrawingsPanel, "photo": PhotosPanel}
_VIEWS = {
    "items": Option("Items", "The items, to read and edit."),
    "features": Option("Features", "The matrix that the model reads."),
    "split": Option("Split", "How the items are kept apart, and which columns are left out."),
    "queue": Option("Queue", "The unlabelled item most worth labelling, and a key for each class."),
    "suspects": Option("Suspects", "The labels most likely to be wrong."),
}

_SIDES = {
    "classes": Option("Classes", "The classes and the split."),
    "words": Option("Words", "The selected text’s TF and IDF."),
}


class DataPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.items = _PANELS.get(controller.kind, RowsPanel)(controller)
        self.classes = ClassesPanel(controller)
        self.main = Segments(_VIEWS)
        saved_as(self.main, "data.view")
        self.side = Segments(_SIDES)
        saved_as(self.side, "data.side")
        self._left, self._right = Stack(self.items), Stack(self.classes)
        left = Card("", (self._left, 1))
        right = self._side_card = Card("", self.side, (self._right, 1))
        self.classes.heading.setVisible(controller.kind != "text")
        if controller.kind == "text" and controller.recipe.features == ("tf-idf",):
            self.side.select("words")
        self._top = row(self.main, self.items.tools, None, spacing=20)
        self._body = row((left, 1), right, spacing=GAP)
        self.setLayout(column(self._top, (self._body, 1)))
        self._learnt: Page | None = None
        self.follow(controller.choices_changed, controller.record_changed, self.main.chosen, self.side.chosen)
        self.items.table.selectionModel().selectionChanged.connect(self._show_words)

    @cached_property
    def matrix(self) -> MatrixPanel:
        return self._left.add(MatrixPanel())

    @cached_property
    def split(self) -> SplitPanel:
        return self._left.add(SplitPanel(self.controller))

    @cached_property
    def queue(self) -> Queue:
        return self._left.add(Queue(self.controller))

    @cached_property
    def suspects(self) -> Suspects:
        return self._left.add(Suspects(self.controller))

    @cached_property
    def words(self) -> WordsPanel:
        return self._right.add(WordsPanel(self.controller))

    @cached_property
    def gain(self) -> GainCurve:
        return self._right.add(GainCurve(self.controller))

    def show_beside(self, learnt: Page) -> None:
        """Show a page with the trained model beside the items, so that a typed problem has its answer."""
        self._learnt = learnt
        self.side.set({"model": Option("Answer", "What the model learns from these items.")} | _SIDES)
        self.side.select("model" if self.side.current() == "classes" else self.side.current())
        self.side.tuck(() if self.controller.kind == "text" else ("words",))
        self._top.addWidget(self.side)
        self._body.addWidget(learnt)

    def refresh(self) -> None:
        dataset, view = self.controller.dataset, self.main.current()
        waiting = view == "queue" or (dataset is not None and bool(dataset.unlabelled))
        offered = [key for key in _VIEWS if waiting or key != "queue"]
        self.main.offer(offered[: 1 if self.controller.staging.concealed else None])
        self._left.show_view(self.matrix if view == "features" else getattr(self, view))
        shows_words = self.side.current() == "words"
        self._right.show_view(self.gain if view == "queue" else self.words if shows_words else self.classes)
        self.main.tuck(() if dataset is None or len(dataset) else ("features", "split", "suspects"))
        self.arrange()
        self.side.setVisible((self.controller.kind == "text" or bool(self._learnt)) and view != "queue")
        if view == "items":
            self.items.refresh()
        self.items.tools.setVisible(view == "items" and not self.items.table.isHidden())
        self.classes.refresh()
        if view == "features":
            frame = None if self.controller.exported else self.controller.frame
            self.matrix.set(frame.setup if frame else None, self.controller)
        self._show_words()

    def arrange(self) -> None:
        wanted = theme.pixels(370 if self.controller.kind == "text" else 320)
        self._side_card.setFixedWidth(min(wanted, round(0.39 * self.room.width())))
        answering = self.side.current() == "model" and self.main.current() == "items"
        lists_classes = isinstance(self.items, PhotosPanel) and self.main.current() == "items"
        needless = self.main.current() == "suspects" or answering or lists_classes
        self._side_card.setHidden(needless or self.cramped)
        if self._learnt:
            self._learnt.setFixedWidth(round(0.58 * self.room.width()))
            self._learnt.setVisible(answering and not self.cramped)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.main.current() == "items" and not len(self.items.rows):
            self.items.table.setFocus()  # so that a new table can be typed into at once

    def _show_words(self) -> None:
        if self.side.current() == "words" and self.main.current() == "items":
            selected = self.items.selected()
            self.words.follow(self.items.labelled_row(selected[0]) if len(selected) else None)
