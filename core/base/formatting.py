"""Numbers and names as people read them, the same in the window, the terminal and the report."""

import math
import re
from collections.abc import Iterable


def percent(share: float | None) -> str:
    """Never 0% or 100% unless it is exactly that."""
    if share is None or math.isnan(share):
        return "undefined"
    if share in (0, 1):
        return f"{share:.0%}"
    return "< 0.1%" if share < 0.0005 else "> 99.9%" if share >= 0.9995 else f"{share:.1%}"


def number(value: float, digits: int = 3) -> str:
    """To this many significant digits, but whole numbers in full."""
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    large = 10**digits - 0.5 <= abs(value) < 1e9
    return (f"{value:,.0f}" if large else f"{value + 0.0:.{digits}g}").replace("-", "−")


def probability(value: float, digits: int = 3) -> str:
    """Like `number`, but never rounded up to 1."""
    text = number(value, digits)
    return f"> 0.{'9' * digits}" if text == "1" and value < 1 else text


def equals(figure: str) -> str:
    """Puts an equals sign before a figure, unless that is written as a bound."""
    return figure if figure.startswith((">", "<")) else f"= {figure}"


def signed(value: float, decimals: int = 2) -> str:
    """With its sign, and in fixed decimals so that a column lines up."""
    if math.isfinite(value) and abs(value) < 1e6:
        return f"{value + 0.0:+,.{decimals}f}".replace("-", "−")
    return ("+" if value > 0 else "") + number(value)


def addend(value: float) -> str:
    """Like `signed`, but a small amount is never rounded to nothing."""
    return signed(value) if not 0 < abs(value) < 0.005 else ("+" if value > 0 else "") + number(value, 1)


def bound(limit: float, value: float, digits: int = 4) -> str:
    """A limit, with as many digits as it takes for the value to lie on its true side of what is written."""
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
    """The words of a column's name in lower case, whether it is written as order_date or as OrderDate."""
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def quoted(text: str) -> str:
    """The user's text, short and printable enough for a message."""
    text = "".join(letter if letter.isprintable() else " " for letter in text[:61])
    return f"“{clipped(text, 60)}”"


def listed(names: Iterable[str], most: int = 6) -> str:
    names = list(names)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + rest


def round_ticks(low: float, high: float, most: int = 6) -> list[float]:
    """Evenly spaced round numbers, from the last that is at most `low` to the first that reaches `high`."""
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(
        step for step in (power, 2 * power, 5 * power, 10 * power) if (high - low) / step <= most + 1e-9
    )
    return [step * n for n in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]
