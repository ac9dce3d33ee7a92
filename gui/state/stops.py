"""One tab's note, the stops that make it a lesson, and what the user has changed at each stop."""

from collections.abc import Hashable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from core.base.frozen import replace
from core.training.experiment import Experiment
from core.training.stop import Stop
from core.training.stop_changes import same_dataset, with_changes
from gui.state.choices import Choices
from gui.state.document import Document
from gui.state.history import History


class _Entry(NamedTuple):
    written: Stop
    key: object
    """An identity for the stop, which lasts while its note is edited or it is moved."""


class _State(NamedTuple):
    entries: tuple[_Entry, ...] = ()
    place: int = 0
    note: str = ""


class Stops(QObject):
    """The stops of a tab's lesson, with undoable commands that add, edit, move and remove them.

    Changes made at a stop are held apart from that, so that undoing a note cannot drop a later answer.
    """

    changed = Signal()

    def __init__(self, saved: Experiment | None, document: Document, history: History) -> None:
        super().__init__(document)
        self._document, self._history, self._state = document, history, _State()
        self._changes: dict[object, Stop] = {}
        """Each stop as the user last left it, by its key."""
        self.assignment = saved.assignment if saved else None
        if saved and saved.stops:
            entries = tuple(_Entry(stop.as_written(), object()) for stop in saved.stops)
            self._changes = {e.key: stop for e, stop in zip(entries, saved.stops, strict=True)}
            self._state = _State(entries, saved.stop, saved.stops[saved.stop].note)
        elif saved:
            self._state = _State(note=saved.note)

    @property
    def all(self) -> tuple[Stop, ...]:
        """All the stops, each with the user's changes to it."""
        return self._with_notes(self._changes)

    @property
    def place(self) -> int:
        return self._state.place

    @property
    def current(self) -> Stop | None:
        return self.all[self.place] if self._state.entries else None

    @property
    def note(self) -> str:
        """The present stop's note, or the tab's if it has no stops."""
        return self._state.note

    def holding(self, state: Stop, choices: Choices) -> tuple[Stop, ...]:
        """Return a copy of the lesson's stops in which the current stop holds the tab's present work."""
        return self._with_notes(self._kept(state, choices))

    def keep(self, state: Stop, choices: Choices) -> None:
        """Store the tab's state as the user's changes to the current stop."""
        self._changes = self._kept(state, choices)

    def put_back(self, stop: Stop) -> None:
        """Restore the user's changes at the current stop to those of `stop`, an earlier version of it."""
        self._changes[self._state.entries[self.place].key] = stop
        if self._document.stored or self._document.modified:
            self._document.touch()

    def _kept(self, state: Stop, choices: Choices) -> dict[object, Stop]:
        """Return the changes with `state` at the current stop.

        Edits of own items reach stops sharing them.
        """
        changes, before = dict(self._changes), self.current
        if not before:
            return changes
        if _edits_items_of(before, choices):
            for (written, key), stop in zip(self._state.entries, self.all, strict=True):
                if same_dataset(stop.dataset, before.dataset):
                    split = choices.under(stop.recipe.completed(choices.kind)).split
                    changes[key] = with_changes(written, replace(stop, data=choices.dataset, split=split))
        written, key = self._state.entries[self.place]
        changes[key] = with_changes(written, state, from_recipe=not (choices.own or choices.opened))
        return changes

    def _with_notes(self, changes: dict[object, Stop]) -> tuple[Stop, ...]:
        return tuple(replace(changes.get(key, each), note=each.note) for each, key in self._state.entries)

    def record(self, state: Stop, choices: Choices) -> dict[str, Any]:
        """The note, the stops and the current position, as the fields that an experiment saves."""
        stops = list(self.holding(state, choices))
        if stops and stops[self.place].data is None and not stops[self.place].original:
            # The file holds these items in any case, and can then tell that they are still the stop's.
            stops[self.place] = replace(stops[self.place], data=choices.dataset)
        return {"note": self.note, "stops": tuple(stops), "stop": self.place, "assignment": self.assignment}

    def point_at(self, place: int) -> None:
        """Make the stop at `place` the current one, without marking the document as modified."""
        self._state = self._state._replace(place=place, note=self.all[place].note)
        self.changed.emit()

    def set_note(self, note: str) -> None:
        if note != self.note:
            entries = self._state.entries
            if entries:
                written, key = entries[self.place]
                entries = self._with(_Entry(replace(written, note=note), key))
            self._change(_State(entries, self.place, note), "Edit the note", ("note", self.place))

    def add(self, stop: Stop, *, stay: bool = False) -> None:
        """Insert a stop after the current one and go to it, unless `stay`.

        A first stop takes the tab's note.
        """
        entries = self._state.entries
        place = self.place + bool(entries)
        added = _Entry(stop if entries else replace(stop, note=self.note), object())
        self._arrange((*entries[:place], added, *entries[place:]), place - stay, "Add a stop")

    def update(self, stop: Stop) -> None:
        """Replace the current stop with `stop`, keeping its note and dropping the user's changes."""
        self._arrange(
            self._with(_Entry(replace(stop, note=self.note), object())), self.place, "Update the stop"
        )

    def shift(self, by: int) -> None:
        entries = list(self._state.entries)
        entries.insert(self.place + by, entries.pop(self.place))
        self._arrange(tuple(entries), self.place + by, "Move the stop")

    def remove(self, place: int) -> None:
        """Removes a stop other than the present one, unless that is the only one."""
        entries = self._state.entries
        rest = (*entries[:place], *entries[place + 1 :])
        self._arrange(rest, self.place - (place < self.place), "Remove the stop")

    def _with(self, entry: _Entry) -> tuple[_Entry, ...]:
        entries = self._state.entries
        return (*entries[: self.place], entry, *entries[self.place + 1 :])

    def _arrange(self, entries: tuple[_Entry, ...], place: int, label: str) -> None:
        self._change(_State(entries, place, entries[place].written.note if entries else self.note), label)

    def _change(self, state: _State, label: str, gesture: Hashable = None) -> None:
        self._history.record(
            label, partial(self._set_state, self._state), partial(self._set_state, state), gesture
        )
        self._set_state(state)

    def _set_state(self, state: _State) -> None:
        self._state = state
        self._document.touch()
        self.changed.emit()


def _edits_items_of(stop: Stop, choices: Choices) -> bool:
    """Whether the choices hold the stop's own data with other items or labels, which any recipe can train on.

    In textbook work, each stop's note speaks of the very items that it was written with.
    """
    old, new = stop.dataset, choices.dataset
    if old is None or new is None or choices.recipe.is_textbook_work or same_dataset(old, new):
        return False
    return old.layout == new.layout and set(old.classes) <= set(new.classes)
