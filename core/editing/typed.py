"""A dataset as a sheet of cells to type into: its columns or texts, and then the class."""

from collections.abc import Sequence

import numpy as np

from core.base import limits
from core.base.errors import InputError
from core.base.frozen import Array, replace
from core.data.dataset import Dataset
from core.data.items import Column, Message, Table, Texts
from core.data.split import Part, Split
from core.editing.changes import appended, relabelled
from core.features.text.counting import measure
from core.readers.column_names import label_rank, names_id
from core.readers.formats.header import find_table
from core.readers.log import ReadLog
from core.readers.numbers import GAPS, is_number
from core.readers.options import GUESS
from core.readers.paste import parse_pasted, type_column

Block = Sequence[Sequence[str]]
UNLABELLED = "unlabelled"
"""The class of rows that were pasted without one."""
_MAIL_FIELDS = {"from": "sender", "subject": "subject", "text": "body"}
_ROW_TITLES = ("day", "example", "instance", "sample", "doc", "docid", "document")


def headers(dataset: Dataset) -> list[str]:
    items = dataset.items
    if isinstance(items, Table):
        return [*(column.name for column in items.columns), dataset.label]
    return [*(_fields(items) if isinstance(items, Texts) else ()), dataset.label]


def _fields(texts: Texts) -> dict[str, str]:
    return _MAIL_FIELDS if texts.mail else {"text": "body"}


def cell(dataset: Dataset, row: int, column: int) -> str | None:
    """As it would be typed; None for a text of which only the word counts are kept."""
    items = dataset.items
    if isinstance(items, Table) and column < len(items.columns):
        return as_text(items.columns[column].cell(row))
    if isinstance(items, Texts) and column < len(fields := list(_fields(items).values())):
        return str(getattr(message, fields[column])) if (message := items.messages[row]) else None
    return dataset.classes[int(dataset.labels[row])]


def as_text(value: float | str | None) -> str:
    return f"{value:.15g}" if isinstance(value, float) else value or ""


def names_in(text: str) -> list[str]:
    """Distinct names, from between commas."""
    return list(dict.fromkeys(filter(None, map(_name, text.split(",")))))


def _name(text: str) -> str:
    """A real minus sign would make a second class of −1."""
    return text.strip().replace("−", "-") if is_number(text) else text.strip()


def written(dataset: Dataset, split: Split, rows: Array, left: int, block: Block) -> tuple[Dataset, Split]:
    """The block's rows go over `rows`, from column `left`. Any further ones become new training items."""
    width, over = len(headers(dataset)), min(len(rows), len(block))
    if left + len(block[0]) > width:
        raise InputError(
            f"That is {len(block[0]):,} columns wide, but there is room for only {width - left:,}. "
            "Add columns first, or paste into a new table."
        )
    if new := len(block) - over:
        limits.check_table(len(dataset) + new, width)
        dataset, split = appended(dataset, split, _blank_items(dataset, new))
    rows = np.concatenate([rows[:over], np.arange(len(dataset) - new, len(dataset))]).astype(np.intp)
    cells = dict(enumerate(zip(*block, strict=True), left))
    if (labels := cells.pop(width - 1, None)) is not None:
        names = [_name(label) or (UNLABELLED if i >= over else "") for i, label in enumerate(labels)]
        dataset = relabelled(dataset, rows, names)
        limits.CLASSES.check(len(dataset.classes), "The data")
    if isinstance(items := dataset.items, Table):
        columns = (_with_cells(c, rows, cells[j]) if j in cells else c for j, c in enumerate(items.columns))
        dataset = replace(dataset, items=Table(tuple(columns)))
    elif isinstance(items, Texts) and cells:
        dataset = replace(dataset, items=_with_texts(items, rows, cells))
    return dataset, split


