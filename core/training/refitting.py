"""Fits an experiment's recipe on every labelled item, for the model that is put to use."""

import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted
from core.base.frozen import replace
from core.data.split import Part
from core.training.experiment import Experiment
from core.training.preparation import Setup, prepare
from core.training.timeline import fit


def can_refit(experiment: Experiment) -> bool:
    """Whether there are labelled items that the model has not learnt from."""
    return any(experiment.split.sizes()[1:])


def refitted(experiment: Experiment) -> Experiment:
    """Retrain the same features, model and settings on all labelled items, validation and test included.

    The positive class and the metric stay. A threshold that was chosen on folds is chosen again. The result
    has no held-out items, so the original's figures are the estimate of how well it does.
    """
    if experiment.exported:
        raise InputError("An exported model has no items to refit on. Refit the saved experiment instead.")
    if not can_refit(experiment):
        return experiment
    split = replace(experiment.split, parts=np.full(len(experiment.dataset), Part.TRAIN, np.int8))
    setup = prepare(experiment.dataset, split, replace(experiment.recipe, split=(100, 0, 0)))
    return Experiment.of(setup, fit(setup, _stopping_step(experiment, setup)))


def refit_note(experiment: Experiment) -> str:
    dataset = experiment.dataset
    return f"The model was refitted on all {counted(len(dataset), f'labelled {dataset.noun}')}."


def _stopping_step(experiment: Experiment, wider: Setup) -> int | None:
    """The step at which to stop refitting, for a model stopped early: the same share of the longer run."""
    model = experiment.classifier.model
    if model.finished:
        return None
    planned = model.plan(experiment.setup().examples).steps
    if model.step >= planned:
        return None
    return round(model.step / planned * wider.untrained().plan(wider.examples).steps)
