"""How well pictures are read, and how quickly the Digits tab answers.

    python -m benchmarks.pictures [DATA_FOLDER] [--only WORD]

DATA_FOLDER holds `usps/` and `pen-strokes.json.gz`. The parts are mnist, usps, scans, teaching and canvas.
"""

import argparse
import gzip
import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPushButton, QTabWidget, QWidget
from sklearn.datasets import load_digits
from threadpoolctl import threadpool_limits

import gui
import perceptory
from core.base.frozen import Array
from core.data.dataset import Dataset
from core.data.items import Images
from core.data.split import Part
from core.editing.changes import appended
from core.evaluation.scoring import evaluate
from core.readers import read
from core.training.experiment import Experiment, train
from core.training.preparation import prepare
from core.training.recipe import Recipe
from core.training.timeline import fit

LEFT = Qt.MouseButton.LeftButton
TAUGHT = 20
TIMED_DIGITS = 30


def show(work: str, figure: str) -> None:
    print(f"{work:58} {figure:>11}", flush=True)


def show_accuracy(work: str, accuracy: float) -> None:
    show(work, f"{accuracy:.2%}")


def show_time(work: str, seconds: float) -> None:
    show(work, f"{1000 * seconds:,.1f} ms")


def accuracy_on(experiment: Experiment, items: Images, labels: Array) -> float:
    return float((experiment.classifier.predict(items).labels == labels).mean())


def mnist(_: Path) -> None:
    experiment = train(perceptory.load("mnist"))
    show_accuracy("mnist, default recipe, validation", evaluate(experiment).metrics.accuracy)
    show_accuracy("mnist, default recipe, test", evaluate(experiment, Part.TEST).metrics.accuracy)


def usps_part(data: Path, part: str) -> Dataset:
    return read(data / "usps" / f"{part}-images-idx3-ubyte.gz").dataset


def usps(data: Path) -> None:
    experiment = train(usps_part(data, "train"), Recipe(model="knn", split=(100, 0, 0)))
    test = usps_part(data, "test")
    show_accuracy("USPS, knn on strokes, test", accuracy_on(experiment, test.items, test.labels))


def scans(data: Path) -> None:
    """The model is trained on neither. The 8×8 digits and the USPS training part helped to choose the
    normaliser's constants, so only the USPS test part is wholly unseen."""
    experiment, postal, coarse = train(perceptory.load("handwriting")), usps_part(data, "test"), load_digits()
    show_accuracy("handwriting model on USPS test", accuracy_on(experiment, postal.items, postal.labels))
    pictures = Images.of((coarse.images * 255 / 16).astype(np.uint8))
    show_accuracy(
        "handwriting model on scikit-learn's 8×8 digits", accuracy_on(experiment, pictures, coarse.target)
    )


def teaching(_: Path) -> None:
    """Each misread validation drawing is taught to the untaught model until its verdict changes."""
    before = train(perceptory.load("handwriting"))
    dataset, rows = before.dataset, before.split.rows(Part.VALIDATION)
    right = before.classifier.predict(dataset.items.take(rows)).labels == dataset.labels[rows]
    needed, losses = [], []
    for place in np.random.default_rng(0).choice(np.flatnonzero(~right), TAUGHT, replace=False):
        item, name = dataset.items.take(rows[[place]]), dataset.classes[dataset.labels[rows[place]]]
        taught, count, now = (dataset, before.split), 0, right
        while not now[place] and count < 4:
            taught = appended(*taught, Dataset.of("", item, [name], taught=np.ones(1, bool)))
            setup = prepare(*taught, Recipe())
            now, count = fit(setup).predict(setup.validation.x).labels == setup.validation.y, count + 1
        needed.append(count)
        losses.append(100 * (np.delete(right, place).mean() - np.delete(now, place).mean()))
    show(f"corrections to change a verdict, most of {TAUGHT}", str(max(needed)))
    show("points that the rest of validation loses, at worst", f"{max(losses):.2f}")


def wait(until: Callable[[], object]) -> None:
    while not until():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def placed(strokes: list[list[list[float]]], side: int, random: np.random.Generator) -> list[list[QPoint]]:
    """From a quarter of the canvas to nearly all of it, anywhere that it fits."""
    points = np.vstack(strokes)
    low, extent = points.min(axis=0), np.ptp(points, axis=0)
    scale = random.uniform(0.25, 0.95) * side / extent.max()
    corner = random.random(2) * (side - 1 - extent * scale)
    return [
        [QPoint(round(x), round(y)) for x, y in (np.array(stroke) - low) * scale + corner]
        for stroke in strokes
    ]


def canvas(data: Path) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application, window = QApplication([]), gui.open_window()
    tabs = window.findChild(QTabWidget, "experiments")
    application.processEvents()
    start = time.perf_counter()
    tabs.setCurrentIndex([tabs.tabText(i) for i in range(tabs.count())].index("Digits"))
    tab = tabs.currentWidget()
    surface, verdict = tab.findChild(QWidget, "canvas"), tab.findChild(QLabel, "verdict")
    wait(lambda: verdict.text() == "7")
    show_time("Digits tab shown, to the right verdict on its sample", time.perf_counter() - start)
    wait(lambda: not tab.property("busy"))
    show_time("Digits tab shown, to the end of training", time.perf_counter() - start)

    digits = json.loads(gzip.decompress((data / "pen-strokes.json.gz").read_bytes()))
    random, verdicts, delays = np.random.default_rng(0), [], []
    for number, digit in enumerate(digits):
        QTest.mouseClick(tab.findChild(QPushButton, "clear"), LEFT)
        for first, *rest in placed(digit["strokes"], surface.width(), random):
            QTest.mousePress(surface, LEFT, pos=first)
            for point in rest:
                start = time.perf_counter()
                QTest.mouseMove(surface, point)
                if number < TIMED_DIGITS and tab.property("busy"):  # a move to the same pixel is no work
                    wait(lambda: not tab.property("busy"))
                    application.processEvents()  # which paints the result
                    delays.append(time.perf_counter() - start)
            QTest.mouseRelease(surface, LEFT, pos=[first, *rest][-1])
        wait(lambda: not tab.property("busy"))
        verdicts.append(verdict.text())
    window.close()

    labels = np.array([str(digit["label"]) for digit in digits])
    right = np.array(verdicts) == labels
    by_digit = {label: right[labels == label].mean() for label in np.unique(labels)}
    worst = min(by_digit, key=by_digit.__getitem__)
    show_accuracy(f"{len(digits):,} pen digits replayed as mouse events", right.mean())
    show_accuracy(f"the worst digit, which is {worst}", by_digit[worst])
    show_time("a pen move, to the painted explanation, median", median(delays))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--only", default="")
    arguments = parser.parse_args()
    for part in (canvas, mnist, usps, scans, teaching):  # the timed part first, while nothing is warm
        if arguments.only in part.__name__ and (arguments.data or part in (mnist, teaching)):
            part(arguments.data)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
