"""Permutation importance: what the metric loses on validation when one column is shuffled."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from core.base.errors import InputError
from core.base.frozen import Array, replace
from core.data.items import Items, Table
from core.data.split import Part
from core.selection.trials import require_metric, stage
from core.training.experiment import Experiment
from core.training.metrics import Z, bootstrap

SHUFFLES, MOST_ITEMS = 10, 5000
_RESAMPLES = 5
"""The bootstrap samples on which each shuffle is also scored, for the confidence interval."""


class Importance(NamedTuple):
    name: str
    importance: float
    """The mean loss in the metric over the shuffles, which is above 0 if the model needs the column."""
    interval: tuple[float, float]
    """The 95% interval, allowing for chance in both the shuffles and the validation items."""


def obstacle(experiment: Experiment) -> str:
    if experiment.exported:
        return "An exported model has no items whose columns could be shuffled."
    if experiment.dataset.items.is_pictured:
        return "Pictures have no columns to shuffle. Each verdict’s map shows what matters to it."
    if experiment.split.sizes()[1] < 2:
        return (
            "Importance is measured on the validation part. Give it a share of the split, such as 60/20/20."
        )
    return ""


def importances(
    experiment: Experiment, shuffles: int = SHUFFLES, most_items: int = MOST_ITEMS
) -> Iterator[Importance]:
    """Yield the permutation importance of each column that the model reads. A text counts as one."""
    if reason := obstacle(experiment):
        raise InputError(reason)
    require_metric(experiment.recipe)
    dataset, classifier, recipe = experiment.dataset, experiment.classifier, experiment.recipe
    random = np.random.default_rng([recipe.seed, 5])
    rows = np.sort(random.permutation(experiment.split.rows(Part.VALIDATION))[:most_items])
    items, metric = dataset.items.take(rows), recipe.chosen_metric
    orders = [random.permutation(len(rows)) for _ in range(shuffles)]
    units = experiment.split.units_of(rows)
    resamples = bootstrap(rows if units is None else units, shuffles * _RESAMPLES, random)
    by_shuffle = [resamples[start : start + _RESAMPLES] for start in range(0, len(resamples), _RESAMPLES)]

    def merits(shown: Items, samples: Iterable[Array]) -> Array:
        marked = classifier.marked(dataset.labels[rows], classifier.predict(shown), dataset.weights_of(rows))
        figures = np.array([metric(marked), *(metric(marked.take(sample)) for sample in samples)])
        return -figures if metric.is_loss else figures

    whole, *resampled = merits(items, resamples)
    if np.isnan(whole):
        raise InputError(f"The {metric.noun} is undefined on this validation part, which lacks a class.")
    before = np.column_stack([np.full(shuffles, whole), np.reshape(resampled, (shuffles, -1))])
    names: list[str | None] = [None] * (not classifier.extractor.cells.all())
    names += recipe.used_columns(dataset) if recipe.reads_columns else ()
    for done, name in enumerate(names):
        title = name or " + ".join(dataset.text_columns) or "text"
        with stage(f"Shuffling {title}", done, len(names)):
            after = [
                merits(_shuffled(items, name, order), own)
                for order, own in zip(orders, by_shuffle, strict=True)
            ]
        losses = before - after
        defined = losses[:, 1:][~np.isnan(losses[:, 1:])]
        mean, reach = float(losses[:, 0].mean()), Z * float(defined.std()) if len(defined) else 0.0
        yield Importance(title, mean, (mean - reach, mean + reach))


def _shuffled(items: Items, name: str | None, order: Array) -> Items:
    """Permute the column `name` by `order`, or permute the texts if `name` is None."""
    if name is None:
        return items.take(order).with_table(items.table)
    column = items.table[name]
    return items.with_table(items.table.filled_from(Table((replace(column, values=column.values[order]),))))


def by_importance(found: Iterable[Importance]) -> list[Importance]:
    return sorted(found, key=lambda each: -each.importance)
