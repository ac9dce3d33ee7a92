"""A dataset as CSV, in its source's order, with an empty class for each unlabelled item."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from core.base.errors import InputError
from core.base.progress import report
from core.data.dataset import Dataset
from core.data.items import Images, Texts
from core.data.split import Split
from core.editing import typed
from core.editing.unlabelled import together
from core.files.spreadsheet import write_csv


def write_labelled(dataset: Dataset, path: str | Path) -> None:
    whole, _ = together(dataset, Split(np.zeros(len(dataset), np.int8)))
    if isinstance(whole.items, Texts) and not all(whole.items.messages):
        raise InputError("This data keeps only its texts’ word counts, so there are no texts to write.")
    if isinstance(whole.items, Images) and whole.items.stack is None:
        raise InputError("These pictures differ in size, so they cannot share the columns of a CSV.")
    write_csv(path, _rows(whole))


def _rows(whole: Dataset) -> Iterator[Sequence[object]]:
    headers, items = typed.headers(whole), whole.items
    if len(whole.text_columns) == 1 and not whole.layout.mail:
        headers[0] = whole.text_columns[0]
    pixels = (
        items.stack.reshape(len(items), -1) if isinstance(items, Images) and items.stack is not None else None
    )
    yield headers if pixels is None else [*(f"pixel{j}" for j in range(pixels.shape[1])), *headers]
    for row in range(len(whole)):
        if row % 1000 == 0:
            report("Writing the items", row / len(whole))
        cells = [typed.cell(whole, row, column) for column in range(len(headers))]
        yield cells if pixels is None else [*pixels[row].tolist(), *cells]
