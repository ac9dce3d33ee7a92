"""Reads a folder or archive: of pictures, mail or texts with a folder per class; of tables; or of IDX."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Literal, TypeVar

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import listed, quoted
from core.base.frozen import replace
from core.base.progress import report
from core.data.items import Images, Message, Photos
from core.data.spelling import tidy
from core.features.text.counting import measure
from core.readers.formats import idx, picture, workbook
from core.readers.formats.encoding import decode
from core.readers.formats.file_tree import Entry, File, arranged, standard_test
from core.readers.formats.mail import looks_like_mail, read_mail
from core.readers.formats.photo import is_photograph, read_photo, sampled
from core.readers.log import Collection, ReadLog

Sort = Literal["picture", "mail", "text", "table", "idx", "other"]
T = TypeVar("T")

_TABLES = {".csv", ".tsv", ".tab", ".data", ".arff", ".libsvm", ".svm", ".json", ".jsonl", ".parquet"}
_TABLES |= workbook.SUFFIXES
FOREIGN_SUFFIXES = {
    ".sav": "an SPSS file",
    ".zsav": "an SPSS file",
    ".por": "an SPSS file",
    ".dta": "a Stata file",
}
_NOTES = ("readme", "license", "licence", "index", "citation")
_NOUNS = {"picture": "a picture", "mail": "an email", "text": "a text"}


def read_folder(files: list[File], log: ReadLog) -> Collection | File:
    """Read a folder's pictures, mail or texts as a collection, or return the table file to read instead."""
    sorts = []
    for position, file in enumerate(files):
        report("Looking at the files", position / len(files))
        sorts.append(_sort(file))

    def of(*wanted: Sort) -> list[File]:
        return [file for file, sort in zip(files, sorts, strict=True) if sort in wanted]

    if pictures := [file for file in of("idx") if idx.dimensions(file.head()) > 1]:
        return idx.read_idx(pictures, of("idx"), log)
    counts = Counter(sorts)
    # An mbox is many messages, and so outweighs the settings and pictures that are exported beside it.
    counts["mail"] += len(files) * any(file.suffix == ".mbox" for file in files)
    candidates: tuple[Sort, ...] = ("picture", "mail", "text")
    sort = max(candidates, key=counts.__getitem__)
    entries = arranged(files, of(sort))
    folders = {entry.folder for entry, own in zip(entries, sorts, strict=True) if own == sort}
    by_lines = log.options.class_from == "file" and sort == "text"
    # Text files with no class folders are tables, unless they await a text model's verdict.
    awaited = log.for_text and not counts["table"] and log.options.file is None
    tabular = counts[sort] < min(counts["table"], 10) or (sort == "text" and len(folders) < 2 and not awaited)
    if (tabular or not counts[sort]) and not by_lines:
        return _one_table(
            of("table") or of("text") or [f for f in files if f.suffix in FOREIGN_SUFFIXES], log
        )
    chosen = []
    for entry, own in zip(entries, sorts, strict=True):
        if own == sort:
            chosen.append(entry)
            log.files.append(entry.file.on_disk)
        else:
            log.skip(entry.file.path, f"not {_NOUNS[sort]}", entry.folder)
    if sort == "mail":
        return read_mail(chosen, log)
    return read_pictures(chosen, log) if sort == "picture" else read_texts(chosen, log, by_lines)


def _sort(file: File) -> Sort:
    if file.suffix in picture.SUFFIXES:
        return "picture"
    if file.suffix in _TABLES:
        return "table"
    if file.suffix in (".eml", ".mbox"):
        return "mail"
    if (file.stem.lower() in _NOTES and len(file.parts) <= 2) or file.suffix in (".names", ".msf"):
        return "other"
    try:
        head = file.head()
    except InputError:
        return "other"
    if idx.dimensions(head):
        return "idx"
    if looks_like_mail(head):
        return "mail"
    return "text" if file.suffix in (".txt", ".md") or b"\0" not in head else "other"


