"""Undo and redo."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

DEPTH = 100


@dataclass(frozen=True)
class Action:
    label: str
    undo: Callable[[], None]
    redo: Callable[[], None]
    gesture: Hashable | None


class History(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.done: list[Action] = []
        self.undone: list[Action] = []

    def record(
        self, label: str, undo: Callable[[], None], redo: Callable[[], None], gesture: Hashable | None = None
    ) -> None:
        """Something that has just been done. Successive actions of one gesture are undone together."""
        if gesture is not None and self.done and self.done[-1].gesture == gesture:
            self.done[-1] = replace(self.done[-1], redo=redo)
        else:
            self.done = [*self.done[1 - DEPTH :], Action(label, undo, redo, gesture)]
        self.undone.clear()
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

    def clear(self) -> None:
        self.done, self.undone = [], []
