"""One tab's note, and the stops that make it a lesson. Undo takes back every change to them."""

from collections.abc import Hashable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from core.base.frozen import replace
from core.training.experiment import Experiment
from core.training.stop import Stop
from gui.state.document import Document
from gui.state.history import History


class _State(NamedTuple):
    stops: tuple[Stop, ...] = ()
    place: int = 0
    note: str = ""


class Stops(QObject):
    changed = Signal()

    def __init__(self, saved: Experiment | None, document: Document, history: History) -> None:
        super().__init__(document)
        self._document, self._history, self._state = document, history, _State()
        if saved and saved.stops:
            self._state = _State(saved.stops, saved.stop, saved.stops[saved.stop].note)
        elif saved:
            self._state = _State(note=saved.note)

    @property
    def all(self) -> tuple[Stop, ...]:
        return self._state.stops

    @property
    def place(self) -> int:
        return self._state.place

    @property
    def current(self) -> Stop | None:
        return self.all[self.place] if self.all else None

    @property
    def note(self) -> str:
        """The present stop's note, or the tab's if it has no stops."""
        return self._state.note

    def record(self) -> dict[str, Any]:
        """Gives the fields of an experiment that these are saved in."""
        return {"note": self.note, "stops": self.all, "stop": self.place}

    def point_at(self, place: int) -> None:
        """Reading a lesson changes nothing that is worth saving."""
        self._state = self._state._replace(place=place, note=self.all[place].note)
        self.changed.emit()

    def set_note(self, note: str) -> None:
        if note != self.note:
            stops = self._with(replace(self.current, note=note)) if self.current else ()
            self._put(self._state._replace(stops=stops, note=note), "Edit the note", ("note", self.place))

    def add(self, stop: Stop) -> None:
        """Puts it after the present stop. The first takes over the tab's note."""
        place = self.place + bool(self.all)
        stop = stop if self.all else replace(stop, note=self.note)
        self._arrange((*self.all[:place], stop, *self.all[place:]), place, "Add a stop")

    def update(self, stop: Stop, label: str = "Update the stop") -> None:
        """Puts it in the place of the present stop."""
        self._arrange(self._with(stop), self.place, label)

    def shift(self, by: int) -> None:
        stops = list(self.all)
        stops.insert(self.place + by, stops.pop(self.place))
        self._arrange(tuple(stops), self.place + by, "Move the stop")

    def remove(self, place: int) -> None:
        """Removes a stop other than the present one, unless that is the only one."""
        stops = (*self.all[:place], *self.all[place + 1 :])
        self._arrange(stops, self.place - (place < self.place), "Remove the stop")

    def _with(self, stop: Stop) -> tuple[Stop, ...]:
        return (*self.all[: self.place], stop, *self.all[self.place + 1 :])

    def _arrange(self, stops: tuple[Stop, ...], place: int, label: str) -> None:
        self._put(_State(stops, place, stops[place].note if stops else self.note), label)

    def _put(self, state: _State, label: str, gesture: Hashable = None) -> None:
        self._history.record(label, partial(self._become, self._state), partial(self._become, state), gesture)
        self._become(state)

    def _become(self, state: _State) -> None:
        self._state = state
        self._document.touch()
        self.changed.emit()
