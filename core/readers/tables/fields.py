"""Inspects one raw column of a grid, in order to guess its type and role."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cached_property, partial
from itertools import filterfalse, islice

import numpy as np

from core.base.formatting import listed, quoted
from core.base.frozen import Array
from core.data.amounts import EITHER_WAY, number_in, points_mark_thousands, split_amount
from core.data.columns import TYPES, Category, ColumnType, Number
from core.data.columns.number import far_outside
from core.data.dataset import sorted_classes
from core.data.items import Column
from core.data.numbers import MISSING_MARKERS, DecimalMark, decimal_mark, is_missing, is_number, parse_number
from core.data.spelling import unify
from core.readers import column_names
from core.readers.cells import Cells, NumberCells, Parsed, Reader, parse_column
from core.readers.grid import Grid
from core.readers.log import ReadLog

_SAMPLE = 300
_FEW_AMOUNTS = 12
"""Up to this many different amounts, such as “36 months” and “60 months”, are categories."""
_OTHER: dict[DecimalMark, DecimalMark] = {".": ",", ",": "."}
# Chinese, Japanese and Thai put no spaces between words, so two letters count as one.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,2}|\S+")
_BARE_NUMBER = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,30})?")


class Field:
    def __init__(self, grid: Grid, name: str, cells: Cells, log: ReadLog) -> None:
        self.grid, self.name, self.cells, self.log = grid, name, cells, log
        self.decimal: DecimalMark = grid.decimal or "."

    @cached_property
    def sample(self) -> list[str]:
        """The first 300 non-missing cells, on which guesses are based."""
        return _first_filled(self.cells)

    @cached_property
    def marked(self) -> list[str]:
        """The first numbers that contain a point or a comma, without their units."""
        stored = self.cells.stored or isinstance(self.cells, NumberCells)
        cells = _first_filled(self.cells.written()) if stored else self.sample
        return [number_in(cell) for cell in cells if "." in cell or "," in cell]

    @property
    def is_stored(self) -> bool:
        """Whether the source stores every non-missing cell as a number, and none as text."""
        return not any(self.cells.written())

    def read(self, reader: Callable[[DecimalMark], Reader]) -> Parsed:
        """Parse the column as numbers, retrying with the other decimal mark if the failures call for it."""
        parsed = parse_column(self.cells, self.decimal, reader(self.decimal))
        if len(parsed.strays) and (self.grid.decimal or not self.log.options.decimal):
            other = _OTHER[self.decimal]
            if decimal_mark(number_in(self.cells[row]) for row in parsed.strays[:_SAMPLE].tolist()) == other:
                retried = parse_column(self.cells, other, reader(other))
                if not len(retried.strays):
                    self.log.warn(f"{quoted(self.name)} is read with “{other}” as its decimal mark.")
                    if not self.grid.decimal:
                        self.log.in_force["decimal"] = None  # no one mark is true of the file
                    return retried
        return parsed

    @cached_property
    def _plain(self) -> Parsed:
        """The column parsed as bare numbers, in which a cell with a unit or a limit sign fails."""
        return self.read(lambda decimal: partial(parse_number, decimal=decimal))

    @cached_property
    def spread(self) -> list[str]:
        """A sample of cells from all over the column, or [] if it holds only plain numbers."""
        if self._plain.is_plain:
            return []
        spellings, codes = self.spellings
        rows = np.arange(len(codes))[:: 1 + len(codes) // 3000]
        return [spellings[code] for code in codes[np.union1d(rows, self._plain.strays[:10])].tolist()]

    @cached_property
    def amounts(self) -> Number | None:
        """The `Number` type that reads the column's units and limits, or None if it is not of amounts."""
        varied = len(self._plain.strays) and len(set(self.spread)) > _FEW_AMOUNTS
        return Number.of_amounts(self.spread) if varied else None

    @cached_property
    def parsed(self) -> Parsed:
        return self.read(self.amounts.reader) if self.amounts else self._plain

    @property
    def numbers(self) -> Array:
        return self.parsed.values

    def is_bare_as(self, values: Array) -> bool:
        """Whether every cell is a bare number or missing, and `values` is just what they were parsed as."""
        return values is self._plain.values and self._plain.is_plain

    @property
    def strays(self) -> Array:
        """Indices of the cells that are neither numbers nor missing."""
        return self.parsed.strays

    @cached_property
    def spellings(self) -> tuple[list[str], Array]:
        return self.cells.coded()

    @cached_property
    def distinct(self) -> int:
        if self.is_numeric:
            return len(np.unique(self.numbers[~np.isnan(self.numbers)]))
        return len({spelling.strip() for spelling in self.spellings[0]} - MISSING_MARKERS)

    @cached_property
    def filled(self) -> int:
        if self.is_numeric:
            return int(np.count_nonzero(~np.isnan(self.numbers)))
        spellings, codes = self.spellings
        return int(np.array([spelling.strip() not in MISSING_MARKERS for spelling in spellings])[codes].sum())

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the column is numeric, allowing a few typos but not a scale such as 2, 3, 4, “more”."""
        if not self._opens_with_amounts() or self.spelt_type:
            return False
        values, strays = self.parsed[:2]
        if not len(strays):
            return True
        numbers = values[~np.isnan(values)]
        if len(strays) > 1 and len(np.unique(numbers)) <= min(10, len(numbers) / 2):
            return len(strays) <= 0.01 * len(numbers)
        return len(strays) <= max(1, 0.2 * len(numbers))

    def _opens_with_amounts(self) -> bool:
        if self.sample and all(map(_BARE_NUMBER.fullmatch, self.sample[:50])):
            return True
        cells = [cell for cell in self.sample[:50] if not is_missing(cell)] or list(
            islice((cell for cell in self.cells if not is_missing(cell)), 50)
        )
        return 2 * sum(split_amount(cell) is not None for cell in cells) > len(cells)

    @property
    def is_wholly_numeric(self) -> bool:
        return self.is_numeric and not len(self.strays)

    @cached_property
    def code_length(self) -> int:
        """The fixed length of digit codes with leading zeros, such as 01730, or 0 if it holds none."""
        lengths = {len(cell) if cell.isdecimal() else 0 for cell in self.sample}
        return lengths.pop() if len(lengths) == 1 and any(cell[0] == "0" for cell in self.sample) else 0

    @cached_property
    def different(self) -> list[str]:
        return [cell for cell in map(str.strip, self.spellings[0]) if not is_missing(cell)]

    @cached_property
    def spelt_type(self) -> ColumnType | None:
        """The type recognised from the cells' format, such as a date. None for numbers and categories."""
        first = self.sample[: 3 if all(map(is_number, self.sample[:3])) else 50]
        if not any(each.recognised(self.name, [c for c in first if not is_missing(c)]) for each in TYPES):
            return None
        return next(filter(None, (each.recognised(self.name, self.different) for each in TYPES)), None)

    @property
    def is_date(self) -> bool:
        return self.spelt_type is not None and self.spelt_type.kind == "date"

    @cached_property
    def words(self) -> float:
        """The mean number of words in a cell."""
        return sum(len(_WORD.findall(cell[:2000])) for cell in self.sample) / max(len(self.sample), 1)

    @cached_property
    def is_prose(self) -> bool:
        if not self.sample or self.is_numeric or self.spelt_type:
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
        return rows >= 20 and not self.is_prose and not self.spelt_type and self.distinct > 0.95 * rows

    @property
    def may_be_id(self) -> bool:
        """Whether it is a headerless file's first column, and holds long integers that hardly repeat."""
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

    def as_categories(self, known: Collection[str] = ()) -> Column:
        spellings, codes = self.spellings
        declared = None if known else self.grid.categories.get(self.name)
        if declared is None:
            counts = np.bincount(codes, minlength=len(spellings))
            named = unify(spellings, counts, self.log.conventions.merge, known)
            report_merges(spellings, named, f"In {quoted(self.name)}", self.log)
        else:
            named = spellings
        return self.with_names(named, Category(declared or (), declared is not None))

    def with_names(self, names: list[str], own: ColumnType) -> Column:
        """Build a categorical column, given the category of each distinct spelling, or "" for missing."""
        categories = own.categories or sorted_classes(filter(None, names))
        position = {category: i for i, category in enumerate(categories)}
        values = np.array([position.get(name, np.nan) for name in names], float)[self.spellings[1]]
        return Column(self.name, values, own.with_categories(categories))

    def word_among_numbers(self) -> str | None:
        """Quote and locate the cell that keeps a column of mostly numbers from being numeric, if any."""
        if self.is_numeric or 2 * sum(map(is_number, self.sample)) <= len(self.sample):
            return None
        return self.cite(self.strays[0]) if len(self.strays) else None

    def cite(self, row: int) -> str:
        return f"{quoted(self.cells[row])} in {self.grid.place(row)}"


