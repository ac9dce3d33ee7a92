"""The bar above an assignment: whose copy it is, how much is answered, and how to hand it in."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from core.base.formatting import counted
from core.training.assignment import FOR_HOMEWORK, LONGEST_NAME
from core.training.stop_changes import same_question
from gui.base import theme
from gui.state.controller import Controller
from gui.widgets.banner import Banner
from gui.widgets.controls import button
from gui.widgets.labels import Elided, label, name
from gui.widgets.layout import GAP, Card, column, row

_ALTERED = "You have changed this question, but it is marked as it was set. Undo brings it back."


class StudentBar(QWidget):
    start_requested = Signal(str, str)
    """Asks for a copy of the assignment, with the student's name and ID."""
    save_requested = Signal()
    sheet_requested = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        assignment = controller.stops.assignment
        assert assignment
        self._controller, self._assignment = controller, assignment
        self._name = self._field("Your name", assignment.name, 170)
        self._id = self._field("Your ID", assignment.student_id, 110)
        if assignment.student:
            self._start = button("Change", self._request, "Another ID gives other numbers where they vary.")
        else:
            self._start = button("Start", self._request, "Makes your own copy to answer.", "primary")
        self._save = button("Save to hand in", self.save_requested.emit, "Hand in the file that this saves.")
        sheet = button(
            "Sheet…", self.sheet_requested.emit, "Writes the questions as a page to print.", "flat"
        )
        self._status, self._warning = Elided(role="muted"), Banner()
        self._warning.dismiss.hide()
        self.setToolTip(FOR_HOMEWORK)
        who = label("Name"), self._name, label("ID"), self._id, self._start
        card = Card("", row(*who, (self._status, 1), sheet, self._save))
        card.body.setContentsMargins(14, 6, 10, 6)
        self.setLayout(layout := column(card, self._warning))
        layout.setContentsMargins(GAP, GAP, GAP, 0)
        for signal in (
            controller.staging.answered,
            controller.staging.exercise_changed,
            controller.choices_changed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def _field(self, title: str, text: str, width: int) -> QLineEdit:
        field = QLineEdit(text, maxLength=LONGEST_NAME)
        field.setMaximumWidth(theme.pixels(width))
        field.textEdited.connect(self._refresh)
        field.returnPressed.connect(lambda: self._start.click())
        name(field, title)
        return field

    def _request(self) -> None:
        self.start_requested.emit(self._name.text(), self._id.text())

    def _refresh(self) -> None:
        assignment, stops = self._assignment, self._controller.kept_stops()
        typed = self._name.text().strip(), self._id.text().strip()
        is_new = typed != (assignment.name, assignment.student_id)
        self._start.setEnabled(all(typed) and is_new)
        self._start.setVisible(is_new or not assignment.student)
        self._save.setVisible(bool(assignment.student) and not is_new)
        asked = [stop.exercise for stop in stops if stop.exercise and stop.exercise.question]
        answered = sum(any(key.startswith("answer") for key in each.answers) for each in asked)
        progress = f"{answered} of {counted(len(asked), 'question')} answered"
        self._status.setText(progress if assignment.student else "Enter your name and ID to start.")
        stop = stops[self._controller.stops.place] if stops else None
        self._warning.tell("" if not stop or same_question(stop.as_written(), stop) else _ALTERED, "warning")
