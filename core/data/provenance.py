"""The record of which files a dataset was read from, so that no output replaces them."""

import os
import zlib
from collections.abc import Iterable

import msgspec

FilePath = str | os.PathLike[str]
_START = 4096  # bytes


class Source(msgspec.Struct, frozen=True, omit_defaults=True):
    """A file or a folder that the user opened as data."""

    path: str
    """The full path, or only the name where no more is known."""
    files: dict[str, str] = {}
    """The full path and the fingerprint of each file that was read. Formats 1 and 2 list none."""

    @classmethod
    def of(cls, path: FilePath, files: Iterable[FilePath]) -> "Source":
        """Record a path and fingerprint its files, resolving symbolic links in case they change."""
        paths = (os.path.realpath(f) if os.path.islink(f) else os.path.abspath(f) for f in set(files))
        return cls(os.path.realpath(path), {file: fingerprint(file) for file in sorted(paths)})


def fingerprint(path: FilePath) -> str:
    """A file's size and a checksum of its start, by which it is recognised elsewhere. "" if unreadable."""
    if not os.path.isfile(path):  # opening a pipe would wait for ever
        return ""
    try:
        with open(path, "rb", buffering=0) as file:
            return f"{os.path.getsize(path)}:{zlib.crc32(file.read(_START)):08x}"
    except OSError:
        return ""
