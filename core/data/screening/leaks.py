"""Finds columns that give the label away here, but would not be known for a new item."""

from itertools import compress

import numpy as np

from core.base.formatting import quoted
from core.base.frozen import Array
from core.base.progress import report
from core.data.dataset import Dataset
from core.data.items import Column
from core.data.roles import ColumnRole

FEWEST_ROWS = 50
"""Rows needed to call a column a leak. In fewer, chance and textbook examples give the same patterns."""
_SAMPLE, _GLANCE = 5_000, 400
_FEW_VALUES = 20
"""The most distinct values at which a numeric column is tested as a category against the label."""


def find_leaks(dataset: Dataset) -> dict[str, ColumnRole]:
    """Assign roles to columns that leak the label, and to very strong ones. One column always remains."""
    table, labels, kinds = dataset.items.table, dataset.labels, dataset.layout.columns
    columns = [column for column in table.columns if dataset.is_feature(column.name)]
    sample = np.random.default_rng(0).choice(len(dataset), min(len(dataset), _SAMPLE), replace=False)
    leaks, strong, fixed = {}, {}, []
    for column in compress(columns, ~_are_ordinary(columns, labels, sample[:_GLANCE])):
        report("Checking the columns")
        values, missing = column.values, np.isnan(column.values)
        if _follows_from_label(values[sample], labels[sample]) and _follows_from_label(values, labels):
            fixed.append(column)
        if kinds[column.name] == "number" and _numbers_the_rows(values):
            leaks[column.name] = "it numbers the rows"
        elif (only := _only_class(labels, ~missing, least=0.5)) is not None:
            leaks[column.name] = f"it is filled only for the class {quoted(dataset.classes[only])}"
        elif (only := _only_class(labels, missing, least=0.9)) is not None:
            strong[column.name] = f"it is empty only for the class {quoted(dataset.classes[only])}"
        elif reason := _tells_label(values[sample], labels[sample], column.type.is_ordered):
            strong[column.name] = reason

    whole, parts = _spell_the_label(fixed, labels)
    leaks = whole | leaks
    if len(dataset) < FEWEST_ROWS or (dataset.items.needs_a_column and len(leaks) == len(columns)):
        leaks, strong = {}, strong | leaks
    roles = {name: ColumnRole("strong", reason) for name, reason in (parts | strong).items()}
    roles |= {name: ColumnRole("leak", reason) for name, reason in leaks.items()}
    return {column.name: roles[column.name] for column in columns if column.name in roles}


def _are_ordinary(columns: list[Column], labels: Array, rows: Array) -> Array:
    """Mask of the complete number columns that these few random rows show to be neither leaks nor strong.

    In the order of such a column, the label changes too often. With 6% of its rows astray, a strong column
    would show that many changes less than once in a billion times.
    """
    ordinary = np.array([column.type.is_ordered and column.is_complete for column in columns], bool)
    if len(rows) < _GLANCE or not ordinary.any():
        return np.zeros(len(columns), bool)
    values, labels = np.array([column.values[rows] for column in compress(columns, ordinary)]), labels[rows]
    changes = np.count_nonzero(np.diff(labels[values.argsort()]), axis=1)
    _, first, own_class = np.unique(labels, return_index=True, return_inverse=True)
    varies_in_a_class = (values != values[:, first[own_class]]).any(axis=1)
    spans = np.ptp([column.span for column in compress(columns, ordinary)], axis=1)
    may_number_rows = (spans >= len(columns[0].values) - 1) & (values == np.floor(values)).all(axis=1)
    is_mixed = changes > 0.3 * _GLANCE + max(_FEW_VALUES, len(first))
    ordinary[ordinary] = is_mixed & varies_in_a_class & ~may_number_rows
    return ordinary


def _numbers_the_rows(values: Array) -> bool:
    """Whether a column looks like a row number: distinct, nearly consecutive integers in any order."""
    if len(values) < 20 or (values[:20] % 1 != 0).any() or len(set(values[:1000])) < len(values[:1000]):
        return False
    steps = np.diff(values)
    room = 2 if (steps > 0).all() or (steps < 0).all() else 1.2
    return bool(np.ptp(values) < room * len(values) and len(np.unique(values)) == len(values))


