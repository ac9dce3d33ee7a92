"""Loading and training on large files, and how the time grows from a tenth of their size.

    python -m benchmarks.scale [SOURCES] [--only table|mail|digits]

SOURCES holds `mnist/`, with the four IDX files, and `spamassassin/`, with a folder of raw messages per class.
Each load runs in a process of its own, on one thread, and is timed from the start of Python to the fitted
default model. Peak memory is measured on Linux and macOS.
"""

import argparse
import json
import os
import re
import resource
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from core.readers import read
from core.readers.formats.file_tree import on_disk
from core.readers.formats.idx import parse_idx
from core.training.experiment import train

MOST_GROWTH = 15  # for ten times the items


def table(sources: Path, folder: Path, size: int) -> Path:
    """Eighteen number columns, two of categories, and three classes that depend on them."""
    random, path = np.random.default_rng(0), folder / "table.csv"
    weights = random.normal(size=(18, 3))
    with path.open("w") as file:
        print(*(f"x{i}" for i in range(18)), "colour", "region", "label", sep=",", file=file)
        for _ in range(size // 10_000):
            numbers = random.normal(size=(10_000, 18)).round(5)
            classes = (numbers @ weights + random.gumbel(size=(10_000, 3))).argmax(axis=1)
            colours, regions = (
                random.choice(["red", "green", "blue"], 10_000),
                random.choice([*"NESW"], 10_000),
            )
            for row, colour, region, label in zip(numbers.tolist(), colours, regions, classes, strict=True):
                file.write(f"{','.join(map(str, row))},{colour},{region},class {label}\n")
    return path


def mail(sources: Path, folder: Path, size: int) -> Path:
    """An mbox per class. The corpus is repeated, and each copy gets a word of its own, so none are twins."""
    files = sorted(path for path in (sources / "spamassassin").glob("*/*") if path.suffix != ".json")
    order = np.random.default_rng(0).permutation(len(files))
    with (folder / "spam.mbox").open("wb") as spam, (folder / "safe.mbox").open("wb") as safe:
        for number in range(size):
            path = files[order[number % len(files)]]
            raw = re.sub(rb"\AFrom .*\n", b"", path.read_bytes()).replace(b"\nFrom ", b"\n>From ")
            word = bytes(97 + int(digit) for digit in str(number))
            raw = raw.replace(b"\nSubject:", b"\nSubject: copy" + word, 1)
            box = spam if "spam" in path.parent.name else safe
            box.write(b"From sender@example.com Mon Jan  6 10:00:00 2025\n" + raw + b"\n\n")
    return folder


def digits(sources: Path, folder: Path, size: int) -> Path:
    for path in (sources / "mnist").iterdir():
        values = parse_idx(on_disk(path).read())
        values = values[: len(values) * size // 70_000]
        header = struct.pack(f">HBB{values.ndim}I", 0, 8, values.ndim, *values.shape)
        (folder / path.name.removesuffix(".gz")).write_bytes(header + values.tobytes())
    return folder


Maker = Callable[[Path, Path, int], Path]
LOADS: dict[str, tuple[Maker, int, float, float | None]] = {
    "table": (table, 1_000_000, 30, 1.5),
    "mail": (mail, 60_000, 60, 2),
    "digits": (digits, 70_000, 40, None),
}


def load_and_train(path: Path) -> None:
    dataset = read(path).dataset
    reading = time.process_time()
    train(dataset)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        json.dumps({"items": len(dataset), "reading": reading, "cpu": time.process_time(), "gb": peak / 1e9})
    )


def measure(make: Maker, sources: Path, size: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "benchmarks.scale", str(make(sources, Path(folder), size)), "--load"]
        start = time.perf_counter()
        output = subprocess.check_output(command, env=os.environ | {"OMP_NUM_THREADS": "1"})
        return {**json.loads(output), "wall": time.perf_counter() - start}


def show(what: str, figure: float, target: float | None, unit: str) -> None:
    verdict = (
        "" if target is None else f"  target {target:g}{unit}  {'met' if figure < target else 'not met'}"
    )
    print(f"  {what:<28}{figure:8.2f}{unit}{verdict}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, nargs="?")
    parser.add_argument("--only", choices=LOADS)
    parser.add_argument("--load", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.load:
        load_and_train(arguments.sources)
        return
    for name in [arguments.only] if arguments.only else LOADS if arguments.sources else ["table"]:
        make, size, seconds, gigabytes = LOADS[name]
        tenth, whole = measure(make, arguments.sources, size // 10), measure(make, arguments.sources, size)
        print(f"{name}: {whole['items']:,} items")
        show("load and train", whole["wall"], seconds, " s")
        show("processor time", whole["cpu"], None, " s")
        show("of which loading", whole["reading"], None, " s")
        show("peak memory", whole["gb"], gigabytes, " GB")
        show("growth from a tenth", whole["cpu"] / tenth["cpu"], MOST_GROWTH, "×")


if __name__ == "__main__":
    main()
