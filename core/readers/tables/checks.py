"""Warns of what is worth a second look before training: repeats, gaps, rare classes and leaks."""

import numpy as np

from core.base.formatting import counted, listed, quoted
from core.base.frozen import Array
from core.base.progress import report
from core.data.dataset import Dataset
from core.data.items import Column, Table, Texts
from core.readers.log import ReadLog

_SAMPLE = 5_000


def flag(dataset: Dataset, log: ReadLog) -> None:
    report("Checking the data")
    _flag_repeats(dataset, log)
    if rare := [name for name, count in dataset.class_counts().items() if count == 1]:
        log.warn(f"There is only one {dataset.noun} of {'each of ' if rare[1:] else ''}{listed(rare)}.")
    if isinstance(dataset.items, Texts) and (blank := int((np.diff(dataset.items.counts.indptr) == 0).sum())):
        log.warn(f"Found {counted(blank, dataset.noun)} with no words.")
    columns = dataset.items.table.columns
    gaps = {column.name: count for column in columns if (count := int(np.isnan(column.values).sum()))}
    if gaps:
        log.warn(f"Found {counted(sum(gaps.values()), 'gap')}, in {listed(gaps)}.")
    flag_leaks(dataset, log)


def flag_leaks(dataset: Dataset, log: ReadLog) -> None:
    """Warns of columns that would score well here, but say nothing about a new item."""
    rows = np.random.default_rng(0).choice(len(dataset), min(len(dataset), _SAMPLE), replace=False)
    for column in dataset.items.table.columns:
        report("Checking the data")
        name, gaps = quoted(column.name), np.isnan(column.values)
        if _numbers_the_rows(column):
            log.warn(f"{name} looks like an ID, since it rises with every row. If it is one, ignore it.")
        if (only := _only_class(dataset.labels, ~gaps)) is not None:
            leak = f"is filled only for the class {quoted(dataset.classes[only])}"
        elif (only := _only_class(dataset.labels, gaps, whole=True)) is not None:
            leak = f"is empty only for the class {quoted(dataset.classes[only])}"
        else:
            leak = _copy_of_label(column.values[rows], dataset.labels[rows], column.categories is None)
        if leak:
            log.warn(f"{name} {leak}. Ignore it if it would not be known for a new item.")


def _numbers_the_rows(column: Column) -> bool:
    values = column.values
    if column.categories is not None or len(values) < 20 or (values[:20] % 1 != 0).any():
        return False
    return bool((np.diff(values) > 0).all())


def _only_class(labels: Array, marked: Array, whole: bool = False) -> int | None:
    """Returns the one class that has all the marked items, unless chance could easily have done that."""
    classes = labels[marked]
    if not len(classes) or (classes != classes[0]).any():
        return None
    share = (labels == classes[0]).mean()
    return int(classes[0]) if share ** marked.sum() < 1e-4 and marked.mean() >= 0.9 * share * whole else None


def _copy_of_label(values: Array, labels: Array, ordered: bool) -> str:
    """Says how nearly the column alone tells the label, if it is near enough to be suspect."""
    known = ~np.isnan(values)
    values, labels = values[known], labels[known]
    sizes = np.bincount(labels, minlength=1)
    count, classes = len(values), np.count_nonzero(sizes)
    if count < max(12, len(known) / 2) or classes < 2 or sizes.max() > count - 3:
        return ""
    distinct, codes = np.unique(values, return_inverse=True)
    if len(distinct) <= count / 4:  # each value stands for its commonest class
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
        return "alone gives the label away"
    # Beside a rare class, always answering the common one is nearly right too.
    if right >= enough * count and count - right <= (count - sizes.max()) / 4:
        return "is a near copy of the label, and nearly gives it away"
    return ""


def _flag_repeats(dataset: Dataset, log: ReadLog) -> None:
    if isinstance(dataset.items, Table):
        keys = _row_hashes(dataset.items)
    else:
        keys = np.array(list(map(hash, dataset.items.identities())))
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    if repeats := len(keys) - len(first):
        clashes = int((dataset.labels[first][group] != dataset.labels).sum())
        log.warn(
            f"{counted(repeats, dataset.noun)} {'repeats' if repeats == 1 else 'repeat'} an earlier one"
            + (f", {clashes:,} with another label" if clashes else "")
            + ". Repeats are kept."
        )


def _row_hashes(table: Table) -> Array:
    hashes = np.zeros(len(table), np.uint64)
    for column in table.columns:
        hashes ^= (column.values + 0.0).view(np.uint64)
        for _ in range(2):
            hashes ^= hashes >> np.uint64(32)
            hashes *= np.uint64(0x9E3779B97F4A7C15)
    return hashes
