"""Whole processes on large tables, beside pandas with scikit-learn.

    python -m benchmarks.tables [--only numbers|curves|categories] [--rounds 3] [--keep FOLDER]

To train is to start Python, read a CSV, hold out 40%, fit a model, score the training and validation parts,
and save. Theirs is logistic regression, and ours the default, which bends every column of `curves`. To
predict is to open what was saved, read the same CSV, and write it again with each row's verdict and
probabilities. Ours are the commands `train` and `predict --reasons 0`. The sides take turns, on one thread
each, and the figures are medians. Peak memory is measured on Linux and macOS.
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

MAIN = str(Path(__file__).parents[1] / "main.py")
TABLES = ("numbers", "curves", "categories")

# Each table is made in a process of its own, since a child's peak memory starts from its parent's.
MAKE = """
import sys, numpy as np, pandas as pd
random = np.random.default_rng(0)
if sys.argv[1] != "categories":
    values = random.normal(size=(1_000_000, 20)).round(5)
    table, z = pd.DataFrame(values).add_prefix("x"), values @ random.normal(size=20)
    z += np.cos(2 * values).sum(axis=1) * (sys.argv[1] == "curves")
else:
    codes = random.integers(500, size=(4, 300_000))
    table = pd.DataFrame({name: np.char.add(name, own.astype(str)) for name, own in zip("abcd", codes)})
    z = sum(random.normal(size=500)[own] for own in codes)
table["label"] = np.where(z + random.logistic(size=len(z)) > 0, "yes", "no")
table.to_csv(sys.argv[2], index=False)
"""
PEER_TRAIN = """
import json, pickle, sys, pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
x = pd.read_csv(sys.argv[1])
y = x.pop("label")
encoder = StandardScaler() if "x0" in x else OneHotEncoder(handle_unknown="ignore")
x, x_rest, y, y_rest = train_test_split(x, y, train_size=0.6, stratify=y, random_state=0)
x_rest, _, y_rest, _ = train_test_split(x_rest, y_rest, train_size=0.5, stratify=y_rest, random_state=0)
model = make_pipeline(encoder, LogisticRegression()).fit(x, y)
parts = {"train": model.score(x, y), "validation": model.score(x_rest, y_rest)}
print(json.dumps({part: {"accuracy": accuracy} for part, accuracy in parts.items()}))
with open(sys.argv[2], "wb") as file:
    pickle.dump(model, file)
"""
PEER_PREDICT = """
import pickle, sys, pandas as pd
with open(sys.argv[1], "rb") as file:
    model = pickle.load(file)
table = pd.read_csv(sys.argv[2])
chances = model.predict_proba(table[model.feature_names_in_])
table["verdict"] = model.classes_[chances.argmax(axis=1)]
table[[f"P({name})" for name in model.classes_]] = chances
table.to_csv(sys.argv[3], index=False)
"""


class Run(NamedTuple):
    wall: float
    processor: float
    gigabytes: float
    output: str


def run(*arguments: str | Path) -> Run:
    start, one_thread = time.perf_counter(), {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | one_thread) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"A process failed: {command}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak / 1e9, output)


def compare(work: str, rounds: list[tuple[Run, Run]]) -> None:
    print(f"{work:<28}{'ours':>8}{'theirs':>8}")
    for figure, unit in (("wall", "s"), ("processor", "s"), ("gigabytes", "GB")):
        ours, theirs = (median(getattr(pair[side], figure) for pair in rounds) for side in (0, 1))
        if unit == "GB":
            name, ratio = "peak memory", f"{ours / theirs:.2f}× theirs"
        else:
            name, ratio = f"{figure} time", f"{theirs / ours:.2f}× as fast"
        print(f"  {f'{name}, {unit}':<26}{ours:8.2f}{theirs:8.2f}  {ratio}")


def measure(name: str, folder: Path, rounds: int) -> None:
    table, ours, theirs, out = (
        folder / f"{name}.{end}" for end in ("csv", "perceptory", "pickle", "out.csv")
    )
    if not table.exists():
        run("-c", MAKE, name, table)
    trainings = [
        (run(MAIN, "train", table, "--out", ours, "--json"), run("-c", PEER_TRAIN, table, theirs))
        for _ in range(rounds)
    ]
    compare(f"{name}: train", trainings)
    accuracies = (json.loads(side.output)["validation"]["accuracy"] for side in trainings[0])
    print(
        f"  {'validation accuracy':<26}", *(f"{accuracy:8.2%}" for accuracy in accuracies), sep="", flush=True
    )
    predictions = [
        (
            run(MAIN, "predict", ours, table, "--out", out, "--reasons", "0"),
            run("-c", PEER_PREDICT, theirs, table, out),
        )
        for _ in range(rounds)
    ]
    compare(f"{name}: predict", predictions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=TABLES)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder in which the tables are made once, and kept")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in [arguments.only] if arguments.only else TABLES:
            measure(name, arguments.keep or Path(scratch), arguments.rounds)


if __name__ == "__main__":
    main()
