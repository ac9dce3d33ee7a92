"""One column of a grid: what it looks like, and its values as numbers or categories."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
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
from core.readers.cells import Cells, NumberCells
from core.readers.grid import Grid
from core.readers.log import ReadLog
from core.readers.numbers import GAPS, Parsed, decimal_mark, is_gap, is_number, parse_column, unit_of
from core.readers.options import DecimalMark
from core.readers.spelling import truth, unify
from core.readers.tables.novelty import far_outside

_SAMPLE = 300
_OTHER: dict[DecimalMark, DecimalMark] = {".": ",", ",": "."}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d\d?[- ]{_MONTH}[- ]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}})"
    r"([ T]\d\d?:.*)?|(mon|tue|wed|thu|fri|sat|sun),? .{5,12} \d\d:\d\d.{0,20}",
    re.IGNORECASE,
)
_EITHER_WAY = re.compile(r"[^\w.,]*[1-9]\d{0,2}[.,]\d{3}[^\w.,]*")
# Chinese, Japanese and Thai put no spaces between words, so two letters count as one.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,2}|\S+")


class Field:
    def __init__(self, grid: Grid, name: str, cells: Cells, log: ReadLog) -> None:
        self.grid, self.name, self.cells, self._log = grid, name, cells, log
        self.decimal: DecimalMark = grid.decimal or "."

    @cached_property
    def sample(self) -> list[str]:
        """Guesses go by the first cells that are not gaps."""
        return _first_filled(self.cells)

    @cached_property
    def marked(self) -> list[str]:
        """Lists the first cells whose value depends on the decimal mark, without their unit."""
        stored = self.cells.stored or isinstance(self.cells, NumberCells)
        cells = _first_filled(self.cells.written()) if stored else self.sample
        return [cell.removesuffix(unit_of(cell)).strip() for cell in cells if "." in cell or "," in cell]

    @property
    def is_stored(self) -> bool:
        """Says whether the source stores every cell as a number or a gap, and none as text."""
        return not any(self.cells.written())

    @cached_property
    def unit(self) -> str:
        """Many numbers with one unit are amounts, while “36 months” and “60 months” are categories."""
        if isinstance(self.cells, NumberCells) or not any(map(unit_of, self.sample[:3])):
            return ""
        unit, count = Counter(map(unit_of, self.sample)).most_common(1)[0]
        return unit if count >= 0.8 * len(self.sample) and len(set(self.sample)) > 12 else ""

    @property
    def ending(self) -> str:
        """Returns the percent sign or the unit that most of the numbers end in."""
        return "%" if 2 * len(self._parsed.percents) > self.filled else self.unit

    @cached_property
    def _parsed(self) -> Parsed:
        dates = not isinstance(self.cells, NumberCells) and self.is_date
        parsed = parse_column(self.cells, self.decimal, self.unit, dates)
        if len(parsed.strays) and (self.grid.decimal or not self._log.options.decimal):
            other = _OTHER[self.decimal]
            if decimal_mark(self.cells[row] for row in parsed.strays[:_SAMPLE].tolist()) == other:
                retried = parse_column(self.cells, other, self.unit)
                if not len(retried.strays):
                    self._log.warn(f"{quoted(self.name)} is read with “{other}” as its decimal mark.")
                    if not self.grid.decimal:
                        self._log.in_force["decimal"] = None  # no one mark is true of the file
                    return retried
        return parsed

    @property
    def numbers(self) -> Array:
        return self._parsed.values

    @property
    def strays(self) -> Array:
        """Lists the rows that hold neither a number nor a gap."""
        return self._parsed.strays

    @cached_property
    def spellings(self) -> tuple[list[str], Array]:
        return self.cells.coded()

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
        """A numeric column may have a few slips. A short scale such as 2, 3, 4, “more” is not numeric."""
        cells = [cell for cell in self.sample[:50] if not is_gap(cell)] or list(
            islice((cell for cell in self.cells if not is_gap(cell)), 50)
        )
        if 2 * sum(map(is_number, cells)) <= len(cells) and not self.unit:
            return False
        values, strays, _ = self._parsed
        if not len(strays):
            return True
        numbers = values[~np.isnan(values)]
        if len(strays) > 1 and len(np.unique(numbers)) <= min(10, len(numbers) / 2):
            return len(strays) <= 0.01 * len(numbers)
        return len(strays) <= max(1, 0.2 * len(numbers))

    @property
    def is_wholly_numeric(self) -> bool:
        return self.is_numeric and not len(self.strays)

    @cached_property
    def code_length(self) -> int:
        """Counts the digits of codes such as 01730, which have one length and may start with 0."""
        lengths = {len(cell) if cell.isdecimal() else 0 for cell in self.sample}
        return lengths.pop() if len(lengths) == 1 and any(cell[0] == "0" for cell in self.sample) else 0

    @cached_property
    def is_date(self) -> bool:
        cells = self.sample[:50]
        return sum(bool(_DATE.fullmatch(cell)) for cell in cells) > 0.8 * len(cells)

    @cached_property
    def words(self) -> float:
        """Counts the words in the average cell."""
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
    def is_id(self) -> bool:
        rows = len(self.cells)
        if column_names.names_id(self.name):
            whole = not self.is_numeric or not (self.numbers % 1 > 0).any()
            return whole and self.distinct > max(2, 0.9 * rows)
        if self.is_numeric:
            # A nameless first column is an index, even after its rows were filtered or shuffled.
            if self.name not in self.grid.unnamed or self.grid.headless or rows < 3:
                return False
            first = self.name == self.grid.names[0] and (self.numbers % 1 == 0).all()
            return bool((first and self.distinct == rows) or (np.diff(self.numbers) == 1).all())
        return rows >= 20 and not self.is_prose and not self.is_date and self.distinct > 0.95 * rows

    @property
    def may_be_id(self) -> bool:
        """A file with no header may open with long whole numbers that hardly repeat."""
        first = self.grid.headless and self.name == self.grid.names[0] and len(self.cells) >= 20
        long = first and ((self.numbers >= 1000) & (self.numbers % 1 == 0)).all()
        return bool(long and self.distinct > 0.9 * len(self.cells))

    @cached_property
    def is_continuous(self) -> bool:
        if not self.is_numeric:
            return False
        values = self.numbers[np.isfinite(self.numbers)]
        if (values % 1 != 0).any():
            return self.distinct > min(10, max(2, len(values) / 2))
        gapless = len(values) > 0 and np.ptp(values) + 1 == self.distinct
        return self.distinct > max(5, len(values) / 2) or (self.distinct > 30 and not gapless)

    def as_numbers(self, ending: str | None = None, span: tuple[float, float] | None = None) -> Column:
        """For a trained model, `ending` and `span` are the column's unit and range in training."""
        if ending is not None:
            self.unit = ending
        values, strays, _ = self._parsed
        if len(strays) and ending is not None:
            # True is 1 in any number column, and a column of 0 and 1 may come back as yes and no.
            spellings, codes = self.spellings
            binary = span is not None and {*span} <= {0, 1}
            flags = [truth(s) if binary or s.lower() in ("true", "false") else None for s in spellings]
            values = values.copy()
            values[strays] = np.array(flags, float)[codes[strays]]
            strays = strays[np.isnan(values[strays])]
        if len(strays) and self._log.strict:
            raise InputError(
                f"The column {quoted(self.name)} must hold numbers, but it has {self.cite(strays[0])}, "
                "which is not a number."
            )
        if len(strays):
            self._log.warn(
                f"{quoted(self.name)} is read as numbers, with a gap for "
                f"{counted(len(strays), 'other value')}, such as {self.cite(strays[0])}."
            )
        if not self.is_stored and self.is_date and len(strays) < len(values):
            self._log.warn(f"The dates in {quoted(self.name)} are read as days since 1970.")
        if (huge := np.abs(values) > limits.LARGEST_NUMBER).any():
            raise InputError(
                f"The column {quoted(self.name)} has {self.cite(int(huge.argmax()))}, "
                f"but it must hold numbers that are finite and at most {limits.LARGEST_NUMBER:g} in size."
            )
        return Column(self.name, self._on_one_scale(values, ending, span))

    def _on_one_scale(self, values: Array, ending: str | None, span: tuple[float, float] | None) -> Array:
        """Among percentages, a bare 10 is 10% and a bare 0.1 is as well. The range tells which is meant."""
        percents = self._parsed.percents
        if (ending == "%") if ending is not None else (len(percents) and self.ending == "%"):
            rows, factor, meaning = (
                np.setdiff1d(np.flatnonzero(~np.isnan(values)), percents),
                0.01,
                "10 is 10%",
            )
            span = span or (None if ending else (np.nanmin(values[percents]), np.nanmax(values[percents])))
        else:
            rows, factor, meaning = percents, 100, "10% is 10"
        if not len(rows) or span is None:
            return values
        scaled = values[rows] / 100 if factor < 1 else (values[rows] * 100).round(12)
        if far_outside(scaled, span).sum() < far_outside(values[rows], span).sum():
            values = values.copy()
            values[rows] = scaled
        elif factor > 1 or self.is_stored:
            return values
        else:
            meaning = "0.1 is 10%"
        has, sure = ("had", "10%") if factor < 1 else ("had no", "10")
        self._log.warn(
            f"{quoted(self.name)} {has} percent signs{' in training' if ending is not None else ''}, so "
            f"{self.cite(rows[0])} and its like are read as if {meaning}. Write them as {sure} to be sure."
        )
        return values

    def as_categories(self, known: Collection[str] = ()) -> Column:
        spellings, codes = self.spellings
        declared = None if known else self.grid.categories.get(self.name)
        if declared is None:
            counts = np.bincount(codes, minlength=len(spellings))
            named = unify(spellings, counts, self._log.conventions.merge, known)
            report_merges(spellings, named, f"In {quoted(self.name)}", self._log)
        else:
            named = spellings
        categories = declared or sorted_classes(filter(None, named))
        position = {category: i for i, category in enumerate(categories)}
        values = np.array([position.get(name, np.nan) for name in named], float)[codes]
        return Column(self.name, values, categories, declared is not None)

    def word_among_numbers(self) -> str | None:
        """Cites the cell that keeps a column of mostly numbers from being numeric."""
        if self.is_numeric or 2 * sum(map(is_number, self.sample)) <= len(self.sample):
            return None
        return self.cite(self.strays[0]) if len(self.strays) else None

    def cite(self, row: int) -> str:
        return f"{quoted(self.cells[row])} in {self.grid.place(row)}"


