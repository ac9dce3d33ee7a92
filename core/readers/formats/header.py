"""Finds the table among the rows of a file or a sheet: its header, and what lies above and below it."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import counted, quoted
from core.data.numbers import is_missing, is_number
from core.data.spelling import folded
from core.readers.column_names import is_usual, names_text
from core.readers.grid import Batch, Grid, Record, gather, unbatched
from core.readers.log import Heading, ReadLog
from core.readers.options import Role

LABEL_FIRST = "If each line starts with its label, split it at the first space (--separator first-space)."

_SAMPLE = 200
_LOOKED_AT = 60  # columns, from each end
_FOOTER = 5  # rows
_ORANGE_TYPES: dict[str, Role] = {"c": "number", "continuous": "number", "t": "number", "time": "number"}
_ORANGE_TYPES |= {"d": "category", "discrete": "category", "s": "text", "string": "text", "text": "text"}
_ORANGE_FLAGS = {"", "class", "c", "meta", "m", "ignore", "i", "weight", "w"}
_TOTAL = re.compile(r"(grand )?totals?:?|sum(me)?:?|gesamt:?", re.IGNORECASE)


def find_table(records: Iterable[Record | Batch], log: ReadLog, unit: str = "line") -> Grid:
    given = log.options.header
    rows = (
        row for row in records if isinstance(row, Batch) or (row[1] and row[1][0].strip()) or _filled(row[1])
    )
    head = list(unbatched(islice(rows, _SAMPLE + max(given or 0, 0))))
    if not head:
        raise InputError("It is empty.")
    widest = max(len(cells) for _, cells in head)
    limits.COLUMNS.check(widest)
    log.mark_adjustable("header")
    log.lines, log.rows = [line for line, _ in head], [cells for _, cells in head]
    log.columns = [Heading(f"column {i + 1}") for i in range(widest)]

    header, start = _guess(head, log.model_columns) if given is None else _given(head, given, unit)
    roles, label = _orange_header(head[:3])
    if given in (None, head[0][0]) and (below := 2 if label is not None else _survey_header(head[:4])):
        header, start = 0, below + 1
    else:
        roles, label = {}, None
    line, names = (0, []) if header is None else head[header]
    if names and names[0].startswith("#") and not names[0].startswith("# of "):
        names = _uncommented(names, _commonest(len(cells) for _, cells in head[start:]))
        if not names:
            header, line = None, 0
    log.decide("header", line, f"{unit} {line}" if line else "none")
    usual = (
        widest > 1
        or not names
        or names_text(names[0])
        or _overlap(names, set(map(folded, log.model_columns)))
    )
    if given is None and not usual:
        log.warn(f"{quoted(names[0])} is taken as the header. If it is an item, say so (--header 0).")
    for position, (number, cells) in enumerate(head[:start]):
        if position != header and not roles:
            side = "above the table" if header is None or position < header else "below the header"
            log.warn(f"{unit.title()} {number}, {side}, is not data: {quoted(' '.join(_filled(cells)))}.")
    names = _widened(names, [cells for _, cells in head[start:]])
    body = _without_footer(chain(head[start:], rows), names, log, unit)
    grid = gather(names, _fitted(body, names, log, unit), log, unit)
    if label is not None and len(grid.names) >= len(head[1][1]):
        grid.roles, grid.label = {grid.names[j]: role for j, role in roles.items()}, grid.names[label]
    return grid


def _orange_header(head: list[Record]) -> tuple[dict[int, Role], int | None]:
    """Parse Orange's three-row header. Return the roles by column index, and the label's index or None."""
    if len(head) < 3:
        return {}, None
    types, flags = head[1][1], [next(iter(cell.split()), "") for cell in head[2][1]]
    label = next((j for j, flag in enumerate(flags) if flag in ("class", "c")), None)
    # A type may list its values.
    listed = [kind in _ORANGE_TYPES or " " in kind or not kind for kind in types]
    # A row of data could hold “c” or “m”, but hardly under nothing but types.
    if (
        label is None
        or len(flags) > len(types)
        or not all(listed)
        or not _ORANGE_FLAGS.issuperset(flags)
        or all(flags)
    ):
        return {}, None
    roles = {j: _ORANGE_TYPES.get(kind, "category") for j, kind in enumerate(types) if kind}
    texts = [j for j, role in roles.items() if role == "text"]
    unused = [j for j, flag in enumerate(flags) if flag and j != label and (j not in texts or len(types) > 2)]
    return roles | dict.fromkeys(unused, "ignore"), label


def _survey_header(head: list[Record]) -> int:
    """The index of the row of question IDs that Qualtrics puts under the header, or 0 if none."""
    return next((i for i, (_, cells) in enumerate(head) if cells[0].startswith('{"ImportId"')), 0)


def _uncommented(names: list[str], width: int) -> list[str]:
    """Strip the “#” from a header that NumPy wrote as a comment. Return [] if it does not fit the rows."""
    if names[0] == "#" and len(names) == width + 1:
        return names[1:]
    return [names[0].removeprefix("# "), *names[1:]] if len(names) == width else []


