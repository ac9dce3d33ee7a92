"""Lists the files of a folder of data, leaving out what Perceptory itself wrote there."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from core.base import limits
from core.base.progress import report

SAVED_SUFFIX = ".perceptory"
OUTPUT_LIST = ".perceptory-outputs"
"""A hidden file that gives the name and the digest of each output that was written among a user's data."""


def walk(root: Path) -> Iterator[tuple[str, list[str]]]:
    """Yield each folder under `root` with the names of its files. Links are followed, each only once."""
    seen, count = set(), 0
    for folder, folders, names in os.walk(root, onerror=_raise, followlinks=True):
        report("Listing files")
        if (real := os.path.realpath(folder)) in seen:
            folders.clear()
            continue
        seen.add(real)
        # Hidden folders are passed over, but a Maildir's folders start with a dot too.
        folders[:] = sorted(
            n for n in folders if n[0] != "." or os.path.isdir(os.path.join(folder, n, "cur"))
        )
        limits.FILES.check(count := count + len(names))
        listed = listed_outputs(Path(folder)).keys() & names
        outputs = {name for name in listed if is_own_output(Path(folder, name))}
        yield folder, [n for n in names if n not in outputs and not n.lower().endswith(SAVED_SUFFIX)]


def is_own_output(path: Path) -> bool:
    """Whether the file is on its folder's list of outputs, and nobody has changed it since."""
    listed = listed_outputs(path.parent).get(path.name)
    return listed is not None and path.is_file() and listed == digest(path)


def listed_outputs(folder: Path) -> dict[str, str]:
    """Read the folder's list of outputs. A list that is missing or damaged names none."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / OUTPUT_LIST).read_bytes()))
    return {}


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _raise(error: OSError) -> None:
    raise error
