"""Unsaved tabs are copied to disk as they change, and offered back after a crash or a kill."""

import time
from functools import partial
from typing import cast

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QBoxLayout

from core.base.errors import InputError
from core.base.formatting import listed
from core.files.storage import open_saved
from core.training.experiment import Experiment
from gui.base.problems import describe
from gui.shell.files.copies import Copy, CopyFolder
from gui.shell.files.jobs import Jobs
from gui.shell.tab import Tab
from gui.shell.workspace import Workspace
from gui.state.workers import join_closed
from gui.widgets.banner import Banner
from gui.widgets.controls import button
from gui.widgets.dialogs import QuestionDialog

DELAY = 1500  # milliseconds from a change to its copy
_PAUSE_FACTOR = 3
"""The pause after a recovery copy, as a multiple of the time that the copy took."""
_LONGEST_PAUSE = 30  # seconds, since a copy may have taken long only because the computer slept
_DISK_CHECK = 2000  # milliseconds between looks at the tabs' files


class Recovery(Banner):
    """Keeps recovery copies of unsaved tabs, and is the banner that offers them back after a crash."""

    def __init__(self, window: Workspace, jobs: Jobs) -> None:
        super().__init__()
        self._window, self._jobs, self._worker = window, jobs, window.worker()
        self._folders = CopyFolder.abandoned()
        self._own: CopyFolder | None = None
        self._offered = [copy for folder in self._folders for copy in folder.copies()]
        self._copies: dict[Tab, Copy] = {}
        self._revisions: dict[Tab, int] = {}
        """The revision of each tab's document that its copy holds."""
        self._warned, self._paused_until = False, 0.0
        self._disk_timer = QTimer(self, interval=_DISK_CHECK)
        self._disk_timer.timeout.connect(self._check_disk)
        self._disk_timer.start()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._copy_next)
        line = cast(QBoxLayout, self.layout())
        line.insertWidget(1, button("Restore", self._restore, "Opens each in a tab.", "primary"))
        line.insertWidget(2, button("Discard…", self._ask_discard, "Until then, each start offers it."))
        window.tab_added.connect(self._watch)
        window.tab_closed.connect(self._changed)
        window.closed.connect(self._leave)

    def offer(self) -> None:
        titles = listed([copy.title for copy in self._offered])
        self.tell(f"Perceptory stopped with unsaved work in {titles}." if titles else "")

    def _restore(self) -> None:
        self.hide()
        for copy in self._offered:
            read, show = partial(open_saved, copy.file), partial(self._restored, copy)
            self._jobs.run(copy.file, copy.title, read, show, self.complain)

    def _restored(self, copy: Copy, saved: Experiment) -> None:
        """Open a recovery copy in a new tab, which keeps using that copy until it is saved or given up."""
        self._offered.remove(copy)
        tab = self._window.add_tab(saved, copy.title)
        taken = copy.origin and any(other.document.is_at(copy.origin) for other in self._window.tabs)
        tab.document.mark_unsaved(None if taken else copy.origin, copy.stamp)
        self._copies[tab], self._revisions[tab] = copy, tab.document.revision

    def _ask_discard(self) -> None:
        titles = listed([copy.title for copy in self._offered])
        QuestionDialog(
            self._window,
            f"Discard the unsaved work in {titles}?",
            "This cannot be undone.",
            {"Discard": self._discard},
        )

    def _discard(self) -> None:
        while self._offered:
            self._offered.pop().delete()
        self.hide()

    def _watch(self, tab: Tab) -> None:
        tab.document.changed.connect(self._changed)

    def _check_disk(self) -> None:
        """Check whether any tab's file has changed or vanished, which would make the tab need a copy."""
        if not self._jobs.writing:
            for tab in self._window.tabs:
                tab.document.check_disk()

    def _changed(self) -> None:
        if not self._worker.busy:
            for tab in [tab for tab in self._copies if tab not in self._unsaved()]:
                self._copies.pop(tab).delete()
            self._revisions = {tab: held for tab, held in self._revisions.items() if tab in self._unsaved()}
            if self._needing_copies() and not self._timer.isActive():
                self._timer.start(max(DELAY, round(1000 * (self._paused_until - time.monotonic()))))

    def _unsaved(self) -> list[Tab]:
        return [tab for tab in self._window.tabs if tab.document.modified]

    def _needing_copies(self) -> list[Tab]:
        return [tab for tab in self._unsaved() if self._revisions.get(tab) != tab.document.revision]

    def _copy_next(self) -> None:
        # The tab that has waited longest goes first, so that steady edits in one cannot starve another.
        if behind := self._needing_copies():
            waited = list(self._revisions)
            tab = min(behind, key=lambda tab: waited.index(tab) if tab in waited else -1)
            self._revisions.pop(tab, None)
            self._revisions[tab] = tab.document.revision
            self._copy(tab)
        self._changed()

    def _copy(self, tab: Tab) -> None:
        try:
            self._own = self._own or CopyFolder.new()
        except OSError as error:
            self._not_copied(InputError(f"{error.filename} could not be made: {error.strerror}."))
            return
        document = tab.document
        file = self._copies[tab].file if tab in self._copies else self._own.free_place()
        copy = self._copies[tab] = Copy(file, document.title, document.path, document.stamp)
        make, began = tab.controller.capture().to_recover, time.monotonic()
        self._worker.ask(lambda: copy.write(make()), lambda _: self._copied(began), self._not_copied)

    def _copied(self, began: float) -> None:
        self._warned = False
        now = time.monotonic()
        self._paused_until = now + min(_PAUSE_FACTOR * (now - began), _LONGEST_PAUSE)
        self._changed()

    def _not_copied(self, error: Exception) -> None:
        if not self._warned:
            self._warned = True
            self._window.banner.tell(f"Unsaved work would not survive a crash. {describe(error)}", "warning")
        self._changed()

    def _leave(self) -> None:
        """Deletes the copies as the window closes, by when each tab was saved or given up."""
        self._timer.stop()
        self._disk_timer.stop()
        join_closed()
        for copy in self._copies.values():
            copy.delete()
        for folder in filter(None, (self._own, *self._folders)):
            folder.release()
        self._copies, self._folders, self._own = {}, [], None
