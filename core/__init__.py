"""Perceptory without its window. Only the names here are public; docs/api.md describes them."""

from importlib import import_module
from typing import TYPE_CHECKING

from core.base.errors import InputError, InputWarning

if TYPE_CHECKING:
    from core.api import (
        assign,
        evaluate,
        explain,
        export,
        from_items,
        get_encoder,
        importance,
        list_encoders,
        load,
        mark,
        predict,
        review,
        steps,
        train,
    )
    from core.data.dataset import Dataset
    from core.files.storage import export_model, open_saved, save
    from core.training.experiment import Experiment

__all__ = [
    "Dataset",
    "Experiment",
    "InputError",
    "InputWarning",
    "assign",
    "evaluate",
    "explain",
    "export",
    "export_model",
    "from_items",
    "get_encoder",
    "importance",
    "list_encoders",
    "load",
    "mark",
    "open_saved",
    "predict",
    "review",
    "save",
    "steps",
    "train",
]

if not TYPE_CHECKING:  # the type checker would take any misspelt name for one of these

    def __getattr__(name):
        """Import a public name on first use, since importing any module of `core` runs this file."""
        if name not in __all__:
            raise AttributeError(f"module 'core' has no attribute {name!r}")
        api = import_module("core.api")  # even for a saved file, since it lets results show as HTML
        return getattr(import_module("core.files.storage") if name in _STORAGE else api, name)

    _STORAGE = ("export_model", "open_saved", "save")

    def __dir__():
        return __all__
