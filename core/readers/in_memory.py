"""Python's own values as items: rows, strings and arrays."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from core.base.errors import InputError
from core.base.frozen import Array
from core.base.limits import LARGEST_NUMBER
from core.data.dataset import Layout
from core.data.items import Column, Images, Items, Kind, Message, Table
from core.features.text.counting import measure

_FORMS = {"table": "a dictionary or a sequence of cells", "text": "a string", "image": "a 2-D array"}


def items_from(values: Iterable[Any], layout: Layout | None = None) -> Items:
    """With a layout, the items must suit it. Without one, the first item decides."""
    values = list(values)
    if not values and not layout:
        raise InputError("There are no items.")
    kind = layout.kind if layout else _kind(values[0]) or "table"
    for position, value in enumerate(values, 1):
        if _kind(value) != kind:
            raise InputError(f"Item {position:,} must be {_FORMS[kind]}.")
    if kind == "text":
        return measure([Message(str(body)) for body in values], bool(layout and layout.mail))
    return Images.of(list(map(_picture, values))) if kind == "image" else _table(values, layout)


def _kind(value: object) -> Kind | None:
    if isinstance(value, str):
        return "text"
    if isinstance(value, Mapping):
        return "table"
    kinds: dict[int, Kind] = {1: "table", 2: "image"}
    return kinds.get(value.ndim if isinstance(value, np.ndarray) else np.array(value, object).ndim)


def _picture(value: Any) -> Array:
    grey = np.asarray(value)
    if not grey.size or grey.dtype.kind not in "iu" or grey.min() < 0 or grey.max() > 255:
        raise InputError("A picture must hold whole numbers from 0, for paper, to 255, for ink.")
    return grey.astype(np.uint8)


def _table(values: list[Any], layout: Layout | None) -> Table:
    named = [value for value in values if isinstance(value, Mapping)]
    if layout:
        names = list(layout.columns)
    elif named:
        names = list(dict.fromkeys(str(name) for row in named for name in row))
    else:
        names = [f"column {j + 1}" for j in range(len(values[0]))]
    rows = [_by_name(value, names, position) for position, value in enumerate(values, 1)]
    for name in names:
        if rows and not any(name in row for row in rows):
            raise InputError(f"The column “{name}” is missing.")
    return Table(tuple(_column(name, [row.get(name) for row in rows], layout) for name in names))


def _by_name(row: Any, names: list[str], position: int) -> dict[str, Any]:
    if isinstance(row, Mapping):
        return {str(name): cell for name, cell in row.items()}
    if len(row) != len(names):
        raise InputError(f"Item {position:,} has {len(row):,} cells, but there are {len(names):,} columns.")
    return dict(zip(names, row, strict=True))


def _column(name: str, cells: list[Any], layout: Layout | None) -> Column:
    """None and NaN are gaps."""
    cells = [None if cell != cell else cell for cell in cells]
    words = [cell for cell in cells if cell is not None and not isinstance(cell, Real | np.bool_)]
    if layout.columns[name] == "category" if layout else words:
        categories = tuple(sorted({str(cell) for cell in cells if cell is not None}))
        position = {category: code for code, category in enumerate(categories)}
        return Column(
            name, np.array([None if c is None else position[str(c)] for c in cells], float), categories
        )
    if wrong := words or [cell for cell in cells if cell is not None and abs(float(cell)) > LARGEST_NUMBER]:
        raise InputError(f"The column “{name}” must hold numbers up to {LARGEST_NUMBER:g}, not {wrong[0]!r}.")
    return Column(name, np.array(cells, float))
