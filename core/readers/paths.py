"""A path in, and a dataset or a model's inputs out.

Importing any one reader runs this file, so the others are imported only when a path is read.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.base.errors import InputError
from core.base.limits import TooLarge
from core.data.dataset import Layout
from core.readers.log import ReadLog
from core.readers.options import GUESS, Options
from core.readers.results import Collection, Correctable, Inputs, Known, LoadResult


def read(path: str | os.PathLike[str], options: Options = GUESS) -> LoadResult:
    """Labelled data from a file, a folder or an archive. Raises InputError, or Correctable with a preview."""
    from core.readers.formats.detect import load
    from core.readers.tables.datasets import classified, tabulate

    path, log = Path(path), ReadLog(options)
    with _blamed(path, log):
        source = load(path, log)
        name = _name(path)
        dataset = (
            classified(name, source, log) if isinstance(source, Collection) else tabulate(name, source, log)
        )
    return LoadResult(dataset, log.guesses, log.preview(), tuple(log.skipped), log.written_counts)


def read_inputs(
    path: str | os.PathLike[str], layout: Layout, options: Options = GUESS, known: Known | None = None
) -> Inputs:
    """Items for a model with this layout.

    `known` gives the model's categories for each column, and its classes under the label's name, so that
    “Red” is taken for its “red”, and what it has never seen is pointed out.
    """
    from core.readers.formats.detect import load
    from core.readers.tables.matching import match

    path = Path(path)
    expected = (*layout.columns, layout.label) if layout.kind != "image" else (layout.label,)
    known = known or {}
    log = ReadLog(options, expected, layout.kind == "text", tuple(known.get(layout.label, ())))
    with _blamed(path, log):
        return match(load(path, log), layout, known, log)


def _name(path: Path) -> str:
    return os.fsencode(path.resolve().name if path.name in ("", "..") else path.name).decode(errors="replace")


@contextmanager
def _blamed(path: Path, log: ReadLog) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        message = f"{_name(path)}: {error}"
        if log.in_force:
            raise Correctable(message, log.preview()) from None
        raise type(error)(message) from None
    except OSError as error:
        raise InputError(f"{_name(path)}: It cannot be read: {error.strerror}.") from None
    except MemoryError:
        raise TooLarge(f"{_name(path)}: There is not enough memory to open it.") from None
