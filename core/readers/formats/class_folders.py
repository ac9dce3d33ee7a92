"""What the arrangement of a folder says about its files: their classes, and which are for testing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.base.frozen import Array
from core.readers.formats.file_tree import File

_PARTS = {"train", "training", "val", "valid", "validation", "dev", "test", "testing"}
_IMAP_ESCAPE = re.compile(r"&([A-Za-z0-9+,]*)-")


@dataclass(frozen=True, slots=True)
class Entry:
    file: File
    folder: str = ""
    """This folder gives the file's class. A loose file has none."""
    test: bool = False
    problem: str = ""
    """Why the file is no item, although it could be read."""


def arranged(files: Sequence[File], items: Sequence[File]) -> list[Entry]:
    """The class is the first folder in which the items' paths differ, past any “train” and “test”."""
    # A class may well be called “new”, but not in the company of “cur”, or of names like a Maildir's.
    maildir = any(file.parts[-2:-1] == ("cur",) or _delivered(file) for file in items)
    paths = [_folders(file, maildir) for file in items]
    depth = 0
    while len(tops := {path[depth : depth + 1] for path in paths} - {()}) == 1:
        if maildir and any(len(path) == depth for path in paths):
            break  # an inbox, with one folder in it
        depth += 1
    parted = bool(tops) and all(_part(top[0]) in _PARTS for top in tops)
    parted = parted and any(len(path) > depth + 1 for path in paths)

    def entry(file: File) -> Entry:
        path = _folders(file, maildir)[depth:]
        problem = _maildir_problem(file) if maildir else ""
        if parted:
            return Entry(file, "".join(path[1:2]), bool(path) and _part(path[0]).startswith("test"), problem)
        return Entry(file, path[0] if path else "Inbox" if tops and maildir else "", problem=problem)

    return list(map(entry, files))


def _delivered(file: File) -> bool:
    return file.parts[-2:-1] == ("new",) and file.name[:1].isdigit() and file.name.count(".") >= 2


def _maildir_problem(file: File) -> str:
    if file.parts[-2:-1] == ("tmp",):
        return "still being delivered"
    return "marked as deleted" if re.search(r"[:;!]2,[A-Z]*T[A-Za-z]*$", file.name) else ""


def standard_test(entries: Sequence[Entry]) -> Array | None:
    tests = np.array([entry.test for entry in entries], bool)
    return tests if tests.any() and not tests.all() else None


def _folders(file: File, maildir: bool) -> tuple[str, ...]:
    folders = file.parts[:-1]
    if maildir and folders[-1:] in (("cur",), ("new",), ("tmp",)):
        folders = tuple(_IMAP_ESCAPE.sub(_unescaped, folder) for folder in folders[:-1])
    return tuple(folder.removeprefix(".").removesuffix(".mbox") for folder in folders)


def _unescaped(escape: re.Match[str]) -> str:
    """IMAP writes a folder's name in a modified UTF-7, in which “Entw&APw-rfe” is “Entwürfe”."""
    text = f"+{escape[1].replace(',', '/')}-".encode().decode("utf-7", "replace") if escape[1] else "&"
    return escape[0] if "\ufffd" in text else text


def _part(folder: str) -> str:
    return folder.lower().replace("_", "-").rpartition("-")[2]
