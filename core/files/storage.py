"""Saves and opens experiments and exported models. docs/format.md describes the file."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from core.base import archive, folders
from core.base.archive import HEADER
from core.base.errors import InputError
from core.base.frozen import replace
from core.files import sharing
from core.files.atomic import replacing
from core.files.consistency import check
from core.files.migrations import migrate
from core.files.overwriting import check_not_source, check_output
from core.training.experiment import Experiment
from core.training.stop import resolved, shared

SUFFIX = folders.SAVED_SUFFIX
FORMAT = 3
MOST_BYTES = 4_000_000_000
"""The most bytes to which a saved file may decompress."""
MOST_JSON_BYTES = 1_000_000_000
_MOST_HEADER_BYTES = 100_000


def is_saved(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def save(experiment: Experiment, path: str | Path, *, force: bool = False) -> None:
    """Save the whole experiment, with its data, as a file that `open_saved` and the window can open.

    Args:
        path: Where to write. A failure leaves an earlier file whole, and the data's source is never replaced.
        force: Whether to replace a file that was saved from the window.

    >>> perceptory.save(iris, "iris.perceptory")
    """
    check_output(path, experiment, force=force)
    experiment.encode_the_rest()
    _write(experiment, path, from_window=False)


def save_from_window(experiment: Experiment, path: str | Path) -> None:
    """Save to a path that the user confirmed, marking the file so that commands do not overwrite it."""
    check_not_source(path, experiment.dataset)
    _write(experiment, path, from_window=True)


def _write(experiment: Experiment, path: str | Path, from_window: bool) -> None:
    refusal = f"{path} was not written, as it could not be opened again"
    try:
        check(experiment)
    except (InputError, ValueError) as error:
        raise InputError(f"{refusal}: {error}") from error
    classifier = replace(experiment.classifier, training=None)
    experiment = replace(
        experiment, stops=shared(experiment.stops, experiment.dataset), classifier=classifier
    )
    header = json.dumps({"format": FORMAT, "window": from_window})
    with replacing(path) as file:
        entries = archive.pack(file, experiment, 1, {HEADER: header.encode()})
        _check_size(entries, refusal)


def export_model(
    experiment: Experiment, path: str | Path, *, keep_rare: bool = False, force: bool = False
) -> list[str]:
    """Save the model without its training items. Return sentences on what the file still reveals.

    Args:
        path: Where to write, as for `save`.
        keep_rare: Whether to keep the words and categories that only one item has. Otherwise a model of
            the user's own data is trained again without them, and the last sentence gives its new figure.
        force: Whether to replace a file that was saved from the window.

    >>> reveals = perceptory.export_model(iris, "model.perceptory")
    >>> len(perceptory.open_saved("model.perceptory").dataset)
    0
    """
    check_output(path, experiment, force=force)
    save(sharing.without_items(sharing.shared(experiment, keep_rare).experiment), path, force=force)
    return sharing.account(experiment, sharing.Output.MODEL, keep_rare).sentences


def open_saved(path: str | Path) -> Experiment:
    """Open the experiment or exported model at `path`. Raise InputError if it is damaged or too new.

    >>> perceptory.save(iris, "iris.perceptory")
    >>> len(perceptory.open_saved("iris.perceptory").dataset)
    150
    """
    try:
        file = Path(path).open("rb")  # noqa: SIM115 (only opening fails for a cause other than damage)
    except OSError as error:
        raise InputError(f"{path} could not be opened: {(error.strerror or str(error)).lower()}.") from error
    with file:
        _check_signature(file, path)
        with _as_damage(path, "it is cut short, or its list of parts is broken"):
            zipped = zipfile.ZipFile(file)
        version = _format(zipped, path)
        _check_size(zipped.infolist(), f"{path} is too large to open")
        with _as_damage(path):
            experiment = archive.unpack(zipped, migrate(archive.contents(zipped), version), Experiment)
            experiment = replace(experiment, stops=resolved(experiment.stops, experiment.dataset))
            check(experiment)
    return experiment if experiment.exported else experiment.with_training_items()


def _check_signature(file: IO[bytes], path: str | Path) -> None:
    with _as_damage(path):
        start = file.read(2)
    if not start:
        raise InputError(f"{path} is empty, so it is not a saved Perceptory file.")
    if start != b"PK":
        raise InputError(f"{path} is not a saved Perceptory file. Those are zip archives ending in {SUFFIX}.")


def _format(zipped: zipfile.ZipFile, path: str | Path) -> int:
    if HEADER not in zipped.namelist() or zipped.getinfo(HEADER).file_size > _MOST_HEADER_BYTES:
        raise InputError(f"{path} is a zip archive, but not a saved Perceptory file.")
    with _as_damage(path, "its format number is unreadable"):
        version = archive.contents(zipped, HEADER)["format"]
        if type(version) is not int or version < 1:
            raise ValueError(version)
    if version > FORMAT:
        raise InputError(
            f"{path} was saved by a newer Perceptory, in format {version}. This one reads up to format "
            f"{FORMAT}: update it to open the file."
        )
    return version


def _check_size(entries: list[zipfile.ZipInfo], refusal: str) -> None:
    texts = [entry for entry in entries if entry.filename == archive.CONTENTS]
    for what, parts, most in (
        ("it unpacks", entries, MOST_BYTES),
        ("its text unpacks", texts, MOST_JSON_BYTES),
    ):
        if (size := sum(entry.file_size for entry in parts)) > most:
            raise InputError(
                f"{refusal}: {what} to {size / 1e6:,.0f} MB, past the limit of {most / 1e6:,.0f} MB."
            )


@contextmanager
def _as_damage(path: str | Path, cause: str = "") -> Iterator[None]:
    """Turn any exception in the block into an InputError that says that the file is damaged."""
    try:
        yield
    except MemoryError:
        raise InputError(f"{path} is too large to open in the memory that is free.") from None
    except Exception as error:
        detail = cause or str(error).strip("\"'.")[:200] or "it ends too soon"
        raise InputError(f"{path} is damaged and cannot be opened: {detail}.") from error
