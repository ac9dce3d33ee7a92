"""Accuracy on text, and the time from a key to its explanation.

    python -m benchmarks.text [DATA_FOLDER] [--only mail | default | others | latency]

DATA_FOLDER holds `sms-spam.tsv.gz`, `languages.csv.gz`, `sentiment/` and `banking77/`. `inbox.csv` is
model-written and model-labelled. It was written before `mail`, from another brief, and guides no choice.
"""

import argparse
import csv
import os
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from statistics import mean, median

import numpy as np

from core.base.frozen import replace
from core.data.bundled import load_bundled
from core.data.dataset import Dataset
from core.data.items import Column, Message, Table
from core.data.split import Part
from core.evaluation.scoring import evaluate
from core.features.text.counting import measure
from core.readers import Options, read
from core.readers.one_message import sample_emails
from core.training.experiment import train
from core.training.recipe import Recipe

SEEDS = range(5)
CANDIDATES = (
    Recipe(
        model="naive-bayes", features=("presence", "letters"), settings={"k": 0.1, "likelihood": "bernoulli"}
    ),
    Recipe(model="naive-bayes", features=("letters",), settings={"k": 0.1, "likelihood": "bernoulli"}),
    Recipe(model="logistic", features=("tf-idf",), settings={"unit-length": True}),
    *(
        Recipe(model="naive-bayes", features=(features,), settings={"k": k})
        for features in ("presence", "counts", "letters")
        for k in (0.03, 0.3, 1.0)
    ),
)


def show(work: str, figure: float, unit: str = "%") -> None:
    print(f"{work:<62}{figure:>7.2f}{unit}", flush=True)


def scored(dataset: Dataset, recipe: Recipe, part: Part) -> tuple[float, float]:
    """In percent: the accuracy, and the share of the first class that is taken for another."""
    result = evaluate(train(dataset, recipe), part)
    right = result.truth == result.predicted
    return 100 * right.mean(), 100 * (~right[result.truth == 0]).mean()


def spam() -> None:
    dataset = load_bundled("spam")
    show("spam, default recipe, validation", scored(dataset, Recipe(data="spam"), Part.VALIDATION)[0])
    recipes = (Recipe(data="spam", model="logistic", features=("tf-idf",), seed=seed) for seed in SEEDS)
    accuracy, flagged = map(mean, zip(*(scored(dataset, r, Part.TEST) for r in recipes), strict=True))
    show("spam, logistic on tf-idf, test, seeds 0–4", accuracy)
    show("  safe mail flagged", flagged)


