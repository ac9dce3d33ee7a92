"""The additive model beside logistic regression and scikit-learn's histogram boosting.

    python -m benchmarks.additive [--adult FOLDER] [--weka FOLDER]

`--adult` holds the census files `train.csv.gz` and `test.csv.gz`, and `--weka` holds Weka's example ARFF
files. Generated tables are always measured. Times are processor time on one thread, from a table in memory
to a fitted model, and are medians.
"""

import argparse
import time
import warnings
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

import core

WEKA = (
    "breast-cancer", "contact-lenses", "credit-g", "diabetes", "glass", "ionosphere", "iris", "iris.2D",
    "labor", "segment-challenge", "soybean", "supermarket", "unbalanced", "vote", "weather.nominal",
    "weather.numeric",
)  # fmt: skip
SPLITS = 20
HELD_OUT = 0.3
MODELS = ("logistic", "additive")
GENERATED = {
    "linear, 60 × 8": (60, 8, 0),
    "linear, 180 × 8": (180, 8, 0),
    "linear, 2,000 × 8": (2000, 8, 0),
    "linear, 100 × 300": (100, 300, 0),
    "two bent columns, 180 × 8": (180, 8, 1),
    "two bent columns, 2,000 × 8": (2000, 8, 1),
}
"""Training rows, columns, and how strongly two of the columns bend."""


def timed(work, rounds=7):
    seconds = []
    for _ in range(rounds):
        began = time.process_time()
        result = work()
        seconds.append(time.process_time() - began)
    return result, median(seconds)


def adult(folder):
    data, test = core.load(folder / "train.csv.gz"), folder / "test.csv.gz"
    both = pd.concat([pd.read_csv(folder / "train.csv.gz"), pd.read_csv(test)], ignore_index=True)
    truth = both.pop(data.label).str.contains(">")
    both = both.astype(dict.fromkeys(both.select_dtypes(exclude="number"), "category"))
    rows = len(data)
    peer, theirs = timed(
        lambda: HistGradientBoostingClassifier(random_state=0).fit(both[:rows], truth[:rows])
    )
    auc = roc_auc_score(truth[rows:], peer.predict_proba(both[rows:])[:, 1])
    print(f"Adult, histogram boosting: test AUC {auc:.4f} in {theirs:.2f} s")
    for model in MODELS:
        experiment, ours = timed(lambda model=model: core.train(data, model=model, split=(100, 0, 0)))
        auc = roc_auc_score(
            truth[rows:], [each.probabilities[">50K"] for each in core.predict(experiment, test)]
        )
        print(
            f"Adult, {model}: test AUC {auc:.4f} in {ours:.2f} s, which is {ours / theirs:.1f} times as long"
        )


def compared(name, figures, overlap=0.0):
    """Print each model's accuracy and log loss, with the 95% interval of each mean difference.

    `figures` is splits × models × the two measures. Splits of one table share rows, so their variance is
    raised by `overlap`, as Nadeau and Bengio (2003) do.
    """
    figures = np.array(figures) * (100, 1)
    means, gains = figures.mean(axis=0), figures[:, 1] - figures[:, 0]
    margins = 2.09 * gains.std(axis=0, ddof=1) * np.sqrt(1 / len(gains) + overlap)
    show(name, means, margins)
    return means


def show(name, means, margins=(np.nan, np.nan)):
    cells = (
        f"{first:9.{digits}f}{second:9.{digits}f} ± {margin:5.{digits}f}".replace("±   nan", " " * 7)
        for (first, second), margin, digits in zip(means.T, margins, (2, 3), strict=True)
    )
    print(f"{name:<30}", *cells, flush=True)


def figures_of(data, **recipe):
    """Each model's accuracy and log loss on the validation part."""
    trained = (core.train(data, model=model, **recipe) for model in MODELS)
    return [(each.accuracy, each.log_loss) for each in map(core.evaluate, trained)]


def weka(folder):
    shares, means = (100 - 100 * HELD_OUT, 100 * HELD_OUT, 0), []
    for name in WEKA:
        data = core.load(folder / f"{name}.arff")
        figures = [figures_of(data, split=shares, seed=seed) for seed in range(SPLITS)]
        means.append(compared(name, figures, HELD_OUT / (1 - HELD_OUT)))
    show("mean", np.mean(means, axis=0))


def generated():
    for name, (rows, columns, bend) in GENERATED.items():
        figures = []
        for seed in range(1000, 1000 + SPLITS):
            random = np.random.default_rng(seed)
            x = random.normal(size=(rows + 2000, columns))
            z = x @ random.normal(size=columns) * 2 / columns**0.5
            z += bend * (x[:, 0] ** 2 - 1 + np.sin(2 * x[:, 1]))
            data = core.from_items(x, z + random.logistic(size=len(z)) > 0)
            figures.append(figures_of(data, split=(100 * rows / len(x), 100 * 2000 / len(x), 0)))
        compared(name, figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--adult", type=Path)
    parser.add_argument("--weka", type=Path)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", core.InputWarning)
    with threadpool_limits(1):
        if arguments.adult:
            adult(arguments.adult)
        print("Held-out accuracy (%), then log loss: logistic, additive, and the margin of their difference")
        generated()
        if arguments.weka:
            weka(arguments.weka)


if __name__ == "__main__":
    main()