def _one_table(tables: list[File], log: ReadLog) -> File:
    if not tables:
        raise InputError("It holds no table, text, mail or picture.")
    paths = tuple(file.path for file in tables)
    wanted = log.options.file
    if tables[1:] or wanted:
        log.choices["file"] = paths
        log.mark_adjustable("file")
    if tables[1:] and all(file.suffix not in _TABLES for file in tables):
        log.choices["class_from"] = ("file",)
        log.mark_adjustable("class_from")
    if wanted:
        chosen = next((file for file in tables if wanted in (file.path, file.parts[-1])), None)
        if chosen is None:
            raise InputError(f"It holds no table {quoted(wanted)}. Its tables are {listed(paths, 12)}.")
        return chosen
    chosen = max(tables, key=lambda file: ("train" in file.name.lower(), file.size))
    if tables[1:]:
        log.decide("file", chosen.path)
        log.warn(
            f"Only {quoted(chosen.path)} is read, and not {listed(p for p in paths if p != chosen.path)}."
        )
    return chosen


def read_pictures(entries: Sequence[Entry], log: ReadLog) -> Collection:
    log.format = "Pictures"
    items: Images | Photos
    if _are_photographs(entries, log):
        limits.PHOTOS.check(len(entries))
        kept, photos = zip(*_each(entries, read_photo, log), strict=True)
        items = Photos.of(replace(photo, name=e.file.path) for photo, e in zip(photos, kept, strict=True))
    else:
        kept, drawings = zip(*_each(entries, picture.read_picture, log), strict=True)
        items = Images.of(list(drawings))
    files = [entry.file.path for entry in kept]
    return Collection(items, [entry.folder for entry in kept], {"file": files}, standard_test(kept))


def _are_photographs(entries: Sequence[Entry], log: ReadLog) -> bool:
    """Whether to read the pictures as photographs: as the model or the user says, or else as most look."""
    if log.expected:
        return log.expected.layout.kind == "photo"
    if log.options.pictures:
        log.mark_adjustable("pictures")
        return log.options.pictures == "photographs"
    votes = []
    for entry in sampled(entries):
        report("Looking at the pictures")
        with suppress(InputError):
            votes.append(is_photograph(read_photo(entry.file.read())))
    shaded = 2 * sum(votes) > len(votes)
    if shaded:
        words = "photographs, since most have shaded areas (--pictures drawings reads them as ink)"
    else:
        words = "drawings, since most are marks on paper (--pictures photographs keeps them in colour)"
    if votes:
        log.decide("pictures", "photographs" if shaded else "drawings", words)
    return shaded


def read_texts(entries: Sequence[Entry], log: ReadLog, by_lines: bool = False) -> Collection:
    """Read a text per file, with its folder as the class, or `by_lines`, with its file as the class."""
    log.format = "Texts"
    log.mark_adjustable("encoding")
    found: list[tuple[Entry, str, str, str]] = []
    for entry, text in _each(entries, lambda data: decode(data, log.options.encoding), log):
        if by_lines:
            label = entry.file.stem if len({e.file.stem for e in entries[:2]}) > 1 else entry.file.suffix[1:]
            lines = enumerate(map(tidy, text.split("\n")), 1)
            found += [(entry, f"{entry.file.path}, line {n}", label, line) for n, line in lines if line]
            limits.ROWS.check(len(found))
        else:
            found.append((entry, entry.file.path, entry.folder, tidy(text)))
    if by_lines:
        log.choices["class_from"] = ("file",)
        log.mark_adjustable("class_from")
    if not found:
        raise InputError("It is empty.")
    kept, places, labels, texts = zip(*found, strict=True)
    items = measure(list(map(Message, texts)))
    return Collection(items, list(labels), {"file": places, "text": texts}, standard_test(kept))


def _each(entries: Sequence[Entry], parse: Callable[[bytes], T], log: ReadLog) -> Iterator[tuple[Entry, T]]:
    """Yield each entry with its parsed file, skipping and logging failures. Raise if none can be read."""
    size, any_read, problem = 0, False, InputError("It is empty.")
    for position, entry in enumerate(entries):
        report("Reading files", position / len(entries))
        try:
            value = parse(entry.file.read())
        except InputError as error:
            problem = error
            reason = str(error).removeprefix("It is ").removeprefix("It ").removesuffix(".")
            log.skip(entry.file.path, reason, entry.folder)
            continue
        size += len(value) if isinstance(value, str) else getattr(value, "nbytes", 0)
        limits.UNPACKED_SIZE.check(size)
        any_read = True
        yield entry, value
    if not any_read:
        raise problem if len(entries) == 1 else InputError(f"No file in it can be read. The last: {problem}")
