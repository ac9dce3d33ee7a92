"""Which files an output must never replace: data, and experiments that were saved from the window.

The rules go by records, and never by how a file looks. A dataset records the files that it was read from, a
saved file records whether the window wrote it, and a folder of data lists the outputs that were put in it.
"""

import json
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.base import archive, folders
from core.base.errors import InputError
from core.data.dataset import Dataset
from core.data.provenance import FilePath, Source, fingerprint
from core.files.atomic import write_text
from core.files.migrations import written_by_window
from core.training.experiment import Experiment

_TYPES = {
    *(".perceptory", ".html", ".htm", ".csv", ".tsv", ".txt", ".py", ".sql", ".md", ".xml", ".pdf", ".docx"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".json", ".jsonl", ".arff", ".parquet", ".libsvm", ".svm"),
    *(".eml", ".mbox", ".png", ".jpg", ".jpeg", ".bmp", ".gif", ".svg", ".zip", ".gz", ".bz2", ".xz", ".tar"),
}
"""The extensions that promise a type of file. Any other, such as `.out`, may hold anything."""
_NOT_OURS = "Only Perceptory’s own unchanged output is replaced there. Choose another name, or delete it."


@contextmanager
def guarded(out: FilePath, experiment: Experiment, *inputs: FilePath) -> Iterator[None]:
    """Wrap the writing of an output of the experiment, for which the `inputs` were read too.

    It first refuses as `check_output` does. Afterwards, an output that could be taken for data is listed in
    its folder, so that a rerun may replace it and no reading of that folder learns from it.
    """
    check_output(out, experiment, *inputs)
    yield
    sources = _sources(experiment)
    places = [*inputs, *(source.path for source in sources)]
    if _holds_bytes(out) and not _is_saved(out):
        among_data = any(_in_folder(out, place) for place in places)
        if among_data or any(_was_read(out, source) for source in sources):
            _list_as_output(Path(os.path.realpath(out)))


def check_output(
    out: FilePath, experiment: Experiment | None, *inputs: FilePath, force: bool = False
) -> None:
    """Refuse an output that would replace an input, the experiment's data, or work saved from the window.

    `force` allows only the last of these.
    """
    if not _holds_bytes(out):
        return
    if any(_same_file(out, place) for place in inputs):
        raise InputError(f"{out} is read by this command. Choose another name.")
    if any(_in_folder(out, place) for place in inputs):
        raise InputError(f"{out} lies in a folder that is read by this command. {_NOT_OURS}")
    sources = _sources(experiment) if experiment else []
    _check_sources(out, sources)
    if any(_in_folder(out, source.path) for source in sources):
        raise InputError(f"{out} lies in the folder that this experiment was made from. {_NOT_OURS}")
    if not force and _saved_from_window(out):
        raise InputError(
            f"{out} was saved from the window, and may hold labels and notes that exist nowhere else. "
            "Choose another name, or replace it with --force (in Python, force=True)."
        )


def check_not_source(out: FilePath, dataset: Dataset) -> None:
    """Refuse to replace a file that the dataset was read from, even if the user has agreed to."""
    if _holds_bytes(out):
        _check_sources(out, _own_sources(dataset))


def check_extension(out: FilePath, own: Iterable[str]) -> None:
    """Refuses a name that ends like another type of file than those with the `own` extensions."""
    if (suffix := Path(out).suffix.lower()) in _TYPES.difference(own):
        raise InputError(
            f"{out} must not end in {suffix}, which is another type of file. Use {next(iter(own))}."
        )


def _sources(experiment: Experiment) -> list[Source]:
    datasets = [experiment.dataset, *(s.data for s in experiment.stops if isinstance(s.data, Dataset))]
    return [source for dataset in dict.fromkeys(datasets) for source in _own_sources(dataset)]


def _own_sources(dataset: Dataset) -> tuple[Source, ...]:
    """A dataset's recorded sources. An exported model, which holds no path, has only its data's name."""
    return dataset.sources or (() if len(dataset) else (Source(dataset.name),))


def _check_sources(out: FilePath, sources: Iterable[Source]) -> None:
    if any(_was_read(out, source) for source in sources):
        raise InputError(f"{out} holds the data that this experiment was made from. Choose another name.")


def _was_read(out: FilePath, source: Source) -> bool:
    """Whether the file is one of the source's: in its old place, moved, renamed, or in a copied folder."""
    real, own_fingerprint = Path(os.path.realpath(out)), fingerprint(out)
    own_name, is_output = _name(str(real)), folders.is_own_output(real)
    if not source.files:
        moved = (
            _is_gone(source.path) and _name(source.path) in map(_name, real.parts[1:]) and not _is_saved(out)
        )
        return not is_output and (moved or _same_file(out, source.path) or _in_folder(out, source.path))
    for path, recorded in source.files.items():
        same_name, same_content = _name(path) == own_name, recorded == own_fingerprint
        if same_name and same_content:
            return True
        if (same_content or (same_name and not is_output)) and (_is_gone(path) or _same_file(out, path)):
            return True
    return False


def _in_folder(out: FilePath, folder: FilePath) -> bool:
    """Whether reading the folder would come upon the file, directly or through a link."""
    real = Path(os.path.realpath(out))
    if not os.path.isdir(folder) or _is_saved(real) or folders.is_own_output(real):
        return False
    if Path(os.path.realpath(folder)) in real.parents:
        return True
    with suppress(OSError):
        listing = folders.walk(Path(folder))
        return any(_same_file(real, os.path.join(place, name)) for place, names in listing for name in names)
    return False


def _saved_from_window(path: FilePath) -> bool:
    """Whether the file is an experiment that the window saved. False if it is too damaged to say."""
    try:
        with zipfile.ZipFile(path) as zipped:
            header = archive.contents(zipped, archive.HEADER)
            return (
                bool(header["window"]) if "window" in header else written_by_window(archive.contents(zipped))
            )
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError):
        return False


def _list_as_output(path: Path) -> None:
    listed = folders.listed_outputs(path.parent)
    present = {name: digest for name, digest in listed.items() if (path.parent / name).exists()}
    write_text(path.parent / folders.OUTPUT_LIST, json.dumps(present | {path.name: folders.digest(path)}))


def _holds_bytes(path: FilePath) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0


def _is_saved(path: FilePath) -> bool:
    return Path(path).suffix.lower() == folders.SAVED_SUFFIX


def _same_file(one: FilePath, other: FilePath) -> bool:
    return os.path.exists(other) and os.path.samefile(one, other)


def _is_gone(path: str) -> bool:
    return not (os.path.isabs(path) and os.path.exists(path))


def _name(path: str) -> str:
    """The last part of a path that may come from another system, whose names may ignore case."""
    return path.replace("\\", "/").rpartition("/")[2].casefold()
