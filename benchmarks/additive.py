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


def compared(name, pairs, overlap=0.0):
    """Print both accuracies, and the mean difference with its 95% interval.

    Splits of one table share rows, so their variance is raised by `overlap`, as Nadeau and Bengio (2003) do.
    """
    logistic, additive = 100 * np.array(pairs).T
    gain = additive - logistic
    margin = 2.09 * gain.std(ddof=1) * np.sqrt(1 / len(gain) + overlap)
    print(
        f"{name:<30}{logistic.mean():8.2f}{additive.mean():8.2f}{gain.mean():+8.2f} ± {margin:.2f}",
        flush=True,
    )
    return logistic.mean(), additive.mean()


def weka(folder):
    shares, means = (100 - 100 * HELD_OUT, 100 * HELD_OUT, 0), []
    for name in WEKA:
        data = core.load(folder / f"{name}.arff")
        pairs = [
            [
                core.evaluate(core.train(data, model=model, split=shares, seed=seed)).accuracy
                for model in MODELS
            ]
            for seed in range(SPLITS)
        ]
        means.append(compared(name, pairs, HELD_OUT / (1 - HELD_OUT)))
    print(f"{'mean':<30}", *(f"{mean:8.2f}" for mean in np.mean(means, axis=0)), sep="")


def generated():
    for name, (rows, columns, bend) in GENERATED.items():
        pairs = []
        for seed in range(1000, 1000 + SPLITS):
            random = np.random.default_rng(seed)
            x = random.normal(size=(rows + 2000, columns))
            z = x @ random.normal(size=columns) * 2 / columns**0.5 + bend * (
                x[:, 0] ** 2 - 1 + np.sin(2 * x[:, 1])
            )
            y = (z + random.logistic(size=len(z)) > 0).astype(int)
            data = core.from_items(x[:rows], y[:rows])
            trained = (core.train(data, model=model, split=(100, 0, 0)) for model in MODELS)
            verdicts = ([each.label for each in core.predict(own, x[rows:])] for own in trained)
            pairs.append([np.mean(y[rows:].astype(str) == labels) for labels in verdicts])
        compared(name, pairs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--adult", type=Path)
    parser.add_argument("--weka", type=Path)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", core.InputWarning)
    with threadpool_limits(1):
        if arguments.adult:
            adult(arguments.adult)
        print(f"{'Held-out accuracy, %':<30}{'logistic':>8}{'additive':>9}")
        generated()
        if arguments.weka:
            weka(arguments.weka)


if __name__ == "__main__":
    main()
