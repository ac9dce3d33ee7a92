"""The unit or currency of each amount in a column that mixes them, as a category beside the amount."""

from functools import partial

from core.base.sql import SqlCell, case
from core.data.amounts import CURRENCY_CODES, unit_of
from core.data.columns.category import Category
from core.data.numbers import DecimalMark


class Unit(Category, tag="unit", frozen=True):
    amounts: str = ""
    """The name of the column of amounts."""

    def source(self, name: str) -> str:
        return self.amounts

    def reader(self, decimal: DecimalMark) -> "partial[str]":
        return partial(unit_of)

    def sql(self, cell: SqlCell, decimal: DecimalMark) -> str:
        spellings = {unit: unit for unit in self.categories}
        spellings |= {code: sign for code, sign in CURRENCY_CODES.items() if sign in spellings}
        longest_first = sorted(spellings, key=lambda spelling: -len(spelling))
        known = {cell.has(each): cell.literal(spellings[each]) for each in longest_first}
        return str(case(known | {f"{cell.number(cell.text)} IS NULL": cell.text}))
