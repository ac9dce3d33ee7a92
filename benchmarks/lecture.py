"""The margin, the network and the ensembles: their accuracy at the defaults, and their speed beside
scikit-learn's, through `core.train` on one thread.

    python -m benchmarks.lecture [DATA_FOLDER] [--only PATTERN]

DATA_FOLDER holds `adult/`, `banking77/` and `bank.csv.gz`. Without it, only the bundled sets are used.
"""

import argparse
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC
from threadpoolctl import threadpool_limits

import core
from benchmarks.peers import Race, labels_of, run, training
from core.selection.comparison import compare


def encoded(categories, numbers="passthrough"):
    columns = make_column_selector(dtype_exclude="number")
    return make_column_transformer((categories, columns), remainder=numbers, sparse_threshold=0)


def table_races(name, frame):
    items, labels = frame.iloc[:, :-1], frame.iloc[:, -1].tolist()
    codes = encoded(OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1))
    one_hot = encoded(OneHotEncoder(handle_unknown="ignore"), StandardScaler())

    def network():
        chosen = core.train(core.from_items(items, labels), model="network").recipe.settings
        peer = MLPClassifier(
            32, batch_size=chosen["batch"], learning_rate_init=0.01, max_iter=chosen["passes"]
        )
        return training(items, labels, make_pipeline(one_hot, peer), model="network")

    yield f"Network: {name}", network
    for work, peer, recipe in (
        ("Boosting", (codes, HistGradientBoostingClassifier()), {"model": "boosting"}),
        ("Forest", (codes, RandomForestClassifier(min_samples_leaf=3)), {"model": "forest"}),
        ("SVM, linear", (one_hot, LinearSVC()), {"model": "svm"}),
        ("SVM, RBF", (one_hot, SVC()), {"model": "svm", "settings": {"kernel": "rbf"}}),
    ):
        yield f"{work}: {name}", partial(training, items, labels, make_pipeline(*peer), **recipe)


def picture_race(model, peer):
    """The peer is handed our stroke features, and so is spared the time that they take."""
    digits = core.load("mnist")
    setup = core.train(digits, model="baseline").setup()
    (x, y), held = (setup.train.x, setup.train.y), (setup.validation.x, setup.validation.y)
    rows = np.union1d(setup.train.rows, setup.validation.rows)
    return Race(
        lambda: core.evaluate(core.train(digits, model=model)).accuracy,
        lambda: peer.fit(x, y).score(*held),
        unmatched={"features": lambda: setup.extractor.measure(digits.items.take(rows))},
    )


def races(data):
    network = MLPClassifier(64, batch_size=128, learning_rate_init=0.01, max_iter=14)
    yield "Network: mnist", partial(picture_race, "network", network)
    yield "SVM, RBF: mnist", partial(picture_race, "svm", SVC(C=3))
    if data:
        yield from table_races("bank", pd.read_csv(data / "bank.csv.gz", sep=None, engine="python"))
        yield from table_races("adult", pd.read_csv(data / "adult" / "train.csv.gz", skipinitialspace=True))
        tickets = core.load(data / "banking77" / "train.csv.gz")
        texts, peer = (
            [each.body for each in tickets.items.messages],
            make_pipeline(TfidfVectorizer(), LinearSVC()),
        )
        recipe = {"model": "svm", "features": ["tf-idf"]}
        yield "SVM, linear: banking77", partial(training, texts, labels_of(tickets), peer, **recipe)


def accuracies(data):
    """The defaults were chosen on validation parts."""
    yield "svm, mnist: test accuracy", core.evaluate(core.train("mnist", model="svm"), part="test").accuracy
    spirals = [core.train("spiral", model="network", settings={"classes": 2}, seed=seed) for seed in range(5)]
    for part in ("validation", "test"):
        yield (
            f"network, spiral: {part} accuracy, five seeds",
            np.mean([core.evaluate(s, part=part).accuracy for s in spirals]),
        )
    if data:
        for split in ((60, 20, 20), (75, 25, 0)):
            adult = core.train(data / "adult" / "train.csv.gz", model="boosting", split=split)
            auc = core.evaluate(adult, data / "adult" / "test.csv.gz").auc
            yield f"boosting on {split[0]}% of adult: test file AUC", auc
        banks = [core.train(data / "bank.csv.gz", model="forest", seed=seed) for seed in range(5)]
        yield "forest, bank: validation AUC, five seeds", np.mean([core.evaluate(each).auc for each in banks])
        tickets = core.train(data / "banking77" / "train.csv.gz", model="svm", features=["tf-idf"])
        yield "svm, banking77: validation accuracy", core.evaluate(tickets).accuracy
        yield "svm, banking77: test part accuracy", core.evaluate(tickets, part="test").accuracy
        yield (
            "svm, banking77: test file accuracy",
            core.evaluate(tickets, data / "banking77" / "test.csv.gz").accuracy,
        )
        began = time.perf_counter()
        list(compare(core.train(data / "adult" / "train.csv.gz").setup()))
        yield "compare, adult: seconds", time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument(
        "--only", default="", help="the rows whose names match, such as “adult”; or “accuracy”"
    )
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    warnings.simplefilter("ignore", core.InputWarning)
    with threadpool_limits(1):
        if arguments.only in ("", "accuracy"):
            for what, figure in accuracies(arguments.data):
                print(f"{what:<50}{figure:.4f}", flush=True)
        if arguments.only != "accuracy":
            run(races(arguments.data), arguments.only)


if __name__ == "__main__":
    main()
