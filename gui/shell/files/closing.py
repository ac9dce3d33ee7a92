"""Asks about unsaved work, and lets writes finish, before a tab or the window closes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer

from gui.shell.files.jobs import Jobs
from gui.shell.files.saving import Saver, conflict_note
from gui.shell.tab import Tab
from gui.shell.workspace import Workspace
from gui.widgets.dialogs import QuestionDialog

Close = Callable[[], object]


class CloseGuard(QObject):
    """Holds back a close until unsaved work is asked about and writes have ended, and then retries it."""

    def __init__(self, window: Workspace, jobs: Jobs, saver: Saver) -> None:
        super().__init__(window)
        self._window, self._jobs, self._saver = window, jobs, saver
        self._given_up: list[Tab] = []
        self._postponed: Close | None = None
        jobs.ended.connect(self._job_ended)

    def may_close(self, tabs: list[Tab], close: Close) -> bool:
        again = partial(self._again, close, self._given_up)
        if self._jobs.writing:
            self._postponed = again
            return False
        for tab in tabs:
            tab.finish_typing()
            tab.document.check_disk()
        unsaved = [tab for tab in tabs if tab.document.modified and tab not in self._given_up]
        if unsaved and not any(
            question.isVisible() for question in self._window.findChildren(QuestionDialog)
        ):
            tab = unsaved[0]
            self._window.experiments.setCurrentWidget(tab)
            answers = {
                "Save": partial(self._saver.save, tab, again),
                "Don’t save": partial(self._again, close, [*self._given_up, tab]),
            }
            QuestionDialog(tab, f"Save the changes to “{tab.document.title}”?", _at_stake(tab), answers)
        return not unsaved

    def _again(self, close: Close, given_up: list[Tab]) -> None:
        """Retry a close, skipping the tabs for which the user chose “Don’t save”, for this attempt only."""

        def attempt() -> None:
            self._given_up = given_up
            close()
            self._given_up = []

        QTimer.singleShot(0, self, attempt)

    def _job_ended(self, succeeded: bool) -> None:
        if not succeeded:
            self._postponed = None  # the user must see what went wrong
        if self._postponed and not self._jobs.writing:
            close, self._postponed = self._postponed, None
            close()


def _at_stake(tab: Tab) -> str:
    if tab.document.conflict:
        return f"{conflict_note(tab.document)} What this tab shows will be lost otherwise."
    if tab.controller.sealing.unsaved:
        return "They include a look at the test part, which no saved file will record otherwise."
    return "They will be lost otherwise."
