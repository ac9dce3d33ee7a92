"""Reasons against a typical item: what each of a row's own values changes, so that a usual one is no reason.

The typical row is turned into the item one column at a time, and each column is credited with the change in
the scores. That is done from the first column and from the last, and the two are averaged. The credits
therefore add up exactly, for any model.
"""

from itertools import compress
from typing import NamedTuple

import numpy as np

from core.base.frozen import Array, replace
from core.data.items import Column, Items, Table, Texts
from core.models.explanation import Explanation
from core.models.terms import Terms, TermStyle, TermValue
from core.training.claims import stated
from core.training.classifier import Classifier


class AgainstTypical(TermStyle):
    def headers(self, noun: str, names: tuple[str, str]) -> list[str]:
        return ["reason", "typical"]

    def reason(self, name: str, value: TermValue) -> str:
        return name


class Credits(NamedTuple):
    start: Array
    """Items × classes: the scores with every column at its typical value."""
    changes: Array
    """Items × columns × classes."""


def paths_per_item(classifier: Classifier) -> int:
    """How many rows are scored to credit the columns of one."""
    return 2 * (len(classifier.typical.columns) + 1) if classifier.typical else 1


def credits(classifier: Classifier, items: Items) -> Credits:
    assert classifier.typical
    count = len(classifier.typical.columns)
    forwards = np.arange(count) < np.arange(count + 1)[:, None]
    items = _with_parts(classifier, items)
    scores = classifier.predict(_mixed(items, classifier.typical, np.vstack([forwards, ~forwards]))).scores
    scores = scores.reshape(len(items), 2, count + 1, -1)
    with np.errstate(invalid="ignore"):  # a class may be ruled out on the way
        steps = np.diff(scores, axis=2)
        return Credits(scores[:, 0, 0], (steps[:, 0] - steps[:, 1]) / 2)


def _with_parts(classifier: Classifier, items: Items) -> Items:
    """A date's weekday, month and hour are each credited apart, as if they were columns."""
    return items.with_table(classifier.extractor.with_parts(items.table))


def _mixed(items: Items, typical: Table, own: Array) -> Items:
    """Each item once for each row of `own`, which marks the columns that keep the item's value."""
    repeated = items.take(np.arange(len(items)).repeat(len(own)))

    def mixed(usual: Column, kept: Array) -> Column:
        column = repeated.table[usual.name]
        # A column of gaps may come with any type.
        both = (column if column.type.kind == usual.type.kind else replace(column, type=usual.type)).joined(
            usual
        )
        return replace(both, values=np.where(np.tile(kept, len(items)), both.values[:-1], both.values[-1]))

    return repeated.with_table(repeated.table.filled_from(Table(tuple(map(mixed, typical.columns, own.T)))))


def typical_terms(classifier: Classifier, items: Items, found: Credits, row: int) -> Terms | None:
    """There are none if a class is ruled out on the way, since its change would be infinite."""
    assert classifier.typical
    if not np.isfinite(found.changes[row]).all():
        return None
    usual = {column.name: column.cell(0) for column in classifier.typical.columns}
    if parts := classifier.extractor.parts:
        items, place = _with_parts(classifier, items.take(np.array([row]))), 0
    else:
        place = row
    cells = {name: items.table[name].cell(place) for name in usual}
    differs = [cells[name] != cell for name, cell in usual.items()]
    names, values = list[str](), list[TermValue]()
    for name, cell in compress(usual.items(), differs):
        names.append(parts[name].stated(cells[name]) if name in parts else stated(name, cells[name]))
        values.append("any" if name in parts else "missing" if cell is None else cell)
    base, scores = found.start[row], found.changes[row, differs]
    if isinstance(items, Texts):
        text = _mixed(items.take(np.array([place])), classifier.typical, np.zeros((1, len(usual)), bool))
        own, extractor = classifier.explain(text).terms, classifier.extractor
        words = np.append(~extractor.cells[extractor.origins], False)[own.features]
        names += compress(own.names, words)
        values += [""] * int(words.sum())
        base, scores = base - own.scores[words].sum(axis=0), np.vstack([scores, own.scores[words]])
    return Terms(
        style=AgainstTypical(),
        base_name="a typical row" if isinstance(items, Table) else "typical columns, before the words",
        base=base,
        names=tuple(names),
        values=tuple(values),
        scores=scores,
        features=np.full(len(names), -1),
    )


def against_typical(classifier: Classifier, items: Items, row: int = 0) -> Explanation:
    """Where there is no typical row, as for a text or a picture, the model's own terms are the reasons."""
    item = items.take(np.array([row]))
    own = classifier.explain(item)
    terms = classifier.typical and typical_terms(classifier, item, credits(classifier, item), 0)
    if not terms:
        return own
    return classifier.explained(classifier.predict(item), 0, terms)
