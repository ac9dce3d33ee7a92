"""One item in a line of text."""

from core.base.formatting import clipped, number
from core.data.items import Items, Table, Texts

_LENGTH = 160  # characters


def first_cells(table: Table, row: int) -> dict[str, str]:
    """As they read, by their columns' names."""
    cells = {column.name: column.cell(row) for column in table.columns[:12]}
    return {
        name: "?" if cell is None else cell if isinstance(cell, str) else number(cell, 4)
        for name, cell in cells.items()
    }


def summary(items: Items, row: int) -> str:
    """A row's cells, a message's start, or the most frequent words where only counts are kept."""
    if isinstance(items, Table):
        text = ", ".join(f"{name} {value}" for name, value in first_cells(items, row).items())
    elif not isinstance(items, Texts):
        text = f"drawing {row + 1:,}"
    elif message := items.messages[row]:
        text = " · ".join(filter(None, (message.subject, message.body[: 4 * _LENGTH])))
    else:
        bag = items.bag(row)
        text = " ".join(sorted(bag, key=lambda word: (len(word) < 5, -bag[word]))[: _LENGTH // 5])
    return clipped(" ".join(text.split()), _LENGTH)
