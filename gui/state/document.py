"""One tab's file: where it is, what the disk held when it was last read or written, and what is unsaved."""

import os
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal


class Stamp(NamedTuple):
    """A file's size, time and inode, which tell one version from another without reading it."""

    size: int
    modified: int
    inode: int

    @classmethod
    def of(cls, path: Path) -> "Stamp | None":
        """Read the stamp of the file at `path`, or return None if there is no such file."""
        try:
            status = os.stat(path)
        except OSError:
            return None
        return cls(status.st_size, status.st_mtime_ns, status.st_ino)


class Document(QObject):
    """Tracks a tab's file, its unsaved changes, and whether the file has changed on disk."""

    changed = Signal()

    def __init__(self, title: str, parent: QObject) -> None:
        super().__init__(parent)
        self.title = title
        self.path: Path | None = None
        """The file that Save writes to."""
        self.target: Path | None = None
        """The file to which the last save was sent. That save may still be under way."""
        self.stamp: Stamp | None = None
        """The version of the file that this tab was read from, or last wrote."""
        self.conflict = ""
        """"changed" or "vanished" if the file on disk no longer matches `stamp`, and otherwise empty."""
        self.stored = False
        """Whether the tab was ever in a file or a recovery copy, so that any change to it needs saving."""
        self.revision = 0
        """A counter of the changes that need saving."""
        self.saved_revision = 0

    @property
    def modified(self) -> bool:
        """Whether closing the tab would lose something: unsaved changes, or a file that changed on disk."""
        return self.revision != self.saved_revision or bool(self.conflict)

    def is_at(self, path: Path) -> bool:
        return self.path is not None and os.path.realpath(self.path) == os.path.realpath(path)

    def touch(self) -> None:
        """Records that there is something new to save."""
        self.revision += 1
        self.changed.emit()

    def check_disk(self) -> str:
        """Check whether the file has changed or vanished on disk, and return the updated `conflict`."""
        found = Stamp.of(self.path) if self.path else self.stamp
        conflict = "" if found == self.stamp else "changed" if found else "vanished"
        if conflict != self.conflict:
            self.conflict = conflict
            self.changed.emit()
        return conflict

    def mark_stored(self, path: Path, stamp: Stamp | None, revision: int) -> None:
        """Record that the file at `path`, in version `stamp`, holds this `revision` of the tab."""
        self.title, self.saved_revision = path.stem, revision
        self._place(path, stamp)

    def mark_unsaved(self, path: Path | None = None, stamp: Stamp | None = None) -> None:
        """Records that no file holds the tab, because it was recovered or its file went to another tab."""
        self.revision += 1
        self._place(path, stamp)

    def _place(self, path: Path | None, stamp: Stamp | None) -> None:
        self.path, self.stamp, self.conflict, self.stored = path, stamp if path else None, "", True
        self.changed.emit()
