"""A column of dates, which may have a time of day."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import lru_cache, partial
from typing import Any, ClassVar, Self

import numpy as np

from core.base.formatting import name_words, quoted
from core.base.frozen import Array, replace
from core.base.sql import Sql, SqlCell, case
from core.data.columns.base import ColumnPart, ColumnType, DateOrder, Feature, mostly
from core.data.columns.clock import HOURS, seconds_of_day, sql_seconds_of_day
from core.data.numbers import DecimalMark, is_number, parse_number

DAY = 86400
YEARS = (1600, 2299)
"""The range of accepted years. Dates outside it, such as 9999-12-31, are read as missing."""
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
# How each month's name starts in English, Dutch, French, German, Italian, Portuguese and Spanish.
_MONTH_STARTS = (
    *("jan ene gen jän", "feb fev fév", "mar mär mrz mrt maa", "apr avr abr", "may mai mag mei"),
    *("jun juin giu", "jul juil lug", "aug ago aoû aou", "sep set", "oct okt ott out", "nov"),
    "dec dez dic déc",
)
_FILLER = re.compile(r"(mon|tue|wed|thu|fri|sat|sun)[a-z]*|st|nd|rd|th|er|of|de|at|t|[年月日년월일]")
_ISO = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)?)?")
_TIME = re.compile(
    r"(?<!\d)(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[ap]\.?m\b\.?)?)"
    r"(?:\s?(?:z|utc|[a-z]{1,3}t)\b)?(?:\s?[+-]\d\d(?::?\d\d)?)?(?:\s\(.*\))?"
)
# A day's shape has Y for four digits, n for one or two, and M for a month's name.
_FIELDS = {"Ynn": "Ymd", "YMn": "Ymd", "nMY": "dmY", "MnY": "mdY", "nMn": "dmy", "Mnn": "mdy"}
_FIELDS |= {"Yn": "Ym", "YM": "Ym", "nY": "mY", "MY": "mY"}
_FIRST = {"dmy": "day", "mdy": "month", "ymd": "year"}
_EXCEL_1970 = 25569
_LAST_SHORT_YEAR = 2039
_PAST_WORDS = {"birth", "birthday", "birthdate", "born", "dob", "death", "died", "founded", "built"}
"""A column with one of these words in its name holds no date in the future."""
_DIGITS = re.compile(r"[2-5]\d{4}|\d{8}|\d{10}|\d{13}")
"""A spreadsheet's serial day, YYYYMMDD, or Unix time."""
_ALL_NUMBERS = re.compile(r"\D*(\d\d?)([-/.])\s?(\d\d?)[-/.]\s?(\d{4}|\d\d)(?!\d)")


def read_date(cell: str, order: str, last_year: int) -> float | None:
    """Parse a date and any time as whole seconds since 1970, ignoring its time zone, or return None.

    A two-digit year is one of the hundred years that end with `last_year`.
    """
    text = cell.strip()[:100]
    try:
        if _ISO.fullmatch(text):
            moment = datetime.fromisoformat(text[:19])
        elif text.isdecimal():
            moment = _from_digits(text)
        elif time := _TIME.search(text := text.lower()):
            if (seconds := seconds_of_day(time[1])) is None:
                return None
            day = _day(f"{text[: time.start()]} {text[time.end() :]}", order, last_year)
            moment = day + timedelta(seconds=seconds)
        else:
            moment = _day(text, order, last_year)
    except ValueError:
        return None
    return (moment - datetime(1970, 1, 1)).total_seconds() if YEARS[0] <= moment.year <= YEARS[1] else None


