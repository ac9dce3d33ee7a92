"""An analyst's jobs on public data: the quick search, importance, the queue, suspect labels and exports.

    python -m benchmarks.analyst [DATA_FOLDER] [--only auto|importance|queue|suspects|exports|window]

DATA_FOLDER holds `adult/`, `banking77/`, `titanic/`, `sentiment/`, `usps/`, `bank.csv.gz`,
`sms-spam.tsv.gz` and `languages.csv.gz`. Without it, only `auto` is measured, on the bundled sets.
"""

import argparse
import csv
import gzip
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from PySide6.QtTest import QTest

import core
from benchmarks.agreement import agrees_in_python, agrees_in_sql
from benchmarks.desk import seated
from core.selection.comparison import compare, ranked
from core.training.experiment import set_up
from core.training.recipe import Recipe
from gui.pages.data.class_keys import KEYS

SETS = (
    "adult/train.csv.gz", "bank.csv.gz", "titanic/train.csv", "banking77/train.csv.gz", "sms-spam.tsv.gz",
    "sentiment/amazon_cells_labelled.txt.gz", "sentiment/imdb_labelled.txt.gz", "languages.csv.gz",
    "usps/train-images-idx3-ubyte.gz",
)  # fmt: skip
SEEDS = range(5)
TICKET_RECIPES = {
    "the default": {},
    "logistic on TF-IDF": {"model": "logistic", "features": ["tf-idf"], "settings": {"unit-length": True}},
}


def timed(work, *arguments, **options):
    began = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - began


def auto(data):
    """Seed 0 guided the choice of the quick search's recipes. The others did not."""
    for name in SETS if data else ("penguins", "votes", "spam"):
        dataset = core.load(data / name if data else name)
        for seed in range(3):
            found, quick = timed(core.train, dataset, model="auto", seed=seed)
            rows, slow = timed(ranked, compare(set_up(dataset, Recipe(seed=seed))))
            behind = 100 * (rows[0].scores.validation - core.evaluate(found).accuracy)
            yield f"{name}, seed {seed}: {behind:.2f} points behind, in {quick / slow:.2f} of {slow:.1f} s"


def importance(data):
    for model in ("logistic", "forest", "boosting"):
        first, second, *_ = core.importance(core.train(data / "bank.csv.gz", model=model, metric="auc"))
        yield f"{model}: {first.name} {first.importance:.3f}, then {second.name} {second.importance:.3f}"


def tickets(data, part="train"):
    """The texts and labels of the twelve largest classes."""
    counts = core.load(data / "banking77" / "train.csv.gz").class_counts()
    largest, dataset = sorted(counts, key=counts.get)[-12:], core.load(data / "banking77" / f"{part}.csv.gz")
    labels = np.array(dataset.classes, object)[dataset.labels]
    kept = np.isin(labels, largest)
    return np.array([each.body for each in dataset.items.messages], object)[kept], labels[kept]


def queue(data):
    """From 50 random labels to 250, 20 at a time, scored on the test file."""
    (texts, labels), test = tickets(data), core.from_items(*map(list, tickets(data, "test")))

    def trained(known, recipe):
        given = [label if row in known else None for row, label in enumerate(labels)]
        return core.train(core.from_items(list(texts), given, unlabelled=True), split=(100, 0, 0), **recipe)

    for title, recipe in TICKET_RECIPES.items():
        figures = []
        for seed in SEEDS:
            order = np.random.default_rng(seed).permutation(len(texts)).tolist()
            known = set(order[:50])
            while len(known) < 250:
                known |= {each.item - 1 for each in core.review(trained(known, recipe), unlabelled=20)}
            both = (trained(rows, recipe) for rows in (known, set(order[:250])))
            figures.append([core.evaluate(each, test).accuracy for each in both])
        (queued, random), wins = np.mean(figures, axis=0), sum(a > b for a, b in figures)
        yield f"{title}: the queue {queued:.1%}, at random {random:.1%}; the queue wins {wins} of 5"


def suspects(data):
    texts, labels = tickets(data)
    for title, recipe in TICKET_RECIPES.items():
        found = []
        for seed in SEEDS:
            random, wrong = np.random.default_rng(seed), labels.copy()
            planted = random.choice(len(texts), 100, replace=False)
            wrong[planted] = [random.choice(sorted(set(labels) - {labels[row]})) for row in planted]
            experiment = core.train(core.from_items(list(texts), list(wrong)), split=(80, 20, 0), **recipe)
            found.append(len({each.item - 1 for each in core.review(experiment, suspect=100)} & set(planted)))
        yield f"{title}: of 100 planted labels, {found} are among the first 100 suspects"


def as_written(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def exports(data):
    """Every verdict must be the same, and every probability within 1e-6."""
    folder = Path(tempfile.mkdtemp())
    for name in ("titanic/train.csv", "adult/train.csv.gz"):
        dataset, rows = core.load(data / name), as_written(data / name)
        for model in (
            "naive-bayes",
            "logistic",
            "perceptron",
            "svm",
            "tree",
            "forest",
            "boosting",
            "network",
        ):
            experiment = core.train(dataset, model=model)
            times = {"Python": timed(agrees_in_python, experiment, dataset.items, rows, folder)[1]}
            for dialect in ("sqlite", "duckdb") * (model != "network"):
                times[dialect] = timed(agrees_in_sql, experiment, dataset.items, dialect, folder)[1]
            yield f"{name}, {model}: agrees in " + ", ".join(f"{way} ({s:.0f} s)" for way, s in times.items())
    messages = core.load(data / "sms-spam.tsv.gz")
    for model in ("naive-bayes", "logistic", "svm", "network", "forest", "boosting"):
        bodies = [each.body for each in messages.items.messages]
        agrees_in_python(core.train(messages, model=model), messages.items, bodies, folder)
        yield f"SMS, {model}: agrees in Python"


def window(data):
    """A hundred tickets are labelled from the keyboard, three a second, from 50 labels."""
    texts, labels = tickets(data)
    known = set(np.random.default_rng(0).permutation(len(texts))[:50].tolist())
    given, user = [label if row in known else None for row, label in enumerate(labels)], seated()
    for title, recipe in TICKET_RECIPES.items():
        dataset = core.from_items(list(texts), given, unlabelled=True)
        page, waits = user.open(core.train(dataset, split=(100, 0, 0), **recipe), "Data"), []
        user.click("Queue")
        for _ in range(100):
            place, began = page.queue.waiting[0].place, time.perf_counter()
            QTest.keyClick(page.queue, KEYS[dataset.classes.index(labels[place])])
            user.qtbot.waitUntil(lambda page=page: bool(page.queue.waiting))
            page.queue.repaint()
            waits.append(1000 * (time.perf_counter() - began))
            user.qtbot.wait(330)
        user.settle()
        yield f"{title}: the next in {np.median(waits):.0f} ms, at worst {max(waits):.0f}."
        yield page.gain.note.text()
    user.leave()


def main():
    jobs = {job.__name__: job for job in (auto, importance, queue, suspects, exports, window)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--only", choices=jobs, nargs="+", default=list(jobs))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", core.InputWarning)
    for name in arguments.only if arguments.data else ["auto"]:
        for line in jobs[name](arguments.data):
            print(f"{name}: {line}", flush=True)


if __name__ == "__main__":
    main()