def _filled(cells: Sequence[str]) -> list[str]:
    return list(filter(str.strip, cells))


def _commonest(values: Iterable[int]) -> int:
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value), default=0)


def _given(head: list[Record], line: int, unit: str) -> tuple[int | None, int]:
    if line == 0:
        return None, _first_wide(head)
    for position, (number, _) in enumerate(head):
        if number == line:
            return position, position + 1
    raise InputError(f"{unit.title()} {line} is empty, so it cannot be the header.")


def _first_wide(head: list[Record]) -> int:
    """The index of the table's first row, past any titles and notes above it."""
    filled = [len(_filled(cells)) for _, cells in head]
    usual, width = _commonest(filled[len(head) // 3 :]), _commonest(len(cells) for _, cells in head)

    def is_wide(cells: list[str], count: int) -> bool:
        may_be_sparse = len(cells) == width and bool(cells[-1].strip())
        return count >= min(usual, 2) and (
            2 * count >= usual or (may_be_sparse and any(map(is_number, cells)))
        )

    first = next(i for i, count in enumerate(filled) if is_wide(head[i][1], count))
    for i in range(first + 1, min(len(head) - 1, first + 12)):
        names = len(head[i][1]) == width == filled[i] and not any(map(is_number, head[i][1]))
        if names and all(len(cells) < width - 1 for _, cells in head[:i]):
            return i
        narrower = max(filled[first:i]) < filled[i] or all(len(cells) != width for _, cells in head[first:i])
        apart = head[i][0] > head[i - 1][0] + 1 and filled[i] >= min(usual, 2)
        if apart and narrower and not any(map(is_number, head[i][1])):
            return i
    return first


def _guess(head: list[Record], expected: Sequence[str]) -> tuple[int | None, int]:
    """Guess the index of the header row, which may be None, and that of the first row of data."""
    first = _first_wide(head)
    width = _commonest(len(cells) for _, cells in head[first:])
    places = sorted({*range(width)[:_LOOKED_AT], *range(width)[-_LOOKED_AT:]})
    rows = [[cells[i] if i < len(cells) else "" for i in places] for _, cells in head[first:]]
    wanted = set(map(folded, expected))
    # In a single column, only the model's name for it tells the header from a title.
    if width == 1 and (named := [i for i, row in enumerate(rows[:12]) if _overlap(row, wanted)]):
        return first + named[0], first + named[0] + 1
    numeric = [i for i, cells in enumerate(zip(*rows[1:], strict=True)) if _mostly_numbers(cells)]

    def wordy(row: list[str]) -> bool:
        cells = [row[i] for i in numeric if not is_missing(row[i])]
        return 2 * sum(map(is_number, cells)) < len(cells) or all(map(is_missing, row))

    # Group names may stand above the column names, and units below them.
    above = next((i for i, row in enumerate(rows[:20]) if not wordy(row)), 1)
    if above:
        header = max(range(above), key=lambda i: (_overlap(rows[i], wanted), len(set(_filled(rows[i])))))
        start = next((i for i in range(header + 1, above) if _shares_words(rows[i], rows[above:])), above)
        return first + header, first + start
    if _overlap(rows[0], wanted) or _names_columns(rows, numeric):
        return first, first + 1
    return None, first


def _shares_words(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row looks like data, because one of its cells recurs in the same column below."""
    return any(
        not is_missing(cell) and any(other[i] == cell for other in below) for i, cell in enumerate(row)
    )


def _overlap(row: list[str], wanted: set[str]) -> int:
    return sum(folded(cell) in wanted and not is_number(cell) for cell in row) if wanted else 0


def _mostly_numbers(cells: Sequence[str]) -> bool:
    values = [cell for cell in cells[:40] if not is_missing(cell)]
    return bool(values) and 2 * sum(map(is_number, values)) > len(values)


def _names_columns(rows: list[list[str]], numeric: list[int]) -> bool:
    """Whether the first row is a header, in a table that has no words above numeric columns to show it."""
    top, columns = rows[0], list(zip(*rows[1:], strict=True))
    if len(top) == 1 and (length := len(top[0].split())) > 1:  # the first of a column of texts
        return length <= 3 and names_text(top[0])
    if not columns:
        return not any(map(is_number, top))
    recurs = [folded(cell) in set(map(folded, column)) for cell, column in zip(top, columns, strict=True)]
    words = [i for i in range(len(top)) if i not in numeric and top[i].strip()]
    if any(is_usual(top[i]) and not recurs[i] for i in words):
        return True
    if numbers := [top[i].strip() for i in numeric if not is_missing(top[i])]:
        return _counts_up(numbers, columns[numeric[0]]) and not any(recurs[i] for i in words)
    repetitive = [i for i in words if len(set(columns[i])) <= 0.7 * len(columns[i])]
    if any(len(top[i].split()) > 6 for i in words) and any(recurs):
        return False
    return 2 * sum(recurs[i] for i in repetitive or words) < len(repetitive or words)


def _counts_up(names: list[str], below: Sequence[str]) -> bool:
    """Whether a row of numbers is a header of consecutive column names, such as 0, 1, 2 or years."""
    if not all(name.isdecimal() and len(name) < 5 for name in names):
        return False
    numbers = list(map(int, names[:_LOOKED_AT]))
    if len(numbers) < 2 or any(b != a + 1 for a, b in pairwise(numbers)):
        return False
    unlike = not all(cell.strip().isdecimal() for cell in below if not is_missing(cell))
    return numbers[0] >= 1900 or (numbers[0] <= 1 and (unlike or len(numbers) > 4))


def _widened(names: list[str], rows: list[list[str]]) -> list[str]:
    width = _commonest(map(len, rows))
    if names and width == len(names) + 1 and all(row[-1].strip() for row in rows):
        firsts = [row[0].strip() for row in rows]
        if firsts == [str(i + 1) for i in range(len(rows))]:
            return ["", *names]  # R leaves its column of row numbers out of the header
    if names and any(_filled(row[len(names) :]) for row in rows):
        return names  # nothing says which cells lack a name, so these rows are ragged
    return names + [""] * (width - len(names))


def _without_footer(
    rows: Iterator[Record | Batch], names: list[str], log: ReadLog, unit: str
) -> Iterator[Record | Batch]:
    last = deque(islice(rows, _FOOTER + 1))
    for record in rows:
        yield last.popleft()
        last.append(record)
    held = list(unbatched(last))
    while len(held) > 1 and _is_footer(held[-1][1], [cells for _, cells in held][:-1], len(names)):
        line, cells = held.pop()
        log.warn(f"{unit.title()} {line}, below the table, is not data: {quoted(' '.join(_filled(cells)))}.")
    yield from held


def _is_footer(cells: list[str], before: list[list[str]], width: int) -> bool:
    filled = _filled(cells)
    if _TOTAL.fullmatch(filled[0].strip()) and not any(filled[0] in row for row in before):
        return width > 1 and all(map(is_number, filled[1:]))
    note = len(cells) == 1 < width and not is_number(cells[0]) and (width > 2 or cells[0].startswith("#"))
    return note or cells == ["```"]


def _fitted(
    rows: Iterable[Record | Batch], names: list[str], log: ReadLog, unit: str
) -> Iterator[Record | Batch]:
    width = len(names)
    needed = max((i + 1 for i, name in enumerate(names) if name.strip()), default=width)
    for record in rows:
        if isinstance(record, Batch):
            if len(record.columns) == width and not record.may_hold(names, [""] * width):
                yield record
            else:
                yield from _fitted((row for row in unbatched([record]) if _filled(row[1])), names, log, unit)
            continue
        line, cells = record
        if len(cells) == width:
            if cells == names:
                log.skip(f"{unit} {line}", "a repeat of the header")
            else:
                yield record
        elif len(cells) >= needed and not _filled(cells[width:]):
            yield line, (cells + [""] * width)[:width]
        else:
            log.mark_adjustable("skip_ragged")
            if not log.options.skip_ragged:
                hint = f" {LABEL_FIRST}" if width <= 2 else ""
                raise InputError(
                    f"{unit.title()} {line} has {counted(len(cells), 'cell')}, but the table has "
                    f"{counted(width, 'column')}: {quoted(' | '.join(cells))}. "
                    "Check the separator (--separator) and the header (--header), put quotes round a cell "
                    f"that holds the separator, or skip such rows (--skip-ragged).{hint}"
                )
            log.skip(f"{unit} {line}", "too few or too many cells")
