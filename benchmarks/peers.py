"""Whole jobs beside scikit-learn's: the same items, one thread each, taken in turns.

Our side is only ever the public API or a command. Each side splits the items, makes features and trains.

    python -m benchmarks.peers [DATA_FOLDER [MAIL_FOLDER]] [--only WORD]

DATA_FOLDER holds `usps/` and `sms-spam.tsv.gz`. Without it, the bundled digits and spam are used.
MAIL_FOLDER is the SpamAssassin corpus, as a second set of texts.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from sklearn import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Perceptron, SGDClassifier
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import core
from core.base.formatting import percent
from core.data.dataset import Dataset

ROUNDS = 7


class Race(NamedTuple):
    work: str
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    quality: Callable[[Any, Any], str]
    """From what each side returned."""
    repeats: int = 1


def processor_time() -> float:
    """Of this process and its children, so that other work on the machine counts for neither side."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def run(race: Race) -> None:
    quality = race.quality(race.ours(), race.theirs())
    taken: tuple[list[float], list[float]] = ([], [])
    while len(taken[0]) < ROUNDS and (len(taken[0]) < 3 or sum(map(sum, taken)) < 6):
        for work, times in zip((race.ours, race.theirs), taken, strict=True):
            start = processor_time()
            for _ in range(race.repeats):
                work()
            times.append((processor_time() - start) / race.repeats)
    ours, theirs = map(median, taken)
    figures = f"{ours * 1e3:>9.3f}{theirs * 1e3:>10.3f}{theirs / ours:>7.2f}×"
    print(f"{race.work:<46}{figures}  {quality}", flush=True)


def fitted(peer: Any, items: Any, labels: list[str]) -> tuple[Any, Any, list[str]]:
    """The peer on 60% of the items, with half of the rest to validate on."""
    x, rest, y, truth = train_test_split(items, labels, train_size=0.6, stratify=labels, random_state=0)
    return clone(peer).fit(x, y), rest[::2], truth[::2]


def training(work: str, items: Any, labels: list[str], peer: Any, **recipe: Any) -> Race:
    """From items in memory to verdicts on the validation part."""

    def ours() -> float:
        return core.evaluate(core.train(core.from_items(items, labels), **recipe)).accuracy

    def theirs() -> float:
        model, x, truth = fitted(peer, items, labels)
        return model.score(x, truth)

    return Race(work, ours, theirs, lambda *both: " v ".join(map(percent, both)))


def one_item(work: str, items: Any, labels: list[str], peer: Any) -> Race:
    ours, (theirs, _, _) = core.train(core.from_items(items, labels)), fitted(peer, items, labels)
    item = items[:1]
    return Race(
        work, partial(core.predict, ours, item), partial(theirs.predict_proba, item), lambda *_: "", 300
    )


PEER_SCRIPT = """
import csv, sys
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
csv.field_size_limit(2**31 - 1)
_, *rows = csv.reader(open(sys.argv[1], newline="", encoding="utf-8"))
train, rest = train_test_split(rows, train_size=0.6, stratify=[row[1] for row in rows], random_state=0)
model = make_pipeline(CountVectorizer(), MultinomialNB()).fit(*zip(*train))
print(model.score(*zip(*rest[::2])))
"""


def whole_process(name: str, bodies: list[str], labels: list[str], folder: Path) -> Race:
    path, main = folder / "texts.csv", Path(__file__).parents[1] / "main.py"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "label"), *zip(bodies, labels, strict=True)])

    def python(*arguments: object) -> Any:
        # Both sides keep their bytecode after the first run, as an installed program does.
        cached = {"PYTHONPYCACHEPREFIX": str(folder), "PYTHONDONTWRITEBYTECODE": ""}
        env = os.environ | cached | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        command = [sys.executable, *map(str, arguments)]
        return json.loads(subprocess.run(command, env=env, capture_output=True, check=True).stdout)

    return Race(
        f"Read a CSV, train, evaluate: {name}",
        lambda: python(
            main, "train", path, "--model", "naive-bayes", "--out", folder / "texts.perceptory", "--json"
        ),
        lambda: python("-c", PEER_SCRIPT, path),
        lambda ours, theirs: f"{percent(ours['validation']['accuracy'])} v {percent(theirs)}; ours saves too",
    )


def table_races(name: str, rows: np.ndarray, labels: list[str]) -> Iterator[Race]:
    def race(work: str, peer: Any, model: str, **settings: Any) -> Race:
        return training(f"{work}: {name}", rows, labels, peer, model=model, settings=settings)

    scaled = partial(make_pipeline, StandardScaler())
    averaged = SGDClassifier(
        "perceptron", penalty=None, learning_rate="constant", eta0=1, max_iter=10, tol=None, average=True
    )
    yield race("Naive Bayes, Gaussian", GaussianNB(), "naive-bayes")
    yield race("Perceptron, 10 passes", scaled(Perceptron(max_iter=10, tol=None)), "perceptron")
    yield race("Perceptron, averaged", scaled(averaged), "perceptron", averaged=True)
    yield race("Logistic regression", scaled(LogisticRegression()), "logistic", penalty=1)
    yield race("k-NN", scaled(KNeighborsClassifier()), "knn")
    yield race("Tree, grown in full", DecisionTreeClassifier(random_state=0), "tree", depth=100)
    yield one_item(f"One row: {name}", rows, labels, scaled(LogisticRegression()))


def text_races(name: str, dataset: Dataset, labels: list[str], folder: Path) -> Iterator[Race]:
    bodies = [
        f"{message.subject}\n{message.body}" for message in map(dataset.items.readable, range(len(dataset)))
    ]

    def race(work: str, peer: Any, model: str, **settings: Any) -> Race:
        pipeline = make_pipeline(CountVectorizer(), peer)
        return training(f"{work}: {name}", bodies, labels, pipeline, model=model, settings=settings)

    yield race("Naive Bayes", MultinomialNB(), "naive-bayes")
    yield race("Perceptron, 10 passes", Perceptron(max_iter=10, tol=None), "perceptron")
    yield race("Logistic regression", LogisticRegression(), "logistic")
    yield one_item(f"One text: {name}", bodies, labels, make_pipeline(CountVectorizer(), MultinomialNB()))
    yield whole_process(name, bodies, labels, folder)


def labels_of(dataset: Dataset) -> list[str]:
    return [dataset.classes[label] for label in dataset.labels]


def races(data: Path | None, mail: Path | None, folder: Path) -> Iterator[Race]:
    digits = core.load(data / "usps" / "train-images-idx3-ubyte.gz" if data else "mnist")
    digits = digits.take(np.arange(min(len(digits), 7291)))
    rows = digits.items.pixels.reshape(len(digits), -1) / 255
    yield from table_races("USPS" if data else "mnist", rows, labels_of(digits))
    texts = core.load(data / "sms-spam.tsv.gz" if data else "spam")
    yield from text_races("SMS" if data else "spam’s words", texts, labels_of(texts), folder)
    if mail:
        corpus = core.load(mail)
        # The corpus has several folders of each class.
        labels = ["spam" if "spam" in name else "safe" for name in labels_of(corpus)]
        yield from text_races("spam", corpus, labels, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("mail", type=Path, nargs="?")
    parser.add_argument("--only", default="", help="the rows whose names hold this word")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    print(f"{'Processor time':<46}{'ours, ms':>9}{'theirs':>10}{'':>10}validation accuracy")
    with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        for race in races(arguments.data, arguments.mail, Path(folder)):
            if arguments.only.lower() in race.work.lower():
                run(race)


if __name__ == "__main__":
    main()
