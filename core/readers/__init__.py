"""Users' files: `read` gives labelled data, and `read_inputs` gives items for a trained model.

Importing any one reader runs this file, so the others are imported only when a path is read.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.base.errors import InputError
from core.base.frozen import replace
from core.base.limits import TooLarge
from core.base.memory import release_freed_memory
from core.data.provenance import Source
from core.features.novelty import Expected
from core.readers.log import Collection, Correctable, Heading, Inputs, LoadResult, Preview, ReadLog
from core.readers.options import GUESS, Options, Role

__all__ = [
    "Correctable",
    "Expected",
    "Heading",
    "Inputs",
    "LoadResult",
    "Options",
    "Preview",
    "Role",
    "read",
    "read_inputs",
]


def read(path: str | os.PathLike[str], options: Options = GUESS) -> LoadResult:
    """Read a file or folder as a labelled dataset. Raise InputError, or Correctable if options may help."""
    from core.readers.formats.detect import load
    from core.readers.tables.datasets import classified, tabulate

    path, log = Path(path), ReadLog(options)
    with _blamed(path, log):
        source = load(path, log)
        name = _name(path)
        dataset = (
            classified(name, source, log) if isinstance(source, Collection) else tabulate(name, source, log)
        )
    del source
    release_freed_memory()
    return log.result(replace(dataset, sources=(Source.of(path, log.files),)))


def read_inputs(
    path: str | os.PathLike[str], expected: Expected, options: Options = GUESS, spools: bool = False
) -> Inputs:
    """Read items for a trained model to score, by the conventions of its training data.

    With `spools`, a large table is kept in temporary files, and memory holds only one column at a time.
    """
    from core.readers.formats.detect import load
    from core.readers.tables.matching import match

    path, log = Path(path), ReadLog(options, expected, spools=spools)
    with _blamed(path, log):
        return replace(match(load(path, log), log), files=tuple(log.files))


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
