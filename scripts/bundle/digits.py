"""The two picture bundles. The `handwriting` set is both of them together."""

import gzip
from pathlib import Path

import numpy as np

from core.base.frozen import Array
from core.data.dataset import Dataset
from core.data.items import Images
from scripts.bundle.redraw import redraw

# More would add little accuracy, and every one is measured before the Digits tab gives its first verdict.
TRAINING_IMAGES = 12_000
PEN_DIGITS = 4_000
_DIGITS = tuple("0123456789")
_MNIST_CREDIT = (
    "MNIST, by LeCun, Cortes and Burges, from NIST data. Licence: CC BY-SA 3.0. "
    f"Only the first {TRAINING_IMAGES:,} of the 60,000 training images are here, with all 10,000 "
    "test images. The images are unchanged."
)
_PEN_CREDIT = (
    "Pen-Based Recognition of Handwritten Digits, by Alpaydin and Alimoglu, doi:10.24432/C5MG6K. "
    f"Licence: CC BY 4.0. These pictures are reconstructions of {PEN_DIGITS:,} digits chosen at random: each "
    "is redrawn through the eight recorded points of a digit, with its width and its pen lifts estimated."
)


def build(sources: Path) -> dict[str, Dataset]:
    return {"mnist": _mnist(sources / "mnist"), "pen-digits": _pen_digits(sources / "pen-digits.csv")}


def _mnist(folder: Path) -> Dataset:
    def both_parts(name: str, header: int, size: int) -> Array:
        train, test = (
            np.frombuffer(
                gzip.decompress((folder / f"{part}-{name}.gz").read_bytes()), np.uint8, offset=header
            )
            for part in ("train", "t10k")
        )
        return np.concatenate([train[: TRAINING_IMAGES * size], test])

    labels = both_parts("labels-idx1-ubyte", 8, 1).astype(np.int32)
    images = Images.of(both_parts("images-idx3-ubyte", 16, 28 * 28).reshape(-1, 28, 28))
    test = np.arange(len(labels)) >= TRAINING_IMAGES
    return Dataset("MNIST digits", images, labels, _DIGITS, "digit", credit=_MNIST_CREDIT, standard_test=test)


def _pen_digits(path: Path) -> Dataset:
    random = np.random.default_rng(0)
    rows = random.choice(np.loadtxt(path, delimiter=",", skiprows=1), PEN_DIGITS, replace=False)
    labels = rows[:, -1].astype(np.int32)
    pictures = [redraw(row[:-1].reshape(8, 2), int(row[-1]), random) for row in rows]
    return Dataset("Pen digits", Images.of(np.stack(pictures)), labels, _DIGITS, "digit", credit=_PEN_CREDIT)
