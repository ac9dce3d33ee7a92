"""The dialog in which a lecturer gathers the questions of an assignment."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit

from core.base.frozen import replace
from core.presenters.problems import title_of
from core.training.assignment import FOR_HOMEWORK
from core.training.stop import Stop
from core.views.exercises.assignments import gathered
from core.views.exercises.practice import SUBJECTS
from gui.base import theme
from gui.shell.tab import Tab
from gui.shell.workspace import Workspace
from gui.state.workers import Worker
from gui.widgets.banner import Banner
from gui.widgets.controls import Choice, button
from gui.widgets.labels import label, name
from gui.widgets.layout import column, row
from gui.widgets.table import TableView

_HOW = (
    "A practice problem gives each student other numbers. To ask a question of your own, first set it as an "
    "exercise in a tab. The file then holds that tab’s note and all of its data."
)


def _exercises_in(tab: Tab) -> Iterator[tuple[str, Stop]]:
    """Yield the tab's exercise, or those of its lesson, each with a title."""
    controller = tab.controller
    for stop in controller.kept_stops() or [replace(controller.as_stop(), note=controller.note)]:
        if stop.exercise:
            yield f"{tab.document.title}: {title_of(stop.exercise.asks)}", stop


class SettingDialog(QDialog):
    gathered = Signal(object)
    """Carries the assignment, once it is ready to be saved."""

    def __init__(self, window: Workspace) -> None:
        super().__init__(window)
        self.setWindowTitle("Set an assignment")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        own = [found for tab in window.tabs for found in _exercises_in(tab)]
        self._offered: list[tuple[str, Stop | str]] = [
            *own,
            *((f"Practice: {each}", each) for each in SUBJECTS),
        ]
        self._questions = self._offered[: len(own)]
        self._worker, self.banner = Worker(self), Banner()
        self.finished.connect(self._worker.close)
        self._title, self._table = QLineEdit("Homework"), TableView("Questions")
        name(self._title, "Title")
        self._choice = Choice("Question to add", characters=24)
        self._choice.offer([(place, title) for place, (title, _) in enumerate(self._offered)])
        self._hints = QCheckBox("Students may check their answers, and get hints")
        self._hints.setChecked(True)
        tools = button("Add", self._add), button("Move up", self._move_up), button("Remove", self._remove)
        parts = (
            row(label("Title"), (self._title, 1)),
            (self._table, 1),
            row((self._choice, 1), *tools),
            label(_HOW, "muted", wrap=True),
            self._hints,
            label(FOR_HOMEWORK, wrap=True),
            self.banner,
            row(None, button("Cancel", self.reject), button("Save…", self._gather, role="primary")),
        )
        self.setLayout(column(*parts, spacing=12, margin=20))
        self.resize(theme.pixels(660), theme.pixels(480))
        self._show(0)

    def _show(self, selected: int) -> None:
        rows = [
            (str(number), title, "vary with the ID" if isinstance(question, str) else "the same for all")
            for number, (title, question) in enumerate(self._questions, 1)
        ]
        self._table.show_rows(("", "question", "numbers"), rows, stretch=1)
        self._table.selectRow(min(selected, len(rows) - 1))

    def _add(self) -> None:
        self._questions.append(self._offered[self._choice.currentIndex()])
        self._show(len(self._questions))

    def _move_up(self) -> None:
        if (place := self._table.currentIndex().row()) > 0:
            self._questions.insert(place - 1, self._questions.pop(place))
            self._show(place - 1)

    def _remove(self) -> None:
        if (place := self._table.currentIndex().row()) >= 0:
            del self._questions[place]
            self._show(place)

    def _gather(self) -> None:
        questions = [question for _, question in self._questions]
        work = partial(gathered, self._title.text(), questions, self._hints.isChecked())
        self._worker.ask(work, self.gathered.emit, self.banner.complain)
