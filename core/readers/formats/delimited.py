"""CSV, TSV and other text with a separator."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice, takewhile

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import quoted
from core.readers.formats.header import find_table
from core.readers.grid import Grid, Record
from core.readers.log import ReadLog
from core.readers.numbers import is_number

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces"}

Lines = Callable[[], Iterator[str]]
"""Gives a text's lines, from the top each time."""

_SAMPLE = 65_536
_TITLES = 100  # lines that may stand round a table
_HINT = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_ENCLOSED = re.compile(r'\s*"[^"]*"\s*')
_LINE = re.compile(r"[^\r\n]+")
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')


def read_delimited(lines: Lines, log: ReadLog) -> Grid:
    log.format = "Delimited text"
    return find_table(split_rows(lines, log), log)


def split_rows(lines: Lines, log: ReadLog) -> Iterator[Record]:
    csv.field_size_limit(limits.LINE_LENGTH.most)
    log.mark_adjustable("separator")
    sample = _sample(lines())
    hint = _HINT.fullmatch(sample[0]) if sample else None
    separator = _chosen(log.options.separator) or (hint[1] if hint else _detect(sample))
    log.decide("separator", separator, SEPARATORS.get(separator))
    if separator == " ":
        records = _labelled_lines(lines()) if _starts_with_labels(sample) else _words(lines())
    else:
        records = _cells(lines(), separator, *_quoting(lines, sample, separator, log))
    return islice(records, 1 if hint else 0, None)


def _chosen(separator: str | None) -> str | None:
    by_name = {name: mark for mark, name in SEPARATORS.items()} | {"\\t": "\t", "space": " "}
    separator = by_name.get(separator or "", separator)
    if separator and (len(separator) != 1 or separator in "\r\n\"'\\"):
        raise InputError(f"{quoted(separator)} cannot be the separator. Give one character, such as “;”.")
    return separator


def _sample(lines: Iterator[str]) -> list[str]:
    sample, size = [], 0
    for line in lines:
        sample.append(line[:1_000_000])
        size += len(line)
        if size > _SAMPLE and len(sample) > 10:
            break
    return sample


def _detect(sample: list[str]) -> str:
    """Of the separators that cut the rows most evenly, the one that leaves the most plausible cells."""
    evenness = {mark: _evenness(sample, mark) for mark in SEPARATORS}
    spaces = evenness.pop(" ")
    best = max(evenness.values())
    if spaces == 1 > best == evenness["\t"] > 0:  # columns lined up with extra tabs
        return " "
    if best < 0.7 and _starts_with_labels(sample):
        return " "
    if best < 0.5:
        return " " if spaces > 0.7 else max(evenness, key=evenness.__getitem__) if best else "\t"
    likely = [mark for mark, share in evenness.items() if share == best]
    if len(likely) == 1 or "\t" in likely:  # a tab in every line is no accident
        return "\t" if "\t" in likely else likely[0]
    return _dialect(sample, likely)[0] or likely[-1]


def _dialect(sample: list[str], separators: list[str]) -> tuple[str, str, str]:
    import clevercsv

    with warnings.catch_warnings(action="ignore"):
        try:
            found = clevercsv.Detector().detect("".join(sample)[:_SAMPLE], delimiters=separators)
        except clevercsv.Error:
            found = None
    return (found.delimiter or "", found.quotechar or "", found.escapechar or "") if found else ("", "", "")


def _evenness(sample: list[str], separator: str) -> float:
    """The largest share of the rows that have one width, above 1, with or without quoting."""
    if separator == " ":
        ways = [[cells for _, cells in _words(sample)]]
    else:
        ways = [list(csv.reader(sample, delimiter=separator, skipinitialspace=True))]
        ways.append([line.split(separator) for line in sample])
    shares = [0.0]
    for rows in ways:
        widths = [len(cells) for cells in rows if "".join(cells).strip()]
        shares += [count / len(widths) for width, count in Counter(widths).items() if width > 1]
    return max(shares)


def _quoting(lines: Lines, sample: list[str], separator: str, log: ReadLog) -> tuple[str | None, str | None]:
    """The quote and escape characters. Spreadsheets quote their cells, while other files hold bare quotes."""
    wanted = log.options.quotes
    if wanted is False:
        log.mark_adjustable("quotes")
        return None, None
    if _may_quote_otherwise(lines, sample, separator):
        _, quote, escape = _dialect(sample, [separator])
        if quote and (escape == "\\" or quote == "'"):
            with suppress(_Misquoted):
                if not _joining_line(_cells(lines(), separator, quote, escape or None), sample, separator):
                    log.in_force["quotes"] = True
                    return quote, escape or None
    if _has_quotes(lines(), separator):
        if not wanted and _quotes_are_bare(lines, sample, separator, log):
            log.decide("quotes", False, "kept as text")
            return None, None
        log.in_force["quotes"] = True
    return '"', None


