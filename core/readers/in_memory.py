"""Reads lists, arrays and DataFrames as items. Their columns are typed just as a file's are."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np

from core.base import limits
from core.base.errors import InputError
from core.base.frozen import replace
from core.data.columns import Number
from core.data.dataset import Dataset, sorted_classes
from core.data.items import Column, Items, Kind, Message, SparseTable, Table, Texts
from core.features.novelty import Expected, empty_columns, novelties
from core.features.text.counting import measure
from core.readers.cells import as_cell, cells_of
from core.readers.formats.frames import frame_columns, is_series, listed_values, named_cells
from core.readers.grid import Grid
from core.readers.in_memory_pictures import pictures_from
from core.readers.log import Collection, Inputs, LoadResult, ReadLog
from core.readers.options import GUESS, Options
from core.readers.tables.datasets import checked, joined_texts, tabulate
from core.readers.tables.fields import fields_of
from core.readers.tables.matching import match, model_column
from core.readers.tables.typed_columns import as_kind

_FEW = 100  # rows
_WIDE, _NARROW = {float, int, np.float64}, {type(None), bool, np.float32, np.int64, np.int32, np.uint8}
"""Types of numbers that need no parsing. Only the wide ones can exceed the limit on a number's size."""
_FORMS = {"table": "a dictionary or a sequence of cells", "text": "a string", "image": "a 2-D array"}
_FORMS["photo"] = "a PIL image, or an array of height × width × 3"

NamedColumns = dict[str, Any]
"""A table in memory: each column's list or NumPy array of values, by name."""


def dataset_from(values: Any, labels: Any, text: Sequence[str] = (), unlabelled: bool = False) -> Dataset:
    """Build a training dataset from Python values and labels. Strings are categories, unless dates."""
    log = ReadLog(Options(merge=False), strict=True)
    source = (not text and _plain_table(values)) or _source(values, None)
    if isinstance(source, dict):
        source = {name: _flags_as_numbers(own) for name, own in source.items()}
        fields = fields_of(grid := _grid(source), log)
        text = tuple(dict.fromkeys(map(grid.find, text)))
        others = (field for name, field in fields.items() if name not in text)
        table = Table(
            tuple(
                as_kind(f, "number" if f.is_stored else None if f.spelt_type else "category") for f in others
            )
        )
        items: Items = joined_texts([fields[name] for name in text]).with_table(table) if text else table
    elif text:
        raise InputError("Only rows and DataFrames have columns that can be named as the text.")
    else:
        items = source
    names = class_names(labels)
    if "" in names and not (unlabelled and any(names)):
        remedy = "" if unlabelled else " To keep such items apart, give unlabelled=True."
        raise InputError(f"Item {names.index('') + 1:,} has no label.{remedy}")
    if not len(items):
        raise InputError("There are no items.")
    if len(items) != len(names):
        raise InputError(f"There are {len(items):,} items, but {len(names):,} labels.")
    limits.CLASSES.check(len(set(names) - {""}), "The data")
    dataset = Dataset.of("data", items, names, text_columns=tuple(text)).without_blank_class()
    if isinstance(items, SparseTable):  # like the words of a text, its columns are not screened
        return dataset
    return replace(checked(dataset, log), warnings=log.all_warnings())


def _is_array_of_numbers(values: Any) -> bool:
    return type(values) is np.ndarray and values.ndim == 2 and values.dtype.kind in "iuf" and values.size > 0


def _plain_table(values: Any) -> Table | None:
    """Fast path: make a table of an array, unless a number could be too large or a code for missing."""
    if not _is_array_of_numbers(values):
        return None
    table = Table.of_numbers(values, _positions(values.shape[1], None))
    return table if all(column.span[0] > -99 and column.span[1] < 999 for column in table.columns) else None


def read_frame(frame: Any, options: Options = GUESS, labels: Sequence[str] | None = None) -> LoadResult:
    """Read a DataFrame as a dataset, guessing as for a file. Any `labels` given are used as they are."""
    if (columns := frame_columns(frame)) is None:
        raise InputError("Data is a path, a bundled set's name or a DataFrame. For lists, use from_items.")
    if not len(grid := _grid(columns)):
        raise InputError("There are no items.")
    if labels is not None:
        label = next(name for n in count() if (name := "class" + "_" * n) not in columns)
        unnamed = grid.unnamed | {label} if grid.headless else grid.unnamed
        grid = _grid(columns | {label: labels})
        grid.label, grid.unnamed, grid.categories[label] = label, unnamed, sorted_classes(labels)
    log = ReadLog(options)
    return log.result(tabulate("data", grid, log))


