"""Opening by menu, by dropping, and from the command line. Each file gets a new tab, or only a banner."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent

from core.files.storage import SUFFIX, is_saved, open_saved
from core.training.experiment import BUILT_IN, Experiment
from core.training.recipe import Recipe
from gui.shell.files import recent
from gui.shell.files.jobs import Jobs
from gui.state.choices import Choices
from gui.widgets.dialogs import choose_file, choose_folder

if TYPE_CHECKING:
    from gui.shell.window import Window

_FILTERS = f"Data and saved experiments (*);;Saved experiments (*{SUFFIX})"


class Opener(QObject):
    def __init__(self, window: "Window", jobs: Jobs) -> None:
        super().__init__(window)
        self._window, self._jobs = window, jobs
        self._waiting: list[Path] = []
        """Data files, the first of which is in the import preview."""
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
                window.add_tab(Choices(Recipe(data=place)), BUILT_IN[place])
            else:
                recent.remove(path)
                window.banner.tell(f"{path} could not be opened: there is no such file or folder.", "error")
        elif not is_saved(path):
            self._waiting.append(path)
            if len(self._waiting) == 1:
                self._preview()
        elif tab := next((tab for tab in window.tabs if same_file(tab.path, path)), None):
            window.experiments.setCurrentWidget(tab)
        else:
            show = partial(self._show_saved, path)
            self._jobs.run(("open", path), path.name, partial(open_saved, path), show, window.banner.complain)

    def _show_saved(self, path: Path, saved: Experiment) -> None:
        tab = self._window.add_tab(saved, path.stem)
        tab.path = path
        tab.controller.mark_saved(tab.controller.revision)
        recent.add(path)

    def _preview(self) -> None:
        from gui.shell.importing import ImportDialog

        dialog = ImportDialog(self._waiting[0], self._window)

        def finished(accepted: int) -> None:
            path = self._waiting.pop(0)
            if accepted and dialog.reading:
                dataset = dialog.reading.dataset
                tab = self._window.add_tab(Choices(Recipe(), dataset), dataset.name)
                if dialog.corrected:  # opening the file again would not bring the corrections back
                    tab.controller.touch()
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


def same_file(one: Path | None, other: Path) -> bool:
    return one is not None and os.path.realpath(one) == os.path.realpath(other)
