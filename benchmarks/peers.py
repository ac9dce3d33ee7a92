"""Speed beside scikit-learn at its defaults: the same data, one thread each, taken in turns.

    python -m benchmarks.peers DATA_FOLDER [MAIL_FOLDER] [--only WORD]

DATA_FOLDER holds `usps/` and `sms-spam.tsv.gz`. MAIL_FOLDER is the SpamAssassin corpus, for the two rows that
start from its text, since the bundled set has only counts.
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
from itertools import chain
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from scipy.special import log_softmax
from sklearn import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Perceptron, SGDClassifier
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from core.base.formatting import percent
from core.base.frozen import replace
from core.data.bundled import load_bundled
from core.data.dataset import Dataset
from core.data.items import Message
from core.data.tally import tally
from core.data.tokenisers import LATEST, tokens
from core.features.text.bags import Counts
from core.features.text.counting import measure
from core.readers import read
from core.training.classifier import Classifier
from core.training.experiment import set_up
from core.training.preparation import Setup, prepare
from core.training.recipe import Recipe
from core.training.timeline import fit

ROUNDS = 7


class Race(NamedTuple):
    work: str
    target: float | None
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
    verdict = f"{race.target}× {'met' if theirs / ours >= race.target else 'NOT MET'}" if race.target else ""
    figures = f"{ours * 1e3:>9.3f}{theirs * 1e3:>10.3f}{theirs / ours:>7.2f}×"
    print(f"{race.work:<46}{figures}  {verdict:<14}{quality}", flush=True)


def setup_of(dataset: Dataset, features: str, model: str, **settings: Any) -> Setup:
    return set_up(dataset, Recipe(model=model, features=(features,), settings=settings))


def trained(setup: Setup, until: int | None = None) -> Classifier:
    """What follows a choice of model in the app: checks, conversions, training, and a first verdict."""
    fresh = prepare(setup.dataset, setup.split, setup.recipe, setup)
    classifier = fresh.classifier(fit(fresh, until))
    classifier.predict_features(fresh.train.x[:1])
    return classifier


def accuracies(setup: Setup, ours: np.ndarray, theirs: np.ndarray) -> str:
    return " v ".join(percent((labels == setup.validation.y).mean()) for labels in (ours, theirs))


def fitting(work: str, target: float | None, setup: Setup, peer: Any, until: int | None = None) -> Race:
    def quality(ours: Classifier, theirs: Any) -> str:
        return accuracies(
            setup, ours.predict_features(setup.validation.x).labels, theirs.predict(setup.validation.x)
        )

    def theirs() -> Any:
        return clone(peer).fit(setup.train.x, setup.train.y)

    return Race(work, target, partial(trained, setup, until), theirs, quality)


def loss(setup: Setup, weights: np.ndarray, bias: np.ndarray) -> float:
    """What both minimise at C = 1, per example, in double precision."""
    z = setup.train.x @ weights.T.astype(float) + bias
    z = np.hstack([np.zeros_like(z), z]) if len(weights) == 1 else z
    likelihood = log_softmax(z, axis=1)[np.arange(len(z)), setup.train.y].sum()
    return float((weights.astype(float) ** 2).sum() / 2 - likelihood) / len(z)


def logistic(name: str, dataset: Dataset, features: str, **settings: Any) -> Iterator[Race]:
    """Once stopped at the first iteration that is as good as scikit-learn's last, and once left to finish."""
    setup = setup_of(dataset, features, "logistic", solver="lbfgs", penalty=1.0, **settings)
    peer = LogisticRegression().fit(setup.train.x, setup.train.y)
    goal, model, losses = loss(setup, peer.coef_, peer.intercept_), setup.untrained(), [np.inf]
    while not model.finished and model.step < setup.settings["passes"]:
        model = model.learn(setup.examples, model.step + 1)
        losses.append(loss(setup, model.weights[:, :-1], model.weights[:, -1]))
    equal = next((step for step, reached in enumerate(losses) if reached <= goal), model.step)
    for work, target, step in (("as good", 3, equal), ("optimum", None, model.step)):
        race = fitting(f"Logistic, {work}: {name}", target, setup, peer, step)
        note = f", loss {losses[step]:.6f} v {goal:.6f}"
        yield race._replace(quality=lambda *both, race=race, note=note: race.quality(*both) + note)


def neighbours(name: str, setup: Setup) -> Race:
    peer, x = KNeighborsClassifier(), setup.validation.x
    return Race(
        f"k-NN, fit and predict: {name}",
        2,
        lambda: trained(setup).predict(x).labels,
        lambda: clone(peer).fit(setup.train.x, setup.train.y).predict(x),
        partial(accuracies, setup),
    )


def one_item(work: str, target: float, setup: Setup, peer: Any) -> Race:
    race, x = fitting(work, target, setup, peer), setup.validation.x[:1]
    ours, theirs = race.ours(), race.theirs()
    quality = race.quality(ours, theirs)
    return Race(
        work, target, partial(ours.predict, x), partial(theirs.predict_proba, x), lambda *_: quality, 300
    )