def _first_filled(cells: Iterable[str]) -> list[str]:
    return list(islice((cell for cell in map(str.strip, cells) if cell not in GAPS), _SAMPLE))


def report_merges(spellings: list[str], named: list[str], where: str, log: ReadLog) -> None:
    groups: dict[str, list[str]] = {}
    for spelling, name in zip(spellings, named, strict=True):
        groups.setdefault(name, []).append(spelling)
    merged = [f"{listed(group)} as {quoted(name)}" for name, group in groups.items() if name and group[1:]]
    if merged:
        rest = f"; and {len(merged) - 5:,} more" if merged[5:] else ""
        log.warn(f"{where}, spellings are merged: {'; '.join(merged[:5])}{rest}.")


def fields_of(grid: Grid, log: ReadLog) -> dict[str, Field]:
    """Returns the grid's columns by name, with one decimal mark settled for them all."""
    fields = {
        name: Field(grid, name, cells, log) for name, cells in zip(grid.names, grid.columns, strict=True)
    }
    if grid.decimal is None:
        # Columns that the model does not read, such as the probabilities that we wrote, have no say.
        own = [fields[name] for name in map(grid.named, log.model_columns[:-1]) if name]
        decimal = _settle_decimal((own or list(fields.values()))[:200], log)
        for field in fields.values():
            field.decimal = decimal
    return fields


