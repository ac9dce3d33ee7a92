"""Turns bytes into text, in an encoding that chardet detects or the user gives."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import quoted
from core.base.progress import report
from core.base.spool import FileBytes, Reader

Text = Callable[[], Iterator[str]]
"""A re-readable text: each call iterates over it from the start, in blocks of whole lines."""

BLOCK = 1_000_000  # characters
_MOST_SAMPLED = 16_000_000  # bytes
_TITLES = 100  # lines that may stand round a table
_BLANK_LINE = re.compile(r"\n[ \t\r,;|]*(?=\n)")


def survey(data: bytes | FileBytes) -> tuple[bytes, int]:
    """A sample from which to detect the encoding, and the number of line ends.

    After the first block, the sample has only blocks that are not plain ASCII, which suits every encoding.
    However full it is, it takes in the first block that rules out UTF-8.
    """
    stream, sample, is_utf8, line_feeds, returns = io.BufferedReader(Reader(data)), bytearray(), True, 0, 0
    while block := stream.read(BLOCK) + stream.readline(limits.LINE_LENGTH.most):
        report("Reading")
        line_feeds += block.count(b"\n")
        returns += 0 if line_feeds else block.count(b"\r")
        if not sample or not block.isascii() or b"\0" in block or b"\x1b" in block:
            was_utf8, is_utf8 = is_utf8, is_utf8 and block.decode(errors="ignore").encode() == block
            if (
                len(sample) < _MOST_SAMPLED
                or was_utf8 != is_utf8
                or (sample.isascii() and not block.isascii())
            ):
                sample += block
    return bytes(sample), line_feeds or returns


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


def blocks(data: bytes | FileBytes, encoding: str) -> Iterator[str]:
    """Decode bytes lazily into blocks of whole lines. The first is short, since guesses read only that."""
    source = Reader(data)
    with _explained(encoding):
        stream, size = io.TextIOWrapper(io.BufferedReader(source), encoding, newline=""), BLOCK // 16
        while block := stream.read(size):
            rest = stream.readline()
            limits.LINE_LENGTH.check(len(block) - block.rfind("\n") + len(rest))
            yield (block if size == BLOCK else block.removeprefix("\ufeff")) + rest
            report("Reading", source.position / len(data))
            size = BLOCK


def lines(text: Text) -> Iterator[str]:
    """Yield lines with their endings. Unlike `splitlines`, split only at CR and LF."""
    return chain.from_iterable(io.StringIO(block, newline="") for block in text())


def check_lines(text: Text, line_count: int, width: int = 1) -> None:
    """Refuse a text with too many rows before parsing it. Blank lines and quoted line ends are no rows."""
    if line_count <= min(limits.ROWS.most, limits.CELLS.most // width):
        return
    rows, quoted = -_TITLES, 0
    for block in text():
        pieces = (block if "\n" in block else block.replace("\r", "\n")).split('"')
        outside = "x".join(pieces[quoted::2])
        quoted = (quoted + len(pieces) - 1) % 2
        rows += outside.count("\n") - len(_BLANK_LINE.findall(outside))
        limits.check_table(rows, width)


def decode(data: bytes, encoding: str | None = None, errors: str = "strict") -> str:
    """Decode bytes as text with LF line endings, detecting the encoding if none is given."""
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
