"""The main window. It can paint Home before `furnish` has imported the models and built the rest."""

from functools import partial

from PySide6.QtCore import QByteArray, QSize, QTimer, SignalInstance
from PySide6.QtWidgets import QMenu

from gui.base import preferences, theme
from gui.shell.workspace import Workspace
from gui.widgets.controls import menu_button

_MENUS = ("&File", "&Edit", "&View", "&Train", "&Lessons", "&Help")
_USUAL_SIZE = QSize(1440, 900)
_USUAL_FRAME = QSize(16, 48)
"""Room for a title bar and borders, whose true size is known only once the window is up."""


class MainWindow(Workspace):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Perceptory")
        self.setWindowIcon(theme.icon("app"))
        self._menus = [self.menuBar().addMenu(title) for title in _MENUS]
        self._waiting: list[str] | None = []
        self._early_choice: tuple[SignalInstance, object] | None = None
        """The signal and value of the last thing that was chosen on Home before `furnish`."""
        for signal in (self.home.chosen, self.home.file_chosen):
            signal.connect(partial(self._keep_choice, signal))
        self.closed.connect(lambda: preferences.stored().setValue("geometry", self.saveGeometry()))
        geometry = preferences.stored().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize((self.screen().availableSize() - _USUAL_FRAME).boundedTo(_USUAL_SIZE))

    def furnish(self) -> None:
        """Fill the menus, and add the example tabs."""
        from gui.shell.assignments.menu import Assignments
        from gui.shell.files import FileActions
        from gui.shell.help.explaining import Explainer
        from gui.shell.menus import Menus
        from gui.shell.welcome import Welcome

        self.menus = Menus(self, self._menus)
        self.files = FileActions(self, self.menus.file)
        self.assignments = Assignments(self, self.menus.lessons, self.files)
        new_tab = menu_button("New tab", self._fill_new, "Opens another experiment.", "flat")
        self.experiments.setCornerWidget(new_tab)
        new_tab.show()
        Welcome(self, self.menus, self.files)
        Explainer(self)
        waiting, self._waiting = self._waiting or [], None
        for path in waiting:
            self.files.open(path)
        if self._early_choice:
            signal, choice = self._early_choice
            QTimer.singleShot(0, self, partial(signal.emit, choice))

    def _keep_choice(self, signal: SignalInstance, choice: object) -> None:
        if self._waiting is not None:
            self._early_choice = signal, choice

    def open_when_ready(self, path: str) -> None:
        if self._waiting is None:
            self.files.open(path)
        else:
            self._waiting.append(path)

    def _fill_new(self, menu: QMenu) -> None:
        menu.addActions(self.menus.new.actions())
