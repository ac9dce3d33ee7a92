"""Runs exported code, and asserts that it predicts as its model does. The tests use this too."""

import re
import runpy
import sqlite3

import duckdb
import numpy as np
import pandas

import core


def cells(items):
    return [{column.name: column.cell(row) for column in items.table.columns} for row in range(len(items))]


def in_python(experiment, folder):
    core.export(experiment, folder / "model.py", keep_rare=True)
    return runpy.run_path(folder / "model.py")["predict"]


def in_sql(experiment, items, dialect, folder, name="items"):
    """Gives each row of the query's result as a dictionary."""
    core.export(experiment, folder / "model.sql", table=name, dialect=dialect, keep_rare=True)
    database = sqlite3.connect(":memory:") if dialect == "sqlite" else duckdb.connect()
    kinds = {each.name: "DOUBLE" if each.type.kind == "number" else "TEXT" for each in items.columns}
    quote = '"{}"'.format
    declared = ", ".join(f"{quote(column.replace(chr(34), chr(34) * 2))} {kinds[column]}" for column in kinds)
    source = quote(name.replace('"', '""'))
    database.execute(f"CREATE TABLE {source} ({declared})")
    if dialect == "sqlite":
        marks = ", ".join("?" * len(kinds))
        database.executemany(
            f"INSERT INTO {source} VALUES ({marks})", [[*row.values()] for row in cells(items)]
        )
    else:
        database.register("given", pandas.DataFrame(cells(items), dtype=object))
        database.execute(f"INSERT INTO {source} SELECT * FROM given")
    query = (folder / "model.sql").read_text("utf-8")
    for advice in re.findall(r"^-- Run (.*) first", query, re.MULTILINE):
        database.execute(advice)
    result = database.execute(query)
    rows = [
        dict(zip((each[0] for each in result.description), row, strict=True)) for row in result.fetchall()
    ]
    database.close()
    return rows


def agrees_in_python(experiment, items, inputs, folder):
    predict, classes = in_python(experiment, folder), experiment.classifier.classes
    verdicts, found = experiment.classifier.predict(items), list(map(predict, inputs))
    assert [each["label"] for each in found] == [classes[label] for label in verdicts.labels]
    for key, expected in (("scores", verdicts.scores), ("probabilities", verdicts.probabilities)):
        if expected is None:
            assert not any(each[key] for each in found)
        else:
            np.testing.assert_allclose([[each[key][c] for c in classes] for each in found], expected, 0, 1e-6)


def agrees_in_sql(experiment, items, dialect, folder, name="items"):
    verdicts, classes = experiment.classifier.predict(items), experiment.classifier.classes
    rows = in_sql(experiment, items, dialect, folder, name)
    figure = "score" if verdicts.probabilities is None else "P"
    added = ["verdict", *(f"{figure}({each})" for each in classes)]
    assert list(rows[0]) == [*(column.name for column in items.columns), *added]
    # A database may give its rows in any order.
    by_cells = {tuple(row.values())[: -len(added)]: row for row in rows}
    found = [by_cells[tuple(row.values())] for row in cells(items)]
    assert (len(rows), [row["verdict"] for row in found]) == (
        len(items),
        [classes[y] for y in verdicts.labels],
    )
    expected = verdicts.scores if verdicts.probabilities is None else verdicts.probabilities
    np.testing.assert_allclose([[row[name] for name in added[1:]] for row in found], expected, 0, 1e-6)
