"""The Lessons menu: the bundled lessons, the way through them, and the commands that write one."""

from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QMenu

from core.files.lessons import Lesson, lessons
from core.training.experiment import Experiment
from gui.shell.commands import TabMenu, has_items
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
        for_tab = TabMenu(window, menu)
        for_tab.add("&Next stop", lambda tab: tab.guide.move(1), "Alt+Right", shown=_is_lesson)
        for_tab.add("&Previous stop", lambda tab: tab.guide.move(-1), "Alt+Left", shown=_is_lesson)
        self._this = for_tab.add_menu("This &stop", shown=_is_lesson)
        for_tab.add(
            "&Add the present state as a stop", lambda tab: tab.guide.add(), "Ctrl+Shift+A", shown=has_items
        )
        self._others = for_tab.add_menu("Add another &tab as a stop", shown=has_items)
        menu.aboutToShow.connect(self._fill)
        window.tab_closed.connect(lambda _: self._forget_tabs())

    def _forget_tabs(self) -> None:
        """Removes the commands that refer to tabs, which would keep a closed one in memory."""
        self._others.clear()
        self._this.clear()

    def list_lessons(self, menu: QMenu) -> None:
        """Put a submenu for each group of lessons at the top of `menu`."""
        for group, members in groupby(lessons(), lambda lesson: lesson.group):
            inner = QMenu(literal(group), menu)
            if menu is self._menu:
                menu.insertMenu(self._line, inner)
            else:
                menu.addMenu(inner)
            for lesson in members:
                inner.addAction(literal(lesson.title), partial(self.open, lesson))

    def _fill(self) -> None:
        if not self._listed:
            self._listed = True
            self.list_lessons(self._menu)
        self._forget_tabs()
        if tab := self._window.current:
            fill_stop_menu(tab.guide, self._this, tab)
            for other in self._window.tabs:
                if other is not tab and not other.controller.exported:
                    self._others.addAction(literal(other.document.title), partial(_add_from, other, tab))
        for inner in (self._others, self._this):
            inner.setEnabled(not inner.isEmpty())

    def open(self, lesson: Lesson, at_end: bool = False, leaving: Tab | None = None) -> None:
        """Open a lesson in a new tab, and close `leaving` unless it has a file or the user's changes."""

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


def _is_lesson(tab: Tab) -> bool:
    return bool(tab.controller.stops.all)


def _add_from(other: Tab, tab: Tab) -> None:
    other.build()
    tab.controller.sealing.show(other.controller.sealing.seal.seen)
    tab.guide.add(other.guide.present())
