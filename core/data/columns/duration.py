"""A column of lengths of time, such as 00:21:50, 3:45.2, 1h 30m or 2 days 03:00:00."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Self

from core.base.sql import Sql, SqlCell, case
from core.data.columns.base import ColumnType, mostly
from core.data.numbers import DecimalMark

_WITH_COLONS = re.compile(r"(-?)(?:(\d+) days?,? \+?)?(?:(\d+):(?=\d\d:))?(\d+):([0-5]\d(?:\.\d+)?)")
_IN_WORDS = re.compile(
    r"(-?)p?(?:([\d.]+) ?(?:d|days?)[, ]*)?t?(?:([\d.]+) ?(?:h|hrs?|hours?)[, ]*)?"
    r"(?:([\d.]+) ?(?:m|mins?|minutes?)[, ]*)?(?:([\d.]+) ?(?:s|secs?|seconds?))?"
)
_SECONDS = re.compile(r"-?\d+(\.\d+)?")


def read_duration(cell: str) -> float | None:
    """Parse a duration as seconds, or return None. "3:45" is 225, and a bare number is seconds."""
    text = re.sub(r"(?<=\d),(?=\d)", ".", cell.strip().lower()[:100])
    if _SECONDS.fullmatch(text):
        return float(text)
    found = _WITH_COLONS.fullmatch(text) or _IN_WORDS.fullmatch(text)
    if not found or not any(found.groups()[1:]):
        return None
    if not all(_SECONDS.fullmatch(digits) for digits in found.groups()[1:] if digits):
        return None
    days, hours, minutes, seconds = (float(digits or 0) for digits in found.groups()[1:])
    sign, within_day = -1 if found[1] else 1, hours * 3600 + minutes * 60 + seconds
    # Python and pandas write an hour before zero as “-1 day, 23:00:00”.
    return sign * days * 86400 + within_day * (1 if days and ":" in text else sign)


class Duration(ColumnType, tag="duration", frozen=True):
    """A column of durations, stored as seconds."""

    noun, example = "duration", "1:21:50"

    in_words: bool = False
    """Whether training had cells such as 1h 30m."""

    @classmethod
    def recognised(cls, name: str, cells: Sequence[str]) -> Self | None:
        """Detect durations. Cells that all have a single unit, such as “90 min”, are left to be amounts."""
        if not mostly(read_duration, cells):
            return None
        read = [cell for cell in cells if read_duration(cell) is not None]
        if not any(re.search(r":|[a-z][, ]*\d", cell, re.IGNORECASE) for cell in read):
            return None
        bare = sum(bool(_SECONDS.fullmatch(cell)) for cell in read)
        in_words = sum(":" in cell for cell in read) + bare < len(read)
        return cls(in_words) if 2 * bare < len(read) else None

    def reader(self, decimal: DecimalMark) -> "partial[float | None]":
        return partial(read_duration)

    def sql(self, cell: SqlCell, decimal: DecimalMark) -> str:
        if self.in_words:
            raise cell.refusal("durations in words")
        colon = cell.position(":")
        has_hours = f"{cell.piece(f'{colon} + 3', 1)} = ':'"
        last = cell.piece(f"{colon} + CASE WHEN {has_hours} THEN 4 ELSE 1 END", 40)
        last = f"CASE WHEN {colon} > 0 THEN {last} ELSE {cell.text} END"
        first, second, third, tail = cell.let(
            first=cell.digits(0),
            second=cell.digits(1),
            third=cell.digits(2),
            tail=cell.replaced(last, {",": ".", "' day to second": ""}),
        )
        seconds, sign = cell.number(tail), case({f"{cell.position('-')} > 0": -1}, 1)
        within_day = second * 3600 + third * 60 + seconds
        forms: dict[str, Sql | str] = {
            cell.is_stored_number: cell.stored_number,
            cell.has("' day to second"): sign * (first * 86400 + within_day),  # as Spark writes an INTERVAL
            f"{cell.has('day')} AND {colon} = 0": sign * first * 86400,
            # PostgreSQL gives the days and the time a sign each, as in “-1 days -02:00:00”.
            cell.has("day"): sign * first * 86400 + case({cell.has(" -"): -1}, 1) * within_day,
            f"{colon} = 0": seconds,
            has_hours: sign * (first * 3600 + second * 60 + seconds),
        }
        return str(case(forms, sign * (first * 60 + seconds)))

    def cell(self, value: float) -> str:
        minutes, seconds = divmod(round(abs(value), 6), 60)
        hours, minute = divmod(int(minutes), 60)
        second = f"{seconds:09.6f}".rstrip("0").rstrip(".")
        return "-" * (value < 0) + (f"{hours}:{minute:02}:{second}" if hours else f"{minute}:{second}")
