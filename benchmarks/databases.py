"""Exported code beside the app: the Python module, and SQL on SQLite, DuckDB, PostgreSQL and a local Spark.

    pip install -e ".[dev,databases]"
    python -m benchmarks.databases [DATA_FOLDER] [--only postgres] [--seeds 14]

It starts and stops both servers itself, and needs Java and PostgreSQL's `pg_config`. It scores the tables of
`benchmarks.untidy`, stored once as text and once in the database's own types, and then `adult/` and
`titanic/` from DATA_FOLDER. Every verdict must be the app's, and every probability within 1e-6 of it.
"""

import argparse
import csv
import gzip
import os
import re
import runpy
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import warnings
from collections import Counter
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path

import core
from benchmarks.untidy import Column, Table, awkward_tables, untidy_table
from core.files.sharing import shared

MODELS = {
    "additive": {},
    "logistic": {},
    "naive-bayes": {},
    "tree": {},
    "svm": {},
    "boosting": {"trees": 10},
    "adaboost": {"trees": 10},
    "forest": {"trees": 5},
}
"""Spark plans a query in its driver, where the text of a hundred deep trees takes gigabytes."""
ORDER = "row number"
TYPES = {"double": "float8", "float": "float4", "decimal": "decimal(12, 3)"}


def _quoted(name):
    return '"' + name.replace('"', '""') + '"'


def _creation(columns):
    declared = ", ".join(f"{_quoted(name)} {TYPES.get(kind, kind)}" for name, (kind, _) in columns.items())
    return f"CREATE TABLE items ({declared})"


def _rows(columns):
    return list(zip(*(values for _, values in columns.values()), strict=True))


def _result(database, query):
    """Follows the advice at the top of the query, and returns the result's headings and rows."""
    for advice in re.findall(r"^-- Run (.*) first", query, re.MULTILINE):
        database.execute(advice)
    cursor = database.execute(query)
    return [each[0] for each in cursor.description], cursor.fetchall()


# Each database is a context that gives a function, from a table's columns and a query to its result.


@contextmanager
def sqlite():
    def storable(value):
        if isinstance(value, timedelta):
            return value.total_seconds()
        return value if isinstance(value, int | float | None) else str(value)

    def run(columns, query):
        with closing(sqlite3.connect(":memory:")) as database:
            database.execute(_creation(columns))
            rows = ([*map(storable, row)] for row in _rows(columns))
            database.executemany(f"INSERT INTO items VALUES ({', '.join('?' * len(columns))})", rows)
            return _result(database, query)

    yield run


@contextmanager
def duckdb():
    from duckdb import connect

    def run(columns, query):
        with connect(config={"threads": 1}) as database:
            database.execute(_creation(columns))
            # A NaN that is bound in a list would become NULL.
            lists = [
                [v if v is None or isinstance(v, timedelta) else str(v) for v in own]
                for _, own in columns.values()
            ]
            database.execute(f"INSERT INTO items SELECT {', '.join(['unnest(?)'] * len(lists))}", lists)
            return _result(database, query)

    yield run


@contextmanager
def postgres():
    """It listens only on a socket in a folder of its own."""
    import psycopg

    programs = Path(subprocess.check_output(["pg_config", "--bindir"], text=True).strip())
    user = "postgres" if os.getuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(program, *options):
            command = [programs / program, "-D", f"{folder}/data", *options]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        def run(columns, query):
            with psycopg.connect(host=folder, user="bench", dbname="postgres", autocommit=True) as server:
                server.execute("DROP TABLE IF EXISTS items")
                server.execute(_creation(columns))
                with server.cursor().copy("COPY items FROM STDIN") as copy:
                    for row in _rows(columns):
                        copy.write_row(row)
                return _result(server, query)

        control("initdb", "-U", "bench", "-E", "UTF8", "-A", "trust")
        control("pg_ctl", "-w", "-l", f"{folder}/log", "-o", f"-k {folder} -h ''", "start")
        try:
            yield run
        finally:
            control("pg_ctl", "-m", "fast", "stop")


@contextmanager
def spark():
    from pyspark.sql import SparkSession

    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "3g",
        "spark.sql.warehouse.dir": tempfile.gettempdir(),
    }
    session = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
    session.sparkContext.setLogLevel("OFF")
    types = {
        "text": "string",
        "time": "string",
        "decimal": "decimal(12, 3)",
        "interval": "interval day to second",
    }

    def run(columns, query):
        schema = ", ".join(f"c{j} {types.get(kind, kind)}" for j, (kind, _) in enumerate(columns.values()))
        session.createDataFrame(_rows(columns), schema).toDF(*columns).createOrReplaceTempView("items")
        result = session.sql(query)
        return result.columns, result.collect()

    try:
        yield run
    finally:
        session.stop()


