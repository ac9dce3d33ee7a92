"""Sanity checks of a validation score, each of which trains a variant of the recipe."""

import numpy as np

from core.base.formatting import listed, quoted
from core.base.frozen import replace
from core.data.split import Part
from core.selection.trials import validated
from core.splitting.splitters.splitter import stratified
from core.training.preparation import Setup, prepare
from core.training.timeline import fit

NEAR_PERFECT = 0.97


def without_strong_columns(setup: Setup, accuracy: float) -> str:
    """If `accuracy` is nearly perfect, retrain without suspiciously strong columns and word the score."""
    dataset, recipe = setup.dataset, setup.recipe
    used = setup.columns if recipe.reads_columns else ()
    strong = [name for name in used if name in dataset.roles and dataset.roles[name].kind == "strong"]
    others = tuple(name for name in used if name not in strong)
    if not (strong and others and accuracy >= NEAR_PERFECT):
        return ""
    figure = setup.examples.cached(
        "without strong columns",
        lambda: _figure(prepare(dataset, setup.split, replace(recipe, columns=others))),
    )
    return (
        f"Without {listed(strong)}, the {recipe.chosen_metric.noun} is {recipe.chosen_metric.write(figure)}."
    )


def split_at_random(setup: Setup, own: float) -> str:
    """For a split by group or time, compare its `own` score with a random split's. Otherwise ""."""
    if setup.split.kind == "random" or not len(setup.validation):
        return ""
    rows = np.flatnonzero(setup.split.parts != Part.TEST)
    shares = len(setup.train), len(setup.validation)
    parts = stratified(setup.dataset.labels[rows], rows, shares, setup.recipe.seed)
    figure = setup.examples.cached(
        "split at random",
        lambda: _figure(setup.on_rows(rows[parts == Part.TRAIN], rows[parts == Part.VALIDATION])),
    )
    metric = setup.recipe.chosen_metric
    verdict = "which may flatter it" if metric.merit(figure) > metric.merit(own) else "which is no better"
    return (
        f"Checked on {setup.dataset.noun}s picked at random, ignoring {quoted(setup.split.column)}, "
        f"it would score {metric.write(figure)}, {verdict}."
    )


def _figure(setup: Setup) -> float:
    return validated(setup, setup.classifier(fit(setup)))
