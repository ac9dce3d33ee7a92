"""Second figures that put a validation figure in its place. Each trains the recipe once more."""

import numpy as np

from core.base.formatting import listed
from core.base.frozen import replace
from core.data.split import Part
from core.selection.trials import validated
from core.splitting.splitters.splitter import stratified
from core.training.preparation import Setup, prepare
from core.training.timeline import fit

NEAR_PERFECT = 0.97


def without_strong_columns(setup: Setup, accuracy: float) -> str:
    """Beside a near-perfect validation accuracy, give the figure without the columns that look too good."""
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
    return f"Without {listed(strong)}, the {recipe.criterion.noun} is {figure}."


def split_at_random(setup: Setup) -> str:
    """Beside a split by group or by time, say what a random split of the same items would have claimed."""
    if setup.split.kind == "random" or not len(setup.validation):
        return ""
    rows = np.flatnonzero(setup.split.parts != Part.TEST)
    shares = len(setup.train), len(setup.validation)
    parts = stratified(setup.dataset.labels[rows], rows, shares, setup.recipe.seed)
    figure = setup.examples.cached(
        "split at random",
        lambda: _figure(setup.on_rows(rows[parts == Part.TRAIN], rows[parts == Part.VALIDATION])),
    )
    return f"A random split would have claimed {figure}."


def _figure(setup: Setup) -> str:
    return setup.recipe.criterion.write(validated(setup, setup.classifier(fit(setup))))
