"""A column of times of day, such as 17:30 or 5:30 pm."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar, Self

from core.base.formatting import name_words
from core.base.sql import Sql, SqlCell, case
from core.data.columns.base import ColumnPart, ColumnType, mostly
from core.data.columns.duration import read_duration
from core.data.numbers import DecimalMark

HOURS = tuple(f"{hour:02}:00–{hour:02}:59" for hour in range(24))
_CLOCK = re.compile(
    r"(\d\d?)(?=:|\s?[ap])(?::(\d\d))?(?::(\d\d)(?:[.,]\d+)?)?\s?(?:([ap])\.?m\.?)?", re.ASCII
)
_LENGTHS = {"duration", "length", "elapsed", "lap", "pace", "runtime", "wait", "waiting", "spent", "total"}


def seconds_of_day(text: str) -> int | None:
    """Parse a lower-case time such as "5:30 pm" as whole seconds since midnight, or return None."""
    if not (found := _CLOCK.fullmatch(" ".join(text.split()))):
        return None
    hour, minute, second = (int(digits or 0) for digits in found.groups()[:3])
    if hour > (12 if found[4] else 23) or minute > 59 or second > 59:
        return None
    if found[4]:
        hour = hour % 12 + 12 * (found[4] == "p")
    return 3600 * hour + 60 * minute + second


def read_clock(cell: str) -> float | None:
    """Parse a time of day as hours since midnight, or return None."""
    seconds = seconds_of_day(cell.lower().replace("24:00", "00:00", cell.strip() in ("24:00", "24:00:00")))
    return None if seconds is None else seconds / 3600


def whole_hour(hours: Any) -> Any:
    return hours // 1 % 24


def sql_seconds_of_day(cell: SqlCell, hour: Sql, minute: Sql, second: Sql) -> Sql:
    """SQL for a time's seconds since midnight, allowing for am and pm. Minute and second may be NULL."""
    pm, am = (f"({cell.has(half + 'm')} OR {cell.has(half + '.m')})" for half in "pa")
    hours = case({f"{pm} AND {hour} < 12": hour + 12, f"{am} AND {hour} = 12": 0}, hour)
    minute, second = (Sql(f"COALESCE({each}, 0)") for each in (minute, second))
    return case({f"{hour} < 24 AND {minute} < 60 AND {second} < 60": hours * 3600 + minute * 60 + second})


class Clock(ColumnType, tag="clock", frozen=True):
    """A column of times of day, as hours since midnight. The hour is a category too, since it wraps round."""

    noun, example = "time", "17:30"
    parts: ClassVar = {"hour": ColumnPart(HOURS, whole_hour, "is in the hour {}")}

    @classmethod
    def recognised(cls, name: str, cells: Sequence[str]) -> Self | None:
        """Detect times of day. Columns that stay below 6:00, or go past 24:00, are left to be durations."""
        if not mostly(read_clock, cells):
            return None
        hours = [read_clock(cell) for cell in cells if ":" in cell and read_duration(cell) is not None]
        is_length = None in hours or not _LENGTHS.isdisjoint(name_words(name))
        return None if hours and (is_length or max(filter(None, hours), default=0) < 6) else cls()

    def reader(self, decimal: DecimalMark) -> "partial[float | None]":
        return partial(read_clock)

    def sql(self, cell: SqlCell, decimal: DecimalMark) -> str:
        hour, minute, second = cell.let(hour=cell.digits(0), minute=cell.digits(1), second=cell.digits(2))
        midnight = f"{hour} = 24 AND {minute} = 0"
        is_no_time = f"{minute} IS NULL AND NOT {cell.has('m')}"
        return str(
            case({is_no_time: "NULL", midnight: 0}, sql_seconds_of_day(cell, hour, minute, second) / 3600)
        )

    def cell(self, value: float) -> str:
        minutes, second = divmod(round(value * 3600), 60)
        return f"{minutes // 60 % 24:02}:{minutes % 60:02}" + (f":{second:02}" if second else "")