def inputs_from(values: Any, expected: Expected, labelled: bool = False) -> Inputs:
    """Convert Python values to items for a trained model. A word in a numeric column is refused."""
    layout = expected.layout
    reads_only_text = layout.kind == "text" and not layout.table_columns
    if reads_only_text and type(values) is list and all(isinstance(value, str) for value in values):
        return Inputs(_texts(values, layout.mail), None, {})
    if not labelled and _is_array_of_numbers(values) and expected.is_ordinary(values):
        return Inputs(Table.of_numbers(values, layout.columns), None, {})
    source = _source(values, expected)
    log = ReadLog(GUESS, expected, strict=True)
    if isinstance(source, SparseTable):
        return Inputs(source, None, {})
    if not isinstance(source, dict):
        return match(Collection(source, [], {}), log)
    if labelled or layout.kind != "table" or layout.columns.keys() - source or _length(source) > _FEW:
        return match(_grid(source), log)
    # For a few rows, setting up the typing step would take most of the time.
    typed = {name: _already_typed(name, source[name], expected) for name in layout.columns}
    rest = {name: source[name] for name, column in typed.items() if column is None}
    for name, field in fields_of(_grid(rest), log).items() if rest else ():
        typed[name] = model_column(field, name, log)
    table = Table(tuple(filter(None, typed.values())))
    return Inputs(table, None, {}, (*log.all_warnings(), *empty_columns(table), *novelties(table, expected)))


def _already_typed(name: str, cells: Sequence[Any], expected: Expected) -> Column | None:
    """Fast path: build the model's column from cells that need no parsing, or return None if any does."""
    own = expected.layout.type_of(name)
    if own.kind == "category":
        codes = list(map(expected.codes.get(name, {}).get, map(as_cell, cells)))
        known = expected.categories.get(name, ())
        return None if None in codes else Column(name, np.array(codes, float), own.with_categories(known))
    for cell in cells:
        if type(cell) not in _NARROW and (type(cell) not in _WIDE or abs(cell) > limits.LARGEST_NUMBER):
            return None
    return Column(name, np.array(cells, float)) if own.is_plain else None


def inputs_like(dataset: Dataset, expected: Expected) -> Inputs:
    """Convert a dataset's items and labels to the column types and classes that a model expects."""
    labels = np.array(dataset.classes, object)[dataset.labels].tolist()
    # A dataset whose classes were renamed when it was read is not renamed a second time.
    options = (
        Options(rename={name: name for name in dataset.classes}) if dataset.conventions.rename else GUESS
    )
    log = ReadLog(options, expected, strict=True)
    items, layout = dataset.items, expected.layout
    as_it_is = isinstance(items, SparseTable) and dataset.layout.columns == layout.columns
    if as_it_is or items.kind != layout.kind or not (items.table.columns and layout.table_columns):
        return match(Collection(items, labels, {}), log)
    columns: NamedColumns = {
        c.name: c.values if isinstance(c.type, Number) else [c.cell(row) for row in range(len(dataset))]
        for c in items.table.columns
    }
    if isinstance(items, Texts):
        first, *rest = layout.text_columns
        columns |= {first: [items.readable(row).text for row in range(len(items))]}
        columns |= dict.fromkeys(rest, [""] * len(items))
    grid = _grid(columns | {dataset.label if dataset.label not in columns else "": labels})
    grid.label = grid.names[-1]
    return match(grid, log)


def _source(values: Any, expected: Expected | None) -> NamedColumns | Items:
    """Convert Python values to named columns or to items, of the model's kind or else of the first's."""
    kind = expected.layout.kind if expected else None
    if (columns := frame_columns(values)) is not None:
        return columns
    if isinstance(values, Mapping) and all(_dimensions(own) == 1 for own in values.values()):
        return {str(name): own if isinstance(own, np.ndarray) else list(own) for name, own in values.items()}
    if hasattr(values, "toarray"):  # a sparse matrix
        if expected is None or set(expected.layout.columns.values()) == {"number"}:
            return SparseTable.of(values, _positions(values.shape[-1], expected))
        limits.check_table(*values.shape)
        values = values.toarray()
    values = np.asarray(values) if isinstance(values, np.matrix) else values
    if isinstance(values, np.ndarray) and values.ndim == 2 and kind in (None, "table"):
        return dict(zip(_positions(values.shape[1], expected), values.T, strict=True))
    if isinstance(values, Mapping) or (
        kind == "table" and is_series(values) and _kind(next(iter(values), ())) != kind
    ):
        values = [values]
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError("The items must be a list or a DataFrame.")
    if kind == "photo" and isinstance(values, np.ndarray) and values.ndim == 3 and values.shape[2] in (3, 4):
        values = [values]  # one picture in colour, and not many narrow grey ones
    values = listed_values(values)
    if not values and not expected:
        raise InputError("There are no items.")
    if kind is None or (values and named_cells(values[0]) is not None):
        kind = _kind(values[0]) or "table"
    for position, value in enumerate(values, 1):
        if _kind(value) != ("image" if kind == "photo" else kind):
            raise InputError(f"Item {position:,} must be {_FORMS[kind]}.")
    if kind == "text":
        return _texts(values, bool(expected and expected.layout.mail))
    return (
        _from_rows(values, expected) if kind == "table" else pictures_from(values, kind if expected else None)
    )


