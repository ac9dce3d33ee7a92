"""Matching a file to what a trained model expects."""

import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted, listed, quoted
from core.base.frozen import replace
from core.data.dataset import Layout
from core.data.items import Column, Items, Table, Texts
from core.readers.grid import Grid
from core.readers.log import ReadLog
from core.readers.results import Collection, Inputs, Known
from core.readers.spelling import unify
from core.readers.tables import pixels
from core.readers.tables.datasets import joined_texts
from core.readers.tables.fields import Field, fields_of
from core.readers.tables.labels import label_column

_KINDS = {"table": "rows of a table", "text": "texts", "image": "pictures"}


def match(source: Grid | Collection, layout: Layout, known: Known, log: ReadLog) -> Inputs:
    classes = log.classes
    if isinstance(source, Collection):
        if source.items.kind != layout.kind:
            raise InputError(
                f"It holds {_KINDS[source.items.kind]}, but the model reads {_KINDS[layout.kind]}."
            )
        items, columns = source.items, source.columns
        distinct = list(dict.fromkeys(source.labels))
        spelled = dict(zip(distinct, unify(distinct, np.ones(len(distinct)), True, classes), strict=True))
        labels = [spelled[label] for label in source.labels]
    else:
        items, label = _from_grid(source, layout, known, log)
        columns = dict(zip(source.names, source.columns, strict=True))
        labels = _names(label_column(label, classes)) if label else []
    if isinstance(items, Texts):
        items = replace(items, mail=layout.mail)
    renamed = tuple(log.options.rename.get(label, label) for label in labels)
    account = log.all_warnings(), tuple(log.skipped), log.preview()
    return Inputs(items, renamed if any(renamed) else None, columns, *account)


def _names(column: Column) -> list[str]:
    names = [*(column.categories or ()), ""]
    return [names[code] for code in np.nan_to_num(column.values, nan=-1).astype(int).tolist()]


def _from_grid(grid: Grid, layout: Layout, known: Known, log: ReadLog) -> tuple[Items, Field | None]:
    fields = fields_of(grid, log)
    given = log.options.label
    name = grid.find(given) if given else grid.label or (None if grid.headless else grid.named(layout.label))
    name = None if name in layout.columns and not given else name
    items: Items
    if layout.kind == "image":
        used = pixels.find_picture(grid, fields, log)
        if not used:
            raise InputError(
                f"The model reads pictures, but {counted(len(fields), 'column')} do not make a square."
            )
        items = pixels.pictures(used, log)
    elif layout.kind == "text":
        used = _text_fields(grid, fields, layout, name, log)
        items = joined_texts(used)
    else:
        used = [fields[own] for own in _table_columns(grid, layout, log)]
        items = Table(
            tuple(
                _column(f, column, layout, known, log) for f, column in zip(used, layout.columns, strict=True)
            )
        )
    rest = [own for own, field in fields.items() if field not in used and field.sample]
    if (
        name is None
        and len(rest) == 1
        and (grid.headless or (layout.kind == "image" and not fields[rest[0]].is_id))
    ):
        name = rest[0]
    if name is None and grid.headless and layout.label in rest:
        name = layout.label
    if extra := [own for own in rest if own != name]:
        log.warn(f"The model does not use {listed(extra)}.")
    return items, fields[name] if name else None


def _table_columns(grid: Grid, layout: Layout, log: ReadLog) -> list[str]:
    """The file's column for each of the model's."""
    wanted = list(layout.columns)
    found = [grid.named(column) for column in wanted]
    nameless_model = all(column.startswith("column ") for column in wanted)
    if None in found and (grid.headless or nameless_model):
        # With no names to go by, the columns are in the model's order, and a label can only come last.
        names = [name for name in grid.names if name != grid.label]
        if len(names) == len(wanted) or (len(names) == len(wanted) + 1 and layout.label != "column 1"):
            log.warn(f"The columns are taken in order, as {listed(wanted)}.")
            return names[: len(wanted)]
    if missing := [column for column, own in zip(wanted, found, strict=True) if own is None]:
        has = (
            f"It has no header, and {counted(len(grid.names), 'column')}"
            if grid.headless
            else f"It has {listed(grid.names, 12)}"
        )
        raise InputError(
            f"The model needs the column{'s' if missing[1:] else ''} {listed(missing, 12)}. {has}."
        )
    return [own for own in found if own]


def _column(field: Field, name: str, layout: Layout, known: Known, log: ReadLog) -> Column:
    if layout.columns[name] == "number":
        return replace(field.as_numbers(), name=name)
    column = field.as_categories(known.get(name, ()))
    if name in known and (
        unseen := [own for own in dict.fromkeys(_names(column)) if own and own not in known[name]]
    ):
        log.warn(f"In {quoted(name)}, the model has not seen {listed(unseen)}, and takes it as a gap.")
    return replace(column, name=name)


def _text_fields(
    grid: Grid, fields: dict[str, Field], layout: Layout, label: str | None, log: ReadLog
) -> list[Field]:
    if log.options.text:
        return [fields[grid.find(column)] for column in log.options.text]
    found = [grid.named(column) for column in layout.columns]
    if found and all(own and own not in grid.unnamed for own in found):
        return [fields[own] for own in found if own]
    others = [field for field in fields.values() if field.name != label and not field.is_numeric]
    prose = [field for field in others if field.is_prose]
    if not prose:
        prose = sorted(others, key=lambda field: field.words)[-1:]
    # A name that is missing is an error, unless there is only one text that it could have meant.
    named = [column for column in layout.columns if not column.startswith("column ")]
    if not prose or (
        named and len(fields) > 1 and (len(named) > 1 or len(prose) > 1 or not prose[0].is_prose)
    ):
        missing = [column for column, own in zip(layout.columns, found, strict=True) if own is None]
        needs = f"the column {listed(missing)}" if missing else "a column of text"
        raise InputError(f"The model needs {needs}. It has {listed(grid.names, 12)}.")
    if len(fields) > 1 and [field.name for field in prose] != list(layout.columns):
        log.warn(f"The text is taken from {listed(field.name for field in prose)}.")
    return prose
