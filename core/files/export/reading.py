"""How exported code reads each column, and the check that it reads the training data as the model did."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from core.base.errors import InputError
from core.base.formatting import quoted
from core.base.limits import LARGEST_NUMBER
from core.base.progress import report
from core.data.amounts import read_amount
from core.data.columns import Category, ColumnType, Number
from core.data.columns.number import far_outside
from core.data.dataset import Dataset
from core.data.numbers import DecimalMark
from core.data.spelling import truth
from core.files.lookup import expected_of
from core.training.experiment import Experiment

_CHECKED = 5000
"""The number of a column's distinct cells that are all checked. Of the rest, one of each shape is."""
_SHAPE = str.maketrans("123456789", "0" * 9)


@dataclass(frozen=True)
class Reading:
    column: str
    source: str
    type: ColumnType
    """The column's type, with the categories that the model knows."""
    decimal: DecimalMark
    span: tuple[float, float] | None

    def reader(self) -> "partial[Any]":
        """The function from a cell to its value that goes into a Python module."""
        read, own = self.type.reader(self.decimal), self.type
        if not isinstance(own, Number):
            return read
        spelling, code = read.keywords, own.missing_code
        return partial(read_number, in_percent=own.unit == "%", span=self.span, missing_code=code, **spelling)


def read_number(
    cell: str, in_percent: bool, span: tuple[float, float] | None, missing_code: float | None, **spelling: Any
) -> float | None:
    """Parse an amount, or yes or no, on the scale that training had. A code for “missing” gives NaN."""
    value = read_amount(cell, **spelling)
    if value is None:
        return (
            truth(cell) if cell.strip().lower() in ("true", "false") or (span and {*span} <= {0, 1}) else None
        )
    if abs(value) > LARGEST_NUMBER:
        raise ValueError(f"{cell!r} is too large a number.")
    if value == missing_code:
        return math.nan
    if span and ("%" in cell) != in_percent:
        # Among percentages a bare 10 may mean 10%, and the training range tells.
        other = value / 100 if in_percent else round(value * 100, 12)
        return other if far_outside(value, span) and not far_outside(other, span) else value
    return value


def readings(
    experiment: Experiment,
    columns: Iterable[str],
    language: str,
    read: Callable[[Reading, Sequence[str]], Iterable[Any]],
) -> dict[str, Reading]:
    """Work out how exported code parses each column, checking it with `read` on the training cells.

    The app reads a column as a whole, and exported code one cell at a time. Where the two differ, the export
    is refused.
    """
    expected, found = expected_of(experiment), {}
    layout, known = expected.layout, experiment.classifier.extractor.known_categories
    for column in dict.fromkeys(columns):
        report("Checking the export")
        own = layout.type_of(column).with_categories(known.get(column, ()))
        decimal = layout.conventions.decimal or "."
        usual = Reading(column, layout.source_of(column), own, decimal, expected.ranges.get(column))
        values, misread = _training_values(experiment.dataset, usual), []
        # One column of a file may have the other decimal mark.
        for reading in usual, replace(usual, decimal="," if decimal == "." else "."):
            got = zip(values, read(reading, list(values)) if values else (), strict=True)
            misread.append([cell for cell, value in got if not _same(own, value, values[cell])])
            if not misread[-1]:
                found[column] = reading
                break
        else:
            remedy = "Export the model as Python, or write" if language == "SQL" else "Write"
            raise InputError(
                f"{language} cannot read {quoted(min(misread, key=len)[0])} in {quoted(usual.source)} as the "
                f"model does. {remedy} that column’s cells in one plain way and train again."
            )
    return found


def _training_values(dataset: Dataset, reading: Reading) -> dict[str, Any]:
    """The column's different cells as they were written, each with the value that it was given."""
    # Categories need no check, since their spellings are matched by the app's own function.
    from arro3.core import DataType

    if type(reading.type) is Category or reading.source not in dataset.source_table.names:
        return {}
    source, column = dataset.source_table[reading.source], dataset.items.table[reading.column]
    if not any(block.is_text for block in source.blocks):
        return {}
    cells, rows = source.cells(dataset.known_source_rows), np.arange(len(dataset))
    if reading.type.is_plain and (reading.decimal == "." or source.stored_as == "number"):
        floats = cells.cast(DataType.float64())
        plain = np.array(floats.to_pylist(), float) if floats.null_count else floats.to_numpy()
        rows = np.flatnonzero(plain != column.values)
    texts = list(cells.take(rows).to_pylist()) if len(rows) else []
    row_of = {text: row for text, row in zip(texts, rows.tolist(), strict=True) if text}
    different = list(row_of)
    by_shape = {text.translate(_SHAPE): text for text in different[_CHECKED:]}
    checked = [*different[:_CHECKED], *by_shape.values()]
    if not reading.type.is_ordered:
        return {text: column.cell(row_of[text]) for text in checked}
    return {text: float(column.values[row_of[text]]) for text in checked}


def _same(own: ColumnType, got: Any, wanted: Any) -> bool:
    if not own.is_ordered:
        return bool(got == wanted or (got not in own.categories and wanted not in own.categories))
    if got is None or math.isnan(got):
        return math.isnan(wanted)
    return math.isclose(got, wanted, rel_tol=1e-12)
