"""The main window: the workspace with its menus, its files and the tabs that it starts with."""

from PySide6.QtCore import QByteArray, QSize, QTimer
from PySide6.QtWidgets import QApplication, QMenu

from gui.base import preferences, theme
from gui.shell.files import FileActions
from gui.shell.menus import Menus
from gui.shell.starters import EXAMPLES
from gui.shell.workspace import Workspace
from gui.widgets.controls import menu_button


class Window(Workspace):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Perceptory")
        self.setWindowIcon(theme.icon("app"))
        self.menus = Menus(self)
        self.files = FileActions(self, self.menus.file)
        self.experiments.setCornerWidget(
            menu_button("New tab", self._fill_new, "Opens another experiment.", "flat")
        )
        for starter in EXAMPLES:
            self.add_tab(starter.work(), starter.title, starter.page, show=False)
        self._ahead = [(tab, piece) for tab in self.tabs[1:] for piece in tab.preparations()]
        self._builder = QTimer(self, interval=150)
        self._builder.timeout.connect(self._work_ahead)
        self._builder.start()
        self.closed.connect(lambda: preferences.stored().setValue("geometry", self.saveGeometry()))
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

    def _fill_new(self, menu: QMenu) -> None:
        menu.addActions(self.menus.new.actions())

    def _work_ahead(self) -> None:
        """Makes the hidden tabs ready, a piece at a time, so that the first switch to one is quick."""
        tabs = self.tabs
        self._ahead = [
            (tab, piece) for tab, piece in self._ahead if tab in tabs and not tab.controller.started
        ]
        working = any(tab.controller.busy for tab in tabs[1:])
        if not self._ahead or not self.isVisible():
            self._builder.stop()
        elif not working and not QApplication.mouseButtons():
            self._ahead.pop(0)[1]()