@lru_cache(maxsize=100_000)
def _day(text: str, order: str, last_year: int) -> datetime:
    """Parse a date without a time. Month names are looked up here, since `strptime` depends on the locale."""
    numbers, shape = [], ""
    for word in re.findall(r"\d+|[^\W\d]+", text):
        months = [str(n) for n, starts in enumerate(_MONTH_STARTS, 1) if word.startswith((*starts.split(),))]
        if not _FILLER.fullmatch(word):
            numbers.append(months[0] if months else word)
            shape += "M" if months else "Y" if len(word) == 4 else "n"
    fields = {**_FIELDS, "nnn": order, "nnY": {"mdy": "mdY", "dmy": "dmY"}.get(order)}.get(shape)
    if not fields or ("M" not in shape and not re.search(r"\d[-/.年년]", text)):
        raise ValueError(text)
    day = datetime.strptime(" ".join(numbers), " ".join(f"%{field}" for field in fields))
    return day.replace(year=last_year - (last_year - day.year) % 100) if "y" in fields else day


def _from_digits(text: str) -> datetime:
    """Parse bare digits as a year, an Excel serial day, YYYYMMDD, or Unix time in seconds or milliseconds."""
    if len(text) in (4, 8):
        return datetime.strptime(text, "%Y" if len(text) == 4 else "%Y%m%d")
    if len(text) not in (5, 9, 10, 12, 13):
        raise ValueError(text)
    seconds = (int(text) - _EXCEL_1970) * DAY if len(text) == 5 else int(text[:-3] if text[11:] else text)
    return datetime(1970, 1, 1) + timedelta(seconds=seconds)


