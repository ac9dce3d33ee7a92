"""Reads one message for the editor: from a file, from pasted text, or from the model-written samples."""

import re
from email.parser import BytesHeaderParser
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from core.base.errors import InputError
from core.base.limits import LINE_LENGTH, Limit
from core.data.items import Message
from core.readers.formats.eml import parse_message
from core.readers.formats.encoding import decode

EDITOR_LENGTH = Limit(500_000, "characters")
_HEAD = re.compile(r"\ufeff?\s*(?:From [^\n]*\n)?((?:[\w-]+ ?:[^\n]*\n(?:[ \t]+\S[^\n]*\n)*)+)\r?\n")
_TRANSFER = re.compile(
    r"^content-transfer-encoding: *(?:base64|quoted-printable)", re.IGNORECASE | re.MULTILINE
)


def is_email(text: str) -> bool:
    """Whether text opens with email headers, among them From or Subject, and then a blank line."""
    head = _HEAD.match(text[:100_000])
    return bool(head and re.search(r"^(?:from|subject) ?:", head[1], re.IGNORECASE | re.MULTILINE))


def message_from_text(text: str) -> Message:
    if not is_email(text):
        return _checked(Message(text))
    LINE_LENGTH.check(len(text), "The message")
    if not _TRANSFER.search(text):
        # The clipboard has already decoded the text, whatever its headers say.
        text = re.sub(r"(?i);\s*charset=[^\s;]+", "; charset=utf-8", text)
    opening, _, rest = text.replace("\r\n", "\n").lstrip().partition("\n\n")
    declared = "" if "content-type:" in opening.lower() else "\nContent-Type: text/plain; charset=utf-8"
    return _checked(parse_message(f"{opening}{declared}\n\n{rest}".encode(errors="replace")))


def message_from_file(path: Path) -> Message:
    try:
        LINE_LENGTH.check(path.stat().st_size)
        raw = path.read_bytes()
        if path.suffix.lower() == ".eml" or is_email(raw[:100_000].decode(errors="replace")):
            return _checked(parse_message(raw))
        return _checked(Message(decode(raw)))
    except OSError as error:
        raise InputError(f"{path.name}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def _checked(message: Message) -> Message:
    EDITOR_LENGTH.check(len(message.body) + len(message.subject), "The message")
    return message


class SampleEmail(NamedTuple):
    group: str
    title: str
    message: Message


@cache
def sample_emails() -> tuple[SampleEmail, ...]:
    samples = []
    for file in sorted((files("resources") / "samples").iterdir(), key=lambda file: file.name):
        if file.name.endswith(".eml"):
            raw = file.read_bytes()
            head = BytesHeaderParser().parsebytes(raw)
            samples.append(SampleEmail(head["Keywords"], head["Comments"], parse_message(raw)))
    return tuple(samples)
