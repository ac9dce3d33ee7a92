"""Every suitable model on one split, each at the best of a few recipes, ranked on validation."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from core.base.errors import InputError
from core.base.frozen import replace
from core.data.items import KINDS
from core.features.extractor import GROUPS
from core.models import MODELS
from core.models.hand_set import HandSet
from core.selection.trials import (
    Scores,
    affordable,
    require_metric,
    require_validation,
    scores_of,
    stage,
    validated,
)
from core.training.classifier import FittedClassifier
from core.training.preparation import Setup, prepare
from core.training.recipe import CHOOSE_THRESHOLD, CLASS_WEIGHT, Recipe, reads_meaning
from core.training.timeline import fit

AUTO = "auto"


@dataclass(frozen=True)
class Row:
    recipe: Recipe
    scores: Scores
    seconds: float
    """The training time, not counting the computation of features."""

    @property
    def merit(self) -> float:
        return self.recipe.chosen_metric.merit(self.scores.validation)

    @property
    def is_baseline(self) -> bool:
        return MODELS[self.recipe.model].spec.ignores_items


@dataclass(frozen=True)
class Unsuitable:
    model: str
    reason: str


def compare(setup: Setup, same_features: bool = False) -> Iterator[Row | Unsuitable]:
    """Yield each model's best validation result over a few recipes, or the reason why it cannot run."""
    require_validation(setup)
    kind, rows = setup.dataset.kind, len(setup.train)
    in_order = sorted(MODELS, key=lambda name: MODELS[name].spec.shortlist(kind, rows).rank)
    plan = {name: candidates(setup, name, same_features) for name in in_order}
    measured = {setup.recipe.features: setup}
    for done, (name, recipes) in enumerate(plan.items()):
        with stage(f"Trying {MODELS[name].spec.title}", done, len(plan)):
            result = _best_of(recipes, setup, measured)
        yield result


def ranked(results: Iterable[Row | Unsuitable]) -> list[Row]:
    """Sort the usable results best first. A model that only ties with the baseline stands below it."""
    rows = (result for result in results if isinstance(result, Row))
    return sorted(rows, key=lambda row: (-row.merit, not row.is_baseline))


def candidates(setup: Setup, model: str, same_features: bool = False, quick: bool = False) -> list[Recipe]:
    """The recipes at which to try a model: its shortlist, with the setup's extra feature groups kept."""
    present, kind = setup.recipe, setup.dataset.kind
    same_features |= kind == "photo"  # every model does best on the encoder's features, if it has them
    extras = tuple(name for name in present.features if GROUPS[name].extra or GROUPS[name].kind != kind)
    extras = tuple(name for name in extras if name != "meaning" or reads_meaning(model))
    # A threshold, or parameters set by hand, belong to the model that they were chosen for.
    settings = {name: value for name, value in present.settings.items() if name != "cutoff"}
    plain = replace(present, settings=settings, hand_set=HandSet())
    if MODELS[model].spec.ignores_items:
        plain = _as_baseline(plain)
    recipes = [present] if present.model == model and not quick else []
    shortlist = MODELS[model].spec.shortlist(kind, len(setup.train))
    listed = shortlist.candidates or [(KINDS[kind].default_features, {})]
    listed = [listed[place] for place in shortlist.quick] if quick else listed
    default_model, default_features = present.default_choice(kind)
    if model == default_model and default_features != (KINDS[kind].default_features,):
        listed = [(",".join(default_features), {}), *listed]
    for groups, chosen in listed:
        features = present.features if same_features else tuple(dict.fromkeys((*groups.split(","), *extras)))
        recipe = plain.changed(model=model, features=features).with_settings(chosen)
        if recipe not in recipes:
            recipes.append(recipe)
    return recipes


def _as_baseline(recipe: Recipe) -> Recipe:
    """Strip a recipe of what moves its decisions, so that the baseline scores as on other pages."""
    own = (CLASS_WEIGHT.name, CHOOSE_THRESHOLD.name)
    settings = {name: value for name, value in recipe.settings.items() if name not in own}
    return replace(recipe, settings=settings).deciding(costs=recipe.costs if recipe.metric == "cost" else ())


class Attempt(NamedTuple):
    merit: float
    seconds: float
    setup: Setup
    classifier: FittedClassifier

    def row(self) -> Row:
        return Row(self.setup.recipe, scores_of(self.setup, self.classifier), self.seconds)


def attempt(recipe: Recipe, setup: Setup, measured: dict[tuple[str, ...], Setup]) -> Attempt:
    """Train and validate one recipe. `measured` caches a setup for each choice of features."""
    require_metric(recipe)
    own = prepare(setup.dataset, setup.split, recipe, measured.get(recipe.features, setup))
    measured.setdefault(recipe.features, own)
    began = time.perf_counter()
    classifier = own.classifier(fit(own))
    seconds = time.perf_counter() - began
    return Attempt(recipe.chosen_metric.merit(validated(own, classifier)), seconds, own, classifier)


def _best_of(recipes: list[Recipe], setup: Setup, measured: dict[tuple[str, ...], Setup]) -> Row | Unsuitable:
    leader, reason = None, ""
    for recipe in (recipe for recipe in recipes if affordable(setup, recipe)):
        try:
            tried = attempt(recipe, setup, measured)
        except InputError as error:
            reason = reason or str(error)
            continue
        if leader is None or tried.merit > leader.merit:
            leader = tried
    return leader.row() if leader else Unsuitable(recipes[0].model, reason)


def search(setup: Setup, same_features: bool = False) -> Attempt:
    """The quick search behind `--model auto`: the best on validation of Compare's likeliest recipes.

    Of two that validate alike, the likelier wins.
    """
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
