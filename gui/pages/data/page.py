"""The items or the feature matrix, beside the classes or one text's words."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout

from gui.base import theme
from gui.pages.data.classes import ClassesPanel
from gui.pages.data.drawings import DrawingsPanel
from gui.pages.data.matrix import MatrixPanel
from gui.pages.data.rows import RowsPanel
from gui.pages.data.words import WordsPanel
from gui.state.controller import Controller
from gui.widgets.controls import Segments
from gui.widgets.layout import GAP, Card, row
from gui.widgets.page import Page


class DataPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.items = DrawingsPanel(controller) if controller.kind == "image" else RowsPanel(controller)
        self.matrix, self.classes = MatrixPanel(), ClassesPanel(controller)
        self.words = WordsPanel(controller)
        self.main = Segments(
            {"Items": "The items, to read and edit.", "Features": "The matrix that the model reads."}
        )
        self.side = Segments(
            {"Classes": "The classes and the split.", "Words": "The selected text’s TF and IDF."}
        )
        self._left, self._right = QStackedLayout(), QStackedLayout()
        left = Card("", row(self.main, (self.items.tools, 1)), (self._left, 1))
        right = Card("", self.side, (self._right, 1))
        for stack, panels in (
            (self._left, (self.items, self.matrix)),
            (self._right, (self.classes, self.words)),
        ):
            for panel in panels:
                stack.addWidget(panel)
        self.side.setVisible(controller.kind == "text")
        self.classes.heading.setVisible(controller.kind != "text")
        if controller.kind == "text" and controller.recipe.features == ("tf-idf",):
            self.side.select("Words")
        right.setFixedWidth(theme.pixels(370 if controller.kind == "text" else 320))
        self.setLayout(row((left, 1), right, spacing=GAP))
        self.follow(controller.choices_changed, controller.record_changed, self.main.chosen, self.side.chosen)
        self.items.table.selectionModel().selectionChanged.connect(self._show_words)

    def refresh(self) -> None:
        features = self.main.current() == "Features"
        self._left.setCurrentIndex(features)
        self._right.setCurrentIndex(self.side.current() == "Words")
        self.items.tools.setEnabled(not features)
        self.items.refresh()
        self.classes.refresh()
        frame = self.controller.frame
        self.matrix.set(
            frame.setup if frame and features and not self.controller.exported else None, self.controller
        )
        self._show_words()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not len(self.items.rows):
            self.items.table.setFocus()  # so that a new table can be typed into at once

    def _show_words(self) -> None:
        if self.side.current() == "Words":
            selected = self.items.selected()
            self.words.follow(self.items.labelled_row(selected[0]) if len(selected) else None)
