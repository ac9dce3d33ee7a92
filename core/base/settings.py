"""Declarations of hyperparameters, from which the form, `--set`, tuning and saving all derive."""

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
    """A hyperparameter: its name, label, default, help and allowed values. Its type is that of `default`."""

    name: str
    label: str
    default: Value
    help: str
    low: float = 0
    high: float = math.inf
    choices: tuple[str, ...] = ()
    stops: tuple[float, ...] = ()
    """Sensible values of a numeric setting, used as its slider's positions and as a sweep's grid."""
    when: tuple[str, tuple[Value, ...]] | None = None
    """The condition under which this setting has an effect: another setting's name, and its values."""
    parse: Callable[[str], str] | None = None
    """Validator for a free-text setting. If given, `choices` are only the values that a sweep tries."""

    def applies(self, settings: Settings) -> bool:
        return self.when is None or settings.get(self.when[0]) in self.when[1]

    def check(self, value: Value) -> Value:
        """Convert a value or typed text to this setting's type. Raise InputError if it is not allowed."""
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
    """Format a setting's value for a sentence, with booleans as "on" and "off"."""
    return (
        ("off", "on")[value]
        if isinstance(value, bool)
        else value
        if isinstance(value, str)
        else number(value, 6)
    )
