"""From the labels as written to a dataset's classes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import counted, listed, quoted
from core.base.frozen import Array, replace
from core.data import bands, false_classes
from core.data.columns import Category
from core.data.dataset import NO_CLASS, Dataset, sorted_classes
from core.data.items import Column, Items
from core.data.numbers import is_gap
from core.data.source import SourceTable
from core.data.spelling import truth
from core.data.weights import check_weights, divided_counts, likely_weight_column
from core.readers import column_names
from core.readers.log import ReadLog
from core.readers.tables.checks import checked
from core.readers.tables.fields import Field
from core.readers.tables.typed_columns import as_kind


def check_label(label: Field, last: Field, log: ReadLog) -> None:
    """Offers bands if the label is an amount, or if the guess passed over an amount in the last column."""
    if label.is_numeric and (label.distinct > 2 or log.options.bands):
        _offer_bands(label, log)
    given = log.options.label is not None
    as_classes = log.options.columns.get(label.name) == "category" or label.name in label.grid.categories
    if log.options.bands or as_classes:
        return
    if label.is_continuous:
        declared = label.grid.roles.get(label.name) == "number" and not given
        refused = declared or label.distinct > min(limits.CLASSES.most, max(50, label.filled / 5))
        problem = (
            f"The label {quoted(label.name)} looks continuous: it is numeric, with {label.distinct:,} "
            f"different values. A classifier predicts classes, so cut it into bands "
            f"({_offer_bands(label, log)}) or choose another label. "
            "If each value is a class, make the column a category (--category)."
        )
    elif last.is_continuous and not last.is_id and "label" in log.guesses and not label.grid.headless:
        signs = label.is_numeric and label.distinct > 3, column_names.names_amount(last.name)
        if label.grid.label or column_names.label_rank(label.name) is not None or not any(signs):
            return
        refused = all(signs)
        problem = (
            f"The last column, {quoted(last.name)}, is an amount. To predict it, make it the label and cut "
            f"it into bands ({_offer_bands(last, log)}). "
            f"To predict {quoted(label.name)}, choose that (--label)."
        )
    else:
        if not label.is_numeric and label.distinct > 10 * limits.CLASSES.most:  # too many for merging to help
            limits.CLASSES.check(label.distinct, f"The label {quoted(label.name)}")
        return
    if refused:
        raise InputError(problem)
    log.warn(problem)


def _offer_bands(field: Field, log: ReadLog) -> str:
    """Records cuts that would suit the column, and returns them as a message words them."""
    cuts = bands.written_cuts(bands.suggested_cuts(field.numbers))
    log.choices["bands"] = field.name, cuts
    return f"such as --bands{'=' if cuts.startswith('-') else ' '}{cuts}"


def label_column(field: Field, log: ReadLog) -> Column:
    """Types the labels. For a trained model, each is spelt as the model's class is."""
    known, cuts = log.model_classes, log.conventions.bands
    if cuts and not (known and (set(field.sample) <= set(known) or not field.is_numeric)):
        if not field.is_numeric:
            raise InputError(f"Bands cut numbers, but the label {quoted(field.name)} does not hold numbers.")
        names = bands.band_names(cuts)
        return Column(
            field.name, bands.band_positions(as_kind(field, "number").values, cuts), Category(names)
        )
    column = field.as_categories(known)
    if column.type.declared:
        return column
    names, filled = column.type.categories, column.values[~np.isnan(column.values)].astype(int)
    meant = {name: "" for name in names if field.is_numeric and name not in known and is_gap(name)}
    if log.conventions.merge and not field.is_continuous:
        sizes = np.bincount(filled, minlength=len(names)).tolist()
        counts = {name: size for name, size in zip(names, sizes, strict=True) if name not in meant}
        meant |= false_classes.among_known(counts, known) if known else _mended(field.name, counts, log)
    classes = sorted_classes(filter(None, (meant.get(name, name) for name in names)))
    position = {name: code for code, name in enumerate(classes)}
    codes = np.array([*(position.get(meant.get(name, name), np.nan) for name in names), np.nan])
    return Column(field.name, codes[np.nan_to_num(column.values, nan=-1).astype(np.intp)], Category(classes))


