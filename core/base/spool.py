"""Bytes that stay on disk, so that a large input need not be held in memory."""

import io
import tempfile
import weakref
from typing import IO, Any

from core.base.errors import InputError


class FileBytes:
    """The first `size` bytes of an open file, sliced like `bytes`. Only one thread may use them."""

    def __init__(self, file: IO[bytes], size: int) -> None:
        self._file, self._size = file, size

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, span: slice) -> bytes:
        start, stop, _ = span.indices(self._size)
        self._file.seek(start)
        return self._file.read(stop - start)


class Spool(FileBytes):
    """A temporary file that is added to. It has no name, and goes with the spool or the process."""

    def __init__(self) -> None:
        super().__init__(tempfile.TemporaryFile(), 0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def add(self, data: bytes) -> slice:
        """Append the data, and return the slice that gives it back."""
        start = self._file.seek(self._size)
        try:
            self._size += self._file.write(data)
            self._file.flush()
        except OSError as error:
            raise InputError(
                f"A temporary file could not be written in {tempfile.gettempdir()}: {error.strerror}. "
                "Make room there, or name another folder in the environment variable TMPDIR."
            ) from error
        return slice(start, self._size)


class Reader(io.RawIOBase):
    """A stream over bytes. Each has its own position, so several can read at once."""

    def __init__(self, data: bytes | FileBytes) -> None:
        self._data, self.position = data, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._data[self.position : self.position + len(buffer)]
        buffer[: len(piece)] = piece
        self.position += len(piece)
        return len(piece)
