"""Formats numbers and names for display, alike in the window, the terminal and the report."""

import math
import re
from collections.abc import Iterable


def percent(share: float | None) -> str:
    """Format a share as a percentage with one decimal, never rounding it to 0% or 100%."""
    if share is None or math.isnan(share):
        return "undefined"
    if share in (0, 1):
        return f"{share:.0%}"
    return "< 0.1%" if share < 0.0005 else "> 99.9%" if share >= 0.9995 else f"{share:.1%}"


def number(value: float, digits: int = 3) -> str:
    """Format a number to `digits` significant digits, without rounding its whole part."""
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    large = 10**digits - 0.5 <= abs(value) < 1e9
    return (f"{value:,.0f}" if large else f"{value + 0.0:.{digits}g}").replace("-", "−")


def probability(value: float, digits: int = 3) -> str:
    """Format a probability like `number`, but write "> 0.999" where it would round up to 1."""
    text = number(value, digits)
    return f"> 0.{'9' * digits}" if text == "1" and value < 1 else text


def equals(figure: str) -> str:
    """Prefix a formatted number with "= ", unless it starts with < or >."""
    return figure if figure.startswith((">", "<")) else f"= {figure}"


def signed(value: float, decimals: int = 2) -> str:
    """Format a number with a + or − sign and fixed decimals, so that a column lines up."""
    if math.isfinite(value) and abs(value) < 1e6:
        return f"{value + 0.0:+,.{decimals}f}".replace("-", "−")
    return ("+" if value > 0 else "") + number(value)


def addend(value: float) -> str:
    """Format a term of a sum like `signed`, with more digits if it would round to zero."""
    return signed(value) if not 0 < abs(value) < 0.005 else ("+" if value > 0 else "") + number(value, 1)


def bound(limit: float, value: float, digits: int = 4) -> str:
    """Format the threshold `limit` with enough digits that `value` still falls on the same side of it."""
    for shown in range(digits, 18):
        text = number(limit, shown)
        if (value > float(text.replace("−", "-").replace(",", ""))) == (value > limit):
            break
    return text


def counted(count: int, noun: str) -> str:
    plural = (
        noun[:-1] + "ies" if noun.endswith("ry") else noun + ("es" if noun.endswith(("s", "ch")) else "s")
    )
    return f"{count:,} {noun if count == 1 else plural}"


def name_words(name: str) -> list[str]:
    """Split a column name such as order_date or OrderDate into lower-case words."""
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def quoted(text: str) -> str:
    """Put a user's text in quotation marks for a message, clipped to 60 printable characters."""
    text = "".join(letter if letter.isprintable() else " " for letter in text[:61])
    return f"“{clipped(text, 60)}”"


def listed(names: Iterable[str], most: int = 6) -> str:
    names = list(names)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + rest


def round_ticks(low: float, high: float, most: int = 6) -> list[float]:
    """Evenly spaced, round axis ticks that cover the range from `low` to `high`."""
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(
        step for step in (power, 2 * power, 5 * power, 10 * power) if (high - low) / step <= most + 1e-9
    )
    return [step * n for n in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]
