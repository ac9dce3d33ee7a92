"""Which files an output must never replace."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from core.base.errors import InputError
from core.base.frozen import replace
from core.data.dataset import Dataset

Place = str | os.PathLike[str]
_TYPES = {
    *(".perceptory", ".html", ".htm", ".csv", ".tsv", ".txt", ".py", ".sql", ".md", ".xml", ".pdf", ".docx"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".json", ".jsonl", ".arff", ".parquet", ".libsvm", ".svm"),
    *(".eml", ".mbox", ".png", ".jpg", ".jpeg", ".bmp", ".gif", ".svg", ".zip", ".gz", ".bz2", ".xz", ".tar"),
}
"""These extensions promise a type of file. Any other, such as `.out`, may hold anything."""
_GLANCE = 100_000  # bytes


def sourced(dataset: Dataset, path: Place) -> Dataset:
    """Gives the dataset with a record of the file or folder that it was read from."""
    return replace(dataset, sources=(*dataset.sources, os.path.abspath(path)))


def check_extension(out: Place, own: Iterable[str]) -> None:
    """Refuses a name that ends like another type of file than those with the `own` extensions."""
    if (suffix := Path(out).suffix.lower()) in _TYPES.difference(own):
        raise InputError(
            f"{out} must not end in {suffix}, which is another type of file. Use {next(iter(own))}."
        )


def check_not_source(out: Place, dataset: Dataset) -> None:
    """A source that has moved, or that a format 1 file never recorded, is known by the dataset's name."""
    sources = [source for source in dataset.sources if os.path.exists(source)]
    namesake = not sources and Path(out).name == dataset.name and _is_data(out)
    if namesake or any(belongs_to(out, source) for source in sources):
        raise InputError(f"{out} holds the data that this experiment was made from. Choose another name.")


def belongs_to(out: Place, source: Place) -> bool:
    """Says whether writing `out` would replace the source file, or one of a source folder's own files."""
    if not (os.path.isfile(out) and os.path.exists(source)):
        return False
    inside = Path(os.path.realpath(source)) in Path(os.path.realpath(out)).parents
    return os.path.samefile(out, source) or (inside and _is_data(out))


def _is_data(path: Place) -> bool:
    """A saved file, a report or a file of verdicts is earlier output, which a new run may replace."""
    if os.path.isfile(path) and Path(path).suffix.lower() != ".perceptory":
        with suppress(OSError), open(path, "rb") as file:
            start = file.read(_GLANCE)
            return b"verdict" not in start.partition(b"\n")[0] and b'content="Perceptory"' not in start
    return False
