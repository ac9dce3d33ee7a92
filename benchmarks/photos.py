"""How well photographs are learnt from a few, whether their maps are right, and the time and memory taken.

    python -m benchmarks.photos DATA_FOLDER [--only accuracy|map|speed|memory]

DATA_FOLDER holds `flowers.zip`, which has a folder for each class in `train/` and in `test/`. The `photo`
encoder must be installed. Every model is trained by the `train` command, in a process of its own.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from PIL import Image

import core
from core.base.frozen import Array
from core.data.items import Photos
from core.files.storage import open_saved
from core.readers.formats.photo import as_photo

DRAWS = 5
GREY = (124, 116, 104)  # the encoder's mean colour


def command(*words: object) -> tuple[Any, str]:
    """Run a command. Return its JSON, and its time and peak memory in words."""
    began = time.perf_counter()
    line = [sys.executable, str(Path(__file__).parents[1] / "main.py"), *map(str, words), "--json"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(line)}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    seconds, processor = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
    return json.loads(output), f"{seconds:.0f} s ({processor:.0f} s of processor time), {peak:.2f} GB"


def trained(flowers: Path, count: int, draw: int, features: str = "photo") -> Path:
    """A saved experiment that has learnt from `count` random training photographs of each class."""
    random, folder = np.random.default_rng(draw), flowers / f"{features}-{count}-{draw}"
    if not (saved := folder.with_suffix(".perceptory")).exists():
        for source in sorted((flowers / "train").iterdir()):
            (folder / source.name).mkdir(parents=True)
            for name in random.permutation(sorted(os.listdir(source)))[:count]:
                shutil.copy(source / name, folder / source.name)
        command("train", folder, "--split", "100/0/0", "--features", features, "--out", saved)
    return saved


def accuracy(flowers: Path) -> None:
    test = core.load(flowers / "test")  # read here, so that it is encoded once for all the draws
    for features in ("photo", "colours"):
        for count, draws in ((10, DRAWS), (50, 1)):
            models = [open_saved(trained(flowers, count, draw, features)) for draw in range(draws)]
            found = [core.evaluate(model, test).accuracy for model in models]
            print(f"{features}, {count} a class: {mean(found):.1%} ({min(found):.1%} to {max(found):.1%})")


def hidden(image: Image.Image, grid: tuple[int, ...], patches: Array) -> Image.Image:
    """A copy of a picture with these patches of the grid painted grey."""
    mask = np.isin(np.arange(np.prod(grid)), patches).reshape(grid)
    stretched = Image.fromarray(mask).resize(image.size, Image.Resampling.NEAREST)
    return Image.composite(Image.new("RGB", image.size, GREY), image, stretched)


def maps(flowers: Path) -> None:
    """Hide the top fifth of each map, and three random fifths, and score the pictures from their pixels."""
    for features in ("photo", "colours"):
        classifier, random = (
            open_saved(trained(flowers, 50, 0, features)).classifier,
            np.random.default_rng(0),
        )
        drops = []
        for path in sorted((flowers / "test").glob("*/*")):
            image = Image.open(path).convert("RGB")
            found = classifier.explain(Photos.of([as_photo(image)]))
            shown = found.patch_map(found.label, found.runner_up)
            assert shown
            adds = shown.patches
            orders = np.argsort(-adds, axis=None), *(random.permutation(adds.size) for _ in range(3))
            changed = (hidden(image, adds.shape, order[: round(adds.size / 5)]) for order in orders)
            scores = classifier.predict(Photos.of(map(as_photo, changed))).scores
            drops.append(shown.total - (scores[:, found.label] - scores[:, found.runner_up]))
        top, *chance = np.array(drops).T
        print(
            f"{features}: the top fifth lowers the lead more than one random fifth in "
            f"{(top > chance).mean():.1%} of trials, and more than the mean of three for "
            f"{(top > np.mean(chance, axis=0)).mean():.1%} of {len(top)} photographs. "
            f"On average the lead falls by {top.mean():.2f}, against {np.mean(chance):.2f}."
        )


def enlarged(flowers: Path, count: int, size: tuple[int, int], distinct: int) -> Path:
    """A folder of JPEGs of this size: crops of the training flowers, with a camera's grain."""
    random, folder = np.random.default_rng(0), flowers / f"{count}-{size[0]}"
    sources, grain = sorted((flowers / "train").glob("*/*")), Image.effect_noise(size, 40).convert("RGB")
    for number in range(distinct):
        source, (left, top) = sources[number * 51 % len(sources)], random.uniform(0, 80, 2)
        image = Image.open(source).convert("RGB").resize(size, box=(left, top, left + 144, top + 108))
        (own := folder / source.parent.name).mkdir(parents=True, exist_ok=True)
        Image.blend(image, grain, 0.1).save(own / f"{number}.jpg", quality=92)
        for copy in range(1, count // distinct):  # a copy is decoded and encoded like any other
            os.link(own / f"{number}.jpg", own / f"{number}-{copy}.jpg")
    return folder


def speed(flowers: Path) -> None:
    saved = flowers / "speed.perceptory"
    print("train, 500 of 224 × 224:", command("train", flowers / "flowers.zip", "--out", saved)[1])
    cameras = enlarged(flowers, 500, (4000, 3000), 25)
    size = mean(path.stat().st_size for path in cameras.glob("*/*")) / 1e6
    cost = command("train", cameras, "--out", flowers / "cameras.perceptory")[1]
    print(f"train, 500 of 4000 × 3000 and {size:.1f} MB:", cost)


def memory(flowers: Path) -> None:
    saved = flowers / "memory.perceptory"
    cost = command("train", enlarged(flowers, 5000, (640, 480), 5000), "--out", saved)[1]
    print(f"train, 5,000 of 640 × 480: {cost}; the saved file has {saved.stat().st_size / 1e6:.0f} MB")


PARTS = {"accuracy": accuracy, "map": maps, "speed": speed, "memory": memory}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=PARTS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(shutil.copy(arguments.data / "flowers.zip", folder)) as archive:
            archive.extractall(folder)
        for name in [arguments.only] if arguments.only else PARTS:
            PARTS[name](Path(folder))


if __name__ == "__main__":
    main()
