"""Numbers as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from arro3 import core as arrow

from core.base.frozen import Array
from core.base.progress import report
from core.readers.cells import FLOAT, STRING, Cells, NumberCells
from core.readers.options import DecimalMark

GAPS = frozenset(("", "?"))
"""These cells are gaps in any column."""
NUMBER_GAPS = GAPS | {
    *("na", "n/a", "n.a.", "nan", "-nan", "null", "none", "nil", "missing", "<na>", "\\n"),
    *("-", "--", "–", "—", ".", "..", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
    *("#nv", "#n/d", "#n/b", "#wert!", "#valeur!", "#valor!", "#¡valor!", "#valore!", "#¡div/0!", "#bezug!"),
}
_SIGN = r"(?:(?:us|r|c|ca|a|au|nz|hk|mx)?\$|[€£¥₹₩₽₺₪฿])"
_CODE = r"(?:usd|eur|gbp|chf|cad|aud|jpy|inr|sek|nok|dkk|pln|kr\.?|zł|kč)"
CURRENCY = re.compile(rf"^([+(-]?) *(?:{_SIGN} *|{_CODE} +)|(?: *{_SIGN}| +{_CODE})(?=\)?$)")
_GUARD = re.compile(r"'+(?=\s*[=+@-])")
_UNIT = re.compile(r"[^a-z]*\d ?((?:[^\W\d]|°)[\w/°.]{0,11})", re.IGNORECASE)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def _grammar(point: str, group: str) -> re.Pattern[str]:
    lakhs = "[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}|" if point == "." else ""
    grouped = rf"{lakhs}[1-9][0-9]{{0,2}}(?:[{group} '’][0-9]{{3}})+"
    return re.compile(rf"[+-]?(?:(?:{grouped}|[0-9]+)(?:[{point}][0-9]*)?|[{point}][0-9]+)(?:e[+-]?[0-9]+)?")


GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}


def unguarded(cell: str) -> str:
    """Removes the apostrophe that we, and spreadsheets, put before text that looks like a formula."""
    return cell[guard.end() :] if cell[:1] == "'" and (guard := _GUARD.match(cell)) else cell


def is_gap(cell: str) -> bool:
    """Says whether this would be a gap among numbers. Among words, “NA” and “None” are words."""
    return unguarded(cell).strip().lower() in NUMBER_GAPS


def unit_of(cell: str) -> str:
    """Returns the unit after a number, as in “15.9 kmpl”, or an empty string."""
    found = _UNIT.fullmatch(cell) if len(cell) < 40 else None
    return found[1] if found and not is_number(cell) and is_number(cell.removesuffix(found[1])) else ""


def parse_number(cell: str, decimal: DecimalMark = ".") -> float | None:
    """Returns None if it is not a number. This is stricter than `float`, which takes “1_000” and “nan”."""
    if len(cell) > 400:
        return None
    text = unicodedata.normalize("NFKC", unguarded(cell)).strip().lower().replace("−", "-").replace("–", "-")
    if text.lstrip("+-") in ("inf", "infinity", "∞"):
        return np.inf
    text, money = CURRENCY.subn(r"\1", text, count=1)
    if money and text == "-":  # an accountant's zero
        return 0.0
    if text[:1] == "(" and text[-1] == ")":
        text = "-" + text[1:-1]
    elif text[-1:] == "-":
        text = "-" + text[:-1]
    divisor = 100 if text.endswith("%") else 1
    text = text.removesuffix("%").rstrip()
    if not GRAMMARS[decimal].fullmatch(text):
        return None
    return float(text.translate(_TO_PYTHON[decimal])) / divisor


def is_number(cell: str) -> bool:
    return parse_number(cell, ".") is not None or parse_number(cell, ",") is not None


def decimal_mark(cells: Iterable[str]) -> DecimalMark | None:
    """Returns the mark that more of these cells need, or None if they read either way, as “1,234” does."""
    lead = sum(
        (parse_number(cell, ".") is not None) - (parse_number(cell, ",") is not None)
        for cell in cells
        if "." in cell or "," in cell
    )
    return None if lead == 0 else "." if lead > 0 else ","


class Parsed(NamedTuple):
    values: Array
    """Every cell that is not a number has NaN."""
    strays: Array
    """These rows hold neither a number nor a gap."""
    percents: Array
    """These rows end in a percent sign."""


def parse_column(cells: Cells, decimal: DecimalMark, unit: str = "", dates: bool = False) -> Parsed:
    """Arrow converts the plain numbers, and only the other cells are parsed one by one."""
    if isinstance(cells, NumberCells):
        return Parsed(cells.values.astype(float), np.zeros(0, np.intp), np.zeros(0, np.intp))
    value_of = cache(partial(_value, decimal=decimal, unit=unit.lower().strip("%"), dates=dates))
    column, start, percents = np.empty(len(cells)), 0, list[int]()
    for position, chunk in enumerate(cells.chunks):
        report("Reading numbers")
        values = column[start : start + len(chunk)]
        values[:] = _floats(chunk if decimal == "." else _with_points(chunk))
        if decimal != "." and position in cells.stored:
            values[cells.stored[position]] = _floats(chunk)[cells.stored[position]]
        if len(rest := np.flatnonzero(~np.isfinite(values))):
            texts = chunk.take(rest).to_pylist()
            values[rest] = list(map(value_of, texts))
            percents += (start + row for row, text in zip(rest.tolist(), texts, strict=True) if "%" in text)
            value_of.cache_clear()
        start += len(chunk)
    strays = np.flatnonzero(np.isnan(column) & np.signbit(column))
    column[strays] = np.nan
    return Parsed(column, strays, np.array(percents, np.intp))


def _floats(chunk: arrow.Array) -> Array:
    floats = chunk.cast(FLOAT)
    return np.array(floats.to_pylist(), float) if floats.null_count else floats.to_numpy()


def _with_points(chunk: arrow.Array) -> arrow.Array:
    """A cell that has a point already is blanked, since its point marks thousands."""
    return arrow.Array(["" if "." in cell else cell.replace(",", ".") for cell in chunk.to_pylist()], STRING)


def _value(cell: str, decimal: DecimalMark, unit: str, dates: bool) -> float:
    """Returns NaN for a gap, and NaN with its sign set for anything else that is no number."""
    if is_gap(cell):
        return np.nan
    value = parse_number(cell.strip().lower().removesuffix(unit), decimal)
    if value is None and dates:
        value = _days(cell.strip())
    return -np.nan if value is None else value


def _days(cell: str) -> float | None:
    """Reads an ISO date as days since 1970."""
    try:
        moment = datetime.fromisoformat(cell if _ISO_DATE.match(cell) else "")
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86400
