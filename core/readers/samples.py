"""The model-written emails that the editor offers."""

from email.parser import BytesHeaderParser
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from core.data.items import Message
from core.readers.formats.eml import parse_message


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
