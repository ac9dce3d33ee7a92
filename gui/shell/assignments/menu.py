"""The commands that set and mark an assignment, and the bar that an assignment's tab gets."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtWidgets import QMenu
from shiboken6 import isValid

from core.base.errors import InputError
from core.files.atomic import write_text
from core.files.storage import SUFFIX, save_from_window
from core.training.experiment import Experiment
from gui.shell.assignments.student import StudentBar
from gui.shell.files import FileActions
from gui.shell.tab import Tab
from gui.shell.workspace import Workspace
from gui.widgets.dialogs import choose_file, choose_folder, choose_target

if TYPE_CHECKING:
    from core.files.marks import Marks

T = TypeVar("T")


class Assignments:
    def __init__(self, window: Workspace, menu: QMenu, files: FileActions) -> None:
        self._window, self._files = window, files
        menu.addSeparator()
        menu.addAction("Set an ass&ignment…", self._set)
        menu.addAction("Mar&k an assignment…", self._mark)
        window.tab_added.connect(self._add_bar)

    def _run(
        self, title: str, work: Callable[[], T], use: Callable[[T], object], writes: bool = False
    ) -> None:
        self._window.banner.tell("")
        self._files.jobs.run(("assignment", title), title, work, use, self._window.banner.complain, writes)

    def _set(self) -> None:
        from gui.shell.assignments.setting import SettingDialog

        dialog = SettingDialog(self._window)

        def choose(made: Experiment) -> None:
            assert made.assignment
            name = made.assignment.title + SUFFIX
            choose_target(dialog, "Save the assignment", name, "Assignment", partial(save, made))

        def save(made: Experiment, path: Path) -> None:
            if any(tab.document.is_at(path) for tab in self._window.tabs):
                dialog.banner.complain(InputError(f"{path.name} is open in a tab. Choose another name."))
                return
            write = partial(save_from_window, made, path)
            self._files.jobs.run(path, path.name, write, lambda _: saved(made, path), failed, writes=True)

        def is_open() -> bool:
            """Whether the dialog is still there. The user may close it while the file is being written."""
            return isValid(dialog) and dialog.isVisible()

        def failed(error: Exception) -> None:
            (dialog if is_open() else self._window).banner.complain(error)

        def saved(made: Experiment, path: Path) -> None:
            if is_open():
                dialog.accept()
            self._files.open(path)
            sheet = path.with_suffix(".html")
            if sheet.exists():
                self._choose_sheet(made, sheet.stem)
            else:
                self._write_sheet(made, sheet, f"Hand out {path.name}, and keep it for marking.")

        dialog.gathered.connect(choose)
        dialog.open()

    def _choose_sheet(self, made: Experiment, name: str) -> None:
        choose_target(
            self._window, "Save the sheet", f"{name}.html", "Web page", partial(self._write_sheet, made)
        )

    def _write_sheet(self, made: Experiment, path: Path, note: str = "") -> None:
        from core.files.exercise_sheet import exercise_page

        self._run(
            path.name,
            lambda: write_text(path, exercise_page(made, solved=False)),
            lambda _: self._window.banner.tell(f"{note} The sheet to print is {path}.".strip()),
            writes=True,
        )

    def _add_bar(self, tab: Tab) -> None:
        if tab.controller.stops.assignment:
            bar = StudentBar(tab.controller)
            bar.start_requested.connect(partial(self._start, tab))
            bar.save_requested.connect(partial(self._files.saver.save, tab))
            bar.sheet_requested.connect(partial(self._files.exporter.exercise, False, tab))
            tab.notices.addWidget(bar)

    def _start(self, tab: Tab, name: str, student_id: str) -> None:
        """Open a student's copy in a tab with no file, so that saving cannot replace the original."""
        from core.views.exercises.assignments import copy_for

        def add(made: Experiment) -> None:
            assert made.assignment
            self._window.add_tab(
                made, f"{made.assignment.title} {made.assignment.student_id}"
            ).document.touch()
            if tab in self._window.tabs and not tab.document.modified:
                self._window.discard(tab)

        assignment = tab.controller.stops.assignment
        assert assignment
        self._run(
            "Starting", partial(copy_for, assignment, tab.controller.kept_stops(), name, student_id), add
        )

    def _mark(self) -> None:
        from core.files.marks import Marker
        from gui.shell.assignments.marks import MarksDialog

        path = choose_file(self._window, "Choose the assignment that you set", f"Assignments (*{SUFFIX})")
        if not (path and (folder := choose_folder(self._window, "Choose the folder of students’ files"))):
            return

        def work() -> "tuple[Marker, Marks]":
            marker = Marker(path, folder)
            return marker, marker.mark()

        self._run(path.name, work, lambda made: MarksDialog(self._window, self._files.jobs, *made).open())
