"""Takes a tab from stop to stop, and makes a stop of what the tab shows."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.base.frozen import replace
from core.files.lessons import Lesson
from core.training.stop import MOST_STOPS, Stop
from gui.shell.lessons.views import ViewSetter, view_of
from gui.state.choices import Choices
from gui.state.controller import Controller

STRIP = "Training strip"
"""A view holds False under this name while the strip is folded away."""
_SET_ASIDE = "The changes that you made to the data are in no stop. Undo brings them back."


class Neighbours(NamedTuple):
    """The lessons before and after a bundled one."""

    before: Lesson | None = None
    after: Lesson | None = None


class Guide(QObject):
    entering = Signal()
    """The tab is about to take another state, of which its present pages must hear nothing."""
    entered = Signal(object)
    """The tab should show this stop's page."""
    added = Signal()
    lesson_requested = Signal(object, bool)
    """The way leads on to this lesson, at its last stop or else its first."""

    def __init__(self, controller: Controller, parts: Callable[[], Sequence[QWidget]]) -> None:
        """`parts` gives the page and the strip, whose controls make up the view."""
        super().__init__(controller)
        self._controller, self._parts, self.stops = controller, parts, controller.stops
        self.setter, self.neighbours = ViewSetter(controller, parts), Neighbours()
        self.strip_folded = False

    def beyond(self, by: int) -> Lesson | None:
        """Gives the lesson that a move of one stop leads to, if it leaves this one."""
        return None if 0 <= self.stops.place + by < len(self.stops.all) else self.neighbours[by > 0]

    def can_move(self, by: int) -> bool:
        return 0 <= self.stops.place + by < len(self.stops.all) or bool(self.beyond(by))

    def move(self, by: int) -> None:
        if lesson := self.beyond(by):
            self.lesson_requested.emit(lesson, by < 0)
        elif self.can_move(by):
            self.go(self.stops.place + by)

    def begin(self, place: int) -> None:
        """Enters a stop, with nothing to undo."""
        self._enter(place, self.stops.all[place], Choices.at(self.stops.all[place]))

    def go(self, place: int) -> None:
        controller, stop = self._controller, self.stops.all[place]
        left = controller.choices
        undo = partial(self._enter, self.stops.place, self.present(), left)
        redo = partial(self._enter, place, stop, Choices.at(stop))
        controller.history.record(f"Go to stop {place + 1}", undo, redo)
        redo()
        if self._in_no_stop(left):
            controller.tell(_SET_ASIDE)

    def _in_no_stop(self, choices: Choices) -> bool:
        return choices.edited and all(each.dataset is not choices.dataset for each in self.stops.all)

    def _enter(self, place: int, stop: Stop, choices: Choices) -> None:
        self.entering.emit()
        self.stops.point_at(place)
        self._controller.enter(choices, stop)
        if self._in_no_stop(choices):  # undo has brought back edits that a save since then left out
            self._controller.document.touch()
        self.strip_folded = stop.view.get(STRIP) is False
        self.entered.emit(stop.page)
        self.setter.show({name: value for name, value in stop.view.items() if name != STRIP})

    def present(self) -> Stop:
        """Gives the tab as it is now, with no note."""
        controller, choices = self._controller, self._controller.choices
        return Stop(
            recipe=choices.recipe.with_settings(controller.settings) if choices.split else choices.recipe,
            data=choices.dataset,
            split=choices.split,
            step=controller.player.chosen_step,
            page=controller.page,
            view=view_of(self._parts()) | ({STRIP: False} if self.strip_folded else {}),
            probe=controller.probe,
            **controller.staging.record(),
        )

    def add(self, stop: Stop | None = None) -> None:
        """Adds the present state, or goes to a stop that was made from another tab."""
        if self._controller.exported:
            self._controller.tell("An exported model cannot be trained again, so it can have no stops.")
        elif len(self.stops.all) >= MOST_STOPS:
            self._controller.tell(f"A lesson can have up to {MOST_STOPS} stops.")
        else:
            self.stops.add(stop or self.present())
            if stop:
                self.go(self.stops.place)
            self.added.emit()

    def update(self) -> None:
        """Whatever else the stop holds, such as its note, stays."""
        if stop := self.stops.current:
            now = self.present()
            state = ("recipe", "data", "split", "step", "page", "view", "probe", "exercise", "beside")
            self.stops.update(replace(stop, **{name: getattr(now, name) for name in state}))

    def remove(self) -> None:
        """Goes to a neighbouring stop first. One undo takes back both."""
        place, history = self.stops.place, self._controller.history
        if len(self.stops.all) > 1:
            self.go(place - 1 if place else 1)
            self.stops.remove(place)
            history.join()
        elif self.stops.all:
            self.stops.remove(place)
