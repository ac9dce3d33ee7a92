"""Reads the pictures that are given to a class, in the background, and adds them to the data."""

from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.base.errors import InputError
from core.base.formatting import counted
from core.base.progress import report
from core.data.dataset import Dataset
from core.data.items import Photos
from core.editing.changes import appended
from core.readers.formats.picture import SUFFIXES
from gui.pages.data.panel import ItemsPanel
from gui.state.controller import Controller
from gui.widgets.controls import button
from gui.widgets.layout import row
from gui.widgets.picture_input import Source, photograph_in
from gui.widgets.progress import Progress


class Intake(QWidget):
    """Takes one lot of pictures after another. It is seen only as the progress of a long reading."""

    def __init__(self, controller: Controller, panel: ItemsPanel) -> None:
        super().__init__(panel, visible=False)
        self._controller, self._panel, self._worker = controller, panel, controller.worker(self)
        self._lots: list[tuple[list[Source], str | None]] = []
        self._progress = Progress()
        self.setLayout(row(self._progress, button("Cancel", self._cancel, "Adds none of them.", "flat")))
        self._progress.show()
        controller.activity_changed.connect(self._show_progress)

    def add(self, sources: list[Source], owner: str | None) -> None:
        """Add pictures and folders to a class. With None, each folder is a class, as are the loose files."""
        self._lots.append((sources, owner))
        if len(self._lots) == 1:
            self._read_next()

    def _read_next(self) -> None:
        if self._lots:
            dataset = self._controller.dataset
            taken = () if dataset is None else dataset.classes
            unused = next(name for number in count(1) if (name := f"Class {number}") not in taken)
            self._worker.ask(partial(_read, *self._lots[0], unused), self._adopt, self._failed)

    def _adopt(self, found: tuple[Dataset, list[str]]) -> None:
        added, skipped = found
        if len(added):
            self._panel.change(f"Add {counted(len(added), added.noun)}", partial(appended, other=added))
        if skipped:
            left_out = f"{counted(len(skipped), 'file')} could not be added."
            self._panel.banner.tell(" ".join([left_out, *skipped[:3]]), "warning")
        self._lots.pop(0)
        self._read_next()

    def _failed(self, error: Exception) -> None:
        self._panel.banner.complain(error)
        self._lots.pop(0)
        self._read_next()

    def _cancel(self) -> None:
        self._lots.clear()
        self._worker.cancel()

    def _show_progress(self) -> None:
        self._progress.read(self._worker)
        self.setVisible(self._worker.progress is not None)


def _pictures_in(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES)
    return sorted(
        path for path in found if not any(p.startswith(".") for p in path.relative_to(folder).parts)
    )


def _read(sources: list[Source], owner: str | None, unused: str) -> tuple[Dataset, list[str]]:
    """Read the pictures with their classes, and give the reason for each file that cannot be read."""
    wanted: list[tuple[Source, str]] = []
    for source in sources:
        if isinstance(source, Path) and source.is_dir():
            report("Finding pictures")
            wanted += [(path, path.parent.name.strip() or unused) for path in _pictures_in(source)]
        else:
            wanted.append((source, unused))
    if not wanted:
        raise InputError("That folder holds no pictures.")
    photos, names, skipped = [], [], []
    for done, (source, name) in enumerate(wanted):
        report("Reading pictures", done / len(wanted))
        try:
            photos.append(photograph_in(source))
            names.append(name if owner is None else owner)
        except InputError as error:
            skipped.append(str(error))
    return Dataset.of("", Photos.of(photos), names).identified(), skipped
