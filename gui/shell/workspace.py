"""The window's row of tabs: Home, and one for each experiment. The menus and files act on it.

Tabs and models are imported on first use, so that Home can paint before them.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QCloseEvent, QMouseEvent
from PySide6.QtWidgets import QMainWindow, QTabBar, QWidget

from gui.base import theme
from gui.shell.home import Home
from gui.state.workers import Worker, Workers, join_closed
from gui.widgets.banner import Banner
from gui.widgets.labels import literal, tooltip
from gui.widgets.layout import column, holder
from gui.widgets.tabs import Tabs

if TYPE_CHECKING:
    from core.training.experiment import Experiment
    from gui.shell.starters import Starter
    from gui.shell.tab import Tab
    from gui.state.choices import Choices


class Workspace(QMainWindow):
    tab_added = Signal(object)
    tab_closed = Signal(object)
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        theme.dress(self)
        self.may_close: Callable[[list[Tab], Callable[[], object]], bool] = lambda tabs, again: True
        """Called before tabs close. It may refuse, and later call its second argument to try again."""
        self.banner = Banner()
        self.experiments = Tabs()
        self.experiments.setObjectName("experiments")
        self.experiments.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.experiments.tabBar().setAccessibleName("Experiments")
        self.experiments.tabCloseRequested.connect(self.close_at)
        self._request: object = None
        """Stands for the latest call of `bring_forward`, whose tab is the one to show."""
        self.home = Home()
        self._pages: set[QWidget | None] = {self.home}
        """What stands in the row of tabs, but is no experiment."""
        self.experiments.addTab(self.home, "Home")
        for side in QTabBar.ButtonPosition:
            if close_button := self.experiments.tabBar().tabButton(0, side):
                close_button.hide()
        self._workers = Workers(self.banner.complain)
        self.experiments.tabBar().installEventFilter(self)
        self.notices = column(self.banner, spacing=0)
        """The layout above the tabs, to which banners and progress lines are added."""
        self.setCentralWidget(holder(column(self.notices, (self.experiments, 1), spacing=0)))

    @property
    def tabs(self) -> list[Tab]:
        """Every tab that holds an experiment."""
        widgets = map(self.experiments.widget, range(self.experiments.count()))
        return [cast("Tab", widget) for widget in widgets if widget not in self._pages]

    @property
    def current(self) -> Tab | None:
        """The tab in sight, if it holds an experiment."""
        widget = self.experiments.currentWidget()
        return None if widget in self._pages else cast("Tab", widget)

    def worker(self) -> Worker:
        """Make a worker for work that belongs to no tab. Its errors go to the window's banner."""
        return self._workers.add(self)

    def on_tab(self, run: Callable[[Tab], object]) -> Callable[[], object]:
        """Gives a command that acts on the tab in sight, if there is one."""
        return lambda: (tab := self.current) and run(tab)

    def check_target(self, path: Path) -> None:
        """Raise InputError if `path` is the file that an open tab's data was read from."""
        from core.files.overwriting import check_not_source

        for tab in self.tabs:
            if (dataset := tab.controller.choices.dataset) is not None:
                check_not_source(path, dataset)

    def start(self, starter: Starter, show: bool = True) -> Tab:
        tab = self.add_tab(starter.work(), starter.title, starter.page, show=False)
        tab.controller.first_step = starter.step
        if show:
            self.bring_forward(tab)
        return tab

    def open_tab(self, source: Choices | Experiment, title: str) -> Tab:
        self.bring_forward(tab := self.add_tab(source, title, show=False))
        return tab

    def bring_forward(self, tab: Tab, then: Callable[[], object] = lambda: None) -> None:
        """Show a new tab once it has been built piece by piece, since all at once would stall the window."""

        def show() -> None:
            if request is self._request and tab in self.tabs and self.isVisible():
                self.show_tab(tab)
                then()

        self._request = request = object()
        tab.prepare_then(show)

    def eventFilter(self, bar: QObject, event: QEvent) -> bool:
        """Answer a click on a tab that is not yet built with `bring_forward`."""
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
            clicked = self.experiments.widget(cast(QTabBar, bar).tabAt(event.position().toPoint()))
            if tab := next((tab for tab in self.tabs if tab is clicked and not tab.pages), None):
                self.bring_forward(tab)
                return True
        return False

    def show_tab(self, tab: Tab) -> None:
        """Show a tab now, in place of any that was about to come forward."""
        self._request = None
        self.experiments.setCurrentWidget(tab)

    def add_tab(self, source: Choices | Experiment, title: str, page: str = "", show: bool = True) -> Tab:
        from gui.shell.tab import Tab

        tab = Tab(source, title, page)
        self.experiments.addTab(tab, "")
        tab.document.changed.connect(self.retitle)
        tab.controller.tab_requested.connect(
            lambda choices, name: self.add_tab(choices, name, tab.controller.page)
        )
        self.retitle()
        if show:
            self.show_tab(tab)
        self.tab_added.emit(tab)
        return tab

    def show_page(self, page: QWidget, title: str) -> None:
        """Show a page that is no experiment, in a tab beside Home."""
        self._pages.add(page)
        if self.experiments.indexOf(page) < 0:
            self.experiments.insertTab(self.experiments.indexOf(self.home) + 1, page, title)
        self.experiments.setCurrentWidget(page)

    def close_at(self, index: int) -> None:
        if (widget := self.experiments.widget(index)) not in self._pages:
            self.close_tab(cast("Tab", widget))
        elif widget is not self.home:
            self.experiments.removeTab(index)

    def close_tab(self, tab: Tab) -> None:
        """Close a tab after asking about unsaved work, which may put the close off until later."""
        if tab in self.tabs and self.may_close([tab], lambda: self.close_tab(tab)):
            self.discard(tab)

    def discard(self, tab: Tab) -> None:
        """Closes a tab without asking."""
        if tab in self.tabs:
            tab.controller.close()
            self.experiments.removeTab(self.experiments.indexOf(tab))
            self.tab_closed.emit(tab)
            tab.dismantle()
            self.retitle()

    def discard_if_idle(self, tab: Tab | None) -> None:
        """Closes a tab that holds neither work nor a file."""
        if tab and tab in self.tabs and not (tab.document.modified or tab.document.stored):
            self.discard(tab)

    def retitle(self) -> None:
        for tab in self.tabs:
            index = self.experiments.indexOf(tab)
            unsaved = " •" if tab.document.modified else ""
            # Setting even the same text would repaint the whole tab, at every move of a drag.
            if (text := literal(tab.document.title, 28) + unsaved) != self.experiments.tabText(index):
                self.experiments.setTabText(index, text)
            self.experiments.setTabToolTip(index, tooltip(str(tab.document.path or tab.document.title)))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.may_close(self.tabs, self.close):
            event.ignore()
            return
        for tab in self.tabs:
            tab.controller.close()
        self._workers.close()
        self.closed.emit()
        join_closed()
