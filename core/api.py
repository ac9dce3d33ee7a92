"""The functions that `core` offers to Python programs. docs/api.md describes them."""

import operator
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from core.base.errors import InputError, InputWarning
from core.base.frozen import replace
from core.base.settings import Value
from core.data.dataset import Dataset
from core.data.items import Items
from core.data.split import Part, Shares
from core.evaluation import scoring
from core.evaluation.metrics import Metrics
from core.evaluation.ranking import top_rows
from core.features.novelty import novelties_by_row
from core.files.export import write_export
from core.files.lookup import (
    Place,
    bundled_set,
    check_data_path,
    expected_of,
    is_bundled,
    labelled_for,
    read_for,
)
from core.files.predictions import Block
from core.models.explanation import by_class
from core.readers import Options, read_inputs
from core.readers.formats.frames import frame_columns
from core.readers.in_memory import class_names, dataset_from, inputs_from
from core.selection.comparison import AUTO, search
from core.selection.importance import Importance, by_importance, importances
from core.selection.review import findings
from core.training.experiment import Experiment, built_in, set_up
from core.training.recipe import Recipe
from core.training.refitting import refitted
from core.training.timeline import fit
from core.views.reasons import against_average, in_points

ByClass = dict[str, float]
DataFrame = Any
"""One of pandas, polars or Arrow, none of which has to be installed."""


class Prediction(msgspec.Struct, frozen=True):
    label: str
    scores: ByClass
    probabilities: ByClass | None
    warnings: tuple[str, ...]
    """Each names a value of this item that is far outside the training range, or an unseen category."""


class Ranked(Prediction, frozen=True):
    item: int
    """Its place among the items that were given, from 1."""


class Term(NamedTuple):
    name: str
    scores: ByClass


class Arithmetic(Prediction, frozen=True):
    """For each class, base + the terms' scores = scores."""

    base: ByClass
    terms: list[Term]
    typical: ByClass
    reasons: list[Term]
    """They add up to the scores too, from `typical`, which holds the mean scores of the training items."""
    typical_probabilities: ByClass | None
    points: list[Term] | None
    """The same reasons in percentage points, which lead from `typical_probabilities` to `probabilities`."""


class Review(NamedTuple):
    item: int
    """This is its place among the source's rows of data, from 1."""
    label: str | None
    verdict: str
    probability: float | None


def load(source: Place | DataFrame, **options: Any) -> Dataset:
    """Reads a file, a folder, a bundled set or a DataFrame. What looks wrong is in its `warnings`."""
    if is_bundled(source):
        if options:
            raise InputError(f"{source} is a bundled set, which takes no options for reading.")
        return replace(built_in(Recipe(data=str(source))), bundled=True)
    if unknown := options.keys() - set(Options.__struct_fields__):
        raise InputError(
            f"“{min(unknown)}” is not an option. They are: {', '.join(Options.__struct_fields__)}."
        )
    options |= {key: [options[key]] for key in ("text", "date") if isinstance(options.get(key), str)}
    try:
        checked = msgspec.convert(options, Options)
    except msgspec.ValidationError as error:
        raise InputError(f"An option is wrong: {error}") from None
    return read_for(source, (), checked).dataset


def from_items(
    items: Iterable[Any], labels: Iterable[object], *, text: Sequence[str] = (), unlabelled: bool = False
) -> Dataset:
    """Makes data from a DataFrame, from rows, from strings, or from pictures as 2-D arrays.

    `text` names the columns that hold text. With `unlabelled`, items with no label are kept apart.
    """
    return dataset_from(items, labels, [text] if isinstance(text, str) else text, unlabelled)


def train(
    data: Dataset | Place | DataFrame,
    *,
    model: str = "",
    features: Sequence[str] = (),
    settings: Mapping[str, Value] | None = None,
    split: Shares = (60, 20, 20),
    split_by: str = "auto",
    group: str = "",
    time: str = "",
    seed: int = 0,
    positive: object = None,
    metric: str | None = None,
    costs: Mapping[tuple[object, object], float] | None = None,
    threshold: float | None = None,
) -> Experiment:
    """Whatever is left out takes the default that suits the data."""
    try:  # into the types that a saved file holds, from NumPy's for instance
        train_share, validation_share, test_share = map(float, split)
        seed = int(operator.index(seed))
    except (TypeError, ValueError):
        raise InputError("The split must be three numbers, and the seed a whole number.") from None
    recipe = Recipe(
        model="" if model == AUTO else model,
        metric=metric or "",
        **_deciding(costs or {}, threshold),
        features=tuple(features.replace(",", " ").split() if isinstance(features, str) else features),
        settings=dict(settings or {}),
        split=(train_share, validation_share, test_share),
        split_by=split_by,
        group=str(group or ""),
        time=str(time or ""),
        seed=seed,
        positive="" if positive is None else class_names([positive])[0],
        data=str(data) if is_bundled(data) else "",
    )
    if not isinstance(data, Dataset):
        data = bundled_set(recipe) if recipe.data else read_for(data, recipe.features).dataset
    setup = set_up(data, recipe)
    if model == AUTO:
        found = search(setup, same_features=bool(features))
        return Experiment.of(found.setup, found.classifier.model)
    return Experiment.of(setup, fit(setup))


