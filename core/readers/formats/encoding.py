"""Turns bytes into text, in an encoding that chardet detects or the user gives."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import quoted
from core.base.progress import report
from core.readers.log import ReadLog

Text = Callable[[], Iterator[str]]
"""Each call gives a text from the top, in runs of whole lines."""

BLOCK = 1_000_000  # characters


def detect(data: bytes, if_binary: str | None = None) -> str:
    import chardet

    encoding = (
        chardet.detect(
            data,
            max_bytes=max(len(data), 1),
            prefer_superset=True,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
        )["encoding"]
        or if_binary
    )
    if encoding is None:
        raise InputError(
            "It is no kind of data that can be opened. If it is text, choose its encoding (--encoding)."
        )
    return encoding


def settle_encoding(data: bytes, log: ReadLog) -> str:
    log.mark_adjustable("encoding")
    encoding = log.options.encoding or detect(data)
    log.decide("encoding", encoding, "ASCII" if data.isascii() and encoding == "Windows-1252" else None)
    return encoding


def blocks(data: bytes, encoding: str) -> Iterator[str]:
    """Yields the text in runs of whole lines. The first is short, since guesses look only at that."""
    source = io.BytesIO(data)
    with _explained(encoding):
        stream, size = io.TextIOWrapper(source, encoding, newline=""), BLOCK // 16
        while block := stream.read(size):
            rest = stream.readline()
            limits.LINE_LENGTH.check(len(block) - block.rfind("\n") + len(rest))
            yield (block if size == BLOCK else block.removeprefix("\ufeff")) + rest
            report("Reading", source.tell() / len(data))
            size = BLOCK


def lines(text: Text) -> Iterator[str]:
    """Yields lines with their ends. Unlike `splitlines`, it splits only at real line ends."""
    return chain.from_iterable(io.StringIO(block, newline="") for block in text())


def decode(data: bytes, encoding: str | None = None, errors: str = "strict") -> str:
    """Returns the whole text, with every line end as a line feed."""
    encoding = encoding or detect(data)
    with _explained(encoding):
        return io.TextIOWrapper(io.BytesIO(data), encoding, errors).read().removeprefix("\ufeff")


@contextmanager
def _explained(encoding: str) -> Iterator[None]:
    try:
        yield
    except LookupError:
        raise InputError(f"{quoted(encoding)} is not the name of a text encoding.") from None
    except UnicodeError:
        raise InputError(f"It is not written in {encoding}. Choose another encoding (--encoding).") from None
