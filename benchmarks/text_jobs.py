"""Whole processes on CSV files of texts, beside pandas with scikit-learn.

    python -m benchmarks.text_jobs DATA_FOLDER [--only sms|banking77|10000|100000] [--rounds 3]

DATA_FOLDER holds `sms-spam.tsv.gz` and `banking77/`. The sets named by their size are generated from the SMS
messages: each text is pieces of three messages of one class, with a typing slip in one word of twenty.

A job starts Python, reads the CSV, holds out 40%, makes features, trains, scores the training and validation
parts, and saves. Ours is the command `train`, which also searches for near copies. That search is timed again
alone. Theirs runs the default recipe twice: given the penalty that ours chose, and choosing it on as many
folds and texts as ours does. The sides take turns on one thread, draw different splits, and give medians.
"""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.tables import MAIN, Run, run

SETS = ("sms", "banking77", "10000", "100000")

MAKE = """
import csv, random, sys, pandas as pd
name, data, out = sys.argv[1:]
if name == "banking77":
    table = pd.read_csv(f"{data}/banking77/train.csv.gz", header=0, names=["text", "label"])
else:
    table = pd.read_csv(f"{data}/sms-spam.tsv.gz", sep="\\t", quoting=csv.QUOTE_NONE, names=["label", "text"])
if name.isdigit():
    random.seed(0)
    messages = {label: [text.split() for text in own] for label, own in table.groupby("label").text}
    def piece(words):
        start = random.randrange(max(len(words) - 5, 1))
        return words[start : start + 6]
    def typed(word):
        at = random.randrange(len(word))
        return word if random.random() > 0.05 else word[:at] + random.choice("aeinorst") + word[at + 1 :]
    table = pd.DataFrame({"label": random.choices(list(table.label), k=int(name))})
    table["text"] = [
        " ".join(typed(word) for words in random.choices(messages[label], k=3) for word in piece(words))
        for label in table.label
    ]
table[["text", "label"]].to_csv(out, index=False)
"""
PEER_START = """
import json, pickle, sys, pandas as pd
from sklearn.model_selection import train_test_split
table = pd.read_csv(sys.argv[1], keep_default_na=False)
train, rest = train_test_split(table, train_size=0.6, stratify=table.label, random_state=0)
validation, _ = train_test_split(rest, train_size=0.5, stratify=rest.label, random_state=0)
"""
PEER_NAIVE_BAYES = """
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
features, model = CountVectorizer(), MultinomialNB()
"""
PEER_LOGISTIC = """
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_union
alike = dict(sublinear_tf=True, min_df=2, max_features=min(200_000, 2_000_000 // table.label.nunique()))
features = make_union(
    TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\\w+|[$!]", **alike),
    TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), **alike),
)
model = LogisticRegression(C=1 / float(sys.argv[3]), max_iter=200)
"""
# The features are made once for each fold, and each fit starts from the one before, as in ours.
PEER_FOLDS = """
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold
sample, losses, held_out = train[:10_000], dict.fromkeys([0.03, 0.01, 0.003, 0.001], 0), 0
for rows in StratifiedKFold(5).split(sample, sample.label):
    inner, outer = (sample.iloc[own] for own in rows)
    x, x_outer = features.fit_transform(inner.text), features.transform(outer.text)
    path = LogisticRegression(max_iter=200, warm_start=True)
    for penalty in losses:
        chances = path.set_params(C=1 / penalty).fit(x, inner.label).predict_proba(x_outer)
        losses[penalty] += log_loss(outer.label, chances, labels=path.classes_)
    if (held_out := held_out + len(outer)) >= 1000:
        break
model.set_params(C=1 / min(losses, key=losses.get))
"""
PEER_END = """
x = features.fit_transform(train.text)
parts = {"train": model.fit(x, train.label).score(x, train.label)}
parts["validation"] = model.score(features.transform(validation.text), validation.label)
print(json.dumps({part: {"accuracy": accuracy} for part, accuracy in parts.items()}))
with open(sys.argv[2], "wb") as file:
    pickle.dump((features, model), file)
"""
PEER_PREDICT = """
import pickle, sys, pandas as pd
with open(sys.argv[2], "rb") as file:
    features, model = pickle.load(file)
table = pd.read_csv(sys.argv[1], keep_default_na=False)
chances = model.predict_proba(features.transform(table.text))
verdicts = pd.DataFrame(chances, columns=model.classes_).add_prefix("P ")
verdicts["verdict"] = model.classes_[chances.argmax(axis=1)]
table.join(verdicts).to_csv(sys.argv[3], index=False)
"""
NEAR_COPIES = """
import sys, time
from core.readers import read
from core.splitting.copies import copy_clusters
from pathlib import Path
dataset, start = read(Path(sys.argv[1])).dataset, time.process_time()
copy_clusters(dataset, ())
print(time.process_time() - start)
"""


def show(work: str, runs: list[Run], ours: list[Run] | None = None) -> None:
    """Print one job's medians. For a job of theirs, add how many times as fast ours was."""
    wall, processor, gigabytes = (median(each[figure] for each in runs) for figure in range(3))
    line = f"  {work:<36}{wall:7.2f} s{processor:9.2f} s{gigabytes:7.2f} GB"
    is_scored = runs[0].output.startswith("{")
    line += f"{json.loads(runs[0].output)['validation']['accuracy']:10.2%}" if is_scored else " " * 10
    if ours:
        line += f"{processor / median(each.processor for each in ours):9.2f}×"
    print(line, flush=True)


def compare(rounds: int, jobs: dict[str, tuple[str | Path, ...]]) -> None:
    """Run the jobs in turns. The first is ours."""
    ours, *theirs = zip(*([run(*job) for job in jobs.values()] for _ in range(rounds)), strict=True)
    for work, runs in zip(jobs, [ours, *theirs], strict=True):
        show(work, list(runs), None if runs is ours else list(ours))


def measure(name: str, data: Path, folder: Path, rounds: int) -> None:
    texts, ours, theirs, out = (
        folder / f"{name}.{end}" for end in ("csv", "perceptory", "pickle", "out.csv")
    )
    run("-c", MAKE, name, data, texts)
    print(f"{name:<38}{'wall':>9}{'processor':>11}{'memory':>10}{'accuracy':>10}{'speed-up':>10}")
    train = MAIN, "train", texts, "--out", ours, "--json"
    jobs: dict[str, tuple[str | Path, ...]] = {
        "Naive Bayes": (*train, "--model", "naive-bayes"),
        "  theirs": ("-c", PEER_START + PEER_NAIVE_BAYES + PEER_END, texts, theirs),
    }
    compare(rounds, jobs)
    penalty = str(json.loads(run(*train).output)["settings"]["penalty"])
    fixed, on_folds = (PEER_START + PEER_LOGISTIC + folds + PEER_END for folds in ("", PEER_FOLDS))
    jobs = {
        "The default recipe": train,
        "  theirs, choosing on folds": ("-c", on_folds, texts, theirs, penalty),
        f"  theirs, given a penalty of {penalty}": ("-c", fixed, texts, theirs, penalty),
    }
    compare(rounds, jobs)
    jobs = {
        "Predicting the file, with reasons": (MAIN, "predict", ours, texts, "--out", out),
        "  theirs, without": ("-c", PEER_PREDICT, texts, theirs, out),
    }
    compare(rounds, jobs)
    print(f"  {'The search for near copies':<45}{float(run('-c', NEAR_COPIES, texts).output):9.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=SETS)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in [arguments.only] if arguments.only else SETS:
            measure(name, arguments.data, Path(scratch), arguments.rounds)


if __name__ == "__main__":
    main()
