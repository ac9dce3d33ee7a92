"""Accuracy on text, and the time from a key to its explanation.

    python -m benchmarks.text [DATA_FOLDER] [--only accuracy | latency]

DATA_FOLDER holds `sms-spam.tsv.gz` and `languages.csv.gz`. `everyday.csv` is model-written and
model-labelled; its `check` half played no part in any choice.
"""

import argparse
import csv
import os
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from statistics import mean, median

from core.base.frozen import replace
from core.data.bundled import load_bundled
from core.data.dataset import Dataset
from core.data.items import Message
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


def show(work: str, figure: float, target: float, unit: str = "%", at_most: bool = False) -> None:
    met = figure <= target if at_most else figure >= target
    bound = "at most" if at_most else "at least"
    print(
        f"{work:<62}{figure:>7.2f}{unit}  {bound} {target:.4g}{unit}  {'met' if met else 'NOT MET'}",
        flush=True,
    )


def scored(dataset: Dataset, recipe: Recipe, part: Part) -> tuple[float, float]:
    """In percent: the accuracy, and the share of the first class that is taken for another."""
    result = evaluate(train(dataset, recipe), part)
    right = result.truth == result.predicted
    return 100 * right.mean(), 100 * (~right[result.truth == 0]).mean()


def spam() -> None:
    dataset = load_bundled("spam")
    show("spam, default recipe, validation", scored(dataset, Recipe(), Part.VALIDATION)[0], 97)
    recipes = (Recipe(model="logistic", features=("tf-idf",), seed=seed) for seed in SEEDS)
    accuracy, flagged = map(mean, zip(*(scored(dataset, r, Part.TEST) for r in recipes), strict=True))
    show("spam, logistic on tf-idf, test, seeds 0–4", accuracy, 98.7)
    show("  safe mail flagged", flagged, 0.6, at_most=True)

    classifier = train(dataset).classifier
    with (Path(__file__).parent / "everyday.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    verdicts = classifier.predict(measure([Message(row["body"], row["subject"]) for row in rows], mail=True))
    for part in ("tune", "check"):
        pairs = zip(rows, verdicts.labels, strict=True)
        right = [dataset.classes[label] == row["class"] for row, label in pairs if row["part"] == part]
        show(f"{len(right)} everyday messages, {part} half", 100 * mean(right), 500 / 6)


def winner(work: str, dataset: Dataset, target: float) -> None:
    """For each seed, the candidate that does best on that seed's validation part."""
    recipes = [
        max((replace(r, seed=seed) for r in CANDIDATES), key=lambda r: scored(dataset, r, Part.VALIDATION)[0])
        for seed in SEEDS
    ]
    show(
        f"{work}, best on validation, test, seeds 0–4",
        mean(scored(dataset, r, Part.TEST)[0] for r in recipes),
        target,
    )
    print(" ", dict(Counter(f"{r.model} on {','.join(r.features)} {r.settings}" for r in recipes)))
    usual = mean(scored(dataset, Recipe(seed=seed), Part.TEST)[0] for seed in SEEDS)
    print(f"  with the default recipe: {usual:.2f}%")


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
    window.add_tab(Choices(Recipe(data="spam")), "Email", "Try")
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
        show(f"A key in 2,000 words {layout}, median", 1000 * median(taken), 25, " ms", at_most=True)
        print(f"  processor time: {1000 * median(worked):.1f} ms")
    window.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--only", choices=("accuracy", "latency"))
    arguments = parser.parse_args()
    if arguments.only != "latency":
        spam()
    if arguments.only != "latency" and arguments.data:
        winner("SMS spam", read(arguments.data / "sms-spam.tsv.gz").dataset, 98.5)
        options = Options(label="language", text=("text",))
        winner("Twelve languages", read(arguments.data / "languages.csv.gz", options).dataset, 98)
    if arguments.only != "accuracy":
        latency()


if __name__ == "__main__":
    main()