def _first_filled(cells: Iterable[str]) -> list[str]:
    return list(islice(filterfalse(MISSING_MARKERS.__contains__, map(str.strip, cells)), _SAMPLE))


def report_merges(spellings: list[str], named: list[str], where: str, log: ReadLog) -> None:
    groups: dict[str, list[str]] = {}
    for spelling, name in zip(spellings, named, strict=True):
        groups.setdefault(name, []).append(spelling)
    merged = [f"{listed(group)} as {quoted(name)}" for name, group in groups.items() if name and group[1:]]
    if merged:
        rest = f"; and {len(merged) - 5:,} more" if merged[5:] else ""
        log.warn(f"{where}, spellings are merged: {'; '.join(merged[:5])}{rest}.")


def fields_of(grid: Grid, log: ReadLog) -> dict[str, Field]:
    """Wrap the grid's columns as fields, by name, with one decimal mark settled for them all."""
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
    """The decimal mark of these numeric columns, or None if none of their cells has one."""
    return next((field.decimal for field in islice(fields, 200) if field.marked), None)


def _settle_decimal(fields: list[Field], log: ReadLog) -> DecimalMark:
    cells = [cell for field in fields for cell in field.marked]
    decimal = log.options.decimal or decimal_mark(cells)
    if decimal is None:
        doubtful, saved = next(filter(EITHER_WAY.fullmatch, cells), ""), log.conventions.decimal
        # Semicolons are what spreadsheets use where the comma is taken.
        semicolons = log.in_force.get("separator") == ";"
        thousands = not saved and any(points_mark_thousands(field.sample) for field in fields if field.marked)
        decimal = "," if ("," in doubtful and semicolons) or thousands else saved or "."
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
    """Count the cells that this decimal mark would put far outside their column's training range."""
    assert log.expected
    spans = {fields[0].grid.named(name): span for name, span in log.expected.ranges.items()}
    read = {f.name: [parse_number(cell, decimal) for cell in f.marked] for f in fields if f.name in spans}
    return sum(int(far_outside(np.array(read[name], float), spans[name]).sum()) for name in read)
