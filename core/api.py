"""The functions that `core` offers to Python programs. docs/api.md describes them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from core import evaluation, experiment
from core.data.dataset import Dataset
from core.data.items import Items
from core.data.split import Part, Shares
from core.errors import InputError
from core.experiment import Experiment, built_in
from core.frozen import Array
from core.in_memory import items_from
from core.metrics import Metrics
from core.readers import Options, read
from core.recipe import Recipe
from core.settings import Value
from core.sources import Place, bundled_set, check_data_path, inputs_for, is_bundled, labelled_for

ByClass = dict[str, float]


class Prediction(msgspec.Struct, frozen=True):
    label: str
    scores: ByClass
    probabilities: ByClass | None


class Term(NamedTuple):
    name: str
    scores: ByClass


class Arithmetic(Prediction, frozen=True):
    """For each class, base + the terms' scores = scores."""

    base: ByClass
    terms: list[Term]


def load(source: Place, **options: Any) -> Dataset:
    """A file, a folder or a bundled set. What was skipped or looks wrong is in its `warnings`."""
    if is_bundled(source):
        if options:
            raise InputError(f"{source} is a bundled set, which takes no options for reading.")
        return built_in(Recipe(data=str(source)))
    for name in options.keys() - set(Options.__struct_fields__):
        raise InputError(f"“{name}” is not an option. They are: {', '.join(Options.__struct_fields__)}.")
    if isinstance(options.get("text"), str):
        options["text"] = [options["text"]]
    try:
        checked = msgspec.convert(options, Options)
    except msgspec.ValidationError as error:
        raise InputError(f"An option is wrong: {error}") from None
    check_data_path(source)
    return read(source, checked).dataset


def from_items(items: Iterable[Any], labels: Iterable[object]) -> Dataset:
    """From rows as dictionaries or sequences, from strings, or from pictures as 2-D arrays."""
    made, names = items_from(items), [str(label) for label in labels]
    if len(made) != len(names):
        raise InputError(f"There are {len(made):,} items, but {len(names):,} labels.")
    return Dataset.of("data", made, names)


def train(
    data: Dataset | Place,
    *,
    model: str = "",
    features: Sequence[str] = (),
    settings: Mapping[str, Value] | None = None,
    split: Shares = (60, 20, 20),
    seed: int = 0,
) -> Experiment:
    """Whatever is left out takes the default that suits the data."""
    recipe = Recipe(
        model=model,
        features=tuple(features.split(",") if isinstance(features, str) else features),
        settings=dict(settings or {}),
        split=split,
        seed=seed,
        data=str(data) if is_bundled(data) else "",
    )
    dataset = data if isinstance(data, Dataset) else bundled_set(recipe) if recipe.data else load(data)
    return experiment.train(dataset, recipe)


def evaluate(
    trained: Experiment, data: Dataset | Place | None = None, *, part: str = "validation"
) -> Metrics:
    """On all of other labelled data, or else on one part of the experiment's own."""
    if data is not None:
        other = data if isinstance(data, Dataset) else labelled_for(trained, data)
        return evaluation.evaluate_other(trained, other).metrics
    if part.upper() not in Part.__members__:
        raise InputError(f"The part is train, validation or test, not “{part}”.")
    return evaluation.evaluate(trained, Part[part.upper()]).metrics


def predict(trained: Experiment, items: Place | Iterable[Any]) -> list[Prediction]:
    """For a file, a folder, or a list of items as `from_items` takes them."""
    classes, verdicts = trained.classifier.classes, trained.classifier.predict(_items(trained, items))
    chances = verdicts.probabilities
    return [
        Prediction(
            classes[label],
            _named(classes, verdicts.scores[row]),
            None if chances is None else _named(classes, chances[row]),
        )
        for row, label in enumerate(verdicts.labels.tolist())
    ]


def explain(trained: Experiment, item: Any) -> Arithmetic:
    """For one item in memory: a row, a string or a picture."""
    found = trained.classifier.explain(_items(trained, [item]))
    classes, terms, chances = found.classes, found.terms, found.probabilities
    return Arithmetic(
        found.verdict,
        _named(classes, found.scores),
        None if chances is None else _named(classes, chances),
        _named(classes, terms.base),
        [Term(name, _named(classes, scores)) for name, scores in zip(terms.names, terms.scores, strict=True)],
    )


def _items(trained: Experiment, items: Place | Iterable[Any]) -> Items:
    if isinstance(items, str | os.PathLike):
        return inputs_for(trained, items).items
    return items_from(items, trained.classifier.layout)


def _named(classes: Sequence[str], figures: Array) -> ByClass:
    return dict(zip(classes, figures.tolist(), strict=True))
