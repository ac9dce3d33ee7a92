"""Small seeded exercises, with numbers that suit a pencil. Their columns and classes are model-written."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from core.base.errors import InputError
from core.base.formatting import quoted
from core.base.frozen import Array, replace
from core.base.settings import Value
from core.data.dataset import Dataset
from core.models.hand_set import BIAS, HandSet
from core.presenters.problems import NEXT_WEIGHTS, VERDICT
from core.readers.in_memory import dataset_from
from core.training.exercise import Exercise
from core.training.experiment import Experiment, train
from core.training.recipe import Recipe

Random = np.random.Generator
_THEMES = {
    ("safe", "spam"): {"link": ("no", "yes"), "sender": ("known", "new"), "size": ("long", "mid", "short")},
    ("stay", "walk"): {"sky": ("cloud", "rain", "sun"), "wind": ("calm", "gusty"), "air": ("cold", "mild")},
    ("ripe", "sour"): {"skin": ("green", "red", "tan"), "feel": ("firm", "soft"), "smell": ("none", "sweet")},
}


class Draft(NamedTuple):
    dataset: Dataset
    model: str
    settings: dict[str, Value]
    exercise: Exercise
    hand_set: HandSet = HandSet()


def _one_of(random: Random, options: Sequence[Any]) -> Any:
    return options[int(random.integers(len(options)))]


def _dealt(random: Random, values: Sequence[str], size: int) -> list[str]:
    """Draw `size` of the values at random, such that each occurs at least twice."""
    return [
        str(each)
        for each in random.permutation([*values, *values, *random.choice(values, size - 2 * len(values))])
    ]


def _categories(random: Random) -> Dataset:
    classes, columns = _one_of(random, list(_THEMES.items()))
    cells = zip(*(_dealt(random, values, 8) for values in columns.values()), strict=True)
    return dataset_from([dict(zip(columns, row, strict=True)) for row in cells], _dealt(random, classes, 8))


def _points(points: Array, labels: Sequence[str]) -> Dataset:
    return dataset_from([{"x₁": x, "x₂": y} for x, y in points.tolist()], labels)


def _naive_bayes(random: Random) -> Draft:
    dataset, k = _categories(random), float(random.integers(2))
    # Unsmoothed, an item must occur in the data, or else every class might be ruled out.
    rows = random.integers(8, size=3) if k else np.full(3, random.integers(8))
    table = dataset.items.table
    cells = tuple(
        replace(column, values=column.values[[row]]) for column, row in zip(table.columns, rows, strict=True)
    )
    label = _one_of(random, dataset.classes) if k else dataset.classes[dataset.labels[rows[0]]]
    asks = f"{_one_of(random, ('joint', 'posterior', 'posterior'))}:{label}"
    return Draft(dataset, "naive-bayes", {"k": k}, Exercise(asks=asks, item=replace(table, columns=cells)))


def _linear(random: Random, model: str, settings: dict[str, Value], unit: float) -> Draft:
    points, w = random.integers(-3, 4, (4, 2)), random.integers(-2, 3, 3) * unit
    labels = _dealt(random, ("-1", "+1"), 4)
    if random.random() < 0.7 and (w[0] + points[0] @ w[1:] >= 0) == (labels[0] == "+1"):
        labels = ["+1" if label == "-1" else "-1" for label in labels]  # a mistake teaches more
    hand_set = HandSet(weights={"+1": dict(zip((BIAS, "x₁", "x₂"), w.tolist(), strict=True))})
    return Draft(_points(points, labels), model, settings, Exercise(asks=NEXT_WEIGHTS, step=0), hand_set)


def _perceptron(random: Random) -> Draft:
    return _linear(random, "perceptron", {"rate": _one_of(random, (1.0, 1.0, 0.5))}, 1.0)


def _logistic(random: Random) -> Draft:
    settings = {"rate": _one_of(random, (0.1, 0.5, 1.0)), "batch": _one_of(random, (1, 1, 2)), "passes": 5}
    return _linear(random, "logistic", settings, 0.5)


def _knn(random: Random) -> Draft:
    distance = _one_of(random, ("euclidean", "manhattan"))
    while True:
        places = np.column_stack(np.divmod(random.choice(49, 7, replace=False), 7))
        nearest = np.sort(np.linalg.norm(places[1:] - places[0], 2 if distance == "euclidean" else 1, axis=1))
        if nearest[2] < nearest[3]:  # no rule for ties is needed
            break
    exercise = Exercise(asks=_one_of(random, (VERDICT, "posterior:A")), item=_points(places[:1], "A").items)
    return Draft(
        _points(places[1:], _dealt(random, ("A", "B"), 6)),
        "knn",
        {"neighbours": 3, "distance": distance},
        exercise,
    )


def _id3(random: Random) -> Draft:
    dataset = _categories(random)
    exercise = Exercise(asks=f"gain:{_one_of(random, list(dataset.layout.columns))}", step=0)
    return Draft(dataset, "tree", {"branches": "all", "unit": "bits"}, exercise)


SUBJECTS: dict[str, Callable[[Random], Draft]] = {
    "Naive Bayes": _naive_bayes,
    "Perceptron": _perceptron,
    "Logistic regression": _logistic,
    "k-NN": _knn,
    "ID3": _id3,
}


def practice(subject: str, number: int) -> Experiment:
    """Generate a practice exercise. The same subject and number always give the same one."""
    if subject not in SUBJECTS or number < 0:
        raise InputError(f"There is no practice problem {number} on {quoted(subject)}.")
    draft = SUBJECTS[subject](np.random.default_rng([number, list(SUBJECTS).index(subject)]))
    recipe = Recipe(model=draft.model, settings=draft.settings, hand_set=draft.hand_set)
    recipe = replace(recipe, split=(100, 0, 0), textbook=True)
    trained = train(replace(draft.dataset, name=f"{subject} problem {number}"), recipe)
    exercise = replace(draft.exercise, practice=(subject, number))
    return replace(trained, exercise=exercise, probe=exercise.item, page="Try")
