"""A column of numbers, which may be written as amounts: 12%, 850 g, 5.5k, <0.5."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

import numpy as np

from core.base.formatting import listed, quoted
from core.base.frozen import Array
from core.base.sql import Sql, SqlCell, case
from core.data.amounts import (
    CURRENCY_CODES,
    MULTIPLIERS,
    POWERS,
    SIDES,
    conversions,
    read_amount,
    split_amount,
    unit_key,
    unit_spellings,
)
from core.data.columns.base import ColumnType
from core.data.numbers import DecimalMark
from core.data.spelling import TRUTH

MOST_UNITS = 6
"""The most inconvertible units in a column of amounts. With more, its cells are taken for codes."""
_CURRENCIES = "$€£¥₹₩₽₺₪฿"
_SIGNS = f" +-−–()<>=≤≥{_CURRENCIES}\xa0\u202f"
"""Characters that may stand before or after any amount."""
_CODE = re.compile(r"-?9{3,}(\.(0|9+|25))?|-99(\.(0|9+))?")


class Number(ColumnType, tag="number", frozen=True):
    noun, example = "number", "−2.5"

    unit: str = ""
    """The unit of the values, such as “kg”. With “%”, they are shares of 1."""
    factors: dict[str, float] = {}
    """The multiplier for each other unit, or for each suffix such as “k”."""
    currencies: tuple[str, ...] = ()
    has_limits: bool = False
    """Whether training had cells such as <0.5."""
    missing_code: float | None = None
    """A sentinel number, such as −999, that stands for a missing value."""

    @classmethod
    def of_amounts(cls, cells: Sequence[str]) -> "Number":
        """Infer the unit, conversion factors and currencies from a sample of a column's cells."""
        amounts = list(filter(None, map(split_amount, cells)))
        unit, factors = _units(Counter(unit for *_, unit in amounts if unit), len(amounts))
        currencies = tuple(sorted({currency for _, currency, *_ in amounts} - {""}))
        return cls(unit, factors, currencies, has_limits=any(limit for limit, *_ in amounts))

    @property
    def is_plain(self) -> bool:
        return self == _PLAIN

    @property
    def mixes_units(self) -> bool:
        """Whether its amounts are taken as written, in units or currencies that cannot be converted."""
        return len(self.currencies) > 1 or (not self.unit and set(self.factors.values()) == {1})

    def on_one_scale(
        self, values: Array, percents: Array, span: tuple[float, float]
    ) -> tuple[Array, Array, str]:
        """Reconcile percentages and bare numbers, rescaling the odd ones if that brings them near `span`.

        `percents` are the rows with a percent sign. Return the values, the rows that were written unlike the
        column, and a phrase on how those are read, which is empty if they stay as they are.
        """
        if self.unit != "%" and not len(percents):
            return values, percents, ""
        if self.unit == "%":
            rows = np.setdiff1d(np.flatnonzero(~np.isnan(values)), percents)
            scaled, meaning = values[rows] / 100, "10 is 10%"
        else:
            rows, scaled, meaning = percents, (values[percents] * 100).round(12), "10% is 10"
        if far_outside(scaled, span).sum() >= far_outside(values[rows], span).sum():
            return values, rows, ""
        values = values.copy()
        values[rows] = scaled
        return values, rows, meaning

    def remark(self, cells: Sequence[str]) -> str:
        """A note on how these cells' units and limits are read, to follow the column's name. May be empty."""
        amounts = {cell: amount for cell in cells if (amount := split_amount(cell))}
        remarks = []
        if self.unit not in ("", "%"):
            others = {unit for *_, unit in amounts.values() if self.factors.get(unit_key(unit), 1) != 1}
            converted = f", converted from {listed(sorted(others))}" if others else ""
            remarks.append(f"is read as numbers in {quoted(self.unit)}{converted}")
        if limit := next((cell for cell, amount in amounts.items() if amount[0]), ""):
            below = amounts[limit][0] in "<≤"
            remarks.append(f"has limits such as {quoted(limit)}, read as {'half of ' * below}the limit")
        return " and ".join(remarks) + "." if remarks else ""

    @property
    def _known_factors(self) -> dict[str, float]:
        return self.factors or ({unit_key(self.unit): 1.0} if self.unit else {"k": 1000.0})

    def reader(self, decimal: DecimalMark) -> "partial[float | None]":
        return partial(read_amount, decimal=decimal, factors=self._known_factors)

    def sql(self, cell: SqlCell, decimal: DecimalMark) -> str:
        units = {each: factor for key, factor in self._known_factors.items() for each in unit_spellings(key)}
        digits, rest = self._sql_pieces(cell, decimal, units)
        by_unit = "".join(f" WHEN {cell.literal(unit)} THEN {Sql.of(units[unit])}" for unit in units)
        factor = Sql(f"CASE {cell.trimmed(rest, _SIGNS)} WHEN '' THEN 1{by_unit} END")
        negative, below = (" OR ".join(cell.has(mark, rest) for mark in marks) for marks in ("-−–(", "<≤"))
        forms: dict[str, str | int] = {cell.is_stored_number: cell.stored_number}
        if self.currencies:  # an accountant writes zero as “$ -”
            forms[f"{digits} = '' AND {rest} <> '-' AND {cell.trimmed(rest, f' {_CURRENCIES}')} = '-'"] = 0
        value = case(forms, cell.number(digits) * factor * case({negative: -1, below: 0.5}, 1))
        if self.unit == "%":
            (value,) = cell.let(amount=value)
            as_is, as_share = (_sql_far_outside(each, cell.span or (0, 1)) for each in (value, value / 100))
            value = case({f"{cell.has('%', rest)} OR {as_is} AND NOT {as_share}": value / 100}, value)
        return str(value) if self.missing_code is None else f"NULLIF({value}, {Sql.of(self.missing_code)})"

    def _sql_pieces(self, cell: SqlCell, decimal: DecimalMark, units: Collection[str]) -> tuple[Sql, Sql]:
        """SQL for the cell's digits as a plain number, and for the rest: sign, limit, currency and unit."""
        codes = [code for code, sign in CURRENCY_CODES.items() if sign in self.currencies]
        words = sorted([*codes, *(each for each in self.currencies if each[1:])], key=len, reverse=True)
        # The 2 of “m2” is no digit of the amount.
        powers = {each: each.translate(POWERS) for each in units if each[-1] in "23"}
        text = cell.trimmed(cell.replaced(cell.text, dict.fromkeys(words, "$") | powers), ".", "TRAILING")
        letters = "".join(sorted(set("".join(units)) - set("0123456789.")))
        (core,) = cell.let(core=cell.trimmed(text, _SIGNS + letters))
        grouped, rest = cell.let(grouped=cell.regrouped(core, decimal), rest=f"REPLACE({text}, {core}, '')")
        flags = TRUTH if cell.span and {*cell.span} <= {0, 1} else {"true": True, "false": False}
        bits = {cell.among(grouped, [w for w in flags if flags[w] == bit]): f"'{bit}'" for bit in (1, 0)}
        return cell.let(digits=case(bits, cell.ungrouped(grouped, decimal)))[0], rest

    def written(self, value: float, decimal: DecimalMark = ".", digits: int = 15) -> str:
        if self.unit == "%":
            return f"{value * 100:.{digits}g}%".replace(".", decimal)
        return f"{f'{value:.{digits}g}'.replace('.', decimal)} {self.unit}".strip()


