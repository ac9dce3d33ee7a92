"""What Home's choices do, and the example tabs that get ready behind it."""

from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMenu

from gui.shell.files import FileActions
from gui.shell.menus import Menus
from gui.shell.starters import BLANKS, EXAMPLES, PHOTOGRAPHS, Starter
from gui.shell.tab import Tab
from gui.shell.workspace import Workspace

_PAUSE = 10  # milliseconds between two pieces of preparation


class Welcome(QObject):
    def __init__(self, window: Workspace, menus: Menus, files: FileActions) -> None:
        super().__init__(window)
        self._window, self._menus, self._files = window, menus, files
        self._examples = dict(zip(("points", "digit", "email"), EXAMPLES, strict=True))
        self._tabs = {key: window.start(starter, show=False) for key, starter in self._examples.items()}
        self._ahead = [(tab, piece) for tab in self._tabs.values() for piece in tab.preparations()]
        self._ahead += [(tab, tab.controller.prepare) for tab in self._tabs.values()]
        self._timer = QTimer(self, interval=_PAUSE)
        self._timer.timeout.connect(self._work_ahead)
        self._timer.start()
        window.tab_closed.connect(self._forget)
        window.home.chosen.connect(self._choose)
        window.home.file_chosen.connect(files.open)

    def _choose(self, key: str) -> None:
        if key in self._examples:
            self._show_example(key, self._examples[key])
        elif key == "photos":
            self._window.start(PHOTOGRAPHS)
        elif key == "data":
            self._files.choose_file()
        elif key == "lesson":
            self._menus.course.show_page()
        else:
            tile, menu = self._window.home.tiles[key], QMenu(self._window)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self._list_homework(menu)
            menu.adjustSize()
            menu.popup(tile.mapToGlobal(tile.rect().center()) - menu.rect().center())

    def _show_example(self, key: str, starter: Starter) -> None:
        """Go to the example's tab, or open another if that has been closed or now holds something else."""
        tab = self._tabs.get(key)
        if tab and tab.controller.kind == starter.work().kind:
            self._window.bring_forward(tab, partial(tab.show_page, starter.page))
        else:
            self._tabs[key] = self._window.start(starter)

    def _list_homework(self, menu: QMenu) -> None:
        for starter in BLANKS:
            if starter.recipe.textbook:
                menu.addAction(starter.command, partial(self._window.start, starter))
        menu.addSeparator()
        self._menus.exercises.list_subjects(menu.addMenu("Practise on a new problem"))
        menu.addAction("Open a file from my teacher…", self._files.choose_file)

    def _forget(self, closed: Tab) -> None:
        self._tabs = {key: tab for key, tab in self._tabs.items() if tab is not closed}
        self._ahead = [(tab, piece) for tab, piece in self._ahead if tab is not closed]

    def _work_ahead(self) -> None:
        """Prepare the hidden tabs a piece at a time, so that the first switch to one is quick.

        Their widgets come first. Their data is loaded only while no tab is at work.
        """
        self._ahead = [(tab, piece) for tab, piece in self._ahead if not tab.controller.started]
        if not self._ahead or not self._window.isVisible():
            self._timer.stop()
            return
        tab, piece = self._ahead[0]
        must_wait = piece == tab.controller.prepare and any(own.controller.busy for own in self._window.tabs)
        if not (must_wait or QApplication.mouseButtons()):
            self._ahead.pop(0)[1]()
