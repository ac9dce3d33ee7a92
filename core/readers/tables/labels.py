"""Turns the label column's raw cells into classes."""

import numpy as np

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import quoted
from core.base.frozen import Array, replace
from core.data import bands, false_classes
from core.data.columns import Category
from core.data.dataset import sorted_classes
from core.data.items import Column
from core.data.numbers import is_missing
from core.data.spelling import truth
from core.data.weights import check_weights
from core.readers import column_names
from core.readers.log import ReadLog
from core.readers.tables.fields import Field
from core.readers.tables.typed_columns import as_kind


def check_label(label: Field, last: Field, log: ReadLog) -> None:
    """Warn or refuse if the label, or a last column that was passed over, is continuous. Suggest bands."""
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
    """Log suggested cut points for a numeric column, and return a phrase that gives the --bands option."""
    cuts = bands.written_cuts(bands.suggested_cuts(field.numbers))
    log.choices["bands"] = field.name, cuts
    return f"such as --bands{'=' if cuts.startswith('-') else ' '}{cuts}"


def label_column(field: Field, log: ReadLog) -> Column:
    """Parse the label cells as a column of classes, matched to the trained model's if there is one."""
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
    meant = {name: "" for name in names if field.is_numeric and name not in known and is_missing(name)}
    if log.conventions.merge and not field.is_continuous:
        sizes = np.bincount(filled, minlength=len(names)).tolist()
        counts = {name: size for name, size in zip(names, sizes, strict=True) if name not in meant}
        meant |= false_classes.among_known(counts, known) if known else _mended(field.name, counts, log)
    classes = sorted_classes(filter(None, (meant.get(name, name) for name in names)))
    merged = replace(column, type=Category(tuple(meant.get(name, name) for name in names)))
    return Column(field.name, merged.coded(classes), Category(classes))


def _mended(label: str, counts: dict[str, int], log: ReadLog) -> dict[str, str]:
    meant, notes = false_classes.mended(counts, truth)
    for note in notes:
        log.warn(f"In {quoted(label)}, {note}")
    return meant


def read_weights(field: Field, labelled: Array) -> Array:
    """Parse and validate a column of row weights. An unlabelled row with no weight gets 1."""
    weights = np.where(np.isnan(field.numbers) & ~labelled, 1, field.numbers)
    check_weights(weights, lambda row: f"The weight column {quoted(field.name)} has {field.cite(row)}")
    return weights


def model_labels(field: Field, log: ReadLog) -> list[str]:
    """Each item's class name as the trained model spells it, or "" if it has none."""
    column, rename = label_column(field, log), log.conventions.rename
    if not log.options.rename and log.expected:
        # A name that was given up in training may since have been given to a new class.
        taken = set(log.expected.classes) - set(rename.values())
        rename = {old: new for old, new in rename.items() if old not in taken}
    names = [*(rename.get(name, name).strip() for name in column.type.categories), ""]
    return [names[code] for code in np.nan_to_num(column.values, nan=-1).astype(int).tolist()]
