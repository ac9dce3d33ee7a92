"""Which of a tab's parts are open. Each job starts with its own layout, and remembers the user's changes."""

from typing import Literal

from PySide6.QtCore import QObject, Signal

from gui.base import preferences
from gui.state.controller import Controller

Job = Literal["learning", "trying", "own-data", "lesson"]
STEP_PAGES = ("Try", "Boundary", "Model", "Data")
"""The pages beside which the step can stand."""


def job_of(controller: Controller) -> Job:
    if controller.stops.all:
        return "lesson"
    if not controller.recipe.is_textbook_work:
        return "own-data"
    return "trying" if controller.recipe.data and controller.kind != "table" else "learning"


def step_beside(page: str) -> str:
    """The `Folds` key for the step card on this page. Each page opens and folds it separately."""
    return f"step-{page}"


class Folds(QObject):
    """Tracks which parts of a tab are open: "recipe", "narrow-recipe", "strip" and each `step_beside`."""

    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.job = job_of(controller)
        self._open = {"recipe": True, "narrow-recipe": False, "strip": self.job in ("learning", "lesson")}
        self._open["strip"] &= not (controller.is_homework and controller.page == "Data")  # typing needs room
        self._open |= {step_beside(page): page == "Boundary" for page in STEP_PAGES}
        for part, usual in self._open.items():
            self._open[part] = preferences.flag(self._key(part), usual)
        self._refused: set[str] = set()

    def is_open(self, part: str) -> bool:
        return self._open.get(part, False)

    def choose(self, part: str, opened: bool) -> None:
        """Open or fold a part at the user's request, which later tabs of this job follow."""
        preferences.stored().setValue(self._key(part), opened)
        (self._refused.discard if opened else self._refused.add)(part)
        self.set({part: opened})

    def reveal(self, part: str) -> None:
        """Open a part that has become useful, unless the user has folded it in this tab."""
        if part not in self._refused:
            self.set({part: True})

    def set(self, parts: dict[str, bool]) -> None:
        """Open or fold parts in this tab alone, as a lesson's stop does."""
        changes = {part: opened for part, opened in parts.items() if self._open.get(part, opened) != opened}
        if changes:
            self._open |= changes
            self.changed.emit()

    def _key(self, part: str) -> str:
        return f"layout/{self.job}/{part}"