def mail() -> None:
    """The Email tab's model, on the separate test set and on the test part of its own data."""
    dataset = load_bundled("mail")
    experiment = train(dataset, Recipe(data="mail"))
    with (Path(__file__).parent / "inbox.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    inbox = measure([Message(row["body"], row["subject"]) for row in rows], mail=True)
    truth = np.array([dataset.classes.index(row["label"]) for row in rows])
    before = train(load_bundled("spam"), Recipe(data="spam"))
    for name, trained in (("mail", experiment), ("spam", before)):
        right = trained.classifier.predict(inbox).labels == truth
        show(f"{name}, on the {len(rows)} messages of inbox.csv", 100 * right.mean())
        lost = ~right[truth == 0]
        show(f"  good mail lost, {lost.sum()} of {len(lost)}", 100 * lost.mean())
    tested = evaluate(experiment, Part.TEST)
    is_old = np.array([dataset.items.messages[row] is None for row in tested.rows])
    right = tested.truth == tested.predicted
    show(f"mail, test part: {is_old.sum():,} from SpamAssassin", 100 * right[is_old].mean())
    show(f"  {(~is_old).sum()} of today", 100 * right[~is_old].mean())


def sureness(dataset: Dataset, recipe: Recipe, seeds: range) -> tuple[float, float]:
    """In percent, on the test part: the accuracy, and the mean probability of the verdicts."""
    results = [evaluate(train(dataset, replace(recipe, seed=seed)), Part.TEST) for seed in seeds]
    return (
        100 * mean((each.truth == each.predicted).mean() for each in results),
        100 * mean(each.verdicts.probabilities.max(axis=1).mean() for each in results),
    )


def default(work: str, dataset: Dataset, seeds: range = SEEDS) -> None:
    """The default for a user's texts, beside Naive Bayes on word counts."""
    accuracy, confidence = sureness(dataset, Recipe(), seeds)
    before = sureness(dataset, Recipe(model="naive-bayes"), seeds)
    show(f"{work}, default recipe, test, {len(seeds)} seeds", accuracy)
    show("  mean confidence", confidence)
    print("  Naive Bayes: {:.2f}% right, and {:.2f}% sure".format(*before))


def with_columns(reviews: Dataset) -> None:
    """Generated columns stand beside the reviews: twenty of noise, and then also one that tells."""
    random, texts = np.random.default_rng(1), reviews.items
    noise = [Column(f"noise {n}", random.normal(size=len(texts))) for n in range(20)]
    stars = Column("stars", 1.5 * reviews.labels + random.normal(size=len(texts)))
    recipe = Recipe(features=("phrases", "spelling", "columns"))
    for name, columns in (("20 columns of noise", noise), ("those and a telling one", [*noise, stars])):
        dataset = replace(reviews, items=texts.with_table(Table(tuple(columns))))
        unweighed = sureness(dataset, recipe.with_settings({"column-weight": 1}), SEEDS)[0]
        show(f"  beside {name}", sureness(dataset, recipe, SEEDS)[0])
        show("    with a weight of 1", unweighed)


def winner(work: str, dataset: Dataset) -> None:
    """For each seed, the candidate that does best on that seed's validation part."""
    recipes = [
        max((replace(r, seed=seed) for r in CANDIDATES), key=lambda r: scored(dataset, r, Part.VALIDATION)[0])
        for seed in SEEDS
    ]
    show(
        f"{work}, best on validation, test, seeds 0–4",
        mean(scored(dataset, r, Part.TEST)[0] for r in recipes),
    )
    print(" ", dict(Counter(f"{r.model} on {','.join(r.features)} {r.settings}" for r in recipes)))


def latency() -> None:
    """In the real window, from sending a key until its reading has been shown and painted."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtGui import QTextCursor
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    import gui
    from gui.state.choices import Choices

    application = QApplication([])
    window = gui.open_window()
    window.resize(1440, 900)
    for tab in reversed(window.tabs):
        window.discard(tab)
    window.add_tab(Choices(Recipe(data="mail")), "Email", "Try")
    tab = window.current

    def wait(until) -> None:
        while not until():
            application.processEvents()
            time.sleep(0.0002)
        application.processEvents()

    wait(lambda: tab.controller.frame and not tab.controller.busy)
    page, body = tab.page, tab.page.editor.body
    words = list(islice(cycle(" ".join(sample.message.body for sample in sample_emails()).split()), 2000))
    for layout, size in (("in paragraphs", 50), ("as one paragraph", 2000)):
        body.setPlainText("\n\n".join(" ".join(words[at : at + size]) for at in range(0, 2000, size)) + " ")
        body.moveCursor(QTextCursor.MoveOperation.End)
        taken, worked = [], []
        for key in "please claim your free prize before the meeting on tuesday " * 2:
            wait(lambda: not tab.controller.busy)
            before, start, used = page.reading, time.perf_counter(), time.process_time()
            QTest.keyClicks(body, key)
            wait(lambda before=before: page.reading is not before)
            taken.append(time.perf_counter() - start)
            worked.append(time.process_time() - used)
        show(f"A key in 2,000 words {layout}, median", 1000 * median(taken), " ms")
        print(f"  processor time: {1000 * median(worked):.1f} ms")
    window.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--only", choices=("mail", "default", "others", "latency"))
    arguments = parser.parse_args()
    data, only = arguments.data, arguments.only
    if only in (None, "mail"):
        mail()
    if only in (None, "others"):
        spam()
    if data:
        sms = read(data / "sms-spam.tsv.gz").dataset
        languages = read(data / "languages.csv.gz", Options(label="language", text=("text",))).dataset
    if data and only in (None, "default"):
        default("SMS spam", sms)
        default("Twelve languages", languages)
        many = range(20)  # these test parts have only 200 texts
        reviews = read(data / "sentiment/amazon_cells_labelled.txt.gz").dataset
        default("IMDb", read(data / "sentiment/imdb_labelled.txt.gz").dataset, seeds=many)
        default("Amazon", reviews, seeds=many)
        with_columns(reviews)
        default("banking77", read(data / "banking77/train.csv.gz").dataset, range(3))
    if data and only in (None, "others"):
        winner("SMS spam", sms)
        winner("Twelve languages", languages)
    if only in (None, "latency"):
        latency()


if __name__ == "__main__":
    main()
