"""What is written for a tab, even if no model stands for its recipe."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from core.base.errors import InputError
from core.base.frozen import replace
from core.data.dataset import Dataset
from core.data.split import Split
from core.models.model import HandSet
from core.training.experiment import Experiment
from core.training.preparation import prepare
from core.training.recipe import Recipe
from core.training.timeline import fit
from gui.state.controller import Controller


def keepsake(controller: Controller) -> Callable[[], Experiment]:
    """The tab as it is now. The function is for a lane, as it may have to train."""
    if made := controller.experiment():
        return lambda: made
    dataset, split, recipe = controller.dataset, controller.split, controller.recipe
    record = {name: getattr(controller, name) for name in ("note", "looks", "page", "probe")}
    # A run that was cancelled is kept at step 0, and one that is under way is finished.
    make = partial(_made, dataset, split, recipe, None if controller.player.stale else 0)
    return lambda: replace(make(), **record)


def _made(dataset: Dataset | None, split: Split | None, recipe: Recipe, until: int | None) -> Experiment:
    if dataset is None or split is None:
        raise InputError("The data is still being prepared. Save again in a moment.")
    if not dataset.classes:
        raise InputError("There is nothing to save yet. Add a labelled item first.")
    with suppress(InputError):
        setup = prepare(dataset, split, recipe)
        return Experiment.of(setup, fit(setup, until))
    # A recipe that cannot be trained must not cost the user their data.
    usual = Recipe().completed(dataset.kind).features
    setup = prepare(dataset, split, recipe.changed(model="baseline", features=usual, hand_set=HandSet()))
    return Experiment.of(setup, fit(setup))
