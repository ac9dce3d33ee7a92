"""What a teacher has set up in one tab: an exercise, a second model to compare, and a start for k-means."""

from collections.abc import Hashable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from core.base.frozen import replace
from core.models.k_means import Start
from core.training.exercise import Exercise
from core.training.experiment import Experiment
from core.training.recipe import Recipe
from core.training.stop import Stop
from gui.state.document import Document
from gui.state.history import History


class _State(NamedTuple):
    exercise: Exercise | None = None
    beside: Recipe | None = None
    k_means: Start | None = None


class Staging(QObject):
    exercise_changed = Signal()
    """Emitted when the exercise is set, ended, revealed or hidden again."""
    beside_changed = Signal()
    k_means_changed = Signal()
    answered = Signal()
    answers_replaced = Signal()
    """Emitted when the answers are cleared, or brought back by undo."""

    def __init__(self, saved: Experiment | None, document: Document, history: History) -> None:
        super().__init__(document)
        self._document, self._history = document, history
        self._answers: dict[Exercise, dict[str, str]] = {}
        """What was last filled in for each exercise, which comes back if undo brings the exercise back."""
        self.enter(saved)

    def enter(self, state: Experiment | Stop | None) -> None:
        """Take the exercise, second model and k-means start from `state`, with the answer hidden."""
        self._state = _State(state.exercise, state.beside, state.k_means) if state else _State()
        self._revealed = False
        if self.exercise:
            self._answers[self.exercise] = self.exercise.answers

    @property
    def exercise(self) -> Exercise | None:
        return self._state.exercise

    @property
    def beside(self) -> Recipe | None:
        return self._state.beside

    @property
    def k_means(self) -> Start | None:
        return self._state.k_means

    @property
    def concealed(self) -> bool:
        return self.exercise is not None and not self._revealed

    @property
    def why_concealed(self) -> str:
        if self.exercise and self.exercise.question:
            return "This would give the answer away, so an assignment keeps it hidden."
        return "This would give the exercise away. Reveal its answer first, on the Try page."

    def record(self) -> dict[str, Any]:
        """The exercise, second model and k-means start, as the fields that an experiment or stop saves."""
        exercise = self.exercise and replace(self.exercise, answers=self.answers)
        return {"exercise": exercise, "beside": self.beside, "k_means": self.k_means}

    @property
    def answers(self) -> dict[str, str]:
        return self._answers.get(self.exercise, {}) if self.exercise else {}

    def set_answers(self, answers: dict[str, str]) -> None:
        filled = {line: text for line, text in answers.items() if text}
        if self.exercise and filled != self.answers:
            self._answers[self.exercise] = filled
            self.answered.emit()

    def clear_answers(self) -> None:
        if self.answers:
            undo, redo = partial(self._replace_answers, self.answers), partial(self._replace_answers, {})
            self._history.record("Clear the answers", undo, redo)
            redo()

    def _replace_answers(self, answers: dict[str, str]) -> None:
        self.set_answers(answers)
        self.answers_replaced.emit()

    def reveal(self, shown: bool) -> None:
        self._revealed = shown
        self.exercise_changed.emit()

    def set_exercise(self, exercise: Exercise | None) -> None:
        self._change(self._state._replace(exercise=exercise), f"{'Set' if exercise else 'End'} the exercise")

    def set_beside(self, recipe: Recipe | None) -> None:
        self._change(self._state._replace(beside=recipe), "Choose the model beside")

    def set_k_means(self, start: Start, gesture: Hashable = None) -> None:
        self._change(self._state._replace(k_means=start), "Start k-means", gesture)

    def clear(self) -> bool:
        """Remove the exercise, second model and k-means start. Return whether there were any."""
        if staged := any(self._state):
            self._change(_State(), "Clear the stage")
        return staged

    def _change(self, state: _State, label: str, gesture: Hashable = None) -> None:
        self._history.record(
            label, partial(self._set_state, self._state), partial(self._set_state, state), gesture
        )
        self._set_state(state)

    def _set_state(self, state: _State) -> None:
        before, self._state = self._state, state
        if state.exercise is not before.exercise:
            self._document.touch()
            self.reveal(False)
        if (state.beside, state.k_means) != (before.beside, before.k_means) and self._document.stored:
            self._document.touch()
        if state.beside != before.beside:
            self.beside_changed.emit()
        self.k_means_changed.emit()
