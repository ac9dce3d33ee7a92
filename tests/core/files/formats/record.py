"""Records the present format: `python -m tests.core.files.formats.record [NAME...]`.

The files of a released format never change.
"""

import json
import sys
from pathlib import Path

import numpy as np

from core.base.frozen import replace
from core.data.items import Message
from core.data.seal import Seal
from core.evaluation.looks import look_at
from core.features.text.counting import measure
from core.files.storage import FORMAT, export_model, save
from core.training.experiment import Experiment, train
from core.training.recipe import Recipe
from tests.datasets import SMALL, queries, small_photos

# Between them, these hold every model, feature group and conversion.
RECIPES = {
    "baseline": ("table", Recipe(model="baseline")),
    "naive-bayes-table": ("table", Recipe(model="naive-bayes")),
    "naive-bayes-text": ("text", Recipe(model="naive-bayes", features=("counts", "presence", "cues"))),
    "naive-bayes-binary": ("table", Recipe(model="naive-bayes", settings={"likelihood": "bernoulli"})),
    "bayes-net": ("table", Recipe(model="bayes-net")),
    "perceptron": (
        "image",
        Recipe(model="perceptron", features=("on-off", "pixels"), settings={"averaged": True}),
    ),
    "logistic-table": ("table", Recipe(model="logistic", features=("columns", "products"))),
    "logistic-image": ("image", Recipe(features=("strokes", "shape"))),
    "knn": ("text", Recipe(model="knn", features=("tf-idf",))),
    "tree": ("text", Recipe(model="tree", features=("frequency", "letters"))),
    "pairs": ("text", Recipe(model="naive-bayes", features=("counts", "pairs"))),
    "logistic-text": ("text", Recipe(model="logistic", features=("phrases", "spelling"))),
    "svm-linear": ("text", Recipe(model="svm", features=("tf-idf",))),
    "svm-rbf": ("table", Recipe(model="svm", settings={"kernel": "rbf"})),
    "network": ("table", Recipe(model="network", settings={"hidden": "4,3"})),
    "forest": ("table", Recipe(model="forest", settings={"trees": 5})),
    "boosting": ("table", Recipe(model="boosting", settings={"trees": 5})),
    "adaboost": ("table", Recipe(model="adaboost", settings={"trees": 5})),
    "id3": ("table", Recipe(model="tree", settings={"branches": "all"})),
    "bandit": ("table", Recipe(model="bandit")),
    "additive": ("table", Recipe(model="additive")),
}
ENCODED = {
    "meaning": (queries, Recipe(features=("meaning",))),
    "photo": (lambda: small_photos(12), Recipe(features=("photo", "colours"))),
}
"""Recording these needs the encoders on this computer. Opening their files, which hold vectors, does not."""


def experiment(name: str) -> Experiment:
    if name in ENCODED:
        make, recipe = ENCODED[name]
        dataset = make()
    else:
        kind, recipe = RECIPES[name]
        dataset = SMALL[kind](30)
    is_text = dataset.kind == "text"
    probe = measure([Message("free lunch", "prize")]) if is_text else dataset.items.take(np.array([1]))
    trained = train(dataset.identified(), recipe)
    seal = Seal().showing(trained.dataset.ids[:5]).after(look_at(trained))
    return replace(trained, note="Week 3", seal=seal, page="Try", probe=probe)


def record(folder: Path, names: list[str]) -> None:
    folder.mkdir(exist_ok=True)
    listing = folder / "scores.json"
    scores = json.loads(listing.read_text()) if names else {}
    for name in names or (*RECIPES, *ENCODED):
        saved = experiment(name)
        save(saved, folder / f"{name}.perceptory", force=True)
        scores[name] = saved.classifier.predict(saved.probe).scores[0].tolist()
    if not names or "naive-bayes-text" in names:
        export_model(
            experiment("naive-bayes-text"), folder / "exported.perceptory", keep_rare=True, force=True
        )
    listing.write_text(json.dumps(scores, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    record(Path(__file__).parent / str(FORMAT), sys.argv[1:])
