"""Guesses which column is the label, which hold text, and which to leave out."""

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import listed, quoted
from core.data.roles import ColumnRole
from core.data.screening.individuals import personal_details
from core.readers import column_names
from core.readers.grid import Grid
from core.readers.log import ReadLog
from core.readers.options import Role
from core.readers.tables.fields import Field

_FEW_CATEGORIES = 1000


def given_roles(grid: Grid, log: ReadLog) -> dict[str, Role]:
    roles = {grid.find(column): role for column, role in log.options.columns.items()}
    roles |= dict.fromkeys(map(grid.find, log.options.date), "date")
    return roles | dict.fromkeys(map(grid.find, log.options.text), "text")


def choose_label(grid: Grid, fields: dict[str, Field], log: ReadLog) -> Field:
    log.mark_adjustable("label", "columns")
    if log.options.label is not None:
        name = grid.find(log.options.label)
        if name in map(grid.find, log.options.text):
            raise InputError(f"{quoted(name)} cannot be both the label and the text.")
    else:
        taken = given_roles(grid, log)
        free = [field for field in fields.values() if taken.get(field.name) not in ("text", "date", "ignore")]
        amounts = [field for field in free if field.is_numeric] if log.options.bands else []
        if amounts:  # a column that is named as the label, or else the last that has many values
            name = max(reversed(amounts), key=lambda f: (_is_named_label(f), f.is_continuous)).name
        else:
            name = grid.label or _likeliest_label(free or list(fields.values())).name
    log.decide("label", name)
    return fields[name]


def _is_named_label(field: Field) -> bool:
    return field.name == field.grid.label or column_names.label_rank(field.name) in (0, 1)


def _likeliest_label(fields: list[Field]) -> Field:
    ranked = [
        (rank, -i)
        for i, field in enumerate(fields)
        if (rank := column_names.label_rank(field.name)) is not None
    ]
    for rank, i in sorted(ranked):
        field = fields[-i]
        # “y” may be a coordinate, and “category” a feature, so these give way to a likely last column.
        outcome = field.name.lower() == "y" and all(other.name.lower() != "x" for other in fields)
        if rank == 2 and not outcome and field is not fields[-1] and _could_be_label(fields[-1]):
            continue
        if field.sample and (rank == 0 or _could_be_label(field)):
            return field
    # Wide tables keep their label at one end.
    ends = fields if len(fields) <= 60 else fields[:30] + fields[-30:]
    usable = [
        field for field in ends if not _is_stray(field) and not field.is_id and field.distinct > 1
    ] or fields
    first, last = usable[0], usable[-1]
    candidates = [field for field in usable if _could_be_label(field)]
    worded = [field for field in candidates if not field.is_numeric]
    if last in candidates:
        outshone = last.is_numeric and last.distinct > 2 and worded == [first]
        return first if outshone else last
    if first in candidates and (first in worded or not worded):
        return first
    return (worded or candidates or [field for field in usable if not field.is_prose] or usable)[-1]


def _could_be_label(field: Field) -> bool:
    if field.is_prose or field.is_date or field.is_continuous or 2 * field.filled < len(field.cells):
        return False
    few = 3 if field.is_numeric else max(3, min(12, field.filled - 1))
    return 2 <= field.distinct <= min(limits.CLASSES.most, max(few, 0.7 * field.filled))


def _is_stray(field: Field) -> bool:
    """Whether a column is empty, or is unnamed and holds only a few cells that spilled into it."""
    if not field.sample:
        return True
    nameless = field.name in field.grid.unnamed or field.name.startswith("Unnamed: ")
    return nameless and field.filled < (0.1 if field.grid.headless else 0.5) * len(field.cells)