def _blank_items(dataset: Dataset, count: int) -> Dataset:
    if isinstance(items := dataset.items, Table):
        columns = tuple(replace(column, values=np.full(count, np.nan)) for column in items.columns)
        return Dataset.of("", Table(columns), [UNLABELLED] * count)
    if not isinstance(items, Texts):
        raise InputError("A new drawing is added on the Try page, with Teach as.")
    return Dataset.of("", measure([Message("")] * count, items.mail), [UNLABELLED] * count)


def _with_cells(column: Column, rows: Array, cells: Sequence[str]) -> Column:
    values = column.values.copy()
    values[rows] = np.nan
    if column.categories is None:
        if (typed := type_column(column.name, cells)).categories is None or all(
            c.strip() in GAPS for c in cells
        ):
            values[rows] = typed.values
            return replace(column, values=values)
        if not np.isnan(values).all():
            word = next(cell for cell in cells if cell.strip() not in GAPS and not is_number(cell))
            raise InputError(
                f"“{word}” is not a number, and “{column.name}” holds numbers. "
                "To keep words in it, choose Column ▸ Holds categories."
            )
    names = [_name(cell) for cell in cells]
    categories = tuple(dict.fromkeys([*(column.categories or ()), *(n for n in names if n not in GAPS)]))
    position = {category: i for i, category in enumerate(categories)}
    values[rows] = [np.nan if name in GAPS else position[name] for name in names]
    return replace(column, values=values, categories=categories)


def _with_texts(texts: Texts, rows: Array, cells: dict[int, tuple[str, ...]]) -> Texts:
    fields = list(_fields(texts).values())
    messages = [
        replace(texts.messages[row] or Message(""), **{fields[j]: own[i] for j, own in cells.items()})
        for i, row in enumerate(rows.tolist())
    ]
    order = np.arange(len(texts))
    order[rows] = len(texts) + np.arange(len(rows))
    return texts.joined(measure(messages, texts.mail)).take(order)


def pasted(dataset: Dataset, split: Split, rows: Array, left: int, text: str) -> tuple[Dataset, Split]:
    """Like `written`, from the clipboard. A new table takes its columns from what is pasted."""
    prose = isinstance(dataset.items, Texts) and "\t" not in text  # its commas separate nothing
    block = [[line.strip()] for line in text.split("\n") if line.strip()] if prose else parse_pasted(text)
    if not block:
        raise InputError("The clipboard holds no cells.")
    if not dataset.classes and not left and len(block[0]) > 1 and dataset.kind != "image":
        return _as_whole(dataset, split, block)
    if len(block) > 1 and list(block[0]) == headers(dataset)[left : left + len(block[0])]:
        block = block[1:]
    return written(dataset, split, rows, left, block)


def _as_whole(dataset: Dataset, split: Split, block: list[list[str]]) -> tuple[Dataset, Split]:
    """The class is the column so named; or else the last of a table, or the shortest beside texts."""
    grid = find_table(enumerate(block, 1), ReadLog(GUESS), "row")
    columns = {name: list(cells) for name, cells in zip(grid.names, grid.columns, strict=True)}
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
    label = named or grid.names[-1]
    names = [_name(cell) or UNLABELLED for cell in columns.pop(label)]
    limits.CLASSES.check(len(set(names)), f"The label “{label}”")
    items = Table(tuple(type_column(name, cells) for name, cells in columns.items()))
    whole = Dataset.of(dataset.name, items, names, label=dataset.label if label in grid.unnamed else label)
    return replace(whole, warnings=dataset.warnings), Split(np.full(len(whole), Part.TRAIN, np.int8))


def _numbers_the_rows(name: str, cells: list[str]) -> bool:
    """As D1, D2, D3 do. A bare 1, 2, 3 may be a feature, unless its heading says otherwise."""
    prefix = cells[0].strip().removesuffix("1")
    counts = [cell.strip() for cell in cells] == [f"{prefix}{n}" for n in range(1, len(cells) + 1)]
    named = prefix[:1].isalpha() or names_id(name) or name.lower() in _ROW_TITLES
    return len(cells) > 2 and counts and named
