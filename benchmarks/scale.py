"""How the time and memory of whole commands grow when their input grows tenfold.

    python -m benchmarks.scale [SOURCES] [--only rows|columns|categories|classes|mail|digits] [--share 1]

Each command runs with its defaults, in a process of its own, on one thread. Growth is that of processor time
and of peak memory, beyond what the same command takes on a tiny table. Tables are also trained and predicted
by pandas with scikit-learn, as in `benchmarks.tables`. It runs on Linux and macOS.

Mail and digits need SOURCES, which holds `mnist/`, with the four IDX files, and `spamassassin/`, with a
folder of raw messages per class.
"""

import argparse
import re
import struct
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.tables import MAIN, PEER_PREDICT, PEER_TRAIN, Run, Shape, make, run
from core.readers.formats.file_tree import on_disk
from core.readers.formats.idx import parse_idx

TABLES = {
    "rows": Shape(1_000_000, 20),
    "columns": Shape(200, 15_000),
    "categories": Shape(100_000, 4, categories=1_000),
    "classes": Shape(30_000, 20, classes=100),
}
"""The larger table of each pair, by the field of its shape that is a tenth in the smaller."""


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


COLLECTIONS = {"mail": (mail, 60_000), "digits": (digits, 70_000)}


def commands(data: Path, folder: Path) -> dict[str, Run]:
    saved, out = folder / "model.perceptory", folder / "verdicts.csv"
    runs = {
        "inspect": run(MAIN, "inspect", data),
        "train": run(MAIN, "train", data, "--out", saved),
        "evaluate": run(MAIN, "evaluate", saved),
        "evaluate on a file": run(MAIN, "evaluate", saved, data),
        "predict": run(MAIN, "predict", saved, data, "--out", out),
    }
    if data.is_file():
        runs["pandas: train"] = run("-c", PEER_TRAIN, "pandas", data, folder / "peer")
        runs["pandas: predict"] = run("-c", PEER_PREDICT, "pandas", folder / "peer", data, out)
    return runs


def measure(source: Shape | tuple[str, Path, int]) -> dict[str, Run]:
    """Run every command on a table of this shape, or on a collection given by name, sources and size."""
    with tempfile.TemporaryDirectory() as inputs, tempfile.TemporaryDirectory() as outputs:
        if isinstance(source, Shape):
            return commands(make(source, Path(inputs) / "table.csv"), Path(outputs))
        name, sources, size = source
        # A child's peak memory starts from its parent's, so the files are made in another process.
        with ProcessPoolExecutor(1) as maker:
            data = maker.submit(COLLECTIONS[name][0], sources, Path(inputs), size).result()
        return commands(data, Path(outputs))


def show(title: str, tiny: dict[str, Run], tenth: dict[str, Run], whole: dict[str, Run]) -> None:
    print(f"{title:<32}{'wall, s':>16}{'CPU, s':>16}{'growth':>8}{'peak, GB':>16}{'growth':>8}")
    for name in whole:
        line = f"  {name:<30}{tenth[name].wall:8.2f}{whole[name].wall:8.2f}"
        for figure, noise in (("processor", 0.1), ("gigabytes", 0.005)):
            least, small, large = (getattr(runs[name], figure) for runs in (tiny, tenth, whole))
            growth = f"{(large - least) / (small - least):.1f}×" if small - least > noise else "–"
            line += f"{small:8.2f}{large:8.2f}{growth:>8}"
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, nargs="?")
    parser.add_argument("--only", choices=[*TABLES, *COLLECTIONS])
    parser.add_argument("--share", type=float, default=1, help="the share of the rows or items to make")
    arguments = parser.parse_args()
    if arguments.only in COLLECTIONS and not arguments.sources:
        parser.error(f"{arguments.only} needs SOURCES")
    tiny = measure(Shape(100, 2))
    for name in (
        [arguments.only] if arguments.only else [*TABLES, *(COLLECTIONS if arguments.sources else ())]
    ):
        if name in TABLES:
            shape = TABLES[name]._replace(rows=int(TABLES[name].rows * arguments.share))
            size = getattr(shape, name)
            tenth, whole = measure(shape._replace(**{name: size // 10})), measure(shape)
        else:
            size = int(COLLECTIONS[name][1] * arguments.share)
            tenth, whole = (measure((name, arguments.sources, each)) for each in (size // 10, size))
        show(f"{name}: {size // 10:,} and {size:,}", tiny, tenth, whole)


if __name__ == "__main__":
    main()