def choose_roles(fields: list[Field], log: ReadLog) -> dict[str, Role]:
    """Decide for each non-label column whether it is a number, category, date or text, or is ignored."""
    grid = fields[0].grid
    given = given_roles(grid, log)
    left_out = {
        field.name: reason for field in fields if field.name not in given and (reason := _unusable(field))
    }
    if len(left_out) == len(fields):  # a doubtful column is better than none
        left_out = {field.name: left_out[field.name] for field in fields if not field.sample}
    usable = [field for field in fields if field.name not in left_out and given.get(field.name) != "ignore"]
    texts = [field.name for field in usable if given.get(field.name) == "text"] or _likely_texts(
        usable, given
    )
    if texts:
        log.decide("text", tuple(texts), ", ".join(texts))
    log.choices["text"] = tuple(f.name for f in fields if f.name in texts or _is_text(f))
    roles: dict[str, Role] = dict.fromkeys((field.name for field in fields), "ignore")
    for field in usable:
        if field.name in texts:
            roles[field.name] = "text"
        elif field.name not in given and _is_text(field):
            left_out[field.name] = "free text, which can be chosen as the text to classify"
        else:
            roles[field.name] = given.get(field.name) or _typed(field)
    log.roles |= {name: ColumnRole("left-out", reason) for name, reason in left_out.items()}
    for reason in dict.fromkeys(left_out.values()):
        log.warn(f"Left out {listed(name for name in left_out if left_out[name] == reason)}: {reason}.")
    return roles


def _typed(field: Field) -> Role:
    """Choose a column's type: the file's declared one, unless its “numbers” are dates, or else a guess."""
    declared = field.grid.roles.get(field.name)
    if declared in (None, "number") and field.spelt_type:
        return field.spelt_type.kind
    return declared or ("number" if field.is_numeric and not holds_codes(field) else "category")


def holds_codes(field: Field) -> bool:
    """Whether a column's numbers are categorical codes: five or more digits with leading zeros."""
    return field.code_length >= 5 and _repeats_enough(field)


def _repeats_enough(field: Field) -> bool:
    """Whether a column's values can be categories: they are few, or most have several rows, as towns do."""
    return field.distinct <= min(max(_FEW_CATEGORIES, field.filled / 3), limits.CATEGORIES.most)


def _unusable(field: Field) -> str | None:
    an_id = "an ID, which says nothing about new items"
    if field.grid.roles.get(field.name) == "ignore":
        return "the file says so"
    if field.grid.roles.get(field.name) in ("number", "category"):
        return an_id if column_names.names_id(field.name) and field.is_id else None
    if not field.sample:
        return "empty"
    if _is_stray(field):
        return "no name, and mostly empty"
    if field.is_id:
        return an_id
    if field.spelt_type:
        return None
    if not field.is_numeric and not field.is_prose and not _repeats_enough(field):
        return f"too many different values for a category, such as {quoted(field.sample[0])}"
    return None


def _is_text(field: Field) -> bool:
    return field.grid.roles.get(field.name) in (None, "text") and field.is_prose


def _likely_texts(fields: list[Field], given: dict[str, Role]) -> list[str]:
    """Guess the columns of text to classify. None if the prose is only remarks beside the real features."""
    fields = [field for field in fields if not field.spelt_type]
    prose = [field for field in fields if field.name not in given and _is_text(field)]
    if len(fields) > 1:  # full names and addresses have several words too
        fields = [f for f in fields if f not in prose or not personal_details(f.name, f.sample)] or fields
        prose = [field for field in prose if field in fields]
    others = [field for field in fields if field not in prose]
    if not prose or any(field.name in given for field in others):
        lone = fields[0] if len(fields) == 1 and not given else None
        varied = (
            lone and not lone.is_numeric and (lone.words >= 3 or lone.distinct > max(20, 0.7 * lone.filled))
        )
        return [lone.name] if lone and varied and lone.name not in lone.grid.categories else []
    main = [
        field
        for field in prose
        if 2 * field.filled > len(field.cells)
        and (field.words >= (6 if len(others) <= 3 else 15) or column_names.names_text(field.name))
    ]
    if len(others) > 3 and all(field.words < 8 for field in main):
        return []
    return [field.name for field in (main if others else prose)]
