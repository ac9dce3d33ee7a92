"""The File menu's entries, and the parts that serve them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from core.readers import Correctable
from core.training.experiment import Experiment
from gui.shell.files import recent
from gui.shell.files.closing import CloseGuard
from gui.shell.files.exporting import Exporter
from gui.shell.files.jobs import Jobs
from gui.shell.files.opening import Opener
from gui.shell.files.recovery import Recovery
from gui.shell.files.saving import Saver
from gui.shell.menus import add_action
from gui.shell.tab import Tab
from gui.shell.workspace import Workspace
from gui.widgets.dialogs import choose_file, choose_folder


class FileActions(QObject):
    def __init__(self, window: Workspace, menu: QMenu) -> None:
        super().__init__(window)
        self._window, self.jobs = window, Jobs()
        self._opener, self._saver = Opener(window, self.jobs), Saver(window, self.jobs)
        self.recovery = Recovery(window, self.jobs)
        self._for_tabs: list[QAction] = []
        window.notices.addWidget(self.recovery)
        window.notices.addWidget(self.jobs)
        window.may_close = CloseGuard(window, self.jobs, self._saver).may_close
        window.closed.connect(self.jobs.stop)
        window.experiments.currentChanged.connect(self._enable)
        self._fill(menu)
        self.recovery.offer()

    def open(self, path: str | Path) -> None:
        """Opens a saved file, a data file or folder, or the bundled set of that name."""
        self._opener.open(path)

    def _fill(self, menu: QMenu) -> None:
        closing = menu.actions()[1:]
        add_action(menu, "&Open…", self._opener.choose_file, "Ctrl+O")
        add_action(menu, "Open &folder…", self._opener.choose_folder, "Ctrl+Shift+O")
        earlier = menu.addMenu("Open &recent")
        earlier.aboutToShow.connect(partial(recent.fill, earlier, self.open))
        menu.addSeparator()
        self._add(menu, "&Save", self._saver.save, "Ctrl+S")
        self._add(menu, "Save &as…", self._saver.save_as, "Ctrl+Shift+S")
        self._add(menu, "&Export model…", self._saver.export)
        exporter, exports = Exporter(self._saver), menu.addMenu("E&xport as")
        self._add(exports, "&Python module…", exporter.python)
        self._add(exports, "&SQL query…", exporter.sql)
        self._add(exports, "&Labelled data as CSV…", partial(exporter.labelled, ".csv"))
        self._add(exports, "Labelled data as a work&book…", partial(exporter.labelled, ".xlsx"))
        exports.addSeparator()
        self._add(exports, "&Run as a web page…", exporter.run_page)
        self._add(exports, "Run as an animated &GIF…", exporter.animation)
        self._add(exports, "&Exercise sheet…", partial(exporter.exercise, False))
        self._add(exports, "&Worked solution…", partial(exporter.exercise, True))
        menu.addSeparator()
        self._add(menu, "&Predict a file…", partial(self._predict, choose_file), "Ctrl+P")
        self._add(menu, "Predict a fol&der…", partial(self._predict, choose_folder))
        self._add(menu, "Repor&t…", self._saver.report)
        menu.addActions(closing)  # adding them again moves them to the end

    def _add(self, menu: QMenu, text: str, run: Callable[[Tab], object], *shortcuts: str) -> None:
        self._for_tabs.append(add_action(menu, text, self._window.on_tab(run), *shortcuts))

    def _enable(self) -> None:
        for action in self._for_tabs:
            action.setEnabled(self._window.current is not None)

    def _predict(self, choose: Callable[[Workspace, str], Path | None], tab: Tab) -> None:
        from gui.shell.files.predicting import Labelled, VerdictsDialog, labelled

        if not (source := choose(self._window, "Choose what to label")):
            return

        def label(experiment: Experiment, step_note: str) -> None:
            def show(found: Labelled | Correctable) -> None:
                if tab in self._window.tabs:
                    self._window.experiments.setCurrentWidget(tab)
                    dialog = VerdictsDialog(tab, experiment, source, self._saver, step_note)
                    dialog.show_outcome(found)
                    dialog.open()

            work, failed = partial(labelled, experiment, source), partial(self._saver.complain, tab)
            self.jobs.run(("predict", tab, source), source.name, work, show, failed)

        self._saver.with_model(tab, label)
