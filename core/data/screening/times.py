"""Finds the date that says when each row happened."""

import numpy as np

from core.base.formatting import name_words
from core.base.frozen import Array
from core.data.dataset import Dataset
from core.data.roles import ColumnRole

_ATTRIBUTES = {
    *("birth", "birthday", "birthdate", "born", "dob", "signup", "signed", "sign", "join", "joined"),
    *("registered", "registration", "enrolled", "enrolment", "enrollment", "hire", "hired", "since"),
    *("expiry", "expires", "expiration", "due", "renewal", "founded", "built", "first", "last"),
}
"""A date with one of these words in its name describes the row's subject, and not the row."""
_FEWEST_DATES = 5


def find_time(dataset: Dataset) -> dict[str, ColumnRole]:
    dates = {
        name: dataset.items.table[name].values
        for name, kind in dataset.layout.columns.items()
        if kind == "date" and dataset.is_feature(name) and _ATTRIBUTES.isdisjoint(name_words(name))
    }
    filled = {name: values[~np.isnan(values)] for name, values in dates.items()}
    usable = [
        name
        for name, values in filled.items()
        if len(values) >= 0.8 * len(dataset) and len(np.unique(values)) >= _FEWEST_DATES
    ]
    if ordered := [name for name in usable if _is_in_order(filled[name])]:
        return {ordered[0]: ColumnRole("time", "the rows are in its order")}
    return {usable[0]: ColumnRole("time", "it is the only date")} if len(usable) == 1 else {}


def _is_in_order(values: Array) -> bool:
    """Whether the values are sorted either way, apart from a few rows that were entered late."""
    steps = np.diff(values)
    return bool(min((steps < 0).sum(), (steps > 0).sum()) <= 0.05 * np.count_nonzero(steps))
