"""Studies of one recipe: a setting swept, folds, the amount of data, and each feature group.

Each gives its results one by one, so that they can be drawn as they arrive.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.base.errors import InputError
from core.base.frozen import replace
from core.base.settings import Setting, Settings, Value
from core.evaluation.metrics import ratio
from core.features.extractor import GROUPS, STANDARDIZE, groups_for
from core.features.table import Columns
from core.models import MODELS
from core.models.abilities import Retunable, Sweepable, can_retune
from core.selection.trials import (
    Scores,
    affordable,
    folds,
    require_metric,
    require_validation,
    scored,
    scores_of,
    stage,
    validated,
)
from core.training.metrics import ACCURACY, Metric, effective_size, wilson
from core.training.preparation import Setup, prepare
from core.training.recipe import Recipe
from core.training.timeline import fit

_MOST_EXAMPLES_SEEN = 300_000
"""The most examples that one run may see in a sweep over the number of passes."""
_MOST_COLUMNS = 40
LEARNING_POINTS = 10


class Trial(NamedTuple):
    """One point of a study: the value that was tried, followed by the fields of its `Scores`."""

    value: Value
    train: float
    validation: float
    interval: tuple[float, float]
    items: int
    accuracy: tuple[float, float]
    baseline: float
    effective_size: float


def sweepable(recipe: Recipe, settings: Settings) -> list[Setting]:
    """The settings that have an effect under this recipe, with the likeliest to matter first."""
    model = MODELS[recipe.model]
    scaled = recipe.can_standardise(settings)
    idle = Columns.settings if recipe.is_textbook_work or model.spec.ignores_items else ()
    of_features = (setting for setting in recipe.feature_settings() if setting not in idle)
    own = (*model.spec.settings, *of_features, *([STANDARDIZE] if scaled else []))
    usable = (s for s in own if s.applies(settings) and (s.stops or s.choices or isinstance(s.default, bool)))
    return sorted(usable, key=lambda setting: (not setting.stops, setting.name != "penalty"))


def values(setting: Setting, present: Value, training_rows: int) -> list[Value]:
    """The default values over which to sweep a setting, including its present one."""
    if isinstance(setting.default, bool):
        return [False, True]
    if not setting.stops:
        return list(dict.fromkeys((*setting.choices, present)))
    rows = max(training_rows, 1)
    most = {"passes": max(_MOST_EXAMPLES_SEEN / rows, 10), "neighbours": rows}.get(setting.name, np.inf)
    return sorted({present, *(setting.check(stop) for stop in setting.stops if stop <= most)}, key=float)


def sweep(
    setup: Setup, name: str, over: Sequence[Value] | None = None, fold_count: int = 0
) -> Iterator[Trial]:
    """Yield a trial for each usable value of a setting, scored on validation or on `fold_count` folds."""
    require_metric(setup.recipe)
    setting = _swept(setup, name)
    tried = [
        setting.check(value) for value in over or values(setting, setup.settings[name], len(setup.train))
    ]
    setups = [setup]
    if fold_count:
        with stage("Fitting each fold’s features", 0, 1):
            setups = [setup.on_rows(*fold) for fold in folds(setup, fold_count)]
    require_validation(setups[0])
    # A threshold that is chosen on folds has to be chosen again for each value.
    quick = can_retune(setup.model_class, name) and not setup.chooses_threshold
    runs = [(_retunings if quick else _refits)(each, name, tried) for each in setups]
    for trials in zip(*runs, strict=True):
        if all(trials):
            yield pooled([trial for trial in trials if trial], setup.recipe.chosen_metric)


def _swept(setup: Setup, name: str) -> Setting:
    offered = {setting.name: setting for setting in sweepable(setup.recipe, setup.settings)}
    if name in offered:
        return offered[name]
    recipe = setup.recipe
    for setting in recipe.declared():
        if setting.name == name and setting.when and not setting.applies(setup.settings):
            other, needed = setting.when
            needs = " or ".join(str(value).lower() for value in needed)
            raise InputError(f"{name} has an effect only when {other} is {needs}.")
    advice = f"Choose from: {', '.join(offered)}." if offered else "It has nothing to tune."
    advice = recipe.model_advice(name, setup.dataset.kind) + advice
    raise InputError(f"“{name}” cannot be swept for {recipe.model} on {', '.join(recipe.features)}. {advice}")


def _refits(setup: Setup, name: str, tried: Sequence[Value]) -> Iterator[Trial | None]:
    for done, value in enumerate(tried):
        try:
            with stage(f"Trying {name} = {str(value).lower()}", done, len(tried)):
                setup = prepare(setup.dataset, setup.split, setup.recipe.with_settings({name: value}), setup)
                trial: Trial | None = Trial(value, *scored(setup))
        except InputError:  # such as a multinomial likelihood for negative numbers
            trial = None
        yield trial


def _retunings(setup: Setup, name: str, tried: Sequence[Value]) -> Iterator[Trial | None]:
    """Yield a trial for each value of a setting that the model can change without training again."""
    model, samples = fit(setup), (setup.train, setup.validation)
    pairs = [(sample.x, sample.y) for sample in samples]
    plain = setup.recipe.chosen_metric is ACCURACY and setup.recipe.deciding() == setup.recipe
    plain = plain and setup.dataset.weights is None
    assert isinstance(model, Retunable)
    found = model.sweep(name, tried, pairs) if plain and isinstance(model, Sweepable) else {}
    items = len(setup.validation)
    baseline, units = setup.baseline(setup.validation), setup.validation.units
    size = items if units is None else effective_size(np.bincount(units))
    for done, value in enumerate(tried):
        if value in found:
            train, validation = found[value]
            scores = Scores(
                train, validation, wilson(validation, size), items, (train, validation), baseline, size
            )
        else:
            with stage(f"Trying {name} = {value}", done, len(tried)):
                scores = scores_of(setup, setup.classifier(model.retuned(name, value)))
        yield Trial(value, *scores)


def pooled(trials: Sequence[Trial], metric: Metric) -> Trial:
    """Combine the trials of several folds into one, weighting each by its held-out items."""
    if len(trials) == 1:
        return trials[0]
    items = sum(trial.items for trial in trials)
    right = sum(round(trial.accuracy[1] * trial.items) for trial in trials) / items
    accuracy = float(np.mean([trial.accuracy[0] for trial in trials])), right
    defined = [trial for trial in trials if not math.isnan(trial.validation)] or trials
    shares = np.array([trial.items for trial in defined]) / sum(trial.items for trial in defined)
    baseline = float(shares @ [trial.baseline for trial in defined])
    value, size = trials[0].value, sum(trial.effective_size for trial in trials)
    if metric is ACCURACY:
        return Trial(value, *accuracy, wilson(right, size), items, accuracy, baseline, size)
    figure = float(shares @ [trial.validation for trial in defined])
    reach = float(np.linalg.norm(shares * [np.ptp(trial.interval) / 2 for trial in defined]))
    train = float(np.mean([trial.train for trial in defined]))
    return Trial(value, train, figure, metric.around(figure, reach), items, accuracy, baseline, size)


def best(trials: Iterable[Trial], present: Value | None = None, metric: Metric = ACCURACY) -> Trial:
    """The trial that validates best. A tie goes to the `present` value, or else to the middle one."""
    trials = list(trials)
    if not trials:
        raise InputError("None of these values can be used with this data.")
    top = max(metric.merit(trial.validation) for trial in trials)
    tied = [trial for trial in trials if metric.merit(trial.validation) == top]
    return next((trial for trial in tied if trial.value == present), tied[(len(tied) - 1) // 2])


def cross_validate(setup: Setup, fold_count: int = 5) -> Iterator[Trial]:
    """Cross-validate on all but the test part, yielding a trial for each fold, numbered from 1."""
    require_metric(setup.recipe)
    fold_rows = folds(setup, fold_count)
    for done, (train, held_out) in enumerate(fold_rows):
        with stage(f"Fold {done + 1} of {len(fold_rows)}", done, len(fold_rows)):
            trial = Trial(done + 1, *scored(setup.on_rows(train, held_out)))
        yield trial


def learning_curve(setup: Setup) -> Iterator[Trial]:
    """Yield trials on ever larger stratified subsets of the training part. The value is their size."""
    require_validation(setup)
    require_metric(setup.recipe)
    rows, labels = setup.train.rows, setup.train.y
    shuffled = np.random.default_rng(setup.recipe.seed).permutation(len(rows))
    turns = np.zeros(len(rows))
    for label in np.unique(labels):
        members = shuffled[labels[shuffled] == label]
        turns[members] = ratio(np.arange(len(members)), len(members))
    queue = rows[np.argsort(turns, kind="stable")]
    fewest = min(max(2 * len(setup.dataset.classes), len(rows) // 200), len(rows))
    sizes = np.unique(np.geomspace(fewest, len(rows), LEARNING_POINTS).round().astype(int)).tolist()
    for done, size in enumerate(sizes):
        with stage(f"Training on {size:,} of {len(rows):,}", done, len(sizes)):
            figures = scored(setup.on_rows(queue[:size], setup.validation.rows))
        yield Trial(size, *figures)


class Contribution(NamedTuple):
    """The chosen metric on validation, with and without one feature group, or one column of a table."""

    name: str
    used: bool
    with_it: float
    without_it: float
    other: Recipe | None
    """The recipe that drops it if it is used, and adds it if not. None if nothing would be left."""
    gain: float
    """The improvement in the metric from having it, which is above 0 if it helps."""


def contributions(setup: Setup) -> Iterator[Contribution]:
    """Ablation study: yield the validation metric with and without each feature group and column."""
    require_validation(setup)
    require_metric(setup.recipe)
    changes = [change for change in _changes(setup) if not change[2] or affordable(setup, change[2])]
    with stage("Training the present recipe", 0, len(changes) + 1):
        present = validated(setup, setup.classifier(fit(setup)))
    for done, (name, used, recipe) in enumerate(changes, 1):
        changed = setup.baseline(setup.validation)
        if recipe:
            try:
                with stage(f"{'Without' if used else 'With'} {name}", done, len(changes) + 1):
                    other = prepare(setup.dataset, setup.split, recipe, setup)
                    changed = validated(other, other.classifier(fit(other)))
            except InputError:
                continue
        with_it, without_it = (present, changed) if used else (changed, present)
        gain = without_it - with_it if setup.recipe.chosen_metric.is_loss else with_it - without_it
        yield Contribution(name, used, with_it, without_it, recipe, gain)


def _changes(setup: Setup) -> Iterator[tuple[str, bool, Recipe | None]]:
    recipe, items = setup.recipe, setup.dataset.items
    for name, group in GROUPS.items():
        if name in recipe.features:
            rest = tuple(other for other in recipe.features if other != name)
            yield group.title, True, recipe.changed(features=rest) if rest else None
        elif group in groups_for(items):
            yield group.title, False, recipe.changed(features=(*recipe.features, name))
    if recipe.reads_columns and 1 < len(items.table.columns) <= _MOST_COLUMNS:
        names = [column.name for column in items.table.columns]
        chosen, usual = set(setup.columns), replace(recipe, columns=()).used_columns(setup.dataset)
        for name in names:
            kept = tuple(each for each in names if each in chosen ^ {name})
            other = replace(recipe, columns=() if kept == usual else kept)
            yield f"Column “{name}”", name in chosen, other if kept else None
