"""Changes to a table's columns: adding, removing, renaming, and what each holds."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from core.base import limits
from core.base.errors import InputError
from core.base.frozen import replace
from core.data.columns import Category, Number
from core.data.columns.base import ColumnKind
from core.data.dataset import Dataset, sorted_classes
from core.data.items import Column, Items, Table
from core.editing.typed import as_text, column_at, headers
from core.readers.paste import type_column


def _at(dataset: Dataset, position: int) -> Column:
    column = column_at(dataset, position)
    assert column
    return column


def _reshaped(dataset: Dataset, change: Callable[[Items], Iterable[Column]]) -> Dataset:

    def changed(items: Items) -> Items:
        return items.with_table(Table(tuple(change(items))))

    waiting = dataset.unlabelled
    waiting = replace(waiting, items=changed(waiting.items)) if waiting else waiting
    return replace(dataset, items=changed(dataset.items), unlabelled=waiting)


def _swapped(dataset: Dataset, old: str, new: Column) -> Dataset:
    """Replace the column named `old` by `new`, in a dataset that has no separate unlabelled items."""
    assert not dataset.unlabelled
    return _reshaped(dataset, lambda items: (new if c.name == old else c for c in items.table.columns))


def _free_name(dataset: Dataset, typed: str) -> str:
    if not (name := " ".join(typed.split())):
        raise InputError("A column needs a name.")
    if name in (*headers(dataset), *dataset.text_columns):
        raise InputError(f"There is already a column “{name}”.")
    return name


def with_column(dataset: Dataset, name: str, values: Sequence[str] | None = None) -> Dataset:
    """Add an empty column: numeric, or categorical with `values` as its declared categories."""
    own = Number() if values is None else Category(tuple(values), declared=bool(values))
    column = Column(_free_name(dataset, name), np.zeros(0), own)
    dataset = replace(dataset, source_table=dataset.source_table.making_way_for(column.name))
    return _reshaped(dataset, lambda items: items.table.columns + Table((column,)).blank(len(items)).columns)


def without_column(dataset: Dataset, name: str) -> Dataset:
    if dataset.items.needs_a_column and len(dataset.items.table.columns) == 1:
        raise InputError("A table needs at least one column. Add another first.")
    return _reshaped(dataset, lambda items: (c for c in items.table.columns if c.name != name))


def renamed_column(dataset: Dataset, position: int, name: str) -> Dataset:
    old = headers(dataset)[position]
    new = old if name.strip() == old else _free_name(dataset, name)
    dataset = replace(dataset, source_table=dataset.source_table.renamed(old, new))
    if position == len(headers(dataset)) - 1:
        return replace(dataset, label=new)
    roles = {new if name == old else name: role for name, role in dataset.roles.items()}
    dataset = replace(dataset, roles=roles)
    return _swapped(dataset, old, replace(_at(dataset, position), name=new))


def as_label(dataset: Dataset, position: int) -> Dataset:
    """Make a column the label, and put the old label in its place as an ordinary column."""
    column = _at(as_categories(dataset, position), position)
    limits.CLASSES.check(len(column.type.categories), f"“{column.name}”")
    old = type_column(dataset.label, [dataset.classes[label] for label in dataset.labels.tolist()])
    labels = Dataset.of("", dataset.items, [as_text(column.cell(i)) for i in range(len(dataset))])
    dataset = dataset.with_edited_cells([dataset.label], np.flatnonzero(~dataset.has_source_label()))
    return replace(
        _swapped(dataset, column.name, old),
        labels=labels.labels,
        classes=labels.classes,
        label=column.name,
        warnings=(),
        conventions=replace(dataset.conventions, rename={}, bands=()),
    )


def as_kind(dataset: Dataset, position: int, kind: ColumnKind) -> Dataset:
    """Convert the column at `position` to numbers, dates or categories, by parsing its cells again."""
    column = _at(dataset, position)
    if column.type.kind == kind:
        return dataset
    if kind == "category":
        return as_categories(dataset, position)
    cells = [as_text(column.cell(row)) for row in range(len(dataset))]
    return _swapped(dataset, column.name, type_column(column.name, cells, kind))


def as_categories(dataset: Dataset, position: int, declared: Sequence[str] = ()) -> Dataset:
    """Convert a column to categories. Those `declared` count in Laplace smoothing even if no row has them."""
    column = _at(dataset, position)
    distinct, codes = np.unique(column.values[known := ~np.isnan(column.values)], return_inverse=True)
    limits.CATEGORIES.check(len(distinct), f"“{column.name}”")
    used = [as_text(column.type.cell(value)) for value in distinct.tolist()]
    categories = tuple(dict.fromkeys([*declared, *sorted_classes(used)]))
    values = np.full(len(dataset), np.nan)
    values[known] = np.array([categories.index(name) for name in used], float)[codes]
    return _swapped(dataset, column.name, Column(column.name, values, Category(categories, bool(declared))))
