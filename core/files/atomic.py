"""Atomic file writing: a file is replaced whole, or not at all."""

import errno
import glob
import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from core.base.errors import InputError

_ABANDONED_AFTER = 3600  # seconds
_CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.ENOENT: "its folder does not exist",
    errno.EISDIR: "it is a folder",
    errno.EBUSY: "another program, such as Excel, has it open",
}


@contextmanager
def replacing(path: str | Path) -> Iterator[IO[bytes]]:
    """Open a temporary file that atomically replaces `path` once the block ends without an error."""
    with _explained(path):
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as stream, TemporaryFile() as whole:  # a pipe or a device is not replaced
                yield whole
                whole.seek(0)
                shutil.copyfileobj(whole, stream)
            return
        target = Path(os.path.realpath(path))
        draft = _draft(target)
        try:
            with draft.open("x+b") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            with _in_use_if_refused():
                os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
        _sweep(target)


def write_bytes(path: str | Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def write_text(path: str | Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8", "replace"))


def check_writable(path: str | Path) -> None:
    """Raise InputError now if the path could not be written, before long work is spent on it."""
    with _explained(path):
        if os.path.isdir(path):
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        if os.path.isfile(path) or not os.path.exists(path):
            draft = _draft(Path(os.path.realpath(path)))
            draft.touch(exist_ok=False)
            draft.unlink()


def _draft(target: Path) -> Path:
    # Renaming asks only for the folder's permission, and would pass over a file that was made read-only.
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")
    if sys.platform == "win32" and target.exists():
        with _in_use_if_refused():
            target.open("r+b").close()
    return target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.partial")


@contextmanager
def _in_use_if_refused() -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        raise (OSError(errno.EBUSY, "in use") if sys.platform == "win32" else error) from None


def _sweep(target: Path) -> None:
    """Delete the target's temporary files that are over an hour old, as a killed process leaves them."""
    with suppress(OSError):
        for draft in target.parent.glob(f".{glob.escape(target.name[:40])}.{'[0-9a-f]' * 8}.partial"):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                draft.unlink()


@contextmanager
def _explained(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0) or (error.strerror or str(error)).lower()
        kept = " The earlier file is unchanged." if os.path.isfile(path) else ""
        raise InputError(f"{path} could not be written: {cause}.{kept}") from error
