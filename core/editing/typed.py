"""Presents a dataset as an editable sheet of cells: its texts and columns, and then the class."""

from collections.abc import Sequence

import numpy as np

from core.base import limits
from core.base.errors import InputError
from core.base.frozen import Array, replace
from core.data.columns import Number
from core.data.dataset import NO_CLASS, Dataset
from core.data.items import Column, Items, Message, Table, Texts
from core.data.numbers import is_missing, is_number
from core.data.screening import screened
from core.data.spelling import tidy, unify
from core.data.split import Part, Split
from core.editing.changes import appended, relabelled
from core.features.novelty import Expected
from core.features.text.counting import measure
from core.readers.column_names import label_rank, names_id
from core.readers.formats.delimited import is_markdown
from core.readers.formats.header import find_table
from core.readers.log import ReadLog
from core.readers.options import GUESS, Options
from core.readers.paste import parse_pasted, type_column, type_labels, type_like
from core.readers.tables.datasets import conventions_of
from core.readers.tables.fields import fields_of
from core.readers.tables.labels import label_column
from core.readers.tables.roles import choose_label
from core.readers.tables.typed_columns import as_kind

CellRows = Sequence[Sequence[str]]
_MAIL_FIELDS = {"from": "sender", "subject": "subject", "text": "body"}
_ROW_TITLES = ("day", "example", "instance", "sample", "doc", "docid", "document")


def headers(dataset: Dataset) -> list[str]:
    return [*text_fields(dataset.items), *(c.name for c in dataset.items.table.columns), dataset.label]


def text_fields(items: Items) -> dict[str, str]:
    """The sheet's text columns, as a mapping from heading to `Message` field. Empty for other items."""
    if not isinstance(items, Texts):
        return {}
    return _MAIL_FIELDS if items.mail else {"text": "body"}


def column_at(dataset: Dataset, position: int) -> Column | None:
    """The table column at this position in the sheet, or None if a text or the class is there."""
    columns, place = dataset.items.table.columns, position - len(text_fields(dataset.items))
    return columns[place] if 0 <= place < len(columns) else None


def source_names(dataset: Dataset, position: int) -> tuple[str, ...]:
    """The names of the source's columns behind a column of the sheet. A text may join several."""
    name = headers(dataset)[position]
    is_body = position == len(text_fields(dataset.items)) - 1
    return (dataset.text_columns if is_body else ()) or (name,)


def cell(dataset: Dataset, row: int, column: int, digits: int = 15) -> str | None:
    """A cell's text as it would be typed, or None for a text of which only the word counts are kept."""
    items = dataset.items
    if own := column_at(dataset, column):
        value = float(own.values[row])
        return "" if np.isnan(value) else own.type.written(value, dataset.conventions.decimal or ".", digits)
    if isinstance(items, Texts) and column < len(fields := list(text_fields(items).values())):
        return str(getattr(message, fields[column])) if (message := items.messages[row]) else None
    return dataset.classes[int(dataset.labels[row])]


def as_text(value: float | str | None) -> str:
    return f"{value:.15g}" if isinstance(value, float) else value or ""


def names_in(text: str) -> list[str]:
    """Split comma-separated text into its distinct, non-empty names."""
    names = text.split(",")
    return list(dict.fromkeys(filter(None, unify(names, np.ones(len(names)), merge=False))))


def written(dataset: Dataset, split: Split, rows: Array, left: int, block: CellRows) -> tuple[Dataset, Split]:
    """Write a block of cells over `rows`, from column `left`. Extra rows become new training items."""
    width, over = len(headers(dataset)), min(len(rows), len(block))
    if left + len(block[0]) > width:
        raise InputError(
            f"That is {len(block[0]):,} columns wide, but there is room for only {width - left:,}. "
            "Add columns first, or paste into a new table."
        )
    expected = Expected.like(dataset)
    if new := len(block) - over:
        limits.check_table(len(dataset) + new, width)
        dataset, split = appended(dataset, split, _blank_items(dataset, new))
    rows = np.concatenate([rows[:over], np.arange(len(dataset) - new, len(dataset))]).astype(np.intp)
    cells = dict(enumerate(zip(*block, strict=True), left))
    if split.column in headers(dataset)[left : left + len(cells)]:
        split = split.unplacing(rows)
    if (labels := cells.pop(width - 1, None)) is not None:
        dataset = relabelled(dataset, rows, type_labels(labels, expected))
        limits.CLASSES.check(sum(map(bool, dataset.classes)), "The data")
    items, first = dataset.items, len(text_fields(dataset.items))
    if cells:
        table = Table(
            tuple(
                _with_cells(column, rows, cells[j], expected) if j in cells else column
                for j, column in enumerate(items.table.columns, first)
            )
        )
        if isinstance(items, Texts) and (worded := {j: own for j, own in cells.items() if j < first}):
            items = _with_texts(items, rows, worded)
        dataset = replace(dataset, items=items.with_table(table))
        names = [name for j in cells for name in source_names(dataset, j)]
        dataset = dataset.with_edited_cells(names, rows)
    return dataset, split


def _blank_items(dataset: Dataset, count: int) -> Dataset:
    items = dataset.items
    if items.is_pictured:
        raise InputError(f"A new {items.noun} is added on the Try page, with Teach as.")
    blank = measure([Message("")] * count, items.mail) if isinstance(items, Texts) else items.blank(count)
    return Dataset.of("", blank, [NO_CLASS] * count)


