"""Other runs on the same points: the same recipe in other orders, and a second model under one playhead."""

from core.base.frozen import Array, replace
from core.selection.trials import stage
from core.training.preparation import Setup, prepare
from core.training.recipe import Recipe
from core.training.timeline import Timeline, fit
from core.views.boundary.plane import Plane
from core.views.boundary.regions import Window, regions

ORDERS = 12


def in_other_orders(setup: Setup) -> list[Setup]:
    """Setups that train on the same split, each with its examples shuffled by another seed."""
    shuffled = setup.recipe.with_settings({"shuffle": True})
    recipes = (replace(shuffled, seed=(shuffled.seed + n) % 2**63) for n in range(1, ORDERS + 1))
    return [prepare(setup.dataset, setup.split, recipe, setup) for recipe in recipes]


def final_borders(setup: Setup, plane: Plane, window: Window) -> list[Array]:
    found = []
    for done, other in enumerate(in_other_orders(setup)):
        with stage("Training in other orders", done, ORDERS):
            found.append(regions(other.classifier(fit(other)), plane, window, 0.3).borders)
    return found


def run_beside(setup: Setup, beside: Recipe) -> Timeline:
    """Trains that recipe's model, features and settings on this setup's points and split."""
    own = replace(beside, data=setup.recipe.data, columns=setup.recipe.columns, seed=setup.recipe.seed)
    own = replace(own, positive=setup.recipe.positive)
    declared = {setting.name for setting in own.declared()}
    own = replace(own, settings={name: value for name, value in own.settings.items() if name in declared})
    return Timeline.begin(prepare(setup.dataset, setup.split, own, setup)).advanced(2**62)


def matching_step(step: int, own: Timeline, other: Timeline) -> int:
    """The step of the `other` run to show beside `step`: the same one, or the same share of its length."""
    if step >= own.last_step:
        return other.last_step
    alike = own.plan.unit == other.plan.unit or own.plan.steps == other.plan.steps
    return min(step, other.last_step) if alike else -(-step * other.last_step // own.last_step)
