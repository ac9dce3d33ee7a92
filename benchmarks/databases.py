"""Exported SQL on PostgreSQL and on a local Spark, both of which this starts and stops itself.

    pip install -e ".[dev,databases]"
    python -m benchmarks.databases [DATA_FOLDER]

It needs Java, and PostgreSQL's `pg_config`. DATA_FOLDER holds `adult/` and `titanic/`. Without it, the
bundled penguins are used. Every verdict must be the app's, and every probability within 1e-6 of it.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psycopg
from psycopg import sql
from pyspark.sql import SparkSession, types

import core
from tests.core.files.test_export import HOSTILE
from tests.datasets import table

SPARK_SETTINGS = {"forest": {"trees": 5}}
"""Spark plans a query in its driver, where the text of a hundred deep trees takes gigabytes."""
MODELS = ("naive-bayes", "logistic", "svm", "tree", "forest", "boosting")
ORDER = "row number"


def numbered(items):
    return [(row, *(column.cell(row) for column in items.columns)) for row in range(len(items))]


@contextmanager
def postgres():
    """It listens only on a socket in a folder of its own."""
    programs = Path(subprocess.check_output(["pg_config", "--bindir"], text=True).strip())
    user = "postgres" if os.getuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *options):
            command = [programs / program, "-D", f"{folder}/data", *options]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "bench", "-E", "UTF8", "-A", "trust")
        run("pg_ctl", "-w", "-l", f"{folder}/log", "-o", f"-k {folder} -h '' -c jit=off", "start")
        try:
            with psycopg.connect(host=folder, user="bench", dbname="postgres", autocommit=True) as server:

                def load(items):
                    kinds = [sql.SQL("text" if each.type.categories else "float8") for each in items.columns]
                    names = [sql.Identifier(each.name) for each in items.columns]
                    columns = sql.SQL(", ").join(map(sql.SQL("{} {}").format, names, kinds))
                    server.execute("DROP TABLE IF EXISTS items")
                    server.execute(
                        sql.SQL("CREATE TABLE items ({} int, {})").format(sql.Identifier(ORDER), columns)
                    )
                    with server.cursor().copy("COPY items FROM STDIN") as copy:
                        for row in numbered(items):
                            copy.write_row(row)

                yield load, lambda query: server.execute(query).fetchall()
        finally:
            run("pg_ctl", "-m", "fast", "stop")


@contextmanager
def spark():
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "3g",
        "spark.sql.warehouse.dir": tempfile.gettempdir(),
    }
    session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    session.sparkContext.setLogLevel("OFF")

    def load(items):
        schema = types.StructType().add(ORDER, "integer")
        for each in items.columns:
            schema.add(each.name, "string" if each.type.categories else "double")
        session.createDataFrame(numbered(items), schema).createOrReplaceTempView("items")

    try:
        yield load, lambda query: session.sql(query).collect()
    finally:
        session.stop()


def datasets(data):
    names = [name.strip() for name in HOSTILE]
    yield (
        "odd names",
        table(names * 4, **{names[0]: range(12), names[1]: sorted(names * 4), names[2]: names * 4}),
    )
    for name in (data / "titanic" / "train.csv", data / "adult" / "train.csv.gz") if data else ["penguins"]:
        yield name.parent.name if data else name, core.load(name)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--only", choices=("postgres", "spark"), default="")
    arguments = parser.parse_args()
    data, path = arguments.data, Path(tempfile.mkdtemp()) / "model.sql"
    for database in (each for each in (postgres, spark) if arguments.only in each.__name__):
        with database() as (load, run):
            for name, dataset in datasets(data):
                load(dataset.items)
                for model in MODELS:
                    settings = SPARK_SETTINGS.get(model) if database is spark else None
                    experiment, classes = core.train(dataset, model=model, settings=settings), dataset.classes
                    core.export(experiment, path, dialect=database.__name__, keep_rare=True)
                    began = time.perf_counter()
                    rows = sorted(map(tuple, run(path.read_text("utf-8"))))
                    seconds, verdicts = (
                        time.perf_counter() - began,
                        experiment.classifier.predict(dataset.items),
                    )
                    figures = verdicts.scores if verdicts.probabilities is None else verdicts.probabilities
                    error = np.abs(np.array([row[-len(classes) :] for row in rows]) - figures).max()
                    assert [row[-len(classes) - 1] for row in rows] == [classes[y] for y in verdicts.labels]
                    assert error < 1e-6
                    line = f"{len(rows):,} rows in {seconds:.1f} s, within {error:.0e}"
                    print(f"{database.__name__}, {name}, {model}: {line}", flush=True)


if __name__ == "__main__":
    main()
