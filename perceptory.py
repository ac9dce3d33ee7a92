"""Perceptory in Python: functions that train and explain classifiers, and a scikit-learn `Classifier`.

The examples in their docstrings begin with `iris = perceptory.train("iris")`.
"""

from typing import TYPE_CHECKING

import core

if TYPE_CHECKING:
    from core import *  # noqa: F403
    from core.estimator import Classifier as Classifier
else:
    __all__ = core.__all__

    def __getattr__(name):
        """Import a public name on first use, so that only the estimator needs scikit-learn."""
        if name == "Classifier":
            from core.estimator import Classifier

            return Classifier
        if name not in __all__:
            raise AttributeError(f"module 'perceptory' has no attribute {name!r}")
        return getattr(core, name)

    def __dir__():
        return [*__all__, "Classifier"]
