"""Puts an encoder on this computer, from the Hugging Face Hub or from a folder, when the user asks for it."""

import errno
import os
import shutil
import tempfile
import time
from pathlib import Path

from core.base import folders
from core.base.errors import InputError
from core.base.progress import report
from core.encoders import store
from core.encoders.catalogue import Encoder, File

_LFS_POINTER = b"version https://git-lfs"
_ABANDONED_AFTER = 24 * 3600  # seconds


def install(encoder: Encoder, source: str | Path | None = None) -> None:
    """Download the encoder, or copy it from the folder `source`, unless an intact copy is here already.

    The files are gathered and checked in a temporary folder, so a failure or a cancellation changes nothing.
    """
    if source is None and store.is_intact(encoder):
        return
    root = store.root()
    try:
        root.mkdir(parents=True, exist_ok=True)
        for left in root.glob(f".{encoder.name}-*.partial"):  # as a killed process leaves them
            if time.time() - left.stat().st_mtime > _ABANDONED_AFTER:
                shutil.rmtree(left, ignore_errors=True)
        with tempfile.TemporaryDirectory(".partial", f".{encoder.name}-", root) as temporary:
            draft = Path(temporary, encoder.name)
            if source is None:
                _download(encoder, Path(temporary, "download"), draft)
            else:
                _copy(encoder, Path(source).expanduser(), draft)
            report("Installing the encoder")
            target = store.folder_of(encoder)
            if os.path.lexists(target) and not store.is_intact(encoder):
                target.rename(Path(temporary, "damaged"))
            if not target.exists():
                draft.rename(target)
    except OSError as error:
        if store.is_intact(encoder):  # another process has installed it meanwhile
            return
        cause = "the disk is full" if error.errno == errno.ENOSPC else (error.strerror or str(error)).lower()
        raise InputError(f"The “{encoder.name}” encoder could not be put in {root}: {cause}.") from error


def _download(encoder: Encoder, scratch: Path, draft: Path) -> None:
    if advice := store.library_advice():
        raise InputError(advice)
    from core.encoders import hub

    for file, path in hub.download(encoder, scratch):
        if not _is_copy(path, file):
            raise InputError(
                f"The download of {file.path} is damaged, since it does not have the expected hash. "
                "Nothing was installed. Try again."
            )
        path.rename(_place_for(file, draft))


def _copy(encoder: Encoder, source: Path, draft: Path) -> None:
    """Copy from a clone of the repository, a plain folder of the files, or another computer's encoders."""
    if not os.path.isdir(source):
        raise InputError(f"{source} is not a folder.")
    for number, file in enumerate(encoder.files):
        report("Copying the encoder", number / len(encoder.files))
        name = Path(file.path).name
        places = (source / file.path, source / name, source / encoder.name / file.path)
        path = next(filter(os.path.isfile, places), None)
        if path is None:
            raise InputError(f"{source} does not hold {name}, one of the files at {encoder.source}.")
        if not os.access(path, os.R_OK):
            raise InputError(f"{path} could not be read: permission denied.")
        if path.stat().st_size != file.size or not _is_copy(
            Path(shutil.copyfile(path, _place_for(file, draft))), file
        ):
            raise InputError(f"{path} {_fault(path, encoder)} Nothing was installed.")


def _place_for(file: File, draft: Path) -> Path:
    (draft / file.path).parent.mkdir(parents=True, exist_ok=True)
    return draft / file.path


def _is_copy(path: Path, file: File) -> bool:
    return folders.digest(path) == file.sha256


def _fault(path: Path, encoder: Encoder) -> str:
    with path.open("rb") as stream:
        if stream.read(len(_LFS_POINTER)) == _LFS_POINTER:
            return "only points to the real file. Run “git lfs pull” in that clone."
    return f"is damaged, or is not the file of {encoder.repository} at revision {encoder.revision[:7]}."
