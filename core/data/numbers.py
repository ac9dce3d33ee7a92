"""Parses numbers as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

DecimalMark = Literal[".", ","]
MISSING_MARKERS = frozenset(("", "?"))
"""The cells that mean a missing value in any column."""
MISSING_AMONG_NUMBERS = MISSING_MARKERS | {
    *("na", "n/a", "n.a.", "nan", "-nan", "null", "none", "nil", "missing", "<na>", "\\n"),
    *("-", "--", "–", "—", ".", "..", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
    *("#nv", "#n/d", "#n/b", "#wert!", "#valeur!", "#valor!", "#¡valor!", "#valore!", "#¡div/0!", "#bezug!"),
}
_SIGN = r"(?:(?:us|r|c|ca|a|au|nz|hk|mx)?\$|[€£¥₹₩₽₺₪฿])"
_CODE = r"(?:usd|eur|gbp|chf|cad|aud|jpy|inr|sek|nok|dkk|pln|kr\.?|zł|kč)"
CURRENCY = re.compile(rf"^([+(-]?) *(?:{_SIGN} *|{_CODE} +)|(?: *{_SIGN}| +{_CODE})(?=\)?$)")
_GUARD = re.compile(r"'+(?=\s*[=+@-])")


def _grammar(point: str, group: str) -> re.Pattern[str]:
    lakhs = "[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}|" if point == "." else ""
    grouped = rf"{lakhs}[1-9][0-9]{{0,2}}(?:[{group} '’][0-9]{{3}})+"
    return re.compile(rf"[+-]?(?:(?:{grouped}|[0-9]+)(?:[{point}][0-9]*)?|[{point}][0-9]+)(?:e[+-]?[0-9]+)?")


GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}


def unguarded(cell: str) -> str:
    """Remove the apostrophe that spreadsheets and our exports put before text that looks like a formula."""
    return cell[guard.end() :] if cell[:1] == "'" and (guard := _GUARD.match(cell)) else cell


def is_missing(cell: str) -> bool:
    """Whether a cell, such as “NA” or “-”, means a missing value in a numeric column."""
    return unguarded(cell).strip().lower() in MISSING_AMONG_NUMBERS


def parse_number(cell: str, decimal: DecimalMark = ".") -> float | None:
    """Parse a number that may have a currency, a percent sign or thousands separators. None if it is not."""
    if len(cell) > 400:
        return None
    if not cell.removeprefix("-").strip("0123456789.,"):  # most cells need no tidying
        return float(cell.translate(_TO_PYTHON[decimal])) if GRAMMARS[decimal].fullmatch(cell) else None
    text = unicodedata.normalize("NFKC", unguarded(cell)).strip().lower().replace("−", "-").replace("–", "-")
    if text.lstrip("+-") in ("inf", "infinity", "∞"):
        return math.inf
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
    """Infer the decimal mark from cells. None if they parse equally well either way, as “1,234” does."""
    lead = sum(
        (parse_number(cell, ".") is not None) - (parse_number(cell, ",") is not None)
        for cell in cells
        if "." in cell or "," in cell
    )
    return None if lead == 0 else "." if lead > 0 else ","
