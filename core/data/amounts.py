"""Parses amounts such as "<$5k" or "850 g": a number with an optional limit sign, currency and unit."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from statistics import median

from core.base.sql import ASCII_LOWER
from core.data.numbers import CURRENCY, DecimalMark, is_missing, is_number, parse_number

MULTIPLIERS = {"k": 1e3, "m": 1e6, "mn": 1e6, "mm": 1e6, "b": 1e9, "bn": 1e9}
SIDES = frozenset(("cr", "dr"))
"""The suffixes with which a bank statement marks credits and debits."""
CURRENCY_CODES = {"usd": "$", "us$": "$", "eur": "€", "gbp": "£", "jpy": "¥", "inr": "₹"}
POWERS = str.maketrans("23", "²³")
_DIMENSIONS: tuple[dict[str, float], ...] = (
    {"mcg": 1e-6, "μg": 1e-6, "mg": 1e-3, "g": 1, "gram": 1, "kg": 1e3, "kgs": 1e3, "t": 1e6}
    | {"oz": 28.349523125, "lb": 453.59237, "lbs": 453.59237},
    {"mm": 1e-3, "cm": 0.01, "m": 1, "km": 1e3, "kms": 1e3}
    | {"in": 0.0254, "inch": 0.0254, "ft": 0.3048, "feet": 0.3048, "mi": 1609.344, "mile": 1609.344},
    {"ms": 1e-3, "s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60}
    | {"h": 3600, "hr": 3600, "hrs": 3600, "hour": 3600, "d": 86400, "day": 86400, "week": 604800}
    | {"month": 2629746, "y": 31556952, "yr": 31556952, "yrs": 31556952, "year": 31556952},
    {"ml": 1, "cc": 1, "cl": 10, "dl": 100, "l": 1e3},
    {"b": 1, "byte": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12}
    | {"kib": 2**10, "mib": 2**20, "gib": 2**30, "tib": 2**40},
    {"hz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9},
    {"w": 1, "kw": 1e3},
    {"km/h": 1, "kmh": 1, "kph": 1, "mph": 1.609344, "m/s": 3.6},
)
EITHER_WAY = re.compile(r"[^\w.,]*[1-9]\d{0,2}[.,]\d{3}[^\w.,]*")
"""Matches a number such as 1,234, whose separator may be that of decimals or of thousands."""
_AMOUNT = re.compile(r"([<>≤≥]?)=? ?(.*?\d[.%]?\)?)(\+?) ?((?:[^\W\d]|°)[\w/°.]{0,11})?")


def split_amount(cell: str) -> tuple[str, str, str, str] | None:
    """Split a cell into (limit sign, currency, number, unit) as text. None if it holds no number."""
    text = unicodedata.normalize("NFKC", cell).strip() if len(cell) < 60 else ""
    if is_number(text):
        limit, number, unit = "", text, ""
    elif (found := _AMOUNT.fullmatch(text)) and is_number(found[2]):
        limit, number, unit = found[1] or found[3], found[2], found[4] or ""
    else:
        return None
    money = CURRENCY.search(number.lower())
    currency = money[0].strip("+-( ") if money else ""
    return limit, CURRENCY_CODES.get(currency, currency), number, unit


def number_in(cell: str) -> str:
    """The numeric part of a cell, without its unit or limit sign. Any other cell is returned as it is."""
    amount = None if cell[:1].isdigit() and cell[-1].isdigit() else split_amount(cell)
    return amount[2] if amount else cell


def points_mark_thousands(cells: Sequence[str]) -> bool:
    """Whether a column's points are thousands separators, as in 2.749 beside 850 and 920."""
    numbers = [(text, abs(value)) for text in map(number_in, cells) if (value := parse_number(text))]
    pointed, whole = ([value for text, value in numbers if ("." in text) == has] for has in (True, False))
    regular = all(EITHER_WAY.fullmatch(text) for text, _ in numbers if "." in text)
    return bool(regular and pointed and whole and max(whole) < 1000 and median(whole) > 3 * median(pointed))


def unit_key(unit: str) -> str:
    """Normalise a unit's spelling, so that “day”, “Days” and “days.” compare equal."""
    key = unicodedata.normalize("NFKC", unit).lower().rstrip(".")
    return key[:-1] if len(key) > 3 and key.endswith("s") and key[-2].isalpha() else key


def unit_spellings(key: str) -> list[str]:
    """The usual spellings that have this `unit_key`, with A to Z in lower case, for SQL to look up."""
    typed = key.translate(POWERS).replace("μ", "µ")  # the Greek letter, and the micro sign of keyboards
    forms = (key, f"{key}s", typed, *(each.translate(ASCII_LOWER) for each in (key.upper(), key.title())))
    return [form for form in dict.fromkeys(forms) if unit_key(form) == key]


def read_amount(cell: str, decimal: DecimalMark, factors: dict[str, float]) -> float | None:
    """Parse an amount and multiply it by its unit's factor, or return None. "<0.5" reads as 0.25."""
    if (value := parse_number(cell, decimal)) is not None:
        return value
    if not (amount := split_amount(cell)):
        return None
    limit, _, number, unit = amount
    factor = factors.get(unit_key(unit)) if unit else 1
    if factor is None or (value := parse_number(number, decimal)) is None:
        return None
    return value * factor / (2 if limit in ("<", "≤") and value > 0 else 1)


def unit_of(cell: str) -> str:
    """An amount's currency, or else its unit. A cell that is no amount is itself taken as a unit."""
    if amount := split_amount(cell):
        return amount[1] or unit_key(amount[3])
    return "" if is_missing(cell) else cell.strip().lower()


def conversions(unit: str, beside: Collection[str]) -> dict[str, float]:
    """Factors that convert other units to `unit`. The units `beside` it tell metres from minutes."""
    dimensions = [sizes for sizes in _DIMENSIONS if unit in sizes]
    sizes = max(dimensions, key=lambda sizes: len(sizes.keys() & beside), default={unit: 1})
    return {other: size / sizes[unit] for other, size in sizes.items()}
