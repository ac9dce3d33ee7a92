"""What is worth a second look before training."""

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
    if not isinstance(dataset.items, Table):
        return
    columns = dataset.items.columns
    gaps = {column.name: count for column in columns if (count := int(np.isnan(column.values).sum()))}
    if gaps:
        log.warn(f"Found {counted(sum(gaps.values()), 'gap')}, in {listed(gaps)}.")
    rows = np.random.default_rng(0).permutation(len(dataset))[:_SAMPLE]
    for column in columns:
        report("Checking the data")
        if _gives_away(column, rows, dataset.labels[rows]):
            log.warn(
                f"{quoted(column.name)} alone gives the label away. "
                "Ignore it if it would not be known for a new item."
            )


def _gives_away(column: Column, rows: Array, labels: Array) -> bool:
    values = column.values[rows]
    known = ~np.isnan(values)
    values, labels = values[known], labels[known]
    classes = np.unique_counts(labels).counts
    if len(values) < max(12, len(rows) / 2) or len(classes) < 2 or classes.max() > len(values) - 3:
        return False
    order = np.argsort(values)
    same_value, new_label = np.diff(values[order]) == 0, np.diff(labels[order]) != 0
    if (same_value & new_label).any():
        return False
    repeats = same_value.mean() >= 0.75
    return bool(repeats or (column.categories is None and new_label.sum() < len(classes) <= len(values) / 4))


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
