"""Mail from any number of files, with the class from the folder, the file or Gmail labels."""

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import listed
from core.base.progress import report
from core.data.items import Message
from core.features.text.counting import measure
from core.readers.formats.eml import Email
from core.readers.formats.file_tree import Entry, File, standard_test
from core.readers.log import PREVIEW_ROWS, Collection, Heading, ReadLog
from core.readers.options import ClassSource

# Not every writer escapes a body line that starts with “From ”, so a divider needs a time and a header next.
_DIVIDER = re.compile(rb"\nFrom (?:[^\n]{0,300}\d:\d\d[^\n]{0,60}|\S{0,200} *\r?)\n(?=[!-9;-~]{1,100} ?:)")
_ESCAPED = re.compile(rb"\n>(>*From )")
_HEADER = re.compile(rb"[A-Za-z][A-Za-z0-9_.-]* ?:")
_USUAL = re.compile(
    rb"^(from|to|subject|received|return-path|delivered-to|message-id|mime-version) ?:",
    re.IGNORECASE | re.MULTILINE,
)
SOURCES: dict[ClassSource, str] = {"folder": "the folder", "file": "the file", "gmail": "Gmail labels"}


def looks_like_mail(head: bytes) -> bool:
    head = head.removeprefix(codecs.BOM_UTF8).lstrip()
    if head.startswith(b"From "):
        head = head.partition(b"\n")[2]
    return bool(_HEADER.match(head) and _USUAL.search(re.split(rb"\n\r?\n", head, maxsplit=1)[0]))


def _is_mbox(file: File, head: bytes) -> bool:
    return file.suffix != ".eml" and head.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"From ")


def split_mbox(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Split an mbox stream into raw messages, each with its From line, holding only one at a time."""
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


@dataclass(slots=True)
class _Mail:
    entry: Entry
    place: str
    tags: tuple[str, ...]
    message: Message | None
    problem: str = ""


def read_mail(entries: Sequence[Entry], log: ReadLog) -> Collection:
    log.format = "Mail"
    mails = list(_all_mail(entries))
    first = [(mail.place, mail.message) for mail in mails[:PREVIEW_ROWS] if mail.message]
    log.columns = [Heading("message"), Heading("from"), Heading("subject")]
    log.rows = [(place, message.sender, message.subject) for place, message in first]
    kept, messages, labels = [], [], []
    for mail, label in zip(mails, _classes(mails, log), strict=True):
        if mail.message is None:
            log.skip(mail.place, mail.problem, label)
        else:
            kept.append(mail)
            messages.append(mail.message)
            labels.append(label)
    if not messages:
        raise InputError(
            f"No message could be read: {mails[0].problem}." if mails else "It holds no message."
        )
    columns: dict[str, Sequence[str]] = {
        "message": [mail.place for mail in kept],
        "from": [message.sender for message in messages],
        "subject": [message.subject for message in messages],
    }
    return Collection(
        measure(messages, mail=True), labels, columns, standard_test([mail.entry for mail in kept])
    )


def _all_mail(entries: Sequence[Entry]) -> Iterator[_Mail]:
    total, done, kept, count = sum(entry.file.size for entry in entries) or 1, 0, 0, 0
    for entry in entries:
        for mail, size in _mail_of(entry):
            done, kept, count = done + size, kept + len(mail.message.body if mail.message else ""), count + 1
            limits.UNPACKED_SIZE.check(kept)
            limits.ROWS.check(count)
            report("Reading mail", done / total if done <= total else None)
            yield mail


def _mail_of(entry: Entry) -> Iterator[tuple[_Mail, int]]:
    if entry.problem:
        yield _Mail(entry, entry.file.path, (), None, entry.problem), entry.file.size
        return
    limits.MAILBOX_SIZE.check(entry.file.size)
    if _is_mbox(entry.file, entry.file.head()):
        raws = split_mbox(entry.file.chunks(limits.MAILBOX_SIZE))
    else:
        raws = iter([entry.file.read(limits.LINE_LENGTH)])
    opening = [raw for raw in (next(raws, None), next(raws, None)) if raw is not None]
    for number, raw in enumerate(chain(opening, raws), 1):
        place = entry.file.path + (f", message {number}" if opening[1:] else "")
        try:
            email = Email(raw)
            if email.is_deleted:
                mail = _Mail(entry, place, (), None, "marked as deleted")
            else:
                mail = _Mail(entry, place, email.gmail_labels, email.message())
        except InputError:
            mail = _Mail(entry, place, (), None, "not an email that can be read")
        yield mail, len(raw)


def _classes(mails: list[_Mail], log: ReadLog) -> list[str]:
    tags = Counter(tag for mail in mails for tag in mail.tags)
    folders = [mail.entry.folder for mail in mails]
    files = [mail.entry.file.stem for mail in mails]
    usable: dict[ClassSource, bool] = {
        "folder": len(set(folders) - {""}) > 1,
        "file": 1 < len(set(files)) < len(files),
        "gmail": bool(tags),
    }
    sources: list[ClassSource] = [source for source in SOURCES if usable[source]]
    log.choices["class_from"] = tuple(sources)
    log.choices["gmail_labels"] = tuple(tag for tag, _ in tags.most_common())
    given: ClassSource | None = "gmail" if log.options.gmail_labels else None
    source = log.options.class_from or given or next(iter(sources), None)
    if log.expected and not log.options.class_from and not given:
        return _as_in_training(mails, folders, files if usable["file"] else [], log.model_classes)
    if source is None:
        raise InputError(
            "Nothing sorts this mail into classes. Open a folder that holds one folder or one mbox file "
            "per class, or a Gmail export with its labels."
        )
    log.decide("class_from", source, SOURCES[source])
    return _by_tag(mails, tags, log) if source == "gmail" else folders if source == "folder" else files


def _as_in_training(
    mails: list[_Mail], folders: list[str], files: list[str], classes: tuple[str, ...]
) -> list[str]:
    """Label each message from whichever of its tags, folder or file name gives the model's `classes`."""
    others = [name for name in classes if name.startswith("not ") and name[4:] in classes]
    tagged = [
        next((name for name in classes if name in mail.tags), "".join(others[:1]) if mail.tags else "")
        for mail in mails
    ]
    stems = [mail.entry.file.stem for mail in mails]
    for labels in (tagged if others else [], folders, stems, tagged):
        if not set(labels).isdisjoint(classes):
            return labels
    return folders if any(folders) else files or folders


def _by_tag(mails: list[_Mail], tags: Counter[str], log: ReadLog) -> list[str]:
    log.mark_adjustable("gmail_labels")
    spelled = {tag.casefold(): tag for tag in tags}
    wanted = log.options.gmail_labels or (("Spam",) if "spam" in spelled else ())
    missing = [tag for tag in wanted if tag.casefold() not in spelled]
    if not wanted or (missing and log.expected is None):
        problem = (
            f"No message has the Gmail label {listed(missing)}"
            if missing
            else "Choose Gmail labels as classes"
        )
        raise InputError(f"{problem}. It has {listed(log.choices['gmail_labels'], 12) or 'none'}.")
    chosen = tuple(tag if tag in tags else spelled.get(tag.casefold(), tag) for tag in wanted)
    log.decide("gmail_labels", chosen, ", ".join(chosen))
    if several := sum(len(set(chosen) & set(mail.tags)) > 1 for mail in mails):
        log.warn(
            f"Several of the chosen labels are on {several:,} of the messages, and the first is their class."
        )
    otherwise = f"not {chosen[0]}" if len(chosen) == 1 else ""
    return [next((tag for tag in chosen if tag in mail.tags), otherwise) for mail in mails]
