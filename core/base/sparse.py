"""`scipy.sparse`, imported on first use: it takes a sixth of the start-up, and only text needs it."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    value = globals()[name] = getattr(import_module("scipy.sparse"), name)
    return value
