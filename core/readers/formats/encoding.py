"""Bytes to text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import quoted
from core.base.progress import report
from core.readers.log import ReadLog


def detect(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(
        data, max_bytes=max(len(data), 1), prefer_superset=True, encoding_era=chardet.EncodingEra.MODERN_WEB
    )["encoding"]
    if encoding is None:
        raise InputError("It is no kind of data that can be opened. If it is text, choose its encoding.")
    return encoding


def settle_encoding(data: bytes, log: ReadLog) -> str:
    log.mark_adjustable("encoding")
    encoding = log.options.encoding or detect(data)
    log.decide("encoding", encoding, "ASCII" if data.isascii() and encoding == "Windows-1252" else None)
    return encoding


def lines(data: bytes, encoding: str) -> Iterator[str]:
    """With their ends, and split at line ends only, which `splitlines` does not keep to."""
    source = io.BytesIO(data)
    with _explained(encoding):
        stream = io.TextIOWrapper(source, encoding, newline="")
        block = [stream.readline().removeprefix("\ufeff")]
        while block:
            limits.LINE_LENGTH.check(len(block[-1]))
            yield from block
            report("Reading", source.tell() / max(len(data), 1))
            block = stream.readlines(200_000)


def decode(data: bytes, encoding: str | None = None, errors: str = "strict") -> str:
    """With any line end as a line feed."""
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
        raise InputError(f"It is not written in {encoding}. Choose another encoding.") from None
