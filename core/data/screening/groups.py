"""Finds the column that names the person or thing behind several rows."""

import re
from collections.abc import Iterator

import numpy as np

from core.base.formatting import name_words
from core.base.frozen import Array
from core.data.columns import Category
from core.data.dataset import Dataset
from core.data.items import Column
from core.data.roles import ColumnRole

_PEOPLE = (
    *("patient", "customer", "client", "participant", "respondent", "person", "individual", "user"),
    *("employee", "student", "pupil", "subscriber", "borrower", "applicant", "speaker", "writer", "author"),
)
_THINGS = (
    *("subject", "household", "family", "member", "account", "player", "driver", "donor", "visitor"),
    *("animal", "mouse", "rat", "specimen", "sample", "device", "machine", "engine", "vehicle", "session"),
)
"""Words that name a group column only if its values look like IDs, since they may also head a count."""
_ONLY_WITH_ID = ("order", "visit", "case", "loan", "policy", "contract", "group", "trial", "recording")
_SHORT = {"cust": "customer", "subj": "subject", "pat": "patient", "emp": "employee", "acct": "account"}
_ID = re.compile(r"(.*?) ?(id|uuid|key|code|no|nr|num|number|ref|#)")
_PERSONAL = ("name", "email", "phone")
_FEATURES = {
    *("store", "shop", "branch", "outlet", "merchant", "school", "hospital", "airport", "station", "site"),
    *("town", "city", "county", "district", "state", "province", "region", "country", "area", "location"),
    *("neighbourhood", "neighborhood", "zip", "zipcode", "postcode", "postal", "route"),
    *("product", "item", "sku", "brand", "make", "model", "type", "category", "plan", "job", "occupation"),
}
"""Words for columns that stay features, since new rows mostly share the same stores, towns and products."""
_NUMBERED = re.compile(r"(.+?)[-_ ./#]+(?:[^\W\d_]{0,9} ?\d{1,3}|[^\W\d_])(?:\.\w{2,4})?")
"""A stem and a counter, as in S01_1, S01-b or S01_rep2.tif."""
_FEWEST_GROUPS, _FEWEST_UNNAMED_GROUPS = 5, 30
_MOST_COLUMNS, _SAMPLE = 200, 20_000


def find_groups(dataset: Dataset) -> dict[str, ColumnRole]:
    """Assign the group role to a column that names the rows' subjects, and leave out other such IDs."""
    features = [name for name in dataset.layout.table_columns if dataset.is_feature(name)]
    names = [
        name
        for name in dataset.column_names[:_MOST_COLUMNS]
        if name not in (dataset.label, dataset.column_for("weight"), *dataset.text_columns)
        and dataset.layout.columns.get(name) != "date"
        and not (dataset.items.needs_a_column and features == [name])
    ]
    named = sorted((rank, name) for name in names if (rank := _rank(dataset, name)) is not None)
    if named:
        (_, name), *others = named
        ids = {other: ColumnRole("left-out", "an ID") for _, other in others if other in features}
        keep_one = dataset.items.needs_a_column and set(features) <= {name, *ids}
        return {name: ColumnRole("group", f"it names the {group_noun(name)}")} | ({} if keep_one else ids)
    if dataset.items.is_pictured:
        return {}
    table = dataset.items.table
    for name in names:
        is_text = dataset.layout.columns.get(name, "category") == "category"
        is_few = name in table and len(table[name].type.categories) + 1 < 0.9 * len(dataset)
        if is_text and not is_few and _stems(_values(dataset, name)[0], len(dataset)):
            return {name: ColumnRole("group", "its values number the repeats of one item")}
    return next(_by_constant_columns(dataset, features), {})


def group_codes(dataset: Dataset, name: str) -> Array:
    """Each item's group, numbered from 0. An item with no value is a group of its own."""
    cells, codes = _values(dataset, name)
    keys = _stems(cells, len(dataset)) or cells
    number: dict[object, int] = {}
    groups = np.array([number.setdefault(key, len(number)) for key in keys], np.intp)[codes]
    alone = np.array([key == "" for key in keys], bool)[codes]
    groups[alone] = len(number) + np.arange(alone.sum())
    return np.asarray(np.unique(groups, return_inverse=True)[1])


def group_noun(name: str) -> str:
    """What to call one group: “customer” for customer_id, and “group” if the name does not tell."""
    subject, _ = _subject(name)
    known = (*_PEOPLE, *_THINGS, *_ONLY_WITH_ID, *_FEATURES)
    return subject if subject in known and not subject.endswith(("y", "h", "mouse")) else "group"


def _subject(name: str) -> tuple[str, bool]:
    """The last word of a column's name before any ending such as “ID”, and whether it has that ending."""
    words = name_words(name)
    if words[:1] == ["id"]:
        words = [*words[1:], "id"]
    text = " ".join(words)
    if match := _ID.fullmatch(text) or re.fullmatch(f"(.*?) ?({'|'.join(_PERSONAL)})", text):
        words = match[1].split() or [""]
    elif len(words) != 1:
        return text, False
    return _SHORT.get(words[-1], words[-1]), bool(match)


def _values(dataset: Dataset, name: str) -> tuple[list[str], Array]:
    """A column's distinct values as text, with "" for a missing one, and each item's position among them."""
    if name not in dataset.items.table:
        cells, codes = dataset.source_column(name)
        return [cell.strip() for cell in cells], codes
    column = dataset.items.table[name]
    _, rows, codes = np.unique(column.values, return_index=True, return_inverse=True)
    return [str("" if cell is None else cell).removesuffix(".0") for cell in map(column.cell, rows)], codes


