"""Undo and redo."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

DEPTH = 100
MEMORY_BUDGET = 300_000_000
"""The most bytes kept only for undo. Past it, the oldest steps are dropped, but never the latest."""


@dataclass(frozen=True)
class Action:
    label: str
    undo: Callable[[], None]
    redo: Callable[[], None]
    gesture: Hashable | None
    size: int = 0
    swaps_data: bool = False
    """Whether the action replaced one bundled dataset with another."""


class History(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.done: list[Action] = []
        self.undone: list[Action] = []

    def record(
        self,
        label: str,
        undo: Callable[[], None],
        redo: Callable[[], None],
        gesture: Hashable | None = None,
        size: int = 0,
        swaps_data: bool = False,
    ) -> None:
        """Add an action that was just done to the undo stack. Actions of one `gesture` are merged."""
        if gesture is not None and self.done and self.done[-1].gesture == gesture:
            self.done[-1] = replace(self.done[-1], redo=redo)
        else:
            self.done = [*self.done[1 - DEPTH :], Action(label, undo, redo, gesture, size, swaps_data)]
            while len(self.done) > 1 and sum(action.size for action in self.done) > MEMORY_BUDGET:
                del self.done[0]
        self.undone.clear()
        self.changed.emit()

    def join(self) -> None:
        """Merge the last two actions into one undo step, under the label of the later."""
        *earlier, first, last = self.done
        undo, redo = partial(_in_turn, last.undo, first.undo), partial(_in_turn, first.redo, last.redo)
        self.done = [*earlier, replace(last, undo=undo, redo=redo)]

    def stay_with_data(self) -> None:
        """Drop the undo and redo steps that would swap the data, so that they cannot overwrite a file's."""
        for stack in (self.done, self.undone):
            swaps = [place for place, action in enumerate(stack) if action.swaps_data]
            if swaps:
                del stack[: swaps[-1] + 1]
                self.changed.emit()

    def undo(self) -> None:
        if self.done:
            self.undone.append(replace(self.done.pop(), gesture=None))
            self.undone[-1].undo()
            self.changed.emit()

    def redo(self) -> None:
        if self.undone:
            self.done.append(self.undone.pop())
            self.done[-1].redo()
            self.changed.emit()


def _in_turn(*calls: Callable[[], None]) -> None:
    for call in calls:
        call()
