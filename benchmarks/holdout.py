"""Does the figure on screen hold on new data?

    python -m benchmarks.holdout [DATA_FOLDER [WEKA_FOLDER]] [--seeds 8] [--only WORD]

Each generator writes a training file that tempts a random split into an inflated figure, and a file of fresh
items as they would come in use. Column names and sizes vary with the seed. The controls are ordinary sets,
which should lose no column and gain no group. WEKA_FOLDER holds the ARFF examples that come with Weka.
"""

import argparse
import itertools
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw

import perceptory
from core.splitting.copies import copy_clusters
from core.training.experiment import train as trained
from core.training.recipe import Recipe
from core.training.refitting import refitted

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def measurements(random, values):
    names = random.permutation(["width", "load", "score", "rate", "level", "depth", "mass", "speed", "gain"])
    return pd.DataFrame(values.round(3), columns=names[: values.shape[1]])


def classes(random, scores):
    return np.where(scores + random.logistic(size=len(scores)) > 0, "yes", "no")


def subjects(random, heading, naming):
    """Several rows for each subject, whose class is the subject's own and only partly predictable."""
    count, each, weights = random.integers(150, 400), random.integers(4, 12), random.normal(0, 0.5, 5)

    def table(first, count):
        own = random.normal(size=(count, 5))
        rows = np.repeat(own, each, axis=0)
        rows[:, 2:] += random.normal(0, 0.1, (len(rows), 3))
        names = [naming(first + row // each, row % each) for row in range(len(rows))]
        labels = np.repeat(classes(random, own @ weights), each)
        return measurements(np.random.default_rng(0), rows).assign(**{heading: names, "label": labels})

    return table(1000, count), table(5000, 600)


def named_subjects(random):
    heading = random.choice(["patient", "ClientNo", "user id", "Subject_ID", "account_number", "member"])
    return subjects(random, heading, lambda subject, _: f"K{subject}")


def unnamed_subjects(random):
    return subjects(random, random.choice(["unit", "kunde", "ref"]), lambda subject, _: f"u{subject}")


def replicates(random):
    form = random.choice(["T{}_{}", "plate{}-r{}", "{}_scan{}.tif"])
    return subjects(random, random.choice(["file", "run", "well"]), form.format)


def drift(random):
    """The rule that gives the class turns slowly. The fresh rows are the days that come next."""
    days, each = random.integers(200, 500), random.integers(4, 9)
    day = np.repeat(np.arange(days + days // 5), each)
    x, angle = random.normal(size=(len(day), 3)), day / days * random.uniform(0.8, 1.2)
    x[:, 2] += day / 40
    wander = np.cumsum(random.normal(0, 0.03, day.max() + 1))[day]
    table = measurements(random, x)
    dates = pd.Timestamp("2023-01-01") + pd.to_timedelta(day, "D")
    table[random.choice(["when", "OrderDate", "timestamp"])] = dates.strftime("%Y-%m-%d")
    table["label"] = classes(random, 3 * (x[:, 0] * np.cos(angle) + x[:, 1] * np.sin(angle)) + wander)
    return table[day < days], table[day >= days]


def regimes(random):
    """Readings wander, and the class holds for days on end, so neighbouring rows are nearly the same."""
    days = random.integers(900, 2000)
    count = days + days // 5
    x = np.zeros((count, 8))
    for day in range(1, count):
        x[day] = 0.9 * x[day - 1] + random.normal(0, 0.44, 8)
    spells = np.repeat(random.logistic(size=count // 10 + 1), 10)[:count]
    table = measurements(random, x).assign(label=np.where(x[:, 0] + spells > 0, "high", "low"))
    dates = pd.Timestamp("2019-01-01") + pd.to_timedelta(np.arange(count), "D")
    table.insert(0, random.choice(["day", "Datum", "recorded_on"]), dates.strftime("%d %b %Y"))
    return table[:days], table[days:]


def plain(random):
    """Independent rows, as a pair of tables."""
    x = random.normal(size=(random.integers(800, 2500) + 3000, 5))
    table = measurements(random, x).assign(label=classes(random, x @ random.normal(0, 0.5, 5)))
    return table[3000:].reset_index(drop=True), table[:3000]


def repeated_rows(random):
    train, fresh = plain(random)
    return train.loc[train.index.repeat(random.integers(1, 6, len(train)))].sample(
        frac=1, random_state=0
    ), fresh


def known_afterwards(random):
    (train, fresh), name = plain(random), random.choice(["refund", "exit_code", "closing note"])
    filled = (train.label == "yes") & (random.random(len(train)) < 0.9)
    return train.assign(
        **{name: np.where(filled, random.choice(["a", "b", "c"], len(train)), "")}
    ), fresh.assign(**{name: ""})


def row_numbers(random):
    (train, fresh), name = plain(random), random.choice(["seq", "position", "lfd"])
    train = train.sort_values("label")
    return train.assign(**{name: np.arange(len(train))}), fresh.assign(**{name: len(train) + np.arange(3000)})


def label_in_flags(random):
    train, fresh = plain(random)
    flags = {f"was_{name}": (train.label == name).astype(int) for name in ("yes", "no")}
    return train.assign(**flags), fresh.assign(**dict.fromkeys(flags, 0))


def messages(random):
    """Texts of invented words, each of which leans slightly to one class."""
    words = np.array(["".join(random.choice(SYLLABLES, 3)) for _ in range(1500)])
    lean, common = random.normal(0, 0.5, len(words)), 1 / np.arange(10, 10 + len(words))
    count = random.integers(500, 1000) + 2000
    drawn = random.choice(len(words), (count, random.integers(12, 25)), p=common / common.sum())
    table = pd.DataFrame({random.choice(["text", "body", "comment"]): map(" ".join, words[drawn])})
    table["label"] = classes(random, lean[drawn].sum(axis=1) - lean @ common / common.sum() * drawn.shape[1])
    return table[2000:].reset_index(drop=True), table[:2000]


def templates(random):
    train, fresh = messages(random)
    train = train.loc[train.index.repeat(random.integers(2, 8, len(train)))].copy()
    train.iloc[:, 0] += [
        f" {number} ref A{number % 977}" for number in random.integers(10**5, size=len(train))
    ]
    return train.sample(frac=1, random_state=0), fresh


def replies(random):
    train, fresh = messages(random)
    quoted = [
        train.assign(**{train.columns[0]: start + train.iloc[:, 0]}) for start in ("Re: thanks! ", "Fwd: ")
    ]
    return pd.concat([train, *quoted]), fresh


def filter_tags(random):
    train, fresh = messages(random)
    tag = random.choice(["[SPAM] ", "***** SPAM ***** ", "{Spam?} ", "[Suspected Spam] "])
    train.loc[(train.label == "yes") & (random.random(len(train)) < 0.9), train.columns[0]] = (
        tag + train.iloc[:, 0]
    )
    return train, fresh


def nudged_pictures(random):
    """Scribbles that lean towards their class's shape. Each training one is saved in several positions."""
    shapes = random.random((3, 5, 2))

    def pictures(count, copies):
        for label in random.integers(3, size=count):
            points = 0.45 * shapes[label] + 0.55 * random.random((5, 2))
            for _ in range(copies):
                sheet = Image.new("L", (64, 64), 255)
                line = points * random.uniform(42, 48) + random.uniform(4, 12, 2)
                ImageDraw.Draw(sheet).line(line.ravel().tolist(), 0, 3)
                yield f"shape {label}", sheet

    return list(pictures(random.integers(150, 300), random.integers(3, 8))), list(pictures(600, 1))


GENERATORS = (
    *(named_subjects, unnamed_subjects, replicates, drift, regimes, repeated_rows),
    *(known_afterwards, row_numbers, label_in_flags, templates, replies, filter_tags, nudged_pictures),
)


def written(data, path):
    if isinstance(data, pd.DataFrame):
        data.to_csv(path.with_suffix(".csv"), index=False)
        return path.with_suffix(".csv")
    for number, (label, picture) in enumerate(data):
        (path / label).mkdir(parents=True, exist_ok=True)
        picture.save(path / label / f"{number}.png")
    return path


def gaps(generator, seed):
    """Validation accuracy less accuracy on fresh items: for each column of the printed table."""
    with tempfile.TemporaryDirectory() as folder:
        pair = generator(np.random.default_rng(seed))
        train, fresh = (written(data, Path(folder, name)) for data, name in zip(pair, "ab", strict=True))
        dataset = perceptory.load(train)
        experiments = [perceptory.train(dataset), perceptory.train(dataset, model="knn")]
        experiments.append(
            trained(dataset, Recipe(model="knn", textbook=True, settings={"standardize": True}))
        )
        pairs = [*zip(experiments, experiments, strict=True), (experiments[0], refitted(experiments[0]))]
        return [
            perceptory.evaluate(shown).accuracy - perceptory.evaluate(used, fresh).accuracy
            for shown, used in pairs
        ]


def rule_made_tables():
    bits = pd.DataFrame(itertools.product((0, 1), repeat=8), columns=list("abcdefgh"))
    yield "XOR", bits[["a", "b"]].assign(label=bits.a ^ bits.b)
    yield "parity", bits.assign(label=bits.sum(axis=1) % 2)
    yield "multiplexer", bits.assign(label=np.where(bits.a, bits.b, bits.c))
    scale = pd.DataFrame(itertools.product(range(1, 6), repeat=4), columns=["lw", "ld", "rw", "rd"])
    yield "balance scale", scale.assign(label=np.sign(scale.lw * scale.ld - scale.rw * scale.rd))
    grid = pd.DataFrame(itertools.product(range(40), repeat=2), columns=["x", "y"])
    yield "chequerboard", grid.assign(label=(grid.x // 10 + grid.y // 10) % 2)


def controls(data, weka):
    yield from rule_made_tables()
    names = (
        "adult/train.csv.gz",
        "titanic/train.csv",
        "bank.csv.gz",
        "banking77/train.csv.gz",
        "sms-spam.tsv.gz",
    )
    for name in names if data else ():
        yield name, data / name
    for path in sorted(weka.glob("*.arff")) if weka else ():
        if not path.name.startswith("cpu"):  # their label is a number
            yield path.name, path


def time_near_copies():
    random = np.random.default_rng(0)
    words = np.array(["".join(random.choice(SYLLABLES, 3)) for _ in range(30_000)])
    for count in (10_000, 100_000):
        drawn = np.minimum(random.zipf(1.3, (count, 15)), len(words)) - 1
        texts = perceptory.from_items(list(map(" ".join, words[drawn])), np.arange(count) % 2)
        start = time.perf_counter()
        copy_clusters(texts, ())
        print(f"Near copies among {count:,} texts of 15 words: {time.perf_counter() - start:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", nargs="?", type=Path)
    parser.add_argument("weka", nargs="?", type=Path)
    parser.add_argument("--seeds", type=int, default=8)
    parser.add_argument("--only", default="")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")

    print("Points by which the shown accuracy exceeds that on fresh items: the mean, and its mean size")
    print(f"{'':20}{'default':>14}{'k-NN':>14}{'k-NN, random':>14}{'refitted':>14}")
    for generator in GENERATORS:
        if arguments.only in generator.__name__:
            found = 100 * np.array([gaps(generator, seed) for seed in range(arguments.seeds)])
            cells = (f"{own.mean():+8.1f} {abs(own).mean():5.1f}" for own in found.T)
            print(f"{generator.__name__:20}{''.join(cells)}", flush=True)
    if arguments.only in "controls":
        for name, source in controls(arguments.data, arguments.weka):
            dataset = perceptory.load(source)
            kind = perceptory.train(dataset, model="baseline").split.kind
            print(f"{name:28}split: {kind:8}left out: {', '.join(dataset.left_out) or 'nothing'}")
    if arguments.only in "copies":
        time_near_copies()


if __name__ == "__main__":
    main()
