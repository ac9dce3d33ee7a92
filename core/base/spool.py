"""Bytes that wait in a temporary file, so that a large input need not be held in memory."""

import tempfile
import weakref

from core.base.errors import InputError


class Spool:
    """Bytes that can be added to, and sliced like `bytes`. Only one thread may use a spool.

    They stay in memory while they are few. The file has no name, and goes with the spool or the process.
    """

    def __init__(self, most_in_memory: int = 16_000_000) -> None:
        self._file, self._size = tempfile.SpooledTemporaryFile(most_in_memory), 0  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, span: slice) -> bytes:
        start, stop, _ = span.indices(self._size)
        self._file.seek(start)
        return self._file.read(stop - start)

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
