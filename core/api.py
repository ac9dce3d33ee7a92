"""The public Python functions, which `perceptory` offers. docs/api.md is their manual."""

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
from core.data.provenance import FilePath
from core.data.split import Part, Shares
from core.encoders import catalogue, store
from core.encoders.installing import install
from core.evaluation import scoring
from core.evaluation.metrics import Metrics
from core.evaluation.ranking import top_rows
from core.features.novelty import novelties_by_row
from core.files.atomic import write_text
from core.files.exercise_sheet import exercise_page
from core.files.export import write_export
from core.files.lookup import (
    bundled_set,
    check_data_path,
    expected_of,
    is_bundled,
    labelled_for,
    read_for,
)
from core.files.marks import Marker, Marks
from core.files.notebook import explanation_html
from core.files.overwriting import check_extension, guarded
from core.files.predictions import PredictionBlock
from core.files.run import check_replayable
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
from core.training.replay import Replay, Steps
from core.training.timeline import fit
from core.views.exercises.assignments import gathered, stop_of
from core.views.reasons import against_average, in_points
from core.views.text.meanings import nearest_texts

ByClass = dict[str, float]
DataFrame = Any
"""A DataFrame of pandas, polars or Arrow, none of which has to be installed."""


class Prediction(msgspec.Struct, frozen=True):
    """One item's predicted `label`, with its scores and any probabilities by class."""

    label: str
    scores: ByClass
    probabilities: ByClass | None
    warnings: tuple[str, ...]
    """Notes on this item's unseen categories, and on its values far outside the training range."""


class Ranked(Prediction, frozen=True):
    item: int
    """The item's position among those that were given, from 1."""


class Term(NamedTuple):
    name: str
    scores: ByClass


class Near(NamedTuple):
    label: str
    similarity: float
    text: str


class Arithmetic(Prediction, frozen=True, dict=True):
    """A prediction with its explanation. For each class, `base` plus the `terms` gives `scores`."""

    base: ByClass
    terms: list[Term]
    typical: ByClass
    reasons: list[Term]
    """Terms that add up to the scores from `typical`, the mean scores of the training items."""
    typical_probabilities: ByClass | None
    points: list[Term] | None
    """The same reasons in percentage points, which lead from `typical_probabilities` to `probabilities`."""
    patches: dict[str, list[list[float]]] | None
    """For a photograph with a map, what each patch adds to each class's score, row by row from the top."""
    nearest: list[Near]
    """With the `meaning` features, the training texts that are nearest in meaning. Otherwise it is empty."""

    def _repr_html_(self) -> str | None:
        """Show the explanation in a notebook. A copy has only the fields, which are shown as text."""
        source = vars(self).get("source")
        return explanation_html(*source) if source else None


class Review(NamedTuple):
    item: int
    """The item's position among the source's data rows, from 1."""
    label: str | None
    verdict: str
    probability: float | None


def load(source: FilePath | DataFrame, **options: Any) -> Dataset:
    """Read labelled data as a `Dataset`, whose `warnings` say what looks wrong.

    Args:
        source: The path of a file or folder, the name of a bundled set, or a DataFrame.
        options: The reading options of docs/api.md, such as `label` or `text`. The rest are guessed.

    >>> perceptory.load("iris").classes
    ('setosa', 'versicolor', 'virginica')
    """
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
    """Make a `Dataset` from values in memory.

    Args:
        items: A DataFrame, rows as dictionaries or sequences, strings, or pictures as PIL images or arrays.
        labels: Each item's class.
        text: The names of the columns that hold free text.
        unlabelled: Whether to keep items with a missing label apart, instead of raising an error.

    >>> perceptory.from_items(["free money", "lunch today"], ["spam", "safe"]).kind
    'text'
    """
    return dataset_from(items, labels, [text] if isinstance(text, str) else text, unlabelled)


