"""The unit or currency of each amount in a column that mixes them, as a category beside the amount."""

from functools import partial

from core.base.sql import SqlCell, case
from core.data.amounts import CURRENCY_CODES, unit_of, unit_spellings
from core.data.columns.category import Category
from core.data.numbers import CURRENCY, MISSING_AMONG_NUMBERS, DecimalMark


class Unit(Category, tag="unit", frozen=True):
    amounts: str = ""

    def source(self, name: str) -> str:
        return self.amounts

    def reader(self, decimal: DecimalMark) -> "partial[str]":
        return partial(unit_of)

    def sql(self, cell: SqlCell, decimal: DecimalMark) -> str:
        (rest,) = cell.let(rest=cell.trimmed(cell.text, "0123456789 .,'’+-−()%<>=≤≥\xa0\u202f"))
        choices = {cell.among(cell.text, sorted(MISSING_AMONG_NUMBERS)): "''"}
        for unit in sorted(self.categories, key=len, reverse=True):
            if CURRENCY.search(f"1 {unit}"):  # it may have a suffix after the number, as in $5k
                spellings = [unit, *(code for code, sign in CURRENCY_CODES.items() if sign == unit)]
                test = " OR ".join(f"{cell.position(each, rest)} = 1" for each in spellings)
            else:
                test = cell.among(rest, unit_spellings(unit))
            choices[test] = cell.literal(unit)
        return str(case(choices, rest))
