"""The File menu's entries, and the parts that serve them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from core.readers import Correctable
from core.training.experiment import Experiment
from gui.shell import recent
from gui.shell.commands import TabMenu, add_action, has_items
from gui.shell.files.closing import CloseGuard
from gui.shell.files.exporting import Exporter
from gui.shell.files.jobs import Jobs
from gui.shell.files.opening import Opener
from gui.shell.files.recovery import Recovery
from gui.shell.files.saving import Saver
from gui.shell.tab import Tab
from gui.shell.workspace import Workspace
from gui.widgets.dialogs import choose_file, choose_folder


def _has_exercise(tab: Tab) -> bool:
    return tab.controller.staging.exercise is not None


def _reads_folders(tab: Tab) -> bool:
    return tab.controller.kind != "table"


class FileActions(QObject):
    def __init__(self, window: Workspace, menu: QMenu) -> None:
        super().__init__(window)
        self._window, self.jobs = window, Jobs()
        self._opener, self.saver = Opener(window, self.jobs), Saver(window, self.jobs)
        self.exporter = Exporter(self.saver)
        self.recovery = Recovery(window, self.jobs)
        window.notices.addWidget(self.recovery)
        window.notices.addWidget(self.jobs)
        window.may_close = CloseGuard(window, self.jobs, self.saver).may_close
        window.tab_added.connect(self._serve)
        window.closed.connect(self.jobs.stop)
        self._fill(menu)
        self.recovery.offer()

    def open(self, path: str | Path) -> None:
        """Opens a saved file, a data file or folder, or the bundled set of that name."""
        self._opener.open(path)

    def choose_file(self) -> None:
        self._opener.choose_file()

    def _serve(self, tab: Tab) -> None:
        tab.controller.prediction_requested.connect(partial(self._predict_as_suited, tab))

    def _fill(self, menu: QMenu) -> None:
        closing = menu.actions()[1:]
        add_action(menu, "&Open…", self._opener.choose_file, "Ctrl+O")
        add_action(menu, "Open &folder…", self._opener.choose_folder, "Ctrl+Shift+O")
        earlier = menu.addMenu("Open &recent")
        earlier.aboutToShow.connect(partial(recent.fill, earlier, self.open))
        menu.addSeparator()
        for_tab = TabMenu(self._window, menu)
        for_tab.add("&Save", self.saver.save, "Ctrl+S")
        for_tab.add("Save &as…", self.saver.save_as, "Ctrl+Shift+S")
        for_tab.add("&Export model…", self.saver.export)
        self._fill_exports(TabMenu(self._window, for_tab.add_menu("E&xport as")))
        menu.addSeparator()
        for_tab.add("&Predict a file…", partial(self._predict, choose_file), "Ctrl+P")
        for_tab.add("Predict a fol&der…", partial(self._predict, choose_folder), shown=_reads_folders)
        for_tab.add("Repor&t…", self.saver.report)
        menu.addSeparator()
        add_action(menu, "&Manage encoders…", self._list_encoders)
        menu.addActions(closing)  # adding them again moves them to the end

    def _list_encoders(self) -> None:
        from gui.widgets.encoders import EncoderList

        EncoderList(self._window)

    def _fill_exports(self, exports: TabMenu) -> None:
        exporter = self.exporter
        exports.add("&Python module…", exporter.python)
        exports.add("&SQL query…", exporter.sql, shown=lambda tab: tab.controller.kind == "table")
        exports.add("&Labelled data as CSV…", partial(exporter.labelled, ".csv"), shown=has_items)
        exports.add("Labelled data as a work&book…", partial(exporter.labelled, ".xlsx"), shown=has_items)
        exports.menu.addSeparator()
        exports.add("&Run as a web page…", exporter.run_page, shown=has_items)
        exports.add("Run as an animated &GIF…", exporter.animation, shown=has_items)
        exports.add("&Exercise sheet…", partial(exporter.exercise, False), shown=_has_exercise)
        exports.add("&Worked solution…", partial(exporter.exercise, True), shown=_has_exercise)

    def _predict_as_suited(self, tab: Tab) -> None:
        self._predict(choose_folder if tab.controller.kind == "photo" else choose_file, tab)

    def _predict(self, choose: Callable[[Workspace, str], Path | None], tab: Tab) -> None:
        from gui.shell.files.predicting import Labelled, VerdictsDialog, labelled

        if not (source := choose(self._window, "Choose what to label")):
            return

        def label(experiment: Experiment, step_note: str) -> None:
            def show(found: Labelled | Correctable) -> None:
                if tab in self._window.tabs:
                    self._window.experiments.setCurrentWidget(tab)
                    dialog = VerdictsDialog(tab, experiment, source, self.saver, step_note)
                    dialog.show_outcome(found)
                    dialog.open()

            work, failed = partial(labelled, experiment, source), partial(self.saver.complain, tab)
            self.jobs.run(("predict", tab, source), source.name, work, show, failed)

        self.saver.with_model(tab, label)
