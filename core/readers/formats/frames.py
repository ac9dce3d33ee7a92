"""DataFrames of pandas, polars and Arrow, their rows, and Parquet files."""

import io
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from arro3 import core as arrow

from core.base import limits
from core.base.errors import InputError
from core.base.progress import Cancelled, report
from core.readers.cells import STRING, Cells, cells_of
from core.readers.formats.json_records import from_objects
from core.readers.grid import Grid, gather_columns
from core.readers.log import ReadLog

_PANDAS_INDEX = re.compile(r"__index_level_\d+__")


def frame_columns(frame: Any) -> dict[str, Any] | None:
    """A DataFrame's columns of values by name, without pandas' index. None if it is no DataFrame."""
    if isinstance(frame, arrow.Table | arrow.RecordBatch):
        return {
            name: _values(frame[name]) for name in frame.column_names if not _PANDAS_INDEX.fullmatch(name)
        }
    if not hasattr(type(frame), "columns"):
        return None
    import narwhals

    try:
        frame = narwhals.from_native(frame, pass_through=True)
    except narwhals.exceptions.DuplicateError:
        raise InputError("Two of the DataFrame’s columns have the same name.") from None
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, narwhals.DataFrame):  # narwhals leaves out a few, such as pyarrow's batches
        return frame_columns(arrow.Table.from_arrow(frame)) if hasattr(frame, "__arrow_c_stream__") else None
    return {
        str(column.name): column.to_numpy() if column.dtype.is_numeric() else column.to_list()
        for column in frame.iter_columns()
        if not _PANDAS_INDEX.fullmatch(str(column.name))
    }


def is_series(value: Any) -> bool:
    return type(value).__name__ == "Series"


def listed_values(values: Any) -> list[Any]:
    """Convert any iterable, including an Arrow array, to a list of Python values."""
    return list(values.to_pylist() if hasattr(values, "to_pylist") else values)


def named_cells(row: Any, wanted: Sequence[str] = ()) -> dict[str, Any] | None:
    """A row's cells as a dictionary by column name, or None if it has only positions to go by."""
    if isinstance(row, Mapping):
        return {str(name): cell for name, cell in row.items()}
    if hasattr(row, "keys"):  # a pandas Series, or a row from a database
        names = list(row.keys())
    else:
        names = list(getattr(row, "_fields", None) or (isinstance(row, np.void) and row.dtype.names) or ())
    if not any(isinstance(name, str) for name in names):
        return None
    cells = dict(zip(map(str, names), row, strict=True))
    if type(row).__name__ == "Pandas":  # `itertuples` adds the index, and writes “_2” for a name with a space
        cells.pop("Index", None)
        lost, missing = [n for n in cells if re.fullmatch(r"_\d+", n)], [n for n in wanted if n not in cells]
        if len(lost) == len(missing):
            cells |= {name: cells.pop(own) for name, own in zip(missing, lost, strict=True)}
    strange = wanted and not {name.casefold() for name in cells} & {name.casefold() for name in wanted}
    return None if strange and len(names) == len(wanted) else cells


def read_parquet(data: bytes, log: ReadLog) -> Grid:
    from arro3.io import read_parquet

    log.format = "Parquet"
    batches, rows, size = [], 0, 0
    try:
        reader = read_parquet(io.BytesIO(data), batch_size=16_384)
        # pandas writes its index last, where it could be taken for the label. In a CSV it comes first.
        index = json.loads(reader.schema.metadata.get(b"pandas", b"{}")).get("index_columns", [])
        for batch in reader:
            report("Reading")
            batches.append(batch)
            rows, size = rows + batch.num_rows, size + batch.nbytes
            limits.check_table(rows, batch.num_columns)
            limits.UNPACKED_SIZE.check(size)
        if not rows:
            raise InputError("It has no rows of data.")
        table = arrow.Table.from_batches(batches)
        names = [name for name in table.column_names if not _PANDAS_INDEX.fullmatch(name)]
        table = table.select(sorted(names, key=lambda name: name not in index))
        if any(arrow.DataType.is_nested(kind) for kind in table.schema.types):
            records = zip(*(column.to_pylist() for column in table.columns), strict=True)
            objects = (dict(zip(table.column_names, record, strict=True)) for record in records)
            return from_objects(list(enumerate(objects, 1)), "row", log)
        return gather_columns(table.column_names, list(map(_cells, table.columns)), log)
    except (InputError, Cancelled, KeyboardInterrupt, MemoryError):
        raise
    except BaseException:  # a panic in the Parquet reader is not an Exception
        raise InputError("It is a Parquet file that is damaged or cut short.") from None


def _values(column: Any) -> Any:
    kinds = arrow.DataType
    plain = kinds.is_integer(column.type) or kinds.is_floating(column.type)
    return np.asarray(column) if plain and not column.null_count else column.to_pylist()


def _cells(column: arrow.ChunkedArray) -> Cells:
    if arrow.DataType.is_temporal(column.type):
        column = column.cast(STRING)
    return cells_of(_values(column))
