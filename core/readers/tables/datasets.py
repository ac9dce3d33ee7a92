"""The one place where a grid, or a collection of files, becomes a dataset of rows, texts or pictures."""

from collections.abc import Sequence

import numpy as np

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import listed, quoted
from core.base.frozen import replace
from core.data.columns import Number
from core.data.columns.unit import Unit
from core.data.dataset import Conventions, Dataset
from core.data.items import Column, Items, Message, Table, Texts
from core.data.roles import ColumnRole
from core.data.spelling import tidy
from core.readers.cells import Cells
from core.readers.grid import Grid
from core.readers.log import ReadLog
from core.readers.options import Role
from core.readers.results import PREVIEW_ROWS, Collection, Heading
from core.readers.tables import pixels
from core.readers.tables.fields import Field, decimal_in_use, fields_of, lone_field
from core.readers.tables.labels import check_label, label_column, labelled, read_weights
from core.readers.tables.roles import choose_label, choose_roles, holds_codes, require_features
from core.readers.tables.source import source_table
from core.readers.tables.typed_columns import as_kind, as_type


def tabulate(name: str, grid: Grid, log: ReadLog) -> Dataset:
    if len(grid.names) < 2:
        raise InputError("It has only one column, but a label and something to learn from take two.")
    fields = fields_of(grid, log)
    log.mark_adjustable("merge", "weight")
    weight = _weight_field(grid, fields, log)
    free = {name: field for name, field in fields.items() if field is not weight}
    picture = pixels.find_picture(grid, free, log)
    label = choose_label(grid, {n: f for n, f in free.items() if f not in picture}, log)
    if not (others := [field for field in free.values() if field is not label]):
        raise InputError("No column is left to learn from, beside the label and the weight.")
    log.columns = [Heading(field.name, "label" if field is label else None) for field in fields.values()]
    roles = pixels.roles(others, picture, log) if picture else choose_roles(others, log)
    _show_roles(grid, roles, log)
    check_label(label, [*free.values()][-1], log)
    require_features(roles)
    labels = label_column(label, log)
    weights = read_weights(weight, ~np.isnan(labels.values)) if weight else None

    texts = tuple(column for column, role in roles.items() if role == "text" and not picture)
    items: Items
    if picture:
        items = pixels.pictures(picture, log)
    elif texts:
        items = joined_texts([fields[column] for column in texts]).with_table(_beside(others, roles, log))
    else:
        items = _table(others, roles, log)
    _show_roles(grid, roles, log)
    conventions = conventions_of([] if picture else [f for f in others if roles[f.name] == "number"], log)
    headings = {} if grid.headless else dict(zip(grid.names, grid.header, strict=False))
    cells = {name: field.cells for name, field in fields.items() if field not in picture}
    source = source_table(cells, items.table, headings)
    details = {"text_columns": texts, "conventions": conventions, "weights": weights}
    return labelled(name, items, labels, source, grid.place, log, **details)


def _weight_field(grid: Grid, fields: dict[str, Field], log: ReadLog) -> Field | None:
    if log.options.weight is None:
        return None
    name = log.in_force["weight"] = grid.find(log.options.weight)
    if name == (grid.label if log.options.label is None else grid.find(log.options.label)):
        raise InputError(f"{quoted(name)} cannot be both the label and the weight.")
    log.roles[name] = ColumnRole("weight")
    return fields[name]


def _show_roles(grid: Grid, roles: dict[str, Role], log: ReadLog) -> None:
    weight = log.in_force.get("weight")
    log.columns = [Heading(c, "weight" if c == weight else roles.get(c, "label")) for c in grid.names]
    log.in_force["columns"] = roles


def conventions_of(numbers: list[Field], log: ReadLog) -> Conventions:
    """Records what typing decided for these number columns, so that later inputs are read alike."""
    return replace(log.conventions, decimal=log.options.decimal or decimal_in_use(numbers))


