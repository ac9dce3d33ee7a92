"""Takes a tab from stop to stop, and makes a stop of what the tab shows."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.base.frozen import replace
from core.files.lessons import Lesson
from core.training.stop import MOST_STOPS, Stop
from core.training.stop_changes import same_dataset
from gui.shell.folds import STEP_PAGES, Folds, step_beside
from gui.shell.lessons.views import ViewSetter, view_of
from gui.state.choices import Choices
from gui.state.controller import Controller

STRIP, STEP = "strip", "step"
"""The keys in a stop's view for whether the strip is open, and whether the step is beside the page."""
_CHANGED = "This stop shows your changes. Lessons ▸ This stop ▸ Return shows it as it was written."


class Neighbours(NamedTuple):
    """The lessons before and after a bundled one."""

    before: Lesson | None = None
    after: Lesson | None = None


def _is_about_a_step(stop: Stop) -> bool:
    """Whether to show the step at a stop whose view does not say."""
    return stop.step is not None or (stop.page in ("Boundary", "Model") and not stop.beside)


class Guide(QObject):
    reading = Signal()
    """Emitted before the tab's state is read, so that whatever is being typed can be finished."""
    entering = Signal()
    """Emitted before the tab enters a stop, so that its present pages can be dropped."""
    entered = Signal(object)
    """Carries the name of the page to show, once a stop has been entered."""
    added = Signal()
    lesson_requested = Signal(object, int)
    """Carries the neighbouring lesson to open, and the position of the stop to open it at."""

    def __init__(
        self, controller: Controller, folds: Folds, parts: Callable[[], tuple[QWidget, QWidget]]
    ) -> None:
        """Build the guide. `parts` returns the page and the strip, whose controls make up a stop's view."""
        super().__init__(controller)
        self._controller, self._parts, self.stops = controller, parts, controller.stops
        self.setter, self.neighbours = ViewSetter(controller, parts), Neighbours()
        self._folds = folds
        self.authoring = not self.stops.all
        """Whether the author's controls are in sight. A lesson opens for reading, without them."""

    def beyond(self, by: int) -> Lesson | None:
        """Gives the lesson that a move of one stop leads to, if it leaves this one."""
        return None if 0 <= self.stops.place + by < len(self.stops.all) else self.neighbours[by > 0]

    def can_move(self, by: int) -> bool:
        return 0 <= self.stops.place + by < len(self.stops.all) or bool(self.beyond(by))

    def move(self, by: int) -> None:
        if lesson := self.beyond(by):
            self.lesson_requested.emit(lesson, lesson.stops - 1 if by < 0 else 0)
        elif self.can_move(by):
            self.go(self.stops.place + by)

    @property
    def changed(self) -> bool:
        """Whether the tab differs from the present stop as it was written."""
        return bool(self.stops.all and self._controller.kept_stops()[self.stops.place].original)

    @property
    def holds_only_copy(self) -> bool:
        """Whether the present stop holds the user's changes or items, and removing it would drop them."""
        others, choices = list(self._controller.kept_stops()), self._controller.choices
        stop = others.pop(self.stops.place)
        elsewhere = any(same_dataset(other.dataset, stop.dataset) for other in others)
        return bool(others and (stop.original or (choices.own and not elsewhere)))

    def begin(self, place: int) -> None:
        """Enter the stop at `place` without recording an undo step."""
        self._enter(place, self.stops.all[place])

    def go(self, place: int) -> None:
        """Go to the stop at `place` as an undoable action, keeping the user's changes in the one left."""
        controller, left, edited = self._controller, self.stops.place, self._controller.choices.edited
        undo, redo = partial(self._move, left, self.present()), partial(self._move, place)
        controller.history.record(f"Go to stop {place + 1}", undo, redo)
        redo()
        kept = self.stops.all[left]
        if edited and kept.data not in (kept.as_written().data, self.stops.all[place].data):
            controller.tell(f"Your changes to the data are kept at stop {left + 1}.")

    def _move(self, place: int, seen: Stop | None = None) -> None:
        self.reading.emit()
        self._controller.keep_changes()
        stop = self.stops.all[place]
        self._enter(place, replace(stop, step=seen.step, page=seen.page, view=seen.view) if seen else stop)

    def _enter(self, place: int, stop: Stop) -> None:
        self.entering.emit()
        self.stops.point_at(place)
        self._controller.enter(Choices.at(stop), stop)
        if stop.original and not self.stops.assignment:  # an answer is a change too
            self._controller.tell(_CHANGED)
        steps = {step_beside(page): page == "Boundary" for page in STEP_PAGES}
        steps[step_beside(stop.page)] = bool(stop.view.get(STEP, _is_about_a_step(stop)))
        self._folds.set({"strip": stop.view.get(STRIP) is not False, **steps})
        self.entered.emit(stop.page)
        self.setter.show({key: value for key, value in stop.view.items() if key not in (STRIP, STEP)})

    def reset(self) -> None:
        """Enters the present stop as it was written, and drops the changes that were made there."""
        if not self.changed:
            self.go(self.stops.place)
            return
        self._controller.keep_changes()
        kept = self.stops.all[self.stops.place]
        undo, redo = partial(self._put_back, kept), partial(self._put_back, kept.as_written())
        self._controller.history.record("Return to the stop", undo, redo)
        redo()

    def _put_back(self, stop: Stop) -> None:
        self.stops.put_back(stop)
        self._enter(self.stops.place, stop)

    def present(self) -> Stop:
        """Return the tab's state and view as a stop, with no note."""
        self.reading.emit()
        page, strip = self._parts()
        view = view_of([page]) | {STRIP: False}
        if self._folds.is_open("strip"):
            # The strip outlives a stop, so what is under its More must be saved too.
            view = view_of([page]) | view_of([strip], hidden_too=True)
            view[STEP] = self._folds.is_open(step_beside(self._controller.page))
        return replace(self._controller.as_stop(), view=view)

    def add(self, stop: Stop | None = None) -> None:
        """Add a stop for the tab's present state, or add `stop`, made from another tab, and go to it."""
        history = self._controller.history
        if self._controller.exported:
            self._controller.tell("An exported model cannot be trained again, so it can have no stops.")
            return
        if len(self.stops.all) >= MOST_STOPS:
            self._controller.tell(f"A lesson can have up to {MOST_STOPS} stops.")
            return
        if not (stop and self.stops.all):  # the tab's own state needs a stop before another tab's is entered
            self.stops.add(self.present())
        if stop:
            self.stops.add(stop, stay=True)
            self.go(self.stops.place + 1)
            history.join()
        self.authoring = True
        self.added.emit()

    def start_authoring(self) -> None:
        self.authoring = True
        self.stops.changed.emit()

    def update(self) -> None:
        """Writes the present state in the place of the present stop."""
        if self.stops.all:
            self.stops.update(self.present())

    def remove(self) -> None:
        """Remove the present stop after moving to a neighbour, as one step of undo."""
        place, history = self.stops.place, self._controller.history
        if len(self.stops.all) > 1:
            self.go(place - 1 if place else 1)
            self.stops.remove(place)
            history.join()
            self._controller.tell("")
        elif self.stops.all:
            self.stops.remove(place)
