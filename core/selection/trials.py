"""Fitting on train and scoring on validation, once or fold by fold. The test part is never read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from typing import NamedTuple

import numpy as np

from core.base.errors import InputError
from core.base.frozen import Array
from core.base.progress import report, watching
from core.data.split import Part
from core.models import MODELS
from core.training.classifier import FittedClassifier
from core.training.metrics import ACCURACY
from core.training.preparation import Setup
from core.training.recipe import Recipe
from core.training.timeline import fit

MOST_FOLDS = 20
MOST_PRODUCT_CELLS = 20_000_000


@contextmanager
def stage(activity: str, done: float, total: float) -> Iterator[None]:
    """Context for one of several jobs, in which progress is reported as `done` out of `total`."""
    outer = copy_context()
    report(activity, done / total)
    with watching(lambda _activity, _fraction: outer.run(report, activity, done / total)):
        yield


class Scores(NamedTuple):
    """How a trained model does. `train` and `validation` are by the recipe's metric."""

    train: float
    validation: float
    interval: tuple[float, float]
    items: int
    accuracy: tuple[float, float]
    baseline: float
    """The validation metric of a model that knows only the classes' shares."""
    effective_size: float
    """The size of the validation part when copies, or the rows of a group, count as one."""


def scores_of(setup: Setup, classifier: FittedClassifier) -> Scores:
    train, held_out = (sample.marked_by(classifier) for sample in (setup.train, setup.validation))
    by, accuracy = setup.recipe.chosen_metric, (ACCURACY(train), ACCURACY(held_out))
    items, baseline = len(setup.validation), setup.baseline(setup.validation)
    return Scores(
        by(train), by(held_out), by.interval(held_out), items, accuracy, baseline, held_out.effective_size
    )


def validated(setup: Setup, classifier: FittedClassifier) -> float:
    return setup.recipe.chosen_metric(setup.validation.marked_by(classifier))


def scored(setup: Setup) -> Scores:
    """Train the setup's model to the end, and score it on the training and validation parts."""
    return scores_of(setup, setup.classifier(fit(setup)))


def require_metric(recipe: Recipe) -> None:
    if recipe.metric == "log-loss" and not MODELS[recipe.model].spec.score_kind.has_probabilities:
        raise InputError(f"Log loss needs probabilities, and {recipe.model} gives only scores.")


def require_validation(setup: Setup) -> None:
    if not len(setup.validation):
        raise InputError(
            "The validation part is empty, so there is nothing to choose on. "
            "Give it a share of the split, such as 60/20/20."
        )


def affordable(setup: Setup, recipe: Recipe) -> bool:
    """Whether a recipe is cheap enough to try: it must not add product features to a large table."""
    added = "products" in recipe.features and "products" not in setup.recipe.features
    numbers = list(setup.dataset.layout.columns.values()).count("number")
    return not added or len(setup.train) * numbers**2 / 2 <= MOST_PRODUCT_CELLS


def folds(setup: Setup, count: int) -> Sequence[tuple[Array, Array]]:
    """The training and held-out rows of each fold, made by the setup's splitter outside the test part."""
    if not 2 <= count <= MOST_FOLDS:
        raise InputError(f"Cross-validation takes from 2 to {MOST_FOLDS} folds, not {count}.")
    found = setup.folds(np.flatnonzero(setup.split.parts != Part.TEST), count)
    if len(found) < 2:
        raise InputError("There are too few items outside the test part to cross-validate.")
    return found
