"""A model that can be shared without the items that it learnt from."""

import numpy as np

from core.base.formatting import counted
from core.base.frozen import replace
from core.data.dataset import Dataset
from core.data.items import Images, Items, Table, Texts
from core.data.split import Split
from core.features.extractor import Extractor
from core.features.table import Columns
from core.features.text.bags import Bag
from core.features.text.cues import Cues
from core.training.experiment import Experiment

_NO_ROWS = np.zeros(0, np.intp)


def without_items(experiment: Experiment) -> Experiment:
    data, classifier = experiment.dataset, experiment.classifier
    items = _emptied(data.items, classifier.extractor)
    units = {name: unit for name, unit in data.conventions.units.items() if name in items.table}
    empty = Dataset(
        data.name,
        items,
        data.labels[:0],
        data.classes,
        data.label,
        data.text_columns,
        credit=data.credit,
        conventions=replace(data.conventions, units=units),
    )
    return Experiment(
        empty,
        Split(np.zeros(0, np.int8)),
        replace(experiment.recipe, known_senders=()),
        replace(classifier, layout=empty.layout, model=classifier.model.for_export()),
        experiment.note,
        trained_on=experiment.training_counts,
    )


def _emptied(items: Items, extractor: Extractor) -> Items:
    """Words and categories that training never had go with the items, as do unread columns."""
    items = items.take(_NO_ROWS)
    if isinstance(items, Images):
        return items
    if isinstance(items, Texts):
        items = replace(items, vocabulary=(), counts=items.counts[:, :0])
    trained = {extractor.measured.names[j]: levels for j, levels in extractor.measured.levels.items()}
    columns = (
        column if column.categories is None else replace(column, categories=trained.get(column.name, ()))
        for column in (items.table.columns if extractor.cells.any() else ())
    )
    return items.with_table(Table(tuple(columns)))


def remains(experiment: Experiment) -> list[str]:
    """What an export of this experiment still tells of the data, the most revealing first."""
    data, classifier = experiment.dataset, experiment.classifier
    found = classifier.model.reveals(data.noun)
    groups = classifier.extractor.groups
    if vocabulary := {term for group in groups if isinstance(group, Bag) for term in group.vocabulary}:
        found.append(
            f"The training vocabulary ({counted(len(vocabulary), 'term')}), with what the model learnt about "
            "each. It can include names, numbers and parts of addresses."
        )
    if any(isinstance(group, Cues) and (group.sent or group.listed) for group in groups):
        found.append("A hash of each known sender’s address, against which a guessed address can be checked.")
    if data.layout.columns:
        categories = ", and the categories seen in training" if classifier.extractor.measured.levels else ""
        found.append(f"The names of the columns{categories}.")
    if any(isinstance(group, Columns) and group.ranges for group in groups):
        found.append("The least and the greatest training value of each number column.")
    if classifier.typical:
        found.append("A typical row: each column’s median or commonest category in training.")
    if data.conventions.rename:
        found.append("The names that classes had before they were renamed or left out.")
    found.append("The recipe, the fitted numbers, the data’s name, and each class’s name and size.")
    if experiment.note:
        found.append("The experiment’s note.")
    return found
