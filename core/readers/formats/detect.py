"""Detects a file's format and calls its reader. The contents count for more than the extension."""

import io
import re
from functools import partial
from itertools import islice
from pathlib import Path

from core.base import limits
from core.base.errors import InputError
from core.base.spool import FileBytes
from core.data.spelling import folded
from core.readers.formats import encoding, idx, picture, workbook
from core.readers.formats.arff import read_arff
from core.readers.formats.delimited import labelled_lines, read_delimited
from core.readers.formats.encoding import check_lines, lines
from core.readers.formats.file_tree import Entry, File, contents, is_archive, on_disk
from core.readers.formats.folder import FOREIGN_SUFFIXES, read_folder, read_pictures
from core.readers.formats.frames import read_parquet
from core.readers.formats.json_records import check_json, read_json
from core.readers.formats.libsvm import looks_like_libsvm, read_libsvm
from core.readers.formats.mail import looks_like_mail, read_mail
from core.readers.grid import Grid, gather
from core.readers.log import Collection, ReadLog

_FOREIGN = {
    b"%PDF-": "a PDF document",
    b"$FL2": "an SPSS file",
    b"$FL3": "an SPSS file",
    b"<stata_dta>": "a Stata file",
    b"SQLite format": "a database",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!\x1a": "a RAR archive",
    b"version https://git-lfs": "a Git LFS pointer to the real file",
}
_DOS_END = b"\x1a"
_MARKUP = re.compile(r"<(!doctype|html|head|body|meta|\?xml)\b|<table\b[^\t\n]*(\n|$)", re.IGNORECASE)
_FASTTEXT = re.compile(r"__label__[^\s,;|]+( |$)")
_JSON = re.compile(r'\{\s*"[^"]*"\s*:|\[\s*([\[{"]|$)')


def load(path: Path, log: ReadLog) -> Grid | Collection:
    source = path if path.is_dir() else on_disk(path)
    if isinstance(source, File):
        head = source.head()
        if idx.dimensions(head):
            return _read_idx(source, path.parent, log)
        if source.suffix in workbook.SUFFIXES or workbook.looks_like_workbook(head) or not is_archive(head):
            return _read_file(source, log)
    with contents(source, log) as files:
        found = read_folder(files, log)
        return _read_file(found, log) if isinstance(found, File) else found


def _read_idx(file: File, folder: Path, log: ReadLog) -> Collection:
    beside = [on_disk(path) for path in sorted(folder.iterdir()) if path.is_file()]
    if idx.dimensions(file.head()) == 1:  # the labels were chosen, which comes to the same
        file = idx.partner(file, beside) or file
    return idx.read_idx([file], beside, log)


def _read_file(file: File, log: ReadLog) -> Grid | Collection:
    log.files.append(file.on_disk)
    head = file.head()
    if not head:
        raise InputError("It is empty.")
    foreign = next((what for magic, what in _FOREIGN.items() if head.startswith(magic)), None)
    if not foreign and (b"\0" in head or b"SPSS" in head):  # older files of theirs open with no fixed bytes
        foreign = FOREIGN_SUFFIXES.get(file.suffix)
    if foreign:
        remedy = " Export it as CSV or xlsx." if foreign in FOREIGN_SUFFIXES.values() else ""
        raise InputError(f"It is {foreign}, which cannot be opened here.{remedy}")
    if head.startswith(b"PAR1") and b"\0" in head:
        return read_parquet(file.read(), log)
    if head.startswith(b"PK\x03") or workbook.looks_like_workbook(head):
        return workbook.read_workbook(file.read(), log)
    if file.suffix in picture.SUFFIXES or head.startswith((b"\x89PNG", b"\xff\xd8\xff")):
        return read_pictures([Entry(file)], log)
    if file.suffix in (".eml", ".mbox") or (file.suffix not in (".csv", ".tsv") and looks_like_mail(head)):
        return read_mail([Entry(file)], log)
    with file.open() as stream:
        if type(stream) is io.BufferedReader:  # it is not packed, so each pass can read it from the disk
            limits.FILE_SIZE.check(file.size)
            is_marked = FileBytes(stream, file.size)[-1:] == _DOS_END
            return _read_text(FileBytes(stream, file.size - is_marked), file.suffix, log)
    return _read_text(file.read().removesuffix(_DOS_END), file.suffix, log)


def _read_text(data: bytes | FileBytes, suffix: str, log: ReadLog) -> Grid:
    log.mark_adjustable("encoding")
    sample, line_count = encoding.survey(data)
    code = log.options.encoding or encoding.detect(sample)
    is_ascii = sample.isascii() and code == "Windows-1252"
    log.decide("encoding", log.options.encoding or ("ASCII" if is_ascii else code))
    start = encoding.decode(data[:4000], code, "ignore").lstrip()
    delimited = suffix in (".csv", ".tsv")
    if _MARKUP.match(start):
        log.in_force.pop("encoding")  # no other would help
        what = "XML" if start.startswith("<?") and "<html" not in start.lower() else "a web page"
        raise InputError(f"It is {what}, not data. If it was downloaded, look for the link to the raw file.")
    if suffix in (".json", ".jsonl", ".ndjson") or (not delimited and _JSON.match(start)):
        limits.PARSED_SIZE.check(len(data))
        check_json(data := data[:])
        return read_json(encoding.decode(data, code), log)
    text = partial(encoding.blocks, data, "ascii" if is_ascii else code)  # which decodes far faster
    check_lines(text, line_count)
    opening = list(
        islice((line[:5000].strip() for line in lines(text) if line.strip()[:1] not in ("", "%")), 20)
    )
    if suffix == ".arff" or "".join(opening[:1]).lower().startswith("@relation"):
        return read_arff(lines(text), log)
    guessing = not delimited and not log.options.separator
    if suffix in (".libsvm", ".svm") or (guessing and looks_like_libsvm(opening)):
        return read_libsvm(text, log)
    prose = log.for_text and suffix != ".csv" and not log.options.separator and _is_prose(opening, log)
    marked = guessing and opening and all(map(_FASTTEXT.match, opening))
    if marked or (prose and _opens_with_classes(opening, log)):
        log.format = "A label and a text per line"
        return gather(["", ""], (row for row in labelled_lines(lines(text)) if any(row[1])), log)
    if prose:
        log.format = "A text per line"
        return gather(
            ["text"], ((n, [line.strip()]) for n, line in enumerate(lines(text), 1) if line.strip()), log
        )
    return read_delimited(text, line_count, log)


def _opens_with_classes(opening: list[str], log: ReadLog) -> bool:
    """Whether lines start with a class name, for a model that was trained on lines of that form."""
    firsts, classes = [line.partition(" ")[0] for line in opening], set(map(folded, log.model_classes))
    known = sum(folded(first) in classes for first in firsts)
    return log.model_columns == ("column 2", "column 1") and len(firsts) > 2 and known > 0.8 * len(firsts)


def _is_prose(opening: list[str], log: ReadLog) -> bool:
    """Whether each line is one whole text: there is no header naming the model's columns, and no tabs."""
    names = {name.strip(' "').casefold() for name in re.split(r"[,;|\t]", "".join(opening[:1]))}
    named = any(column.casefold() in names for column in log.model_columns)
    return not named and not all("\t" in line for line in opening)
