"""One column of a grid: what it looks like, and its values as numbers or categories."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

import numpy as np

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import counted, listed, quoted
from core.base.frozen import Array
from core.data.dataset import sorted_classes
from core.data.items import Column
from core.readers import column_names
from core.readers.cells import BREAK, Cells
from core.readers.grid import Grid
from core.readers.log import ReadLog
from core.readers.numbers import GAPS, decimal_mark, is_gap, is_number, parse_column
from core.readers.options import DecimalMark
from core.readers.spelling import coded, unify

_SAMPLE = 300
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d\d?[- ]{_MONTH}[- ]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}})"
    r"([ T]\d\d?:.*)?|(mon|tue|wed|thu|fri|sat|sun),? .{5,12} \d\d:\d\d.{0,20}",
    re.IGNORECASE,
)
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
# Chinese, Japanese and Thai put no spaces between words, so two letters count as one.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,2}|\S+")


class Field:
    def __init__(self, grid: Grid, name: str, cells: Cells, log: ReadLog) -> None:
        self.grid, self.name, self.cells, self._log = grid, name, cells, log
        self.decimal: DecimalMark = grid.decimal or "."

    @cached_property
    def sample(self) -> list[str]:
        """The first cells that are not gaps."""
        blocks = (block.split(BREAK) for block in self.cells.blocks if block.strip(BREAK))
        cells = (cell.strip() for block in blocks for cell in block)
        return list(islice((cell for cell in cells if cell not in GAPS), _SAMPLE))

    @cached_property
    def _parsed(self) -> tuple[Array, Array]:
        values, strays = parse_column(self.cells, self.decimal, dates=self.is_date)
        if len(strays) and (self.grid.decimal or not self._log.options.decimal):
            other: DecimalMark = "," if self.decimal == "." else "."
            if decimal_mark(self.cells[row] for row in strays[:_SAMPLE].tolist()) == other:
                retried = parse_column(self.cells, other)
                if not len(retried[1]):
                    self._log.warn(f"{quoted(self.name)} is read with “{other}” as its decimal mark.")
                    if not self.grid.decimal:
                        self._log.in_force["decimal"] = None  # no one mark is true of the file
                    return retried
        return values, strays

    @property
    def numbers(self) -> Array:
        return self._parsed[0]

    @property
    def strays(self) -> Array:
        """The rows that hold neither a number nor a gap."""
        return self._parsed[1]

    @cached_property
    def spellings(self) -> tuple[list[str], Array]:
        return coded(self.cells)

    @cached_property
    def distinct(self) -> int:
        if self.is_numeric:
            return len(np.unique(self.numbers[~np.isnan(self.numbers)]))
        return len({spelling.strip() for spelling in self.spellings[0]} - GAPS)

    @cached_property
    def filled(self) -> int:
        if self.is_numeric:
            return int(np.count_nonzero(~np.isnan(self.numbers)))
        spellings, codes = self.spellings
        return int(np.array([spelling.strip() not in GAPS for spelling in spellings])[codes].sum())

    @cached_property
    def is_numeric(self) -> bool:
        """Numbers, but for a few slips. A short scale such as 2, 3, 4, “more” is not."""
        cells = [cell for cell in self.sample[:50] if not is_gap(cell)] or list(
            islice((cell for cell in self.cells if not is_gap(cell)), 50)
        )
        if 2 * sum(map(is_number, cells)) <= len(cells):
            return False
        values, strays = self._parsed
        if not len(strays):
            return True
        numbers = values[~np.isnan(values)]
        if len(strays) > 1 and len(np.unique(numbers)) <= min(10, len(numbers) / 2):
            return len(strays) <= 0.01 * len(numbers)
        return len(strays) <= max(1, 0.2 * len(numbers))

    @cached_property
    def is_date(self) -> bool:
        cells = self.sample[:50]
        return sum(bool(_DATE.fullmatch(cell)) for cell in cells) > 0.8 * len(cells)

    @cached_property
    def words(self) -> float:
        """In the average cell."""
        return sum(len(_WORD.findall(cell[:2000])) for cell in self.sample) / max(len(self.sample), 1)

    @cached_property
    def is_prose(self) -> bool:
        if not self.sample or self.is_numeric or self.is_date:
            return False
        variety = len(set(self.sample)) / len(self.sample)
        if column_names.names_text(self.name):
            addresses = "@" in self.sample[0]  # as a column named “email” may hold
            return self.words >= 2 or (variety > 0.5 and not addresses)
        return (self.words >= 2.5 and variety > 0.5) or (self.words >= 5 and len(set(self.sample)) > 20)

    @cached_property
    def counts_rows(self) -> bool:
        return len(self.cells) > 2 and self.is_numeric and bool((np.diff(self.numbers) == 1).all())

    @property
    def may_be_id(self) -> bool:
        """Row numbers, or a first column of long whole numbers that hardly repeat."""
        if len(self.cells) < 20 or not self.is_numeric:
            return False
        if self.name == self.grid.names[0] and ((self.numbers >= 1000) & (self.numbers % 1 == 0)).all():
            return self.distinct > 0.9 * len(self.cells) and (self.grid.headless or self.counts_rows)
        return self.counts_rows

    @cached_property
    def is_id(self) -> bool:
        rows = len(self.cells)
        if column_names.names_id(self.name):
            whole = not self.is_numeric or not (self.numbers % 1 > 0).any()
            return whole and self.distinct > max(2, 0.9 * rows)
        if self.is_numeric:
            return self.name in self.grid.unnamed and not self.grid.headless and self.counts_rows
        return rows >= 20 and not self.is_prose and not self.is_date and self.distinct > 0.95 * rows

    @cached_property
    def is_continuous(self) -> bool:
        if not self.is_numeric:
            return False
        values = self.numbers[np.isfinite(self.numbers)]
        if (values % 1 != 0).any():
            return self.distinct > min(10, max(2, len(values) / 2))
        gapless = len(values) > 0 and np.ptp(values) + 1 == self.distinct
        return self.distinct > max(5, len(values) / 2) or (self.distinct > 30 and not gapless)

    def as_numbers(self) -> Column:
        values, strays = self._parsed
        if len(strays):
            self._log.warn(
                f"{quoted(self.name)} is read as numbers, with a gap for "
                f"{counted(len(strays), 'other value')}, such as {self.cite(strays[0])}."
            )
        if self.is_date and len(strays) < len(values):
            self._log.warn(f"The dates in {quoted(self.name)} are read as days since 1970.")
        if (huge := np.abs(values) > limits.LARGEST_NUMBER).any():
            raise InputError(
                f"{quoted(self.name)} has {self.cite(int(huge.argmax()))}, "
                f"but a number must be finite and at most {limits.LARGEST_NUMBER:g} in size."
            )
        return Column(self.name, values)

    def as_categories(self, known: Iterable[str] = ()) -> Column:
        spellings, codes = self.spellings
        declared = self.grid.categories.get(self.name)
        if declared is None:
            counts = np.bincount(codes)
            named = unify(spellings, counts, self._log.options.merge, known)
            report_merges(spellings, named, f"In {quoted(self.name)}", self._log)
        else:
            named = spellings
        categories = declared or sorted_classes(filter(None, named))
        position = {category: i for i, category in enumerate(categories)}
        values = np.array([position.get(name, np.nan) for name in named], float)[codes]
        return Column(self.name, values, categories, declared is not None)

    def word_among_numbers(self) -> str | None:
        """What keeps a column of mostly numbers from being numeric."""
        if self.is_numeric or 2 * sum(map(is_number, self.sample)) <= len(self.sample):
            return None
        return self.cite(self.strays[0]) if len(self.strays) else None

    def cite(self, row: int) -> str:
        return f"{quoted(self.cells[row])} in {self.grid.place(row)}"


def report_merges(spellings: list[str], named: list[str], where: str, log: ReadLog) -> None:
    groups: dict[str, list[str]] = {}
    for spelling, name in zip(spellings, named, strict=True):
        groups.setdefault(name, []).append(spelling)
    merged = [f"{listed(group)} as {quoted(name)}" for name, group in groups.items() if name and group[1:]]
    if merged:
        rest = f"; and {len(merged) - 5:,} more" if merged[5:] else ""
        log.warn(f"{where}, spellings are merged: {'; '.join(merged[:5])}{rest}.")


def fields_of(grid: Grid, log: ReadLog) -> dict[str, Field]:
    fields = {
        name: Field(grid, name, cells, log) for name, cells in zip(grid.names, grid.columns, strict=True)
    }
    if grid.decimal is None:
        decimal = _settle_decimal(list(fields.values())[:200], log)
        for field in fields.values():
            field.decimal = decimal
    return fields


def _settle_decimal(fields: list[Field], log: ReadLog) -> DecimalMark:
    decimal = log.options.decimal or decimal_mark(cell for field in fields for cell in field.sample)
    if decimal is None:
        cells = (cell for field in fields for cell in field.sample)
        doubtful = next(filter(_EITHER_WAY.fullmatch, cells), "")
        # Semicolons are what spreadsheets use where the comma is taken.
        semicolons = log.in_force.get("separator") == ";"
        decimal = "," if "," in doubtful and semicolons else "."
        # 1.250 beside 980 may be thousands, while a column of fractions gives them all their decimals.
        beside_whole = any(
            doubtful in field.sample and any(map(str.isdecimal, field.sample)) for field in fields
        )
        if "," in doubtful or (doubtful and semicolons) or beside_whole:
            way = "having decimals" if decimal in doubtful else re.sub("[.,]", "", doubtful)
            log.warn(f"{quoted(doubtful)} is read as {way}. If that is wrong, set the decimal mark.")
    log.decide("decimal", decimal, "point" if decimal == "." else "comma")
    return decimal
