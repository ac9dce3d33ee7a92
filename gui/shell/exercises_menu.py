"""The commands that set an exercise, and that make up a practice problem."""

import secrets
from functools import partial

from PySide6.QtWidgets import QMenu, QSpinBox

from core.training.exercise import Exercise
from core.training.experiment import Experiment
from gui.shell.commands import TabMenu, has_items
from gui.shell.tab import Tab
from gui.shell.workspace import Workspace
from gui.state.capture import Capture
from gui.widgets.controls import Choice
from gui.widgets.dialogs import QuestionDialog
from gui.widgets.labels import label, name
from gui.widgets.layout import row

LAST_NUMBER = 9999
_HOW = "To ask about an item, put it on the Try page. To ask about a step, put the playhead just before it."


def _askable(capture: Capture) -> dict[str, Exercise]:
    from core.views.exercises import k_means
    from core.views.exercises.posing import problems

    (dataset, split), start = capture.choices.made().data, capture.record["k_means"]
    uses_k_means = capture.choices.recipe.textbook and (start or dataset.unlabelled)
    on_groups = k_means.exercises(dataset, split, start) if uses_k_means else {}
    if on_groups and not dataset.classes:
        return on_groups
    experiment = capture.trained()
    setup, model, item = experiment.setup(), experiment.classifier.model, experiment.probe
    steps = problems(setup, model, None)
    return on_groups | {
        asks: Exercise(asks=asks, step=capture.step, item=None if asks in steps else item)
        for asks in problems(setup, model, item)
    }


class Exercises:
    def __init__(self, window: Workspace, menu: QMenu) -> None:
        self._window, self._worker = window, window.worker()
        TabMenu(window, menu).add("Set an &exercise…", self._ask, shown=has_items)
        self.list_subjects(menu.addMenu("New p&ractice problem"))
        window.tab_added.connect(
            lambda tab: tab.controller.practice_requested.connect(partial(self.go_on, tab))
        )

    def _ask(self, tab: Tab) -> None:
        from core.presenters.problems import title_of

        def offer(found: dict[str, Exercise]) -> None:
            if tab not in self._window.tabs:
                return
            if not found:
                controller.tell(f"There is nothing to ask yet. {_HOW}")
                return
            asks = Choice("Question", characters=24)
            asks.offer([(key, title_of(key)) for key in found])
            text = f"Every page then hides the answer until it is revealed. {_HOW}"
            answers = {"Set it": lambda: controller.staging.set_exercise(found[str(asks.key())])}
            QuestionDialog(tab, "Set an exercise", text, answers, row(label("Ask for"), (asks, 1)))

        def fail(error: Exception) -> None:
            if tab in self._window.tabs:
                controller.complain(error)

        controller = tab.controller
        tab.finish_typing()
        if controller.exported:
            controller.tell("An exported model holds no data to set an exercise on.")
        else:
            self._worker.ask(partial(_askable, controller.capture()), offer, fail)

    def list_subjects(self, menu: QMenu) -> None:
        """Make `menu` offer a practice problem on each subject, with new numbers each time that it opens."""
        menu.aboutToShow.connect(partial(self._fill, menu))

    def _fill(self, menu: QMenu) -> None:
        from core.views.exercises.practice import SUBJECTS

        menu.clear()
        for subject in SUBJECTS:
            menu.addAction(subject, partial(self.practise, subject, 1 + secrets.randbelow(LAST_NUMBER)))
        menu.addSeparator()
        menu.addAction("By its number…", partial(self._by_number, list(SUBJECTS)))

    def _by_number(self, subjects: list[str]) -> None:
        subject, number = Choice("Subject", characters=16), QSpinBox(minimum=1, maximum=LAST_NUMBER)
        subject.offer([(each, each) for each in subjects])
        name(number, "Number")
        answers = {"Open": lambda: self.practise(str(subject.key()), number.value())}
        text = "The same number gives everyone the same problem."
        QuestionDialog(
            self._window, "A practice problem", text, answers, row((subject, 1), label("Number"), number)
        )

    def practise(self, subject: str, number: int, leaving: Tab | None = None) -> None:
        """Open a practice problem in a new tab. The tab `leaving` closes, unless it holds work or a file."""
        from core.views.exercises.practice import practice

        def add(made: Experiment) -> None:
            tab = self._window.add_tab(made, made.dataset.name, show=False)
            self._window.bring_forward(tab, partial(self._window.discard_if_idle, leaving))

        self._worker.ask(partial(practice, subject, number), add)

    def go_on(self, tab: Tab) -> None:
        if (exercise := tab.controller.staging.exercise) and exercise.practice:
            self.practise(exercise.practice[0], exercise.practice[1] % LAST_NUMBER + 1, tab)
