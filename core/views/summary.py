"""One item in a line of text."""

from core.data.items import Items, Table

first_cells = Table.first_cells


def summary(items: Items, row: int) -> str:
    return items.summary(row)
