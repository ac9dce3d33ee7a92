"""Unsaved tabs are copied to disk as they change, and offered back after a crash or a kill."""

import time
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QBoxLayout

from core.base.errors import InputError
from core.base.formatting import listed
from core.files.storage import open_saved
from core.training.experiment import Experiment
from gui.base.problems import describe
from gui.shell.files.jobs import Jobs
from gui.shell.files.keeping import keepsake
from gui.shell.files.shelf import Copy, Shelf
from gui.shell.tab import Tab
from gui.state.lanes import join_closed
from gui.widgets.banner import Banner
from gui.widgets.controls import button
from gui.widgets.dialogs import Question

if TYPE_CHECKING:
    from gui.shell.window import Window

DELAY = 1500  # milliseconds from a change to its copy
_REST = 10
"""After a copy, the wait is at least this many times as long, so that large data does not hog the machine."""


class Recovery(Banner):
    """In sight only while it has something to offer."""

    def __init__(self, window: "Window", jobs: Jobs) -> None:
        super().__init__()
        self._window, self._jobs, self._lane = window, jobs, window.lane()
        self._shelves = Shelf.abandoned()
        self._own: Shelf | None = None
        self._offered = [copy for shelf in self._shelves for copy in shelf.copies()]
        self._copies: dict[Tab, Copy] = {}
        self._revisions: dict[Tab, int] = {}
        """What each copy holds."""
        self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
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
        """The copy stays where it is, and serves this tab until the work is saved or given up."""
        self._offered.remove(copy)
        tab = self._window.add_tab(saved, copy.title)
        if all(other.path != copy.origin for other in self._window.tabs):
            tab.path = copy.origin
        tab.controller.touch()
        self._copies[tab], self._revisions[tab] = copy, tab.controller.revision

    def _ask_discard(self) -> None:
        titles = listed([copy.title for copy in self._offered])
        Question(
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
        tab.controller.record_changed.connect(self._changed)

    def _changed(self) -> None:
        if not self._lane.busy:
            for tab in [tab for tab in self._copies if tab not in self._unsaved()]:
                self._copies.pop(tab).delete()
                self._revisions.pop(tab, None)
            if self._behind() and not self._timer.isActive():
                self._timer.start()

    def _unsaved(self) -> list[Tab]:
        return [tab for tab in self._window.tabs if tab.controller.modified]

    def _behind(self) -> list[Tab]:
        return [tab for tab in self._unsaved() if self._revisions.get(tab) != tab.controller.revision]

    def _copy_next(self) -> None:
        # A tab that is retraining is left for the next round, or it would be trained twice.
        if tab := next((tab for tab in self._behind() if not tab.controller.player.stale), None):
            self._revisions[tab] = tab.controller.revision
            if tab.controller.dataset is not None and tab.controller.dataset.classes:
                self._copy(tab)
        self._changed()

    def _copy(self, tab: Tab) -> None:
        try:
            self._own = self._own or Shelf.new()
        except OSError as error:
            self._not_copied(InputError(f"{error.filename} could not be made: {error.strerror}."))
            return
        file = self._copies[tab].file if tab in self._copies else self._own.free_place()
        copy = self._copies[tab] = Copy(file, tab.title, tab.path)
        make, began = keepsake(tab.controller), time.monotonic()
        self._lane.ask(lambda: copy.write(make()), lambda _: self._copied(began), self._not_copied)

    def _copied(self, began: float) -> None:
        self._warned = False
        self._timer.setInterval(max(DELAY, round(1000 * _REST * (time.monotonic() - began))))
        self._changed()

    def _not_copied(self, error: Exception) -> None:
        if not self._warned:
            self._warned = True
            self._window.banner.tell(f"Unsaved work would not survive a crash. {describe(error)}", "warning")

    def _leave(self) -> None:
        """By now, each tab was saved or given up."""
        self._timer.stop()
        join_closed()
        for copy in self._copies.values():
            copy.delete()
        for shelf in filter(None, (self._own, *self._shelves)):
            shelf.release()
        self._copies, self._shelves, self._own = {}, [], None
