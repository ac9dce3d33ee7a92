"""CSV that a spreadsheet can open without running any of it."""

import codecs
import csv
import io
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from tempfile import SpooledTemporaryFile

from core.files.atomic import replacing

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"\s*[+-]([0-9][0-9,]*\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?%?\s*")
_UNSPOOLED = 8_000_000  # bytes of CSV that wait in memory, and not in a temporary file


def write_csv(path: str | Path, rows: Iterator[Sequence[object]]) -> None:
    """A block of rows at a time. A name that ends in .tsv gets tabs."""
    header, plain, delimiter = next(rows), True, "\t" if Path(path).suffix.lower() == ".tsv" else ","
    lines = chain([header], rows)
    with replacing(path) as file, SpooledTemporaryFile(_UNSPOOLED) as body:
        while text := csv_text(islice(lines, 1 + 100_000 // len(header)), delimiter):
            plain &= text.isascii()
            body.write(text.encode("utf-8", "replace"))
        # Excel needs the mark to read UTF-8, while other tools take it for part of the first name.
        file.write(b"" if plain else codecs.BOM_UTF8)
        body.seek(0)
        shutil.copyfileobj(body, file)


def csv_text(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    """None is an empty cell. Text that would be taken for a formula gets a leading apostrophe."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell
