"""Files of mail: one message, or an mbox of many."""

import codecs
import re
from collections.abc import Iterable, Iterator

from core.base import limits
from core.readers.formats.file_tree import File

# Not every writer escapes a body line that starts with “From ”, so a divider needs a time and a header next.
_DIVIDER = re.compile(rb"\nFrom (?:[^\n]{0,300}\d:\d\d[^\n]{0,60}|\S{0,200} *\r?)\n(?=[!-9;-~]{1,100} ?:)")
_ESCAPED = re.compile(rb"\n>(>*From )")
_HEADER = re.compile(rb"[A-Za-z][A-Za-z0-9_.-]* ?:")
_USUAL = re.compile(
    rb"^(from|to|subject|received|return-path|delivered-to|message-id|mime-version) ?:",
    re.IGNORECASE | re.MULTILINE,
)


def looks_like_mail(head: bytes) -> bool:
    head = head.removeprefix(codecs.BOM_UTF8).lstrip()
    if head.startswith(b"From "):
        head = head.partition(b"\n")[2]
    return bool(_HEADER.match(head) and _USUAL.search(re.split(rb"\n\r?\n", head, maxsplit=1)[0]))


def is_mbox(file: File, head: bytes) -> bool:
    return file.suffix != ".eml" and head.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"From ")


def split_mbox(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yields each message with its dividing line. One is held at a time, so a mailbox may be huge."""
    held = b""
    for chunk in chunks:
        start, searched = 0, max(len(held) - 1000, 0)
        held += chunk
        for divider in _DIVIDER.finditer(held, searched):
            if held[start : divider.start()].removeprefix(codecs.BOM_UTF8).strip():
                yield _ESCAPED.sub(rb"\n\1", held[start : divider.start()])
            start = divider.start() + 1
        held = held[start:]
        limits.LINE_LENGTH.check(len(held))
    if held.strip():
        yield _ESCAPED.sub(rb"\n\1", held)
