"""What the user is told when something goes wrong, and the log that holds the rest."""

import logging
from functools import cache
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QStandardPaths

from core.base.errors import InputError, MissingEncoder

log = logging.getLogger("perceptory")


def data_folder() -> Path:
    """Gives the folder that holds the preferences, the log and the recovery copies."""
    root = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    folder = Path(root) / "Perceptory"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@cache
def log_file() -> Path:
    path = data_folder() / "perceptory.log"
    handler = RotatingFileHandler(path, maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.addHandler(handler)
    return path


def describe(error: BaseException) -> str:
    """Turn an exception into a sentence for a banner, and log it if it was unexpected."""
    if isinstance(error, MissingEncoder) and error.problem:
        return f"{error.problem} Get it from File ▸ Manage encoders."
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Try fewer features, or a smaller training share."
    path = log_file()
    log.error("Unexpected error", exc_info=error)
    return f"Perceptory hit a fault of its own ({type(error).__name__}: {error}). The details are in {path}."
