"""A log on disk of which test items and test figures the user has seen, in any tab or earlier launch.

Each entry is a file of its own, so that several windows can add to the log at once. An entry holds the names
of the columns and the ids of items, which are hashes, and none of their contents.
"""

import secrets
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path

import numpy as np

from core.base import archive
from core.base.frozen import Frozen
from core.base.progress import report
from core.data.dataset import Dataset
from core.data.identity import contained
from core.data.seal import Seal
from core.files.atomic import replacing
from gui.base.problems import data_folder, log


class _Entry(Frozen):
    columns: tuple[str, ...]
    seal: Seal


def add(dataset: Dataset, seal: Seal) -> None:
    """Add an entry to the log, holding the seal's new looks or newly seen items."""
    _folder().mkdir(mode=0o700, exist_ok=True)
    with replacing(_folder() / f"{secrets.token_hex(8)}.zip") as file:
        archive.pack(file, _Entry(tuple(dataset.layout.columns), seal), level=1)


def entries() -> frozenset[Path]:
    return frozenset(_folder().glob("*.zip"))


def recall(dataset: Dataset, paths: Collection[Path]) -> Seal:
    """Read these log entries, and merge what they record of the dataset's items into one seal."""
    found, columns, ids = Seal(), dataset.layout.columns.keys(), np.sort(dataset.known_ids)
    for path in paths:
        report("Opening", None)
        entry = _read(path)
        # An id comes from a row's cells alone, and unrelated tables of small numbers have rows in common.
        if entry and (columns & entry.columns or not (columns or entry.columns)):
            seen = entry.seal.seen
            found = found.including(Seal(seen[contained(seen, ids)], tuple(entry.seal.looks_at(ids))))
    return found


def _read(path: Path) -> _Entry | None:
    try:
        with zipfile.ZipFile(path) as zipped:
            return archive.unpack(zipped, archive.contents(zipped), _Entry)
    except (OSError, zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        log.warning("%s could not be read: %s", path, error)
        return None


def _folder() -> Path:
    return data_folder() / "looks"
