"""The one place where a grid, or a collection of files, becomes a dataset of rows, texts or pictures."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from arro3 import core as arrow

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import counted, listed, quoted
from core.base.frozen import Array, replace
from core.base.progress import report
from core.data import false_classes
from core.data.columns import Number
from core.data.columns.unit import Unit
from core.data.dataset import NO_CLASS, Conventions, Dataset, sorted_classes
from core.data.items import Column, Items, Message, Table, Texts
from core.data.roles import ColumnRole
from core.data.screening import screened
from core.data.source import SourceBlock, SourceColumn, SourceTable
from core.data.spelling import tidy
from core.data.weights import divided_counts, likely_weight_column
from core.features.text.counting import measure
from core.features.text.filter_tags import without_filter_tags
from core.readers.cells import STRING, Cells, NumberCells
from core.readers.grid import Grid
from core.readers.log import PREVIEW_ROWS, Collection, Heading, ReadLog
from core.readers.options import Role
from core.readers.tables import pixels
from core.readers.tables.fields import Field, decimal_in_use, fields_of, lone_field
from core.readers.tables.labels import check_label, label_column, read_weights
from core.readers.tables.number_formats import as_formatted
from core.readers.tables.roles import choose_label, choose_roles, holds_codes
from core.readers.tables.typed_columns import as_kind, as_type
from core.splitting.copies import exact_copies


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
    if set(roles.values()) <= {"ignore"}:
        raise InputError("No column is left to learn from, beside the label.")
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
    bare = {
        column.name: column.values
        for column in items.table.columns
        if type(column.type) is Number and fields[column.name].is_bare_as(column.values)
    }
    source = source_table(cells, items.table, headings, bare)
    details = {"text_columns": texts, "conventions": conventions, "weights": weights}
    return _labelled(name, items, labels, source, grid.place, log, **details)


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
    """The reading conventions to save for later inputs, with the decimal mark of these numeric columns."""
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
    return _labelled(name, items, classes, source, places.__getitem__, log, standard_test=test)


def _labelled(
    name: str,
    items: Items,
    labels: Column,
    source: SourceTable,
    place: Callable[[int], str],
    log: ReadLog,
    **details: Any,
) -> Dataset:
    """Build a dataset from items and labels: rename classes, skip totals, and set unlabelled items apart."""
    log.mark_adjustable("rename")
    written = log.choices["rename"] = labels.type.categories
    rename = log.options.rename
    if unknown := set(rename) - set(written):
        raise InputError(
            f"There is no class {listed(sorted(unknown))}. The classes are {listed(written, 12)}."
        )
    renamed = [rename.get(label, label).strip() for label in written]
    codes = np.nan_to_num(labels.values, nan=-1).astype(np.intp)
    reasons = _reasons_to_skip(items, labels, details.get("weights"), rename)
    kept = ~np.any(list(reasons.values()), axis=0)
    reasons["its class is left out"] = kept & np.array([*(not label for label in renamed), False])[codes]
    classes = sorted_classes(filter(None, (renamed[code] for code in np.unique(codes[kept & (codes >= 0)]))))
    limits.CLASSES.check(len(classes), f"The label {quoted(labels.name)}")
    present = {renamed[code] for code in np.unique(codes[codes >= 0])}
    if unused := [label for label in renamed if label and label not in present]:
        log.warn(f"No item has the {'band' if log.options.bands else 'declared class'} {listed(unused)}.")
    position = {label: i for i, label in enumerate(classes)}
    final: Array = np.array([*(position.get(label, -1) for label in renamed), len(classes)], np.int32)[codes]
    for reason, skipped in reasons.items():
        final[skipped] = -1
        for row in np.flatnonzero(skipped).tolist():
            log.skip(place(row), reason, (*written, "")[codes[row]])
    if len(classes) < 2:
        found = f"only one class, {quoted(classes[0])}" if classes else "no values"
        merged = next((w for w in log.warnings if w.startswith(f"In {quoted(labels.name)}, spellings")), "")
        remedy = f" {merged} To keep them apart, turn merging off (--no-merge)." if merged else ""
        raise InputError(
            f"The label {quoted(labels.name)} has {found}. A classifier needs at least two classes.{remedy}"
        )
    counts = np.bincount(codes[(final >= 0) & (codes >= 0)], minlength=len(written)).tolist()
    log.written_counts = dict(zip(written, counts, strict=True))
    dataset = Dataset(name, items, final, classes, labels.name, **{"conventions": log.conventions, **details})
    source = replace(source, label=labels.name, classes=(*classes, NO_CLASS), labels=final)
    dataset = replace(dataset, source_table=source, source_rows=np.arange(len(final)))
    if (final < 0).any():
        dataset = dataset.take(np.flatnonzero(final >= 0))
    if (codes < 0).any():
        dataset = replace(dataset, classes=(*classes, NO_CLASS)).without_blank_class()
    log.unlabelled = list(map(place, dataset.unlabelled.places.tolist()))
    if count := len(log.unlabelled):
        where = log.unlabelled[0] + (f" and {count - 1:,} more" if count > 1 else "")
        log.warn(f"Found {counted(count, dataset.noun)} with no label ({where}), kept apart from the split.")
    dataset = checked(dataset, log)
    if column := likely_weight_column(dataset):
        log.warn(
            f"{quoted(column)} seems to say how many items each row stands for. "
            f"If it does, make it the weight (--weight {column})."
        )
    if (divided := divided_counts(dataset)) is not dataset:
        counts = np.bincount(codes[divided.known_source_rows], minlength=len(written)).tolist()
        log.written_counts = dict(zip(written, counts, strict=True))
        log.warn(f"The {len(dataset):,} rows are counts, so the split divides the items that they count.")
    return replace(divided, warnings=log.all_warnings())


def _reasons_to_skip(
    items: Items, labels: Column, weights: Array | None, rename: dict[str, str]
) -> dict[str, Array]:
    """Masks of the rows to skip, such as totals, by reason. A class that was renamed is never a total."""
    columns = items.table.columns
    numbers = [column.values for column in columns if column.type.kind == "number"]
    numbers += [] if weights is None else [weights]
    totals = np.zeros(len(items), bool)
    for column in (labels, *columns):
        if names := [name * (name not in rename) for name in column.type.categories]:
            totals |= false_classes.total_rows(names, column.values, numbers, column is labels)
    return {"a total of other rows": totals, "its weight is 0": ~totals & (weights == 0)}


def joined_texts(fields: Sequence[Field]) -> Texts:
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
    # R writes every missing value as NA, but among words it may as well be North America.
    if any("NA" in field.sample for field in fields if roles[field.name] == "number") and (
        worded := [column.name for column in columns if "NA" in column.type.categories]
    ):
        log.warn(f"“NA” is a missing value among numbers, but a category of its own in {listed(worded)}.")
    return Table(tuple(columns))


def _with_units(field: Field, log: ReadLog) -> list[Column]:
    """Parse a numeric column. If it mixes units or currencies, add a categorical column of those."""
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
    """Type the columns that accompany a text, leaving out with a warning any that cannot be typed."""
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


def source_table(
    columns: Mapping[str, Cells], typed: Table, headings: Mapping[str, str], bare: Mapping[str, Array] = {}
) -> SourceTable:
    """Keep the cells as written. `bare` has the values of the columns that hold only bare numbers."""
    numeric = {name for name, cells in columns.items() if cells.stored or isinstance(cells, NumberCells)}
    kept = []
    for name, cells in columns.items():
        if not isinstance(cells, NumberCells):
            formatted = as_formatted(cells, bare[name]) if name in bare else None
            block = formatted or SourceBlock.of(arrow.ChunkedArray(cells.chunks, STRING))
        elif name in typed and _same_floats(cells.values, typed[name].values):
            block = SourceBlock.of(
                typed[name].values
            )  # one array serves both, in memory and in the saved file
        else:
            block = SourceBlock.of(cells.values.copy())
        stored_as = "number" if name in numeric else "text" if numeric else ""
        stored_as = "date" if cells.has_date_cells else stored_as
        kept.append(SourceColumn(name, headings.get(name, name), (block,), stored_as))
    return SourceTable(tuple(kept), max(map(len, columns.values())))


def _same_floats(stored: Array, typed: Array) -> bool:
    return stored.dtype == typed.dtype and np.array_equal(stored, typed, equal_nan=True)


def checked(dataset: Dataset, log: ReadLog) -> Dataset:
    """Screen a new dataset: strip spam tags, assign column roles, and warn of leaks and other oddities."""
    report("Checking the data")
    if isinstance(dataset.items, Texts):
        texts, tagged = without_filter_tags(dataset.items)
        dataset = replace(dataset, items=texts)
        if tagged and not log.expected:
            items = counted(tagged, dataset.noun)
            log.warn(f"Removed an earlier spam filter’s tag from {items}, so that it is not learnt.")
        if blank := int((np.diff(texts.counts.indptr) == 0).sum()):
            log.warn(f"Found {counted(blank, dataset.noun)} with no words.")
    dataset = dataset.with_roles(log.roles)
    if not log.expected:
        typed = (dataset.column_named(name) for name, role in log.options.columns.items() if role != "ignore")
        dataset = screened(dataset, set(typed))
        _warn_of_leaks(dataset, log)
        _warn_of_clashes(dataset, log)
    if rare := [name for name, count in dataset.class_counts().items() if count == 1]:
        log.warn(f"There is only one {dataset.noun} of {'each of ' if rare[1:] else ''}{listed(rare)}.")
    columns = [column for column in dataset.items.table.columns if not column.is_complete]
    missing = {column.name: count for column in columns if (count := int(np.isnan(column.values).sum()))}
    if missing:
        log.warn(f"Found {counted(sum(missing.values()), 'missing value')}, in {listed(missing)}.")
    return dataset


def _warn_of_leaks(dataset: Dataset, log: ReadLog) -> None:
    alike: dict[ColumnRole, list[str]] = {}
    for name, role in dataset.roles.items():
        alike.setdefault(role, []).append(name)
    for role, names in alike.items():
        if role.kind == "leak" and not role.restored:
            log.warn(f"By default, {listed(names)} will be left out as a leak: {role.reason}.")
        elif role.kind == "left-out" and not role.restored and names[0] in dataset.items.table:
            log.warn(f"By default, {listed(names)} will be left out: {role.reason}.")
        elif role.kind == "strong" and not role.restored:
            log.warn(f"Check {listed(names)}: {role.reason}. Ignore what would not be known for a new item.")


def _warn_of_clashes(dataset: Dataset, log: ReadLog) -> None:
    first = exact_copies(dataset, list(filter(dataset.is_feature, dataset.layout.table_columns)))
    if clashes := int((dataset.labels[first] != dataset.labels).sum()):
        verb = "repeats" if clashes == 1 else "repeat"
        log.warn(f"{counted(clashes, dataset.noun)} {verb} an earlier one, with another label.")
