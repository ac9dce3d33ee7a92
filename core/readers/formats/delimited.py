"""CSV, TSV and other text with a separator."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from arro3 import core as arrow

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import quoted
from core.data.numbers import is_number
from core.data.spelling import folded
from core.readers.cells import STRING
from core.readers.formats.encoding import Text, check_lines, lines
from core.readers.formats.header import LABEL_FIRST, find_table
from core.readers.grid import Batch, Grid, Record, unbatched
from core.readers.log import ReadLog

FIRST_SPACE = "first-space"
"""The separator of lines that each hold a one-word label and then a text. It is never guessed."""
SEPARATORS = {
    ",": "comma",
    ";": "semicolon",
    "\t": "tab",
    "|": "bar",
    " ": "spaces",
    FIRST_SPACE: "first space",
}

_SAMPLE = 65_536
_HEAD = 300  # rows in which the header is looked for, which the compiled reader is never given
_WIDEST_BATCH = 2000  # columns; a block of wider rows holds too few for the compiled reader to pay
_MARKDOWN_RULE = re.compile(r"\s*\|?(\s*:?-+:?\s*\|)+(\s*:?-+:?)?\s*")
_HINT = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_ENCLOSED = re.compile(r'\s*"[^"]*"\s*')
_LINE = re.compile(r"[^\r\n]+")
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')


def read_delimited(text: Text, line_count: int, log: ReadLog) -> Grid:
    log.format = "Delimited text"
    grid = find_table(_split(text, log, line_count), log)
    if len(grid.names) == 1 and log.expected is None:
        raise InputError(f"It has only one column, and so no label beside it. {LABEL_FIRST}")
    return grid


def split_text(text: str, log: ReadLog) -> Iterator[Record]:
    return unbatched(_split(lambda: iter([text]), log))


def is_markdown(opening: list[str]) -> bool:
    """Whether the opening lines hold a Markdown table, by the rule of dashes under its header."""
    return any(
        "|" in above and _MARKDOWN_RULE.fullmatch(line[:5000]) for above, line in pairwise(opening[:12])
    )


def _split(text: Text, log: ReadLog, line_count: int = 0) -> Iterator[Record | Batch]:
    csv.field_size_limit(limits.LINE_LENGTH.most)
    log.mark_adjustable("separator")
    sample = _sample(lines(text))
    hint = _HINT.fullmatch(sample[0]) if sample else None
    markdown = is_markdown(sample)
    declared = hint[1] if hint else "|" if markdown else None
    separator = _chosen(log.options.separator) or declared or _detect(sample, log)
    log.decide("separator", separator, SEPARATORS.get(separator))
    records: Iterator[Record | Batch]
    if separator == FIRST_SPACE:
        records = labelled_lines(lines(text))
    elif separator == " ":
        records = _words(lines(text))
    elif separator == "|" and markdown:
        records = _markdown_rows(lines(text))
    else:
        widths = [
            len(cells) for cells in csv.reader(sample[len(sample) // 2 :], delimiter=separator) if cells
        ]
        check_lines(text, line_count, min(widths, default=1))
        head = _HEAD + max(log.options.header or 0, 0)
        records = _cells(text, separator, *_quoting(text, sample, separator, log), head)
    return islice(records, 1 if hint else 0, None)


def _chosen(separator: str | None) -> str | None:
    by_name = {name: mark for mark, name in SEPARATORS.items()} | {"\\t": "\t", "space": " "}
    separator = by_name.get(separator or "", separator)
    if separator and separator != FIRST_SPACE and (len(separator) != 1 or separator in "\r\n\"'\\"):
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


def _detect(sample: list[str], log: ReadLog) -> str:
    """Guess the separator as the one that gives the most even rows. A single column gets a tab."""
    names = set(map(folded, log.model_columns))
    if any(folded(line.strip().strip('"')) in names for line in sample[: 12 if log.for_text else 1]):
        return "\t"
    # Notes that a blank line sets apart from the table have no say.
    blanks = [i for i, line in enumerate(sample[: min(12, len(sample) // 2)]) if not line.strip()]
    sample = sample[max(blanks, default=0) :]
    # The comma comes last, and so loses a tie, because it also stands inside numbers and sentences.
    evenness = {mark: _evenness(sample, mark) for mark in "\t|;,"}
    likeliest = max(evenness, key=evenness.__getitem__)
    best, spaces = evenness[likeliest], _evenness(sample, " ")
    if spaces == 1 > best == evenness["\t"] > 0:  # columns lined up with extra tabs
        return " "
    # Short texts may all have as many words, so a text model's columns must also be named.
    named = spaces == 1 and names.issuperset(folded(word) for _, row in _words(sample[:1]) for word in row)
    if best < 0.5 and (named if log.for_text else spaces > 0.7):
        return " "
    if best < 0.5 and log.for_text and likeliest not in "".join(sample[:1]):  # texts with some punctuation
        return "\t"
    return "\t" if evenness["\t"] >= 0.9 * best else likeliest  # a tab in nearly every line is no accident


def _evenness(sample: list[str], separator: str, quote: str = '"') -> float:
    """Score a separator by the largest share of rows that it splits into the same number of cells."""
    if separator == " ":
        ways = [[cells for _, cells in _words(sample)]]
    else:
        ways = [list(csv.reader(sample, delimiter=separator, quotechar=quote, skipinitialspace=True))]
        ways.append([line.split(separator) for line in sample])
    shares = [0.0]
    for rows in ways:
        widths = [len(cells) for cells in rows if "".join(cells).strip()]
        shares += [count / len(widths) for width, count in Counter(widths).items() if width > 1]
    return max(shares)


def _quoting(text: Text, sample: list[str], separator: str, log: ReadLog) -> tuple[str | None, str | None]:
    """Guess the quote and escape characters. The quote is None if quotes are just part of the text."""
    wanted = log.options.quotes
    if wanted is False:
        log.mark_adjustable("quotes")
        return None, None
    quote = "'" if _is_single_quoted(sample, separator) else '"'
    if not any(quote in block for block in text()):
        return quote, None
    log.in_force["quotes"] = True
    escaped = any("\\" + quote in line for line in sample)
    if (
        escaped
        and not _quotes_close(text, separator, quote, None)
        and _quotes_close(text, separator, quote, "\\")
    ):
        log.warn("Its quotes are escaped with backslashes, so a single backslash is dropped everywhere.")
        return quote, "\\"
    if not wanted and quote == '"' and _quotes_are_bare(text, sample, separator, log):
        log.decide("quotes", False, "kept as text")
        return None, None
    return quote, None


def _is_single_quoted(sample: list[str], separator: str) -> bool:
    """Whether apostrophes quote cells: they enclose one in most lines, or make uneven rows even."""
    if not any("'" in line for line in sample):
        return False
    rows = [[cell.strip() for cell in line.split(separator)] for line in sample]
    if any(cell.startswith('"') for row in rows for cell in row):
        return False
    enclosed = sum(any(re.fullmatch("'.*'", cell) for cell in row) for row in rows)
    return 2 * enclosed > len(rows) or _evenness(sample, separator, "'") > _evenness(sample, separator)


def _quotes_close(text: Text, separator: str, quote: str, escape: str | None) -> bool:
    try:
        deque(_cells(text, separator, quote, escape), maxlen=0)
    except _Misquoted:
        return False
    return True


def _quotes_are_bare(text: Text, sample: list[str], separator: str, log: ReadLog) -> bool:
    try:
        line = _joining_line(_cells(text, separator, '"', None), sample, separator)
    except _Misquoted:
        return _lines_are_rows(text, sample, separator)
    if not line or not _lines_are_rows(text, sample, separator):
        return False
    # Both readings are possible. Text cannot stand between commas without quoting, but between tabs it can.
    bare = separator not in ",;"
    reading, other = ("separate rows", "on (--quotes)") if bare else ("one row", "off (--no-quotes)")
    log.warn(
        f"A quote in line {line} is closed on a later line, and each of those lines looks like a row. "
        f"They are read as {reading}. If that is wrong, turn quotes {other}."
    )
    return bare


def _lines_are_rows(text: Text, sample: list[str], separator: str) -> bool:
    """Whether each line is a row even if quotes are ignored: widths agree, and few cells are quoted."""
    widths = Counter(line.count(separator) for line in lines(text) if line.strip())
    titles = widths.pop(0, 0)
    even = max(widths.values(), default=0) >= 0.98 * widths.total() and titles <= 4 + 0.02 * widths.total()
    enclosed = sum(any(map(_ENCLOSED.fullmatch, line.split(separator))) for line in sample)
    return not widths or (even and 2 * enclosed <= len(sample))


def _joining_line(records: Iterator[Record | Batch], sample: list[str], separator: str) -> int | None:
    """The first line number whose quote swallows later lines that could be rows of their own, or None."""
    seen = Counter(cell.strip() for line in sample for cell in line.split(separator))

    def has_value(line: str) -> bool:
        return any(
            is_number(cell) or seen[cell] > 1 for cell in map(str.strip, line.split(separator)) if cell
        )

    first = None
    for line, cells in (record for record in records if not isinstance(record, Batch)):
        row = separator.join(cells)
        if first is None and ("\n" in row or "\r" in row):
            whole = all(piece[0].count(separator) == len(cells) - 1 for piece in _LINE.finditer(row))
            if whole and len(pieces := _LINE.findall(row)) > 1 and sum(map(has_value, pieces)) > 1:
                first = line
    return first


class _Misquoted(InputError):
    pass


def _cells(
    text: Text, separator: str, quote: str | None, escape: str | None, head: int = _HEAD
) -> Iterator[Record | Batch]:
    """Parse delimited text into rows: tidy blocks by the fast Arrow reader, and the rest by `csv`."""
    blocks, padded = text(), _is_padded(text, separator, quote)
    ahead = deque(islice(blocks, 3))
    line, fed, batched, width = 1, 0, 0, 0

    def take() -> str:
        ahead.extend(islice(blocks, 1))
        return ahead.popleft()

    def feed() -> Iterator[list[str]]:
        nonlocal fed
        while ahead:
            block = io.StringIO(take(), newline="").readlines()
            fed += len(block)
            yield block

    reader = csv.reader(
        chain.from_iterable(feed()),
        delimiter=separator,
        quotechar=quote,
        escapechar=escape,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=padded,
        strict=True,
    )
    try:
        for cells in reader:
            yield line, cells
            line = batched + reader.line_num + 1
            if head > 0 and "".join(cells).strip():
                head, width = head - 1, len(cells)
            while reader.line_num == fed and not head and len(ahead) > 2 and not escape:
                if not (batch := _batch(ahead[0], line, width, separator, quote, padded)):
                    break
                take()
                yield batch
                line, batched = batch.lines.stop, batched + len(batch.lines)
    except csv.Error:
        raise _Misquoted(
            f"Line {line} opens a quote that is not closed at the end of its cell. "
            "Close it and double any quote inside it, or turn quotes off (--no-quotes)."
        ) from None


def _is_padded(text: Text, separator: str, quote: str | None) -> bool:
    """Whether spaces after a separator are layout, as in “1, 2, 3”. If not, they stay in their cells."""
    sample = _sample(lines(text))
    if 2 * sum(line.count(f"{separator} ") == line.count(separator) for line in sample) > len(sample):
        return True
    # The lookahead passes over a doubled quote, which stands inside a quoted text.
    indented = re.compile(rf"[{re.escape(separator)}\r\n] +{quote}(?!{quote}\w)")
    return bool(quote and any(quote in b and indented.search("\n" + b) for b in text()))


def _batch(
    block: str, line: int, width: int, separator: str, quote: str | None, padded: bool
) -> Batch | None:
    """Parse a block with the fast Arrow reader. Return None unless all its rows are full and tidy."""
    from arro3.io import read_csv

    if not 2 <= width <= _WIDEST_BATCH or not separator.isascii() or quote == "'" or "\0" in block:
        return None
    if quote and quote in block:
        edge = re.escape(separator) + "\r\n"
        # The groups are atomic, since possessive ones can end in the wrong place before Python 3.11.5.
        neat = rf'(?>(?:[^"]*+(?<![^{edge}])(?>(?:"[^"\r\n]*+")+)(?![^{edge}]))*)[^"]*+'
        if not re.fullmatch(neat, block):
            return None
    elif padded and " " in block:
        block = re.sub(f"{re.escape(separator)} +", separator, block)
    schema = arrow.Schema([arrow.Field(str(j), STRING) for j in range(width)])
    count = block.count("\n")
    try:
        stream = io.BytesIO(block.encode())
        (rows,) = read_csv(
            stream, schema, has_header=False, batch_size=count + 1, delimiter=separator, quote=quote or "\0"
        )
    except Exception:  # a row has another width, and `csv` will say which
        return None
    if rows.num_rows != count:
        return None
    return Batch(range(line, line + count), list(map(_without_nulls, rows.columns)))


def _without_nulls(cells: arrow.Array) -> arrow.Array:
    return arrow.Array([cell or "" for cell in cells.to_pylist()], STRING) if cells.null_count else cells


def _markdown_rows(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if not _MARKDOWN_RULE.fullmatch(line[:5000]):
            cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line.strip()))
            plain = (re.sub(r"^(\*\*|`)(.+)\1$", r"\2", cell.strip()) for cell in cells)
            yield number, [re.sub(r"\\([^\w\s]|_)", r"\1", cell) for cell in plain]


def labelled_lines(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        label, _, text = line.strip().partition(" ")
        yield number, [label.removeprefix("__label__"), text]


def _words(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if '"' in line:
            yield number, [bare or inner.replace('""', '"') for inner, bare in _WORD.findall(line)]
        else:
            yield number, line.split()
