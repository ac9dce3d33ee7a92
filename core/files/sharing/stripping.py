"""Takes out of an experiment what its model does not need: its items, and the columns that are left out."""

import numpy as np

from core.base.frozen import replace
from core.data.dataset import Dataset
from core.data.items import Items, Table
from core.data.split import Split
from core.features.extractor import Extractor
from core.models.abilities import without_training_state
from core.training.experiment import Experiment


def without_items(experiment: Experiment) -> Experiment:
    """The model alone. Its dataset is built afresh, so that no new field of datasets can slip in."""
    data, classifier = experiment.dataset, experiment.classifier
    items = _emptied(_without_left_out(data.items, experiment), classifier.extractor)
    empty = Dataset(
        data.name,
        items,
        data.labels[:0],
        data.classes,
        data.label,
        data.text_columns,
        credit=data.credit,
        conventions=data.conventions,
    )
    return Experiment(
        empty,
        Split(np.zeros(0, np.int8)),
        replace(experiment.recipe, known_senders=()),
        replace(classifier, layout=empty.layout, model=without_training_state(classifier.model)),
        experiment.note,
        trained_on=experiment.training_counts,
        trained_weights=None if data.weights is None else experiment.class_totals,
    )


def without_left_out(experiment: Experiment) -> Experiment:
    """The experiment without the columns that are no features, for a page that lists whole items."""
    data, exercise = experiment.dataset, experiment.exercise
    if exercise and exercise.item is not None:
        exercise = replace(exercise, item=_without_left_out(exercise.item, experiment))
    items = _without_left_out(data.items, experiment)
    return replace(experiment, dataset=replace(data, items=items), exercise=exercise)


def _without_left_out(items: Items, experiment: Experiment) -> Items:
    """These items without the columns whose role in the experiment keeps them from being features."""
    dataset, recipe = experiment.dataset, experiment.recipe
    left_out = {*dataset.roles, recipe.group}.difference(recipe.used_columns(dataset))
    return items.with_table(Table(tuple(c for c in items.table.columns if c.name not in left_out)))


def _emptied(items: Items, extractor: Extractor) -> Items:
    """Words and categories that training never had go with the items, as do unread columns."""
    items = items.blank(0)
    columns = (
        replace(column, type=column.type.with_categories(extractor.known_categories.get(column.name, ())))
        for column in (items.table.columns if extractor.cells.any() else ())
    )
    return items.with_table(Table(tuple(columns)))
