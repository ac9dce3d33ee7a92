"""Matches an input's columns to those of a trained model, whether it came from a file or from memory."""

from copy import copy

import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted, listed
from core.base.frozen import replace
from core.data.columns import Category
from core.data.dataset import Layout
from core.data.items import KINDS, Column, Items, Table, Texts
from core.features.novelty import empty_columns, novelties
from core.readers.cells import Cells
from core.readers.grid import Grid
from core.readers.log import Collection, Inputs, ReadLog
from core.readers.tables import pixels
from core.readers.tables.datasets import joined_texts
from core.readers.tables.fields import Field, fields_of, lone_field
from core.readers.tables.labels import model_labels
from core.readers.tables.spooled import SpooledColumns, SpooledTable
from core.readers.tables.typed_columns import as_type


def match(source: Grid | Collection, log: ReadLog) -> Inputs:
    """Convert a grid or collection to items as training data was, warning of what training never had."""
    assert log.expected
    layout, unused = log.expected.layout, list[str]()
    label: Field | None
    if isinstance(source, Collection):
        if source.items.kind != layout.kind:
            raise InputError(
                f"It holds {source.items.described}, but the model reads {KINDS[layout.kind].described}."
            )
        items, columns = source.items, source.columns
        label = lone_field("class", Cells(source.labels), log) if source.labels else None
    else:
        items, label, unused = _from_grid(source, layout, log)
        columns = dict(zip(source.names, source.columns, strict=True))
    if isinstance(items, Texts):
        items = replace(items, mail=layout.mail, table=_completed(items, log))
    labels = tuple(model_labels(label, log)) if label else ()
    return Inputs(
        items,
        labels if any(labels) else None,
        columns,
        cautions=(*log.all_warnings(), *novelties(items, log.expected)),
        remarks=(f"The model does not use {listed(unused)}.",) if unused else (),
        skipped=tuple(log.skipped),
        preview=log.preview(),
    )


def model_column(field: Field, name: str, log: ReadLog) -> Column:
    """Parse a field with the type of the model's column `name`."""
    assert log.expected
    own = log.expected.layout.type_of(name)
    if own == Category():
        column = field.as_categories(log.expected.categories.get(name, ()))
    else:
        column = as_type(field, own, log.expected.ranges.get(name))
    return replace(column, name=name)


def _typed(fields: dict[str, Field], log: ReadLog) -> Table:
    """Parse the fields as a table of the model's columns, omitting those that the input lacks."""
    assert log.expected
    layout = log.expected.layout
    sources = {name: fields.get(layout.source_of(name)) for name in layout.table_columns}
    # Whatever the copy of a field caches is freed as soon as its column is typed.
    columns = (model_column(copy(field), name, log) for name, field in sources.items() if field)
    is_spooled = any(field.cells.spool is not None for field in fields.values())
    table = SpooledTable(SpooledColumns(columns)) if is_spooled else Table(tuple(columns))
    if log.expected.needs_columns:
        log.warnings += empty_columns(table)
    return table


def _from_grid(grid: Grid, layout: Layout, log: ReadLog) -> tuple[Items, Field | None, list[str]]:
    """Read a grid for a model. Return its items, its label field or None, and its unused columns."""
    if layout.kind == "photo":
        raise InputError("It holds a table, but the model reads photographs. Give a picture or a folder.")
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
        beside = {own: fields[found] for own, found in _columns_beside(grid, layout, used, name, log).items()}
        items = joined_texts(used).with_table(_typed(beside, log))
        used += beside.values()
    else:
        used = [fields[own] for own in _table_columns(grid, layout, log)]
        items = _typed(dict(zip(layout.input_columns, used, strict=True)), log)
    taken = set(used)
    rest = [own for own, field in fields.items() if field not in taken and field.sample]
    if (
        name is None
        and len(rest) == 1
        and (grid.headless or (layout.kind == "image" and not fields[rest[0]].is_id))
    ):
        name = rest[0]
    if name is None and grid.headless and layout.label in rest:
        name = layout.label
    return (
        items,
        fields[name] if name else None,
        [own for own in rest if own not in (name, log.options.weight)],
    )


