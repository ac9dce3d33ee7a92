"""Bands cut a numeric label, such as a price, into classes. A value on a cut falls in the band above it."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from core.base.errors import InputError
from core.base.formatting import quoted
from core.base.frozen import Array

_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?"
_BAND = re.compile(rf"< {_NUMBER}|({_NUMBER}) to < {_NUMBER}|>= ({_NUMBER})")


def parse_cuts(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, text.replace("−", "-").split(",")))
    except ValueError:
        raise InputError(
            f"Bands are numbers between commas, such as 10,20, and not {quoted(text)}."
        ) from None


def written_cuts(cuts: Sequence[float]) -> str:
    return ",".join(map(_written, cuts))


def band_names(cuts: Sequence[float]) -> tuple[str, ...]:
    """Name each band, from the lowest: "< 10", "10 to < 20", ">= 20"."""
    if not all(map(math.isfinite, cuts)) or any(low >= high for low, high in pairwise(cuts)):
        raise InputError(
            f"Bands are cut at rising numbers with no thousands marks, such as 1000,2500, "
            f"and not at {written_cuts(cuts)}."
        )
    edges = list(map(_written, cuts))
    return f"< {edges[0]}", *(f"{low} to < {high}" for low, high in pairwise(edges)), f">= {edges[-1]}"


def band_positions(values: Array, cuts: Sequence[float]) -> Array:
    return np.where(np.isnan(values), np.nan, np.digitize(values, cuts))


def lowest_value(name: str) -> float | None:
    """The lower edge of the band with this name, or None if it is not a band's name."""
    return float(band[1] or band[2] or "-inf") if (band := _BAND.fullmatch(name)) else None


def suggested_cuts(values: Array) -> tuple[float, ...]:
    """Round numbers that cut the values into about equal thirds."""
    thirds = np.nanquantile(values, (1 / 3, 2 / 3)).tolist()
    spread = thirds[1] - thirds[0] or float(np.nanstd(values)) or 1.0
    decimals = -math.floor(math.log10(spread / 2))
    cuts = sorted({round(third, decimals) for third in thirds})
    return tuple(cut for cut in cuts if cut > np.nanmin(values)) or (float(np.nanmax(values)),)


def _written(cut: float) -> str:
    return np.format_float_positional(cut + 0.0, trim="-")
