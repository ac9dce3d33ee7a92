"""Reads JSON and JSON Lines that hold records, rows or columns."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import quoted
from core.base.json_outline import outline
from core.base.progress import report
from core.readers.cells import NUMBER_TYPES, StoredNumber, as_cell
from core.readers.column_names import is_usual
from core.readers.formats.encoding import BLOCK
from core.readers.formats.header import find_table
from core.readers.grid import Grid, gather
from core.readers.log import ReadLog

_BETWEEN = re.compile(r"\s*")
_ALL_BUT_MARKS = bytes(set(range(256)) - set(b"[]{},"))
_ROWS_AS_LISTS = re.compile(rb"[^{]{0,10}?\[\s*[\[\"]")  # the first of which may be a header


def read_json(text: str, log: ReadLog) -> Grid:
    try:
        values = list(_documents(text))
        if not values:
            raise InputError("It is empty.")
        log.format, unit = ("JSON Lines", "line") if values[1:] else ("JSON", "record")
        rows = values if values[1:] else list(enumerate(_records(values[0][1], log), 1))
        if rows and all(isinstance(row, list) for _, row in rows):
            grid = find_table(((number, list(map(_cell, row))) for number, row in rows), log, unit)
        else:
            grid = from_objects(rows, unit, log)
    except RecursionError:
        raise InputError("Its values are nested too deeply to be a table.") from None
    return grid


def _documents(text: str) -> Iterator[tuple[int, Any]]:
    # Numbers stay as they were written, like the cells of any other table.
    decoder = json.JSONDecoder(parse_float=StoredNumber, parse_int=StoredNumber, strict=False)
    line, start, end = 1, 0, 0
    while (space := _BETWEEN.match(text, end)) and space.end() < len(text):
        line += text.count("\n", start, space.end())
        start = space.end()
        if line % 1000 == 0:
            report("Reading", start / len(text))
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            near = text[max(error.pos - 20, 0) : error.pos + 20].strip()
            raise InputError(
                f"Line {error.lineno} is not valid JSON near {quoted(near)}: {error.msg.removesuffix(' at')}."
            ) from None
        yield line, value


def _records(value: Any, log: ReadLog) -> list[Any]:
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not value:
        raise InputError("It holds a single value, not a list of records.")
    parts = list(value.values())
    if isinstance(names := value.get("columns"), list) and isinstance(rows := value.get("data"), list):
        return [names, *rows]
    if tables := dict(_record_lists(value)):
        key = max(tables, key=lambda name: len(tables[name]))
        if len(tables) > 1:
            log.warn(f"It holds several lists of records. Only the longest, {quoted(key)}, is read.")
        return tables[key]
    if all(isinstance(part, list) for part in parts):
        if len(set(map(len, parts))) > 1:
            raise InputError("Its lists differ in length, so they are not the columns of a table.")
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    if all(isinstance(part, dict) for part in parts):
        if not _by_columns(parts):
            return parts  # records under their keys
        keys = dict.fromkeys(key for column in parts for key in column)
        return [{name: column.get(key) for name, column in value.items()} for key in keys]
    return [value]


def _by_columns(parts: list[dict[str, Any]]) -> bool:
    """Whether these JSON objects are a table's columns, as pandas writes them, and not its rows."""
    if all(key.isdecimal() for key in parts[0]):
        return True
    types = [{type(value) for value in part.values() if value is not None} for part in parts]
    if any(part.keys() != parts[0].keys() or len(own) > 1 for part, own in zip(parts, types, strict=True)):
        return False
    return len(set().union(*types)) > 1 or (
        len(parts[0]) > 2 * len(parts) and not any(map(is_usual, parts[0]))
    )


def _record_lists(value: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    """Yield each list of records in a JSON object, with its dotted path, such as “result.records”."""
    # Several objects and nothing else are themselves the records, under their keys.
    wrapper = len(value) == 1 or not all(isinstance(part, dict) for part in value.values())
    for key, part in value.items():
        if isinstance(part, list) and part and isinstance(part[0], dict):
            yield prefix + key, part
        elif isinstance(part, dict) and wrapper:
            yield from _record_lists(part, f"{prefix}{key}.")


def from_objects(rows: list[tuple[int, Any]], unit: str, log: ReadLog) -> Grid:
    names: dict[str, Any] = {}
    for position, (number, row) in enumerate(rows):
        if type(row) is str:
            row = {"text": row}
        if not isinstance(row, dict):
            raise InputError(
                f"{unit.title()} {number} is {quoted(_cell(row))}, not a record with named values."
            )
        flat = dict(_flattened(row, ""))
        rows[position] = number, flat
        names.update(flat)
        limits.check_table(len(rows), len(names))
        if position % 1000 == 0:
            report("Reading records", position / len(rows))
    records = ((number, [row.get(name, "") for name in names]) for number, row in rows)
    return gather(list(map(_cell, names)), records, log, unit)


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    """Flatten nested objects and lists of numbers into cells named like “size.width” and “pixels.12”."""
    for key, value in record.items():
        if (
            isinstance(value, list)
            and len(value) > 1
            and all(
                isinstance(part, (StoredNumber, *NUMBER_TYPES)) and not isinstance(part, bool)
                for part in value
            )
        ):
            value = {str(position): part for position, part in enumerate(value, 1)}
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, _cell(value)


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_cell, value))}]"
    return json.dumps(value, default=str) if isinstance(value, bool | dict) else as_cell(value)


def check_json(data: bytes) -> None:
    """Refuse JSON with too many rows or cells before parsing it."""
    # The rows are the documents, the values of the outermost one, or those of a list or column in that.
    header = int(bool(_ROWS_AS_LISTS.match(data)))
    depth, documents, cells, lengths = 0, 0, 0, {1: 0, 2: 0}
    for piece in outline(data[start : start + BLOCK] for start in range(0, len(data), BLOCK)):
        marks = np.frombuffer(piece.translate(None, _ALL_BUT_MARKS) or b" ", np.uint8)
        commas, opening = marks == ord(","), np.isin(marks, list(b"[{"))
        depths = depth + np.cumsum(opening) - np.cumsum(np.isin(marks, list(b"]}")))
        depth, cells = int(depths[-1]), cells + int(commas.sum())
        documents += int((opening & (depths == 1)).sum())
        for level, length in lengths.items():
            own, starts = commas & (depths == level), np.flatnonzero(opening & (depths == level))
            length += int(own[: starts[0] if len(starts) else None].sum())
            limits.ROWS.check(max(documents, length) - header)
            lengths[level] = 1 + int(own[starts[-1] :].sum()) if len(starts) else length
        limits.CELLS.check(cells)
