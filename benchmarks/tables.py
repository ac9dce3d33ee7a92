"""Whole commands on large tables, beside pandas or polars with scikit-learn.

    python -m benchmarks.tables [--only numbers|curves|categories|wide] [--rounds 1] [--share 1]

To train is to start Python, read a CSV, hold out 40%, fit a model, score the training and validation parts,
and save. Theirs is logistic regression. To predict is to open what was saved, read the same CSV, and write it
again with each row's verdict and probabilities. Ours adds three reasons, unless it is given `--reasons 0`.
The sides take turns, on one thread each, and the figures are medians. It runs on Linux and macOS.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple


class Shape(NamedTuple):
    rows: int
    columns: int
    categories: int = 0
    """The number in each column. With 0, the columns hold numbers."""
    classes: int = 2
    bent: bool = False


TABLES = {
    "numbers": Shape(1_000_000, 20),
    "curves": Shape(1_000_000, 20, bent=True),
    "categories": Shape(300_000, 4, categories=500),
    "wide": Shape(200, 15_000),
}
PEERS = ("pandas", "polars")
MODELS = {"default": (), "logistic": ("--model", "logistic")}
MAIN = str(Path(__file__).parents[1] / "main.py")

# Each table is made in a process of its own, since a child's peak memory starts from its parent's.
MAKE = """
import json, sys, numpy as np, polars as pl
rows, columns, categories, classes, bent = json.loads(sys.argv[1])
random = np.random.default_rng(0)
if categories:
    codes = random.integers(categories, size=(columns, rows))
    table = pl.DataFrame({f"c{j}": np.char.add("kind", own.astype(str)) for j, own in enumerate(codes)})
    z = sum(random.normal(size=(categories, classes - 1))[own] for own in codes)
else:
    values = random.normal(size=(rows, columns)).round(5)
    table = pl.DataFrame({f"x{j}": own for j, own in enumerate(values.T)})
    z = values @ random.normal(size=(columns, classes - 1)) + bent * np.cos(2 * values).sum(axis=1)[:, None]
labels = (np.c_[np.zeros(rows), z] + random.gumbel(size=(rows, classes))).argmax(axis=1)
table.with_columns(label=np.char.add("class", labels.astype(str))).write_csv(sys.argv[2])
"""
PEER_TRAIN = """
import importlib, json, pickle, sys
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
table = importlib.import_module(sys.argv[1]).read_csv(sys.argv[2])
x, y = table[list(table.columns[:-1])], table["label"].to_numpy()
encoder = StandardScaler() if "x0" in x.columns else OneHotEncoder(handle_unknown="ignore")
x, x_rest, y, y_rest = train_test_split(x, y, train_size=0.6, stratify=y, random_state=0)
x_rest, _, y_rest, _ = train_test_split(x_rest, y_rest, train_size=0.5, stratify=y_rest, random_state=0)
model = make_pipeline(encoder, LogisticRegression()).fit(x, y)
parts = {"train": model.score(x, y), "validation": model.score(x_rest, y_rest)}
print(json.dumps({part: {"accuracy": accuracy} for part, accuracy in parts.items()}))
with open(sys.argv[3], "wb") as file:
    pickle.dump(model, file)
"""
PEER_PREDICT = """
import importlib, pickle, sys
with open(sys.argv[2], "rb") as file:
    model = pickle.load(file)
table = importlib.import_module(sys.argv[1]).read_csv(sys.argv[3])
chances = model.predict_proba(table[list(model.feature_names_in_)])
added = {"verdict": model.classes_[chances.argmax(axis=1)].astype(str)}
added |= {f"P({name})": own for name, own in zip(model.classes_, chances.T)}
if sys.argv[1] == "pandas":
    table.assign(**added).to_csv(sys.argv[4], index=False)
else:
    table.with_columns(**added).write_csv(sys.argv[4])
"""


class Run(NamedTuple):
    wall: float
    processor: float
    gigabytes: float
    output: str


def run(*arguments: str | Path) -> Run:
    start = time.perf_counter()
    one_thread = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"], "1")
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | one_thread) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"A process failed: {command}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak / 1e9, output)


def make(shape: Shape, path: Path) -> Path:
    run("-c", MAKE, json.dumps(shape), path)
    return path


def compare(work: str, commands: dict[str, tuple[str | Path, ...]], rounds: int) -> None:
    """Run the commands in turn, and print each one's figures, with its speed against the two peers'."""
    turns = [{name: run(*command) for name, command in commands.items()} for _ in range(rounds)]
    figures = {name: [median(turn[name][i] for turn in turns) for i in range(3)] for name in commands}
    print(f"{work:<34}{'wall, s':>9}{'CPU, s':>9}{'peak, GB':>10}{'× pandas':>10}{'× polars':>10}")
    for name, (wall, processor, gigabytes) in figures.items():
        speeds = "".join(f"{figures[peer][0] / wall:10.2f}" for peer in PEERS)
        output = turns[0][name].output
        accuracy = f"  {json.loads(output)['validation']['accuracy']:.1%} right" if output[:1] == "{" else ""
        print(f"  {name:<32}{wall:9.2f}{processor:9.2f}{gigabytes:10.2f}{speeds}{accuracy}", flush=True)


def measure(name: str, shape: Shape, folder: Path, rounds: int) -> None:
    table, out = make(shape, folder / "table.csv"), folder / "verdicts.csv"
    trainings = {peer: ("-c", PEER_TRAIN, peer, table, folder / peer) for peer in PEERS}
    predictions = {peer: ("-c", PEER_PREDICT, peer, folder / peer, table, out) for peer in PEERS}
    for model, options in MODELS.items():
        saved = folder / f"{model}.perceptory"
        trainings[f"ours, {model}"] = (MAIN, "train", table, *options, "--out", saved, "--json")
        predictions[f"ours, {model}"] = predict = (MAIN, "predict", saved, table, "--out", out)
        predictions[f"ours, {model}, --reasons 0"] = (*predict, "--reasons", "0")
    compare(f"{name}, {shape.rows:,} × {shape.columns:,}: train", trainings, rounds)
    compare(f"{name}: predict", predictions, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=TABLES)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--share", type=float, default=1, help="the share of each table's rows to make")
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else TABLES:
        shape = TABLES[name]._replace(rows=int(TABLES[name].rows * arguments.share))
        with tempfile.TemporaryDirectory() as folder:
            measure(name, shape, Path(folder), arguments.rounds)


if __name__ == "__main__":
    main()