def _mended(label: str, counts: dict[str, int], log: ReadLog) -> dict[str, str]:
    meant, notes = false_classes.mended(counts, truth)
    for note in notes:
        log.warn(f"In {quoted(label)}, {note}")
    return meant


def read_weights(field: Field, labelled: Array) -> Array:
    """A row that has no label may also have no weight, and then counts once."""
    weights = np.where(np.isnan(field.numbers) & ~labelled, 1, field.numbers)
    check_weights(weights, lambda row: f"The weight column {quoted(field.name)} has {field.cite(row)}")
    return weights


def model_labels(field: Field, log: ReadLog) -> list[str]:
    """Names each item's class as the model does. An item without one gets an empty name."""
    column, rename = label_column(field, log), log.conventions.rename
    if not log.options.rename and log.expected:
        # A name that was given up in training may since have been given to a new class.
        taken = set(log.expected.classes) - set(rename.values())
        rename = {old: new for old, new in rename.items() if old not in taken}
    names = [*(rename.get(name, name).strip() for name in column.type.categories), ""]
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
    written = log.choices["rename"] = labels.type.categories
    rename = log.options.rename
    if unknown := set(rename) - set(written):
        raise InputError(
            f"There is no class {listed(sorted(unknown))}. The classes are {listed(written, 12)}."
        )
    renamed = [rename.get(label, label).strip() for label in written]
    codes = np.nan_to_num(labels.values, nan=-1).astype(np.intp)
    reasons = _reasons_to_skip(items, labels, details.get("weights"), rename)
    kept = ~np.any(list(reasons.values()), axis=0)
    reasons["its class is left out"] = kept & np.array([*(not label for label in renamed), False])[codes]
    classes = sorted_classes(filter(None, (renamed[code] for code in np.unique(codes[kept & (codes >= 0)]))))
    limits.CLASSES.check(len(classes), f"The label {quoted(labels.name)}")
    present = {renamed[code] for code in np.unique(codes[codes >= 0])}
    if unused := [label for label in renamed if label and label not in present]:
        log.warn(f"No item has the {'band' if log.options.bands else 'declared class'} {listed(unused)}.")
    position = {label: i for i, label in enumerate(classes)}
    final: Array = np.array([*(position.get(label, -1) for label in renamed), len(classes)], np.int32)[codes]
    for reason, skipped in reasons.items():
        final[skipped] = -1
        for row in np.flatnonzero(skipped).tolist():
            log.skip(place(row), reason, (*written, "")[codes[row]])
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
    dataset = checked(dataset, log)
    if column := likely_weight_column(dataset):
        log.warn(
            f"{quoted(column)} seems to say how many items each row stands for. "
            f"If it does, make it the weight (--weight {column})."
        )
    if (divided := divided_counts(dataset)) is not dataset:
        counts = np.bincount(codes[divided.known_source_rows], minlength=len(written)).tolist()
        log.written_counts = dict(zip(written, counts, strict=True))
        log.warn(f"The {len(dataset):,} rows are counts, so the split divides the items that they count.")
    return replace(divided, warnings=log.all_warnings())


def _reasons_to_skip(
    items: Items, labels: Column, weights: Array | None, rename: dict[str, str]
) -> dict[str, Array]:
    """Marks the rows that are no items, by the reason. A class that the user renamed is never a total."""
    columns = items.table.columns
    numbers = [column.values for column in columns if column.type.kind == "number"]
    numbers += [] if weights is None else [weights]
    totals = np.zeros(len(items), bool)
    for column in (labels, *columns):
        if names := [name * (name not in rename) for name in column.type.categories]:
            totals |= false_classes.total_rows(names, column.values, numbers, column is labels)
    return {"a total of other rows": totals, "its weight is 0": ~totals & (weights == 0)}