def _only_class(labels: Array, marked: Array, least: float) -> int | None:
    """The class that holds nearly all marked items, if they are a share `least` of it and not by chance."""
    if not marked.any():
        return None
    counts, sizes = np.bincount(labels[marked]), np.bincount(labels)
    only = int(counts.argmax())
    by_chance = (sizes[only] / len(labels)) ** counts[only]
    is_alone = counts[only] >= 0.99 * counts.sum() and not marked.all()
    is_alone &= counts.sum() - counts[only] <= 0.02 * (len(labels) - sizes[only])
    return only if is_alone and counts[only] >= least * sizes[only] and by_chance < 1e-4 else None


def _follows_from_label(values: Array, labels: Array) -> bool:
    """Whether a column is constant within each class, apart from a few blanks, but not overall."""
    known = ~np.isnan(values)
    if known.sum() < max(12, 0.8 * len(values)):
        return False
    by_class = np.full(labels.max() + 1, np.nan)
    by_class[labels[known]] = values[known]
    return bool((by_class[labels[known]] == values[known]).all() and np.ptp(values[known]) > 0)


def _spell_the_label(columns: list[Column], labels: Array) -> tuple[dict[str, str], dict[str, str]]:
    """Of columns that the label determines, find those that encode it and those that only do so together.

    Return both sets, each as a mapping from a column's name to the reason.
    """
    classes = np.unique(labels)
    if not columns or len(classes) > len(labels) / 3:
        return {}, {}
    whole, flags, values = {}, {}, {}
    for column in columns:
        by_class = np.full(labels.max() + 1, -np.inf)
        np.fmax.at(by_class, labels, column.values)
        _, codes, counts = np.unique(by_class[classes], return_inverse=True, return_counts=True)
        if len(counts) == len(classes):
            whole[column.name] = "it maps one to one onto the label"
            continue
        values[column.name] = codes
        if len(counts) == 2 and counts.min() == 1:
            flags[column.name] = int((codes == counts.argmin()).argmax())
    if len(set(flags.values())) >= len(classes) - 1:  # the last class may be the one without a flag
        return whole | dict.fromkeys(flags, "it is one of a flag for each class"), {}
    if values and len(np.unique(np.column_stack(list(values.values())), axis=0)) == len(classes):
        return whole, dict.fromkeys(values, "together they spell out the class")
    return whole, {}


def _tells_label(values: Array, labels: Array, ordered: bool) -> str:
    """A warning if this column alone predicts the label almost perfectly, and otherwise ""."""
    known = ~np.isnan(values)
    values, labels = values[known], labels[known]
    sizes = np.bincount(labels, minlength=1)
    count, classes = len(values), np.count_nonzero(sizes)
    if count < max(12, len(known) / 2) or classes < 2 or sizes.max() > count - 3:
        return ""
    distinct, codes = np.unique(values, return_inverse=True)
    if len(distinct) <= (
        min(count / 4, _FEW_VALUES) if ordered else count / 4
    ):  # each value stands for its commonest class
        pairs, together = np.unique_counts(codes * len(sizes) + labels)
        right = int(
            np.maximum.reduceat(together, np.searchsorted(pairs, np.arange(len(distinct)) * len(sizes))).sum()
        )
        enough = 0.94 if len(distinct) <= classes + 1 else 0.98
    elif ordered and classes <= count / 4:  # each class takes a stretch of the sorted values
        ranked = labels[np.lexsort((np.arange(count), values))]
        order = np.argsort(np.bincount(ranked, np.arange(count)) / np.maximum(sizes, 1))
        right, enough = int((ranked == np.repeat(order, sizes[order])).sum()), 0.98
    else:
        return ""
    if right == count:
        return "it alone gives the label away"
    # Beside a rare class, always answering the common one is nearly right too.
    if right >= enough * count and count - right <= (count - sizes.max()) / 4:
        return "it is a near copy of the label, and nearly gives it away"
    return ""