def weekday(seconds: Any) -> Any:
    """The day of the week of a Unix time, from 0 for Monday."""
    return (seconds // DAY + 3) % 7


def month(seconds: Any) -> Any:
    """The month of a Unix time, from 0 for January. Years start on 1 March here, so leap days come last."""
    day_of_century = ((seconds // DAY + 719468) * 4 + 3) % 146097 // 4
    day_of_year = (day_of_century * 4 + 3) % 1461 // 4
    return ((day_of_year * 5 + 2) // 153 + 2) % 12


def hour(seconds: Any) -> Any:
    return seconds // 3600 % 24


def likely_orders(cells: Sequence[str]) -> list[DateOrder]:
    """The orders of day, month and year that parse the most cells such as 03/04/2024, likeliest first."""
    found = {each[0]: each for each in map(_ALL_NUMBERS.match, cells) if each}
    if not found:
        return []
    orders: list[DateOrder] = ["mdy", "dmy"]
    firsts, seconds = ({each[place] for each in found.values()} for place in (1, 3))
    # Dots are European, and in monthly figures it is the day that never changes.
    if len(firsts) == 1 < len(seconds) or next(iter(found.values()))[2] == ".":
        orders.reverse()
    if all(len(each[4]) == 2 for each in found.values()):
        orders.append("ymd")
    counts = {
        order: sum(read_date(day, order, _LAST_SHORT_YEAR) is not None for day in found) for order in orders
    }
    return [order for order in orders if counts[order] == max(counts.values()) > 0]


def likely_last_year(name: str, cells: Sequence[str], order: str) -> int | None:
    """The last of the hundred years that a column's two-digit years stand for, or None if it has none.

    Births are never in the future. Where the usual 1940 to 2039 would cut a column in two, the century
    changes in the middle of the longest run of years that no cell has.
    """
    is_past = not _PAST_WORDS.isdisjoint(name_words(name))
    short = [cell for cell in cells[:: 1 + len(cells) // 2000] if not re.search(r"\d{4}", cell)]
    latest = datetime.now().year if is_past else _LAST_SHORT_YEAR
    moments = (read_date(cell, order, latest) for cell in short)
    years = sorted({(datetime(1970, 1, 1) + timedelta(seconds=s)).year for s in moments if s is not None})
    if not years:
        return None
    gaps = np.diff(years, append=years[0] + 100)
    if is_past:
        # Only a column that holds recent years leaves room for those that come after training.
        return min(years[-1] + int(gaps[-1]) // 2, max(latest, years[-1] + 10))
    if gaps[-1] > 10 or gaps[-1] == gaps.max():
        return _LAST_SHORT_YEAR
    return 2000 + (years[gaps.argmax()] + int(gaps.max()) // 2) % 100


class Date(ColumnType, tag="date", frozen=True):
    """A column of dates, stored as seconds since 1970."""

    kind = "date"
    noun, example = "date", "2024-01-31"
    parts: ClassVar = {
        "weekday": ColumnPart(WEEKDAYS, weekday, "is a {}"),
        "month": ColumnPart(MONTHS, month, "is in {}"),
        "hour": ColumnPart(HOURS, hour, "is in the hour {}"),
    }

    order: DateOrder | None = None
    """How 03/04/05 is read. If training had no such cell it is None, and exported code reads none."""
    time_inside: bool = False
    """Whether training had cells whose time is not at the end, which SQL export cannot read."""
    last_year: int | None = None
    """The latest year that two digits stand for. None if training had no such year, and it is then 2039."""

    @classmethod
    def recognised(cls, name: str, cells: Sequence[str]) -> Self | None:
        """Detect dates. Bare digits, such as 20240131, count only if the column's name says that they do."""
        some = cells[:: 1 + len(cells) // 1000]
        named = not {"date", "datetime", "timestamp"}.isdisjoint(name_words(name))
        long_digits = named and all(map(_DIGITS.fullmatch, some))
        if not long_digits and 2 * sum(map(is_number, some)) > len(some):
            return None
        return cls() if mostly(cls(next(iter(likely_orders(some)), None)).reader("."), some) else None

    def suited_to(self, name: str, cells: Sequence[str], order: DateOrder | None) -> tuple[Self, str]:
        """Choose the date order: the user's; else training's, if the cells allow it; else the likeliest."""
        likely, warning = likely_orders(cells), ""
        if order is None and likely and self.order not in likely:
            order = likely[0]
            if self.order or likely[1:]:
                warning = (
                    f"The dates in {quoted(name)} are read with the {_FIRST[order]} first"
                    f"{', unlike in training' if self.order else ''}. "
                    f"If that is wrong, set their order (--date-order {self.order or likely[1]})."
                )
        times = (_TIME.search(cell.lower()) for cell in cells[:1000])
        inside = any(re.search(r":.*\0|\0.*\d", t.string.replace(t[0], "\0")) for t in times if t)
        order = order or self.order
        last_year = self.last_year or likely_last_year(name, cells, order or "")
        return replace(self, order=order, time_inside=inside, last_year=last_year), warning

    def reader(self, decimal: DecimalMark) -> "partial[float | None]":
        return partial(read_date, order=self.order or "", last_year=self.last_year or _LAST_SHORT_YEAR)

    def sql(self, cell: SqlCell, decimal: DecimalMark) -> str:
        """SQL that parses the cell as seconds since 1970. A native DATE is first cast to text."""
        if self.time_inside:
            raise cell.refusal("dates whose time does not follow the day")
        colon = cell.position(":")
        has_seconds = f"{cell.piece(f'{colon} + 3', 1)} = ':'"
        names = {" OR ".join(map(cell.has, own.split())): n for n, own in enumerate(_MONTH_STARTS, 1)}
        first, second, third, named, *clock = cell.let(
            first=cell.digits(0),
            second=cell.digits(1),
            third=cell.digits(2),
            named_month=case(names),
            hours=case({f"{colon} > 2": cell.digits(0, cell.piece(f"{colon} - 2", 2))}, 0),
            minutes=case({f"{colon} > 2": cell.digits(0, cell.piece(f"{colon} + 1", 2))}),
            seconds=case({has_seconds: cell.digits(0, cell.piece(f"{colon} + 4", 2))}),
        )
        second_or_1, third_or_1 = (Sql(f"COALESCE({each}, 1)") for each in (second, third))
        short = dict(zip(self.order or "", (first, second, third), strict=False))
        shapes: dict[str, tuple[Sql | str | int, ...]] = {  # each gives the year, the month and the day
            f"{first} > 9999": (first // 10000, first // 100 % 100, first % 100),
            f"{named} IS NOT NULL AND {first} > 99": (first, named, second_or_1),
            f"{named} IS NOT NULL": (second, named, first),
            f"{first} > 99": (first, second_or_1, third_or_1),
            f"{second} > 99": (second, first, 1),
            f"{third} IS NOT NULL": tuple(short.get(field, "NULL") for field in "ymd"),
        }
        counts = {
            f"{first} BETWEEN 1e4 AND 99999": (first - _EXCEL_1970) * DAY,
            f"{first} >= 1e11": first // 1000,
            f"{first} >= 1e8": first,
        }
        year, month_number, day = (case({test: own[i] for test, own in shapes.items()}) for i in range(3))
        year, month_number, day, time = cell.let(
            year=year, month=month_number, day=day, time=sql_seconds_of_day(cell, *clock)
        )
        hundreds, last = divmod(self.last_year or _LAST_SHORT_YEAR, 100)
        century = case({f"{year} <= {last}": 100 * hundreds, f"{year} < 100": 100 * hundreds - 100}, 0)
        (year,) = cell.let(full_year=year + century)
        years = year + (month_number - 3) // 12  # these start on 1 March, as in `month`
        days = years * 365 + years // 4 - years // 100 + years // 400 + day - 719469
        days += ((month_number + 9) % 12 * 153 + 2) // 5
        plausible = f"{year} BETWEEN {YEARS[0]} AND {YEARS[1]} AND {day} <= 31"
        (moment,) = cell.let(moment=case({plausible: days * DAY + time}))
        # 30 February would otherwise come out as a day in March.
        return str(case({f"{month(moment)} = {month_number - 1}": moment}, case(counts)))

    def cell(self, value: float) -> str:
        moment = datetime(1970, 1, 1) + timedelta(seconds=round(value))
        return moment.isoformat(" ").removesuffix(":00").removesuffix(" 00:00")

    def brief(self, value: float) -> str:
        day = datetime(1970, 1, 1) + timedelta(seconds=float(value))
        return f"{day.day} {MONTHS[day.month - 1][:3]} {day.year}"

    def typical(self, values: Array) -> tuple[float, Self]:
        return float(np.quantile(values, 0.5, method="lower")) if len(values) else np.nan, self

    def own_feature(self, name: str, known: Array) -> Feature:
        """The feature of days elapsed, clipped to the training range, since a trend need not go beyond it."""
        first, last = (float(known.min() // DAY * DAY), float(known.max())) if len(known) else (0, 0)
        return Feature(f"{name} in days since {self.cell(first)}", name, self.kind, scale=(first, last, DAY))


def read_days(cell: str, order: str, last_year: int, decimal: DecimalMark) -> float | None:
    """Parse a date, or a plain count of days, as days since 1970."""
    seconds = None if cell.strip().isdecimal() else read_date(cell, order, last_year)
    return parse_number(cell, decimal) if seconds is None else seconds / DAY


class Days(ColumnType, tag="days", frozen=True):
    """A column of dates that the user wants treated as one plain number, the days since 1970."""

    noun, example = Date.noun, Date.example

    dates: Date = Date()

    def suited_to(self, name: str, cells: Sequence[str], order: DateOrder | None) -> tuple[Self, str]:
        dates, warning = self.dates.suited_to(name, cells, order)
        return replace(self, dates=dates), warning

    def reader(self, decimal: DecimalMark) -> "partial[float | None]":
        return partial(read_days, **self.dates.reader(decimal).keywords, decimal=decimal)

    def sql(self, cell: SqlCell, decimal: DecimalMark) -> str:
        (days,) = cell.let(days=cell.ungrouped(cell.text, decimal))
        written = f"COALESCE({cell.number(days)}, {Sql(self.dates.sql(cell, decimal)) / DAY})"
        return str(case({cell.is_stored_number: cell.stored_number}, written))

    def cell(self, value: float) -> float | str:
        return self.dates.cell(value * DAY) if abs(value) < 120_000 else value