def _texts(bodies: Iterable[Any], mail: bool) -> Texts:
    return measure([Message(as_cell(str(body))) for body in bodies], mail)


def _dimensions(value: Any) -> int:
    if isinstance(value, list | tuple):
        return 1 + (_dimensions(value[0]) if value else 0)
    return 1 if is_series(value) else int(np.ndim(value))


def _kind(value: Any) -> Kind | None:
    if isinstance(value, str):
        return "text"
    kinds: dict[int, Kind] = {1: "table", 2: "image", 3: "image"}
    return "table" if named_cells(value) is not None else kinds.get(_dimensions(value))


def _from_rows(values: list[Any], expected: Expected | None) -> NamedColumns:
    wanted = expected.layout.input_columns if expected else []
    rows = [named_cells(value, wanted) for value in values]
    names = dict.fromkeys(name for row in rows for name in row or ())
    if not values or any(row is None for row in rows):
        order = wanted or list(names) or _positions(len(values[0]), None)
        names |= dict.fromkeys(order)
        for position, value in enumerate(values):
            if rows[position] is None:
                _check_width(len(value), len(order), position + 1)
                rows[position] = dict(zip(order, value, strict=True))
    return {name: [row.get(name) if row else None for row in rows] for name in names}


def _positions(width: int, expected: Expected | None) -> list[str]:
    """Column names for unnamed rows of this width: the model's, or else “column 1”, “column 2”…"""
    if expected is None:
        return [f"column {j + 1}" for j in range(width)]
    _check_width(width, len(expected.layout.input_columns), 1)
    return expected.layout.input_columns


def _check_width(cells: int, columns: int, item: int) -> None:
    if cells != columns:
        raise InputError(f"Item {item:,} has {cells:,} cells, but there are {columns:,} columns.")


def _length(columns: NamedColumns) -> int:
    sizes = set(map(len, columns.values()))
    if len(sizes) != 1:
        raise InputError("The columns differ in length." if sizes else "The items have no columns.")
    return sizes.pop()


def _grid(columns: NamedColumns) -> Grid:
    # A DataFrame made from an array calls its columns 0, 1, 2… in pandas, and “column_0” in polars.
    numbered = all(name in (str(j), f"column_{j}") for j, name in enumerate(columns))
    nameless = set(columns) if numbered else set()
    cells = [cells_of(values) for values in columns.values()]
    return Grid(list(columns), cells, range(1, _length(columns) + 1), nameless, "item")


def _flags_as_numbers(values: Sequence[Any]) -> Sequence[Any]:
    kinds = set(map(type, values)) if getattr(values, "dtype", np.dtype(object)).kind in "bO" else set()
    if kinds.isdisjoint((bool, np.bool_)) or any(issubclass(kind, str | bytes) for kind in kinds):
        return values
    return [int(value) if isinstance(value, bool | np.bool_) else value for value in values]


def class_names(labels: Any) -> list[str]:
    if (columns := frame_columns(labels)) is not None:
        labels = zip(*columns.values(), strict=True)
    values = listed_values(labels)
    if set(map(type, values)) in ({str}, {int}, {np.str_}, {np.int64}):  # each class is named only once
        known = {value: str(cell) if (cell := as_cell(value)).strip() else "" for value in set(values)}
        return list(map(known.__getitem__, values))
    for place, value in enumerate(values, 1):
        # A column vector has a list for each label.
        if not isinstance(value, str | int) and _dimensions(value):
            if len(value) != 1:
                raise InputError(f"Item {place:,} has {len(value):,} labels, but an item has one class.")
            values[place - 1] = value[0]
    cells = list(map(as_cell, values))
    given = [value for value, cell in zip(values, cells, strict=True) if cell.strip()]
    # Beside a whole number, 1.0 is the class “1”. Labels that are all floats are named as Python prints them.
    names = values if all(isinstance(value, float | np.floating) for value in given) else cells
    return [str(name) if cell.strip() else "" for name, cell in zip(names, cells, strict=True)]