def classified(name: str, collection: Collection, log: ReadLog) -> Dataset:
    shown = {"class": collection.labels, **collection.columns}
    # Files come class by class, so the first few would all be alike.
    rows = range(0, len(collection.labels), -(-len(collection.labels) // PREVIEW_ROWS))
    log.columns = [Heading(column) for column in shown]
    log.rows = [[cells[row][:300] for cells in shown.values()] for row in rows]
    log.lines = [row + 1 for row in rows]
    if not any(collection.labels):
        raise InputError(
            "Nothing gives its items a class. To train, open a folder that holds one folder per class. "
            "To label it with a trained model, use Predict."
        )
    if log.options.weight or log.options.bands:
        raise InputError("A weight and bands are taken from a table’s columns, and it is not a table.")
    log.mark_adjustable("merge")
    classes = lone_field("class", Cells(collection.labels), log).as_categories()
    heading, places = next(iter(collection.columns.items()))
    items, test = collection.items, collection.standard_test
    source = source_table({heading: Cells(places)}, items.table, {})
    return labelled(name, items, classes, source, places.__getitem__, log, standard_test=test)


def joined_texts(fields: Sequence[Field]) -> Texts:
    from core.features.text.counting import measure

    rows = zip(*(field.cells for field in fields), strict=True)
    return measure([Message("\n".join(filter(None, map(tidy, row)))) for row in rows])


def _table(fields: list[Field], roles: dict[str, Role], log: ReadLog) -> Table:
    columns = []
    for field in fields:
        if roles[field.name] == "number":
            columns += _with_units(field, log)
            if field.may_be_id:
                log.warn(f"{quoted(field.name)} looks like an ID. If it is one, ignore it.")
            if field.code_length > 2:
                log.warn(f"{quoted(field.name)} has leading zeros. If it holds codes, make it a category.")
        elif roles[field.name] == "date":
            columns.append(as_kind(field, "date"))
        elif roles[field.name] == "category":
            limits.CATEGORIES.check(field.distinct, f"The column {quoted(field.name)}")
            columns.append(field.as_categories())
            if field.name not in field.grid.roles and (word := field.word_among_numbers()):
                log.warn(f"{quoted(field.name)} is read as categories, since it has {word}.")
            if holds_codes(field) and field.name not in log.options.columns:
                log.warn(f"{quoted(field.name)} is read as categories, since its numbers have leading zeros.")
    # R writes every gap as NA, but among words it may as well be North America.
    if any("NA" in field.sample for field in fields if roles[field.name] == "number") and (
        worded := [column.name for column in columns if "NA" in column.type.categories]
    ):
        log.warn(f"“NA” is a gap among numbers, but a category of its own in {listed(worded)}.")
    return Table(tuple(columns))


def _with_units(field: Field, log: ReadLog) -> list[Column]:
    """A column of numbers and, if its amounts are in unlike units or currencies, a column of those."""
    column = as_kind(field, "number")
    if not isinstance(column.type, Number):
        return [column]
    if remark := column.type.remark(field.spread):
        log.warn(f"{quoted(field.name)} {remark}")
    if not column.type.mixes_units:
        return [column]
    name = f"{field.name} unit"
    while name in field.grid.names:
        name += "′"
    units = replace(as_type(field, Unit(amounts=field.name)), name=name)
    log.warn(
        f"{quoted(field.name)} mixes {listed(units.type.categories)}, which are not converted. "
        f"Each amount’s unit stands beside it, as the category {quoted(name)}."
    )
    return [column, units]


def _beside(fields: list[Field], roles: dict[str, Role], log: ReadLog) -> Table:
    """A column beside a text may never be used, so one that cannot be typed is only left out."""
    columns: list[Column] = []
    for field in fields:
        try:
            columns += _table([field], roles, log).columns
        except InputError as error:
            roles[field.name] = "ignore"
            log.warn(f"Left out {quoted(field.name)}. {error}")
    if names := [column.name for column in columns]:
        log.warn(
            f"Kept {listed(names)} beside the text. A model reads them only with the features “columns”."
        )
    return Table(tuple(columns))