def lone_field(name: str, cells: Cells, log: ReadLog) -> Field:
    return fields_of(Grid([name], [cells], range(1, len(cells) + 1), set(), "row"), log)[name]


def decimal_in_use(fields: Iterable[Field]) -> DecimalMark | None:
    """Returns the mark of these number columns, if any of their cells has one."""
    return next((field.decimal for field in islice(fields, 200) if field.marked), None)


def _settle_decimal(fields: list[Field], log: ReadLog) -> DecimalMark:
    cells = [cell for field in fields for cell in field.marked]
    decimal = log.options.decimal or decimal_mark(cells)
    if decimal is None:
        doubtful, saved = next(filter(_EITHER_WAY.fullmatch, cells), ""), log.conventions.decimal
        # Semicolons are what spreadsheets use where the comma is taken.
        semicolons = log.in_force.get("separator") == ";"
        decimal = "," if "," in doubtful and semicolons else saved or "."
        if saved and doubtful and log.in_force.get("separator") == (";" if saved == "." else ","):
            # The separator speaks against the mark of training, so the training ranges decide.
            decimal = min((saved, _OTHER[saved]), key=lambda mark: _count_far(fields, mark, log))
        # 1.250 beside 980 may be thousands, while a column of fractions gives them all their decimals.
        beside_whole = any(doubtful in f.marked and any(map(str.isdecimal, f.sample)) for f in fields)
        if doubtful and (
            "," in (decimal, saved) or "," in doubtful or semicolons or (beside_whole and not saved)
        ):
            way = "having decimals" if decimal in doubtful else re.sub("[.,]", "", doubtful)
            why = ", as in training" if decimal == saved else ""
            log.warn(f"{quoted(doubtful)} is read as {way}{why}. If that is wrong, set the decimal mark.")
    if "separator" in log.in_force or log.options.decimal or any(map(is_number, cells)):
        log.decide("decimal", decimal, "point" if decimal == "." else "comma")
    return decimal


def _count_far(fields: list[Field], decimal: DecimalMark, log: ReadLog) -> int:
    """Counts the cells that this mark would put far outside their column's training range."""
    assert log.expected
    spans = {fields[0].grid.named(name): span for name, span in log.expected.ranges.items()}
    return sum(
        int(far_outside(parse_column(Cells(field.marked), decimal).values, spans[field.name]).sum())
        for field in fields
        if field.name in spans
    )
