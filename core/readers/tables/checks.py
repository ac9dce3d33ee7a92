"""The checks that training data gets once it is read: filter tags, the columns' roles, and oddities."""

import numpy as np

from core.base.formatting import counted, listed
from core.base.frozen import replace
from core.base.progress import report
from core.data.dataset import Dataset
from core.data.items import Texts
from core.data.roles import ColumnRole
from core.data.screening import screened
from core.features.text.filter_tags import without_filter_tags
from core.readers.log import ReadLog
from core.splitting.copies import exact_copies


def checked(dataset: Dataset, log: ReadLog) -> Dataset:
    """Give the columns their roles, and log a warning of whatever is worth a second look."""
    report("Checking the data")
    if isinstance(dataset.items, Texts):
        texts, tagged = without_filter_tags(dataset.items)
        dataset = replace(dataset, items=texts)
        if tagged and not log.expected:
            items = counted(tagged, dataset.noun)
            log.warn(f"Removed an earlier spam filter’s tag from {items}, so that it is not learnt.")
        if blank := int((np.diff(texts.counts.indptr) == 0).sum()):
            log.warn(f"Found {counted(blank, dataset.noun)} with no words.")
    dataset = dataset.with_roles(log.roles)
    if not log.expected:
        typed = (dataset.column_named(name) for name, role in log.options.columns.items() if role != "ignore")
        dataset = screened(dataset, set(typed))
        _warn_of_leaks(dataset, log)
        _warn_of_clashes(dataset, log)
    if rare := [name for name, count in dataset.class_counts().items() if count == 1]:
        log.warn(f"There is only one {dataset.noun} of {'each of ' if rare[1:] else ''}{listed(rare)}.")
    columns = dataset.items.table.columns
    gaps = {column.name: count for column in columns if (count := int(np.isnan(column.values).sum()))}
    if gaps:
        log.warn(f"Found {counted(sum(gaps.values()), 'gap')}, in {listed(gaps)}.")
    return dataset


def _warn_of_leaks(dataset: Dataset, log: ReadLog) -> None:
    alike: dict[ColumnRole, list[str]] = {}
    for name, role in dataset.roles.items():
        alike.setdefault(role, []).append(name)
    for role, names in alike.items():
        if role.kind == "leak" and not role.restored:
            log.warn(f"By default, {listed(names)} will be left out as a leak: {role.reason}.")
        elif role.kind == "left-out" and not role.restored and names[0] in dataset.items.table:
            log.warn(f"By default, {listed(names)} will be left out: {role.reason}.")
        elif role.kind == "strong" and not role.restored:
            log.warn(f"Check {listed(names)}: {role.reason}. Ignore what would not be known for a new item.")


def _warn_of_clashes(dataset: Dataset, log: ReadLog) -> None:
    """Copies need no warning, since they share a part. But if their labels differ, one is wrong."""
    first = exact_copies(dataset, list(filter(dataset.is_feature, dataset.layout.table_columns)))
    if clashes := int((dataset.labels[first] != dataset.labels).sum()):
        verb = "repeats" if clashes == 1 else "repeat"
        log.warn(f"{counted(clashes, dataset.noun)} {verb} an earlier one, with another label.")
