"""A setting is declared once; the form, `--set`, tuning and the saved file all come from that."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from core.base.errors import InputError
from core.base.formatting import number

Value = bool | int | float | str
Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Setting:
    """The type of `default` is the type of the setting."""

    name: str
    label: str
    default: Value
    help: str
    low: float = 0
    high: float = math.inf
    choices: tuple[str, ...] = ()
    stops: tuple[float, ...] = ()
    """The sensible values of a number: where its slider stops, and what a sweep tries."""
    when: tuple[str, tuple[Value, ...]] | None = None
    """Another setting, and those of its values under which this one has an effect."""
    parse: Callable[[str], str] | None = None
    """A text with this may be typed freely, and its `choices` are only what a sweep tries."""

    def applies(self, settings: Settings) -> bool:
        return self.when is None or settings.get(self.when[0]) in self.when[1]

    def check(self, value: Value) -> Value:
        """The value in this setting's own type, from a value or from typed text."""
        text = str(value).strip().lower()
        if isinstance(self.default, bool):
            if text not in ("true", "false"):
                raise InputError(f"{self.name} must be true or false, not “{value}”.")
            return text == "true"
        if self.parse:
            return self.parse(text)
        if isinstance(self.default, str):
            if text not in self.choices:
                raise InputError(f"{self.name} must be one of {', '.join(self.choices)}, not “{value}”.")
            return text
        try:
            amount = float(text)
        except ValueError:
            amount = math.nan
        whole = isinstance(self.default, int)
        if not (math.isfinite(amount) and self.low <= amount <= self.high) or (whole and amount % 1):
            kind = "a whole number" if whole else "a number"
            raise InputError(
                f"{self.name} must be {kind} from {self.low:,.10g} to {self.high:,.10g}, not “{value}”."
            )
        return int(amount) if whole else amount


def worded(value: Value) -> str:
    """A setting's value inside a sentence."""
    return (
        ("off", "on")[value]
        if isinstance(value, bool)
        else value
        if isinstance(value, str)
        else number(value, 6)
    )
