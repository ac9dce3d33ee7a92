"""The Try page of an exercise: what is given, a field for each line of the working, and the reveal."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QLineEdit

from core.base.errors import InputError
from core.base.formatting import counted
from core.presenters.problems import WorkedLine
from core.training.exercise import Exercise
from core.views.exercises.marking import Marking, illegible, mark
from core.views.exercises.posing import Posed, pose, pose_k_means
from gui.base import theme
from gui.base.problems import describe
from gui.state.choices import Choices
from gui.state.controller import Controller
from gui.widgets.banner import Banner
from gui.widgets.controls import Choice, button, saved_as
from gui.widgets.labels import Elided, label, name, restyle
from gui.widgets.layout import GAP, Card, column, empty, row, scrolling
from gui.widgets.page import Page
from gui.widgets.worksheet import SheetText


def _posed(choices: Choices, exercise: Exercise) -> Posed:
    if exercise.k_means:
        return pose_k_means(*choices.made().data, exercise)
    return pose(choices.setup(None), exercise)


class ExercisePage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.posed: Posed | None = None
        self.fields: list[QLineEdit | Choice] = []
        self._worker, self._staging, self._asked = self.worker(), controller.staging, object()
        self.givens, self.solution = SheetText("What is given"), SheetText("The solution")
        self.prompt, self.marking = label(role="strong", wrap=True), Banner()
        self.marking.dismiss.hide()
        self._wrong: WorkedLine | None = None
        self._rule_shown = False
        self._hint = button("Show the rule", self._give_hint)
        self._hint.setObjectName("hint")
        self._hint.hide()
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(4)
        self._form = scrolling(column(self._grid, None))
        self._check = button(
            "Check", self._mark, "Takes decimals or fractions, such as 0.25 or 1/4.", "primary"
        )
        self._clear = button(
            "Clear", self._staging.clear_answers, "Empties the answers, which are saved with the tab."
        )
        self._reveal = button("Reveal", self._toggle, "Shows the solution, and brings back every page.")
        self._reveal.setObjectName("reveal")
        self._another = button("Another", controller.practice_requested.emit, "Poses the next problem.")
        end = button("End the exercise", partial(self._staging.set_exercise, None), role="flat")
        asked = Card("Exercise", self.prompt, (self._form, 1), (self.solution, 1), self.marking)
        asked.header.addWidget(end)
        self._assignment = controller.stops.assignment
        self._gives_hints = not self._assignment or self._assignment.hints
        if self._assignment:  # it offers no answers, and takes none until the student has started a copy
            for control in (end, self._reveal):
                control.hide()
            for part in (self._form, self._clear):
                part.setEnabled(bool(self._assignment.student))
        asked.body.addLayout(row(self._hint, None))
        asked.body.addLayout(row(self._check, self._clear, self._reveal, None, self._another))
        self.setLayout(row((Card("Given", (self.givens, 1)), 1), (asked, 1), spacing=GAP))
        self.follow(controller.choices_changed)
        self._staging.answers_replaced.connect(self._refill)

    def refresh(self) -> None:
        choices, exercise, concealed = (
            self.controller.choices,
            self._staging.exercise,
            self._staging.concealed,
        )
        if exercise and choices.split and choices is not self._asked:
            self._asked, self.posed = choices, None
            self._worker.ask(partial(_posed, choices, exercise), self._pose, self._fail)
        self.givens.set(self.posed.givens if self.posed else ())
        self.solution.set(self.posed.solution if self.posed and not concealed else ())
        self.solution.setHidden(concealed)
        self._form.setVisible(concealed and bool(self.posed))
        self._check.setVisible(concealed and self._gives_hints)
        self._clear.setVisible(concealed)
        self._check.setEnabled(bool(self.posed) and self._form.isEnabled())
        self._reveal.setText("Reveal" if concealed else "Hide again")
        self._reveal.setAccessibleName(self._reveal.text())
        self._another.setVisible(bool(exercise and exercise.practice and not self._assignment))

    def _pose(self, posed: Posed) -> None:
        problem, self.posed = posed.problem, posed
        self.prompt.setText(problem.prompt)
        self._tell("")
        empty(self._grid)
        lines, count = list(problem.lines().items()), len(problem.working)
        answers = [self._field(key, line, "strong") for key, line in lines[count:]]
        if problem.working:
            use = "Check finds the first that differs" if self._gives_hints else "your working is handed in"
            hint = label(f"Fill in any of these too, and {use}.", "muted", wrap=True)
            self._grid.addWidget(hint, self._grid.rowCount(), 0, 1, 2)
        self.fields = [*(self._field(key, line, "") for key, line in lines[:count]), *answers]
        self.refresh()

    def _field(self, key: str, line: WorkedLine, role: str) -> QLineEdit | Choice:
        field: QLineEdit | Choice
        typed = self._staging.answers.get(key, "")
        if isinstance(line.value, str):
            field, dataset = Choice(line.name), self.controller.dataset
            saved_as(field, "")  # the exercise holds its answers
            field.offer([(each, each) for each in ("", *(() if dataset is None else dataset.classes))], typed)
            field.chosen.connect(partial(self._answer, key))
        else:
            wanted = counted(len(line.value), "number") if line.value[1:] else ""
            field = QLineEdit(typed, placeholderText=wanted)
            field.textChanged.connect(partial(self._answer, key))
            field.editingFinished.connect(partial(self._check_legible, field, line))
            field.returnPressed.connect(self._mark)
        name(field, line.name)
        field.setFixedWidth(theme.pixels(170))
        self._grid.addWidget(Elided(line.name, role), place := self._grid.rowCount(), 0)
        self._grid.addWidget(field, place, 1)
        return field

    def _answer(self, key: str, text: str) -> None:
        self._staging.set_answers(self._staging.answers | {key: text})

    def _check_legible(self, field: QLineEdit, line: WorkedLine) -> None:
        """Warn of an answer that cannot be read, since an assignment has no Check button to say so."""
        if not self._gives_hints:
            self._tell(illegible(field.text(), line), "warning")

    def _refill(self) -> None:
        if self.posed:
            self._pose(self.posed)

    def _fail(self, error: Exception) -> None:
        self.prompt.setText("")
        self._tell(describe(error), "error")

    def _mark(self) -> None:
        if not (self.posed and self._gives_hints):
            return
        try:
            found = mark(self.posed, list(map(_text, self.fields)))
        except InputError as error:
            found = Marking(False, str(error))
        wrong = None if found.line is None else list(self.posed.problem.lines().values())[found.line]
        again = wrong is not None and wrong is self._wrong
        self._tell(found.message, "info" if found.right else "warning", wrong)
        if again and not self._rule_shown:
            self._give_hint()
        for place, field in enumerate(self.fields):
            restyle(field, "differs", place == found.line)

    def _tell(self, message: str, level: str = "info", wrong: WorkedLine | None = None) -> None:
        self.marking.tell(message, level)
        self._wrong = wrong
        self._offer_hint(rule_shown=not (wrong and wrong.rule))

    def _offer_hint(self, rule_shown: bool) -> None:
        self._rule_shown = rule_shown
        self._hint.setText("Show this line’s answer" if rule_shown else "Show the rule")
        self._hint.setAccessibleName(self._hint.text())
        self._hint.setVisible(self._wrong is not None and not (rule_shown and self._assignment))

    def _give_hint(self) -> None:
        """Add the wrong line's rule to the message or, if that is there already, show the line worked out."""
        assert self._wrong
        if self._rule_shown:
            self._tell(self._wrong.worked)
        else:
            self.marking.tell(f"{self.marking.message.text()}\nThe rule: {self._wrong.rule}.", "warning")
            self._offer_hint(rule_shown=True)

    def _toggle(self) -> None:
        """Reveal or hide the solution, and move the playhead to the step that was asked about."""
        exercise = self._staging.exercise
        self._tell("")
        self._staging.reveal(self._staging.concealed)
        if exercise and exercise.step is not None:
            self.controller.player.seek(exercise.step + (exercise.item is None))


def _text(field: QLineEdit | Choice) -> str:
    return field.text() if isinstance(field, QLineEdit) else str(field.key())