def _table_columns(grid: Grid, layout: Layout, log: ReadLog) -> list[str]:
    """The name of the input column for each of the model's: matched by name, or else by order."""
    wanted = layout.input_columns
    found = [grid.named(column) for column in wanted]
    nameless_model = all(column.startswith("column ") for column in wanted)
    if None in found and (grid.headless or nameless_model):
        # With no names to go by, the columns are in the model's order, and a label can only come last.
        names = [name for name in grid.names if name != grid.label]
        if len(names) == len(wanted) or (len(names) == len(wanted) + 1 and layout.label != "column 1"):
            log.warn(f"The columns are taken in order, as {listed(wanted)}.")
            return names[: len(wanted)]
    _require_columns([column for column, own in zip(wanted, found, strict=True) if own is None], grid)
    return [own for own in found if own]


def _columns_beside(
    grid: Grid, layout: Layout, texts: list[Field], label: str | None, log: ReadLog
) -> dict[str, str]:
    """Map the columns that accompany the model's text to the input's. Empty if it has only texts."""
    assert log.expected
    if set(grid.names) <= {label, *(field.name for field in texts)}:
        return {}
    found = {column: own for column in layout.table_columns if (own := grid.named(column))}
    if log.expected.needs_columns:
        _require_columns([c for c in layout.table_columns if layout.source_of(c) not in found], grid)
    return found


def _completed(texts: Texts, log: ReadLog) -> Table:
    """The table of columns that accompany the texts, with missing values for any that the input lacks."""
    assert log.expected
    layout, nans = log.expected.layout, np.full(len(texts), np.nan)
    if missing := [name for name in layout.table_columns if name not in texts.table]:
        log.warn(f"No {listed(missing, 12)} stands beside the text, so each is taken as missing.")
    blank = (Column(name, nans, layout.type_of(name)) for name in layout.table_columns)
    return Table(tuple(blank)).filled_from(texts.table)


def _require_columns(missing: list[str], grid: Grid) -> None:
    if missing:
        has = (
            f"It has no header, and {counted(len(grid.names), 'column')}"
            if grid.headless
            else f"It has {listed(grid.names, 12)}"
        )
        subject = f"columns {listed(missing, 12)} are" if missing[1:] else f"column {listed(missing)} is"
        raise InputError(f"The {subject} missing, which the model needs. {has}.")


def _text_fields(
    grid: Grid, fields: dict[str, Field], layout: Layout, label: str | None, log: ReadLog
) -> list[Field]:
    if log.options.text:
        return [fields[grid.find(column)] for column in log.options.text]
    wanted = layout.text_columns
    found = [grid.named(column) for column in wanted]
    if found and all(own and own not in grid.unnamed for own in found):
        return [fields[own] for own in found if own]
    taken = {label, *map(grid.named, layout.table_columns)}
    others = [field for field in fields.values() if field.name not in taken and not field.is_numeric]
    prose = [field for field in others if field.is_prose]
    if not prose:
        prose = sorted(others, key=lambda field: field.words)[-1:]
    # A name that is missing is an error, unless there is only one text that it could have meant.
    named = [column for column in wanted if not column.startswith("column ")]
    if not prose or (
        named and len(fields) > 1 and (len(named) > 1 or len(prose) > 1 or not prose[0].is_prose)
    ):
        missing = [column for column, own in zip(wanted, found, strict=True) if own is None]
        needs = f"the column {listed(missing)}" if missing else "a column of text"
        raise InputError(f"The model needs {needs}. It has {listed(grid.names, 12)}.")
    if len(fields) > 1 and [field.name for field in prose] != wanted:
        log.warn(f"The text is taken from {listed(field.name for field in prose)}.")
    return prose