def train(
    data: Dataset | FilePath | DataFrame,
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
    textbook: bool = False,
) -> Experiment:
    """Split the data, fit a model on its training part, and return the `Experiment`.

    Whatever is left out takes the default that suits the data.

    Args:
        data: A `Dataset`, or anything that `load` takes.
        model: A model's name, such as "tree", or "auto" to search for the best on validation.
        features: The names of the feature groups, such as "counts" or "pairs".
        settings: Hyperparameters by name, such as {"depth": 3}.
        split: The percentages of the items for training, validation and test.
        split_by: How items are kept apart: "auto", "random", "group" or "time".
        group: A column, such as a customer's ID, whose rows of one value must share a part.
        time: A column of dates, by which the latest rows are held out.
        seed: The seed of the split and of the order of the examples.
        positive: The positive class of two.
        metric: "accuracy", "balanced-accuracy", "f1", "auc", "log-loss" or "cost".
        costs: The cost of each kind of mistake, by (true, predicted) class. Other mistakes cost 1.
        threshold: The probability that the positive class must exceed in order to be predicted.
        textbook: Whether to take a homework tab's settings, such as no shuffling and no standardising.

    >>> tree = perceptory.train("iris", model="tree", settings={"depth": 3})
    >>> perceptory.evaluate(tree).accuracy > 0.9
    True
    """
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
        textbook=bool(textbook),
        positive="" if positive is None else class_names([positive])[0],
        data=str(data) if is_bundled(data) else "",
    )
    if not isinstance(data, Dataset):
        data = bundled_set(recipe) if recipe.data else read_for(data, recipe.features).dataset
    setup = set_up(data, recipe)
    if model == AUTO:
        found = search(setup, same_features=bool(features))
        return Experiment.of(found.setup, found.classifier.model)
    experiment = Experiment.of(setup, fit(setup))
    experiment.classifier.keep_features(setup.dataset.items, setup.validation.rows, setup.validation.x)
    return experiment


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
    """Rank the columns by permutation importance on validation, as (name, importance, interval).

    Args:
        metric: The metric whose loss from shuffling a column is measured. By default, the experiment's.

    >>> perceptory.importance(iris)[0].name.startswith("petal")
    True
    """
    return by_importance(importances(experiment.judged_by(metric)))


def review(
    experiment: Experiment, *, unlabelled: int | None = None, suspect: int | None = None
) -> list[Review]:
    """List the items that are most worth a person's time, as (item, label, verdict, probability).

    Args:
        unlabelled: How many unlabelled items to list, those that the model is least sure of first.
        suspect: Instead, how many labelled items to list, those likeliest to be mislabelled first.

    >>> len(perceptory.review(iris, suspect=3))
    3
    """
    return [Review(*each[1:]) for each in findings(experiment, unlabelled, suspect)]


def export(
    experiment: Experiment,
    path: FilePath,
    *,
    table: str = "items",
    dialect: str = "sqlite",
    keep_rare: bool = False,
    refit: bool = False,
) -> list[str]:
    """Write the model as code that runs without Perceptory. Return sentences on what the file reveals.

    Args:
        path: A name that ends in .py for a Python module, or in .sql for a query.
        table: The table that the query scores. Write `schema.table` to name a schema.
        dialect: The query's dialect: "sqlite", "duckdb", "postgres" or "spark".
        keep_rare: Whether to keep the words and categories that only one item has, which may name a person.
        refit: Whether to train again first on every labelled item, the test part included.

    >>> perceptory.export(iris, "iris.sql", table="flowers")[-1]
    'The name of each class.'
    """
    return write_export(
        refitted(experiment) if refit else experiment, path, table, dialect, keep_rare
    ).sentences


