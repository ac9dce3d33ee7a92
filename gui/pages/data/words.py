"""The selected text's words, each with its count, TF, IDF and TF-IDF."""

import math
from functools import partial

from PySide6.QtWidgets import QHeaderView, QWidget

from core.base.worksheet import fixed
from core.training.preparation import Setup
from core.views.text.word_table import Word, word_table
from gui.base import theme
from gui.state.controller import Controller
from gui.widgets.controls import saved_as
from gui.widgets.labels import label
from gui.widgets.layout import column
from gui.widgets.table import Cell, TableView

_HEADERS = ("word", "count", "TF", "IDF", "TF-IDF")


class WordsPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self._worker = controller, controller.worker(self)
        self.table, self.notes = TableView("Count, TF, IDF and TF-IDF", 22), label(role="muted", wrap=True)
        saved_as(self.table, "data.words")
        self.setLayout(column((self.table, 1), self.notes))
        self._asked: tuple[object, ...] = ()

    def follow(self, row: int | None) -> None:
        frame = self._controller.frame
        # After an edit, a row's number means something else in the frame's older dataset.
        setup = frame.setup if frame and frame.setup.dataset is self._controller.dataset else None
        if (asked := (setup, row, theme.tokens)) == self._asked:
            return
        self._asked = asked
        if setup and row is not None:
            self._worker.ask(partial(word_table, setup, row), partial(self._show, setup))
        else:
            self._worker.cancel()
            self.table.show_rows(_HEADERS, [], numeric=range(1, 5))
            self.notes.setText("Select a text to see its words.")

    def _show(self, setup: Setup, words: list[Word]) -> None:
        length, faint = sum(word.times for word in words if not math.isnan(word.tf)), theme.colour("faint")

        def cells(word: Word) -> list[Cell | str]:
            if math.isnan(word.tf):
                return [Cell(text, colour=faint) for text in (word.word, str(word.times), "", "", "ignored")]
            figures = (Cell(fixed(value) if value else "0", value) for value in (word.idf, word.tf_idf))
            return [word.word, str(word.times), Cell(f"{word.times}/{length}", word.tf), *figures]

        self.table.show_rows(_HEADERS, list(map(cells, words)), numeric=range(1, 5))
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        notes = [
            f"TF = count / known words. IDF = log({len(setup.train):,} training texts / those with the word)."
        ]
        notes.append("The log is natural, with no +1.")
        if setup.settings.get("damp") or setup.settings.get("unit-length"):
            notes.append("The model’s features are then damped or scaled, as set.")
        self.notes.setText(" ".join(notes))
