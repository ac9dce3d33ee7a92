"""Numbers as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache, partial

import numpy as np

from core.base.frozen import Array
from core.base.progress import report
from core.readers.cells import BREAK, Cells
from core.readers.options import DecimalMark

GAPS = frozenset(("", "?"))
"""A gap in any column."""
_NUMBER_GAPS = GAPS | {
    *("na", "n/a", "n.a.", "nan", "-nan", "null", "none", "nil", "missing", "<na>", "\\n"),
    *("-", "--", "–", "—", ".", "..", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
    *("#nv", "#n/d", "#n/b", "#wert!", "#valeur!", "#valor!", "#¡valor!", "#valore!", "#¡div/0!", "#bezug!"),
}
_SIGN = r"(?:(?:us|r|c|ca|a|au|nz|hk|mx)?\$|[€£¥₹₩₽₺₪฿])"
_CODE = r"(?:usd|eur|gbp|chf|cad|aud|jpy|inr|sek|nok|dkk|pln|kr\.?|zł|kč)"
_CURRENCY = re.compile(rf"^([+(-]?)(?:{_SIGN} *|{_CODE} +)|(?: *{_SIGN}| +{_CODE})(?=\)?$)")
_PLAIN = {mark: f"0123456789eE+- {mark}{BREAK}".encode() for mark in ".,"}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def _grammar(point: str, group: str) -> re.Pattern[str]:
    lakhs = "[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}|" if point == "." else ""
    grouped = rf"{lakhs}[1-9][0-9]{{0,2}}(?:[{group} '’][0-9]{{3}})+"
    return re.compile(rf"[+-]?(?:(?:{grouped}|[0-9]+)(?:[{point}][0-9]*)?|[{point}][0-9]+)(?:e[+-]?[0-9]+)?")


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}


def is_gap(cell: str) -> bool:
    """Whether this would be a gap among numbers. Among words, “NA” and “None” are words."""
    return cell.strip().lower() in _NUMBER_GAPS


def parse_number(cell: str, decimal: DecimalMark = ".") -> float | None:
    """None if it is not a number. Stricter than `float`, which takes “1_000” and “nan”."""
    if len(cell) > 400:
        return None
    text = unicodedata.normalize("NFKC", cell).strip().lower().replace("−", "-").replace("–", "-")
    if text.lstrip("+-") in ("inf", "infinity", "∞"):
        return np.inf
    text, money = _CURRENCY.subn(r"\1", text, count=1)
    if money and text == "-":  # an accountant's zero
        return 0.0
    if text[:1] == "(" and text[-1] == ")":
        text = "-" + text[1:-1]
    elif text[-1:] == "-":
        text = "-" + text[:-1]
    divisor = 100 if text.endswith("%") else 1
    text = text.removesuffix("%").rstrip()
    if not _GRAMMARS[decimal].fullmatch(text):
        return None
    return float(text.translate(_TO_PYTHON[decimal])) / divisor


def is_number(cell: str) -> bool:
    return parse_number(cell, ".") is not None or parse_number(cell, ",") is not None


def decimal_mark(cells: Iterable[str]) -> DecimalMark | None:
    """The mark that more of these cells need; None if they read either way, as “1,234” does."""
    lead = sum(
        (parse_number(cell, ".") is not None) - (parse_number(cell, ",") is not None)
        for cell in cells
        if "." in cell or "," in cell
    )
    return None if lead == 0 else "." if lead > 0 else ","


def parse_column(cells: Cells, decimal: DecimalMark, dates: bool = False) -> tuple[Array, Array]:
    """The values, with NaN for all but numbers, and the rows that hold neither a number nor a gap."""
    value_of = cache(partial(_value, decimal=decimal, dates=dates))
    parts = [np.zeros(0)]
    for block in cells.blocks:
        report("Reading numbers")
        values = _plain(block, decimal)
        if values is None:
            values = np.array(list(map(value_of, block.split(BREAK))))
            value_of.cache_clear()
        parts.append(values)
    column = np.concatenate(parts)
    strays = np.flatnonzero(np.isnan(column) & np.signbit(column))
    column[strays] = np.nan
    return column, strays


def _plain(block: str, decimal: DecimalMark) -> Array | None:
    """The fast path, for a block with only digits, signs and the decimal mark."""
    if not block.isascii() or block.encode().translate(None, _PLAIN[decimal]):
        return None
    try:
        return np.array([cell or "nan" for cell in block.replace(",", ".").split(BREAK)], float)
    except ValueError:
        return None


def _value(cell: str, decimal: DecimalMark, dates: bool) -> float:
    """NaN for a gap, and NaN with its sign set for anything else that is no number."""
    if cell.replace(decimal, "", 1).removeprefix("-").isdigit() and cell.isascii():
        return float(cell.replace(",", "."))
    if is_gap(cell):
        return np.nan
    value = parse_number(cell, decimal)
    if value is None and dates:
        value = _days(cell.strip())
    return -np.nan if value is None else value


def _days(cell: str) -> float | None:
    """An ISO date as days since 1970."""
    try:
        moment = datetime.fromisoformat(cell if _ISO_DATE.match(cell) else "")
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86400