@contextmanager
def python():
    """The module is given the values that a database's driver would give."""

    def run(columns, path):
        predict = runpy.run_path(path)["predict"]
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            found = [predict(dict(zip(columns, row, strict=True))) for row in _rows(columns)]
        added = [(own["label"], *(own["probabilities"] or own["scores"]).values()) for own in found]
        headings = [*columns, *range(len(added[0]))]
        return headings, [row + own for row, own in zip(_rows(columns), added, strict=True)]

    yield run


ENGINES = {engine.__name__: engine for engine in (python, sqlite, duckdb, postgres, spark)}


def trained(table, folder, model):
    with warnings.catch_warnings(action="ignore", category=core.InputWarning):
        dataset = core.load(table.write(folder / "train.csv", table.trained_on), **table.options)
        return core.train(dataset, model=model, settings=MODELS[model])


def disagreements(experiment, table, folder, name, run, keep_rare=True):
    """The rows on which an export differs from what the app predicts for the table's file.

    The table is stored as text and, if any column has a type of its own, that way too.
    """
    path = folder / ("model.py" if name == "python" else "model.sql")
    core.export(experiment, path, keep_rare=keep_rare, **({} if name == "python" else {"dialect": name}))
    code = path if name == "python" else path.read_text("utf-8")
    with warnings.catch_warnings(action="ignore", category=core.InputWarning):
        expected = core.predict(shared(experiment, keep_rare).experiment, table.write(folder / "all.csv"))
    found = []
    for natively in (False, True)[: 1 + any(column.values for column in table.columns.values())]:
        columns = {ORDER: ("integer", range(len(expected)))} | table.stored(natively)
        headings, rows = run(columns, code)
        assert len({each if name == "postgres" else str(each).lower() for each in headings}) == len(
            headings
        ), headings
        for row, wanted in zip(sorted(rows, key=lambda row: row[0]), expected, strict=True):
            label, *figures = row[len(columns) :]
            pairs = zip(figures, (wanted.probabilities or wanted.scores).values(), strict=True)
            if label != wanted.label or not all(abs(got - own) < 1e-6 for got, own in pairs):
                found.append((dict(zip(headings, row, strict=True)), wanted))
    return found


def file_table(path):
    """A CSV file as a table, whose plain numbers and booleans a database would store as such."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="") as file:
        columns = {name: list(cells) for name, *cells in zip(*filter(None, csv.reader(file)), strict=True)}
    label = core.load(path).label
    labels, made = columns.pop(label), {name: Column(cells) for name, cells in columns.items()}
    for name, cells in columns.items():
        if all(re.fullmatch(r"( ?[\d.]+)?", cell) for cell in cells):
            made[name] = Column(cells, "double", [float(cell) if cell else None for cell in cells])
        elif set(cells) == {"True", "False"}:
            made[name] = Column(cells, "boolean", [cell == "True" for cell in cells])
    return Table(made, labels, len(labels), {"label": label}, label=label)


def trials(data, seeds):
    """The family, the name, the table and the model of each trial."""
    for seed in range(seeds):
        yield "untidy", f"seed {seed}", untidy_table(seed), list(MODELS)[seed % len(MODELS)]
    for name, table in awkward_tables().items():
        yield from (("awkward", name, table, model) for model in ("logistic", "tree"))
    for path in (data / "titanic" / "train.csv", data / "adult" / "train.csv.gz") if data else ():
        table = file_table(path)
        yield from (("public", path.parent.name, table, model) for model in ("additive", "boosting"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--only", choices=ENGINES, nargs="+", default=list(ENGINES))
    parser.add_argument("--seeds", type=int, default=14)
    arguments, failed = parser.parse_args(), False
    for name in arguments.only:
        rows, wrong = Counter(), Counter()
        with ENGINES[name]() as run, tempfile.TemporaryDirectory() as place:
            for family, title, table, model in trials(arguments.data, arguments.seeds):
                experiment, began = trained(table, Path(place), model), time.perf_counter()
                found = disagreements(experiment, table, Path(place), name, run)
                if shared(experiment).retrained:
                    found += disagreements(experiment, table, Path(place), name, run, keep_rare=False)
                rows[family] += len(table.labels)
                wrong[family] += len(found)
                seconds = time.perf_counter() - began
                print(
                    f"{name}, {title}, {model}: {len(found)} differ, {seconds:.1f} s", *found[:1], flush=True
                )
        for family, count in rows.items():
            print(f"{name}, {family} tables: {wrong[family]:,} disagreements in {count:,} rows")
        failed |= any(wrong.values())
    sys.exit(failed)


if __name__ == "__main__":
    main()
