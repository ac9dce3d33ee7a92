"""Small seeded exercises, with numbers that suit a pencil. Their columns and classes are model-written."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from core.base.errors import InputError
from core.base.formatting import quoted
from core.base.frozen import Array, replace
from core.base.settings import Value
from core.data.dataset import NO_CLASS, Dataset
from core.models.hand_set import BIAS, HandSet
from core.models.k_means import Start
from core.models.network.units import UNIT_BIAS
from core.presenters.problems import NEXT_WEIGHTS, VERDICT
from core.readers.in_memory import dataset_from
from core.training.exercise import Exercise
from core.training.experiment import Experiment, train
from core.training.recipe import Recipe
from core.views.exercises.k_means import FINAL_CENTRES, NEXT_CENTRES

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


def _sampled(random: Random, values: Sequence[str], size: int) -> list[str]:
    """Draw `size` of the values at random, such that each occurs at least twice."""
    return [
        str(each)
        for each in random.permutation([*values, *values, *random.choice(values, size - 2 * len(values))])
    ]


def _categories(random: Random) -> Dataset:
    classes, columns = _one_of(random, list(_THEMES.items()))
    cells = zip(*(_sampled(random, values, 8) for values in columns.values()), strict=True)
    return dataset_from([dict(zip(columns, row, strict=True)) for row in cells], _sampled(random, classes, 8))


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
    labels = _sampled(random, ("-1", "+1"), 4)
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
        _points(places[1:], _sampled(random, ("A", "B"), 6)),
        "knn",
        {"neighbours": 3, "distance": distance},
        exercise,
    )


def _split(random: Random, criterion: str) -> Draft:
    dataset, key = _categories(random), "gain" if criterion == "entropy" else criterion
    exercise = Exercise(asks=f"{key}:{_one_of(random, list(dataset.layout.columns))}", step=0)
    return Draft(dataset, "tree", {"branches": "all", "unit": "bits", "criterion": criterion}, exercise)


def _tied_perceptron(random: Random) -> Draft:
    """Draft a perceptron problem in which, half of the time, the first row lies on the boundary."""
    draft = _linear(random, "perceptron", {"zero-mistake": True}, 1.0)
    weights, row = draft.hand_set.weights["+1"], draft.dataset.items.table
    if random.random() < 0.5:
        weights[BIAS] = 0.0 - sum(weights[name] * float(row[name].values[0]) for name in ("x₁", "x₂"))
    return draft


def _backpropagation(random: Random) -> Draft:
    inputs = {"h₁": ("x₁", "x₂"), "h₂": ("x₁", "x₂"), "1": ("(h₁)", "(h₂)")}
    weights = {
        unit: {name: int(random.integers(-5, 6)) / 10 for name in (UNIT_BIAS, *names)}
        for unit, names in inputs.items()
    }
    dataset = _points(random.integers(-1, 3, (4, 2)), _sampled(random, ("0", "1"), 4))
    settings = {"loss": "squared", "rate": _one_of(random, (0.5, 1.0)), "passes": 5}
    return Draft(dataset, "network", settings, Exercise(asks=NEXT_WEIGHTS, step=0), HandSet(weights=weights))


def _polynomial(random: Random) -> Draft:
    """Draft a polynomial-kernel problem: XOR on a rectangle, with the item off both axes."""
    corners = np.array([(1, 1), (-1, -1), (1, -1), (-1, 1)]) * random.integers(1, 3, 2)
    item = _points(random.choice([-3, -2, -1, 1, 2, 3], (1, 2)), "A").items
    dataset = _points(corners, np.repeat(random.permutation(["-1", "+1"]), 2).tolist())
    return Draft(dataset, "svm", {"kernel": "polynomial"}, Exercise(asks=VERDICT, item=item))


def _adaboost(random: Random) -> Draft:
    """Draft an AdaBoost problem: three runs of alternating classes on a line, the middle one longest."""
    first, last = random.integers(1, 4, 2)
    runs = first, max(first, last) + random.integers(3), last
    labels = np.repeat(_one_of(random, (["-1", "+1", "-1"], ["+1", "-1", "+1"])), runs)
    dataset = dataset_from([{"x": x} for x in range(1, len(labels) + 1)], labels.tolist())
    exercise = Exercise(asks=_one_of(random, ("vote", NEXT_WEIGHTS)), step=int(random.integers(2)))
    return Draft(dataset, "adaboost", {"trees": 3}, exercise)


def _k_means(random: Random) -> Draft:
    points = np.column_stack(np.divmod(random.choice(81, 7, replace=False), 9)) * 1.0
    dataset = Dataset.of("", _points(points, ["A", "B"] * 3 + ["A"]).items, [NO_CLASS] * 7)
    start = Start(2, 0, ("x₁", "x₂"), tuple(map(tuple, points[:2].tolist())))
    exercise = Exercise(asks=_one_of(random, (NEXT_CENTRES, FINAL_CENTRES)), k_means=start)
    # An experiment needs a class and a model, although k-means reads neither.
    return Draft(dataset.without_blank_class().with_classes([NO_CLASS]), "baseline", {}, exercise)


SUBJECTS: dict[str, Callable[[Random], Draft]] = {
    "Naive Bayes": _naive_bayes,
    "Perceptron": _perceptron,
    "Logistic regression": _logistic,
    "k-NN": _knn,
    "ID3": partial(_split, criterion="entropy"),
    "Gini index": partial(_split, criterion="gini"),
    "Gain ratio": partial(_split, criterion="gain-ratio"),
    "Perceptron, ties as mistakes": _tied_perceptron,
    "Backpropagation": _backpropagation,
    "Polynomial kernel": _polynomial,
    "AdaBoost": _adaboost,
    "k-means": _k_means,
}
"""A subject's place seeds its problems, so a new one goes last."""


def practice(subject: str, number: int) -> Experiment:
    """Generate a practice exercise. The same subject and number always give the same one."""
    if subject not in SUBJECTS or number < 0:
        raise InputError(f"There is no practice problem {number} on {quoted(subject)}.")
    draft = SUBJECTS[subject](np.random.default_rng([number, list(SUBJECTS).index(subject)]))
    recipe = Recipe(model=draft.model, settings=draft.settings, hand_set=draft.hand_set)
    recipe = replace(recipe, split=(100, 0, 0), textbook=True)
    trained = train(replace(draft.dataset, name=f"{subject} problem {number}"), recipe)
    exercise = replace(draft.exercise, practice=(subject, number))
    return replace(trained, exercise=exercise, probe=exercise.item, k_means=exercise.k_means, page="Try")
