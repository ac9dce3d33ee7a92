"""Finds the words, senders and categories that only one item holds, and that may therefore name someone."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from core.base.formatting import counted
from core.base.frozen import Array, memoised
from core.data.bundled import mail_of_today
from core.data.holders import Holders
from core.data.items import Texts
from core.data.screening.groups import group_codes, group_noun
from core.data.split import Part
from core.features.group import Group
from core.files.sharing.quotations import without_quotations
from core.splitting.copies import exact_copies
from core.splitting.parts import always_trained
from core.training.claims import stated
from core.training.experiment import Experiment


@dataclass(frozen=True, eq=False)
class Rare:
    groups: tuple[Group, ...]
    """The experiment's groups of features, without their rare words and senders."""
    categories: dict[str, set[str]]
    """The rare categories of each column, whether or not the model knows them."""
    known: dict[str, int]
    """How many rare things the model knows, by what they are called. Empty if it knows none."""
    has_quotations: bool = False
    """Whether some text repeats another's words, which did not count there."""

    def __str__(self) -> str:
        parts = [counted(count, noun) for noun, count in self.known.items()]
        return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


@memoised
def rare_in(experiment: Experiment) -> Rare:
    """Find the words, senders and categories that only one item has, except those in hand-set parameters."""
    if experiment.exported:  # it has no items to count
        return Rare(experiment.classifier.extractor.groups, {}, {})
    groups, terms, has_quotations = _rare_terms(experiment)
    categories = _rare_categories(experiment)
    known = {noun: len(own) for noun, own in terms.items()}
    known["category"] = sum(
        len(categories.get(column, set()).intersection(names))
        for column, names in experiment.classifier.extractor.known_categories.items()
    )
    return Rare(groups, categories, {noun: n for noun, n in known.items() if n}, has_quotations)


def _rare_terms(experiment: Experiment) -> tuple[tuple[Group, ...], dict[str, set[str]], bool]:
    """The groups of features without their rare terms, those terms by name, and whether any text quotes."""
    # Only training texts are counted. If a validation text could save a word, the words that are dropped
    # would never occur in validation, and the figure there could not show what their loss costs.
    groups, items = list(experiment.classifier.extractor.groups), experiment.dataset.items
    forgotten, has_quotations = defaultdict[str, set[str]](set), False
    if isinstance(items, Texts):
        rows = experiment.split.rows(Part.TRAIN)
        whole, holders = items.take(rows), _holders(experiment).take(rows)
        train = without_quotations(whole, holders.public)
        has_quotations = train is not whole
        for place, group in enumerate(groups):
            groups[place], terms = group.without_rare(train, holders, experiment.recipe.hand_set.names)
            forgotten[group.term] |= terms
    return tuple(groups), forgotten, has_quotations


def _rare_categories(experiment: Experiment) -> dict[str, set[str]]:
    """Each column's categories that only one holder has, among all labelled items and not just training."""
    dataset, recipe = experiment.dataset, experiment.recipe
    used = set(recipe.used_columns(dataset) if recipe.reads_columns else ()) - recipe.hand_set.tables.keys()
    columns = [
        column for column in dataset.items.table.columns if column.type.categories and column.name in used
    ]
    if not columns:
        return {}
    holders, named, found = _holders(experiment), recipe.hand_set.names, {}
    for column in columns:
        names = column.type.categories
        lone = np.flatnonzero(holders.count_codes(column.values, len(names)) < 2).tolist()
        found[column.name] = {names[code] for code in lone if stated(column.name, names[code]) not in named}
    return found


def _group_column(experiment: Experiment) -> str:
    return experiment.recipe.group or experiment.dataset.column_for("group")


def holder_noun(experiment: Experiment) -> str:
    """What to call one holder of a word or a category, such as "text" or "customer"."""
    group = _group_column(experiment)
    return group_noun(group) if group else experiment.dataset.noun


def _holders(experiment: Experiment) -> Holders:
    """Number the items so that those of one group, such as a customer, or copies count as one holder."""
    dataset = experiment.dataset
    added = added_to_textbook_work(experiment)
    public = ~added if added.any() else None
    if group := _group_column(experiment):
        return Holders(group_codes(dataset, group), public)
    columns = experiment.recipe.used_columns(dataset) if dataset.items.equal_by_chance else ()
    return Holders(exact_copies(dataset, columns), public)


def added_to_textbook_work(experiment: Experiment) -> Array:
    """Boolean mask of the texts that the user has taught in textbook work, or typed into a bundled set."""
    dataset, recipe = experiment.dataset, experiment.recipe
    added = np.zeros(len(dataset), bool)
    if recipe.is_textbook_work and isinstance(dataset.items, Texts):
        if recipe.data:
            bundled = {None, *mail_of_today()}
            added[:] = [message not in bundled for message in dataset.items.messages]
        else:
            added |= always_trained(dataset)
    return added
