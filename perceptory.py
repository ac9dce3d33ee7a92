"""Perceptory in Python: everything that `core` offers, and `Classifier`, a scikit-learn estimator."""

from typing import TYPE_CHECKING

import core

if TYPE_CHECKING:
    from core import *  # noqa: F403
    from core.estimator import Classifier as Classifier
else:
    __all__ = core.__all__

    def __getattr__(name):
        """The estimator is imported on first use, so that nothing else needs scikit-learn."""
        if name == "Classifier":
            from core.estimator import Classifier

            return Classifier
        if name not in __all__:
            raise AttributeError(f"module 'perceptory' has no attribute {name!r}")
        return getattr(core, name)

    def __dir__():
        return [*__all__, "Classifier"]
