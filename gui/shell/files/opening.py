"""Opens files from the menu, a drop or the command line, each in a new tab."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent

from core.base.frozen import replace
from core.files.storage import SUFFIX, is_saved, open_saved
from core.training.experiment import BUILT_IN, Experiment
from core.training.recipe import Recipe
from gui.shell import recent
from gui.shell.files.jobs import Jobs
from gui.shell.files.saving import conflict_note
from gui.shell.tab import Tab
from gui.shell.workspace import Workspace
from gui.state.choices import Choices
from gui.state.document import Stamp
from gui.widgets.dialogs import QuestionDialog, choose_file, choose_folder

_FILTERS = f"Data and saved experiments (*);;Saved experiments (*{SUFFIX})"


def read_for_tab(path: Path) -> Experiment:
    """Opens a saved file and gives its items their ids, which on much data is too slow for the GUI thread."""
    saved = open_saved(path)
    return replace(saved, dataset=saved.dataset.identified())


class Opener(QObject):
    def __init__(self, window: Workspace, jobs: Jobs) -> None:
        super().__init__(window)
        self._window, self._jobs = window, jobs
        self._waiting: list[Path] = []
        """The data files that are queued for import. The first is in the import preview."""
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def choose_file(self) -> None:
        if path := choose_file(self._window, "Open", _FILTERS):
            self.open(path)

    def choose_folder(self) -> None:
        if path := choose_folder(self._window, "Open a folder with one folder per class, or a mail folder"):
            self.open(path)

    def open(self, place: str | Path) -> None:
        window, path = self._window, Path(os.path.abspath(place))
        window.banner.tell("")
        if not os.path.exists(path):
            if isinstance(place, str) and place in BUILT_IN:
                window.open_tab(Choices(Recipe(data=place)), BUILT_IN[place])
            else:
                recent.remove(path)
                window.banner.tell(f"{path} could not be opened: there is no such file or folder.", "error")
        elif not is_saved(path):
            self._waiting.append(path)
            if len(self._waiting) == 1:
                self._preview()
        elif tab := self._tab_at(path):
            window.show_tab(tab)
            if not self._jobs.writing and tab.document.check_disk():
                self._ask_reload(tab, path)
        else:
            self._read(path)

    def _tab_at(self, path: Path) -> Tab | None:
        return next((tab for tab in self._window.tabs if tab.document.is_at(path)), None)

    def _ask_reload(self, tab: Tab, path: Path) -> None:
        text = f"{conflict_note(tab.document)} Reloading gives up what this tab shows."
        answers = {"Open both": partial(self._read, path), "Reload": partial(self._read, path, tab)}
        QuestionDialog(tab, f"“{tab.document.title}” has changed on the disk", text, answers)

    def _read(self, path: Path, replaced: Tab | None = None) -> None:
        # The stamp is taken first, so that a change during the reading counts as one after it.
        stamp, revision = Stamp.of(path), replaced and replaced.document.revision

        def show(saved: Experiment) -> None:
            if replaced and replaced.document.revision == revision:
                self._window.discard(replaced)
            if older := self._tab_at(path):
                older.document.mark_unsaved()
            document = self._window.open_tab(saved, path.stem).document
            document.mark_stored(path, stamp, document.revision)
            recent.add(path)

        self._jobs.run(
            ("open", path), path.name, partial(read_for_tab, path), show, self._window.banner.complain
        )

    def _preview(self) -> None:
        from gui.shell.importing import ImportDialog

        dialog = ImportDialog(self._waiting[0], self._window)

        def finished(accepted: int) -> None:
            path = self._waiting.pop(0)
            if accepted and dialog.reading:
                dataset = dialog.reading.dataset
                tab = self._window.open_tab(Choices(dialog.recipe, dataset), dataset.name)
                if dialog.corrected:  # opening the file again would not bring the corrections back
                    tab.document.touch()
                recent.add(path)
            dialog.deleteLater()
            if self._waiting:
                self._preview()

        dialog.finished.connect(finished)
        dialog.open()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):  # entering and moving are drop events too
            return False
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if not paths:
            return False
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete the file
        event.accept()
        if event.type() == QEvent.Type.Drop:
            for path in paths:
                QTimer.singleShot(0, self, partial(self.open, path))  # once the drag's source is let go
        return True
