"""Lists the files in a folder or archive, and the classes that their folders imply. Nothing is extracted."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np

from core.base import limits
from core.base.errors import InputError
from core.base.folders import walk
from core.base.formatting import quoted
from core.base.frozen import Array
from core.base.progress import report
from core.readers.formats.encoding import decode
from core.readers.log import ReadLog

_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_PACKED = (".gz", ".bz2", ".xz")
_ARCHIVES = (".zip", ".tar", ".tgz", ".tbz2")
_LITTER = {"__MACOSX", "Thumbs.db", "desktop.ini"}
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile)
_CHUNK = 4_000_000
_UTF8_NAME = 0x800  # a flag in a zip member's header
_UNIX = 3  # the system that made a zip member, which a Mac gives too
_PARTS = {"train", "training", "val", "valid", "validation", "dev", "test", "testing"}
_IMAP_ESCAPE = re.compile(r"&([A-Za-z0-9+,]*)-")


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    """The components of its path within the folder or archive that was opened."""
    size: int
    opener: Callable[[], IO[bytes]]
    on_disk: str
    """The path of the file itself, or of the archive that holds it."""

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def name(self) -> str:
        """The file's name without a compression suffix such as .gz."""
        name = self.parts[-1]
        return name.rpartition(".")[0] if name.lower().endswith(_PACKED) else name

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return self.name[: len(self.name) - len(self.suffix)]

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with _explained(), self.opener() as raw:
            start = raw.read(8)
            raw.seek(0)
            unpack = next((way for magic, way in _COMPRESSIONS.items() if start.startswith(magic)), None)
            yield unpack(raw) if unpack else raw

    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(4096)

    def chunks(self, limit: limits.Limit) -> Iterator[bytes]:
        size = 0
        with self.open() as stream:
            while chunk := stream.read(min(_CHUNK, max(self.size, size, 4096))):
                size += len(chunk)
                limit.check(size)
                yield chunk

    def read(self, limit: limits.Limit = limits.UNPACKED_SIZE) -> bytes:
        limits.FILE_SIZE.check(self.size)
        limit.check(self.size)
        whole = io.BytesIO()
        for chunk in self.chunks(limit):
            if whole.write(chunk) == _CHUNK:
                report("Opening")
        return whole.getvalue()


def on_disk(path: Path) -> File:
    with _explained():
        size = path.stat().st_size
    if not path.is_file():
        raise InputError("It is not an ordinary file.")
    return File((_printable(path.name),), size, partial(_bytes_of, path), str(path))


def is_archive(head: bytes) -> bool:
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06")) or head[257:262] == b"ustar"


@contextmanager
def contents(source: Path | File, log: ReadLog) -> Iterator[list[File]]:
    """List the files of an archive, or of a folder and the archives in it, sorted by path."""
    with ExitStack() as stack:
        unpacker = _Unpacker(stack, log)
        with _explained():
            if isinstance(source, File):
                files = unpacker.members(source)
            else:
                files = []
                for file in filter(_matters, _walk(source)):
                    is_packed = file.suffix in _ARCHIVES and is_archive(file.head())
                    files += _in_place_of(file, unpacker.members(file)) if is_packed else [file]
        yield sorted(files, key=lambda file: file.parts)


def _in_place_of(archive: File, members: list[File]) -> list[File]:
    """Give an archive's members paths in its own folder, or in one of its name if any is top-level."""
    loose = any(len(file.parts) == 1 for file in members)
    folder = (*archive.parts[:-1], archive.stem) if loose else archive.parts[:-1]
    return [replace(file, parts=folder + file.parts) for file in members]


