"""The one transform that an experiment goes through before any of it is shared.

Rare words and categories are taken out, and the same recipe is trained again without them. Deleting their
parameters instead would need code for every model, and would leave their trace in the other parameters.
"""

import dataclasses
import math
import re
from dataclasses import dataclass

import numpy as np

from core.base.formatting import quoted
from core.base.frozen import memoised, replace
from core.data.columns.base import OTHER
from core.data.dataset import Dataset
from core.data.items import Column, Items, Table, Texts
from core.data.split import Split
from core.data.tokenisers import tokens
from core.features.extractor import Extractor, side_by_side
from core.features.text.bags import Bag, Letters
from core.features.text.ngrams import Spelling
from core.files.sharing.rare import Rare, added_to_textbook_work, rare_in
from core.models.abilities import without_training_state
from core.models.explanation import Explanation
from core.training.experiment import Experiment
from core.training.preparation import Setup, prepare
from core.training.timeline import fit
from core.views.contributions import average_of


@dataclass(frozen=True, eq=False)
class Shared:
    experiment: Experiment
    """The experiment in a form whose model may be exported, and whose items may be explained."""
    retrained: Setup | None = None
    """The setup from which its model was trained again, if it had to be."""

    def setup(self) -> Setup:
        return self.retrained or self.experiment.setup()


def withholds(experiment: Experiment, keep_rare: bool = False) -> bool:
    """Whether sharing drops rare words and categories. Textbook work keeps them, unless texts were added."""
    if keep_rare or experiment.exported:
        return False
    return not experiment.recipe.is_textbook_work or bool(added_to_textbook_work(experiment).any())


def shared(experiment: Experiment, keep_rare: bool = False) -> Shared:
    """Make an experiment safe to share: retrain it without rare terms, and cut cells out of its notes."""
    return _without_rare(experiment) if withholds(experiment, keep_rare) else Shared(experiment)


def with_unknown_words_unnamed(
    explanation: Explanation, extractor: Extractor, items: Items, row: int
) -> Explanation:
    """Rename the terms for words that the shared model does not know as "(a rare word)"."""
    if not (isinstance(items, Texts) and extractor.is_explained_by_word):
        return explanation
    bags = (
        bag for bag in extractor.groups if isinstance(bag, Bag) and not isinstance(bag, Letters | Spelling)
    )
    known = {word for bag in bags for word in bag.positions}
    unknown = set(tokens(items.readable(row).text, extractor.tokeniser)) - known
    names = ("(a rare word)" if name.strip("“”") in unknown else name for name in explanation.terms.names)
    return replace(explanation, terms=replace(explanation.terms, names=tuple(names), claims=()))


@memoised
def _without_rare(experiment: Experiment) -> Shared:
    rare, dataset = rare_in(experiment), _without_quotations(experiment.dataset)
    if any(rare.categories.values()):
        items, pooled = dataset.items, experiment.classifier.extractor.pooled
        columns = (
            _unnamed(each, rare.categories.get(each.name, set()), each.name in pooled)
            for each in items.table.columns
        )
        dataset = replace(dataset, items=items.with_table(Table(tuple(columns))))
    experiment = replace(experiment, dataset=dataset)
    if not rare.known:
        return Shared(experiment)
    setup, model = _with_text_groups(experiment.setup(), rare), experiment.classifier.model
    is_complete = model.finished or model.step >= model.plan(setup.examples).steps
    classifier = setup.classifier(fit(setup, None if is_complete else model.step))
    return Shared(replace(experiment, classifier=classifier), setup)


def _unnamed(column: Column, rare: set[str], pools: bool) -> Column:
    """Replace a column's `rare` categories by "(other)" if it `pools`, or else by missing values."""
    if not rare:
        return column
    kept = (*(name for name in column.type.categories if name not in rare and name != OTHER), OTHER)
    values = column.coded(kept, len(kept) - 1 if pools else math.nan)
    return Column(column.name, values, column.type.with_categories(kept))


def _with_text_groups(setup: Setup, rare: Rare) -> Setup:
    """The setup as it would be if its groups of text features had never learnt the rare terms."""
    measured = setup.measurements
    pairs = zip(measured.extractor.groups, rare.groups, strict=True)
    extractor = Extractor(tuple(pruned if own.kind == "text" else own for own, pruned in pairs))
    train, validation = measured.items
    x = side_by_side([group.transform_training(train) for group in extractor.groups])
    measured = dataclasses.replace(measured, extractor=extractor, matrices=(x, extractor.measure(validation)))
    earlier = dataclasses.replace(setup, measurements=measured)
    return prepare(setup.dataset, setup.split, setup.recipe, earlier, setup.format_1_rules)


def _without_quotations(dataset: Dataset) -> Dataset:
    """Cuts each note on how the data was read at the first cell or file that it names."""
    names = (dataset.label, *dataset.layout.columns, *dataset.roles, *dataset.classes)
    harmless = set(map(quoted, names))
    # Data with no columns came from a folder or a mailbox, whose notes name its files in brackets.
    naming = re.compile("“[^”]*”" if dataset.layout.columns else r"“[^”]*”|\(")

    def cut(note: str) -> str:
        start = next((match.start() for match in naming.finditer(note) if match[0] not in harmless), None)
        return note if start is None else f"{note[:start]}…"

    return replace(
        dataset,
        warnings=tuple(map(cut, dataset.warnings)),
        roles={name: replace(role, reason=cut(role.reason)) for name, role in dataset.roles.items()},
    )


def without_items(experiment: Experiment) -> Experiment:
    """Strip an experiment down to its model, in a fresh dataset so that no new field can leak into it."""
    data, classifier = experiment.dataset, experiment.classifier
    model = without_training_state(classifier.model)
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
        replace(classifier, layout=empty.layout, model=model, training=None, average=average_of(classifier)),
        experiment.note,
        trained_on=experiment.training_counts,
        trained_weights=None if data.weights is None else experiment.class_totals,
    )


def without_left_out(experiment: Experiment) -> Experiment:
    """Remove the columns that are not features from an experiment, for a page that lists whole items."""
    data, exercise = experiment.dataset, experiment.exercise
    if exercise and exercise.item is not None:
        exercise = replace(exercise, item=_without_left_out(exercise.item, experiment))
    items = _without_left_out(data.items, experiment)
    return replace(experiment, dataset=replace(data, items=items), exercise=exercise)


def _without_left_out(items: Items, experiment: Experiment) -> Items:
    dataset, recipe = experiment.dataset, experiment.recipe
    left_out = {*dataset.roles, recipe.group}.difference(recipe.used_columns(dataset))
    return items.with_table(Table(tuple(c for c in items.table.columns if c.name not in left_out)))


def _emptied(items: Items, extractor: Extractor) -> Items:
    """An empty collection like `items`, with only the columns and categories that the model knows."""
    items = items.blank(0)
    columns = (
        replace(column, type=column.type.with_categories(extractor.known_categories.get(column.name, ())))
        for column in (items.table.columns if extractor.cells.any() else ())
    )
    return items.with_table(Table(tuple(columns)))
