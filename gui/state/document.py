"""One tab's file: where it is, what the disk held when it was last read or written, and what is unsaved."""

import os
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal


class Stamp(NamedTuple):
    """Tells one version of a file from another without reading it."""

    size: int
    modified: int
    inode: int

    @classmethod
    def of(cls, path: Path) -> "Stamp | None":
        """Gives None if there is no such file."""
        try:
            status = os.stat(path)
        except OSError:
            return None
        return cls(status.st_size, status.st_mtime_ns, status.st_ino)


class Document(QObject):
    """Saving, closing, recovery and reopening all ask it whether the screen has more than the disk."""

    changed = Signal()

    def __init__(self, title: str, parent: QObject) -> None:
        super().__init__(parent)
        self.title = title
        self.path: Path | None = None
        """Save writes here."""
        self.target: Path | None = None
        """The last save was sent here, and may still be under way."""
        self.stamp: Stamp | None = None
        """The version of the file that this tab was read from, or last wrote."""
        self.conflict = ""
        """It is "changed" or "vanished" while the disk no longer holds that version."""
        self.stored = False
        """The tab has been in a file, or came back from a recovery copy, so any change to it is work."""
        self.revision = 0
        """Counts the changes that the user would be sorry to lose."""
        self.saved_revision = 0

    @property
    def modified(self) -> bool:
        """Closing the tab now would lose something, as far as the last `check_disk` found."""
        return self.revision != self.saved_revision or bool(self.conflict)

    def is_at(self, path: Path) -> bool:
        return self.path is not None and os.path.realpath(self.path) == os.path.realpath(path)

    def touch(self) -> None:
        """Records that there is something new to save."""
        self.revision += 1
        self.changed.emit()

    def check_disk(self) -> str:
        """Looks at the file again, and gives the `conflict`."""
        found = Stamp.of(self.path) if self.path else self.stamp
        conflict = "" if found == self.stamp else "changed" if found else "vanished"
        if conflict != self.conflict:
            self.conflict = conflict
            self.changed.emit()
        return conflict

    def mark_stored(self, path: Path, stamp: Stamp | None, revision: int) -> None:
        """Records that this version of the file holds that revision of the tab."""
        self.title, self.saved_revision = path.stem, revision
        self._place(path, stamp)

    def mark_unsaved(self, path: Path | None = None, stamp: Stamp | None = None) -> None:
        """Records that no file holds the tab, because it was recovered or its file went to another tab."""
        self.revision += 1
        self._place(path, stamp)

    def _place(self, path: Path | None, stamp: Stamp | None) -> None:
        self.path, self.stamp, self.conflict, self.stored = path, stamp if path else None, "", True
        self.changed.emit()
