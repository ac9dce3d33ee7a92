"""The first steps of a query, which turn a row's cells into the numbers and levels that a model reads."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

import numpy as np

from core.base.errors import InputError
from core.base.formatting import quoted
from core.base.sql import ASCII_LOWER, BLANKS, QueryStep, Sql, SqlCell, alias, case, chained, identifier
from core.data.columns import Feature
from core.data.columns.base import FLAG
from core.data.numbers import MISSING_MARKERS
from core.data.spelling import TRUTH, folded, numeric_value, unify
from core.files.export.reading import Reading, readings
from core.training.experiment import Experiment

_LOOKALIKES = {"  ": " ", "’": "'"}
_RESPELLINGS: tuple[Callable[[str], str], ...] = (
    *(str.lower, str.upper, str.title, str.capitalize, folded),
    lambda name: name[:-1] if name.endswith(".") else f"{name}.",
)
"""Variants in which a category is recognised in SQL, whether or not training had them."""


def stored_name(name: str, dialect: str) -> str:
    """A column name as the database compares it: truncated in PostgreSQL, and elsewhere in lower case."""
    return name.encode()[:63].decode(errors="ignore") if dialect == "postgres" else name.lower()


def headings(experiment: Experiment, dialect: str) -> dict[str, str]:
    """What each column is called in a table that was loaded from the training file."""
    found = {name: name for name in experiment.dataset.column_names}
    written = {each.name: each.heading for each in experiment.dataset.source_table.columns}
    # A heading that is empty or repeated cannot be a column's name. DuckDB trims those of a CSV.
    same = {name: own for name, own in written.items() if folded(own) == folded(name)}
    return found | {name: own.strip() if dialect == "duckdb" else own for name, own in same.items()}


def cell_steps(
    experiment: Experiment, features: dict[str, Feature], row: str, dialect: str
) -> tuple[dict[str, QueryStep], dict[str, str]]:
    """The query steps that compute the features from the table `row`, and the alias of each feature."""
    found = readings(experiment, (each.column for each in features.values()), "SQL", read_in_sqlite)
    heading_of, taken = headings(experiment, dialect), dict[str, str]()
    cells, values = {}, {}
    for place, (column, reading) in enumerate(found.items(), 1):
        heading = heading_of[reading.source]
        if (other := taken.setdefault(stored_name(heading, dialect), heading)) != heading:
            both = f"{quoted(other)} from {quoted(heading)}"
            raise InputError(f"A table in {dialect} cannot tell {both}. Rename one of them.")
        reference, prefix = f"{row}.{identifier(heading, dialect)}", alias(f"c{place}", column)
        cell = cells[column] = SqlCell(column, reference, dialect, prefix, reading.span)
        (values[column],) = cell.let(value=reading.type.sql(cell, reading.decimal))
    names = {name: alias(f"x{place}", name) for place, name in enumerate(features, 1)}
    measured = {
        names[name]: str(_measured(experiment, own, found[own.column], cells[own.column], values[own.column]))
        for name, own in features.items()
    }
    count = max((len(cell.steps) for cell in cells.values()), default=0)
    steps: dict[str, QueryStep] = {f"reading_{number + 1}": {} for number in range(count)}
    for cell in cells.values():
        for step, own in zip(steps.values(), cell.steps, strict=False):
            step |= own
    return steps | {"features": measured}, names


def read_in_sqlite(reading: Reading, texts: Sequence[str]) -> list[Any]:
    """Run a column's parsing SQL on these cells in an in-memory SQLite database, and return the values."""
    import sqlite3

    cell = SqlCell(reading.column, "item.cell", "sqlite", "cell", reading.span)
    value = reading.type.sql(cell, reading.decimal)
    query = chained({f"step_{n}": step for n, step in enumerate(cell.steps)}, [value], "sqlite")
    with closing(sqlite3.connect(":memory:")) as database:
        # Not every Python's SQLite has the mathematical functions.
        database.create_function("FLOOR", 1, lambda x: x and x // 1, deterministic=True)
        database.execute("CREATE TABLE item (cell TEXT)")
        database.executemany("INSERT INTO item VALUES (?)", zip(texts))
        return [value for (value,) in database.execute(f"SELECT ({query}) FROM item ORDER BY rowid")]


def _measured(experiment: Experiment, feature: Feature, reading: Reading, cell: SqlCell, value: Sql) -> Sql:
    """SQL for one feature of a parsed cell. A category becomes its level's index, or −1 for missing."""
    if feature.part == FLAG:
        return case({f"{value} IS NULL": 1}, 0)
    if feature.part:
        part = reading.type.parts[feature.part]
        (own,) = cell.let(**{f"its_{feature.part}": part.position(value)})
        levels = (f"WHEN {part.levels.index(level)} THEN {at} " for at, level in enumerate(feature.levels))
        return Sql(f"CASE {own} {''.join(levels)}ELSE -1 END")
    if feature.scale:
        low, high, step = feature.scale
        held = case({f"{value} < {Sql.of(low)}": low, f"{value} > {Sql.of(high)}": high}, value)
        return (held - low) / step
    return value if feature.categories is None else _level(experiment, feature, reading, cell, value)


def _level(experiment: Experiment, feature: Feature, reading: Reading, cell: SqlCell, text: Sql) -> Sql:
    """SQL that maps a cell to its category's index, accepting the spellings that the app does."""
    # It is tried as it is, then by a key that ignores case and the like, and last as a number, since a
    # database may store the code 01730 as 1730 or 1730.0.
    known, dataset = feature.categories or (), experiment.dataset
    other, missing = (-1 if math.isnan(place) else int(place) for place in feature.spare_levels)
    level_of = {"": missing} | {name: place for place, name in enumerate(known)}

    def levels(spellings: Sequence[str]) -> dict[str, int]:
        names = unify(spellings, np.ones(len(spellings)), dataset.conventions.merge, known)
        return {
            own.strip(BLANKS): level_of.get(name, other) for own, name in zip(spellings, names, strict=True)
        }

    spelt = levels(list(TRUTH))
    for respell in _RESPELLINGS:
        spelt |= levels([unicodedata.normalize("NFD", respell(name)) for name in known if not name.isascii()])
        spelt |= levels(list(map(respell, known)))
    if feature.column in (table := dataset.source_table).names:
        spelt |= levels(table[feature.column].coded(np.arange(table.size))[0])
    spelt = {
        own.replace("\xa0", " "): level
        for own, level in (spelt | levels([".", *MISSING_MARKERS, *known])).items()
    }

    by_key = defaultdict[str, set[int]](set)
    for spelling, level in spelt.items():
        by_key[_key(spelling)].add(level)
    exact = {own: level for own, level in spelt.items() if len(by_key[_key(own)]) > 1}
    keyed = {key: min(found) for key, found in by_key.items() if len(found) == 1}
    values = {v for own, level in spelt.items() if level != other and (v := numeric_value(own)) is not None}
    codes = levels([repr(value).removesuffix(".0") for value in sorted(values) if math.isfinite(value)])

    (text,) = cell.let(name=cell.replaced(f"COALESCE({text}, '')", {"\xa0": " "}))
    (key,) = cell.let(key=cell.trimmed(cell.ascii_lower(cell.replaced(text, _LOOKALIKES)), ".", "TRAILING"))
    choices: dict[str, int] = {}
    for compared, listed in (text, exact), (key, keyed):
        by_level = defaultdict(list)
        for spelling, level in sorted(listed.items(), key=lambda pair: pair[::-1]):
            by_level[level].append(spelling)
        choices |= {cell.among(compared, own): level for level, own in by_level.items() if level != other}
    if codes:
        written = cell.number(cell.ungrouped(key, reading.decimal))
        (code,) = cell.let(code=case({cell.is_stored_number: cell.stored_number}, written))
        choices[f"{code} IS NULL AND {cell.is_stored_number}"] = missing
        choices |= {f"{code} = {Sql.of(float(own))}": level for own, level in codes.items() if level != other}
    return case(choices, other)


def _key(spelling: str) -> str:
    """Normalise a spelling just as the generated SQL normalises a cell before looking it up."""
    for old, new in _LOOKALIKES.items():
        spelling = spelling.replace(old, new)
    return spelling.translate(ASCII_LOWER).rstrip(".")