def evaluate(
    experiment: Experiment, data: Dataset | FilePath | DataFrame | None = None, *, part: str = "validation"
) -> Metrics:
    """Score the model, and return metrics such as `accuracy`, `interval`, `auc` and `confusion`.

    Args:
        data: Other labelled data to score it on: a `Dataset`, a path or a DataFrame.
        part: Without `data`, the part of the experiment's own: "train", "validation" or "test".

    >>> perceptory.evaluate(iris, part="train").rows
    90
    """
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
    experiment: Experiment, items: FilePath | Iterable[Any], *, refit: bool = False, top: int | None = None
) -> list[Prediction]:
    """Predict each item's class. A prediction has `label`, `scores`, `probabilities` and `warnings`.

    Args:
        items: A file, a folder, a bundled set's name, or items in memory as `from_items` takes them.
        refit: Whether to train again first on every labelled item, the test part included.
        top: Return only this many, the likeliest to be positive first, each with its `item` number.

    >>> perceptory.predict(iris, [[5.1, 3.5, 1.4, 0.2]])[0].label
    'setosa'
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
    leads = PredictionBlock(experiment.classifier, made, verdicts).leads
    return [Ranked(*fields(row), row + 1) for row in top_rows(classes, leads, top).tolist()]


def explain(experiment: Experiment, item: Any) -> Arithmetic:
    """Predict one item's class, with the `base` and the `terms` that add up to each class's score.

    Args:
        item: A row, a string or a picture, in memory.

    >>> why = perceptory.explain(iris, [5.1, 3.5, 1.4, 0.2])
    >>> total = why.base["setosa"] + sum(term.scores["setosa"] for term in why.terms)
    >>> abs(total - why.scores["setosa"]) < 1e-9
    True
    """
    made, novel = items_for(experiment, [item] if frame_columns(item) is None else item)
    if len(made) != 1:
        raise InputError(f"One item is explained at a time, but the DataFrame has {len(made):,} rows.")
    found = experiment.classifier.explain(made)
    reasons = against_average(experiment.classifier, made).terms
    start, points = in_points(reasons)
    classes, terms, chances = found.classes, found.terms, found.probabilities
    arithmetic = Arithmetic(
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
        found.patches_by_class(),
        [Near(near.label, near.similarity, near.text) for near in nearest_texts(experiment.classifier, made)],
    )
    # What a notebook draws from is no field, so that the fields stay plain data.
    vars(arithmetic)["source"] = experiment.classifier, made, arithmetic.warnings
    return arithmetic


def steps(experiment: Experiment) -> Steps:
    """List the steps that trained the model, as a sequence that replays only as far as it is read.

    Each step has its `number`, its `text`, the model's `parameters` by name, whether it `changed` any of
    them, and `experiment`, which holds the model as it was after that step.

    >>> run = perceptory.steps(perceptory.train("blobs", model="perceptron"))
    >>> sum(step.changed for step in run), run[-1].parameters["weights"].shape
    (10, (1, 3))
    """
    check_replayable(experiment)
    return Steps(Replay(experiment), range(1, experiment.classifier.model.step + 1))


def assign(
    title: str, questions: Sequence[str | Experiment], *, hints: bool = True, sheet: FilePath | None = None
) -> Experiment:
    """Gather questions into an assignment, to `save` and hand out. It is for homework, and not for exams.

    Args:
        title: The assignment's name.
        questions: Each is an experiment with an exercise, or a practice subject such as "ID3", whose numbers
            then vary with the student's ID.
        hints: Whether students may check their answers and get hints.
        sheet: Where to write a page to print. The name ends in .html.

    >>> perceptory.save(perceptory.assign("Week 3", ["Naive Bayes", "ID3"]), "week 3.perceptory")
    """
    made = gathered(title, [each if isinstance(each, str) else stop_of(each) for each in questions], hints)
    if sheet is not None:
        check_extension(sheet, (".html", ".htm"))
        with guarded(sheet, made):
            write_text(os.fspath(sheet), exercise_page(made, solved=False))
    return made


def mark(assignment: FilePath, folder: FilePath, out: FilePath | None = None) -> Marks:
    """Mark students' files by recomputing every answer. The result has `rows`, `mistakes` and `skipped`.

    Args:
        assignment: The file that was handed out.
        folder: The files that were handed in. A damaged, foreign or repeated one is listed in `skipped`.
        out: Where to write the rows, as CSV, or as a workbook if the name ends in .xlsx.

    >>> perceptory.save(perceptory.assign("Week 3", ["ID3"]), "week 3.perceptory")
    >>> perceptory.mark("week 3.perceptory", ".").columns
    ['id', 'name', 'question 1', 'total', 'file', 'remarks']
    """
    return Marker(assignment, folder).mark(out)


def list_encoders() -> list[dict[str, Any]]:
    """Describe each pretrained encoder, as `perceptory encoders --json` does. It uses no network.

    >>> [(each["name"], each["licence"]) for each in perceptory.list_encoders()]
    [('meaning', 'Apache-2.0'), ('photo', 'Apache-2.0')]
    """
    return store.listing()


def get_encoder(name: str, folder: FilePath | None = None) -> None:
    """Download an encoder from the Hugging Face Hub, unless it is on this computer already.

    Args:
        name: "meaning" or "photo". The features of that name can then be used.
        folder: A folder that holds its files, from which to copy them instead.

    >>> perceptory.get_encoder("photo", folder="stick")
    Traceback (most recent call last):
    core.base.errors.InputError: stick is not a folder.
    """
    install(catalogue.named(name), None if folder is None else os.fspath(folder))


def items_for(experiment: Experiment, items: FilePath | Iterable[Any]) -> tuple[Items, dict[int, list[str]]]:
    """Read an input as items for the experiment's model. Also return the warnings by row."""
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
