"""The quick search behind `--model auto`: Compare's likeliest recipes, without its slow long shots."""

from core.base.errors import InputError
from core.models import MODELS
from core.selection.comparison import Attempt, attempt, candidates
from core.selection.trials import affordable, require_validation, stage
from core.training.preparation import Setup

AUTO = "auto"


def search(setup: Setup, same_features: bool = False) -> Attempt:
    """The best on validation by the recipe's metric. Of two that validate alike, the likelier wins."""
    require_validation(setup)
    lists = {
        name: model.spec.shortlist(setup.dataset.kind, len(setup.train)) for name, model in MODELS.items()
    }
    recipes = [
        recipe
        for name in sorted(lists, key=lambda name: lists[name].rank)
        for recipe in candidates(setup, name, same_features, quick=True)
        if affordable(setup, recipe)
    ]
    measured, leader, refusals = {setup.recipe.features: setup}, None, []
    for done, recipe in enumerate(recipes):
        try:
            with stage(f"Trying {MODELS[recipe.model].spec.title}", done, len(recipes)):
                tried = attempt(recipe, setup, measured)
        except InputError as error:
            refusals.append(error)
            continue
        if leader is None or tried.merit > leader.merit:
            leader = tried
    if leader is None:
        raise refusals[0]
    return leader