class _Unpacker:
    """Lists the members of zip and tar archives, enforcing the size limits across all of them."""

    def __init__(self, stack: ExitStack, log: ReadLog) -> None:
        self._stack, self._log, self._size, self._files = stack, log, 0, 0

    def members(self, archive: File) -> list[File]:
        zipped = archive.head().startswith(b"PK")
        stream, files = self._stack.enter_context(archive.open()), []
        for name, size, opener in self._zip(stream) if zipped else self._tar(stream):
            parts = tuple(
                part for part in re.split(r"[/\\]", _printable(name)) if part not in ("", ".", "..")
            )
            if parts and _matters(file := File(parts, size, opener, archive.on_disk)):
                if file.suffix in _ARCHIVES:
                    raise InputError(
                        f"{quoted(file.path)} is an archive within an archive. "
                        f"Unpack {quoted(archive.path)}, and open the folder that it gives."
                    )
                files.append(file)
        return files

    def _count(self, size: int) -> None:
        self._size, self._files = self._size + size, self._files + 1
        limits.UNPACKED_SIZE.check(self._size)
        limits.FILES.check(self._files)
        report("Unpacking")

    def _zip(self, stream: IO[bytes]) -> Iterator[tuple[str, int, Callable[[], IO[bytes]]]]:
        archive = self._stack.enter_context(zipfile.ZipFile(stream))
        for member in archive.infolist():
            self._count(member.file_size)
            if member.flag_bits & 1:
                raise InputError("It is locked with a password. Unpack it first.")
            if not (name := _zip_name(member, self._log)).endswith(("/", "\\")):
                yield name, member.file_size, partial(archive.open, member)

    def _tar(self, stream: IO[bytes]) -> Iterator[tuple[str, int, Callable[[], IO[bytes]]]]:
        # Members are read as they come, since going back in a compressed stream starts it over.
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in archive:
                self._count(member.size)
                if member.isfile() and (data := archive.extractfile(member)):
                    yield member.name, member.size, partial(io.BytesIO, data.read())
            stream.seek(archive.offset)
        # tarfile takes a cut or damaged header for the end, and a checksum is tested only on reaching it.
        if stream.read(512) != bytes(512):
            raise EOFError
        stream.read(_CHUNK)


def _zip_name(member: zipfile.ZipInfo, log: ReadLog) -> str:
    """Decode a zip member's name. Unless flagged as UTF-8, it is cp437, or UTF-8 if from a Mac."""
    if member.flag_bits & _UTF8_NAME or member.filename.isascii():
        return member.filename
    encoding = log.options.name_encoding or ("utf-8" if member.create_system == _UNIX else "cp437")
    name = decode(member.orig_filename.encode("cp437"), encoding, "replace")
    log.decide("name_encoding", encoding)
    if "\ufffd" in name or (encoding == "cp437" and re.search("[^\0-\x7fÀ-ÿ]", name)):
        log.warn(
            "The names in the archive may be garbled. Give the encoding of the computer that packed it, "
            "such as cp866 for Russian or cp932 for Japanese (--name-encoding)."
        )
    return name


def _walk(root: Path) -> Iterator[File]:
    for folder, names in walk(root):
        parts = tuple(map(_printable, Path(folder).relative_to(root).parts))
        for name in names:
            path = os.path.join(folder, name)
            size = os.path.getsize(path) if os.path.isfile(path) else None
            opener = _no_file if size is None else partial(_bytes_of, path)
            yield File((*parts, _printable(name)), size or 0, opener, path)


def _bytes_of(path: Path | str) -> IO[bytes]:
    return open(path, "rb")


def _no_file() -> IO[bytes]:
    raise InputError("It is not an ordinary file.")


def _matters(file: File) -> bool:
    """Whether a file may be data: it is no system litter, and not hidden, except in a Maildir folder."""
    after = (*file.parts[1:], "")
    hidden = any(
        a.startswith(".") and b not in ("cur", "new") for a, b in zip(file.parts, after, strict=True)
    )
    return not hidden and _LITTER.isdisjoint(file.parts)


def _printable(name: str) -> str:
    return name.encode(errors="surrogateescape").decode(errors="replace")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, NotImplementedError, UnicodeDecodeError):
        raise InputError("It is damaged or cut short, or packed in an unusual way.") from None
    except FileNotFoundError:
        raise InputError("There is no such file.") from None
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror or 'it is damaged'}.") from None


@dataclass(frozen=True, slots=True)
class Entry:
    file: File
    folder: str = ""
    """The folder name that gives the file's class, or "" if it has none."""
    test: bool = False
    problem: str = ""
    """Why the file is skipped although it is readable, such as "marked as deleted"."""


def arranged(files: Sequence[File], items: Sequence[File]) -> list[Entry]:
    """Give each file its class: the first folder in which the items' paths differ, past train and test."""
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
    """Decode one escape of IMAP's modified UTF-7, in which “Entw&APw-rfe” is “Entwürfe”."""
    text = f"+{escape[1].replace(',', '/')}-".encode().decode("utf-7", "replace") if escape[1] else "&"
    return escape[0] if "\ufffd" in text else text


def _part(folder: str) -> str:
    return folder.lower().replace("_", "-").rpartition("-")[2]
