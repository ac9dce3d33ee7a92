"""Accuracy from few labels and from all, with and without the `meaning` features.

    python -m benchmarks.meaning DATA_FOLDER [--only few | all]

DATA_FOLDER holds `banking77/` and `sentiment/`. It needs `perceptory encoders --get meaning`.
A draw of ten labels a class is all that training gets: its penalty is chosen on folds of those labels.
"""

import argparse
import csv
import gzip
from functools import cache
from pathlib import Path

import numpy as np

import perceptory

Labelled = tuple[tuple[str, str], ...]
"""Texts, each with its label."""


def rows_of(path: Path) -> Labelled:
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as file:
        if path.name.endswith(".csv.gz"):
            return tuple((text, label) for text, label in csv.reader(file))[1:]
        return tuple((text, label.strip()) for text, _, label in (line.rpartition("\t") for line in file))


def ten_a_class(rows: Labelled, seed: int) -> tuple[Labelled, Labelled]:
    """Draw ten rows of each class. Also return the rest."""
    random, labels = np.random.default_rng(seed), np.array([label for _, label in rows])
    drawn = [random.permutation(np.flatnonzero(labels == label))[:10] for label in np.unique(labels)]
    places = random.permutation(np.concatenate(drawn))
    rest = np.setdiff1d(range(len(rows)), places)
    return tuple(rows[at] for at in places), tuple(rows[at] for at in rest)


@cache
def dataset_of(rows: Labelled) -> perceptory.Dataset:
    """The rows as a dataset. It is kept, so that its texts are encoded only once."""
    return perceptory.from_items(*zip(*rows, strict=True))


def scored(train: Labelled, test: Labelled, **options: object) -> tuple[float, float]:
    """In percent: the accuracy, and the mean probability of the verdicts."""
    classifier, tested = perceptory.train(dataset_of(train), **options).classifier, dataset_of(test)
    verdicts = classifier.predict(tested.items)
    right = np.array(classifier.classes)[verdicts.labels] == np.array(tested.classes)[tested.labels]
    return 100 * right.mean(), 100 * verdicts.probabilities.max(axis=1).mean()


def both_ways(work: str, draws: list[tuple[Labelled, Labelled]], **options: object) -> None:
    """Score each draw with meanings and without."""
    meanings, words = (
        np.array([scored(*draw, features=features, **options) for draw in draws])
        for features in (["meaning"], [])
    )
    print(work)
    for name, figures in (("with meanings", meanings), ("words alone", words)):
        (right, sure), accuracies = figures.mean(axis=0), figures[:, 0]
        spread = f" ({accuracies.min():.1f} to {accuracies.max():.1f})" * (len(draws) > 1)
        print(f"  {name}: {right:.1f}% right{spread}, {sure:.1f}% sure", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("few", "all"))
    arguments = parser.parse_args()
    train, test = (rows_of(arguments.data / f"banking77/{part}.csv.gz") for part in ("train", "test"))
    reviews = {
        name: rows_of(arguments.data / f"sentiment/{name}_labelled.txt.gz")
        for name in ("amazon_cells", "imdb")
    }
    everything = {"split": (100, 0, 0)}
    if arguments.only != "all":
        draws = [(ten_a_class(train, seed)[0], test) for seed in range(3)]
        both_ways("banking77, 10 a class, 3 draws", draws, **everything)
        both_ways("banking77, 6 of those 10 by the default split", draws)
        for name, rows in reviews.items():
            both_ways(
                f"{name}, 10 a class, 5 draws", [ten_a_class(rows, seed) for seed in range(5)], **everything
            )
    if arguments.only != "few":
        both_ways("banking77, all 10,003", [(train, test)], **everything)
        both_ways("banking77, 60% of them by the default split", [(train, test)])


if __name__ == "__main__":
    main()