def _with_cells(column: Column, rows: Array, cells: Sequence[str], expected: Expected) -> Column:
    values = column.values.copy()
    values[rows] = np.nan
    typed = type_column(column.name, cells)
    # An empty column of numbers takes the type of what is typed into it.
    if column.type != Number() or isinstance(typed.type, Number) or not np.isnan(values).all():
        try:
            typed = type_like(column.name, cells, expected)
        except InputError:
            read = column.type.reader(expected.layout.conventions.decimal or ".")
            if not (
                word := next(
                    (c for c in cells if not is_missing(c) and not is_number(c) and read(c) is None), ""
                )
            ):
                raise
            raise InputError(
                f"“{word}” is not a {column.type.noun}, and “{column.name}” holds {column.type.noun}s. "
                "To keep words in it, choose Column ▸ Holds categories."
            ) from None
    elif not np.isnan(typed.values).all():
        column = replace(column, type=typed.type)
    both = replace(column, values=values[:0]).joined(typed)
    values[rows] = both.values
    return replace(both, values=values)


def _with_texts(texts: Texts, rows: Array, cells: dict[int, tuple[str, ...]]) -> Texts:
    fields = list(text_fields(texts).values())
    messages = [
        replace(texts.messages[row] or Message(""), **{fields[j]: own[i] for j, own in cells.items()})
        for i, row in enumerate(rows.tolist())
    ]
    return texts.overwritten(rows, measure(messages, texts.mail, tokeniser=texts.tokeniser))


def pasted(dataset: Dataset, split: Split, rows: Array, left: int, text: str) -> tuple[Dataset, Split]:
    """Paste clipboard text over `rows`, from column `left`. A new table takes its columns from it."""
    # The commas of a text separate nothing.
    prose = isinstance(dataset.items, Texts) and "\t" not in text
    prose = prose and not is_markdown(text.splitlines())
    width = len(headers(dataset)) - left if dataset.classes else None
    block = (
        [[tidy(line)] for line in text.split("\n") if line.strip()] if prose else parse_pasted(text, width)
    )
    if not block:
        raise InputError("The clipboard holds no cells.")
    if not dataset.classes and not left and len(block[0]) > 1 and not dataset.items.is_pictured:
        return _as_whole(dataset, split, block)
    if len(block) > 1 and list(block[0]) == headers(dataset)[left : left + len(block[0])]:
        block = block[1:]
    return written(dataset, split, rows, left, block)


def _as_whole(dataset: Dataset, split: Split, block: list[list[str]]) -> tuple[Dataset, Split]:
    """Fill an empty dataset from a pasted table, guessing its header and its label column."""
    log = ReadLog(GUESS)
    grid = find_table(enumerate(block, 1), log, "row")
    fields = fields_of(grid, log)
    columns = {name: list(field.cells) for name, field in fields.items()}
    # A separator at the end of each line makes an empty column, which must not be taken for the class.
    if len(kept := {n: own for n, own in columns.items() if any(own) or n not in grid.unnamed}) > 1:
        columns = kept
    if len(columns) > 2 and _numbers_the_rows(first := grid.names[0], columns[first]):
        del columns[first]
        dataset = replace(dataset, warnings=(f"“{first}” only numbers the rows, so it was left out.",))
    named = min((name for name in columns if label_rank(name) == 0), default=None)
    if isinstance(dataset.items, Texts):
        label = named or min(reversed(columns), key=lambda name: sum(map(len, set(columns[name]))))
        labels = columns.pop(label)
        bodies = [" ".join(parts) for parts in zip(*columns.values(), strict=True)]
        left = len(headers(dataset)) - 2
        return written(dataset, split, np.zeros(0, int), left, list(zip(bodies, labels, strict=True)))
    if (named or "y").lower() == "y" and all(map(_are_coordinates, columns.values())):
        table, labels = Table(tuple(as_kind(fields[name]) for name in columns)), [NO_CLASS] * len(grid)
        return Dataset.of(dataset.name, table, labels), Split(np.full(len(grid), Part.TRAIN, np.int8))
    label = named or list(columns)[-1]
    if not named and fields[label].is_continuous:
        label = choose_label(grid, {name: fields[name] for name in columns}, log).name
    own = [fields[name] for name in columns if name != label]
    classes = label_column(fields[label], log)
    if len(classes.type.categories) < 2:  # AA, Aa and aa are three classes, and not one
        log.options = Options(merge=False)
        classes = label_column(fields[label], log)
    limits.CLASSES.check(len(classes.type.categories), f"The label “{label}”")
    whole = Dataset.of(
        dataset.name,
        Table(tuple(map(as_kind, own))),
        [as_text(classes.cell(row)) for row in range(len(grid))],
        label=dataset.label if label in grid.unnamed else label,
        conventions=conventions_of([field for field in own if field.is_wholly_numeric], log),
    )
    warnings = (*dataset.warnings, *log.all_warnings())
    return screened(replace(whole, warnings=warnings)), Split(np.full(len(whole), Part.TRAIN, np.int8))


def _are_coordinates(cells: list[str]) -> bool:
    """Whether a table has only numbers that mostly differ, and so is points for k-means with no class."""
    return all(map(is_number, cells)) and len(set(cells)) > max(3, len(cells) / 2)


def _numbers_the_rows(name: str, cells: list[str]) -> bool:
    """Whether a column only numbers the rows: D1, D2, D3, or 1, 2, 3 under a heading such as “ID”."""
    prefix = cells[0].strip().removesuffix("1")
    counts = [cell.strip() for cell in cells] == [f"{prefix}{n}" for n in range(1, len(cells) + 1)]
    named = prefix[:1].isalpha() or names_id(name) or name.lower() in _ROW_TITLES
    return len(cells) > 2 and counts and named