def _rank(dataset: Dataset, name: str) -> int | None:
    """How surely a column's name and values make it a group, from 0 for the surest. None if they do not."""
    subject, has_id = _subject(name)
    subjects = (*_PEOPLE, *_THINGS, *((*_ONLY_WITH_ID, "") if has_id else ()))
    if subject not in subjects:
        return None
    cells, codes = _values(dataset, name)
    sizes = np.bincount(group_codes(dataset, name)[np.array(list(map(bool, cells)), bool)[codes]])
    sizes = sizes[sizes > 0]
    if len(sizes) < _FEWEST_GROUPS or len(sizes) > 0.95 * sizes.sum():
        return None
    if any(re.fullmatch(r"-?\d*\.\d+", cell) for cell in cells[:100]):
        return None
    if subject == "" and name_words(name)[-1] not in ("id", "uuid"):
        # A bare “name” or “code” may as well be a product's.
        is_personal = name in dataset.left_out and sizes[sizes > 1].sum() > sizes.sum() / 2
        return len(subjects) if is_personal else None
    if not has_id and subject not in _PEOPLE:
        numbered = sum(any(map(str.isdigit, cell)) for cell in cells) >= 0.9 * (len(cells) - 1)
        if not numbered or sizes.max() > sizes.sum() / 5 or sizes.mean() < 1.5:
            return None
    return subjects.index(subject)


def _stems(cells: list[str], rows: int) -> list[str]:
    """The stem of each value, if the values are stems with a counter. Otherwise the list is empty."""
    if (
        not cells
        or len(cells) < 0.9 * rows
        or sum(bool(_NUMBERED.fullmatch(cell)) for cell in cells[:50]) < min(45, len(cells) - 1)
    ):
        return []
    stems = [match[1] if (match := _NUMBERED.fullmatch(cell)) else cell for cell in cells]
    counters = {cell[len(stem) :] for cell, stem in zip(cells, stems, strict=True)}
    sizes = np.unique_counts(stems).counts
    # The counter starts again for each stem, unlike the serial number of INV-2024-001.
    restarts = len(counters) <= 2 * sizes.max() and not re.search(r"(19|20)\d\d[-/.]?\d\d$", stems[-1])
    return stems if restarts and len(sizes) >= 2 * _FEWEST_GROUPS and sizes.mean() >= 1.2 else []


def _by_constant_columns(dataset: Dataset, features: list[str]) -> Iterator[dict[str, ColumnRole]]:
    """Yield group roles for columns with many repeated values, within which two others are constant."""
    table = dataset.items.table
    columns = [table[name] for name in features[:_MOST_COLUMNS]]
    unused = [name for name in dataset.left_out if name in table or name in dataset.source_table.names]
    candidates = [_coded(dataset, name) for name in unused[:10]]
    candidates += sorted(filter(_is_whole, columns), key=lambda column: not _is_code(column))
    for column in candidates:
        if (
            dataset.layout.columns.get(column.name) == "date"
            or not _FEATURES.isdisjoint(name_words(column.name))
            or _constant_within(column, [other for other in columns if other is not column]) < 2
        ):
            continue
        sizes = np.unique_counts(column.values[~np.isnan(column.values)]).counts
        if len(sizes) >= _FEWEST_UNNAMED_GROUPS and sizes[sizes > 1].sum() > len(dataset) / 2:
            # An amount, such as an exact income, can tell the groups apart and still be an honest feature.
            reason = "rows that share its value describe one person or thing"
            yield {column.name: ColumnRole("group", reason, restored=not _is_code(column))}


def _coded(dataset: Dataset, name: str) -> Column:
    cells, codes = _values(dataset, name)
    blank = np.array([not cell for cell in cells], bool)[codes]
    return Column(name, np.where(blank, np.nan, codes), Category(tuple(cells)))


def _is_whole(column: Column) -> bool:
    heads = column.values[:100], column.values[:_SAMPLE]
    return not any(np.count_nonzero(np.floor(head) < head) for head in heads)


def _is_code(column: Column) -> bool:
    """Whether a column holds codes, not amounts: categories, a named ID, or nearly consecutive integers."""
    if not column.type.is_ordered or _subject(column.name)[1]:
        return True
    distinct = np.unique(column.values[:_SAMPLE][~np.isnan(column.values[:_SAMPLE])])
    return len(distinct) > 0 and np.ptp(distinct) < 1.5 * len(distinct)


def _constant_within(column: Column, others: list[Column]) -> int:
    """How many other columns are constant within this one's values, but vary freely between them."""
    values = column.values[:_SAMPLE]
    is_small = column.span[0] > -(2**15) and column.span[1] < 2**15  # narrow integers sort in linear time
    order = np.argsort(values.astype(np.int16) if is_small else values, kind="stable")
    within = np.diff(values[order]) == 0
    if within.sum() < _FEWEST_UNNAMED_GROUPS or (~within).sum() < _FEWEST_UNNAMED_GROUPS - 1:
        return 0
    constant = varying = 0
    pairs, most = np.flatnonzero(within)[::20], 0.01 * within.sum()
    first, second = order[pairs], order[pairs + 1]
    for other in others:
        # Most columns change too often within a twentieth of the pairs.
        if np.count_nonzero(np.abs(other.values[first] - other.values[second]) > 0) > most:
            varying += 1
            continue
        cells = np.nan_to_num(other.values[order], nan=np.inf)
        changes = cells[1:] != cells[:-1]
        if changes[within].mean() > 0.01:
            varying += 1
        elif changes[~within].mean() > 0.1:
            # An age band or a year of birth follows from the age, and says nothing of who it is.
            steps = np.sign(np.diff(other.values[order]))[changes]
            banded = changes.sum() < len(np.unique(cells)) and (
                other.type.categories or abs(steps.mean()) == 1
            )
            constant += not (banded and column.type.is_ordered)
    return constant if varying else 0  # if nothing varies, the rows are plain copies