def _deciding(costs: Mapping[tuple[object, object], float], threshold: float | None) -> dict[str, Any]:
    try:
        if any(not isinstance(pair, tuple) or len(pair) != 2 for pair in costs):
            raise ValueError
        listed = tuple((*class_names(pair), float(cost)) for pair, cost in costs.items())
        return {"costs": listed, "threshold": None if threshold is None else float(threshold)}
    except (AttributeError, TypeError, ValueError):
        raise InputError(
            "Give costs as {(true, predicted): number}, and the threshold as a number."
        ) from None


def importance(experiment: Experiment, *, metric: str | None = None) -> list[Importance]:
    """What the metric loses on validation when each column is shuffled, the most important first."""
    return by_importance(importances(experiment.judged_by(metric)))


def review(
    experiment: Experiment, *, unlabelled: int | None = None, suspect: int | None = None
) -> list[Review]:
    """So many of the unlabelled items most worth labelling, or of the labels most likely to be wrong."""
    return [Review(*each[1:]) for each in findings(experiment, unlabelled, suspect)]


def export(
    experiment: Experiment,
    path: Place,
    *,
    table: str = "items",
    dialect: str = "sqlite",
    keep_rare: bool = False,
    refit: bool = False,
) -> list[str]:
    """Writes the model with its preprocessing as a Python module, or as SQL, by the name's ending.

    As with `export_model`, rare words and categories are left out unless `keep_rare` is set, and the
    sentences that are returned say what the file reveals. `refit` is as for `predict`.
    """
    return write_export(
        refitted(experiment) if refit else experiment, path, table, dialect, keep_rare
    ).sentences


def evaluate(
    experiment: Experiment, data: Dataset | Place | DataFrame | None = None, *, part: str = "validation"
) -> Metrics:
    """On all of other labelled data, or else on one part of the experiment's own."""
    if data is not None:
        other = labelled_for(experiment, data)
        _warn(other.warnings, 3)
        return scoring.evaluate_other(experiment, other).metrics
    if experiment.exported:
        raise InputError("An exported model has no items. Give labelled data to score it on.")
    if part.upper() not in Part.__members__:
        raise InputError(f"The part is train, validation or test, not “{part}”.")
    return scoring.evaluate(experiment, Part[part.upper()]).metrics


def predict(
    experiment: Experiment, items: Place | Iterable[Any], *, refit: bool = False, top: int | None = None
) -> list[Prediction]:
    """For a file, a folder, a bundled set, or a list of items as `from_items` takes them.

    With `refit`, the same recipe is first fitted on every labelled item, the test part included.
    With `top`, only so many are returned, the likeliest to be positive first, each with its `item` number.
    """
    experiment = refitted(experiment) if refit else experiment
    made, novel = items_for(experiment, items)
    classes, verdicts = experiment.classifier.classes, experiment.classifier.predict(made)
    chances = verdicts.probabilities

    def fields(row: int) -> tuple[str, ByClass, ByClass | None, tuple[str, ...]]:
        probabilities = None if chances is None else by_class(classes, chances[row])
        scores = by_class(classes, verdicts.scores[row])
        return classes[verdicts.labels[row]], scores, probabilities, tuple(novel.get(row, ()))

    if top is None:
        return [Prediction(*fields(row)) for row in range(len(made))]
    leads = Block(experiment.classifier, made, verdicts).leads
    return [Ranked(*fields(row), row + 1) for row in top_rows(classes, leads, top).tolist()]


def explain(experiment: Experiment, item: Any) -> Arithmetic:
    """For one item in memory: a row, a string or a picture."""
    made, novel = items_for(experiment, [item] if frame_columns(item) is None else item)
    if len(made) != 1:
        raise InputError(f"One item is explained at a time, but the DataFrame has {len(made):,} rows.")
    found = experiment.classifier.explain(made)
    reasons = against_average(experiment.classifier, made).terms
    start, points = in_points(reasons)
    classes, terms, chances = found.classes, found.terms, found.probabilities
    return Arithmetic(
        found.verdict,
        by_class(classes, found.scores),
        None if chances is None else by_class(classes, chances),
        tuple(novel.get(0, ())),
        by_class(classes, terms.base),
        [
            Term(name, by_class(classes, scores))
            for name, scores in zip(terms.names, terms.scores, strict=True)
        ],
        by_class(classes, reasons.base),
        [Term(reasons.reason(term), by_class(classes, scores)) for term, scores in enumerate(reasons.scores)],
        None if start is None else by_class(classes, start),
        None
        if points is None
        else [Term(reasons.reason(n), by_class(classes, p)) for n, p in enumerate(points)],
    )


def items_for(experiment: Experiment, items: Place | Iterable[Any]) -> tuple[Items, dict[int, list[str]]]:
    """Returns the items as the model reads them, and the warnings of each."""
    expected = expected_of(experiment)
    if isinstance(items, str) and is_bundled(items):
        return load(items).items, {}
    if isinstance(items, str | os.PathLike):
        check_data_path(items)
        inputs = read_inputs(items, expected)
    else:
        inputs = inputs_from(items, expected)
    _warn(inputs.cautions, 4)
    return inputs.items, novelties_by_row(inputs.items, expected) if inputs.cautions else {}


def _warn(messages: Iterable[str], depth: int) -> None:
    for message in messages:
        warnings.warn(message, InputWarning, stacklevel=depth)
