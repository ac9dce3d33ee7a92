"""Makes a field into a column of some type, and reports the cells that the type cannot read."""

import numpy as np

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import counted, listed, number, quoted
from core.base.frozen import Array, replace
from core.data.columns import ColumnType, Date, Number
from core.data.columns.base import ColumnKind
from core.data.columns.date import Days
from core.data.columns.number import missing_code
from core.data.items import Column
from core.data.numbers import is_missing, is_number
from core.data.spelling import truth
from core.readers.cells import NumberCells, Parsed
from core.readers.tables.fields import Field

ValueRange = tuple[float, float] | None


def as_kind(field: Field, kind: ColumnKind | None = None) -> Column:
    """Parse a field as a column of this `kind`. With none given, any odd cell makes it categorical."""
    if kind is None and field.spelt_type:
        own, _ = field.spelt_type.suited_to(field.name, field.different, field.log.options.date_order)
        kind = None if None in map(own.reader(field.decimal), field.different) else "date"
    if kind == "number" or (kind is None and field.is_wholly_numeric):
        return _as_numbers(field)
    if kind != "date":
        return field.as_categories()
    column = as_type(field, field.spelt_type or Date())
    if field.different and np.isnan(column.values).all():
        raise InputError(f"{quoted(field.name)} holds no dates. It has {quoted(field.different[0])}.")
    return column


def _as_numbers(field: Field) -> Column:
    log = field.log
    is_written = not isinstance(field.cells, NumberCells)
    if is_written and field.spelt_type and not all(map(is_number, field.sample)):
        if field.is_date:
            log.warn(f"The dates in {quoted(field.name)} are read as days since 1970.")
        return as_type(field, Days() if field.is_date else field.spelt_type)
    own = field.amounts or Number.of_amounts(field.spread)
    parsed = field.parsed if field.amounts or not len(field.strays) else field.read(own.reader)
    span = None
    if 2 * len(parsed.percents) > np.count_nonzero(~np.isnan(parsed.values)):
        own, shares = replace(own, unit="%"), parsed.values[parsed.percents]
        span = np.nanmin(shares), np.nanmax(shares)
    if (code := missing_code(parsed.values)) is not None:
        log.mark_adjustable("keep_codes")
        if not log.options.keep_codes:
            own = replace(own, missing_code=code)
            log.warn(
                f"In {quoted(field.name)}, {number(code, 9)} is taken as a code for a missing value. "
                "If it is a real one, keep such codes (--keep-codes)."
            )
    return _number_column(field, own, parsed, span)


def as_type(field: Field, own: ColumnType, span: ValueRange = None) -> Column:
    """Parse a field as a column of the known type `own`. `span` is its range of values in training."""
    if isinstance(own, Number):
        return _as_trained_numbers(field, own, span)
    spellings, codes = field.spellings
    if not own.is_ordered:
        return field.with_names(list(map(own.reader(field.decimal), spellings)), own)
    own, warning = own.suited_to(field.name, field.different, field.log.options.date_order)
    field.log.warnings += [warning] * bool(warning)
    if warning or field.log.options.date_order:
        field.log.mark_adjustable("date_order")
    read = own.reader(field.decimal)
    values = np.array(list(map(read, spellings)), float)
    unread = [code for code in np.flatnonzero(np.isnan(values)).tolist() if not is_missing(spellings[code])]
    _report_strays(field, np.flatnonzero(np.isin(codes, unread)), own)
    return Column(field.name, values[codes], own)


def _as_trained_numbers(field: Field, own: Number, span: ValueRange) -> Column:
    parsed = field.read(own.reader)
    if len(strays := parsed.strays):
        if own.is_plain and field.is_date:
            return replace(_as_numbers(field), type=own)
        # True is 1 in any number column, and a column of 0 and 1 may come back as yes and no.
        (spellings, codes), binary = field.spellings, span is not None and {*span} <= {0, 1}
        flags = [truth(s) if binary or s.lower() in ("true", "false") else None for s in spellings]
        parsed.values[strays] = np.array(flags, float)[codes[strays]]
        parsed = parsed._replace(strays=strays[np.isnan(parsed.values[strays])])
    if own.currencies and (new := {*Number.of_amounts(field.sample).currencies} - {*own.currencies}):
        field.log.warn(
            f"{quoted(field.name)} has amounts in {listed(sorted(new))}, but training had only "
            f"{listed(own.currencies)}. They are not converted."
        )
    return _number_column(field, own, parsed, span)


def _number_column(field: Field, own: Number, parsed: Parsed, span: ValueRange) -> Column:
    _report_strays(field, parsed.strays, own)
    values, in_percent = parsed.values, own.unit == "%"
    if (huge := np.abs(values) > limits.LARGEST_NUMBER).any():
        raise InputError(
            f"The column {quoted(field.name)} has {field.cite(int(huge.argmax()))}, "
            f"but it must hold numbers that are finite and at most {limits.LARGEST_NUMBER:g} in size."
        )
    if own.missing_code is not None:
        values = np.where(values == own.missing_code, np.nan, values)
    if span is not None:
        values, rows, meaning = own.on_one_scale(values, parsed.percents, span)
        if meaning or (in_percent and len(rows) and not field.is_stored):
            has, sure = ("had", "10%") if in_percent else ("had no", "10")
            field.log.warn(
                f"{quoted(field.name)} {has} percent signs{' in training' if field.log.expected else ''}, so "
                f"{field.cite(rows[0])} and its like are read as if {meaning or '0.1 is 10%'}. "
                f"Write them as {sure} to be sure."
            )
    return Column(field.name, values, own)


def _report_strays(field: Field, strays: Array, own: ColumnType) -> None:
    if len(strays) and field.log.strict:
        raise InputError(
            f"The column {quoted(field.name)} must hold {own.noun}s, but it has {field.cite(strays[0])}, "
            f"which is not a {own.noun}."
        )
    if len(strays):
        field.log.warn(
            f"{quoted(field.name)} is read as {own.noun}s, with a missing value for "
            f"{counted(len(strays), 'other value')}, such as {field.cite(strays[0])}."
        )