_PLAIN = Number()


def _units(written: Counter[str], amounts: int) -> tuple[str, dict[str, float]]:
    """Choose a column's unit and the factors for other units, from how often each unit is written."""
    units = Counter(map(unit_key, written.elements()))
    in_units = units.total() >= 0.8 * amounts
    if units and _are_multipliers(written, units, in_units):
        return "", MULTIPLIERS
    if units and units.keys() <= SIDES:
        return "", dict.fromkeys(sorted(SIDES), 1.0)
    if not units or not in_units:  # “18 months” among ages is no age of 18
        return "", {}
    unit = written.most_common(1)[0][0]
    factors = conversions(unit_key(unit), units)
    if sum(units[key] for key in factors) >= 0.95 * units.total():
        return unit, factors
    return "", dict.fromkeys(units, 1.0) if len(units) <= MOST_UNITS else {}


def _are_multipliers(written: Counter[str], units: Counter[str], in_units: bool) -> bool:
    """Whether suffixes such as K, M and B mean thousands and so on, and not kelvins, metres or flat 12B."""
    if sum(units[key] for key in MULTIPLIERS) < 0.95 * units.total():
        return False
    mixed = len(units) > 1 or (not in_units and written.keys().isdisjoint("mbB"))
    return "k" in written or (mixed and units.total() >= 3)


def far_outside(values: Any, span: tuple[float, float]) -> Any:
    """Whether each value lies outside `span` by more than the span's width, or is 20 times too small."""
    low, high = span
    width = high - low
    # A value in too large a unit, such as 5.2 for 5,200, stays near the range on that measure.
    shrunk = (values > 0) & (values < low / 20) & (low > width / 100)
    return (values < low - width) | (values > high + width) | shrunk


def _sql_far_outside(value: Sql, span: tuple[float, float]) -> str:
    low, high = span
    width = high - low
    shrunk = f" OR {value} > 0 AND {value} < {Sql.of(low / 20)}" if low > width / 100 else ""
    return f"({value} NOT BETWEEN {Sql.of(low - width)} AND {Sql.of(high + width)}{shrunk})"


def missing_code(values: Array) -> float | None:
    """Find a sentinel for missing values: nines far beyond all other values, as −999 among temperatures."""
    for end in np.fmin.reduce(values, initial=0), np.fmax.reduce(values, initial=0):
        if not _CODE.fullmatch(repr(float(end))):
            continue
        is_code = values == end
        others = values[~is_code & ~np.isnan(values)]
        # One price of 999 among lower ones may be real.
        if len(others) < 10 or (end > 0 and is_code.sum() < 3):
            continue
        if np.abs(others - end).min() > (3 if end > 0 else 1) * np.ptp(others) or end < 0 <= others.min():
            return float(end)
    return None