def counting(name: str, bodies: list[str]) -> Iterator[Race]:
    def ours() -> Any:
        texts = measure([Message(body) for body in bodies])
        return Counts.fit(texts, {}).transform(texts)

    def quality(ours: Any, theirs: Any) -> str:
        return f"{ours.shape[1]:,} v {theirs.shape[1]:,} words"

    def theirs() -> Any:
        return CountVectorizer().fit_transform(bodies)

    yield Race(f"Text to counts: {name}", 1.5, ours, theirs, quality)
    yield Race(
        "Text to counts, without the vocabulary",
        None,
        lambda: tally((tokens(body, LATEST) for body in bodies), len(bodies))[1],
        theirs,
        quality,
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
        2,
        lambda: python(main, "train", path, "--out", folder / "texts.perceptory", "--json"),
        lambda: python("-c", PEER_SCRIPT, path),
        lambda ours, theirs: f"{percent(ours['validation']['accuracy'])} v {percent(theirs)}; ours saves too",
    )


def mislabelled(setup: Setup, share: float) -> Setup:
    """With this share of the training labels made wrong."""
    random, labels, classes = (
        np.random.default_rng(0),
        setup.dataset.labels.copy(),
        len(setup.dataset.classes),
    )
    wrong = random.choice(setup.train.rows, int(share * len(setup.train)), replace=False)
    labels[wrong] = (labels[wrong] + random.integers(1, classes, len(wrong))) % classes
    return prepare(replace(setup.dataset, labels=labels), setup.split, setup.recipe)


def model_races(usps: Dataset, spam: Dataset) -> Iterator[Race]:
    counted, digits = setup_of(spam, "counts", "naive-bayes"), partial(setup_of, usps, "pixels")
    yield fitting("Naive Bayes, Bernoulli: USPS", 2, setup_of(usps, "on-off", "naive-bayes"), BernoulliNB())
    yield fitting("Naive Bayes, Gaussian: USPS", 2, digits("naive-bayes"), GaussianNB())
    yield fitting("Naive Bayes, multinomial: spam", 2, counted, MultinomialNB())
    plain = Perceptron(max_iter=10, tol=None)
    averaged = SGDClassifier(
        "perceptron", penalty=None, learning_rate="constant", eta0=1, max_iter=10, tol=None, average=True
    )
    yield fitting("Perceptron, 10 passes: USPS", 2.5, digits("perceptron"), plain)
    yield fitting("Perceptron, averaged: USPS", 4, digits("perceptron", averaged=True), averaged)
    yield fitting("Perceptron, 30% wrong labels: USPS", 0.5, mislabelled(digits("perceptron"), 0.3), plain)
    for features in ("counts", "tf-idf"):
        yield fitting(
            f"Perceptron, sparse: spam {features}", 0.5, setup_of(spam, features, "perceptron"), plain
        )
    yield from logistic("USPS", usps, "pixels")
    yield from logistic("spam counts", spam, "counts")
    yield from logistic("spam tf-idf", spam, "tf-idf", **{"unit-length": True})
    yield neighbours("USPS", digits("knn", neighbours=5))
    yield neighbours("spam", setup_of(spam, "tf-idf", "knn", distance="euclidean"))
    yield one_item("One email", 5, counted, MultinomialNB())
    yield one_item("One digit", 10, setup_of(usps, "strokes", "logistic"), LogisticRegression())
    tree = DecisionTreeClassifier(random_state=0)
    yield fitting("Tree, grown in full: USPS", 1, digits("tree", depth=100), tree)
    narrowed = setup_of(spam, "counts", "tree", depth=100)
    yield fitting("Tree, 500 words, grown in full: spam", 1, narrowed, tree)


def text_races(dataset: Dataset, folder: Path) -> Iterator[Race]:
    bodies = [f"{message.subject}\n{message.body}" for message in dataset.items.messages]
    yield from counting(dataset.name, bodies)
    yield whole_process(dataset.name, bodies, [dataset.classes[label] for label in dataset.labels], folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("mail", type=Path, nargs="?")
    parser.add_argument("--only", default="", help="the rows whose names hold this word")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    usps = read(arguments.data / "usps" / "train-images-idx3-ubyte.gz").dataset
    raw = [replace(read(arguments.data / "sms-spam.tsv.gz").dataset, name="SMS")]
    if arguments.mail:  # the corpus has several folders of each class
        mail = read(arguments.mail).dataset
        labels = ["spam" if "spam" in mail.classes[label] else "safe" for label in mail.labels]
        raw.append(Dataset.of("spam", mail.items, labels))
    print(f"{'Processor time':<46}{'ours, ms':>9}{'theirs':>10}{'':>10}{'target':<14}validation accuracy")
    with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        on_texts = (text_races(dataset, Path(folder)) for dataset in raw)
        for race in chain(model_races(usps, load_bundled("spam")), *on_texts):
            if arguments.only.lower() in race.work.lower():
                run(race)


if __name__ == "__main__":
    main()
