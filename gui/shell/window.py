"""The main window: a row of tabs, each one experiment."""

from collections.abc import Callable

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from core.training.experiment import Experiment
from gui.base import preferences, theme
from gui.shell.files import FileActions
from gui.shell.menus import Menus
from gui.shell.starters import EXAMPLES, Starter
from gui.shell.tab import Tab
from gui.state.choices import Choices
from gui.state.lanes import Lane, Lanes, join_closed
from gui.widgets.banner import Banner
from gui.widgets.controls import menu_button
from gui.widgets.labels import label, literal, tooltip
from gui.widgets.layout import column
from gui.widgets.tabs import Tabs


class Window(QMainWindow):
    tab_added = Signal(object)
    tab_closed = Signal(object)
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Perceptory")
        self.setWindowIcon(theme.icon("app"))
        self.may_close: Callable[[list[Tab], Callable[[], object]], bool] = lambda tabs, again: True
        """Asked before these tabs go. It may refuse for now, and later call the function to try again."""
        self.banner = Banner()
        self.experiments = Tabs(movable=True, tabsClosable=True)
        self.experiments.setObjectName("experiments")
        self.experiments.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.experiments.tabBar().setAccessibleName("Experiments")
        self.experiments.tabCloseRequested.connect(lambda index: self.close_tab(self.tabs[index]))
        self._nothing = label("No experiment is open. Choose File ▸ New, File ▸ Open or a lesson.", "empty")
        self._lanes = Lanes(self.banner.complain)
        central, notices = QWidget(), column(self.banner, spacing=0)
        central.setLayout(column(notices, (self.experiments, 1), (self._nothing, 1), spacing=0))
        self.setCentralWidget(central)
        self.menus = Menus(self)
        self.files = FileActions(self, notices)
        self.experiments.setCornerWidget(
            menu_button("New tab", self._fill_new, "Opens another experiment.", "flat")
        )
        for starter in EXAMPLES:
            self.add_tab(starter.work(), starter.title, starter.page, show=False)
        self._builder = QTimer(self, interval=150)
        self._builder.timeout.connect(self._build_ahead)
        self._builder.start()
        geometry = preferences.stored().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(self._first_size(QSize(0, 0)))
            QTimer.singleShot(200, self, self._make_room_for_frame)

    def _first_size(self, frame: QSize) -> QSize:
        return (self.screen().availableSize() - frame).boundedTo(QSize(1440, 900))

    def _make_room_for_frame(self) -> None:
        """The title bar's size is known only once the window is up."""
        if self.size() == self._first_size(QSize(0, 0)):
            self.resize(self._first_size(self.frameSize() - self.size()))

    @property
    def tabs(self) -> list[Tab]:
        widgets = map(self.experiments.widget, range(self.experiments.count()))
        return [widget for widget in widgets if isinstance(widget, Tab)]

    @property
    def current(self) -> Tab | None:
        widget = self.experiments.currentWidget()
        return widget if isinstance(widget, Tab) else None

    def lane(self) -> Lane:
        """For work that belongs to no tab. Its errors go to the window's banner."""
        return self._lanes.add(self)

    def start(self, starter: Starter) -> Tab:
        return self.add_tab(starter.work(), starter.title, starter.page)

    def add_tab(self, source: Choices | Experiment, title: str, page: str = "", show: bool = True) -> Tab:
        tab = Tab(source, title, page)
        self.experiments.addTab(tab, "")
        tab.controller.record_changed.connect(self.retitle)
        self.retitle()
        if show:
            self.experiments.setCurrentWidget(tab)
        self.tab_added.emit(tab)
        return tab

    def close_tab(self, tab: Tab) -> None:
        if self.may_close([tab], lambda: self.close_tab(tab)):
            self.discard(tab)

    def discard(self, tab: Tab) -> None:
        """Closes a tab without asking."""
        if tab in self.tabs:
            tab.controller.close()
            self.experiments.removeTab(self.experiments.indexOf(tab))
            self.tab_closed.emit(tab)
            tab.deleteLater()
            self.retitle()

    def retitle(self) -> None:
        for index, tab in enumerate(self.tabs):
            unsaved = " •" if tab.controller.modified else ""
            # Setting even the same text would repaint the whole tab, at every move of a drag.
            if (text := literal(tab.title, 28) + unsaved) != self.experiments.tabText(index):
                self.experiments.setTabText(index, text)
            self.experiments.setTabToolTip(index, tooltip(str(tab.path or tab.title)))
        self.experiments.setVisible(bool(self.tabs))
        self._nothing.setVisible(not self.tabs)

    def _fill_new(self, menu: QMenu) -> None:
        menu.addActions(self.menus.new.actions())

    def _build_ahead(self) -> None:
        """In a quiet moment, so that the first switch to a tab is quick."""
        unbuilt = [tab for tab in self.tabs if not tab.layout()]
        if not unbuilt or not self.isVisible():
            self._builder.stop()
        elif not any(tab.controller.busy for tab in self.tabs):
            unbuilt[0].build()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.may_close(self.tabs, self.close):
            event.ignore()
            return
        preferences.stored().setValue("geometry", self.saveGeometry())
        for tab in self.tabs:
            tab.controller.close()
        self._lanes.close()
        self.closed.emit()
        join_closed()
