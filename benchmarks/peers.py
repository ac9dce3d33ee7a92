"""Whole jobs beside scikit-learn's: the same items, one thread each, taken in turns.

Our side is only ever the public API or a command. Each side splits the items, makes features, trains and
scores the validation part. Our search for near copies, which the peer does not make, is also timed alone.

    python -m benchmarks.peers [DATA_FOLDER [MAIL_FOLDER]] [--only PATTERN]

DATA_FOLDER holds `usps/` and `sms-spam.tsv.gz`. Without it, the bundled digits and spam are used.
MAIL_FOLDER is the SpamAssassin corpus, as a second set of texts.
"""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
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
from sklearn.utils import _safe_indexing
from threadpoolctl import threadpool_limits

import core
from core.base.formatting import percent
from core.data.dataset import Dataset
from core.data.split import Part
from core.splitting.copies.texts import near_texts

ROUNDS = 7


class Race(NamedTuple):
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    quality: Callable[[Any, Any], str] = lambda *both: " v ".join(map(percent, both))
    """Describes the accuracy, from what each side returned."""
    repeats: int = 1
    unmatched: dict[str, Callable[[], Any]] = {}
    """Parts of our job that the peer does not do, each by itself, by name."""


Row = tuple[str, Callable[[], Race]]
"""A row's name, and a function that prepares its race."""


def processor_time() -> float:
    """Of this process and its children, so that other work on the machine counts for neither side."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def run(rows: Iterable[Row], only: str) -> None:
    print(f"{'Processor time':<46}{'ours, ms':>9}{'theirs':>10}{'':>10}validation accuracy")
    for name, prepare in rows:
        if re.search(only, name, re.IGNORECASE):
            print(f"{name:<46}{figures(prepare())}", flush=True)


def figures(race: Race) -> str:
    works = [race.ours, race.theirs, *race.unmatched.values()]
    rounds: list[list[float]] = []
    while len(rounds) <= ROUNDS and np.sum(rounds) < (20 if len(rounds) < 4 else 6):
        results, marks = [], [processor_time()]
        for work in works:
            results.append([work() for _ in range(race.repeats)][-1])
            marks.append(processor_time())
        rounds.append(np.diff(marks).tolist())
    # The first round warms up, and counts only if it took so long that it was the last.
    ours, theirs, *parts = np.median(rounds[1:] or rounds, axis=0) * 1e3 / race.repeats
    beside = "".join(
        f"; without {ms:.0f} ms for {name}, {theirs / (ours - ms):.2f}×"
        for name, ms in zip(race.unmatched, parts, strict=True)
    )
    return f"{ours:>9.3f}{theirs:>10.3f}{theirs / ours:>7.2f}×  {race.quality(*results[:2])}{beside}"


def training(items: Any, labels: list[str], peer: Any, **recipe: Any) -> Race:
    """A race from items in memory to verdicts on the validation part."""
    dataset = core.from_items(items, labels)
    split = core.train(dataset, model="baseline").split

    def ours() -> float:
        return core.evaluate(core.train(core.from_items(items, labels), **recipe)).accuracy

    def theirs() -> float:
        # The peer draws a split, for the time that it takes. It then uses ours, so that accuracies compare.
        train_test_split(np.arange(len(labels)), train_size=0.6, stratify=labels, random_state=0)
        train, held_out = (
            [_safe_indexing(each, split.rows(part)) for each in (items, labels)]
            for part in (Part.TRAIN, Part.VALIDATION)
        )
        return clone(peer).fit(*train).score(*held_out)

    search = {"near copies": partial(near_texts, dataset.items)} if dataset.kind == "text" else {}
    return Race(ours, theirs, unmatched=search)


def one_item(items: Any, labels: list[str], peer: Any, model: str) -> Race:
    ours, theirs = core.train(core.from_items(items, labels), model=model), clone(peer).fit(items, labels)
    item = items[:1]
    return Race(partial(core.predict, ours, item), partial(theirs.predict_proba, item), lambda *_: "", 300)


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


def whole_process(bodies: list[str], labels: list[str], folder: Path) -> Race:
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
        lambda: python(
            main, "train", path, "--model", "naive-bayes", "--out", folder / "texts.perceptory", "--json"
        ),
        lambda: python("-c", PEER_SCRIPT, path),
        lambda ours, theirs: f"{percent(ours['validation']['accuracy'])} v {percent(theirs)}, on two splits",
        unmatched={"near copies": partial(near_texts, core.from_items(bodies, labels).items)},
    )


def table_races(name: str, rows: np.ndarray, labels: list[str]) -> Iterator[Row]:
    def race(work: str, peer: Any, model: str, **settings: Any) -> Row:
        return f"{work}: {name}", partial(training, rows, labels, peer, model=model, settings=settings)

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
    yield f"One row: {name}", partial(one_item, rows, labels, scaled(LogisticRegression()), "logistic")


def text_races(name: str, dataset: Dataset, labels: list[str], folder: Path) -> Iterator[Row]:
    bodies = [
        f"{message.subject}\n{message.body}" for message in map(dataset.items.readable, range(len(dataset)))
    ]

    def race(work: str, peer: Any, model: str, **settings: Any) -> Row:
        recipe = {"model": model, "features": ["counts"], "settings": settings}
        return f"{work}: {name}", partial(training, bodies, labels, counting(peer), **recipe)

    counting = partial(make_pipeline, CountVectorizer())
    yield race("Naive Bayes", MultinomialNB(), "naive-bayes")
    yield race("Perceptron, 10 passes", Perceptron(max_iter=10, tol=None), "perceptron")
    yield race("Logistic regression", LogisticRegression(), "logistic", penalty=1)
    yield f"One text: {name}", partial(one_item, bodies, labels, counting(MultinomialNB()), "naive-bayes")
    yield f"Read a CSV, train, evaluate: {name}", partial(whole_process, bodies, labels, folder)


def labels_of(dataset: Dataset) -> list[str]:
    return [dataset.classes[label] for label in dataset.labels]


def races(data: Path | None, mail: Path | None, folder: Path) -> Iterator[Row]:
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
    parser.add_argument("--only", default="", help="the rows whose names match, such as “tree|k-nn”")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        run(races(arguments.data, arguments.mail, Path(folder)), arguments.only)


if __name__ == "__main__":
    main()
