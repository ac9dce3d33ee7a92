"""From the labels as written to a dataset's classes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import counted, listed, quoted
from core.base.frozen import Array, replace
from core.data.dataset import NO_CLASS, Dataset, sorted_classes
from core.data.items import Column, Items
from core.data.source import SourceTable
from core.readers.log import ReadLog
from core.readers.numbers import is_gap
from core.readers.tables.checks import flag
from core.readers.tables.fields import Field


def label_column(field: Field, known: tuple[str, ...] = ()) -> Column:
    column = field.as_categories(known)
    if field.is_numeric and not column.declared:  # among numbers, “NA” is no class
        classes = tuple(name for name in column.categories or () if name in known or not is_gap(name))
        return replace(column, values=column.coded(classes), categories=classes)
    return column


def model_labels(field: Field, log: ReadLog) -> list[str]:
    """Names each item's class as the model does. An item without one gets an empty name."""
    column, rename = label_column(field, log.model_classes), log.conventions.rename
    if not log.options.rename and log.expected:
        # A name that was given up in training may since have been given to a new class.
        taken = set(log.expected.classes) - set(rename.values())
        rename = {old: new for old, new in rename.items() if old not in taken}
    names = [*(rename.get(name, name).strip() for name in column.categories or ()), ""]
    return [names[code] for code in np.nan_to_num(column.values, nan=-1).astype(int).tolist()]


def labelled(
    name: str,
    items: Items,
    labels: Column,
    source: SourceTable,
    place: Callable[[int], str],
    log: ReadLog,
    **details: Any,
) -> Dataset:
    """Makes a dataset. Items with no label are kept apart, and a class that is left out is skipped."""
    log.mark_adjustable("rename")
    written = log.choices["rename"] = labels.categories or ()
    rename = log.options.rename
    if unknown := set(rename) - set(written):
        raise InputError(
            f"There is no class {listed(sorted(unknown))}. The classes are {listed(written, 12)}."
        )
    renamed = [rename.get(label, label).strip() for label in written]
    codes = np.nan_to_num(labels.values, nan=-1).astype(np.intp)
    classes = sorted_classes(filter(None, (renamed[code] for code in np.unique(codes[codes >= 0]))))
    limits.CLASSES.check(len(classes), f"The label {quoted(labels.name)}")
    if unused := [label for label in renamed if label and label not in classes]:
        log.warn(f"No item has the declared class {listed(unused)}.")
    position = {label: i for i, label in enumerate(classes)}
    final: Array = np.array([*(position.get(label, -1) for label in renamed), len(classes)], np.int32)[codes]
    for row in np.flatnonzero(final < 0).tolist():
        log.skip(place(row), "its class is left out", written[codes[row]])
    if len(classes) < 2:
        found = f"only one class, {quoted(classes[0])}" if classes else "no values"
        merged = next((w for w in log.warnings if w.startswith(f"In {quoted(labels.name)}, spellings")), "")
        remedy = f" {merged} To keep them apart, turn merging off (--no-merge)." if merged else ""
        raise InputError(
            f"The label {quoted(labels.name)} has {found}. A classifier needs at least two classes.{remedy}"
        )
    counts = np.bincount(codes[(final >= 0) & (codes >= 0)], minlength=len(written)).tolist()
    log.written_counts = dict(zip(written, counts, strict=True))
    dataset = Dataset(name, items, final, classes, labels.name, **{"conventions": log.conventions, **details})
    source = replace(source, label=labels.name, classes=(*classes, NO_CLASS), labels=final)
    dataset = replace(dataset, source_table=source, source_rows=np.arange(len(final)))
    if (final < 0).any():
        dataset = dataset.take(np.flatnonzero(final >= 0))
    if (codes < 0).any():
        dataset = replace(dataset, classes=(*classes, NO_CLASS)).without_blank_class()
    log.unlabelled = list(map(place, dataset.unlabelled.places.tolist()))
    if count := len(log.unlabelled):
        where = log.unlabelled[0] + (f" and {count - 1:,} more" if count > 1 else "")
        log.warn(f"Found {counted(count, dataset.noun)} with no label ({where}), kept apart from the split.")
    flag(dataset, log)
    return replace(dataset, warnings=log.all_warnings(), roles=log.roles)
