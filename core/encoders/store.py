"""The folder in which this computer keeps its encoders: finding, checking, loading and removing them."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar, cast

import platformdirs

from core.base.errors import InputError, MissingEncoder
from core.encoders.catalogue import ENCODERS, Encoder, File

T = TypeVar("T")
FOLDER_VARIABLE = "PERCEPTORY_ENCODERS"
INSTALLED, DAMAGED, ABSENT = "on this computer", "damaged", "not on this computer"


def root() -> Path:
    usual = platformdirs.user_data_path("Perceptory", appauthor=False) / "encoders"
    return Path(os.environ.get(FOLDER_VARIABLE) or usual).expanduser()


def folder_of(encoder: Encoder) -> Path:
    return root() / encoder.name


def is_installed(encoder: Encoder) -> bool:
    """Whether its files are here at their full sizes. This is quick, since it reads none of them."""
    paths = {folder_of(encoder) / file.path: file.size for file in encoder.files}
    return all(os.path.isfile(path) and path.stat().st_size == size for path, size in paths.items())


def is_usable(encoder: Encoder) -> bool:
    """Whether its files and its libraries are both here. This is quick enough for the GUI thread."""
    return is_installed(encoder) and all(map(find_spec, encoder.libraries))


def is_intact(encoder: Encoder) -> bool:
    """Whether its files are here and have the right hashes."""
    return all(_verified(folder_of(encoder), file) for file in encoder.files)


def listing() -> list[dict[str, Any]]:
    """Describe every encoder as plain data, with whether an intact copy is on this computer."""
    facts = ("name", "purpose", "size", "source", "revision", "licence")
    return [
        {fact: getattr(each, fact) for fact in facts}
        | {"hash": each.digest, "folder": str(folder_of(each)), "installed": is_intact(each)}
        for each in ENCODERS.values()
    ]


def library_advice(*encoders: Encoder) -> str:
    """A sentence with the command that installs what downloading and running these needs, or "" if none."""
    needed = ("huggingface_hub", *(name for each in encoders for name in each.libraries))
    if not (missing := {name for name in needed if not find_spec(name)}):
        return ""
    if missing == {"onnxruntime"} and sys.version_info >= (3, 15):  # where pyproject.toml leaves it out
        return (
            "The meaning encoder needs the library onnxruntime. Install Perceptory with Python 3.11 to 3.14."
        )
    project = Path(__file__).parents[2]
    is_checkout = (project / "pyproject.toml").is_file()
    words = [sys.executable, "-m", "pip", "install"]
    words += ["-e", f"{project}[encoders]"] if is_checkout else [".[encoders]"]
    command = subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
    where = "" if is_checkout else " in the folder that you installed Perceptory from"
    return f"Encoders need libraries that are not installed. Run this{where}: {command}"


def state_of(encoder: Encoder, intact: bool) -> str:
    return INSTALLED if intact else DAMAGED if os.path.exists(folder_of(encoder)) else ABSENT


def require(encoder: Encoder) -> None:
    """Raise `MissingEncoder` unless the encoder is usable."""
    if not is_installed(encoder):
        raise _missing(encoder)
    if not is_usable(encoder):
        raise MissingEncoder(library_advice(encoder))


def loaded(encoder: Encoder, build: Callable[[dict[str, bytes]], T]) -> T:
    """Call `build` with the contents of the encoder's files, by path, once their hashes have been checked.

    The result is kept while the files stay as they are. Raises `MissingEncoder` if they cannot be used.
    """
    require(encoder)
    folder = folder_of(encoder)
    changed = tuple((folder / file.path).stat().st_mtime_ns for file in encoder.files)
    return cast(T, _built(encoder, build, folder, changed))


@lru_cache(maxsize=2)
def _built(encoder: Encoder, build: Callable[..., Any], folder: Path, changed: tuple[int, ...]) -> Any:
    contents = {file.path: _verified(folder, file) for file in encoder.files}
    if not all(contents.values()):
        raise _missing(encoder)
    return build(contents)


def _verified(folder: Path, file: File) -> bytes:
    """The file's contents, or nothing if it cannot be read or has the wrong hash."""
    try:
        contents = (folder / file.path).read_bytes()
    except OSError:
        return b""
    return contents if hashlib.sha256(contents).hexdigest() == file.sha256 else b""


def _missing(encoder: Encoder) -> MissingEncoder:
    problem = (
        f"The “{encoder.name}” encoder ({encoder.megabytes}) is needed to read new items, "
        f"and it is {state_of(encoder, intact=False)}."
    )
    libraries = library_advice(encoder)
    command = f"Get it with: perceptory encoders --get {encoder.name}"
    error = MissingEncoder("\n".join(filter(None, (problem, libraries, command))))
    error.name, error.problem = encoder.name, problem
    return error


def remove(encoder: Encoder) -> None:
    """Delete the encoder from this computer. Saved experiments keep their vectors."""
    try:
        shutil.rmtree(folder_of(encoder))
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"{folder_of(encoder)} could not be removed: {error.strerror or error}.") from error