def _may_quote_otherwise(lines: Lines, sample: list[str], separator: str) -> bool:
    """With apostrophes or backslashes. Most files can be spared the half second that clevercsv takes."""
    try:
        records = takewhile(lambda record: record[0] <= len(sample), _cells(lines(), separator, '"', None))
        return any(cell.startswith("'") for _, cells in records for cell in cells)
    except _Misquoted:
        return any('\\"' in line or f"{separator}'" in f"{separator}{line}" for line in sample)


def _has_quotes(lines: Iterator[str], separator: str) -> bool:
    """Until the first quote each line is a row, so too large a table is refused here, unparsed."""
    rows, cells = -_TITLES, 0
    while block := list(islice(lines, 1000)):
        text = "".join(block)
        if '"' in text:
            return True
        rows += len(block) - sum(map(str.isspace, block))
        cells += text.count(separator)
        limits.ROWS.check(rows)
        limits.CELLS.check(cells)
    return False


def _quotes_are_bare(lines: Lines, sample: list[str], separator: str, log: ReadLog) -> bool:
    try:
        line = _joining_line(_cells(lines(), separator, '"', None), sample, separator)
    except _Misquoted:
        return _lines_are_rows(lines, sample, separator)
    if not line or not _lines_are_rows(lines, sample, separator):
        return False
    # Both readings are possible. Text cannot stand between commas without quoting, but between tabs it can.
    bare = separator not in ",;"
    reading, other = ("separate rows", "on") if bare else ("one row", "off")
    log.warn(
        f"A quote in line {line} is closed on a later line, and each of those lines looks like a row. "
        f"They are read as {reading}. If that is wrong, turn quotes {other}."
    )
    return bare


def _lines_are_rows(lines: Lines, sample: list[str], separator: str) -> bool:
    """Whether the lines are of one width as they stand, and most have no neatly quoted cell."""
    widths = Counter(line.count(separator) for line in lines() if line.strip())
    titles = widths.pop(0, 0)
    even = max(widths.values(), default=0) >= 0.98 * widths.total() and titles <= 4 + 0.02 * widths.total()
    enclosed = sum(any(map(_ENCLOSED.fullmatch, line.split(separator))) for line in sample)
    return not widths or (even and 2 * enclosed <= len(sample))


def _joining_line(records: Iterator[Record], sample: list[str], separator: str) -> int | None:
    """The first whose quote swallows lines that could be rows in their own right. Every record is read."""
    seen = Counter(cell.strip() for line in sample for cell in line.split(separator))

    def has_value(line: str) -> bool:
        return any(
            is_number(cell) or seen[cell] > 1 for cell in map(str.strip, line.split(separator)) if cell
        )

    first = None
    for line, cells in records:
        row = separator.join(cells)
        if first is None and ("\n" in row or "\r" in row):
            whole = all(piece[0].count(separator) == len(cells) - 1 for piece in _LINE.finditer(row))
            if whole and len(pieces := _LINE.findall(row)) > 1 and sum(map(has_value, pieces)) > 1:
                first = line
    return first


class _Misquoted(InputError):
    pass


def _cells(lines: Iterable[str], separator: str, quote: str | None, escape: str | None) -> Iterator[Record]:
    reader = csv.reader(
        lines,
        delimiter=separator,
        quotechar=quote,
        escapechar=escape,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise _Misquoted(
            f"Line {line} opens a quote that is not closed at the end of its cell. "
            "Close it and double any quote inside it, or turn quotes off."
        ) from None


def _starts_with_labels(sample: list[str]) -> bool:
    """Whether each line is one of a few words, and then a text of any length."""
    rows = [words for line in sample if (words := line.split())]
    few = 2 <= len({words[0] for words in rows}) <= len(rows) / 3
    worded = sum(not is_number(words[-1]) for words in rows) > len(rows) / 2
    return few and worded and _evenness(sample, " ") <= 0.7 and not any("\t" in line for line in sample)


def _labelled_lines(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        label, _, text = line.strip().partition(" ")
        yield number, [label.removeprefix("__label__"), text]


def _words(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if '"' in line:
            yield number, [bare or inner.replace('""', '"') for inner, bare in _WORD.findall(line)]
        else:
            yield number, line.split()
