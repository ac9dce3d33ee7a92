"""Records the current format: `python -m tests.core.formats.record`. Released files never change."""

import json
from pathlib import Path

import numpy as np

from core.data.items import Message
from core.experiment import Experiment, Looks, train
from core.features.measure import measure
from core.frozen import replace
from core.recipe import Recipe
from core.storage import FORMAT, export_model, save
from tests.datasets import SMALL

# Between them, these hold every model, feature group and conversion.
RECIPES = {
    "baseline": ("table", Recipe(model="baseline")),
    "naive-bayes-table": ("table", Recipe(model="naive-bayes")),
    "naive-bayes-text": ("text", Recipe(features=("counts", "presence", "cues"))),
    "naive-bayes-binary": ("table", Recipe(model="naive-bayes", settings={"likelihood": "bernoulli"})),
    "bayes-net": ("table", Recipe(model="bayes-net")),
    "perceptron": (
        "image",
        Recipe(model="perceptron", features=("on-off", "pixels"), settings={"averaged": True}),
    ),
    "logistic-table": ("table", Recipe(features=("columns", "products"))),
    "logistic-image": ("image", Recipe(features=("strokes", "shape"))),
    "knn": ("text", Recipe(model="knn", features=("tf-idf",))),
    "tree": ("text", Recipe(model="tree", features=("frequency", "letters"))),
    "bandit": ("table", Recipe(model="bandit")),
}


def experiment(name: str) -> Experiment:
    kind, recipe = RECIPES[name]
    dataset = SMALL[kind](30)
    probe = measure([Message("free lunch", "prize")]) if kind == "text" else dataset.items.take(np.array([1]))
    return replace(train(dataset, recipe), note="Week 3", looks=Looks(2, recipe), page="Try", probe=probe)


def record(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    scores = {}
    for name in RECIPES:
        saved = experiment(name)
        save(saved, folder / f"{name}.perceptory")
        scores[name] = saved.classifier.predict(saved.probe).scores[0].tolist()
    export_model(experiment("naive-bayes-text"), folder / "exported.perceptory")
    (folder / "scores.json").write_text(json.dumps(scores, indent=1) + "\n")


if __name__ == "__main__":
    record(Path(__file__).parent / str(FORMAT))
