"""The Lessons menu: the bundled lessons, the way through them, and the commands that write one."""

from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QMenu

from core.files.lessons import Lesson, lessons
from core.training.experiment import Experiment
from gui.shell.lessons.guide import Neighbours
from gui.shell.lessons.note import fill_stop_menu
from gui.shell.tab import Tab
from gui.shell.workspace import Workspace
from gui.widgets.labels import literal


class LessonsMenu:
    def __init__(self, window: Workspace, menu: QMenu) -> None:
        self._window, self._menu, self._lane = window, menu, window.lane()
        self._listed = False
        self._line = menu.addSeparator()
        for title, keys, run in (
            ("&Next stop", "Alt+Right", lambda tab: tab.guide.move(1)),
            ("&Previous stop", "Alt+Left", lambda tab: tab.guide.move(-1)),
            ("&Add the present state as a stop", "Ctrl+Shift+A", lambda tab: tab.guide.add()),
        ):
            menu.addAction(title, window.on_tab(run)).setShortcut(keys)
        self._others, self._this = menu.addMenu("Add another &tab as a stop"), menu.addMenu("This &stop")
        menu.aboutToShow.connect(self._fill)
        window.tab_closed.connect(lambda _: self._forget_tabs())

    def _forget_tabs(self) -> None:
        """Removes the commands that refer to tabs, which would keep a closed one in memory."""
        self._others.clear()
        self._this.clear()

    def _fill(self) -> None:
        if not self._listed:
            self._listed = True
            for group, members in groupby(lessons(), lambda lesson: lesson.group):
                inner = QMenu(literal(group), self._menu)
                self._menu.insertMenu(self._line, inner)
                for lesson in members:
                    inner.addAction(literal(lesson.title), partial(self.open, lesson))
        self._forget_tabs()
        if tab := self._window.current:
            fill_stop_menu(tab.guide, self._this, tab)
            for other in self._window.tabs:
                if other is not tab and not other.controller.exported:
                    self._others.addAction(literal(other.document.title), partial(_add_from, other, tab))
        for inner in (self._others, self._this):
            inner.setEnabled(not inner.isEmpty())

    def open(self, lesson: Lesson, at_end: bool = False, leaving: Tab | None = None) -> None:
        """The tab that is left closes, unless it has a file, or the user changed anything at a stop."""

        def add(saved: Experiment) -> None:
            window, course = self._window, [None, *lessons(), None]
            tab, place = window.add_tab(saved, lesson.title, show=False), course.index(lesson)
            tab.guide.neighbours = Neighbours(course[place - 1], course[place + 1])
            tab.guide.lesson_requested.connect(lambda goal, at_end: self.open(goal, at_end, tab))
            if at_end and saved.stops:
                tab.first_stop = len(saved.stops) - 1
            window.experiments.setCurrentWidget(tab)
            tab.note.refresh()
            (tab.note.previous if at_end else tab.note.next).setFocus()
            if leaving in window.tabs and not any(stop.original for stop in leaving.controller.kept_stops()):
                window.discard_if_idle(leaving)

        self._lane.ask(lesson.open, add)


def _add_from(other: Tab, tab: Tab) -> None:
    other.build()
    tab.controller.sealing.show(other.controller.sealing.seal.seen)
    tab.guide.add(other.guide.present())
