"""The sweep of k, and the winner of `compare`, beside scikit-learn.

    python -m benchmarks.tuning [DATA_FOLDER [WEKA_FOLDER]] [--only WORD] [--seeds 5]

WEKA_FOLDER holds the ARFF examples that come with Weka. `--only sweep` runs just the timed part.
"""

import argparse
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from core.data.bundled import load_bundled
from core.data.dataset import Dataset
from core.data.items import Images, Texts
from core.data.split import Part, Split
from core.evaluation.scoring import evaluate
from core.readers import read
from core.selection.comparison import compare, ranked
from core.selection.tuning import sweep
from core.training.experiment import set_up, train
from core.training.recipe import Recipe

KS = np.geomspace(0.001, 100, 20).tolist()


def seconds(work: Callable[[], Any]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def race(name: str, dataset: Dataset, features: str, peer: Any) -> None:
    """Both sides start from the same feature matrices, and score train and validation for every k."""
    setup = set_up(dataset, Recipe(model="naive-bayes", features=(features,)))

    def ours() -> list[Any]:
        return [(trial.train, trial.validation) for trial in sweep(setup, "k", KS)]

    def theirs() -> list[Any]:
        models = (peer(alpha=k).fit(setup.train.x, setup.train.y) for k in KS)
        return [[model.score(s.x, s.y) for s in (setup.train, setup.validation)] for model in models]

    apart = np.abs(np.subtract(ours(), theirs())).max()
    fast, slow = map(median, zip(*((seconds(ours), seconds(theirs)) for _ in range(7)), strict=True))
    print(
        f"20 values of k, {name}: {fast * 1e3:.0f} ms against {slow * 1e3:.0f} ms, {slow / fast:.1f}×; "
        f"accuracies within {apart:.4f}"
    )


def peer_features(dataset: Dataset) -> tuple[Any, list[Any], list[Any]]:
    """The raw items, scikit-learn's usual ways to prepare them, and the Naive Bayes models that suit them."""
    items = dataset.items
    if isinstance(items, Texts):
        bodies = np.array([message.body for message in items.messages], object)
        bayes = [model(alpha=k) for model in (MultinomialNB, BernoulliNB) for k in (1, 0.1)]
        return bodies, [TfidfVectorizer(), CountVectorizer()], bayes
    if isinstance(items, Images):
        pixels = items.stack.reshape(len(items), -1) / 255
        return pixels, [FunctionTransformer()], [BernoulliNB(binarize=0.5), GaussianNB(var_smoothing=0.1)]
    numeric = np.array([column.type.is_ordered for column in items.columns])
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), numeric),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ~numeric),
    )
    cells = np.column_stack([column.values for column in items.columns])
    return cells, [columns], [GaussianNB(), BernoulliNB(), BernoulliNB(alpha=0.1)]


def peer_results(dataset: Dataset, split: Split) -> dict[str, tuple[float, float]]:
    """For each kind of model, the validation and test accuracy of its best settings on validation."""
    raw, preparations, bayes = peer_features(dataset)
    families = {
        "logistic": [LogisticRegression(C=c, max_iter=300) for c in (1, 0.1, 10, 100)],
        "Naive Bayes": bayes,
        "k-NN": [KNeighborsClassifier(k) for k in (5, 15, 1)],
        "tree": [DecisionTreeClassifier(max_depth=depth, random_state=0) for depth in (4, 8, None)],
    }
    y, found = [dataset.labels[split.rows(part)] for part in Part], dict.fromkeys(families, (0.0, 0.0))
    for preparation in preparations:
        preparation.fit(raw[split.rows(Part.TRAIN)])
        x = [preparation.transform(raw[split.rows(part)]) for part in Part]
        for name, models in families.items():
            for model in models:
                if (validation := model.fit(x[0], y[0]).score(x[1], y[1])) > found[name][0]:
                    found[name] = validation, model.score(x[2], y[2])
    return found


def contest(name: str, dataset: Dataset, seeds: int) -> None:
    """Each side picks its winner on validation, and the winners meet on test."""
    ours, theirs, winners = [], [], []
    for seed in range(seeds):
        setup = set_up(dataset, Recipe(seed=seed))
        recipe = ranked(compare(setup))[0].recipe
        ours.append(evaluate(train(dataset, recipe), Part.TEST).metrics.accuracy)
        theirs.append(max(peer_results(dataset, setup.split).values(), key=lambda pair: pair[0])[1])
        winners.append(recipe.model)
    leads = 100 * np.subtract(ours, theirs)
    lead, error = leads.mean(), leads.std(ddof=1) / np.sqrt(seeds)
    print(
        f"compare, {name}: {np.mean(ours):.1%} against {np.mean(theirs):.1%}, "
        f"{lead:+.1f} ± {error:.1f} points; "
        f"winners {dict(Counter(winners))}",
        flush=True,
    )


def sources(data: Path, weka: Path | None) -> Iterator[tuple[str, Path]]:
    yield "USPS", data / "usps"
    yield "SMS spam", data / "sms-spam.tsv.gz"
    yield "Amazon sentiment", data / "sentiment" / "amazon_cells_labelled.txt.gz"
    yield "IMDb sentiment", data / "sentiment" / "imdb_labelled.txt.gz"
    for name in ("diabetes", "soybean", "credit-g", "segment-challenge") if weka else ():
        yield f"Weka {name}", weka / f"{name}.arff"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("weka", type=Path, nargs="?")
    parser.add_argument("--only", default="")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    if arguments.only in "sweep":
        digits = read(arguments.data / "usps").dataset if arguments.data else load_bundled("mnist")
        race(digits.name, digits, "on-off", BernoulliNB)
        race("SpamAssassin", load_bundled("spam"), "counts", MultinomialNB)
    for name, path in sources(arguments.data, arguments.weka) if arguments.data else ():
        if arguments.only in name:
            contest(name, read(path).dataset, arguments.seeds)


if __name__ == "__main__":
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        main()
