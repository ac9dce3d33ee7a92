"""One window's folder of recovery copies. Its lock tells a running window from one that was killed."""

import json
import secrets
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile

from core.files.atomic import write_text
from core.files.storage import SUFFIX, save_from_window
from core.training.experiment import Experiment
from gui.base.problems import data_folder
from gui.state.document import Stamp


class Copy(NamedTuple):
    file: Path
    title: str
    origin: Path | None
    stamp: Stamp | None
    """The version of `origin` that the tab last saved."""

    @classmethod
    def at(cls, file: Path) -> "Copy":
        with suppress(OSError, ValueError, TypeError):
            title, origin, *stamp = json.loads(file.with_suffix(".json").read_bytes())
            return cls(file, str(title), Path(origin) if origin else None, Stamp(*stamp) if stamp else None)
        return cls(file, "Recovered", None, None)

    def write(self, experiment: Experiment) -> None:
        write_text(
            self.file.with_suffix(".json"),
            json.dumps([self.title, str(self.origin or ""), *(self.stamp or ())]),
        )
        save_from_window(experiment, self.file)

    def delete(self) -> None:
        for part in (self.file, self.file.with_suffix(".json")):
            with suppress(OSError):
                part.unlink()


class CopyFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # a lock lapses when its process dies, and never by age

    @classmethod
    def new(cls) -> "CopyFolder":
        _root().mkdir(mode=0o700, exist_ok=True)  # it may come to hold a mailbox
        made = cls(_root() / secrets.token_hex(8))
        made._lock.tryLock(0)  # before the folder exists, so that no other window ever sees it unlocked
        made.folder.mkdir()
        return made

    @classmethod
    def abandoned(cls) -> list["CopyFolder"]:
        """Gives the folders of killed windows. Each is now locked, so that only one window offers it."""
        folders = (cls(folder) for folder in sorted(_root().glob("*/")))
        return [each for each in folders if each._lock.tryLock(0)]

    def copies(self) -> list[Copy]:
        return [Copy.at(file) for file in sorted(self.folder.glob(f"*{SUFFIX}"))]

    def free_place(self) -> Path:
        return self.folder / f"{secrets.token_hex(8)}{SUFFIX}"

    def release(self) -> None:
        """Unlock the folder, and delete it if it is empty.

        Copies left in it are offered at the next start.
        """
        if not self.copies():
            shutil.rmtree(self.folder, ignore_errors=True)
        self._lock.unlock()


def _root() -> Path:
    return data_folder() / "recovery"
