"""The Lessons menu: the page of lessons, the way through them, and the commands that write one."""

from functools import partial

from PySide6.QtWidgets import QMenu

from core.data.items import Table
from core.files.lessons import Lesson, lessons
from core.training.experiment import Experiment
from core.training.stop import Stop
from gui.shell.commands import TabMenu, has_items
from gui.shell.lessons import progress
from gui.shell.lessons.guide import Neighbours
from gui.shell.lessons.note import fill_stop_menu
from gui.shell.lessons.page import LessonsPage
from gui.shell.tab import Tab
from gui.shell.workspace import Workspace
from gui.widgets.labels import literal


class LessonsMenu:
    def __init__(self, window: Workspace, menu: QMenu) -> None:
        self._window, self._worker = window, window.worker()
        self._page: LessonsPage | None = None
        self._opened: dict[Lesson, Tab] = {}
        menu.addAction("All &lessons", self.show_page)
        menu.addSeparator()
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
        self._opened = {lesson: tab for lesson, tab in self._opened.items() if tab in self._window.tabs}

    def show_page(self) -> None:
        if not self._page:
            self._page = LessonsPage()
            self._page.chosen.connect(self._resume)
        self._window.show_page(self._page, "Lessons")

    def _fill(self) -> None:
        self._forget_tabs()
        if tab := self._window.current:
            fill_stop_menu(tab.guide, self._this, tab)
            for other in self._window.tabs:
                if other is not tab and not other.controller.exported:
                    self._others.addAction(literal(other.document.title), partial(_add_from, other, tab))
        for inner in (self._others, self._this):
            inner.setEnabled(not inner.isEmpty())

    def _resume(self, lesson: Lesson) -> None:
        """Go to the lesson's tab if it is open, and else open it at the first stop that is unread."""
        if tab := self._opened.get(lesson):
            self._window.experiments.setCurrentWidget(tab)
        else:
            self.open(lesson, next(iter(progress.unread(lesson)), 0))

    def open(self, lesson: Lesson, place: int = 0, leaving: Tab | None = None) -> None:
        """Open a lesson in a new tab, and close `leaving` unless it has a file or the user's work."""

        def add(saved: Experiment) -> None:
            window, course = self._window, [None, *lessons(), None]
            tab, index = window.add_tab(saved, lesson.title, show=False), course.index(lesson)
            self._opened[lesson], tab.first_stop = tab, place
            tab.guide.neighbours = Neighbours(course[index - 1], course[index + 1])
            tab.guide.lesson_requested.connect(lambda goal, at: self.open(goal, at, tab))
            tab.guide.entered.connect(lambda: progress.mark_read(lesson, tab.guide.stops.place))
            window.bring_forward(tab, partial(arrive, tab))

        def arrive(tab: Tab) -> None:
            window = self._window
            tab.note.refresh()
            (tab.note.previous if leaving and place else tab.note.next).setFocus()
            if leaving in window.tabs and not any(map(_holds_work, leaving.controller.kept_stops())):
                window.discard_if_idle(leaving)

        self._worker.ask(lesson.open, add)


def _holds_work(stop: Stop) -> bool:
    """Whether the reader did more there than try a setting or a row, as every lesson asks them to."""
    if not stop.original:
        return False
    own_input = stop.probe is not None and not isinstance(stop.probe, Table)
    return bool(stop.exercise or stop.new_row or own_input or stop.data is not stop.original.data)


def _is_lesson(tab: Tab) -> bool:
    return bool(tab.controller.stops.all)


def _add_from(other: Tab, tab: Tab) -> None:
    other.build()
    tab.controller.sealing.show(other.controller.sealing.seal.seen)
    tab.guide.add(other.guide.present())
