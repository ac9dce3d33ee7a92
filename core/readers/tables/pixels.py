"""Tables in which each row is a picture: a column per pixel, or one column of pen strokes."""

import math
from itertools import pairwise

import msgspec
import numpy as np

from core.base.errors import InputError
from core.base.formatting import listed, quoted
from core.base.frozen import Array
from core.base.progress import report
from core.data.items import Images
from core.readers import column_names
from core.readers.formats.picture import as_ink
from core.readers.grid import Grid
from core.readers.log import ReadLog
from core.readers.options import Role
from core.readers.tables.fields import Field
from core.readers.tables.roles import given_roles

_USUAL = (256, 784)
_SHEET, _PEN = 112, 9  # for strokes, which are drawn at twice the size that is kept


def find_picture(grid: Grid, fields: dict[str, Field], log: ReadLog) -> list[Field]:
    """The columns that make up each row's picture, or [] if the rows are not pictures."""
    wanted = log.options.pixels
    given = given_roles(grid, log)
    label = log.options.label and grid.find(log.options.label)
    free = [f for f in fields.values() if given.get(f.name) != "ignore" and f.name != (label or grid.label)]
    strokes = [
        field for field in free if field.name.lower() == "strokes" and field.cells[0].startswith("[[[")
    ]
    spare = 0 if label or grid.label or log.expected else 1
    side = math.isqrt(max(len(free) - spare, 0))
    if not strokes and (side < (2 if wanted else 8) or len(free) - side**2 > 3):
        if wanted:
            raise InputError(
                f"Its {len(free) - spare:,} columns beside the label do not make a square picture."
            )
        return []
    picture = strokes or _without_extras(free, side**2)
    if wanted is None:
        wanted = bool(strokes or log.expected) or (side**2 in _USUAL and _is_grey(picture))
    log.mark_adjustable("pixels")
    if not wanted:
        log.in_force["pixels"] = False
        return []
    log.decide("pixels", True, "pen strokes" if strokes else f"{side}×{side}")
    return picture


def _without_extras(fields: list[Field], size: int) -> list[Field]:
    """Drop label and ID columns from either end, until only the `size` pixel columns remain."""
    while len(fields) > size:
        first_is_extra = _unlike_pixel(fields[0], fields[1:]) > _unlike_pixel(fields[-1], fields[-2::-1])
        fields = fields[1:] if first_is_extra else fields[:-1]
    return fields


def _unlike_pixel(field: Field, inward: list[Field]) -> tuple[bool, bool, float]:
    """A sort key that is higher the less an outermost column looks like a picture's corner pixel."""
    named = column_names.label_rank(field.name) is not None or column_names.names_id(field.name)
    if named or not field.is_numeric:
        return True, named, 1
    values = field.numbers
    commonest = np.unique_counts(values).counts.max() / len(values)
    differs = float((values != inward[0].numbers).mean())
    return False, field.distinct > 1 and not field.is_continuous, differs - commonest


def _is_grey(fields: list[Field]) -> bool:
    """Whether the columns look like grey levels: in a usual range, or often at one extreme, as paper is."""
    if not all(field.is_numeric for field in fields):
        return False
    values = np.array([field.numbers[:200] for field in fields])
    low, high = values.min(), values.max()
    paper = max((values == low).mean(), (values == high).mean())
    return bool(paper > 0.2 or (low >= 0 and high <= 255) or (low >= -1 and high <= 1))


def roles(fields: list[Field], picture: list[Field], log: ReadLog) -> dict[str, Role]:
    inside = {field.name for field in picture}
    given = given_roles(fields[0].grid, log)
    if extra := [field.name for field in fields if field.name not in inside and field.name not in given]:
        log.warn(f"Left out {listed(extra)}: not part of the picture.")
    return {field.name: "number" if field.name in inside else "ignore" for field in fields}


def pictures(fields: list[Field], log: ReadLog) -> Images:
    if len(fields) == 1:
        return Images.of([_drawn(fields[0], row) for row in range(len(fields[0].cells))])
    side = math.isqrt(len(fields))
    stack = np.empty((len(fields), len(fields[0].cells)), np.float32)
    for position, field in enumerate(fields):
        report("Reading pixels", position / len(fields))
        values = field.numbers
        if (bad := ~(np.abs(values) < 1e30)).any():
            raise InputError(
                f"The pixel {quoted(field.name)} has {field.cite(int(bad.argmax()))}, not a grey level."
            )
        stack[position] = values
    return Images.of(as_ink(stack.T.reshape(-1, side, side), log))


def _drawn(field: Field, row: int) -> Array:
    from PIL import Image, ImageDraw

    report("Drawing the strokes", row / len(field.cells))
    try:
        strokes = msgspec.json.decode(field.cells[row], type=list[list[tuple[float, float]]])
    except msgspec.DecodeError:
        raise InputError(f"{field.cite(row)} is not a list of strokes, each a list of [x, y].") from None
    sheet = Image.new("L", (_SHEET, _SHEET))
    pen = ImageDraw.Draw(sheet)
    lines = [np.array(stroke).clip(-1e30, 1e30) for stroke in strokes if stroke]
    if lines:
        points = np.concatenate(lines)
        centre, span = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0).max()
        for line in lines:
            path = [(x, y) for x, y in ((line - centre) / (span or 1) * 0.72 + 0.5) * _SHEET]
            for segment in pairwise(path):
                pen.line(segment, 255, _PEN)
            for point in path:
                pen.circle(point, (_PEN - 1) / 2, 255)
    return np.asarray(sheet.reduce(2))
