"""Loads at the start what a process loads only once, so that it is not taken for growth later."""

import gc
import shutil
from importlib import import_module
from pkgutil import walk_packages

import gui
from core.encoders import store
from core.encoders.catalogue import ENCODERS
from core.encoders.photo import PhotoEncoder
from core.encoders.sentence import SentenceEncoder

_BUILDS = {"meaning": SentenceEncoder, "photo": PhotoEncoder}


def import_the_window():
    """The application also freezes its modules, so that no collection of garbage walks them."""
    for module in walk_packages(gui.__path__, "gui."):
        import_module(module.name)
    gc.freeze()


def lend_encoders(source, are_present):
    """Copies the encoders from the folder `source` into the run's own, and loads them; or takes them away."""
    shutil.rmtree(store.root(), ignore_errors=True)
    if are_present and source.is_dir():
        shutil.copytree(source, store.root())
        for name, build in _BUILDS.items():
            if store.is_usable(ENCODERS[name]):
                store.loaded(ENCODERS[name], build)
